<classes>
  <record name="drop"><property name="item"/></record>
  <class name="ogre" extends="enemy"><property name="rage" type="float"/></class>
  <class name="lamp"><property name="glare" type="float" was="shine"/></class>
  <class name="chest"><property name="loot" type="list" of="drop"/></class>
</classes>
