package toolbox_test

import (
	"context"
	"strings"
	"testing"

	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/session/sessiontest"
	"github.com/cairn/cairn/plugins/sdk"
)

// wrapped is a corridor that breaks its own lines, the first of which is alike in every room.
func wrapped(titled bool) *retold {
	return &retold{rewrite: func(_ string, o *sdk.Observation) {
		title := o.Scene.Title
		o.Text = "You are in a long passage whose walls bear a sign that\nsays " + title + "."
		o.Scene = &sdk.Scene{Description: strings.ReplaceAll(o.Text, "\n", " ")}
		if titled {
			o.Scene.Title, o.Text = title, title+"\n"+o.Text
		}
	}}
}

func TestADescriptionIsLeftOutWholeOrNotAtAll(t *testing.T) {
	for _, c := range []struct {
		titled, bare bool
		told         int
	}{{true, false, 2}, {false, false, 3}, {true, true, 3}} {
		playing(t, func(t *testing.T, a *agent) {
			a.rig.Plan.Bare = c.bare
			a.rig.Use("domain", wrapped(c.titled))
			a.open(playbook.Limits{})
			a.do("look", `{}`)
			said := a.do("act", `{"actions": ["east", "east", "west"]}`).Said
			equal(t, "first lines", strings.Count(said, "\nYou are in a long passage"), c.told)
			equal(t, "last lines", strings.Count(said, "\nsays Room"), c.told)
		})
	}
}

// haunted is a corridor in which the domain asks for the score after each action. A ghost may come then.
type haunted struct {
	sessiontest.Corridor
	ghost bool
}

const (
	tally = "If you were to stop now, you would have no points at all."
	ghost = "A ghost drifts in through the wall, and helps itself to\nyour purse. It leaves a card:\n    BOO.\n    THANKS."
)

func (d *haunted) Act(ctx context.Context, a *sdk.Action) (*sdk.Reply, error) {
	reply, err := d.Corridor.Act(ctx, a)
	switch {
	case a.Name != "score":
		d.ghost, reply.Then = a.Name == "sing", &sdk.Action{Name: "score"}
	case d.ghost:
		reply.Observation.Text = tally + "\n" + ghost
	default:
		reply.Observation.Text = tally
	}
	return reply, err
}

func TestAnEventInTheDomainsOwnTurnIsToldEachTimeThatItComes(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("domain", &haunted{})
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["sing", "east"]}`, ghost)
		said := a.do("act", `{"actions": ["sing"]}`, ghost).Said
		equal(t, "the usual answer", strings.Contains(said, tally), false)
	})
}

func TestABatchStopsAtAQuestionThatSwallowsItsActions(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		asking := false
		a.rig.Use("domain", &retold{rewrite: func(action string, o *sdk.Observation) {
			asking = action == "knock" || asking && action != "yes"
			if asking {
				o.Text, o.Effect, o.Insists = "Is it you? Answer yes or no.", sdk.EffectChanged, true
			}
		}})
		a.open(playbook.Limits{})
		equal(t, "why it stopped when it answered", a.do("act", `{"actions": ["knock", "yes", "east"]}`).Stopped, "")
		a.do("act", `{"actions": ["knock", "sing", "hum"]}`, "nothing but an answer to its question", "Not sent, from action 3 on: hum.")
	})
}

func TestOnlyAnAgentThatCanSearchIsSentThereForWhatWasLeftOut(t *testing.T) {
	for bare, want := range map[bool]string{true: "is left out.", false: "is left out; `search` with run 1"} {
		playing(t, func(_ *testing.T, a *agent) {
			a.rig.Plan.Bare = bare
			a.rig.Use("domain", furnished(strings.Repeat(longWalls, 200)))
			a.open(playbook.Limits{})
			a.do("act", `{"actions": ["east", "east", "east", "east"]}`, want)
		})
	}
}

func TestAMenuIsNotGivenWholeAfterEveryKey(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("domain", &retold{rewrite: func(action string, o *sdk.Observation) {
			o.Text, o.Effect = "One\nTwo\nThree\nFour\nFive\nYou chose "+action, sdk.EffectShown
		}})
		a.open(playbook.Limits{})
		said := a.do("act", `{"actions": ["a", "b", "c"]}`, "> b\n(5 lines as before)\nYou chose b\n").Said
		equal(t, "menus", strings.Count(said, "Five"), 2)
	})
}
