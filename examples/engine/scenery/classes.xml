<classes>
	<class name="prop">
		<property name="pos" type="vec3" default="0 0 0" doc="metres from the parent"/>
	</class>
	<class name="lamp" extends="prop">
		<property name="shape" type="enum" default="point" choices="point spot"/>
		<property name="glare" type="float" default="0" min="0" max="1"/>
	</class>
	<class name="switch" extends="prop">
		<property name="target" type="ref" doc="what it turns on"/>
	</class>
</classes>
