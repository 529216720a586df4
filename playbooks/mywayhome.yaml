about: ViZDoom's maze MyWayHome, in first person (pip install './plugins/python[vizdoom]')
extends: game
domain: gymnasium
settings:
  controls:
  env: vizdoom.gymnasium_wrapper:VizdoomMyWayHome-v1
  # The seed chooses the spawn point. This one is in a dead end, across the maze from the goal.
  world: 11
  actions: [wait, step right, step left, forward, turn right, turn left]
  ending: done
  once: true
  litters: true
  reader: first_person
  target: {name: green vest, colour: "#3f832f"}
  # A metre is 32 of the game's units. The game draws heights 1.2 times too tall.
  body:
    rate: 35
    push: 0.024414
    friction: 0.90625
    turn: [1.7578125, 1.7578125, 1.7578125, 1.7578125, 1.7578125, 3.515625]
    fov: 90
    height: 1.5375
    ceiling: 3.2625
    radius: 0.5
rules:
  - Find the green vest, and walk into it. It lies in one of the rooms of this maze.
