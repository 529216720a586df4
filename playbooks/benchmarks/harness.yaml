title: What the harness adds
tasks: bundled
arms:
  raw: {flags: --playbook raw --no-guard --tries 1}
  harness: {flags: --tries 3}
  raw again: {flags: --playbook raw --no-guard --tries 100, tokens_of: harness}
flags: --run-turns 30
