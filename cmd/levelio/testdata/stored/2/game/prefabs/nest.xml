<level>
	<enemy template="skeleton" x="0"/> <!-- added after camp.xml was written, which must still find its rat -->
	<enemy template="rat" x="1"/>
	<enemy template="rat" x="2" sight="5"/>
</level>
