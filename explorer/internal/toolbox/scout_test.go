package toolbox_test

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/session/sessiontest"
	"github.com/cairn/cairn/explorer/internal/toolbox"
	"github.com/cairn/cairn/plugins/domains/adventure"
	"github.com/cairn/cairn/plugins/helpers/mapkeeper"
	"github.com/cairn/cairn/plugins/players/scout"
	"github.com/cairn/cairn/plugins/sdk"
)

func TestTheScoutLeavesTheAgentAtItsBestScoreOrBackWhereItWas(t *testing.T) {
	for name, c := range map[string]struct {
		script          []string
		turns           int
		place, sentence string
	}{
		"a better score":    {[]string{"east", "east", "east", "jump"}, 40, "Room 5", "You are left at its best score"},
		"nothing better":    {[]string{"west", "jump"}, 40, "Room 2", "you are back as you were"},
		"no turns to spare": {[]string{"west", "jump"}, 3, "Room 1", "`go before` returns there"},
	} {
		playing(t, func(t *testing.T, a *agent) {
			a.rig.Use("scout", sessiontest.Script(c.script...))
			a.open(playbook.Limits{Turns: 1000})
			a.do("act", `{"actions": ["east", "east"]}`)
			o := a.do("scout", fmt.Sprintf(`{"turns": %d}`, c.turns), c.sentence)
			equal(t, name, o.Place, c.place)
			if taken, _ := strconv.Atoi(string(o.Turns)); taken == 0 || taken > c.turns {
				t.Errorf("%s: it took %d turns of %d", name, taken, c.turns)
			}
			equal(t, name+", and then back", a.do("go", `{"place": "before"}`).Place, "Room 2")
		})
	}
}

func TestTheScoutGivesUpNoLifeThatItLacksTheTurnsToReturnTo(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("scout", sessiontest.Script("east", "wait", "stuck"))
		a.open(playbook.Limits{Turns: 100})
		a.do("act", `{"actions": ["east *5"]}`)
		o := a.do("scout", `{"turns": 6}`, "You are left where it stopped.")
		equal(t, "the score", o.Score, 6)
		equal(t, "it offers a replay of that score", strings.Contains(o.Digest, "replays"), false)
		equal(t, "runs", a.end().Runs, 1)
	})
}

func TestWithNoLimitOnTurnsTheScoutAlwaysComesBack(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("scout", sessiontest.Script("jump"))
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["east *5"]}`)
		equal(t, "place", a.do("scout", `{"turns": 2, "here": true}`, `took 1 turn, and 5 to come back. It stopped early: it died, after "jump" at Room 5 (1:6)`, "back as you were").Place, "Room 5")
	})
}

func TestADigestTellsHowAWayWasOpenedAndAThingFreed(t *testing.T) {
	playing(t, func(_ *testing.T, a *agent) {
		a.rig.Use("domain", &house{})
		a.rig.Plugins.Make["mapkeeper"] = func() any { return mapkeeper.New() }
		a.rig.Use("scout", sessiontest.Script("east", "open gate", "east", "stuck"))
		a.open(playbook.Limits{})
		a.do("scout", `{"here": true}`, "which may not be why:\n- east at Yard, to Hall, after open gate (1:3)")
	})
	playing(t, func(_ *testing.T, a *agent) {
		a.rig.Use("domain", &retold{rewrite: func(action string, o *sdk.Observation) {
			o.Effect = sdk.EffectChanged
			switch action {
			case "search desk":
				o.Text, o.Effect = "A wire is in it.", sdk.EffectShown
			case "take wire":
				o.Carried = []string{"wire"}
			}
		}})
		a.rig.Use("scout", sessiontest.Script("bribe guard", "search desk", "take wire", "stuck"))
		a.open(playbook.Limits{})
		a.do("scout", `{"here": true}`, "wire at Room 0, after bribe guard, search desk (1:3)")
	})
}

func TestTheScoutIsToldTheAgentsTurns(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		var told []string
		a.rig.Plugins.Tap = func(_ string, req proto.Message) {
			if choose, ok := req.(*sdk.ChooseRequest); ok {
				for _, turn := range choose.Turns {
					told = append(told, turn.Action.GetName())
				}
			}
		}
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["east", "sing"]}`)
		a.end()
		equal(t, "told", strings.Join(told, ","), ",east,sing")
		equal(t, "the run's player", a.rig.Runs()[0].Player.Plugin, toolbox.Name)
	})
}

func TestACancelledCallStopsAndTheNextSaysWhatItCameTo(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.open(playbook.Limits{})
		ctx, cancel := context.WithTimeout(t.Context(), 10500*time.Millisecond)
		defer cancel()
		var last toolbox.Progress
		a.queue.Call(ctx, toolbox.Request{Tool: "scout"}, func(p toolbox.Progress) { last = p })
		if last.Done < 9 || last.Total != 2000 {
			t.Errorf("the last progress was %+v", last)
		}
		a.do("look", "", "The call before this one was cancelled", "The scout took 11 turns")
	})
}

// The real scout, map keeper and caves, in memory.
func TestADigestIsShortAndItsBestStateCanBeReached(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Plugins.Make["domain"] = func() any { return adventure.New() }
		a.rig.Plugins.Make["scout"] = func() any { return scout.New() }
		a.rig.Plugins.Make["mapkeeper"] = func() any { return mapkeeper.New() }
		a.rig.Playbook("domain: domain\nsettings: {world: 3, rooms: 60}")
		a.open(playbook.Limits{})
		o := a.do("scout", `{"turns": 600}`, "`map` with `unread`", "Points:", "carrying", "its best score")
		if len(o.Digest) > 6000 || o.Score == 0 || o.Score != o.BestScore {
			t.Errorf("it was left with %d of its %d points, and told %d bytes:\n%s", o.Score, o.BestScore, len(o.Digest), o.Digest)
		}
		equal(t, "after a death", a.do("end_run", `{"outcome": "died"}`).Score, 0)
		equal(t, "back at the best", a.do("go", `{"place": "best"}`).Score, o.BestScore)
		won := a.do("scout", `{"turns": 20000}`, "It has finished the world")
		equal(t, "what follows a win", strings.Count(won.Digest, "\n"), 3)
		equal(t, "the score at the end", won.Score, won.BestScore)
	})
}

func TestGoTriesAWayBackThatHasOnlyBeenGuessed(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Plugins.Make["mapkeeper"] = func() any { return mapkeeper.New() }
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["east", "east", "east"]}`)
		o := a.do("go", `{"place": "Room 1"}`, "Took: west, west.")
		equal(t, "place", o.Place+o.Stopped, "Room 1")
	})
}

func TestTheScoutLeavesTheAgentARun(t *testing.T) {
	for _, runs := range []int64{1, 2, 4} {
		playing(t, func(t *testing.T, a *agent) {
			a.rig.Use("scout", sessiontest.Script("east", "east", "west", "stuck"))
			a.open(playbook.Limits{Runs: runs})
			a.do("scout", `{"turns": 500}`, "stopped early")
			if o := a.do("act", `{"actions": ["wait"]}`); o.Stopped != "" {
				t.Errorf("with %d runs: %s", runs, o.Said)
			}
		})
	}
}

func TestAScoutThatCantMoveGivesUp(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("scout", sessiontest.Script("stuck"))
		a.open(playbook.Limits{})
		a.do("scout", `{}`, "it can't take a first step")
		equal(t, "runs", a.end().Runs, 1)
	})
}

// library is a corridor whose player carries two things, and can read a long page.
type library struct{ sessiontest.Corridor }

func (l *library) Act(ctx context.Context, action *sdk.Action) (*sdk.Reply, error) {
	reply, err := l.Corridor.Act(ctx, &sdk.Action{Name: "wait"})
	o := reply.Observation
	o.Carried = []string{"lamp (lit)", "book"}
	o.Text, o.Effect = "You are carrying a lamp that gives light, and a book that is heavy and old.", sdk.EffectShown
	if action.Name == "open book" {
		o.Text, o.Effect = "It falls open at a recipe."+strings.Repeat(" Stir it well.", 20), sdk.EffectChanged
	}
	return reply, err
}

func TestADigestTellsWhatADeedRevealedAndNoInventory(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("domain", &library{})
		a.rig.Use("scout", sessiontest.Script("inventory", "open book", "stuck"))
		a.open(playbook.Limits{})
		o := a.do("scout", `{"turns": 2, "here": true}`, "It falls open at a recipe.")
		equal(t, "it tells of the inventory", strings.Contains(o.Digest, "You are carrying"), false)
	})
}

func TestADigestSaysWhyTheScoutTurnedBackAndDied(t *testing.T) {
	playing(t, func(_ *testing.T, a *agent) {
		a.rig.Use("domain", &retold{rewrite: func(action string, o *sdk.Observation) {
			o.Text, o.Field = "", &sdk.Field{Hit: action == "jump", Fell: action == "jump"}
		}})
		a.rig.Use("scout", sessiontest.Player(func(req *sdk.ChooseRequest) *sdk.ChooseResponse {
			if req.Handover == nil {
				return sdk.Take(&sdk.Action{Name: "jump"})
			}
			return &sdk.ChooseResponse{Steps: []*sdk.Step{{Action: &sdk.Action{Name: "east"}}}, Report: &sdk.Report{Reasons: "It saw no way."}}
		}))
		a.open(playbook.Limits{})
		a.do("scout", `{"here": true, "why": "To look about"}`, "(1:1): It saw no way.\n", "died: an enemy's blow knocked it over an edge")
	})
}

func TestAReplayThatCannotEndInTimeIsRefusedAndCostsNothing(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.open(playbook.Limits{Turns: 7})
		a.do("act", `{"actions": ["east *4", "west"]}`)
		equal(t, "the error", a.call("go", `{"place": "1:4"}`).Error, "replaying moment 1:4 takes 4 turns, and the session has 2 left; `go` to a place instead")
		equal(t, "the place", a.do("look", "", "2 turns left").Place, "Room 3")
	})
}

func TestAReplayGoesOnWhereOnlyTheReadingOfATitleDiffers(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		learned := ""
		a.rig.Use("domain", &retold{rewrite: func(_ string, o *sdk.Observation) { o.Scene.Title += learned }})
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["east *3", "west"]}`)
		learned = " (north end)"
		o := a.do("go", `{"place": "1:3"}`)
		equal(t, "the replay", o.actions(t)+o.Stopped, "east, east, east")
	})
}
