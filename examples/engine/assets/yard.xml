<level name="yard">
	<player name="hero" health="80" items="rope"/>
	<crate name="crate1" friction=".2"/>
	<crate name="crate2" loot="key"/>
</level>
