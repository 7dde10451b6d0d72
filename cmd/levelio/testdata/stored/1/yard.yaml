class: level
properties:
  name: yard
children:
  - class: floor
    properties:
      name: ground
      pos: 0 -0.5 0
      size: 24 1 16
  # The first thing that the player pushes.
  - class: crate
    properties:
      name: crate1
      template: rubber
      pos: -4 0.5 2
      friction: .2
  - class: group
    properties:
      name: stack
      pos: 3 0 4
    children:
      - class: crate
        properties:
          pos: 0 0.5 0
      # too heavy, on purpose
      - class: crate
        properties:
          pos: 1.2 0.5 0
          template: steel
      - class: crate
        properties:
          pos: 0.6 1.5 0
          template: wet
  - class: door
    properties:
      name: gate
      pos: 0 1 -7
      size: 4 2 0.3
      template: steel
  - class: switch
    properties:
      pos: -3 1 -6
      target: gate
  - class: sign
    properties:
      pos: 3 1 -6
      words: |-
        Deliveries & visitors
        ring twice
  - class: instance
    properties:
      name: left
      file: prefabs/tower.xml
      pos: -9 0 -5
    children:
      - class: override
        properties:
          target: lamp
          unset: glare
        children:
          - class: properties
            properties:
              color: 1 0 0
      - class: remove
        properties:
          target: flag
  - class: instance
    properties:
      name: right
      file: prefabs/tower.xml
      pos: 9 0 -5
