<!-- The classes that have Go types are kept up to date by: LEVELTEST_UPDATE=1 go test ./game -->
<classes>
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
</classes>
