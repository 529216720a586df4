about: A Z-machine story file, such as Zork
domain: adventure
claims:
  files: [".z3", ".z4", ".z5", ".z8", ".zblorb", ".zlb", ".blorb"]
  setting: story
settings:
  story: ""
rules:
  - Raise the score. New places, things taken and puzzles solved may each count.
  - Take what can be carried, open what is closed, and examine what a room mentions.
  - Don't walk on in the dark. Light something, or go back.
  - When a command is refused, try something else and not the same again.
