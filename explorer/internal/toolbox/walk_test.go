package toolbox_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/session/sessiontest"
	"github.com/cairn/cairn/plugins/helpers/mapkeeper"
	"github.com/cairn/cairn/plugins/sdk"
)

// house is a yard, with a hall to its east behind a gate that slams, and a path round to the hall by
// a shed. The hall's door to the cellar needs the key from the shed, and the cellar is dark.
type house struct {
	// rockfall blocks the gate for good, and flood the path too.
	rockfall, flood bool
	// stolen says that the key is gone.
	stolen bool

	room           string
	gate, unlocked bool
	carried        []string
}

func (*house) Describe(context.Context, *sdk.Settings) (*sdk.Ground, error) {
	return &sdk.Ground{About: "A house.", FreeText: true}, nil
}

func (h *house) Start(context.Context, *sdk.StartRequest) (*sdk.Reply, error) {
	*h = house{rockfall: h.rockfall, flood: h.flood, room: "Yard"}
	return h.reply("You wake.", sdk.EffectShown), nil
}

func (h *house) Act(_ context.Context, a *sdk.Action) (*sdk.Reply, error) {
	if slices.Contains([]string{"north", "south", "east", "west", "up", "down"}, a.Name) {
		reply := h.walk(a.Name)
		reply.Observation.Way = &sdk.Way{Bearing: a.Name}
		return reply, nil
	}
	has := func(thing string) bool { return slices.Contains(h.carried, thing) }
	switch thing, taking := strings.CutPrefix(a.Name, "take "); {
	case taking && h.room == "Shed" && !has(thing) && (thing != "key" || !h.stolen):
		h.carried = append(h.carried, thing)
		return h.reply("Taken.", sdk.EffectChanged), nil
	case a.Name == "light lamp" && has("lamp"):
		h.carried[slices.Index(h.carried, "lamp")] = "lamp (lit)"
		return h.reply("The lamp is now lit.", sdk.EffectChanged), nil
	case a.Name == "open gate" && h.room == "Yard" && !h.gate:
		h.gate = true
		return h.reply("The gate swings wide open.", sdk.EffectChanged), nil
	case a.Name == "unlock door" && h.room == "Hall" && has("key"):
		h.unlocked = true
		return h.reply("The door unlocks and opens.", sdk.EffectChanged), nil
	}
	return h.reply("You can't.", sdk.EffectNone), nil
}

func (h *house) walk(way string) *sdk.Reply {
	way = h.room + " " + way
	to := map[string]string{
		"Yard east": "Hall", "Hall west": "Yard", "Yard north": "Path", "Path south": "Yard", "Path north": "Shed",
		"Shed south": "Path", "Shed east": "Hall", "Hall down": "Cellar", "Cellar up": "Hall",
	}[way]
	switch {
	case to == "" || way == "Yard east" && h.rockfall || way == "Yard north" && h.flood:
		return h.reply("Something is in the way.", sdk.EffectNone)
	case way == "Yard east" && !h.gate || way == "Hall down" && !h.unlocked:
		return h.reply("It is shut.", sdk.EffectNone)
	}
	h.room, h.gate = to, h.gate && to != "Hall"
	return h.reply(to, sdk.EffectMoved)
}

func (h *house) reply(text string, effect sdk.Effect) *sdk.Reply {
	dark := h.room == "Cellar" && !slices.Contains(h.carried, "lamp (lit)")
	scene := &sdk.Scene{Title: h.room, Description: "This is the " + h.room + ".", Dark: dark}
	return &sdk.Reply{Observation: &sdk.Observation{Text: text, Effect: effect, Scene: scene, Carried: slices.Clone(h.carried)}}
}

// inHouse has an agent that has been all over the house in one life, and has begun another.
func inHouse(t *testing.T, test func(*testing.T, *agent, *house)) {
	playing(t, func(t *testing.T, a *agent) {
		h := &house{}
		a.rig.Use("domain", h)
		a.rig.Plugins.Make["mapkeeper"] = func() any { return mapkeeper.New() }
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["east", "open gate", "east", "down", "unlock door", "west", "north", "north", "south", "south", "north", "north",
			"take key", "take lamp", "east", "unlock door", "down", "light lamp", "up"]}`)
		a.do("end_run", `{"outcome": "died"}`)
		test(t, a, h)
	})
}

func (o outcome) actions(t *testing.T) string {
	var turns []struct{ Action string }
	if err := json.Unmarshal(o.Turns, &turns); err != nil {
		t.Fatal(err)
	}
	var actions []string
	for _, turn := range turns {
		actions = append(actions, turn.Action)
	}
	return strings.Join(actions, ", ")
}

func TestGoDoesWhatTheWayNeedsAndNoMore(t *testing.T) {
	inHouse(t, func(t *testing.T, a *agent, _ *house) {
		a.do("map", `{"to": "hall"}`, "From Yard to Hall: open gate, east.")
		a.do("act", `{"actions": ["north", "north", "take key"]}`)
		o := a.do("go", `{"place": "cellar"}`)
		equal(t, "with the key in hand", o.actions(t), "take lamp, light lamp, east, down, unlock door, down")
		equal(t, "stopped", o.Stopped, "")
		a.do("go", `{"place": "hall"}`)
		equal(t, "a second time", a.do("go", `{"place": "cellar"}`).actions(t), "down")
		a.do("go", `{"place": "cellar"}`, "You are there already.")
	})
}

func TestGoOpensAgainWhatHasShut(t *testing.T) {
	inHouse(t, func(t *testing.T, a *agent, _ *house) {
		a.do("act", `{"actions": ["open gate", "east", "west"]}`)
		o := a.do("go", `{"place": "hall"}`, "> open gate: The gate swings")
		equal(t, "it tells of a detour", strings.Contains(o.Said, "didn't hold"), false)
		equal(t, "the walk", o.actions(t), "east, open gate, east")
	})
}

func TestGoDoesNothingForAWayThatThisLifeHasPassed(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		w := &town{toll: true}
		a.openTown(w)
		a.do("act", `{"actions": ["take hat", "east", "east", "eat hat", "east"]}`)
		a.do("end_run", `{"outcome": "restarted"}`)
		a.do("act", `{"actions": ["east", "east"]}`)
		w.tolled = false
		a.do("act", `{"actions": ["east", "west"]}`)
		equal(t, "the walk", a.do("go", `{"place": "C"}`).actions(t), "east")
	})
}

func TestGoFindsAnotherWayOrSaysWhyNot(t *testing.T) {
	inHouse(t, func(t *testing.T, a *agent, h *house) {
		h.rockfall = true
		o := a.do("go", `{"place": "hall"}`, "found another")
		equal(t, "by the shed", o.Place+o.Stopped, "Hall")
		h.flood = true
		a.do("act", `{"actions": ["west"]}`)
		o = a.do("go", `{"place": "shed"}`, `Stopped: "north" at Yard got "Something is in the way."`, "no other way")
		equal(t, "where it stopped", o.Place, "Yard")
	})
}

func TestGoStopsShortOfAWayThatItCannotOpen(t *testing.T) {
	inHouse(t, func(t *testing.T, a *agent, h *house) {
		h.stolen = true
		o := a.do("go", `{"place": "cellar"}`, `"take key" at Shed got "You can't."`, `"down" from Hall has needed`)
		equal(t, "where it stopped", o.Place, "Shed")
	})
}

func TestTheMapBeginsWithThePlacesJustLeft(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.openTown(&town{})
		a.do("act", `{"actions": ["east", "down"]}`)
		var names []string
		for line := range strings.Lines(a.do("map", `{}`).Said) {
			name, _, _ := strings.Cut(line, ":")
			names = append(names, name)
		}
		equal(t, "the order", strings.Join(names, " "), "Pit B A")
	})
}

func TestSearchSeesTheLatestTurnAndPages(t *testing.T) {
	inHouse(t, func(t *testing.T, a *agent, _ *house) {
		a.do("search", `{"words": "xyzzy"}`, "No turn matches")
		a.do("act", `{"actions": ["xyzzy"]}`)
		for _, tc := range [][]string{
			{`{"words": "XYZZY"}`, "2:1 > xyzzy [Yard]\n  You can't."},
			{`{"words": "shut", "place": "here"}`, "1:1 > east [Yard]"},
			{`{"run": 1, "turns": 2}`, "1:2 > open gate"},
			{`{"run": 1, "turns": "2-5", "limit": 3}`, "1 more; narrow the search, or give skip 3."},
			{`{"pattern": "(", "run": 1}`, "the pattern can't be used"},
			{`{"words": "gate", "run": 9}`, "there is no run 9"},
		} {
			if reply := a.call("search", tc[0]); !strings.Contains(reply.Text+reply.Error, tc[1]) {
				t.Errorf("%s: got %q, want %q", tc[0], reply.Text+reply.Error, tc[1])
			}
		}
	})
}

func TestAPlaceSeenOnlyInTheDarkIsUntried(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("domain", &house{})
		a.rig.Plugins.Make["mapkeeper"] = func() any { return mapkeeper.New() }
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["north", "north", "take key", "take lamp", "east", "unlock door", "down"]}`)
		a.do("map", `{"untried": true}`, "seen only in the dark")
		a.do("act", `{"actions": ["light lamp"]}`)
		equal(t, "once it is lit", strings.Contains(a.do("map", `{"untried": true}`).Said, "in the dark"), false)
	})
}

func TestGoDoesNotWalkOnInADarkThatHasKilled(t *testing.T) {
	for warned, want := range map[bool]string{false: "east, east, east", true: "east"} {
		playing(t, func(t *testing.T, a *agent) {
			a.rig.Use("domain", &retold{rewrite: func(_ string, o *sdk.Observation) { o.Scene.Dark = o.Scene.Title != "Room 0" }})
			a.rig.Plugins.Make["mapkeeper"] = func() any { return mapkeeper.New() }
			a.rig.Use("reflector", sessiontest.Helper(func(*sdk.HelpRequest) *sdk.HelpResponse {
				lesson := &sdk.Lesson{Id: "r1", Text: "The dark kills.", Evidence: []*sdk.Citation{{Run: 1, Turn: 1}}, Advice: &sdk.Advice{Avoid: warned, InDark: true}}
				return &sdk.HelpResponse{Edits: []*sdk.Edit{sdk.Put(lesson)}}
			}))
			a.open(playbook.Limits{})
			a.do("act", `{"actions": ["east *3"]}`)
			a.do("end_run", `{"outcome": "died"}`)
			equal(t, "the walk", a.do("go", `{"place": "Room 3"}`).actions(t), want)
		})
	}
}
