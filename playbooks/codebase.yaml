about: A git repository, to map or to build in
domain: codebase
claims:
  folders: [".git"]
  setting: repo
settings:
  repo: ""
limits:
  run_turns: 300
  run_time: 1h
rules:
  - Read code before you change it, and follow the ways of the code around it.
  - Do the task in hand and nothing else. Leave no placeholders.
  - Mend the code, never the check. Existing tests, the gates' definitions and the task list are guarded.
  - Add tests for what you add, and run the gates before you say that you are done.
  - Don't commit or push. Cairn commits what passes.
