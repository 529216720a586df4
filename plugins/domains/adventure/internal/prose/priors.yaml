# What is usual in text adventures: the commands worth trying, how likely each is to be worth its
# turn (its rank, from 0 to 1), and the words that suggest them.
#
# A playbook's "priors" setting names a file of this shape. Its words are added to the lists here, and
# its commands, ranks, weights and remedies take the place of those of the same name. A rank of 0
# takes a command out. With "replace: true" nothing here is kept.
#
# A command has up to two blanks, in capitals:
#
#   SEEN    whatever the text has named here, and isn't carried
#   THING   one of those that the parser has accepted, and that isn't a person
#   PERSON  one that is a person or a creature
#   HELD    something carried
#   TOPIC   a name that was read, or a thing that was seen or spoken of
#   WORD    a word that the game has set off, in quotation marks or capitals or on a sign
#   NUMBER  a number that was read
#   VERB    one of the verbs below, or one that the game has shown
#
# It has one rank, or cases, of which the first that fits gives the rank. A case has a condition for
# each blank, with "+" between them. A condition is "any", or kinds and states that must all hold.
# "a|b" is either, and "not-a" is the opposite. After a rank, "urgent" has the command typed at once.
#
# States of a thing:
#   confirmed (the parser has accepted it), loose (listed apart from the room), portable (it has been
#   taken from here), fixed, dropped, spared (left on purpose), open, locked, unlocked, lit,
#   spent (it won't light), worn, hostile, lifeless (the parser says so), barring (it was named when a way was refused), needs-tool,
#   prized (taking it scored), rewarding (giving it a thing scored), plain (a close look got a stock
#   reply), inert (unlike verbs got one reply), hinted (only a reply named it), faint (perhaps no
#   thing), stray (only a word of the description), doubtful (the parser keeps denying its noun)
# Of a word, a number or a topic: here (it was shown in this room)
# Of a verb: untried, alone (it needs no object), transitive, rare (the parser has few such, and its replies are not all stock), told
# Of the moment, in any condition:
#   hindered (the load has barred a way), eventful (something has just happened by itself), seated,
#   paying (dropping a thing here has scored), sparing (a spared thing lies here), unexamining (the
#   parser lacks "examine"), questioned (the last reply ended in a question), hungry, thirsty (the game
#   has warned of it), holding-KIND (a thing of that kind is carried),
#   near-KIND (the room's text has a word of that kind)

# These are tried in each room, where there is light.
commands:
  examine SEEN:
    confirmed|loose: 0.45
    doubtful: 0.05
    stray: 0.13
    faint|hinted|backdrop: 0.3
    any: 0.45
  take SEEN:
    hostile|person: 0
    spared: 0.02
    dropped: 0.11
    portable: 0.92
    fixed: 0.04
    loose: 0.92
    confirmed|unexamining backdrop|inert: 0.12
    confirmed|unexamining plain: 0.3
    confirmed|unexamining: 0.44
  take all: {sparing: 0.02, any: 0.48}
  open SEEN: {confirmed|dropped|spared: 0, door|container not-open not-stray: 0.55}
  attack SEEN with HELD: {hostile + weapon: 0.95 urgent, hostile confirmed: 0.08}

  open THING: {open: 0.05, door|container: 0.7, any: 0.3}
  search THING: {covering|heap|container|furniture: 0.4, any: 0.26}
  move THING: {covering|barring: 0.5, heap|furniture: 0.3, any: 0.18}
  push THING: {control: 0.6, barring: 0.4, any: 0.2}
  pull THING: {control|cord: 0.45, any: 0.2}
  turn THING: {control: 0.35, any: 0.08}
  enter THING: {vehicle|opening: 0.42, door open: 0.45, any: 0.14}
  climb THING: {climbable: 0.45, any: 0.12}
  climb down THING: {climbable: 0.04}
  look under THING: {covering|furniture: 0.35, any: 0.13}
  look behind THING: {covering: 0.2, any: 0.04}
  look in THING: {container|opening: 0.2, any: 0.03}
  look through THING: {door|opening: 0.04}
  reach in THING: {opening: 0.12, container: 0.03}
  read THING: {writing: 0.35, any: 0.06}
  turn on THING: {device|light: 0.4, any: 0.06}
  turn off THING: {device: 0.2, any: 0.015}
  break THING: {door|barring|fragile: 0.2, any: 0.09}
  touch THING: 0.06
  knock on THING: {door: 0.25}
  unlock THING: {unlocked: 0, locked holding-opener: 0.36, locked: 0.08}
  close THING: {open: 0.08, door: 0.06, container: 0.02}
  push THING north: {furniture|container|vehicle|barring|device: 0.008}
  push THING south: {furniture|container|vehicle|barring|device: 0.008}
  push THING east: {furniture|container|vehicle|barring|device: 0.008}
  push THING west: {furniture|container|vehicle|barring|device: 0.008}
  ring THING: {control: 0.08}
  sit on THING: {seat: 0.22, any: 0.012}
  stand on THING: {seat|furniture: 0.1, any: 0.012}
  lie on THING: {seat: 0.05}
  hide behind THING: {covering: 0.03, any: 0.005}
  rub THING: 0.05
  shake THING: {climbable: 0.08, any: 0.02}
  kick THING: 0.025
  lift THING: {covering|control: 0.1, any: 0.025}
  use THING: {device: 0.2, any: 0.04}
  play THING: {instrument: 0.35, device: 0.05, any: 0.008}
  drink THING: {liquid thirsty: 0.94 urgent, liquid: 0.2, any: 0.004}
  eat THING: {food: 0.15, any: 0.006}
  smell THING: 0.012
  listen to THING: 0.012
  dig THING: {soil holding-digger: 0.42, soil: 0.15, any: 0.012}
  dig in THING: {soil holding-digger: 0.2, soil: 0.05}
  cut THING: {cord|plant holding-blade: 0.36, holding-blade: 0.04, cord|plant: 0.05, any: 0.01}
  burn THING: {holding-flame: 0.02}
  shoot THING: {holding-weapon: 0.01}
  untie THING: {cord: 0.2}
  buy THING: {food|liquid: 0.06, loose: 0.05, any: 0.015}
  jump over THING: {opening|liquid: 0.08, any: 0.008}
  cross THING: {liquid|opening: 0.05, any: 0.005}
  swim in THING: {liquid: 0.06}
  fix THING: {device: 0.05, any: 0.008}
  empty THING: {container|vessel: 0.04}
  answer THING: {device: 0.03}
  unscrew THING: 0.005
  swing on THING: {cord|plant: 0.05}
  pick THING: {plant|food: 0.03}
  wear THING: {garment: 0.1}
  talk to THING: {loose: 0.04}
  ask THING about me: {lifeless|plain|inert|portable|backdrop|door|container|furniture|control|writing: 0, loose: 0.3, any: 0.11}
  follow THING: {loose: 0.01}

  unlock THING with HELD:
    unlocked: 0
    locked + opener: 0.85
    locked: 0.12
    door|container + opener: 0.3
    door|container: 0.015
  break THING with HELD: {locked|barring|fragile + weapon|tool: 0.2, locked: 0.03}
  turn THING with HELD: {needs-tool + tool: 0.4, any + tool: 0.06, needs-tool: 0.02}
  open THING with HELD: {open: 0, door|container|locked + tool|blade: 0.2, any + tool: 0.05}
  put HELD in THING:
    prized + rewarding: 0.93
    treasure + rewarding: 0.6
    lit + rewarding: 0.05
    any + rewarding: 0.2
    any + door: 0
    prized + open: 0.6
    prized + container: 0.25
    treasure near-hoard + open|container: 0.4
    token + opening|device: 0.35
    any + opening: 0.18
    any + open|container|device|vessel: 0.09
    any: 0.02
  put HELD on THING: {any + surface: 0.09, covering + any: 0.03, any: 0.014}
  put HELD under THING: {climbable|seat + any: 0.08, covering|writing + door: 0.04, any: 0.003}
  lean HELD against THING: {climbable + any: 0.08}
  throw HELD at THING: {any + barring|fragile: 0.04, any: 0.014}
  hit THING with HELD: {any + weapon|tool: 0.05, any: 0.005}
  cut THING with HELD: {cord|plant|barring + blade: 0.3, any + blade: 0.05}
  tie HELD to THING: {cord + any: 0.25}
  tie THING to HELD: {cord: 0.1}
  dig THING with HELD: {soil + digger: 0.5, covering|heap + digger: 0.25, any + digger: 0.06}
  burn THING with HELD: {any + flame: 0.06}
  pour HELD on THING: {liquid|vessel + any: 0.03}
  point HELD at THING: {wand|device + any: 0.04, any: 0.003}
  clean THING with HELD: {any + cloth: 0.04, any: 0.002}
  use HELD on THING: 0.01
  give HELD to THING: {any + lifeless|plain: 0, any: 0.004}
  touch THING with HELD: 0.003
  push THING to THING: {furniture|container|heap|climbable|barring + any: 0.006}
  fill HELD with THING: {vessel + liquid: 0.3, container + liquid: 0.06}

  talk to PERSON: 0.42
  attack PERSON: {hostile|barring: 0.28, any: 0.12}
  search PERSON: 0.12
  wake PERSON: 0.08
  kiss PERSON: 0.07
  PERSON, hello: 0.08
  follow PERSON: 0.08
  touch PERSON: 0.05
  push PERSON: 0.05
  help PERSON: 0.05
  listen to PERSON: 0.03
  ask PERSON for help: 0.03
  PERSON, follow me: 0.03
  attack PERSON with HELD: {any + weapon: 0.25, hostile|barring: 0.08, any: 0.015}
  give HELD to PERSON: {food: 0.38, any: 0.28}
  show HELD to PERSON: 0.14
  throw HELD at PERSON: {any + hostile|barring: 0.12, any: 0.03}
  ask PERSON about HELD: 0.06
  ask PERSON about TOPIC: {any + here: 0.08, any: 0.05}
  ask PERSON for TOPIC: {any + here: 0.025}
  tell PERSON about TOPIC: 0.008
  say WORD to PERSON: {here: 0.06}

  drop HELD:
    lit: 0
    prized paying: 0.93
    prized|treasure paying|near-hoard: 0.6
    paying|near-hoard: 0.3
    hindered: 0.28
    prized|treasure: 0.06
    any: 0.012
  drop all but HELD: {lit hindered: 0.4}
  drop all: {hindered: 0.32}
  wave HELD: {wand: 0.15, any: 0.02}
  use HELD: 0.04
  play HELD: {instrument: 0.2, any: 0.006}
  blow HELD: {instrument: 0.2}
  ring HELD: {control: 0.12}
  dig with HELD: {digger: 0.2}
  fill HELD: {vessel: 0.05}
  shoot HELD: {weapon: 0.02}

  WORD: {here: 0.28, any: 0.16}
  say WORD: {here: 0.18, any: 0.015}
  SEEN: {not-backdrop: 0.004}
  type WORD: {here: 0.03}
  type NUMBER: {here: 0.1, any: 0.02}
  say NUMBER: {here: 0.03}
  set THING to NUMBER: {control|device: 0.12}
  turn THING to NUMBER: {control: 0.1}
  type NUMBER on THING: {device: 0.12}

  VERB: {alone rare: 0.08, alone: 0.008}
  VERB THING: {told: 0.24, transitive rare: 0.06, transitive: 0.004}
  VERB PERSON: {told: 0.24, transitive rare: 0.08, transitive: 0.004}

  wait: {eventful: 0.4, any: 0.12}
  stand: {seated: 0.5, any: 0.06}
  listen: 0.12
  jump: 0.08
  dig: {holding-digger: 0.32, any: 0.05}
  pray: 0.05
  sleep: 0.05
  smell: 0.05
  swim: 0.04
  search: 0.04
  shout: 0.03
  sing: 0.03
  wake up: 0.02
  lie down: 0.02
  look up: 0.02
  "yes": {questioned: 0.3, any: 0.01}
  "no": {questioned: 0.15}

# These come to the same in every room, so one try counts for all.
commands_anywhere:
  examine HELD: 0.44
  open HELD: {open: 0, container|vessel: 0.55, any: 0.33}
  read HELD: {writing: 0.48, any: 0.18}
  wear HELD: {worn: 0, garment: 0.55, any: 0.18}
  turn on HELD: {lit|spent: 0, light: 0.6, device: 0.4, any: 0.14}
  light HELD: {lit|spent: 0, light|flame: 0.3}
  turn off HELD: {lit: 0.01}
  search HELD: {container|garment: 0.3, any: 0.12}
  push HELD: {control|device: 0.3, any: 0.08}
  rub HELD: 0.12
  shake HELD: 0.08
  eat HELD: {food hungry: 0.94 urgent, food: 0.2, any: 0.07}
  drink HELD: {liquid thirsty: 0.94 urgent, liquid|vessel: 0.18, any: 0.03}
  pull HELD: 0.05
  turn HELD: 0.05
  break HELD: {fragile: 0.12, any: 0.05}
  empty HELD: {container|vessel|garment: 0.12, any: 0.025}
  squeeze HELD: 0.04
  remove HELD: {worn|garment: 0.12, any: 0.015}
  blow HELD: 0.03
  smell HELD: 0.02
  taste HELD: 0.01
  burn HELD: 0.02
  close HELD: {open: 0.05, any: 0.015}
  put HELD in HELD: {token + device|light: 0.3, any + device|light: 0.05, any + container|vessel: 0.025, any: 0.01}
  light HELD with HELD: {light not-lit + flame: 0.3}
  unlock HELD with HELD: {container|locked + opener: 0.3}
  cut HELD with HELD: {any + blade: 0.02}
  tie HELD to HELD: {cord: 0.05}
  look up TOPIC in HELD: {any + writing: 0.02}
  TOPIC: 0.02
  VERB: {untried: 0.14}
  VERB HELD: {told: 0.26, transitive rare: 0.12, transitive: 0.012}
  examine me: 0.2

commands_in_the_dark:
  turn on HELD: {lit|spent: 0, light: 1 urgent, any: 0.15}
  light HELD: {lit|spent: 0, light: 0.98 urgent, flame: 0.3}
  turn on light: 0.2
  VERB HELD: {told: 0.2}
  WORD: 0.1
  wait: {eventful: 0.4, any: 0.12}
  stand: {seated: 0.5, any: 0.1}
  listen: 0.12
  smell: 0.06
  wake up: 0.04
  search: 0.04
  shout: 0.03

# Where a case asks nothing of a THING, its rank is multiplied by the first of these that fits.
weights:
  inert: 0.12
  backdrop plain: 0.15
  backdrop: 0.35
  plain: 0.55

ranks:
  mentioned_way: 0.9
  main_way: 0.5
  vertical_way: 0.46
  diagonal_way: 0.42
  in_or_out: 0.36
  perilous_way: 0.003
  way_in_the_dark: 0.05
  way_back_from_the_dark: 0.7
  # An answer to a question or a menu.
  answer: 0.9
  # What the game says to do, and what its wording only suggests.
  told: 0.75
  suggested: 0.35
  # A command that the parser asked to have finished, with each thing carried.
  completed: 0.05

# What to type at once when a command is refused in these words. VERB is that of the refused command,
# and HELD its object, which must be carried. The refused command is then typed again.
remedies:
  get out: [to get out of]
  stand: [to get off, get up first, stand up first, while sitting, while lying]
  remove HELD: [take it off first, take them off first, take that off first, have to remove]
  learn VERB: [memorized, memorised, committed to memory]

# Verbs that few games have. Each is typed once, alone, to learn whether the parser knows it.
verbs: >
  aim assemble bandage bathe bend bite bribe brush build call catch charge cheer chew clap click cock comb connect
  cook count crawl cry dance deflate dial dip disconnect dive douse drain draw dress drill drive dry duck enjoy
  erase extend fire fish flip flush fly focus fold grind hang hide hum inflate inhale install juggle kneel knock
  land laugh launch lick lower measure meditate melt mend mix mount oil order paint pet photograph plant plug prepare poke
  pump raise reach repair ride roll row sail scare scrape scratch scream serve sharpen shave shoot slice slide spin splash
  spray spread steal steer stir tap tear tickle tighten tilt tip trade tune undress unfold unload unplug unroll wash
  water weigh whisper whistle wind wish wrap write

# Kinds of thing, by the noun. A plural is of its singular's kind.
kinds:
  backdrop: >
    wall floor ground ceiling sky passage passageway corridor hall hallway path trail road street tunnel chamber
    cave cavern forest field stairs stairway staircase steps doorway entrance opening light sunlight moonlight
    canyon valley hill mountain clearing crawl archway shadow sun moon star wind breeze smell sound noise cloud
    rain storm lightning thunder mist fog horizon landscape city town
  blade: sword knife axe ax hatchet dagger blade machete scissors shears saw razor cutter scalpel sickle scythe clippers
  climbable: >
    tree ladder rope stairs staircase vine ivy fence pole cliff branch trunk trellis drainpipe pipe ledge
    scaffold scaffolding mast rigging chain pillar column statue boulder roof tower chimney
  cloth: cloth rag towel sponge handkerchief napkin brush mop broom
  container: >
    box case chest basket bag sack cabinet cupboard drawer safe trunk crate bowl bucket locker jar purse wallet
    pouch pocket envelope parcel package packet carton can tin bin barrel coffin casket urn wardrobe closet dresser
    desk fridge refrigerator freezer oven stove suitcase briefcase backpack knapsack rucksack satchel toolbox kit
    compartment mailbox nest
  control: >
    button switch lever knob dial handle wheel bell doorbell crank valve pedal plunger winch pulley control tap faucet
  cord: rope cord string chain cable wire twine thread ribbon hose scarf line strap belt leash
  covering: >
    rug carpet mat doormat curtain drapes painting picture portrait poster mirror tapestry banner bed mattress pillow
    cushion blanket sheet tarp tarpaulin cover rock stone boulder slab tile floorboard board
  device: >
    machine computer terminal radio television generator engine motor console projector recorder device switch
    keypad keyboard screen monitor panel phone telephone camera printer transmitter scanner reader dispenser
    robot heater furnace pump clock
  digger: shovel spade trowel pickaxe pick hoe
  door: door gate window hatch trapdoor grate grating grille lid panel shutter portcullis manhole vent
  flame: match matchbook lighter torch candle flint tinderbox
  food: >
    food bread cake apple sandwich fruit meat cheese candy pill tablet mushroom biscuit cookie chocolate banana berry
    nut fish bone steak carrot egg pie pizza sausage honey corn seed ration lunch
  fragile: window glass mirror vase bottle jar padlock lock seal egg crystal ice plaster board
  furniture: bed table desk chair sofa couch bench shelf shelves bookcase bookshelf dresser counter cot bunk altar furniture
  garment: >
    coat cloak cape hat cap glove gauntlet boot shoe slipper jacket robe gown dress suit uniform shirt trousers pants
    helmet mask ring amulet necklace pendant bracelet crown badge glasses spectacles goggles armor armour clothes
    clothing costume wig belt scarf apron vest
  heap: >
    pile heap stack mound rubble debris rubbish garbage trash junk leaves straw hay ash ashes bush grass weed ruin
    remains skeleton corpse body bones papers
  hoard: treasure treasury valuables loot booty hoard trophy
  instrument: flute whistle horn harp drum guitar violin pipe trumpet piano organ lute harmonica bugle gong
  light: lamp lantern torch flashlight candle lighter
  liquid: water stream river spring fountain pool pond lake sea well wine beer milk potion coffee tea liquid oil juice drink
  opener: key keycard card lockpick crowbar pass hairpin
  opening: >
    hole slot crack crevice gap niche recess opening keyhole socket shaft pit well chute slit depression indentation
    hollow alcove fireplace drain tube mouth receptacle chasm
  person: >
    man men woman women boy girl person guard clerk attendant child king queen prince princess soldier merchant
    lady gentleman stranger doctor nurse officer policeman priest monk wizard witch knight captain sailor pirate
    waiter bartender barman shopkeeper butler maid servant farmer teacher driver beggar thief ghost dwarf gnome elf
    troll ogre giant goblin demon dragon creature beast monster animal dog cat bird horse cow pig wolf bear rat
    mouse snake spider monkey parrot frog
  plant: tree bush vine branch hedge plant ivy bramble thorn root web cobweb
  seat: chair bench stool sofa couch throne bed seat armchair cot bunk hammock saddle pew
  soil: sand dirt earth soil ground mud grave mound snow rubble beach garden patch clay
  surface: table altar pedestal shelf desk counter platform plinth scale stand tray plate hook pad dais slab anvil
  token: coin token card ticket disk disc battery fuse cassette tape cartridge key gem crystal cube rod bulb chip
  tool: wrench spanner screwdriver crowbar hammer pliers file pick pickaxe lever chisel bar mallet drill
  treasure: >
    treasure gold silver platinum jewel jewelry jewellery gem diamond emerald ruby rubies sapphire pearl opal
    crown tiara necklace bracelet sceptre scepter chalice nugget ingot idol statuette figurine
  vehicle: >
    boat car raft canoe cart wagon truck van bus train taxi ship balloon pod capsule booth elevator lift bed chair
    closet wardrobe house building hut shack cottage cabin shed tent window portal shower bath tub
  vessel: bottle jug bucket pail flask cup glass mug jar bowl pot kettle canteen vial phial goblet chalice pitcher
  wand: wand rod staff sceptre scepter stick remote
  weapon: >
    sword knife axe ax hatchet dagger blade spear club mace gun pistol revolver rifle shotgun hammer crossbow
    cutlass rapier sabre saber machete laser blaster
  writing: >
    book note paper letter sign scroll map newspaper inscription writing label plaque message diary journal poster
    notice card page manual leaflet pamphlet brochure magazine parchment memo list tag engraving carving runes
    graffiti tombstone gravestone headstone notebook
