<prefab><light name="lamp" template="shiny"/></prefab>
