<templates>
	<!-- Walls have no density or health, and ignore them. -->
	<template name="wood"><properties density="0.6" friction="0.5" color="0.75 0.55 0.3"/></template>
	<template name="rubber"><properties density="1.1" friction="0.9" bounce="0.85" health="200" color="0.85 0.3 0.45"/></template>
	<template name="steel"><properties density="7.8" bounce="0.05" health="1000" color="0.4 0.45 0.55"/></template>
	<template name="ice"><properties density="0.9" friction="0" health="60" color="0.6 0.85 0.95"/></template>
</templates>
