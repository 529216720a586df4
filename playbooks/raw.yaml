about: A builder with no harness, to measure the harness against; nothing lands
extends: codebase
settings:
  unchecked: true
prompts:
  player: prompts/raw_builder.md
