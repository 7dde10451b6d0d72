<templates><template name="shiny" glare="0.6"/></templates>
