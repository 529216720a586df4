package toolbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

// gainKeys tell what points were for: a thing, however it was taken; a place, however it was
// reached; or else a deed, by its reply.
func gainKeys(e exchange) (keys []string) {
	before, o := e.before.GetObservation(), e.last().Observation
	gain := fmt.Sprintf("%+d ", o.GetScore()-before.GetScore())
	for _, thing := range e.gained() {
		keys = append(keys, gain+o.Scene.GetTitle()+" "+thingKey(thing))
	}
	reply, _, _ := strings.Cut(strings.TrimSpace(e.first.Observation.Text), "\n")
	switch {
	case len(keys) > 0:
		return keys
	case o.Field != nil || o.Board != nil:
		return []string{fmt.Sprint("score ", o.GetScore())}
	case o.Effect == sdk.EffectMoved:
		return []string{gain + o.Scene.GetTitle() + " " + o.Scene.GetDescription()}
	}
	// Points may come a turn after their deed, and so with any reply.
	return []string{gain + o.Scene.GetTitle() + " " + reply, gain + "at " + e.before.GetPlace()}
}

func thingKey(thing string) string { return "thing " + plainName(thing) }

// report notes that the agent has been told of something.
func (b *Box) report(keys []string) {
	for _, key := range keys {
		b.reported[key] = true
	}
}

func (b *Box) reportThings(things []string) {
	for _, thing := range things {
		b.reported[thingKey(thing)] = true
	}
}

func (b *Box) hasReported(keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return b.reported[key] })
}
