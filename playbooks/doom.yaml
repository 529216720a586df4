about: Freedoom's first level, in first person (the Debian packages chocolate-doom, freedoom and xvfb)
extends: game
settings:
  desktop:
    command: [chocolate-doom, -iwad, freedoom1.wad, -warp, "1", "1", -nomonsters, -nosound, -nogui,
      -config, default.cfg, -extraconfig, extra.cfg, -savedir, .]
    size: [320, 200]
    loading: 3
    files:
      default.cfg: |
        mouse_sensitivity 5
        screenblocks 10
        show_messages 0
        usegamma 3
      # Square pixels, and a mouse that turns evenly and doesn't walk.
      extra.cfg: |
        fullscreen 0
        window_width 320
        window_height 200
        aspect_ratio_correct 0
        force_software_renderer 1
        mouse_acceleration 1.0
        novert 1
        grabmouse 1
        show_diskicon 0
        show_endoom 0
        startup_delay 0
  controls:
    forward: up
    back: down
    left: ","
    right: "."
    use: space
    buttons: {fire: right-ctrl}
  turn_rate: 0.04395
  # A metre is 32 of the game's units.
  speed: 9.1
  settle: 0.6
  camera:
    fov: 90
    horizon: 0.42
    height: 1.28
    covers: [[0, 0.84, 1, 1], [0.4, 0.57, 0.62, 0.84]]
  still: 0.25
  parallax: true
  signs:
    # The health has one digit, a nought, and the face is the dead one.
    death:
      - {area: [0.15, 0.86, 0.225, 0.93], colour: "#5e5e5e", within: 3}
      - {area: [0.2375, 0.86, 0.275, 0.93], colour: "#9c1c1c", within: 3}
      - {area: [0.4625, 0.85, 0.5375, 0.99], colour: "#704d43", within: 3}
rules:
  - Explore the level. Doors look like walls; walk up to one and use it.
