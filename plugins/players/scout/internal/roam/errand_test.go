package roam

import (
	"strings"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

// sendTo has the scout walk to the level's W, which is on the map though the ground there is not.
func sendTo(t *testing.T, level string) (*sdk.Ending, float64) {
	g := newGround(t, level)
	well := g.find('W')
	g.state.Apply(sdk.Put(&sdk.Place{Id: "well", Site: &sdk.Site{X: float32(well.x), Y: float32(well.y)}}))
	g.handover = &sdk.Handover{Destination: "well"}
	ending := g.run(never)
	return ending, positionOf(g.pose).to(well)
}

func TestAnErrandGoesOnOverGroundThatComesInSight(t *testing.T) {
	ending, off := sendTo(t, "####### #..W..# "+strings.Repeat("#.....# ", 40)+"#..S..# #######")
	if ending.Outcome != sdk.Done || off > 1 {
		t.Errorf("it ended %.1f m off, with %v", off, ending)
	}
}

func TestAnErrandThatCannotArriveGoesNearAndSaysWhy(t *testing.T) {
	for bar, want := range map[string]string{"#~~~~~# ": "a drop lies between", "####### ": "a wall or an obstacle lies between"} {
		ending, off := sendTo(t, "####### #..W..# "+strings.Repeat(bar, 5)+strings.Repeat("#.....# ", 15)+"#..S..# #######")
		if ending.Outcome != sdk.Lost || !strings.HasSuffix(ending.Reason, want) || off > 8.5 {
			t.Errorf("it ended %.1f m off, with %v; want %q", off, ending, want)
		}
	}
}
