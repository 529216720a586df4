package toolbox

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/explorer/internal/play"
	"github.com/cairn/cairn/explorer/internal/view"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

// The moments that have names.
const (
	bestMoment   = "best"
	beforeMoment = "before"
)

type goInput struct {
	Place string `json:"place" jsonschema:"A place's name; or a moment such as 3:41; or \"best\" for the best score yet; or \"before\" for where you stood before your last scout or replay"`
	Why   string `json:"why,omitempty" jsonschema:"Your reason, in a short sentence, for whoever watches the replay"`
}

func goTo(c *call, in goInput) (*actReply, error) {
	b := c.box
	place, target, err := b.destination(strings.TrimSpace(in.Place))
	if err != nil {
		return nil, err
	}
	b.because(in.Why)
	if err := c.open(); err != nil {
		return nil, err
	}
	if place != nil && b.world().Place(place.Id) != place && b.env.Plan.Forget {
		return nil, errors.New("a new run has begun, and knows no places yet")
	}
	j, err := c.travel(place, target, func() {})
	if err != nil {
		return nil, err
	}
	c.tellJourney(j)
	c.tellStop(j.stopped)
	if len(j.turns) > 0 {
		c.tellSurroundings(true)
	} else {
		c.tellStatus()
	}
	return &actReply{standing: b.standing(), Turns: append([]takenTurn{}, j.turns...), Stopped: j.stopped}, nil
}

// journey is what a walk or a replay came to.
type journey struct {
	turns []takenTurn
	// deeds are those that a route needed, with their replies, and detour says why it was not the first route.
	deeds  []string
	detour string
	// stopped is empty, or says why it didn't arrive.
	stopped string
}

// follow gathers the turns that are taken while a function runs. It calls each after every action.
func (j *journey) follow(b *Box, each, do func()) {
	b.watch = func(first, _ *sdk.Turn) {
		if first.Action != nil {
			j.turns = append(j.turns, taken(first))
			each()
		}
	}
	defer func() { b.watch = nil }()
	do()
}

func (j *journey) news() []string {
	return slices.DeleteFunc([]string{j.detour, display.Some(j.deeds, mostStepsNamed, "\n")}, func(text string) bool { return text == "" })
}

// travel walks to a place or, if that is nil, replays a life up to a moment. On a walk it calls each
// after every action; a replay's replies are as they were.
func (c *call) travel(place *sdk.Place, target moment, each func()) (j *journey, err error) {
	b, j := c.box, &journey{}
	if place == nil {
		from := b.now
		j.follow(b, func() {}, func() { j.stopped, err = c.replay(target) })
		if err == nil {
			b.before = from
		}
		return j, err
	}
	noteDeed := func() {
		if o := b.exchange().last().Observation; o.Effect == sdk.EffectChanged && o.Field == nil {
			j.deeds = append(j.deeds, "> "+sdk.Line(b.latest.Action)+": "+display.Line(b.latest.Observation.Text, longestRefusal))
		}
		each()
	}
	from := b.now
	j.follow(b, noteDeed, func() { j.stopped, err = c.walk(place, j) })
	if len(j.deeds) > 0 && j.stopped != "" && b.repeatable() {
		j.stopped += fmt.Sprintf("; `go %s` undoes this walk", from)
	}
	return j, err
}

// goStep gives what follows "go" in a line of act's, if the session has that tool.
func (b *Box) goStep(p plannedAction) (name string, asked bool) {
	verb, name, _ := strings.Cut(strings.TrimSpace(p.Action), " ")
	_, withheld := b.kit.Find("go")
	return strings.TrimSpace(name), strings.EqualFold(verb, "go") && name != "" && !p.literal && withheld == nil
}

// takesAsGo reports whether such a line is for the tool. Where the world might take it too, as it
// would "go north", only a moment or a place's whole name is.
func (b *Box) takesAsGo(p plannedAction, name string) bool {
	_, unknown := play.ParseAction(b.env.Slots.Ground, strings.TrimSpace(p.Action))
	_, isMoment := parseMoment(name)
	named := func(place *sdk.Place) bool { return strings.EqualFold(display.OneLine(place.Name), name) }
	return unknown != nil || isMoment || strings.EqualFold(name, bestMoment) || strings.EqualFold(name, beforeMoment) ||
		slices.ContainsFunc(b.world().Places(), named)
}

// nextMoment gives the index of the first of some lines that goes to a numbered moment, or -1.
func (b *Box) nextMoment(planned []plannedAction) int {
	return slices.IndexFunc(planned, func(p plannedAction) bool {
		name, asked := b.goStep(p)
		_, isMoment := parseMoment(name)
		return asked && isMoment && b.repeatable()
	})
}

// destination reads where to go: a place, or else a moment.
func (b *Box) destination(name string) (*sdk.Place, moment, error) {
	target, isMoment := parseMoment(name)
	var err error
	switch {
	case strings.EqualFold(name, bestMoment):
		target, err = b.bestMoment()
	case strings.EqualFold(name, beforeMoment) && b.before.run == 0:
		err = errors.New("play has not left your hands in this session; `go best` returns to the best score yet")
	case strings.EqualFold(name, beforeMoment):
		target = b.before
	case !isMoment:
		place, err := b.findPlace(name)
		return place, target, err
	}
	if err != nil {
		return nil, target, err
	}
	past, err := b.trail(target)
	if err != nil || past.repeatable {
		return nil, target, err
	}
	place := b.world().Place(past.place)
	switch {
	case place == nil:
		return nil, target, fmt.Errorf("moment %s can't be replayed, since this world doesn't repeat itself; `go` to a place instead", target)
	case isMoment:
		return nil, target, fmt.Errorf("moment %s can't be replayed, since this world doesn't repeat itself; `go %s` walks to where it was", target, place.Name)
	}
	return place, target, nil
}

func (b *Box) findPlace(name string) (*sdk.Place, error) { return view.FindPlace(b.world(), name) }

// mostStepsNamed bounds the actions of a journey that its reply names.
const mostStepsNamed = 12

// tellJourney names the last actions of a walk or a replay, and gives the last reply.
func (c *call) tellJourney(j *journey) {
	b := c.box
	c.lines = append(c.lines, j.news()...)
	var actions []string
	for _, t := range j.turns[max(len(j.turns)-mostStepsNamed, 0):] {
		actions = append(actions, t.Action)
	}
	switch {
	case len(j.turns) == 0 && j.stopped == "":
		c.tell("You are there already.")
		return
	case len(j.turns) == 0:
		c.tell("No action was taken.")
		return
	case b.onOpenGround():
		c.say("Took %s.", b.length(j))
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
	if b.onOpenGround() {
		return counted(len(j.turns), "input")
	}
	return counted(len(j.turns), "action")
}

func (b *Box) onOpenGround() bool { return b.run != nil && b.run.Latest().GetPose() != nil }
