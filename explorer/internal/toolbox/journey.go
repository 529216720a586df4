package toolbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

// journey is what a walk or a replay came to.
type journey struct {
	turns []takenTurn
	// detour says why it was not the first route.
	detour string
	// events are the deeds that a route needed, and what the places that were passed showed anew. heard has the lines of those.
	events []event
	heard  map[string]bool
	// replayed says that it went to a moment.
	replayed bool
	// hits counts the blows that the player took, and found names the places that came into view, on open ground.
	hits  int
	found []string
	// stopped is empty, or says why it didn't arrive.
	stopped string
}

func newJourney() *journey { return &journey{heard: map[string]bool{}} }

// follow gathers the turns that are taken while a function runs. It calls each after every action.
func (j *journey) follow(b *Box, each, do func()) {
	b.watch = func(first, _ *sdk.Turn) {
		if first.Action != nil {
			j.turns = append(j.turns, taken(first))
			if first.Observation.Field.GetHit() {
				j.hits++
			}
			each()
		}
	}
	defer func() { b.watch = nil }()
	known := b.world().Places()
	do()
	if b.onOpenGround() {
		for _, p := range b.placesSince(known) {
			j.found = append(j.found, display.OneLine(p.Name))
		}
	}
}

// ofTheGround tells what happened on open ground that the last reply doesn't show.
func (j *journey) ofTheGround() (lines []string) {
	if j.hits > 0 {
		lines = append(lines, "On the way you took "+counted(j.hits, "hit")+".")
	}
	if len(j.found) > 0 {
		lines = append(lines, "Came into view: "+strings.Join(j.found, "; ")+".")
	}
	return lines
}

// event is some lines that a place showed, or the reply to a deed there.
type event struct {
	place, deed string
	lines       []string
}

// news words what a walk met with. The agent counts as having read the events that are given whole.
func (j *journey) news(b *Box) []string {
	var news []string
	if j.detour != "" {
		news = append(news, j.detour)
	}
	passed := 0
	for _, e := range j.events {
		words := display.OneLine(strings.Join(e.lines, " "))
		if e.deed != "" {
			news = append(news, fmt.Sprintf("> %s: %s", e.deed, display.Clip(words, longestEvent)))
			continue
		}
		passed++
		if passed > mostStepsNamed {
			continue
		}
		news = append(news, fmt.Sprintf("Passing %s: %s", b.placeName(e.place), display.Clip(words, longestEvent)))
		if len(words) <= longestEvent {
			b.read.there[e.place] = slices.Concat(b.read.there[e.place], e.lines)
		}
	}
	if passed > mostStepsNamed {
		news = append(news, fmt.Sprintf("It passed %s with something new, which `map` with `unread` has.", counted(passed-mostStepsNamed, "more place")))
	}
	return news
}

// longestEvent bounds what is told of a deed or of a place on the way, in bytes.
const longestEvent = 600

// pass keeps what a move's reply says beside the place's own words, unless the agent has read that there.
func (j *journey) pass(b *Box, e exchange) {
	o, place := e.last().Observation, e.last().Place
	if o.Effect != sdk.EffectMoved || o.Scene.GetDescription() == "" || o.Field != nil || o.Board != nil {
		return
	}
	var news []string
	for _, line := range linesOf(e.first.Observation.Text) {
		words := display.OneLine(line)
		if !has(o.Scene.Title+"\n"+o.Scene.Description, words) && !j.heard[words] && !b.read.shownThere(place, line) {
			news = append(news, words)
		}
		j.heard[words] = true
	}
	if len(news) > 0 {
		j.events = append(j.events, event{place: place, lines: news})
	}
}

// travel walks to a place or, if that is nil, replays a life up to a moment. On a walk it calls each
// after every action; a replay's replies are as they were.
func (c *call) travel(j *journey, place *sdk.Place, target moment, each func()) (err error) {
	b := c.box
	c.led = true
	if place == nil {
		from := b.now
		j.replayed = true
		j.follow(b, func() {}, func() { j.stopped, err = c.replay(target) })
		if err == nil {
			b.before = from
		}
		return err
	}
	var passed exchange
	note := func() {
		// The last reply is told whole.
		if passed.first != nil {
			j.pass(b, passed)
		}
		passed = b.exchange()
		if o := b.exchange().last().Observation; o.Effect == sdk.EffectChanged && o.Field == nil {
			j.events = append(j.events, event{deed: sdk.Line(b.latest.Action), lines: linesOf(b.latest.Observation.Text)})
		}
		each()
	}
	from := b.now
	j.follow(b, note, func() { j.stopped, err = c.walk(place, j) })
	didDeeds := slices.ContainsFunc(j.events, func(e event) bool { return e.deed != "" })
	if didDeeds && j.stopped != "" && b.repeatable() {
		j.stopped += fmt.Sprintf("; `go %s` undoes this walk", from)
	}
	return err
}

// mostStepsNamed bounds the actions of a journey that its reply names.
const mostStepsNamed = 12

func (j *journey) lastActions() (actions []string) {
	for _, t := range j.turns[max(len(j.turns)-mostStepsNamed, 0):] {
		actions = append(actions, t.Action)
	}
	return actions
}

// tellJourney names the last actions of a walk or a replay, and gives the last reply.
func (c *call) tellJourney(j *journey) {
	b := c.box
	c.lines = append(c.lines, j.news(b)...)
	actions := j.lastActions()
	switch {
	case len(j.turns) == 0 && j.stopped == "":
		c.tell("You are there already.")
		return
	case len(j.turns) == 0:
		c.tell("No action was taken.")
		return
	case b.onOpenGround():
		c.say("Took %s.", b.length(j))
		c.lines = append(c.lines, j.ofTheGround()...)
		c.tell(b.latest.Observation.Text)
		return
	case len(j.turns) > len(actions):
		c.say("Took %s, the last of them: %s.", b.length(j), strings.Join(actions, ", "))
	case len(j.turns) > 1:
		c.say("Took: %s.", strings.Join(actions, ", "))
	}
	if b.run != nil {
		c.tellTurns(1, func(int) string { return b.latestText() })
	}
}

func (b *Box) length(j *journey) string {
	if b.onOpenGround() && j.stopped == "" {
		return counted(len(j.turns), "input") + ", and arrived"
	} else if b.onOpenGround() {
		return counted(len(j.turns), "input")
	}
	return counted(len(j.turns), "action")
}

func (b *Box) onOpenGround() bool { return b.run != nil && b.run.Latest().GetPose() != nil }
