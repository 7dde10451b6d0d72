<level>
  <enemy name="lucky" template="orc" loot.1.chance="0.9"/>
  <enemy name="chief" template="orc" loot.2.item="key" worn.head.item="crown"/>
  <enemy name="poor" template="orc" loot.length="1"/>
</level>
