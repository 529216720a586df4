package toolbox_test

import (
	"context"
	"strings"
	"testing"

	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/session/sessiontest"
	"github.com/cairn/cairn/plugins/helpers/mapkeeper"
	"github.com/cairn/cairn/plugins/sdk"
)

// town is a street from A east to D, with a pit below B whose only way out is a crack to the north.
// Its tests decide what chance does.
type town struct {
	// next, if it is set, is what the next action comes to: a room, or else a refusal's words.
	next string
	// replies are the refusals of some actions, and offers are made everywhere.
	replies map[string]string
	offers  []*sdk.Offer

	// toll says that each life must eat the hat to get to C, and tolled that this one has yet to.
	toll, tolled bool

	room    string
	carried []string
}

var streets = map[string]string{
	"A east": "B", "B east": "C", "C east": "D", "D west": "C", "C west": "B", "B west": "A", "B down": "Pit", "Pit north": "A",
}

func (*town) Describe(context.Context, *sdk.Settings) (*sdk.Ground, error) {
	return &sdk.Ground{About: "A town.", FreeText: true}, nil
}

func (w *town) Start(context.Context, *sdk.StartRequest) (*sdk.Reply, error) {
	w.room, w.carried, w.tolled = "A", nil, w.toll
	return w.reply("You wake.", sdk.EffectShown), nil
}

func (w *town) Act(_ context.Context, a *sdk.Action) (*sdk.Reply, error) {
	next, to := w.next, streets[w.room+" "+a.Name]
	w.next = ""
	var reply *sdk.Reply
	switch {
	case len(next) > 1:
		reply = w.reply(next, sdk.EffectNone)
	case next != "":
		w.room = next
		reply = w.reply(next, sdk.EffectMoved)
	case to == "C" && w.tolled:
		reply = w.reply("Only those who eat their hats may pass.", sdk.EffectNone)
	case to != "":
		w.room = to
		reply = w.reply(to, sdk.EffectMoved)
	case a.Name == "take hat" && w.room == "A":
		w.carried = []string{"hat"}
		reply = w.reply("Taken.", sdk.EffectChanged)
	case a.Name == "eat hat" && len(w.carried) > 0:
		w.carried, w.tolled = nil, false
		reply = w.reply("You eat it, brim and all.", sdk.EffectChanged)
	default:
		reply = w.reply(w.replies[a.Name], sdk.EffectNone)
	}
	if back, isWay := map[string]string{"east": "west", "west": "east", "north": "", "south": "", "down": ""}[a.Name]; isWay {
		reply.Observation.Way = &sdk.Way{Bearing: a.Name}
		if back != "" {
			reply.Observation.Way.Reverse = &sdk.Action{Name: back}
		}
	}
	return reply, nil
}

func (w *town) reply(text string, effect sdk.Effect) *sdk.Reply {
	scene := &sdk.Scene{Title: w.room, Description: "This is " + w.room + "."}
	o := &sdk.Observation{Text: text, Effect: effect, Scene: scene, Carried: w.carried, Offers: w.offers}
	if w.room == "Pit" {
		o.Links = []*sdk.Way{{Action: &sdk.Action{Name: "north"}, Bearing: "north"}}
	}
	return &sdk.Reply{Observation: o}
}

func (a *agent) openTown(w *town) {
	a.rig.Use("domain", w)
	a.rig.Plugins.Make["mapkeeper"] = func() any { return mapkeeper.New() }
	a.open(playbook.Limits{})
}

func TestGoIsNotMisledByChance(t *testing.T) {
	// In a past, "!X" has the next action come to X, and "/" begins a new life.
	for name, c := range map[string]struct{ past, to, want string }{
		"a way that once led far":            {"east, east, east, /, sing, east, east, east, /, !D, south, /", "D", "east, east, east"},
		"a deed that once led far":           {"east, east, east, /, !D, sing, /, !D, sing, /, hum", "D", "east, east, east"},
		"a way that last led elsewhere":      {"east, west, east, west, east, west, !D, east, /", "B", "east"},
		"a need that is a coincidence":       {"take hat, east, down, /, east, !You trip., down", "Pit", "down"},
		"a guess after a way that is walked": {"east, east, east, west, east", "A", "west, west, west"},
		"a scene that this life has played":  {"!D, drink, west, west, west", "D", "east, east, east"},
	} {
		playing(t, func(t *testing.T, a *agent) {
			w := &town{}
			a.openTown(w)
			for step := range strings.SplitSeq(c.past, ", ") {
				if next, chance := strings.CutPrefix(step, "!"); chance {
					w.next = next
				} else if step == "/" {
					a.do("end_run", `{"outcome": "restarted"}`)
				} else {
					a.do("act", `{"actions": ["`+step+`"]}`)
				}
			}
			o := a.do("go", `{"place": "`+c.to+`"}`)
			equal(t, name, o.Place+o.Stopped+": "+o.actions(t), c.to+": "+c.want)
		})
	}
}

func TestGoUsesUpAThingOnlyOnceTheWayHasRefusedIt(t *testing.T) {
	for toll, want := range map[bool]string{false: "east", true: "east, eat hat, east"} {
		playing(t, func(t *testing.T, a *agent) {
			a.openTown(&town{toll: toll})
			a.do("act", `{"actions": ["take hat", "east", "eat hat", "east"]}`)
			a.do("end_run", `{"outcome": "restarted"}`)
			a.do("act", `{"actions": ["take hat", "east"]}`)
			o := a.do("go", `{"place": "C"}`)
			equal(t, "the walk", o.Place+o.Stopped+": "+o.actions(t), "C: "+want)
		})
	}
}

func TestGoTakesNoUntriedWayOut(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.openTown(&town{})
		a.do("act", `{"actions": ["east", "down"]}`)
		equal(t, "it says so", strings.Contains(a.call("go", `{"place": "B"}`).Error, "no route is known"), true)
		equal(t, "the place", a.do("look", "").Place, "Pit")
	})
}

func TestGoDoesOnlyTheDeedsThatARefusalNamesUntilItIsRefused(t *testing.T) {
	for refusal, want := range map[string]string{"The hat is in the way.": "take hat, eat hat, east", "You trip.": "east"} {
		playing(t, func(t *testing.T, a *agent) {
			w := &town{next: refusal}
			a.openTown(w)
			a.do("act", `{"actions": ["east", "take hat", "eat hat", "east"]}`)
			a.do("end_run", `{"outcome": "restarted"}`)
			equal(t, refusal, a.do("go", `{"place": "B"}`).actions(t), want)
		})
	}
}

func TestAHitOnAWalkIsToldEvenInBrief(t *testing.T) {
	playing(t, func(_ *testing.T, a *agent) {
		a.rig.Use("domain", &retold{rewrite: func(action string, o *sdk.Observation) {
			o.Score, o.Field = nil, &sdk.Field{Hit: action == "east"}
		}})
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["east"]}`)
		a.do("act", `{"actions": ["west", "go 1:1", "wait"], "brief": true}`, "On the way you took 1 hit.")
	})
}

func TestADigestPutsObstaclesBeforeScenery(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		w, script := &town{replies: map[string]string{}}, []string{"take hat"}
		for _, try := range []struct {
			action, reply string
			rank          float32
		}{
			{"take statue", "The statue is far too heavy.", 0.9}, {"take well", "Nobody can lift a well, but its bucket comes up on a rope.", 0.9},
			{"take sky", "Hardly.", 0.9}, {"lick wall", "It tastes of lime.", 0.1}, {"open gate", "It seems to be locked.", 0.7},
			{"open hatch", "That is already open.", 0.7}, {"push gate", "Nothing gives.", 0.4}, {"south", "The hills are too steep to climb.", 0.5},
			{"north", "A guard holds the gate.\nA dog barks.", 0.5},
		} {
			w.replies[try.action], script = try.reply, append(script, try.action)
			w.offers = append(w.offers, &sdk.Offer{Action: &sdk.Action{Name: try.action}, Rank: try.rank})
		}
		a.rig.Use("scout", sessiontest.Script(script...))
		a.openTown(w)
		_, section, _ := strings.Cut(a.do("scout", `{"turns": 10, "here": true}`).Digest, "What it couldn't do:\n")
		var told []string
		for line := range strings.Lines(section) {
			if action, _, found := strings.Cut(line, " at A: "); found {
				told = append(told, action[len("- "):])
			}
		}
		equal(t, "told", strings.Join(told, ", "), "north, south, open gate, take well")
	})
}
