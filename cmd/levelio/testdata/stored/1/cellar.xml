<?xml version="1.0" encoding="UTF-8"?>
<level name="cellar">
  <floor size="10 1 10" template="wet"/>
  <lamp name="bulb" pos="0 3 0" color="#ffd9a0" template="shiny"/>
  <switch pos="-4 1 0" target="bulb"/>
  <crate name="safe"
         template="steel"
         pos="2 0.5 2"
         health="500"/>
</level>
