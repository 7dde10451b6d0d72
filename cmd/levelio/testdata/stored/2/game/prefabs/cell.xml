<!-- A locked gate with a prize behind it. Positions count from the instance, which goes in the doorway. -->
<level>
	<parameter name="prize" sets="treasure.item"/>
	<gate name="gate" key="key"/>
	<pickup name="treasure" item="coin" y="32"/>
	<enemy name="guard" template="rat" x="24" y="24" sight="30"/>
</level>
