package toolbox_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cairn/cairn/explorer/internal/config/plan"
	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/session"
	"github.com/cairn/cairn/explorer/internal/session/sessiontest"
	"github.com/cairn/cairn/explorer/internal/toolbox"
	"github.com/cairn/cairn/plugins/helpers/mapkeeper"
	"github.com/cairn/cairn/plugins/sdk"
)

// agent calls the tools of a session in memory.
type agent struct {
	t     *testing.T
	rig   *sessiontest.Rig
	queue *toolbox.Queue
	// end stops the session, and waits for its result.
	end func() *session.Result
	// heard is every reply so far, whole.
	heard []byte
}

// playing runs a test in a corridor, or in what it puts there before it opens a session.
func playing(t *testing.T, test func(*testing.T, *agent)) {
	synctest.Test(t, func(t *testing.T) { test(t, &agent{t: t, rig: sessiontest.New(t)}) })
}

func (a *agent) open(most playbook.Limits) {
	a.rig.Plan.Toolbox = true
	a.queue = toolbox.NewQueue()
	a.queue.Idle = time.Hour
	config := a.rig.Config(most)
	config.Drive = a.queue.Serve
	ctx, cancel := context.WithCancel(a.t.Context())
	results := make(chan *session.Result, 1)
	go func() {
		result, err := session.Run(ctx, config)
		if result == nil {
			a.t.Error(err)
		}
		results <- result
	}()
	a.end = sync.OnceValue(func() *session.Result {
		cancel()
		return <-results
	})
	a.t.Cleanup(func() { a.end() })
}

func (a *agent) call(tool, arguments string) *toolbox.Reply {
	reply := a.queue.Call(a.t.Context(), toolbox.Request{Tool: tool, Arguments: json.RawMessage(arguments)}, nil)
	whole, err := json.Marshal(reply)
	a.rig.Must(err)
	a.heard = append(a.heard, whole...)
	return reply
}

// outcome has the fields of the tools' data that tests look at.
type outcome struct {
	Place, Stopped, Digest string
	Score                  int
	BestScore              int `json:"best_score"`
	Turns                  json.RawMessage
	Said                   string `json:"-"`
}

// do makes a call that must work, and whose text must have these parts.
func (a *agent) do(tool, arguments string, parts ...string) (o outcome) {
	a.t.Helper()
	reply := a.call(tool, arguments)
	if reply.Error != "" {
		a.t.Fatalf("%s %s: %s", tool, arguments, reply.Error)
	}
	for _, part := range parts {
		if !strings.Contains(reply.Text, part) {
			a.t.Errorf("%s %s: %q is missing from:\n%s", tool, arguments, part, reply.Text)
		}
	}
	a.rig.Must(json.Unmarshal(reply.Data, &o))
	o.Said = reply.Text
	return o
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestActStopsAtTheFirstMiss(t *testing.T) {
	for actions, want := range map[string]string{
		`["east", "wait", "east"]`:                                          "Room 2: ",
		`["east => INTO  room 1", "east => Room 7", "east"]`:                `Room 2: the reply to "east" doesn't have "Room 7"`,
		`[{"action": "east", "place": "room 1", "score": 1}, "east"]`:       "Room 2: ",
		`[{"action": "east", "place": "Hall"}, "east"]`:                     `Room 1: after "east" the place is "Room 1", and not "Hall"`,
		`[{"action": "east", "score": 0}, "east"]`:                          `Room 1: after "east" the score is 1, and not 0`,
		`["wait", "wait", "wait", "east"]`:                                  "Room 1: ",
		`["west => Room 0", "east"]`:                                        `Room 0: the reply to "west" doesn't have "Room 0"`,
		`["east *3", "wait *40"]`:                                           "Room 3: ",
		`["east *9 => Room 2", "east"]`:                                     "Room 3: ",
		`[{"action": "east", "times": 9, "score": 2}]`:                      "Room 2: ",
		`["east *2 => Room 7", "east"]`:                                     `Room 2: after all 2 times, the reply to "east" doesn't have "Room 7"`,
		`["jump *5", "east"]`:                                               "Room 0: the run is over (died): fell",
		`["wait => Nothing", "wait => Nothing", "wait => Nothing", "east"]`: "Room 1: ",
		`["burn => Nothing", "east"]`:                                       `Room 0: "burn" was not sent`,
		`["burn", "east"]`:                                                  `Room 0: "burn" was not sent`,
		`["east", "jump", "east"]`:                                          "Room 1: the run is over (died): fell",
	} {
		playing(t, func(t *testing.T, a *agent) {
			a.open(playbook.Limits{})
			o := a.do("act", `{"actions": `+actions+`}`)
			equal(t, actions, o.Place+": "+o.Stopped, want)
		})
	}
}

func TestTheGuardLetsAnAgentWaitButNotForEver(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.open(playbook.Limits{})
		for range 30 {
			equal(t, "why a wait stopped", a.do("act", `{"actions": ["wait"]}`).Stopped, "")
		}
		equal(t, "why the next did", a.do("act", `{"actions": ["wait"]}`).Stopped,
			"\"wait\" was not sent; to repeat it on purpose, add how often, as in `wait *5`")
		equal(t, "why a repeat did", a.do("act", `{"actions": ["wait *5"]}`).Stopped, "")
	})
}

func TestABadCallSaysWhatToDoAndCostsNothing(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.open(playbook.Limits{})
		for _, c := range [][3]string{
			{"fly", `{}`, "the tools are look, act, go"},
			{"act", `{}`, "give 1 to 256 actions"},
			{"act", `{"actions": [` + strings.Repeat(`"east",`, 9999) + `"east"]}`, "and not 10000"},
			{"act", `{"action": "east"}`, "act takes actions"},
			{"act", `{"actions": "east"}`, "actions can't be a JSON string"},
			{"act", `{"actions": ["east", "east\neast"]}`, "nothing was done, because of action 2"},
			{"go", `{"place": "Atlantis"}`, "`map` lists"},
			{"go", `{"place": "9:9"}`, "there is no moment 9:9"},
			{"go", `{"place": "best"}`, "no run has scored"},
			{"map", `{"to": "Atlantis"}`, "no place"},
			{"scout", `{"turns": -1}`, "give 1 to"},
			{"note", `{"text": " "}`, "give the note's text"},
			{"note", `{"text": "x", "kind": "poem"}`, "fact, clue, plan, guess"},
			{"note", `{"id": "n7", "retire": true}`, "you have no note"},
			{"end_run", `{"outcome": "bored"}`, "died, stuck, lost, done or restarted"},
		} {
			if reply := a.call(c[0], c[1]); !strings.Contains(reply.Error, c[2]) {
				t.Errorf("%s %.60s: got the error %q, want one with %q", c[0], c[1], reply.Error, c[2])
			}
		}
		equal(t, "runs", a.end().Runs, 0)
	})
}

func TestThinkingUsesUpNoRunAndAForgottenSessionEnds(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.open(playbook.Limits{RunTime: time.Minute})
		for range 2 {
			time.Sleep(10 * time.Minute)
			a.do("act", `{"actions": ["east"]}`, "moment 1:")
		}
		time.Sleep(time.Hour + time.Second)
		equal(t, "a later call", a.call("look", "").Error, "the session is over: no tool was called for 1h")
		equal(t, "stop reason", a.end().StopReason, "idle")
		equal(t, "helpers at the wrap-up", len(a.rig.Runs()[0].Helpers), 4)
	})
}

func TestABatchCarriesOnOverARunsLimitButNotTheSessions(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.open(playbook.Limits{Turns: 5, RunTurns: 2})
		o := a.do("act", `{"actions": ["east", "east", "east", "east", "east", "east", "east"]}`,
			"Not sent, from action 6 on: east, east.", "The session is over: the limit on turns")
		equal(t, "place", o.Place, "Room 5")
		equal(t, "runs", a.end().Runs, 3)
	})
}

func TestAReasonIsKeptWithTheFirstTurnOfItsCall(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["east", "east"], "why": "To see the end"}`)
		a.do("go", `{"place": "Room 2", "why": "It takes no turn"}`)
		a.do("act", `{"actions": ["west"]}`)
		a.do("act", `{"actions": ["jump"], "why": "A leap"}`)
		a.do("go", `{"place": "1:2", "why": "Undo that"}`)
		a.end()
		var reasons []string
		for _, turn := range append(a.rig.Turns(1), a.rig.Turns(2)...) {
			reasons = append(reasons, turn.Reasons)
		}
		equal(t, "the reasons", strings.Join(reasons, "|"), "|To see the end|||A leap||Undo that|")
	})
}

func TestADeathLosesNothing(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.open(playbook.Limits{RunTurns: 3})
		a.do("act", `{"actions": ["east", "east", "east", "west", "jump"]}`, "next action begins a new life", "`go 2:1` replays")
		o := a.do("go", `{"place": "2:1"}`)
		equal(t, "where the replay led", fmt.Sprint(o.Place, " with ", o.Score, o.Stopped), "Room 2 with 3")
		a.end()
		equal(t, "who chose", a.rig.Turns(3)[1].Chooser, "go")

		a.open(playbook.Limits{})
		a.do("look", "", "`go best`")
		equal(t, "the next session's best", a.do("go", `{"place": "best"}`).Score, 3)
	})
}

// learner looks around only the first time that it comes to a room, and scores each turn that passes.
type learner struct {
	sessiontest.Corridor
	seen  map[string]bool
	clock int64
}

func (l *learner) Start(ctx context.Context, req *sdk.StartRequest) (*sdk.Reply, error) {
	l.clock = 0
	return l.Corridor.Start(ctx, req)
}

func (l *learner) Act(ctx context.Context, a *sdk.Action) (*sdk.Reply, error) {
	reply, err := l.Corridor.Act(ctx, a)
	l.clock++
	o := reply.Observation
	o.Score, o.Scene.Description = new(l.clock), strings.Repeat("It is long. ", 9)+o.Scene.Title
	o.Text += "\n" + o.Scene.Description
	if a.Name == "gaze" {
		o.Effect = sdk.EffectShown
	}
	if a.Name == "look" {
		o.Text += "\nWhile you look about, the ceiling comes down behind you."
	}
	if !l.seen[o.Scene.Title] {
		l.seen[o.Scene.Title] = true
		reply.Then = &sdk.Action{Name: "look"}
	}
	return reply, err
}

func TestAReplayTakesTheTurnsThatTheDomainNoLongerTypes(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("domain", &learner{seen: map[string]bool{}})
		a.open(playbook.Limits{})
		equal(t, "the score then", a.do("act", `{"actions": ["east", "east", "west", "east", "east"]}`).Score, 8)
		for _, c := range []struct {
			moment string
			score  int
		}{{"1:3", 4}, {"1:8", 8}, {"2:8", 8}} {
			o := a.do("go", `{"place": "`+c.moment+`"}`)
			equal(t, c.moment, fmt.Sprint(o.Score, o.Stopped), fmt.Sprint(c.score))
		}
		equal(t, "runs, where the later moments were on the way", a.end().Runs, 2)
	})
}

func TestAPlaceIsDescribedOnce(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("domain", furnished(longWalls))
		a.open(playbook.Limits{})
		o := a.do("act", `{"actions": ["east", "west", "east"]}`)
		equal(t, "descriptions in the text", strings.Count(o.Said, "Room 1 has long"), 1)
		equal(t, "descriptions in the data", bytes.Count(o.Turns, []byte("Room 1 has long")), 2)
	})
}

func TestWhatTheAgentAsksToBeShownIsGivenWhole(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("domain", &learner{seen: map[string]bool{"Room 0": true, "Room 1": true}})
		a.open(playbook.Limits{})
		equal(t, "descriptions", strings.Count(a.do("act", `{"actions": ["east", "gaze"]}`).Said, "long. Room 1"), 2)
	})
}

func TestWhatHappensDuringTheDomainsOwnTurnsIsTold(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("domain", &learner{seen: map[string]bool{}})
		a.open(playbook.Limits{})
		o := a.do("act", `{"actions": ["east"]}`, "the ceiling comes down")
		equal(t, "descriptions", strings.Count(o.Said, "long. Room 1"), 1)
	})
}

func TestBriefGivesWhatScoresAndTheLastReply(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.open(playbook.Limits{})
		o := a.do("act", `{"actions": ["east", "west", "east", "sing"], "brief": true}`, "into room 1", "> sing")
		equal(t, "replies", strings.Count(o.Said, "\n> "), 2)
	})
}

func TestNotesOutliveTheSessionAndNoHelperChangesThem(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("reflector", sessiontest.Helper(func(*sdk.HelpRequest) *sdk.HelpResponse {
			return &sdk.HelpResponse{Edits: []*sdk.Edit{sdk.Put(&sdk.Lesson{Id: "n1", Text: "Go west.", Evidence: []*sdk.Citation{{Run: 1}}})}}
		}))
		a.open(playbook.Limits{})
		a.do("note", `{"text": "Go north.", "kind": "plan"}`, "n1")
		a.do("note", `{"text": "Jumping is safe.", "kind": "guess"}`, "n2")
		a.do("act", `{"actions": ["east"]}`)
		a.do("note", `{"id": "n1", "text": "Go east."}`)
		a.do("note", `{"id": "n2", "retire": true}`)
		a.end()
		a.open(playbook.Limits{})
		if o := a.do("look", "", "n1 (plan): Go east."); strings.Contains(o.Said, "Jumping") {
			t.Errorf("a retired note is briefed:\n%s", o.Said)
		}
		a.do("notebook", `{"words": "EAST"}`, "n1")
	})
}

func TestEndRunCarriesOnUnlessAskedToRestart(t *testing.T) {
	for arguments, want := range map[string]string{
		`{"outcome": "stuck"}`: "Room 1", `{"outcome": "lost", "restart": true}`: "Room 0", `{"outcome": "died"}`: "Room 0",
		`{"outcome": "restarted"}`: "Room 0",
	} {
		playing(t, func(t *testing.T, a *agent) {
			a.open(playbook.Limits{})
			a.do("act", `{"actions": ["east"]}`)
			equal(t, arguments, a.do("end_run", arguments, "Run 1 is over", "Run 2 ").Place, want)
		})
	}
}

func TestOnlyEvidenceMeetsAGoal(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		goal, err := playbook.ParseGoal("score=2")
		a.rig.Must(err)
		a.rig.Plan.Playbook.Goals = []*sdk.Goal{goal}
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["east"]}`)
		a.do("end_run", `{"outcome": "done"}`, "Not done")
		a.do("act", `{"actions": ["east"]}`, "the goal is met", "The session is over")
		equal(t, "stop reason", a.end().StopReason, plan.Met)
	})
}

func TestCallersAreServedInTurnAndHearTheCoach(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.open(playbook.Limits{})
		var callers sync.WaitGroup
		for range 8 {
			callers.Go(func() {
				a.queue.Call(t.Context(), toolbox.Request{Tool: "act", Arguments: []byte(`{"actions": ["east", "east", "west"]}`)}, nil)
			})
		}
		callers.Wait()
		a.rig.Must(a.rig.Store().Coach("turn back"))
		equal(t, "place", a.do("act", `{"actions": ["wait"]}`, "The coach says: turn back").Place, "Room 8")
	})
}

func TestNoToolReturnsTheUnseen(t *testing.T) {
	calls := map[string][]string{
		"look": {""}, "act": {`{"actions": ["east", "east"]}`}, "go": {`{"place": "1:1"}`, `{"place": "best"}`},
		"map": {`{}`, `{"place": "here"}`}, "search": {`{"words": "room"}`, `{"pattern": "un.een|walk"}`},
		"notebook": {`{}`}, "note": {`{"text": "x"}`}, "scout": {`{"turns": 20}`}, "end_run": {`{"outcome": "stuck"}`},
	}
	playing(t, func(t *testing.T, a *agent) {
		a.open(playbook.Limits{})
		for _, tool := range toolbox.Tools() {
			if calls[tool.Name] == nil {
				t.Errorf("%s is not tried", tool.Name)
			}
			for _, arguments := range calls[tool.Name] {
				a.do(tool.Name, arguments)
			}
			if bytes.Contains(a.heard, []byte(sessiontest.Secret)) {
				t.Fatalf("%s returned the unseen: %s", tool.Name, a.heard)
			}
		}
		a.end()
		played, err := a.rig.Store().Turns(1)
		a.rig.Must(err)
		equal(t, "what the journal has", played[0].Unseen.Room, sessiontest.Secret+"0")
	})
}

func TestAForgetfulSessionShowsAndChangesNothingStored(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Plugins.Make["mapkeeper"] = func() any { return mapkeeper.New() }
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["east", "east"]}`)
		a.do("note", `{"text": "Kept."}`)
		a.end()

		a.rig.Plan.Forget = true
		a.open(playbook.Limits{})
		a.do("map", `{}`, "no places yet")
		a.do("map", `{"place": "all"}`, "no places yet")
		a.do("note", `{"text": "Passing."}`, "n1")
		a.do("act", `{"actions": ["east", "east", "east", "jump"]}`)
		for _, place := range []string{"Room 3", "1:2", "best"} {
			if reply := a.call("go", `{"place": "`+place+`"}`); reply.Error == "" {
				t.Errorf("go %s: %s", place, reply.Text)
			}
		}
		a.end()
		state, err := a.rig.Store().State()
		a.rig.Must(err)
		equal(t, "the stored note", state.Notebook.Lesson("n1").Text, "Kept.")
	})
}

func TestARunIsStoredBeforeTheAgentHearsOfItsEnd(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["east", "jump"]}`, "Run 1 is over")
		runs := a.rig.Runs()
		if len(runs) != 1 || runs[0].Outcome() != sdk.Died || len(runs[0].Helpers) == 0 {
			t.Errorf("a kill now would leave %+v", runs)
		}
	})
}

// gauntlet is a corridor in which every step east gets a blow that its text doesn't tell of.
type gauntlet struct{ sessiontest.Corridor }

func (g *gauntlet) Act(ctx context.Context, action *sdk.Action) (*sdk.Reply, error) {
	reply, err := g.Corridor.Act(ctx, action)
	reply.Observation.Field = &sdk.Field{Hit: action.Name == "east"}
	return reply, err
}

func TestABatchStopsAtAHitAndSaysSo(t *testing.T) {
	playing(t, func(_ *testing.T, a *agent) {
		a.rig.Use("domain", &gauntlet{})
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["wait", "east", "east"]}`, "Stopped: you were hit.", "Not sent, from action 3 on: east.")
	})
}
