package reckoning

import (
	"math"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/plugins/sdk"
)

// walker tells a keeper of turns, and keeps the root's copy of the state.
type walker struct {
	*testing.T
	keeper    *keeper
	root      *sdk.State
	run, turn uint32
	score     int64
	pose      *sdk.Pose
}

func newWalker(t *testing.T, f *sdk.Field) *walker {
	w := &walker{T: t, root: sdk.NewState()}
	w.restart()
	w.respawn(f)
	return w
}

// restart gives the root's state to a new keeper.
func (w *walker) restart() {
	state := sdk.NewState()
	state.Apply(w.root.Snapshot()...)
	w.keeper = &keeper{}
	w.keeper.Load(state)
}

func (w *walker) respawn(f *sdk.Field) {
	w.run, w.turn = w.run+1, 0
	w.see(&sdk.Observation{Field: f})
}

func (w *walker) see(o *sdk.Observation) {
	o.Score = new(w.score)
	resp, err := w.keeper.Observe(w.Context(), &sdk.ObserveRequest{Run: w.run, Turns: []*sdk.Turn{{Number: w.turn, Observation: o}}})
	if err != nil {
		w.Fatal(err)
	}
	w.root.Apply(w.keeper.state.Unsent()...)
	if w.turn, w.pose = w.turn+1, resp.Poses[0]; w.root.Map.Place(resp.Places[0]) == nil {
		w.Fatalf("the player is at %q, which the root doesn't have", resp.Places[0])
	}
}

func (w *walker) move(ahead, turn float32, landmarks ...*sdk.Landmark) {
	w.see(&sdk.Observation{Field: &sdk.Field{Meant: &sdk.Motion{Ahead: ahead, Turn: turn}, Landmarks: landmarks}})
}

func (w *walker) isAt(x, y, heading float64) {
	w.Helper()
	if _, off := sdk.Toward(w.pose, x, y); !(off < 0.3 && math.Abs(math.Remainder(float64(w.pose.Heading)-heading, 360)) < 3) {
		w.Errorf("the pose is %v, want (%v, %v) facing %v", w.pose, x, y, heading)
	}
}

func (w *walker) hasGround(x, y float64, want sdk.Terrain) {
	w.Helper()
	got := sdk.TerrainUnknown
	for _, p := range w.root.Map.Places() {
		for c, t := range sdk.Cells(p.Site) {
			if c == sdk.CellAt(x, y) {
				got = t
			}
		}
	}
	if got != want {
		w.Errorf("(%v, %v) is %v, want %v", x, y, got, want)
	}
}

func TestTheHandLogGivesThePoseThroughARestart(t *testing.T) {
	w := newWalker(t, &sdk.Field{})
	w.move(3, 0)
	w.move(0, -90)
	w.restart()
	w.move(12, 0)
	w.see(&sdk.Observation{Text: "A turn that the root spent."})
	w.move(float32(math.NaN()), 0)
	w.isAt(-12, 3, -90)
	w.hasGround(-6, 3, sdk.TerrainWalked)
	if edges := w.root.Map.Edges(w.root.Map.Spawn().Id); len(edges) != 1 || edges[0].State != sdk.Walked {
		t.Errorf("the ways from the start: %v", edges)
	}
}

func TestAStepThatWentNowhereOrAsideIsNoticed(t *testing.T) {
	w := newWalker(t, &sdk.Field{})
	w.see(&sdk.Observation{Effect: sdk.EffectNone, Field: &sdk.Field{Meant: &sdk.Motion{Ahead: 3}, Hindered: true}})
	w.isAt(0, 0, 0)
	w.hasGround(0.1, 0.7, sdk.TerrainWall)
	w.see(&sdk.Observation{Effect: sdk.EffectMoved, Field: &sdk.Field{Meant: &sdk.Motion{Ahead: 3}, Shown: &sdk.Motion{Right: 1}, Hindered: true}})
	w.isAt(1, 0, 0)
}

func TestAKnownLandmarkCorrectsTheHeading(t *testing.T) {
	tower := func(bearing float32) *sdk.Landmark {
		return &sdk.Landmark{Name: "tower", Feature: sdk.FeatureMark, Bearing: bearing, Distance: 12}
	}
	w := newWalker(t, &sdk.Field{Landmarks: []*sdk.Landmark{tower(0)}})
	// The hands say one full circle, but the camera has swung 20 degrees more.
	w.move(0, 180)
	w.move(0, 180, tower(-20))
	if w.isAt(0, 0, 18); w.root.Map.Len() != 2 {
		t.Errorf("the places are %v", w.root.Map.Places())
	}
	w.move(0, 180, tower(0))
	if places := w.root.Map.Places(); len(places) != 3 || places[2].Name != "the second tower" {
		t.Errorf("with another tower behind, the places are %v", places)
	}
}

func TestSightlinesDrawTheGroundBetweenThem(t *testing.T) {
	w := newWalker(t, &sdk.Field{Sightlines: []*sdk.Sightline{
		{Bearing: -20, Clear: 8}, {Bearing: 0, Clear: 6, End: sdk.TerrainDrop}, {Bearing: 90, Clear: 2, End: sdk.TerrainWall},
	}})
	w.hasGround(-0.8, 4.8, sdk.TerrainClear)
	w.hasGround(0.1, 6.2, sdk.TerrainDrop)
	w.hasGround(2.2, 0.1, sdk.TerrainWall)
	w.hasGround(1.2, 1.2, sdk.TerrainUnknown)
}

func TestFallsAreCountedAndRunsBeginAtTheLastRest(t *testing.T) {
	w := newWalker(t, &sdk.Field{})
	w.move(20, 45)
	w.score = 1
	w.see(&sdk.Observation{Field: &sdk.Field{Rested: true}})
	for range 2 {
		w.move(8, 0, &sdk.Landmark{Name: "bridge", Feature: sdk.FeaturePassage, Distance: 2})
		w.see(&sdk.Observation{Outcome: sdk.Died, Field: &sdk.Field{Meant: &sdk.Motion{Ahead: 2}, Fell: true}})
		w.restart()
		w.respawn(&sdk.Field{})
		w.isAt(0, 20, 45)
	}
	places := w.root.Map.Places()
	i := slices.IndexFunc(places, func(p *sdk.Place) bool { return p.Name == "the bridge" })
	if i < 0 || places[i].Site.Falls != 2 || len(places[i].Site.FellFrom) != 2 {
		t.Errorf("the places are %v", places)
	}
	// A new game shows no score, and begins at the start.
	w.score = 0
	w.respawn(&sdk.Field{})
	w.isAt(0, 0, 0)
}

func TestAKnownWallSetsTheScaleOfAMoveUpToIt(t *testing.T) {
	wall := func(far float32) []*sdk.Sightline { return []*sdk.Sightline{{Clear: far, End: sdk.TerrainWall}} }
	w := newWalker(t, &sdk.Field{Sightlines: wall(1.4)})
	w.move(0, 0)
	w.see(&sdk.Observation{Effect: sdk.EffectMoved, Field: &sdk.Field{Meant: &sdk.Motion{Ahead: 3}, Shown: &sdk.Motion{Ahead: 3}, Sightlines: wall(1.5)}})
	w.isAt(0, 1, 0)
}

func TestTheUsersNameForAPlaceIsKept(t *testing.T) {
	w := newWalker(t, &sdk.Field{})
	renamed := proto.CloneOf(w.root.Map.Spawn())
	renamed.Name = "Camp"
	w.root.Apply(sdk.Put(renamed))
	w.keeper.state.Apply(sdk.Put(renamed))
	if w.move(2, 0); w.root.Map.Spawn().Name != "Camp" || w.root.Map.Spawn() == renamed {
		t.Errorf("after more ground was drawn, the start is %q", w.root.Map.Spawn().Name)
	}
}

func TestAPassageIsOnePlaceFromEitherEnd(t *testing.T) {
	bridge := func(bearing, distance float32) *sdk.Landmark {
		return &sdk.Landmark{Name: "bridge", Feature: sdk.FeaturePassage, Bearing: bearing, Distance: distance}
	}
	w := newWalker(t, &sdk.Field{Landmarks: []*sdk.Landmark{bridge(0, 4)}})
	w.move(6, 0, bridge(0, 4), bridge(90, 12))
	var names []string
	for _, p := range w.root.Map.Places() {
		if p.Site.Feature == sdk.FeaturePassage {
			names = append(names, p.Name)
		}
	}
	if !slices.Equal(names, []string{"the bridge", "the second bridge"}) {
		t.Errorf("the passages are %q", names)
	}
}

func TestThingsAreNumberedAsInSpeech(t *testing.T) {
	for n, want := range map[int]string{10: "the tenth ledge", 11: "the 11th ledge", 22: "the 22nd ledge", 113: "the 113th ledge"} {
		if got := numbered("ledge", n, true); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
