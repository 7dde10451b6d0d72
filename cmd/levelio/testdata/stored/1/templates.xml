<templates>
	<!-- Materials -->
	<template name="rubber"><properties friction="0.9" density="1.1" bounce="0.8"/></template>
	<template name="steel"><properties density="7.8" color="0.6 0.65 0.7"/></template>
	<template name="shiny"><properties glare="0.6"/></template>
	<template name="wet" extends="rubber, shiny"><properties friction="0.3"/></template>
</templates>
