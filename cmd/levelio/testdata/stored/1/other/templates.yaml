class: templates
children:
  # Materials
  - class: template
    properties:
      name: rubber
    children:
      - class: properties
        properties:
          friction: 0.9
          density: 1.1
          bounce: 0.8
  - class: template
    properties:
      name: steel
    children:
      - class: properties
        properties:
          density: 7.8
          color: 0.6 0.65 0.7
  - class: template
    properties:
      name: shiny
    children:
      - class: properties
        properties:
          glare: 0.6
  - class: template
    properties:
      name: wet
      extends: rubber, shiny
    children:
      - class: properties
        properties:
          friction: 0.3
