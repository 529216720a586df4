package toolbox

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/explorer/internal/play"
	"github.com/cairn/cairn/explorer/internal/play/briefing"
	"github.com/cairn/cairn/explorer/internal/view"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/internal/mention"
	"github.com/cairn/cairn/internal/waypoint"
	"github.com/cairn/cairn/plugins/sdk"
)

// The moments that have names.
const (
	bestMoment   = "best"
	beforeMoment = "before"
)

var unexplored = regexp.MustCompile(`(?i)^(the )?(nearest )?unexplored( ground)?$`)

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
	if err := c.open(place == nil); err != nil {
		return nil, err
	}
	if place != nil && !waypoint.Is(place.Id) && b.world().Place(place.Id) != place && b.env.Plan.Forget {
		return nil, errors.New("a new run has begun, and knows no places yet")
	}
	j := newJourney()
	if err := c.travel(j, place, target, func() {}); err != nil {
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

// goStep gives what follows "go" in a line of act's, if the session has that tool.
func (b *Box) goStep(p plannedAction) (name string, asked bool) {
	verb, name, _ := strings.Cut(strings.TrimSpace(p.Action), " ")
	return strings.TrimSpace(name), strings.EqualFold(verb, "go") && name != "" && !p.literal && b.kit.has("go")
}

// takesAsGo reports whether such a line is for the tool. Where the world might take it too, as it
// would "go north", only a moment or a place's name is: the whole, or a part that has a capital and is no way.
func (b *Box) takesAsGo(p plannedAction, name string) bool {
	_, unknown := play.ParseAction(b.env.Slots.Ground, strings.TrimSpace(p.Action))
	_, isMoment := parseMoment(name)
	isWay := func(e *sdk.Edge) bool { return strings.EqualFold(sdk.Line(e.Action), name) }
	proper := name != strings.ToLower(name) && !slices.ContainsFunc(b.world().Places(), func(place *sdk.Place) bool {
		return slices.ContainsFunc(b.world().Edges(place.Id), isWay)
	})
	named := func(place *sdk.Place) bool {
		return strings.EqualFold(display.OneLine(place.Name), name) || proper && mention.Of(place.Name).Has(mention.Of(name))
	}
	return unknown != nil || isMoment || strings.EqualFold(name, bestMoment) || strings.EqualFold(name, beforeMoment) ||
		slices.ContainsFunc(b.world().Places(), named)
}

// whyNoPlace says why a line's "go" was left to the world, and what the map has instead.
func (b *Box) whyNoPlace(name string) error {
	place, err := b.findPlace(name)
	if err != nil {
		return err
	}
	return fmt.Errorf("the tool needs the place's name as the map has it: `go %s`", place.Name)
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
	case unexplored.MatchString(name) && b.run == nil && b.world().Len() == 0:
		return nil, target, errors.New("nothing has been seen yet; `look` first")
	case unexplored.MatchString(name) && b.onOpenGround():
		if lead := briefing.LatestLead(b.world()); lead != nil {
			return lead, target, nil
		}
		x, y, found := briefing.Unexplored(b.world(), b.run.Latest().Pose)
		if !found {
			return nil, target, errors.New("no unexplored ground is near, and you have been to every passage that you have seen; turn all round, or walk to the far end of one")
		}
		// The walk takes a waypoint as it takes a place's id.
		return &sdk.Place{Id: waypoint.Line(x, y), Site: &sdk.Site{}}, target, nil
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
