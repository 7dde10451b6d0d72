<level name="tower">
	<floor name="base" size="3 6 3" pos="0 3 0" color="0.5 0.5 0.55"/>
	<lamp name="lamp" pos="0 6.5 0" shape="spot" glare="0.4"/>
	<switch pos="0 1 2" target="lamp"/>
	<sign name="flag" pos="1 7 -1" words="Keep out"/>
</level>
