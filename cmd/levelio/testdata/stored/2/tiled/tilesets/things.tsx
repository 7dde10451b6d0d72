<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="things" tilewidth="16" tileheight="24" tilecount="8" columns="4">
 <image source="things.png" width="64" height="48"/>
 <tile id="2" type="chest">
  <properties>
   <property name="coins" type="int" value="5"/>
   <property name="weight" type="float" value="12.5"/>
  </properties>
  <objectgroup id="2" draworder="index">
   <object id="1" x="1" y="8" width="14" height="16"/>
  </objectgroup>
  <animation>
   <frame tileid="2" duration="400"/>
   <frame tileid="3" duration="100"/>
  </animation>
 </tile>
</tileset>
