<level name="yard">
	<!-- Comments and spelling survive a save. -->
	<crate name="crate1" density='1.5' color=".8 .6 .3"/>
</level>
