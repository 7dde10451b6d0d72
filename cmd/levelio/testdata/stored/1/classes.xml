<classes>
	<class name="thing">
		<property name="pos" type="vec3" default="0 0 0" doc="metres from the parent"/>
		<property name="tags" type="list" default=""/>
	</class>
	<class name="body" extends="thing">
		<property name="size" type="vec3" default="1 1 1" uniform="true" min="0"/>
		<property name="density" type="float" default="1.0" min="0" max="20" step="0.1" was="mass" doc="kg per litre"/>
		<property name="friction" type="float" default="0.5" min="0" max="1" step="0.05"/>
		<property name="bounce" type="float" default="0.1" min="0" max="1" step="0.05"/>
		<property name="fixed" type="bool" default="false" doc="never moves"/>
		<property name="color" type="color" default="0.7 0.7 0.7"/>
	</class>
	<class name="crate" extends="body">
		<property name="color" default="0.8 0.6 0.3"/>
		<property name="health" type="int" default="100" min="0"/>
	</class>
	<class name="floor" extends="body">
		<property name="fixed" default="true"/>
		<property name="color" default="0.35 0.45 0.35"/>
	</class>
	<class name="door" extends="body">
		<property name="open" type="bool" default="false"/>
		<property name="delay" type="duration" default="0.5"/>
	</class>
	<class name="lamp" extends="thing">
		<property name="color" type="color" default="1 1 1"/>
		<property name="shape" type="enum" default="point" choices="point spot area"/>
		<property name="glare" type="float" default="0" min="0" max="1"/>
	</class>
	<class name="switch" extends="thing">
		<property name="target" type="ref" default="" doc="what it turns on"/>
	</class>
	<class name="sign" extends="thing">
		<property name="words" type="string" default=""/>
	</class>
</classes>
