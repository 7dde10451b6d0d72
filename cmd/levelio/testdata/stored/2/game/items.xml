<!-- The catalogue. Maps, loot tables and the hero's inventory refer to these by name. -->
<level name="items">
	<item name="coin" title="gold" sprite="16"/>
	<item name="potion" title="a potion" sprite="17" heals="4"/>
	<item name="key" title="the warden's key" sprite="18"/>
	<item name="sword" title="a sword" sprite="19" damage="1"/>
	<item name="crown" title="the crown. You win" sprite="20"/>
</level>
