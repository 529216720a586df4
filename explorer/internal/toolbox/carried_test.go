package toolbox_test

import (
	"context"
	"strings"
	"testing"

	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/session/sessiontest"
	"github.com/cairn/cairn/plugins/sdk"
)

// fair is a corridor whose player has a lamp, but after juggling is only guessed to have a ball.
type fair struct{ sessiontest.Corridor }

func (f *fair) Act(ctx context.Context, action *sdk.Action) (*sdk.Reply, error) {
	reply, err := f.Corridor.Act(ctx, &sdk.Action{Name: "wait"})
	o := reply.Observation
	o.Carried = []string{"lamp"}
	if action.Name == "juggle" {
		o.Carried, o.CarriedUnsure = []string{"ball"}, true
	}
	return reply, err
}

func TestAnUnsureLoadIsToldToNoOne(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("domain", &fair{})
		a.rig.Use("scout", sessiontest.Script("count", "stuck"))
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["count"], "brief": true}`, "carrying lamp")
		said := a.do("act", `{"actions": ["juggle"], "brief": true}`).Said
		equal(t, "it tells of the load", strings.Contains(said, "carrying"), false)
		equal(t, "the load is null", strings.Contains(string(a.call("look", `{}`).Data), `"carried":null`), true)
		equal(t, "the guess was heard", strings.Contains(string(a.heard), "ball"), false)
		o := a.do("scout", `{"turns": 1, "here": true}`, "carrying lamp")
		equal(t, "the scout claims the lamp", strings.Contains(o.Digest, "lamp"), false)
	})
}

// mine is a corridor with a gem, which scores the first time that it is taken.
type mine struct{ sessiontest.Corridor }

func (m *mine) Act(ctx context.Context, action *sdk.Action) (*sdk.Reply, error) {
	reply, err := m.Corridor.Act(ctx, &sdk.Action{Name: "wait"})
	o := reply.Observation
	o.Effect, o.Score = sdk.EffectChanged, new(int64(5))
	if action.Name == "take gem" {
		o.Carried = []string{"gem"}
	}
	return reply, err
}

func TestAThingPickedUpAgainIsNoFind(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("domain", &mine{})
		a.rig.Use("scout", sessiontest.Script("take gem", "drop gem", "take gem", "drop gem", "stuck"))
		a.open(playbook.Limits{})
		o := a.do("scout", `{"turns": 4, "here": true}`, "+5 take gem")
		equal(t, "it is told as a find too", strings.Contains(o.Digest, "Things that it took"), false)
	})
}
