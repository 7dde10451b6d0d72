<!-- Only what differs from ../templates.xml. -->
<templates>
	<template name="rat" max="4" loot.0.chance="0.4"/>
	<template name="skeleton" damage="2" loot.1.chance="0.1"/>
</templates>
