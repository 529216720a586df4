package levels_test

import (
	"strings"
	"testing"

	"github.com/cairn/cairn/internal/grid/gridtest"
	"github.com/cairn/cairn/plugins/players/scout/internal/levels"
	"github.com/cairn/cairn/plugins/sdk"
)

// session spends so many turns, and gives the actions that the first level took in each play. The
// scout is told how many turns are left only if told is set.
func session(t *testing.T, game *gridtest.Maze, ground *sdk.Ground, turns uint64, told bool) (firstLevel []int) {
	t.Helper()
	scout := levels.New()
	var req *sdk.ChooseRequest
	actions, completed := 0, false
	for plays := 0; turns > 0; {
		if req == nil {
			reply, _ := game.Start(t.Context(), nil)
			req = &sdk.ChooseRequest{Opening: &sdk.Opening{Seed: 1, Ground: ground}, Turns: []*sdk.Turn{{Observation: reply.Observation}}}
			actions, completed = 0, false
			plays++
		}
		if told {
			req.TurnsLeft = turns
		}
		resp, err := scout.Choose(t.Context(), req)
		if err != nil || plays > 5 {
			t.Fatalf("in play %d: %v", plays, err)
		}
		if resp.Respawn {
			req = nil
			continue
		}
		req = &sdk.ChooseRequest{}
		for _, step := range resp.Steps[:min(uint64(len(resp.Steps)), turns)] {
			reply, _ := game.Act(t.Context(), step.Action)
			req.Turns = append(req.Turns, &sdk.Turn{Actor: sdk.ByPlayer, Action: step.Action, Observation: reply.Observation})
			turns--
			actions++
			if !completed && reply.Observation.GetScore() == 1 {
				firstLevel, completed = append(firstLevel, actions), true
			}
			if sdk.Surprised(step, reply.Observation) {
				break
			}
		}
	}
	return firstLevel
}

func TestTheLastTurnsOfASessionGoToOnePlayByTheShortRoutes(t *testing.T) {
	noWayOut := strings.Fields("900000 000000 000000")
	game := &gridtest.Maze{Levels: [][]string{room, noWayOut}}
	if got := session(t, game, nil, 400, true); len(got) != 2 || got[1] >= got[0] || got[1] > 13 {
		t.Errorf("the first level took %v actions; want a long play, and then one of 9 to 13", got)
	}
	if got := session(t, game, nil, 400, false); len(got) != 1 {
		t.Errorf("with no limit on turns, the first level took %v actions; want one play", got)
	}
	if got := session(t, game, &sdk.Ground{Live: true}, 400, true); len(got) != 1 {
		t.Errorf("on live ground, the first level took %v actions; want one play", got)
	}
}
