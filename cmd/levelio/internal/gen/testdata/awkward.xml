<classes>
	<!-- A child before its parent. -->
	<class name="lamp" extends="thing" doc="gives light */ &#10;func init() { panic(1) }">
		<property name="max-hp" type="int" default="3"/>
		<property name="shape" type="enum" default="point" choices="point, spot, Spot light, spot-light, 2d, -1, 1, ?"/>
		<property name="thing" default="the embedded field's name"/>
		<property name="asThing" default="a method's name"/>
		<property name="color" type="color" default="1 0 0"/>
		<property name="duration" type="duration" default="1.5"/>
		<property name="joint" default="no relation"/>
	</class>
	<class name="thing">
		<property name="type" type="string" default="a &quot;b&quot; \n `c`"/>
		<property name="2d" type="bool" default="yes" doc="flat&#10;// +build ignore&#10;//go:generate false&#13;*/ ``x'' &#xFEFF;&#x202E;"/>
		<property name="img.EN" default="en.png" was="image, picture"/>
		<property name="Float" type="float" default=".5" min="-1e-7" max="1e21" step="0.25" decimals="3"/>
		<property name="max_hp" type="int" default="1" min="0"/>
		<property name="maxHp" type="uint" default="2" max="9" flags="server hidden"/>
		<property name="x" type="vec2" default="1 2" min="-0" max="9"/>
		<property name="setX" type="vec3" default="3" uniform="true" flags="readonly"/>
		<property name="lamp" type="vec4" default="1 2 3 4" flags="transient client"/>
		<property name="properties" type="list" default="a b"/>
		<property name="loadProperties"/>
		<property name="declare"/>
		<property name="bag"/>
		<property name="readByte"/>
		<property name="marshalJSON"/>
		<property name="error"/>
		<property name="seek"/>
		<property name="format"/>
		<property name="名前" default="名"/>
		<property name="-"/>
		<property name="ßeta"/>
		<property name="target" type="ref"/>
	</class>
	<class name="spot lamp" extends="lamp">
		<property name="shape" choices="narrow wide" default="wide"/>
		<property name="max_hp" type="float" default="1.5" min="-inf" doc="no bound"/>
		<property name="setX" uniform="false" default="1 2 3"/>
		<property name="2d" doc=""/>
		<property name="maxHp" flags="readonly"/>
		<property name="img.EN" was="icon"/>
	</class>
	<class name="free lamp" extends="lamp">
		<property name="shape" choices="" type="string" default="any"/>
		<property name="type" type=""/>
	</class>
	<class name="joint" extends="thing"/>
	<class name="lampShape"/>
	<class name="Lamp"/>
	<class name="newLamp"/>
	<class name="sink"/>
	<class name="bag"/>
	<class name="properties"/>
	<class name="func" extends="properties"/>
	<class name="3d"/>
	<class name="level"/>
	<class name="instance"/>
</classes>
