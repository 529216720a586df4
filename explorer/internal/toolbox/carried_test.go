package toolbox_test

import (
	"context"
	"fmt"
	"slices"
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
		a.open(playbook.Limits{Turns: 100})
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
		equal(t, "it is told as a find too", strings.Contains(o.Digest, "things that it found"), false)
	})
}

// porter is a corridor in which anything can be taken and dropped.
type porter struct {
	sessiontest.Corridor
	carried []string
}

func (p *porter) Start(ctx context.Context, req *sdk.StartRequest) (*sdk.Reply, error) {
	p.carried = nil
	return p.Corridor.Start(ctx, req)
}

func (p *porter) Act(ctx context.Context, action *sdk.Action) (*sdk.Reply, error) {
	reply, err := p.Corridor.Act(ctx, action)
	o := reply.Observation
	switch verb, thing, _ := strings.Cut(action.Name, " "); verb {
	case "take":
		p.carried, o.Effect = append(p.carried, thing), sdk.EffectChanged
	case "drop":
		p.carried, o.Effect = slices.DeleteFunc(p.carried, func(held string) bool { return held == thing }), sdk.EffectChanged
	}
	o.Carried = slices.Clone(p.carried)
	return reply, err
}

func TestTheAgentIsToldWhereTheScoutLeftThings(t *testing.T) {
	for name, c := range map[string]struct {
		script     []string
		told, kept string
	}{
		"in its life":   {[]string{"take key", "east", "drop lamp", "take pin", "drop pin", "take pin", "east"}, "it put down or used up: lamp at Room 1.", "carrying key, pin"},
		"in a new life": {[]string{"take key", "jump", "east", "take pin", "east", "jump"}, "what you had done may be undone. It never took what you had: lamp.", "pin"},
	} {
		playing(t, func(t *testing.T, a *agent) {
			a.rig.Use("domain", &porter{})
			script := c.script
			a.rig.Use("scout", sessiontest.Player(func(*sdk.ChooseRequest) *sdk.ChooseResponse {
				if len(script) == 0 {
					return &sdk.ChooseResponse{Ending: &sdk.Ending{Outcome: sdk.Stuck}}
				}
				line := script[0]
				script = script[1:]
				return sdk.Take(&sdk.Action{Name: line})
			}))
			a.open(playbook.Limits{})
			a.do("act", `{"actions": ["take lamp"]}`)
			o := a.do("scout", fmt.Sprintf(`{"turns": 100, "here": %t}`, c.kept != "pin"), c.told, c.kept)
			equal(t, name+": the key is told as a find", strings.Contains(o.Digest, "it found: key at Room 0"), c.kept == "pin")
		})
	}
}

func TestTheAgentIsToldWhatTheScoutDidInTheLifeThatItIsLeftIn(t *testing.T) {
	playing(t, func(_ *testing.T, a *agent) {
		a.rig.Use("domain", &retold{rewrite: func(action string, o *sdk.Observation) {
			if action == "take picture" {
				o.Text, o.Effect = "There is a blinding flash, and the bulb crackles and turns black as it cools.", sdk.EffectChanged
			}
		}})
		a.rig.Use("scout", sessiontest.Script("take picture", "sing", "east", "stuck"))
		a.open(playbook.Limits{})
		a.do("scout", `{"here": true}`, "In this life it did: take picture.")
	})
}

func TestAThingWhoseNameGrowsIsNoFind(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("domain", &retold{rewrite: func(action string, o *sdk.Observation) {
			o.Carried = map[string][]string{"grope": {"key"}, "count": {"iron key", "pin"}}[action]
		}})
		a.rig.Use("scout", sessiontest.Script("count", "jump"))
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["grope"]}`)
		o := a.do("scout", `{"here": true}`, "found: pin at Room 0")
		equal(t, "it tells of the key", strings.Contains(o.Digest, "iron key"), false)
	})
}
