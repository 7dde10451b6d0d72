<classes>
	<class name="body">
		<property name="density" type="float" default="1.0" min="0" max="20"/>
		<property name="friction" type="float" default="0.5" min="0" max="1"/>
	</class>
	<class name="crate" extends="body">
		<property name="loot" type="string" default=""/>
	</class>
	<class name="monster">
		<property name="max" type="int" default="10"/>
		<property name="wounds" type="int" default="0"/>
		<property name="gold" type="int" default="0"/>
	</class>
	<class name="player">
		<property name="health" type="int" default="100" min="0" flags="server"/>
		<property name="aim" type="vec2" default="0 0" flags="client"/>
		<property name="ping" type="int" default="0" flags="readonly"/>
		<property name="seed" type="uint" default="0" min="0" max="4294967295" flags="hidden"/>
		<property name="hover" type="bool" default="false" flags="transient"/>
		<property name="items" type="list" default=""/>
		<property name="dash.speed" type="float" default="8" doc="metres, each second"/>
		<property name="dash.rest" type="duration" default="1.5"/>
	</class>
</classes>
