title: What the map and the notebook add
playbooks:
  - {target: caves, flags: "--set world={seed} --turns 2000 --run-turns 100"}
  - {target: ridge, flags: "--set world={seed} --set realtime=false --turns 600 --run-turns 60"}
arms:
  forget: {flags: --forget}
  remember: {}
# Worlds that played no part in making the scout.
seeds: [2001, 2002, 2003, 2004, 2005, 2006, 2007, 2008, 2009, 2010]
