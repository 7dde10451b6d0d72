<arena name="bounce">
	<wall name="floor" pos="0 -0.5 0" size="26 1 6"/>
	<wall name="west" pos="-12.5 7 0" size="1 14 6"/>
	<wall name="east" pos="12.5 7 0" size="1 14 6"/>

	<instance name="low" file="prefabs/shelf.xml" pos="-5 4 0"/>
	<instance name="high" file="prefabs/shelf.xml" pos="5 7 0">
		<override target="board">
			<properties template="ice"/>
		</override>
	</instance>

	<!-- These three differ only in what they are made of. -->
	<crate name="ball" template="rubber" pos="-1.2 12 0"/>
	<crate name="anvil" template="steel" pos="0 12 0"/>
	<crate name="cube" template="ice" pos="1.2 12 0"/>

	<cannon name="thrower" pos="-11 1 0" aim="4 12 0"/>
	<cannon name="lobber" pos="11 2 0" aim="-3 13 0" ammo="rubber" interval="3"/>
</arena>
