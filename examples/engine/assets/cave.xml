<level name="cave">
	<monster name="troll" max="50"/>
	<group name="depths">
		<crate name="hoard" loot="gold"/>
	</group>
</level>
