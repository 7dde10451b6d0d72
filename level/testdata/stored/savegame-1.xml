<savegame version="1" level="yard">
	<object class="unit" name="hero">
		<set health="40"/>
		<spawn class="crate" label="1"/>
	</object>
	<object class="crate">
		<match friction="1" pos="1 0 0"/>
		<set template="wet"/>
		<unset names="friction"/>
	</object>
	<object class="group" content="7dcbd450ce4a3e0e" kin="860831134bb9e884">
		<object class="crate" name="coin" removed="true"/>
	</object>
	<object class="instance" name="left">
		<object class="crate" name="base">
			<hide names="density"/>
		</object>
	</object>
	<spawn class="instance">
		<set name="new" file="tower.xml"/>
		<object class="group" name="top">
			<object class="crate" name="lamp">
				<set target="hero/crate[1]"/>
				<link property="target" label="1"/>
			</object>
		</object>
	</spawn>
</savegame>
