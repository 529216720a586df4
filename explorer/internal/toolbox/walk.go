package toolbox

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/explorer/internal/play"
	"github.com/cairn/cairn/explorer/internal/view/route"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// mostSetbacks is how many a walk puts up with.
	mostSetbacks = 16
	// longestRefusal bounds the quoting of a reply that stopped a walk, in bytes.
	longestRefusal = 120
)

var errNowhere = errors.New("the map has no place for where you are; move with `act` until it has, or `go` to a moment such as 3:41")

// routeTo finds a route for the life in hand if it stands at from, and otherwise for a new life there.
func (b *Box) routeTo(from, to *sdk.Place) (*route.Route, error) {
	if from == nil {
		return nil, errNowhere
	}
	if err := b.briefGuide(); err != nil {
		return nil, err
	}
	if b.run == nil || from != b.world().Place(b.now.place) {
		return b.guide.Between(b.world(), from, to)
	}
	return b.guide.Journey().Route(b.world(), b.now.run, from, to)
}

// briefGuide lets the guide read the latest turn and, where each run is to know nothing, no other run's.
func (b *Box) briefGuide() error {
	if b.env.Plan.Forget {
		b.guide.Only(b.now.run)
	}
	return b.env.Store.Flush()
}

// walk goes to a place, by another way if one doesn't hold. It says why it stopped short, if it did.
func (c *call) walk(to *sdk.Place, j *journey) (stopped string, err error) {
	b := c.box
	if to.Site != nil {
		return c.roam(to.Id), nil
	}
	trip := b.guide.Walk()
	var setbacks []string
	var detour string
	for b.world().Resolve(b.now.place) != b.world().Resolve(to.Id) {
		next, err := b.onward(trip, to)
		switch {
		case errors.Is(err, route.ErrNone) && len(setbacks) == 0:
			return "", fmt.Errorf("%w; `search` with that place gives a moment there that `go` can replay", err)
		case err != nil && len(setbacks) == 0:
			return "", err
		case errors.Is(err, route.ErrNoOther):
			return setbacks[len(setbacks)-1] + "; no other way is known", nil
		case err != nil:
			return fmt.Sprintf("%s; and %v", setbacks[len(setbacks)-1], err), nil
		case len(setbacks) == mostSetbacks:
			return fmt.Sprintf("the way failed %d times; last, %s", mostSetbacks, setbacks[len(setbacks)-1]), nil
		}
		setback, hoped, stopped := c.take(trip, next)
		if stopped != "" {
			return stopped, nil
		} else if setback == "" {
			break
		}
		setbacks = append(setbacks, setback)
		if !hoped && detour == "" {
			detour = fmt.Sprintf("The first route didn't hold, so it found another: %s.", setback)
		}
	}
	if here := b.world().Place(b.now.place); b.mayHaveChanged(here, b.world().Place(to.Id)) {
		j.detour = fmt.Sprintf("The way to %s led to %s, which may be the same place, changed.", b.placeName(to.Id), b.placeName(here.Id))
	} else {
		j.detour = detour
	}
	return "", nil
}

// onward finds the rest of a journey from where the player now stands.
func (b *Box) onward(trip *route.Journey, to *sdk.Place) (*route.Route, error) {
	here := b.world().Place(b.now.place)
	if here == nil {
		return nil, errNowhere
	}
	if err := b.briefGuide(); err != nil {
		return nil, err
	}
	to = b.world().Place(to.Id)
	found, err := trip.Route(b.world(), b.now.run, here, to)
	if !errors.Is(err, route.ErrNone) {
		return found, err
	}
	// A place that has changed has yet to have its ways walked, and those of its former self may do.
	for _, former := range b.namesakes(here.Id) {
		if former == to || !b.mayHaveChanged(here, former) {
			continue
		}
		found, failed := trip.Route(b.world(), b.now.run, former, to)
		if failed != nil {
			continue
		}
		if first := b.world().Edge(here.Id, found.Steps[0].Action); first == nil || first.State == sdk.Seen {
			return found, nil
		}
	}
	return nil, err
}

// take follows a route to its end, to a setback after which another may do, or to a stop.
// hoped says that the setback was only a way that was tried before its deeds.
func (c *call) take(trip *route.Journey, r *route.Route) (setback string, hoped bool, stopped string) {
	b, needless := c.box, false
	for i, step := range r.Steps {
		if step.Spare && needless {
			continue
		}
		if stopped := c.goesOn(); stopped != "" {
			return "", false, stopped
		}
		if step.Moves() && b.gropes(step.Place) {
			return "", false, fmt.Sprintf("the way goes on through the dark, by %q, and that has been fatal; get a light, or take it by hand", sdk.Line(step.Action))
		}
		from, said := b.world().Place(b.now.place), b.latest.Observation.Text
		b.run.As(play.ChosenByGo, func() { b.run.Repeat([]*sdk.Step{{Action: step.Action, Sparing: true}}) })
		c.progress(Progress{Done: i + 1, Total: len(r.Steps)})
		here, reply := b.world().Place(b.now.place), b.latest.Observation.Text
		effect := b.run.Latest().Observation.Effect
		idle := effect == sdk.EffectNone
		// A blow may miss, but the same refusal twice says that nothing is left to hit.
		needless = idle && reply == said
		expected := b.world().Place(step.Place)
		switch end := b.run.Ending(); {
		case end != nil && end.Outcome != sdk.Limit:
			return "", false, endingText(end)
		case b.latest.Actor == sdk.ByRoot:
			return "", false, fmt.Sprintf("%q was not sent", sdk.Line(step.Action))
		case b.mayHaveChanged(here, expected) && (effect == sdk.EffectMoved || here == from && !step.Moves()):
		case expected != nil && here != expected && (effect == sdk.EffectMoved || here.GetId() != b.world().Resolve(from.GetId())):
			return fmt.Sprintf("%q%s didn't lead to %s", sdk.Line(step.Action), b.at(from.GetId()), b.placeName(step.Place)), false, ""
		case expected != nil && here != expected:
			trip.Refused(step)
			return b.refusal(from, step.Action), step.Hopeful(), ""
		case idle && trip.Refused(step):
			return b.refusal(from, step.Action), false, ""
		}
	}
	return "", false, ""
}

// gropes reports whether a move to a place may be from dark to dark, where a lesson says not to make one.
func (b *Box) gropes(to string) bool {
	warns := func(l *sdk.Lesson) bool {
		return l.Advice.GetInDark() && l.Advice.GetAvoid()
	}
	return b.run.Latest().Observation.Scene.GetDark() && slices.ContainsFunc(b.world().Place(to).GetScenes(), (*sdk.Scene).GetDark) &&
		slices.ContainsFunc(b.env.Known.State.Notebook.At(""), warns)
}

// refusal quotes the latest reply.
func (b *Box) refusal(from *sdk.Place, action *sdk.Action) string {
	line, _, _ := strings.Cut(strings.TrimSpace(b.latest.Observation.Text), "\n")
	return fmt.Sprintf("%q%s got %q", sdk.Line(action), b.at(from.GetId()), display.Line(line, longestRefusal))
}
