<level name="camp" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="game.xsd" uid="g6moklexkx">
	<hero name="hero" inventory.0.item="sword" inventory.1.item="coin" inventory.1.count="7" uid="po29qktafd"/>
	<ogre name="chief" loot.1.item="crown" uid="o7au4klghw" formerNames="boss"/>
	<instance name="cell" file="prefabs/cell.xml" prize="potion" uid="l2bwr51fk5"/>
	<instance name="nest" file="prefabs/nest.xml" uid="bjmf1sh0al">
		<override target="enemy[2]" like="/ enemy template=rat x=2 sight=5 !zq3kn:39 ~ij2vb.yp7pd..1.2.3">
			<properties damage="3"/>
		</override>
	</instance>
</level>
