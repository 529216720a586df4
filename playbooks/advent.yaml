about: Colossal Cave Adventure (the Debian package open-adventure)
domain: adventure
settings:
  terminal:
    command: [advent]
    prompt: '^> '
    setup: ["seed {seed}"]
    repeatable: true
    score: 'You (?:have garnered|scored) (\d+) out of'
    score_command: score
    death: 'gotten yourself killed|you really did it this time|Now you''ve really done it|It looks as though you''re dead'
    win: 'cheering band of\s+friendly elves'
    ignore: 'Sorry, but I am not allowed to give more detail\.\s+I will repeat the\s+long description of your location\.'
    answers:
      - when: '^(Welcome.*Would you|Are you|Do you|Would you|Please answer the question)[^?]*[?.]\s*\z'
        type: "no"
rules:
  - Commands have one or two words.
  - Raise the score. Take what can be carried.
  - Don't walk on in the dark. Light something, or go back.
