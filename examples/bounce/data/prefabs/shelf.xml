<level name="shelf">
	<wall name="board" template="wood" size="5 0.4 3"/>
	<crate name="prize" template="wood" pos="0 0.8 0" size="1.2" color="0.95 0.8 0.2"/>
</level>
