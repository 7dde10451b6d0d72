<classes>
  <class name="dragon" extends="ogre">
    <property name="fire" type="int"/>
    <property name="hoard" type="list" of="drop"/>
  </class>
  <class name="lamp"><property name="flicker" type="float"/></class>
</classes>
