<savegame version="2" level="yard">
	<object class="unit" name="hero" like="speed=0.2 ^^ ~rjvga..g7rqs.0.1.2">
		<set health="40"/>
		<spawn class="crate" label="1"/>
	</object>
	<object class="crate" like="friction=1 pos=1,0,0 ~l01qc.ks19x.nraty.0.1.2">
		<set template="wet"/>
		<unset names="friction"/>
	</object>
	<object class="group" like="+1kg0k +lj4tu !u4i3f:50 ~2r5s7.nraty.2zzvq.1.2">
		<object class="crate" name="coin" removed="true" like="^ ~1lovu..lj4tu.0.2.1.100"/>
	</object>
	<object class="instance" name="left" like="file=tower.xml ^^ ~5kf4d.nraty..0.1.2">
		<object class="crate" name="base" inPrefab="true" like="mass=2 friction=0.7 ^^ ~fyz8d..ssk8z.0.1.3">
			<hide names="density"/>
		</object>
	</object>
	<spawn class="instance">
		<set name="new" file="tower.xml"/>
		<object class="group" name="top" inPrefab="true" like="^^ +468a8 +9jc1c +hwnot +ok3xt ~cdquj.cs343..0.1.1">
			<object class="crate" name="lamp" like="template=steel target=base ^^ ~mef65..hwnot.0.2.3">
				<set target="hero/crate[1]"/>
				<link property="target" label="1"/>
			</object>
		</object>
	</spawn>
</savegame>
