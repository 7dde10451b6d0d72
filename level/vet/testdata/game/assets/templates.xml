<templates><template name="rubber" friction="0.9"/></templates>
