about: Generated caves, with darkness, locked doors, a maze and treasure
domain: adventure
settings:
  world: 1
  rooms: 60
rules:
  - Gather all the treasure. Take whatever you find, and open what is closed.
  - Try the ways out that a room mentions before any others.
  - Don't walk on in the dark. Light a lamp, or go back.
