<classes>
	<class name="arena">
		<property name="gravity" type="float" default="9.8" min="0" max="30" step="0.1" doc="metres per second squared"/>
		<property name="score" type="int" default="0" min="0" doc="crates that have broken"/>
	</class>
	<class name="cannon">
		<property name="pos" type="vec3" default="0 0 0"/>
		<property name="color" type="color" default="0.9 0.3 0.3"/>
		<property name="aim" type="vec3" default="5 5 0" doc="the velocity of each shot"/>
		<property name="ammo" type="string" default="wood" doc="the template of each shot"/>
		<property name="interval" type="duration" default="2" min="0.2" max="10"/>
		<property name="wait" type="float" default="0" flags="hidden"/>
	</class>
	<class name="breakable">
		<property name="health" type="float" default="30" doc="each hit takes off its speed"/>
	</class>
	<class name="crate" extends="breakable">
		<property name="pos" type="vec3" default="0 0 0" doc="of the centre, in metres from the parent"/>
		<property name="size" type="vec3" default="1 1 1" min="0.1" uniform="true"/>
		<property name="color" type="color" default="0.5 0.55 0.6"/>
		<property name="friction" type="float" default="0.5" min="0" max="1" step="0.05"/>
		<property name="bounce" type="float" default="0.2" min="0" max="1" step="0.05"/>
		<property name="velocity" type="vec3" default="0 0 0"/>
		<property name="density" type="float" default="1" min="0.1" max="20" step="0.1" doc="tonnes per cubic metre"/>
		<property name="mass" type="float" default="0.0" flags="readonly" doc="tonnes"/>
	</class>
	<class name="wall">
		<property name="pos" type="vec3" default="0 0 0" doc="of the centre, in metres from the parent"/>
		<property name="size" type="vec3" default="1 1 1" min="0.1" uniform="true"/>
		<property name="color" type="color" default="0.5 0.55 0.6"/>
		<property name="friction" type="float" default="0.5" min="0" max="1" step="0.05"/>
		<property name="bounce" type="float" default="0.2" min="0" max="1" step="0.05"/>
	</class>
</classes>
