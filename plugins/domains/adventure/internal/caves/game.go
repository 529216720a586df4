package caves

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/plugins/domains/adventure/internal/prose"
	"github.com/cairn/cairn/plugins/sdk"
)

// carried is the room of a thing that the player has.
const carried = -1

type thingState struct {
	room               int
	open, locked, held bool // held: it has been picked up once
}

func (s thingState) standing() string {
	switch {
	case s.open:
		return "open"
	case s.locked:
		return "locked"
	}
	return "closed"
}

// Game is one play of a world.
type Game struct {
	world   *World
	random  *rand.Rand
	room    int
	state   []thingState
	lit     bool
	score   int
	outcome sdk.Outcome
	reason  string
}

// Start begins a game. The seed decides only which steps in the dark are fatal.
func (w *World) Start(seed uint64) (*Game, *prose.Page) {
	g := &Game{world: w, random: rand.New(rand.NewPCG(seed, 0)), state: make([]thingState, len(w.things))}
	for i, t := range w.things {
		g.state[i] = thingState{room: t.room, locked: t.kind == door}
	}
	return g, g.page(fmt.Sprintf("The rope that let you down comes slithering after you. They say that treasure worth %d points "+
		"lies in these caves, and that whoever gathers it all will be shown the way home.\n\n%s", w.total, g.look()))
}

// Room names the player's room truly. The names of the maze's rooms begin with "maze-".
func (g *Game) Room() string {
	if g.world.rooms[g.room].maze {
		return "maze-" + strconv.Itoa(g.room)
	}
	return "room-" + strconv.Itoa(g.room)
}

// Send plays one command.
func (g *Game) Send(line string) *prose.Page {
	words := slices.DeleteFunc(strings.Fields(strings.ToLower(line)), func(w string) bool { return w == "the" || w == "a" })
	text := g.obey(words)
	if g.outcome == sdk.GoesOn && g.score == g.world.total {
		g.outcome, g.reason = sdk.Done, "all the treasure was found"
		text += "\n\nThe rock groans and parts, and daylight pours in.\n\n*** You have won ***"
	}
	return g.page(text)
}

func (g *Game) page(text string) *prose.Page {
	p := &prose.Page{Text: text, Title: g.world.rooms[g.room].title(), Score: new(int64(g.score)), Outcome: g.outcome, Reason: g.reason}
	if g.dark() {
		p.Title = "Darkness"
	}
	return p
}

func (g *Game) dark() bool {
	lampHere := g.state[0].room == carried || g.state[0].room == g.room
	return g.world.rooms[g.room].dark && (!g.lit || !lampHere)
}

func (g *Game) inSight(i int) bool {
	t, s := &g.world.things[i], g.state[i]
	switch {
	case s.room == carried:
		return true
	case g.dark() || t.within != 0 && !s.held && !g.state[t.within].open:
		return false
	}
	return s.room == g.room || t.kind == door && t.other == g.room
}

func (g *Game) die(how, reason string) string {
	g.outcome, g.reason = sdk.Died, reason
	return how + "\n\n*** You have died ***"
}

func (g *Game) walk(d direction) string {
	e := g.world.rooms[g.room].exits[d]
	switch {
	case e.kind == rock:
		return "You can't go that way."
	case e.kind == brink:
		return g.die("The ledge bears you for three steps, and then it doesn't.", "fell from a crumbling ledge")
	case e.door != 0 && !g.state[e.door-1].open:
		return fmt.Sprintf("The %s is %s.", g.world.things[e.door-1].name(), g.state[e.door-1].standing())
	}
	blind := g.dark()
	g.room = int(e.to)
	if blind && g.dark() && g.random.IntN(3) == 0 {
		return g.die("You grope onward, and put your foot where the floor isn't.", "fell in the dark")
	}
	if e.kind == chute {
		return "You slide a long way, and land in a heap.\n\n" + g.look()
	}
	return g.look()
}

var verbs = map[string]string{
	"take": "take", "get": "take", "pick up": "take", "drop": "drop", "open": "open", "close": "close", "unlock": "unlock",
	"examine": "examine", "x": "examine", "look at": "examine", "turn on": "light", "light": "light",
	"turn off": "douse", "extinguish": "douse",
}

func (g *Game) obey(words []string) string {
	if len(words) == 2 && words[0] == "go" {
		words = words[1:]
	}
	line := strings.Join(words, " ")
	if d := max(slices.Index(directionNames[:], line), slices.Index(directionShort[:], line)); d >= 0 {
		return g.walk(direction(d))
	}
	switch line {
	case "":
		return "I beg your pardon?"
	case "in", "out":
		return "You can't go that way."
	case "look", "l":
		return g.look()
	case "inventory", "i":
		return g.inventory()
	case "score":
		return fmt.Sprintf("You have %d points out of %d.", g.score, g.world.total)
	case "take all", "get all":
		return g.takeAll()
	}
	for n := min(len(words), 2); n > 0; n-- {
		if verb, ok := verbs[strings.Join(words[:n], " ")]; ok {
			if len(words) == n {
				return fmt.Sprintf("What do you want to %s?", line)
			}
			return g.handle(verb, words[n:])
		}
	}
	if words[0] == "look" || words[0] == "turn" || words[0] == "go" || words[0] == "pick" {
		return "I don't understand that sentence."
	}
	return fmt.Sprintf("I don't know the word %q.", words[0])
}

// resolve finds the thing in sight that some words name, or says why it can't.
func (g *Game) resolve(words []string, verb string) (found int, problem string) {
	var matches []int
	name := strings.Join(words, " ")
	for i := range g.world.things {
		if t := &g.world.things[i]; g.inSight(i) && (name == t.noun || name == t.name()) {
			matches = append(matches, i)
		}
	}
	if len(matches) > 1 && verb == "take" {
		if lying := slices.DeleteFunc(slices.Clone(matches), func(i int) bool { return g.state[i].room == carried }); len(lying) > 0 {
			matches = lying
		}
	}
	r := &g.world.rooms[g.room]
	switch {
	case len(matches) == 1:
		return matches[0], ""
	case len(matches) > 1:
		return 0, fmt.Sprintf("Which do you mean, the %s or the %s?", g.world.things[matches[0]].name(), g.world.things[matches[1]].name())
	case g.dark() || r.maze || len(words) == 0 || words[len(words)-1] != features[r.feature][0]:
		return 0, "You can't see any such thing."
	case verb == "examine":
		return 0, features[r.feature][2]
	}
	return 0, "That would achieve nothing."
}

func (g *Game) handle(verb string, words []string) string {
	var tool []string
	if i := slices.Index(words, "with"); i >= 0 {
		words, tool = words[:i], words[i+1:]
	}
	i, problem := g.resolve(words, verb)
	if problem != "" {
		return problem
	}
	t, s := &g.world.things[i], &g.state[i]
	switch verb {
	case "take":
		return g.take(i)
	case "drop":
		if s.room != carried {
			return "You aren't holding that."
		}
		s.room = g.room
		return "Dropped."
	case "open", "close":
		return g.swing(i, verb == "open")
	case "unlock":
		return g.unlock(i, tool)
	case "light", "douse":
		return g.switchLamp(i, verb == "light")
	}
	switch t.kind {
	case door, chest:
		return fmt.Sprintf("The %s is %s.", t.name(), s.standing())
	case treasure:
		return fmt.Sprintf("It must be worth %d points.", t.points)
	default:
		return fmt.Sprintf("The %s is old, but sound.", t.name())
	}
}

func (g *Game) take(i int) string {
	t, s := &g.world.things[i], &g.state[i]
	switch {
	case s.room == carried:
		return "You already have that."
	case t.kind == door || t.kind == chest:
		return "That is fixed in place."
	case !s.held:
		g.score += t.points
	}
	s.room, s.held = carried, true
	return "Taken."
}

func (g *Game) takeAll() string {
	var lines []string
	for i := range g.world.things {
		if t := &g.world.things[i]; g.inSight(i) && g.state[i].room != carried && t.kind != door {
			lines = append(lines, t.name()+": "+g.take(i))
		}
	}
	if lines == nil {
		return "There is nothing here to take."
	}
	return strings.Join(lines, "\n")
}

func (g *Game) inventory() string {
	text := ""
	for i := range g.world.things {
		if g.state[i].room == carried {
			if text += "\n  " + article(g.world.things[i].name()); i == 0 && g.lit {
				text += " (providing light)"
			}
		}
	}
	if text == "" {
		return "You are carrying nothing."
	}
	return "You are carrying:" + text
}

func (g *Game) swing(i int, open bool) string {
	t, s := &g.world.things[i], &g.state[i]
	switch {
	case t.kind != door && t.kind != chest:
		return "That isn't something you can open or close."
	case s.locked:
		return fmt.Sprintf("The %s is locked.", t.name())
	case s.open == open:
		return fmt.Sprintf("It is already %s.", s.standing())
	}
	s.open = open
	if t.kind == chest && open && !g.state[i+1].held {
		return fmt.Sprintf("You open the %s, revealing %s.", t.name(), article(g.world.things[i+1].name()))
	}
	return fmt.Sprintf("The %s is now %s.", t.name(), s.standing())
}

func (g *Game) unlock(i int, tool []string) string {
	t, s := &g.world.things[i], &g.state[i]
	if !s.locked {
		return "That isn't something that needs unlocking."
	}
	if len(tool) == 0 {
		return fmt.Sprintf("What do you want to unlock the %s with?", t.name())
	}
	switch k, problem := g.resolve(tool, "unlock"); {
	case problem != "":
		return problem
	case g.state[k].room != carried:
		return "You aren't holding that."
	case k != i-1:
		return "That doesn't fit the lock."
	}
	s.locked, s.open = false, true
	return fmt.Sprintf("The key turns, and the %s swings open.", t.name())
}

func (g *Game) switchLamp(i int, on bool) string {
	if g.world.things[i].kind != lamp {
		return "That isn't something you can light."
	}
	if g.lit == on {
		return "It already is."
	}
	wasDark := g.dark()
	g.lit = on
	text := "The lamp is now off."
	if on {
		text = "The lamp is now on."
	}
	if g.dark() != wasDark {
		text += "\n\n" + g.look()
	}
	return text
}
