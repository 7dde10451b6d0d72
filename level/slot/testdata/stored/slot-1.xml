<slot version="1" current="maps/second.tmx">
	<level name="maps/first.tmx">
		<savegame version="2" level="first" file="ipqjrg">
			<sample class="objectgroup" name="things" like="layertype=objectgroup visible=true opacity=1 offsetx=0 offsety=0 +wr48 +1tvw5 +25ove +2lbcq ~7kemj...0.1.10"/>
			<sample class="hero" name="hero" like="template=brave x=8 y=16 width=0 height=0 ~z6z4f..25ove.0.1.11"/>
			<sample class="object" name="key" like="x=1 y=1 width=0 height=0 rotation=0 ~6nf7s.42oe6..0.1.8"/>
			<object class="objectgroup" name="things" like="layertype=objectgroup visible=true opacity=1 offsetx=0 offsety=0 parallaxx=1 parallaxy=1 draworder=topdown id=1 $layer%201 ^^ +wr48 +1tvw5 +25ove +2lbcq +42oe6 +4i5pa +74bl1 +971yy +bi7tf +dhyes +jrh8s +k1cff ~7kemj...0.1.10">
				<object class="hero" name="hero" removed="true" like="template=brave x=8 y=16 width=0 height=0 rotation=0 visible=true id=1 point=true custom.template=brave $object%201 ^^ ~z6z4f..25ove.0.1.11"/>
				<object class="object" name="key" removed="true" like="x=1 y=1 width=0 height=0 rotation=0 visible=true id=2 $object%202 ^^ ~6nf7s.42oe6..0.1.8"/>
			</object>
		</savegame>
	</level>
	<level name="maps/second.tmx">
		<savegame version="2" level="second" file="uznr4w">
			<sample class="objectgroup" name="things" like="layertype=objectgroup visible=true opacity=1 offsetx=0 offsety=0 +wr48 +4i5pa +5dfct +8gbwa ~uzpmc...0.1.10"/>
			<sample class="object" name="chest" like="x=2 y=2 width=0 height=0 rotation=0 ~7kb3o...0.1.8"/>
			<spawn class="hero" travelled="true">
				<carry y="16" width="0" height="0" rotation="0" visible="true" point="true" custom.template="brave"/>
				<set name="hero" template="brave" x="8" hp="5" items="key"/>
			</spawn>
		</savegame>
	</level>
	<level name="third.xml">
		<savegame version="2" level="third">
			<object class="door" name="gate" streamedOut="true" like="^^ ~k3d9t...0.1.1">
				<set open="true"/>
			</object>
		</savegame>
	</level>
</slot>
