package play_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/limits"
	"github.com/cairn/cairn/explorer/internal/play"
	"github.com/cairn/cairn/explorer/internal/session"
	"github.com/cairn/cairn/explorer/internal/session/sessiontest"
	"github.com/cairn/cairn/plugins/sdk"
)

// A run is played by calls alone, with no player plugin and no process.
func TestARunIsDrivenByCalls(t *testing.T) {
	r := sessiontest.New(t)
	config := r.Config(playbook.Limits{Runs: 1})
	step := func(name string) *sdk.Step { return &sdk.Step{Action: &sdk.Action{Name: name}} }
	var places []string
	config.Drive = func(ctx context.Context, _ *play.Env, runs play.Runs) *limits.Stop {
		run, finish := runs.Begin(ctx)
		run.Start()
		surprised := step("east")
		surprised.Title = new("The kitchen")
		run.Act([]*sdk.Step{step("east"), surprised, step("jump")})
		places = append(places, run.Briefing().Place)
		run.Act([]*sdk.Step{step("wait"), step("wait"), step("wait"), step("jump")})
		if run.Briefing().Directive == "" || !run.GoesOn() {
			t.Error("the guard should have refused the third wait, and the run gone on")
		}
		run.End(sdk.Lost, "enough")
		finish()
		return runs.Stop(ctx)
	}
	if _, err := session.Run(t.Context(), config); err != nil {
		t.Fatal(err)
	}
	record := r.Runs()[0]
	if got := fmt.Sprint(places, " ", record.End, " ", record.Turns, " ", len(record.Helpers)); got != "[Room 2] lost 5 4" {
		t.Errorf("got %s", got)
	}
	if n := r.Plugins.Calls("scout", "Choose"); n > 0 {
		t.Errorf("the player was called %d times", n)
	}
}

// settler is a map keeper that makes a place of each title, and says that it is settled.
type settler struct {
	sessiontest.Helper
	state *sdk.State
	// calls has the actions that each call showed.
	calls []string
}

func (s *settler) Load(state *sdk.State) { s.state = state }

func (s *settler) Observe(_ context.Context, req *sdk.ObserveRequest) (*sdk.ObserveResponse, error) {
	resp := &sdk.ObserveResponse{Settled: true}
	var actions []string
	for _, t := range req.Turns {
		title := t.Observation.Scene.Title
		s.state.Edit(sdk.Put(&sdk.Place{Id: title, Name: title}))
		s.state.Edit(sdk.Put(&sdk.Edge{From: title, Action: &sdk.Action{Name: "climb"}, State: sdk.Seen}))
		resp.Places, actions = append(resp.Places, title), append(actions, t.Action.GetName())
	}
	s.calls = append(s.calls, strings.Join(actions, " "))
	return resp, nil
}

func TestASettledMapKeeperIsShownIdleTurnsLater(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := sessiontest.New(t)
		keeper := &settler{Helper: func(*sdk.HelpRequest) *sdk.HelpResponse { return &sdk.HelpResponse{} }}
		r.Use("mapkeeper", keeper)
		r.Use("scout", sessiontest.Script("sing", "west", "hum", "east", "climb", "dig", "pray", "stuck"))
		r.Run(playbook.Limits{Runs: 1})
		if got, want := strings.Join(keeper.calls, ", "), ", sing west, hum east, climb, dig pray"; got != want {
			t.Errorf("it was shown %q, want %q", got, want)
		}
		for _, turn := range r.Turns(1) {
			if turn.Place != turn.Observation.Scene.Title {
				t.Errorf("turn %d is at %q", turn.Number, turn.Place)
			}
		}
	})
}
