<!-- Enemy archetypes. In Tiled, an enemy picks one with its custom property "template". -->
<templates>
	<template name="rat" sprite="9" max="2" speed="35"
		loot.0.item="coin" loot.0.chance="0.8"/>
	<template name="skeleton" sprite="10" max="5" speed="25"
		loot.0.item="coin" loot.0.count="3"
		loot.1.item="potion" loot.1.chance="0.3"/>
</templates>
