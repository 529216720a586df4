package briefing

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

func TestOpenGroundIsToldAsThePlayerFaces(t *testing.T) {
	cells := make([]byte, sdk.PatchWidth*sdk.PatchWidth)
	cells[2] = byte(sdk.TerrainDrop)
	state := sdk.NewState()
	state.Apply(sdk.Put(&sdk.Place{Id: "b", Name: "the bridge", Site: &sdk.Site{
		X: -4, Y: -4, Feature: sdk.FeaturePassage, Visited: true, Falls: 2, Patches: []*sdk.Patch{{Cells: cells}},
	}}))
	for i := range 500 {
		state.Apply(sdk.Put(&sdk.Place{Id: fmt.Sprint(i), Name: "a post", Site: &sdk.Site{Y: float32(10 + i), Feature: sdk.FeatureMark}}))
	}
	state.Apply(sdk.Put(&sdk.Place{Id: "r", Name: "the beacon", Site: &sdk.Site{X: 900, Feature: sdk.FeatureRest}}))
	for heading, want := range map[float32][]string{
		0:  {"The bridge is behind you, to the left, 6 m away (turn -135); you fell there twice.", "The nearest drop is to your right, 1.5 m away"},
		90: {"The bridge is behind you, to the right", "The beacon is straight ahead, 900 m away; you haven't been there; walking straight at it meets a drop after 1 m."},
	} {
		text := At(state, Occasion{Pose: &sdk.Pose{Heading: heading}}).Text
		for _, part := range want {
			if !strings.Contains(text, part) || strings.Count(text, "\n") > 15 {
				t.Errorf("facing %v, want %q in a few lines:\n%s", heading, part, text)
			}
		}
	}
}

func TestADropUnderfootHasASideAndSceneryBehindIsLeftOut(t *testing.T) {
	cells := make([]byte, sdk.PatchWidth*sdk.PatchWidth)
	cells[0] = byte(sdk.TerrainDrop)
	state := sdk.NewState()
	state.Apply(sdk.Put(&sdk.Place{Id: "p", Name: "the post", Site: &sdk.Site{Y: -5, Feature: sdk.FeatureMark, Patches: []*sdk.Patch{{Cells: cells}}}}))
	text := OpenGround(state.Map, &sdk.Pose{X: 0.05, Y: 0.25}, false)
	if !strings.Contains(text, "drop is to your right") || strings.Contains(text, "post") {
		t.Errorf("want the drop's side, and no post:\n%s", text)
	}
}

func TestALedPlayerIsToldTheLatestLeadAndNoGapByAnEnemy(t *testing.T) {
	cells := make([]byte, sdk.PatchWidth*sdk.PatchWidth)
	cells[0] = byte(sdk.TerrainClear)
	state := sdk.NewState()
	state.Apply(
		sdk.Put(&sdk.Place{Id: "a", Name: "the old bridge", Site: &sdk.Site{Y: 35, Feature: sdk.FeaturePassage, Patches: []*sdk.Patch{{Cells: cells}}}}),
		sdk.Put(&sdk.Place{Id: "b", Name: "the new bridge", Site: &sdk.Site{Y: -40, Feature: sdk.FeaturePassage}}))
	pose := &sdk.Pose{Y: -9}
	if text := OpenGround(state.Map, pose, true); strings.Contains(text, "old") || !strings.Contains(text, "new bridge") || !strings.Contains(text, "unexplored") {
		t.Errorf("want the new bridge and the gap:\n%s", text)
	}
	state.Apply(sdk.Put(&sdk.Place{Id: "e", Name: "the guard", Site: &sdk.Site{Y: 3, Feature: sdk.FeatureEnemy}}))
	if _, _, found := Unexplored(state.Map, pose); found {
		t.Error("it would lead the player to the guard")
	}
}

func TestUnexploredGroundIsFirstAtTheFarEndOfTheLastPassage(t *testing.T) {
	clearGround := bytes.Repeat([]byte{byte(sdk.TerrainClear)}, sdk.PatchWidth*sdk.PatchWidth)
	state := sdk.NewState()
	state.Apply(sdk.Put(&sdk.Place{Id: "s", Site: &sdk.Site{Patches: []*sdk.Patch{{Cells: clearGround}}}}))
	if _, y, _ := Unexplored(state.Map, &sdk.Pose{}); y > 5 {
		t.Errorf("with no passage it is %v m off", y)
	}
	far := &sdk.Patch{Row: 5, Cells: clearGround}
	begins := float32(5 * sdk.PatchWidth * sdk.CellWidth)
	state.Apply(sdk.Put(&sdk.Place{Id: "b", Site: &sdk.Site{Y: begins - 3, Feature: sdk.FeaturePassage, Visited: true, Patches: []*sdk.Patch{far}}}))
	if _, y, _ := Unexplored(state.Map, &sdk.Pose{}); y < float64(begins) {
		t.Errorf("with a passage it is %v m off, and not beyond %v", y, begins)
	}
}

func TestAPassageFarBehindIsLeftOut(t *testing.T) {
	state := sdk.NewState()
	for name, y := range map[string]float32{"near": -10, "behind": -60, "ahead": 50, "beyond": 90} {
		state.Apply(sdk.Put(&sdk.Place{Id: name, Name: "the " + name + " bridge", Site: &sdk.Site{Y: y, Feature: sdk.FeaturePassage}}))
	}
	text := OpenGround(state.Map, &sdk.Pose{}, false)
	if strings.Count(text, " bridge is") != 2 || !strings.Contains(text, "near bridge") || !strings.Contains(text, "ahead bridge") {
		t.Errorf("want the near bridge and the first far one ahead:\n%s", text)
	}
}

func TestWhatIsStillToBeReachedIsToldWithItsPerils(t *testing.T) {
	cells := make([]byte, sdk.PatchWidth*sdk.PatchWidth)
	cells[8*sdk.PatchWidth] = byte(sdk.TerrainDrop)
	pose, way := &sdk.Pose{X: 0.25}, &sdk.Action{Name: "head for the ledge"}
	state := sdk.NewState()
	state.Apply(
		sdk.Put(&sdk.Place{Id: "s", Name: "the start", Site: &sdk.Site{Visited: true, Falls: 1, FellFrom: []*sdk.Pose{{Y: 2}}, Patches: []*sdk.Patch{{Cells: cells}}}}),
		sdk.Put(&sdk.Place{Id: "l", Name: "the ledge", Site: &sdk.Site{X: 0.25, Y: 10, Feature: sdk.FeaturePassage}}),
		sdk.Put(&sdk.Place{Id: "b", Name: "the bridge", Site: &sdk.Site{X: 11, Feature: sdk.FeaturePassage}}),
		sdk.Put(&sdk.Edge{From: "s", Action: way, State: sdk.Seen}),
		sdk.Put(&sdk.Suggestion{Place: "s", Action: way, Text: "Head for the ledge."}))
	want := []string{
		"- The ledge is straight ahead, 10 m away; you haven't been there; you fell on the way to it once; walking straight at it meets a drop after 4 m.",
		"- The bridge is to your right, 11 m away (turn 90); you haven't been there.",
	}
	if got := Sites(state.Map, pose, true); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	if text := At(state, Occasion{Pose: pose}).Text; !strings.Contains(text, want[0]) || strings.Contains(text, "Try:") {
		t.Errorf("the briefing is:\n%s", text)
	}
}
