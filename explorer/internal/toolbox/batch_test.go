package toolbox_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/session/sessiontest"
	"github.com/cairn/cairn/explorer/internal/toolbox"
	"github.com/cairn/cairn/plugins/helpers/mapkeeper"
	"github.com/cairn/cairn/plugins/sdk"
)

// retold is a corridor whose replies a function rewrites.
type retold struct {
	sessiontest.Corridor
	rewrite func(action string, o *sdk.Observation)
}

func (r *retold) Act(ctx context.Context, a *sdk.Action) (*sdk.Reply, error) {
	reply, err := r.Corridor.Act(ctx, a)
	r.rewrite(a.Name, reply.Observation)
	return reply, err
}

func TestABatchStopsAtARefusalOrAtWordsOnlyIfAsked(t *testing.T) {
	for arguments, want := range map[string]string{
		`"actions": ["sing", "east"]`:                                "Room 1: ",
		`"actions": ["east =>", "east"]`:                             "Room 2: ",
		`"actions": ["sing =>", "east"]`:                             `Room 0: "sing" was refused, or did nothing`,
		`"actions": [{"action": "sing", "works": true}, "east"]`:     `Room 0: "sing" was refused, or did nothing`,
		`"actions": ["east *5", "east"], "stop_on": [" ", "ROOM 2"]`: `Room 2: a reply has "ROOM 2", in "You walk east into room 2."`,
	} {
		playing(t, func(t *testing.T, a *agent) {
			a.open(playbook.Limits{})
			o := a.do("act", "{"+arguments+"}")
			equal(t, arguments, o.Place+": "+o.Stopped, want)
		})
	}
}

func TestABriefBatchTellsItsFirstRefusals(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.open(playbook.Limits{})
		o := a.do("act", `{"actions": ["sing", "hum", "hop", "skip", "dance"], "brief": true}`, "> sing: Nothing happens.\n> hum: ")
		equal(t, "it tells the fourth", strings.Contains(o.Said, "skip"), false)
	})
}

func TestAWorldThatBreaksDownCanBeUndone(t *testing.T) {
	playing(t, func(_ *testing.T, a *agent) {
		a.rig.Use("domain", &retold{rewrite: func(action string, o *sdk.Observation) {
			if action == "sing" {
				o.Outcome = sdk.Stuck
			}
		}})
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["east", "sing"]}`, "`go 1:1`")
	})
}

func TestABatchThatAnswersTheLastLifeDoesNotRunInTheNext(t *testing.T) {
	for first, place := range map[string]string{"undo": "Room 0", "sing": "Room 1"} {
		playing(t, func(t *testing.T, a *agent) {
			a.rig.Use("domain", &retold{rewrite: func(_ string, o *sdk.Observation) {
				if o.Outcome == sdk.Died {
					o.Text += "\nWould you like to UNDO, or QUIT?"
				}
			}})
			a.open(playbook.Limits{})
			a.do("act", `{"actions": ["jump", "a", "b", "c", "d"]}`, "Not sent, from action 2 on: a, b, c, and 1 more.")
			equal(t, first, a.do("act", `{"actions": ["`+first+`", "east"]}`).Place, place)
		})
	}
}

func TestABatchThatWasSentBeforeADeathDoesNotRunAfterIt(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("domain", &retold{rewrite: func(string, *sdk.Observation) { time.Sleep(time.Second) }})
		a.open(playbook.Limits{})
		go a.queue.Call(t.Context(), toolbox.Request{Tool: "act", Arguments: []byte(`{"actions": ["jump"]}`)}, nil)
		synctest.Wait()
		o := a.do("act", `{"actions": ["east"]}`, "were meant for had ended", "Not sent, from action 1 on: east.")
		equal(t, "place", o.Place, "Room 0")
		equal(t, "once it has heard", a.do("act", `{"actions": ["east"]}`).Place, "Room 1")
	})
}

func TestGoIsAStepOfABatch(t *testing.T) {
	for _, c := range []struct{ arguments, taken, stopped string }{
		{`"actions": ["go hall", "west"]`, "east, open gate, east, west", ""},
		{`"actions": ["go Yard", "north"]`, "north", ""},
		{`"actions": ["go Hall => Shed", "west"]`, "east, open gate, east", `doesn't have "Shed"`},
		{`"actions": ["go Shed", "take key"], "stop_on": ["path"]`, "open gate, north", `a reply has "path"`},
		{`"actions": ["go Hal", "north"]`, "go Hal", "as the map has it: `go Hall`"},
		{`"actions": [{"action": "go Hall"}, "north"]`, "go Hall, north", ""},
		{`"actions": ["go 9:9", "north"]`, "", "there is no moment 9:9"},
	} {
		inHouse(t, func(t *testing.T, a *agent, _ *house) {
			o := a.do("act", "{"+c.arguments+"}", c.stopped)
			equal(t, c.arguments, o.actions(t), c.taken)
			equal(t, c.arguments+" stopped", o.Stopped != "", c.stopped != "")
		})
	}
}

func TestABatchCanUndoADeathAndGoOn(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["east", "jump"]}`)
		equal(t, "place", a.do("act", `{"actions": ["go 1:1", "east"]}`, "> go 1:1 (1 action, ending east)").Place, "Room 2")
	})
}

func TestABatchGoesOnAtAMomentAfterAWalkThatFails(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Plugins.Make["mapkeeper"] = func() any { return mapkeeper.New() }
		a.rig.Use("domain", &retold{rewrite: func(_ string, o *sdk.Observation) { o.Offers = nil }})
		a.open(playbook.Limits{})
		o := a.do("act", `{"actions": ["east *3", "go Room 1", "sing", "go 1:1", "east"]}`, "Stopped: no route", "Not sent, from action 2 on")
		equal(t, "where it ended", o.Place+o.Stopped, "Room 2")
	})
}

func TestGoIsTheWorldsWordWhereTheToolIsWithheld(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Plan.Bare = true
		a.open(playbook.Limits{})
		equal(t, "taken", a.do("act", `{"actions": ["east", "go 1:0", "east"]}`).actions(t), "east, go 1:0, east")
	})
}

func TestRepliesTellTwinsApart(t *testing.T) {
	playing(t, func(_ *testing.T, a *agent) {
		a.rig.Plugins.Make["mapkeeper"] = func() any { return mapkeeper.New() }
		a.rig.Use("domain", &retold{rewrite: func(_ string, o *sdk.Observation) {
			o.Scene = &sdk.Scene{Title: "Tunnel", Description: "A sign says: " + o.Scene.Title}
			o.Text = "Tunnel\n" + o.Scene.Description
		}})
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["east", "east", "west"]}`, "> east\nTunnel 2\nA sign says: Room 2\n> west\nTunnel\n")
	})
}

// furnished is a corridor whose rooms have long descriptions, and a chest each until one is smashed.
func furnished(description string) *retold {
	smashed := false
	return &retold{rewrite: func(action string, o *sdk.Observation) {
		smashed = smashed || action == "smash"
		o.Score, o.Scene.Description = nil, o.Scene.Title+description
		o.Text = o.Scene.Title + "\n" + o.Scene.Description + "\nThere is a table here."
		if !smashed {
			o.Text += "\nA chest stands in " + o.Scene.Title
		}
	}}
}

const longWalls = " has long walls, on which nothing is written at all."

func TestAReplyGivesOnlyWhatIsNewOfAPlaceThatIsPassed(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("domain", furnished(longWalls))
		a.open(playbook.Limits{})
		o := a.do("act", `{"actions": ["east", "look", "east", "west", "west"]}`, "> west\nRoom 1 (as before)\n> west")
		equal(t, "descriptions", strings.Count(o.Said, "Room 1 has long"), 1)
		equal(t, "chests", strings.Count(o.Said, "A chest stands in Room 1"), 1)
		a.do("act", `{"actions": ["east"]}`, "Room 1\nThere is a table here.\nA chest")
		a.do("act", `{"actions": ["look"]}`, "Room 1 has long")
		a.do("act", `{"actions": ["smash", "east", "east"]}`, "> east\nRoom 2\nThere is a table here.\n> east")
	})
}

func TestWhatWasNotGivenDoesNotCountAsRead(t *testing.T) {
	playing(t, func(_ *testing.T, a *agent) {
		a.rig.Use("domain", furnished(strings.Repeat(longWalls, 200)))
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["east", "east"], "brief": true}`)
		a.do("act", `{"actions": ["west"]}`, "Room 1 has long")
		a.do("act", `{"actions": ["east", "east", "east", "east"]}`, "What came before reply 3 is left out")
		a.do("act", `{"actions": ["west", "west"]}`, "Room 3 has long")
	})
}

func TestADigestTellsNoPointsThatTheAgentKnowsOf(t *testing.T) {
	playing(t, func(_ *testing.T, a *agent) {
		tries := 0
		a.rig.Use("domain", &retold{rewrite: func(action string, o *sdk.Observation) {
			if strings.HasPrefix(action, "take") {
				o.Text, o.Effect, o.Carried = "Taken.", sdk.EffectChanged, []string{"gem"}
				*o.Score += 5
			}
		}})
		a.rig.Use("scout", sessiontest.Player(func(*sdk.ChooseRequest) *sdk.ChooseResponse {
			tries++
			return &sdk.ChooseResponse{Steps: []*sdk.Step{{Action: &sdk.Action{Name: fmt.Sprint("take ", tries)}}}}
		}))
		a.open(playbook.Limits{})
		a.do("scout", `{"turns": 1, "here": true}`, "took 1 turn.", "Points: +5 take", "gem")
		a.do("end_run", `{"outcome": "died"}`)
		a.do("scout", `{"turns": 1, "here": true}`, "nothing that you haven't been told of")
		a.do("act", `{"actions": ["east", "take gem"]}`)
		a.do("end_run", `{"outcome": "died"}`)
		a.do("act", `{"actions": ["east"]}`)
		a.do("scout", `{"turns": 1, "here": true}`, "nothing that you haven't been told of")
	})
}

// trap is a corridor in which the domain looks about after a song, and that look is fatal.
type trap struct{ sessiontest.Corridor }

func (d *trap) Act(ctx context.Context, a *sdk.Action) (*sdk.Reply, error) {
	reply, err := d.Corridor.Act(ctx, a)
	switch o := reply.Observation; a.Name {
	case "sing":
		reply.Then = &sdk.Action{Name: "look"}
	case "look":
		o.Text, o.Outcome = "A laser fires.", sdk.Died
	}
	return reply, err
}

func TestADeathInTheDomainsOwnTurnIsToldWhole(t *testing.T) {
	playing(t, func(_ *testing.T, a *agent) {
		a.rig.Use("domain", &trap{})
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["sing"]}`, "> look (typed by Cairn)\nA laser fires.")
	})
}

// spared is a trap that can do without its look.
type spared struct{ trap }

func (d *spared) ActSparingly(ctx context.Context, a *sdk.Action) (*sdk.Reply, error) {
	return d.Corridor.Act(ctx, a)
}

func TestADomainThatCanSpareItsOwnTurnsTakesNoneOfTheAgents(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("domain", &spared{})
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["sing", "east", "east"]}`, "moment 1:3")
		equal(t, "why the replay stopped", a.do("go", `{"place": "1:2"}`, "moment 2:2").Stopped, "")
	})
}

func TestABatchGoesOnAtAMomentAfterADeath(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.open(playbook.Limits{})
		o := a.do("act", `{"actions": ["east", "jump", "sing", "go 1:1", "jump", "go 1:1", "east", "jump", "west"]}`,
			"Not sent, from action 3 on: sing.", "Run 2 is over (died): fell\n> go 1:1", "into room 2", "Not sent, from action 9 on: west.")
		equal(t, "actions", o.actions(t), "east, jump, east, jump, east, east, jump")
		equal(t, "deaths told", strings.Count(o.Said, "You fall."), 3)
	})
}

func TestABriefBatchTellsADiscoveryOnce(t *testing.T) {
	const jewel = "The stone crumbles as you bite it, and leaves a gleaming jewel of great value."
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("domain", &retold{rewrite: func(action string, o *sdk.Observation) {
			if action == "eat stone" {
				o.Text, o.Effect = jewel, sdk.EffectChanged
			}
		}})
		a.open(playbook.Limits{})
		said := a.do("act", `{"actions": ["eat stone", "sing", "eat stone", "sing"], "brief": true}`).Said
		equal(t, "times told", strings.Count(said, jewel), 1)
	})
}

// fussy is a corridor that looks about as a life begins, unless it is to spare that.
type fussy struct{ sessiontest.Corridor }

func (d *fussy) Start(ctx context.Context, req *sdk.StartRequest) (*sdk.Reply, error) {
	reply, err := d.Corridor.Start(ctx, req)
	if !req.Sparing {
		reply.Then = &sdk.Action{Name: "look"}
	}
	return reply, err
}

func TestOnlyTheScoutsLivesOpenWithTheDomainsOwnTurns(t *testing.T) {
	playing(t, func(_ *testing.T, a *agent) {
		a.rig.Use("domain", &fussy{})
		a.rig.Use("scout", sessiontest.Script("east", "stuck"))
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["east", "jump"]}`, "`go 1:1`")
		a.do("scout", `{"here": true}`, "moment 2:2")
		a.do("go", `{"place": "1:1"}`, "moment 3:1")
		a.do("go", `{"place": "2:2"}`, "moment 4:2")
	})
}

func TestALifeWithATurnOfTheDomainsOwnIsNotOnTheWayToOneWithout(t *testing.T) {
	playing(t, func(_ *testing.T, a *agent) {
		a.rig.Use("domain", &sparedScore{})
		a.rig.Use("scout", sessiontest.Script("east"))
		a.open(playbook.Limits{Turns: 100})
		a.do("act", `{"actions": ["east *3", "jump"]}`)
		a.do("scout", `{"here": true, "turns": 2}`, "moment 2:2")
		a.do("go", `{"place": "1:3"}`, "moment 3:3")
	})
}

// sparedScore asks for the score after each action but an agent's.
type sparedScore struct{ haunted }

func (d *sparedScore) ActSparingly(ctx context.Context, a *sdk.Action) (*sdk.Reply, error) {
	return d.Corridor.Act(ctx, a)
}

func TestAScoreThatMayHaveMovedIsNotToldAsThePresentOne(t *testing.T) {
	playing(t, func(_ *testing.T, a *agent) {
		a.rig.Use("domain", &retold{rewrite: func(action string, o *sdk.Observation) { o.ScoreUnsure = action == "sing" }})
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["east"]}`, "| score 1 |")
		a.do("act", `{"actions": ["sing"]}`, "| score 1 when last told |")
	})
}

func TestAPersonsLifeOpensAsAnAgentsDoes(t *testing.T) {
	for sparing, turns := range map[bool]int{false: 3, true: 2} {
		playing(t, func(t *testing.T, a *agent) {
			a.rig.Plan.Sparing = sparing
			a.rig.Use("domain", &fussy{})
			a.rig.Use("scout", sessiontest.Script("jump"))
			a.rig.Run(playbook.Limits{Runs: 1})
			equal(t, "turns", len(a.rig.Turns(1)), turns)
		})
	}
}
