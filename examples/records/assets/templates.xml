<templates>
  <template name="orc" loot.0.item="gold" loot.1.item="axe" loot.1.chance="0.1"/>
</templates>
