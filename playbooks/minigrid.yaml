about: MiniGrid's rooms and doors, from the partial view (pip install './plugins/python[minigrid]')
domain: gymnasium
settings:
  env: minigrid:MiniGrid-MultiRoom-N4-S5-v0
  world: 1
  # Frames show only what the player sees.
  options: {agent_pov: true, tile_size: 16}
  reader: minigrid
  points: 100
rules:
  - Carry out the mission in as few turns as you can; an episode has a limit.
  - Open a closed door before you walk through it. A locked one needs the key of its colour.
