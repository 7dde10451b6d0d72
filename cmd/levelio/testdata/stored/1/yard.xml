<level name="yard">
	<floor name="ground" pos="0 -0.5 0" size="24 1 16"/>

	<!-- The first thing that the player pushes. -->
	<crate name="crate1" template="rubber" pos="-4 0.5 2" friction=".2"/>
	<group name="stack" pos="3 0 4">
		<crate pos="0 0.5 0"/>
		<crate pos="1.2 0.5 0" template="steel"/> <!-- too heavy, on purpose -->
		<crate pos="0.6 1.5 0" template="wet"/>
	</group>

	<door name="gate" pos="0 1 -7" size="4 2 0.3" template="steel"/>
	<switch pos="-3 1 -6" target="gate"/>
	<sign pos="3 1 -6" words="Deliveries &amp; visitors&#10;ring twice"/>

	<instance name="left" file="prefabs/tower.xml" pos="-9 0 -5">
		<override target="lamp" unset="glare">
			<properties color="1 0 0"/>
		</override>
		<remove target="flag"/>
	</instance>
	<instance name="right" file="prefabs/tower.xml" pos="9 0 -5"/>
</level>
