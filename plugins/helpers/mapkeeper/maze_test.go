package mapkeeper

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

// ring is a maze in which only marks can tell the rooms apart: all have the same ways, and there is no way out.
func ring(t *testing.T) *rig {
	r := newRig(t, build("Gate|Iron.|down 1", "Maze|Alike.|north 2|south 4", "Maze|Alike.|north 3|south 1", "Maze|Alike.|north 4|south 2", "Maze|Alike.|north 1|south 3"))
	for _, thing := range []string{"coin", "bag", "comb", "iron key"} {
		r.take(thing)
	}
	return r
}

func (r *rig) markRing() {
	r.walk("down")
	for _, thing := range slices.Clone(r.carried) {
		r.drop(thing)
		r.walk("north")
	}
	r.walk("north", "north", "north", "north")
}

func (r *rig) wantExact() {
	r.t.Helper()
	if problem := r.mismatch(); problem != "" {
		r.t.Fatalf("%s", problem)
	}
	for _, p := range r.root.Map.Places() {
		if p.Unsure {
			r.t.Fatalf("%v is unsure", p)
		}
	}
}

func TestDroppedThingsTellRoomsApart(t *testing.T) {
	r := ring(t)
	r.markRing()
	r.walk("south", "south", "south", "south")
	r.wantExact()
}

func TestWithoutEvidenceNoRoomIsAsserted(t *testing.T) {
	r := ring(t)
	r.walk("down", "north", "north", "south", "north", "north", "north", "south")
	r.respawn()
	r.respawn()
	r.wantNames("Gate", "Maze")
	r.wantEdge(r.walk("down"), "north", sdk.Seen, "", "")
}

func TestAThiefDoesNotSpoilTheMap(t *testing.T) {
	r := ring(t)
	r.markRing()
	delete(r.lying, "bag")
	r.lying["comb"] = 1
	r.walk("north", "north", "north", "north", "north", "north", "north", "north")
	r.respawn()
	r.wantNames("Gate", "Maze", "Maze 2", "Maze 3", "Maze 4")
	places := []string{r.walk("down"), r.walk("north"), r.walk("north"), r.walk("north"), r.walk("north")}
	if want := []string{"p2", "p3", "p4", "p5", "p2"}; !slices.Equal(places, want) {
		t.Errorf("the ring is %q, want %q", places, want)
	}
}

func TestAMazeIsLearnedAcrossRestarts(t *testing.T) {
	r := ring(t)
	r.markRing()
	r.wrapUp()
	r.restart()
	r.start(true)
	for _, thing := range []string{"coin", "bag", "comb", "iron key"} {
		r.take(thing)
		r.drop(thing)
		r.walk("north")
	}
	r.walk("south", "south", "south", "south")
	r.wantExact()
}

func TestAKnownMazeCostsNoEdits(t *testing.T) {
	r := newRig(t, mazeWorld(5, true))
	if !r.explore(120) || r.mismatch() != "" {
		t.Fatalf("the maze wasn't mapped: %s", r.mismatch())
	}
	for range 2000 {
		if r.walk(bearings[r.random.IntN(len(bearings))]); r.edits > 0 {
			t.Fatalf("a turn on a finished map sent %d edits", r.edits)
		}
	}
}

func TestADoorInAMazeSplitsNothing(t *testing.T) {
	r := ring(t)
	r.markRing()
	r.walk("south", "south", "south", "south")
	r.world[1].shut["north"] = "The grating is shut."
	first := r.walk("north")
	clear(r.world[1].shut)
	second := r.walk("north")
	r.wantExact()
	r.wantEdge(first, "north", sdk.Walked, second, "The grating is shut.")
}

// Records from before the learner have twins, and no stays.
func TestTwinsOnAnOlderMapAreTakenOver(t *testing.T) {
	r := ring(t)
	gate, alike := r.place, []*sdk.Scene{{Title: "Maze", Description: "Alike."}}
	walked := func(from, way, to string) *sdk.Edit {
		return sdk.Put(&sdk.Edge{From: from, Action: &sdk.Action{Name: way}, Bearing: way, State: sdk.Walked, To: to})
	}
	r.root.Apply(
		sdk.Put(&sdk.Place{Id: "p2", Name: "Maze", Scenes: alike}), sdk.Put(&sdk.Place{Id: "p3", Name: "Maze 2", Scenes: alike}),
		sdk.Put(&sdk.Place{Id: "p4", Name: "Maze (somewhere)", Scenes: alike, Vague: true}),
		walked(gate, "down", "p2"), walked("p2", "north", "p3"), walked("p3", "north", "p4"),
	)
	r.root.Memory.SetJSON(originPrefix+"p2", origin{Entrance: hop{From: gate, Name: "down"}})
	r.root.Memory.SetJSON(originPrefix+"p3", origin{Entrance: hop{From: "p2", Name: "north"}})
	r.restart()
	r.respawn()
	r.wantNames("Gate", "Maze", "Maze 2", "Maze (somewhere)")

	r.markRing()
	r.walk("south", "south", "south", "south")
	r.wantExact()
	r.wantEdge("p2", "north", sdk.Walked, "p3", "")
}

func TestOneRoomWithWaysBackToItselfIsOnePlace(t *testing.T) {
	r := newRig(t, build("Forest|Trees.|north 0|south 0|west 0|east 1|up 2", "Meadow|Grass.|west 0", "Branch|Leaves.|down 0"))
	for range 4 {
		for range 50 {
			r.walk(bearings[r.random.IntN(len(bearings))])
		}
		r.respawn()
	}
	if m := r.root.Map; m.Len() != 3 {
		t.Errorf("got %v, want three places", m.Places())
	}
}

// Each room has a look of its own, and all but the tree have ways back to themselves.
func TestRoomsWithWaysBackToThemselvesKeepTheirIds(t *testing.T) {
	r := newRig(t, build(
		"Forest|Trees.|north 0|south 0|west 0|east 1|up 3", "Meadow|Grass.|west 0|east 2|north 1|south 1",
		"Shore|Water.|north 0|west 1|south 2|east 2", "Tree|Leaves.|down 0",
	))
	roam := func(runs int) map[string]bool {
		ids := map[string]bool{}
		for range runs {
			r.respawn()
			for range 30 {
				ids[r.walk([]string{"north", "south", "east", "west", "up", "down"}[r.random.IntN(6)])] = true
			}
		}
		return ids
	}
	roam(5)
	// Once, something carries the player off.
	r.world = append(r.world, build("Limbo|Mist.")...)
	r.respawn()
	r.world[1].exits["east"] = 4
	r.walk("east", "east")
	r.world[1].exits["east"] = 2
	roam(20)
	if ids := roam(10); len(ids) != 4 {
		t.Errorf("four rooms went by %d ids", len(ids))
	}
	if m := r.root.Map; m.Len() != 5 {
		t.Errorf("got %v, want five places", m.Places())
	}
}

func TestALookThatPassedForOneRoomIsToldApartByMarks(t *testing.T) {
	r := ring(t)
	r.walk("down")
	r.feelWalls()
	r.walk(slices.Repeat([]string{"north"}, 40)...)
	r.wantNames("Gate", "Maze")
	r.markRing()
	places := map[string]bool{}
	for range 8 {
		places[r.walk("north")] = true
	}
	if len(places) != 4 {
		t.Errorf("twice round four rooms passes %d places", len(places))
	}
}

func TestTurnsInARetiredPlaceGoToNoRoom(t *testing.T) {
	r := ring(t)
	unsure := r.walk("down", "north", "north")
	r.respawn()
	r.respawn()
	r.restart()
	for _, m := range []*sdk.Map{r.root.Map, r.keeper.Map} {
		if p := m.Place(unsure); !p.GetVague() || slices.Contains(m.Places(), p) || m.Len() != 2 || len(m.EdgesTo(unsure)) > 0 {
			t.Errorf("the turn is put down to %v, on a map of %v", p, m.Places())
		}
	}
}

func TestAWallIsAWallThoughThePlayerIsCarriedOff(t *testing.T) {
	r := newRig(t, build("Shore|Sand.|down 1", "Lake|Water.|up 0"))
	shore := r.place
	lake := r.walk("down")
	r.feelWalls()
	r.at = 0
	r.observe(playerTurn("north", &sdk.Observation{Way: wayOf("north"), Effect: sdk.EffectMoved, Text: noWay + "\nYou run out of air.", Scene: r.scene()}))
	if r.place != shore {
		t.Errorf("the player is put in %s, want %s", r.place, shore)
	}
	r.wantEdge(lake, "north", sdk.Blocked, "", noWay)
}

func TestALampThatGoesOutAtAWallAddsNoPlace(t *testing.T) {
	r := ring(t)
	r.markRing()
	r.walk("south", "south", "south", "south")
	here := r.place
	r.feelWalls()
	r.observe(playerTurn("up", &sdk.Observation{Way: wayOf("up"), Effect: sdk.EffectMoved, Text: noWay, Scene: &sdk.Scene{Title: "Maze", Dark: true}}))
	if r.place != here {
		t.Errorf("the player is put in %s, want %s", r.place, here)
	}
	r.wantExact()
}

func TestARoomOfAMazeThatWasFirstEnteredInTheDarkIsOnePlace(t *testing.T) {
	r := ring(t)
	r.markRing()
	r.walk("south", "south", "south", "south")
	r.world[1].exits["up"], r.world[4].dark = 3, true
	r.respawn()
	dark := r.walk("down", "up", "north")
	r.respawn()
	r.lit = true
	for _, thing := range []string{"coin", "bag", "comb", "iron key"} {
		r.take(thing)
	}
	r.markRing()
	lit := r.walk("up", "north")
	r.respawn()
	r.wantNames("Gate", "Maze", "Maze 2", "Maze 3", "Maze 4")
	if m := r.root.Map; m.Place(dark) != m.Place(lit) {
		t.Errorf("the dark room is %v, and the lit one %v", m.Place(dark), m.Place(lit))
	}
}

func TestDeadEndsWithDifferentWaysOutAreToldApart(t *testing.T) {
	r := ring(t)
	r.world = append(r.world, build("Dead End|Rock.|west 1", "Dead End|Rock.|up 3")...)
	r.world[1].exits["east"], r.world[3].exits["east"] = 5, 6
	r.markRing()
	r.walk("south", "south", "south", "south")
	for range 3 {
		// After a change, a way that opens may be a door.
		r.walk("east")
		r.do("kick rock", sdk.EffectChanged)
		r.feelWalls()
		r.walk("west", "north", "north", "east")
		r.feelWalls()
		r.walk("up", "north", "north")
	}
	if first, second := r.walk("east"), r.walk("west", "north", "north", "east"); first == second {
		t.Errorf("both dead ends are %s", first)
	}
}

func TestThingsLostOnTheWayDoNotSplitARoom(t *testing.T) {
	r := newRig(t, build("Shore|Sand.|down 1", "Lake|Water.|up 0|north 1|south 1|east 1|west 1"))
	for range 12 {
		r.take("bread")
		r.walk("down")
		r.carried = nil
		r.do("eat bread", sdk.EffectNone)
		for range 4 {
			r.walk(bearings[r.random.IntN(4)])
		}
		r.walk("up")
		r.respawn()
	}
	r.wantNames("Shore", "Lake")
	r.wantExact()
}

func TestASecondWayBackIsDoubtedOnceALookHasTwins(t *testing.T) {
	r := newRig(t, build("Path|Dust.|south 1", "Forest|Dim.|north 2|west 0", "Clearing|Grass.|south 1|north 3|east 4", "Forest|Dim.|south 2|west 4", "Road|Stones.|east 3|west 2"))
	first := r.walk("south")
	r.feelWalls()
	r.walk("west", "south", "north", "south", "north", "north")
	r.respawn()
	r.walk("south", "north", "east", "east", "west")
	r.respawn()
	if second := r.walk("south", "north", "north"); second == first {
		t.Errorf("both forests are %s", first)
	}
}

// Each thing turns up in another room than where it was left, and stays there.
func TestThingsThatWereMovedDoNotDoubleAMaze(t *testing.T) {
	const worlds, rooms = 12, 8
	exact := 0
	for seed := range uint64(worlds) {
		w := generate(rand.New(rand.NewPCG(seed, 0)), rooms+1, true)
		for _, room := range w[1:] {
			room.title, room.description = "Maze", "Alike."
		}
		r := newRig(t, w)
		roam := func(turns int) {
			for range turns {
				r.walk(bearings[r.random.IntN(len(bearings))])
			}
		}
		for _, thing := range []string{"coin", "bag", "comb"} {
			r.take(thing)
			roam(30)
			r.drop(thing)
			r.lying[thing] = 1 + r.random.IntN(rooms)
		}
		roam(100)
		if r.explore(60) && r.mismatch() == "" {
			exact++
		}
	}
	if exact < worlds/2 {
		t.Errorf("%d of %d worlds were mapped exactly", exact, worlds)
	}
}
