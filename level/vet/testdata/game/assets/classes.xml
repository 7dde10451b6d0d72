<classes>
  <class name="level"/>
  <class name="bat" extends="monster">
    <property name="flight" type="float"/>
  </class>
  <class name="torch">
    <property name="glare" type="float" was="shine"/>
  </class>
</classes>
