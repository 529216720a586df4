package toolbox_test

import (
	"strings"
	"testing"

	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/session/sessiontest"
	"github.com/cairn/cairn/internal/grid/gridtest"
)

func (a *agent) openMaze() {
	a.rig.Use("domain", &gridtest.Maze{Levels: [][]string{{"900e", "8111"}, {"9000", "1110", "e000"}}})
	a.open(playbook.Limits{})
}

func TestAnAgentGetsTheGridAndThenOnlyWhatChanged(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.openMaze()
		a.do("look", `{}`, "0       900e\n1       8111", "9 1x1 at 0,0", "You seem to move what is at x 0-0, y 0-0", "counter at x 0-3, y 2-2")
		if said := a.do("act", `{"actions": ["right"]}`, "0       09\n", "The counter changed at x 3-3").Said; strings.Contains(said, "8111") {
			t.Errorf("it got the whole grid again:\n%s", said)
		}
		a.do("act", `{"actions": ["right", "right", "down"]}`, "the level is complete", "Not sent, from action 3 on: down.", "2       e000")
		if images := a.call("look", `{}`).Images; len(images) != 1 || images[0].MediaType != "image/png" {
			t.Errorf("it got %d pictures", len(images))
		}
	})
}

func TestActStopsAtACellThatIsNotAsExpected(t *testing.T) {
	for actions, want := range map[string]string{
		`"right => 0,0=090 moves 9", "left => 0,0=9"`: "",
		`"right => 0,1=8 2,0=9", "left"`:              `after "right", 2,0 is 0, and not 9`,
		`"right => 1,0=9 jumps"`:                      `the reply to "right" doesn't have "jumps"`,
		`"right => 3,0=ee"`:                           `"3,0=ee" is off the grid, which is 4 by 3`,
		`"down", "up"`:                                "the level is lost",
	} {
		playing(t, func(t *testing.T, a *agent) {
			a.openMaze()
			if got := a.do("act", `{"actions": [`+actions+`]}`).Stopped; got != want {
				t.Errorf("%s: got %q, want %q", actions, got, want)
			}
		})
	}
}

func TestTheScoutLeavesAnAgentAtTheStartOfTheLevelThatItReached(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("scout", sessiontest.Script("right"))
		a.openMaze()
		a.do("scout", `{"turns": 6}`, "took 6 turns", "Levels completed: by right at 1:3", "right into 0: moves 9 right", "at the start of level 2")
		a.do("go", `{"place": "1:2"}`, "0       009e")
		if runs := a.end().Runs; runs != 2 {
			t.Errorf("it took %d runs; only `go` should have begun another", runs)
		}
	})
}
