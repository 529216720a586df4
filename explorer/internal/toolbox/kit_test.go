package toolbox_test

import (
	"strings"
	"testing"
	"testing/synctest"

	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/session"
)

func TestABareAgentIsToldOnlyWhatTheWorldShows(t *testing.T) {
	heard := map[bool]string{}
	for _, bare := range []bool{false, true} {
		playing(t, func(_ *testing.T, a *agent) {
			a.rig.Plan.Bare = bare
			a.open(playbook.Limits{})
			a.do("act", `{"actions": ["east", "east", "jump"]}`, "Run 1 is over (died): fell")
			a.do("act", `{"actions": ["east"]}`, "score 1")
			a.do("end_run", `{"outcome": "stuck", "restart": true}`)
			a.do("look", `{}`)
			a.call("map", `{}`)
			heard[bare] = string(a.heard)
		})
	}
	for _, help := range []string{"Earlier runs", "You are at", "go best", "moment 2:1"} {
		if !strings.Contains(heard[false], help) || strings.Contains(heard[true], help) {
			t.Errorf("%q should be told with Cairn, and only then:\n%s\n\n%s", help, heard[false], heard[true])
		}
	}
	if !strings.Contains(heard[true], "the tools are look, act, end_run") {
		t.Errorf("got %s", heard[true])
	}
}

func TestABarePlayerKeepsItsContextOverADeath(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig, user := seat(t, calling("act", `{"actions":["jump"]}`), calling("act", `{"actions":["east"]}`))
		rig.Plan.Bare = true
		result := rig.Run(playbook.Limits{Decisions: 3})
		equal(t, "heard", strings.Join(user.heard, " "), "open1 act act act over")
		equal(t, "tools", len(user.toolbox.Tools), 3)
		equal(t, "runs", result.Runs, 2)
		equal(t, "told of the new life", strings.Contains(user.results[0].Text, "Run 2 begins a new life"), true)
	})
}

func TestAWithheldToolIsNeitherTaughtNorServed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig, user := seat(t, calling("scout", `{}`), calling("look", `{}`))
		rig.Plan.Without = []string{"scout"}
		result := rig.Run(playbook.Limits{Decisions: 1})
		equal(t, "turns", result.Turns, 0)
		equal(t, "refused", strings.Contains(user.results[0].Error, `no tool "scout"`), true)
		equal(t, "taught", strings.Contains(user.toolbox.Instructions, "scout"), false)
		equal(t, "go taught", strings.Contains(user.toolbox.Instructions, "`go`"), true)
	})
}

func TestTheLastDecisionIsCarriedOutWholeAndEndsTheSession(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.open(playbook.Limits{Decisions: 2})
		first := a.do("look", `{}`, "calls left: 1")
		last := a.do("act", `{"actions": ["east", "east"]}`, "The session is over")
		result := a.end()
		equal(t, "turns", result.Turns, 2)
		equal(t, "stop", result.StopReason, "decisions")
		equal(t, "read", result.Read, int64(len(first.Said)+len(last.Said)))
	})
}

func TestAnErrorCostsNoDecisionInEitherArm(t *testing.T) {
	for _, bare := range []bool{false, true} {
		playing(t, func(t *testing.T, a *agent) {
			a.rig.Plan.Bare = bare
			a.open(playbook.Limits{Decisions: 3})
			a.do("look", `{}`, "calls left: 2")
			for _, bad := range [][2]string{
				{"act", `{"actions": [` + strings.Repeat(`"wait", `, 256) + `"wait"]}`}, {"act", `{"actions": 1}`},
				{"end_run", `{"outcome": "bored"}`}, {"go", `{"place": "Atlantis"}`}, {"fly", `{}`},
			} {
				equal(t, bad[0]+" is an error", a.call(bad[0], bad[1]).Error != "", true)
			}
			a.do("look", `{}`, "calls left: 1")
		})
	}
}

func TestAPlayerThatOnlyErrsStillRunsOutOfDecisions(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.open(playbook.Limits{Decisions: 2})
		calls := 1
		for calls < 100 && !a.call("fly", `{}`).Over {
			calls++
		}
		equal(t, "calls", calls, 12)
	})
}

func TestALimitOnDecisionsNeedsAPlayerWithTools(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		_, err := session.Run(t.Context(), a.rig.Config(playbook.Limits{Decisions: 5}))
		if err == nil || !strings.Contains(err.Error(), "a player that calls tools") {
			t.Errorf("got %v", err)
		}
	})
}
