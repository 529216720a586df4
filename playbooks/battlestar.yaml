about: Battlestar, a space and island adventure (the Debian package bsdgames)
domain: adventure
settings:
  terminal:
    command: [battlestar]
    prompt: '(<fight!)?>-: '
    directions: relative
    setup: [verbose]
    title: '^\t[A-Z].*[.!]$'
    score: 'POWER\s+EGO\s+-?\d+\s+(-?\d+)'
    score_command: score
    death: 'Your rating was \w+'
    win: 'You win!'
rules:
  - Move with ahead, back, left, right, up and down. Each step turns you to face the way you went.
  - In a fight, attack or go back. The score is the game's count of power.
