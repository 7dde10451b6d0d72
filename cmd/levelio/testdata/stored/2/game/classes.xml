<classes>
	<record name="drop">
		<property name="item" type="ref" in="items.xml" default=""/>
		<property name="count" type="int" default="1" min="1"/>
		<property name="chance" type="float" default="1" min="0" max="1"/>
	</record>
	<record name="stack">
		<property name="item" type="ref" in="items.xml" default=""/>
		<property name="count" type="int" default="1" min="1"/>
	</record>
	<class name="enemy">
		<property name="x" type="float" default="0.0"/>
		<property name="y" type="float" default="0.0"/>
		<property name="max" type="int" default="6" min="1" max="20"/>
		<property name="damage" type="int" default="1" min="0" max="10"/>
		<property name="speed" type="float" default="70" min="0" max="200" doc="pixels, each second"/>
		<property name="wounds" type="int" default="0" flags="hidden"/>
		<property name="sprite" type="int" default="9" min="0"/>
		<property name="sight" type="float" default="60" min="0" max="320"/>
		<property name="loot" type="list" of="drop"/>
	</class>
	<class name="gate">
		<property name="x" type="float" default="0.0"/>
		<property name="y" type="float" default="0.0"/>
		<property name="key" type="ref" in="items.xml" default=""/>
	</class>
	<class name="ground"/>
	<class name="hero">
		<property name="x" type="float" default="0.0"/>
		<property name="y" type="float" default="0.0"/>
		<property name="max" type="int" default="6" min="1" max="20"/>
		<property name="damage" type="int" default="1" min="0" max="10"/>
		<property name="speed" type="float" default="70" min="0" max="200" doc="pixels, each second"/>
		<property name="wounds" type="int" default="0" flags="hidden"/>
		<property name="inventory" type="list" of="stack"/>
	</class>
	<class name="item">
		<property name="title" type="string" default=""/>
		<property name="sprite" type="int" default="0" min="0" doc="its number in tiles.png"/>
		<property name="heals" type="int" default="0" min="0" doc="health that it gives when drunk"/>
		<property name="damage" type="int" default="0" doc="added to each blow while it is carried"/>
	</class>
	<class name="pickup">
		<property name="x" type="float" default="0.0"/>
		<property name="y" type="float" default="0.0"/>
		<property name="item" type="ref" in="items.xml" default=""/>
		<property name="count" type="int" default="1" min="1"/>
	</class>
	<class name="stairs">
		<property name="x" type="float" default="0.0"/>
		<property name="y" type="float" default="0.0"/>
		<property name="sprite" type="int" default="5" min="0"/>
		<property name="map" type="string" default=""/>
		<property name="arrival" type="string" default=""/>
	</class>
	<!-- An ogre is an *Enemy, with no Go code of its own. -->
	<class name="ogre" extends="enemy">
		<property name="sprite" default="11"/>
		<property name="max" default="12"/>
		<property name="damage" default="2"/>
		<property name="speed" default="20"/>
		<property name="loot.0.item" default="coin"/>
		<property name="loot.0.count" default="20"/>
	</class>
	<class name="marker"/>
	<class name="wall"/>
</classes>
