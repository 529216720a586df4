package mapkeeper

import (
	"fmt"
	"slices"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

func house() world {
	return build(
		"Yard|Grass grows here.|north 1|east 2",
		"Hall|A long hall with a hatch in its floor.|south 0|down 3|southeast 2",
		"Shed|Tools hang on nails.|west 0|northwest 1|down 3",
		"Cellar|It smells of apples.|up 1|east 4",
		"Vault|Empty shelves.|west 3",
	)
}

func (r *rig) wantEdge(from, action string, state sdk.EdgeState, to, reply string) {
	r.t.Helper()
	if e := r.edge(from, action); e == nil || e.State != state || e.To != to || e.Reply != reply {
		r.t.Fatalf("%s from %s is %v, want %v to %q with the reply %q", action, from, e, state, to, reply)
	}
}

func TestEdgesHaveStates(t *testing.T) {
	r := newRig(t, house())
	yard, hall := r.walk(), r.walk("west", "north")
	r.observe(playerTurn("look", &sdk.Observation{Effect: sdk.EffectShown, Scene: r.scene(), Links: []*sdk.Way{wayOf("down"), wayOf("south")}}))
	r.observe(playerTurn("u", &sdk.Observation{Way: wayOf("up"), Outcome: sdk.Died, Text: "You fall.\n\nYou have died.", Scene: &sdk.Scene{Title: "Limbo"}}))

	r.wantNames("Yard", "Hall")
	r.wantEdge(yard, "west", sdk.Blocked, "", noWay)
	r.wantEdge(yard, "north", sdk.Walked, hall, "")
	r.wantEdge(hall, "south", sdk.Seen, yard, "")
	r.wantEdge(hall, "down", sdk.Seen, "", "")
	r.wantEdge(hall, "up", sdk.Fatal, "", "You fall.")
	if r.place != hall || r.root.Map.Spawn().Id != yard {
		t.Errorf("died in %s with the spawn point at %s, want %s and %s", r.place, r.root.Map.Spawn().Id, hall, yard)
	}
}

func TestTheKeeperIsSettledOnlyWhereItKnowsThePlace(t *testing.T) {
	r := newRig(t, house())
	r.walk("north")
	if !r.settled {
		t.Error("it isn't settled in a plain room")
	}
	r.observe(playerTurn("down", &sdk.Observation{Way: wayOf("down"), Effect: sdk.EffectMoved}))
	if r.settled {
		t.Error("it is settled after a move that showed nothing")
	}
}

func TestADeathDoesNotMakeAWalkedEdgeFatal(t *testing.T) {
	r := newRig(t, house())
	yard, hall := r.walk(), r.walk("north")
	r.respawn()
	r.observe(playerTurn("north", &sdk.Observation{Way: wayOf("north"), Outcome: sdk.Died}))
	r.wantEdge(yard, "north", sdk.Walked, hall, "")
}

func TestADeathAfterARefusalIsNoFatalEdge(t *testing.T) {
	r := newRig(t, house())
	yard := r.walk("west")
	r.observe(playerTurn("up", &sdk.Observation{Way: wayOf("up"), Outcome: sdk.Died, Text: noWay + "\nThe troll strikes."}))
	r.wantEdge(yard, "up", sdk.Blocked, "", noWay)
}

func TestADoorDoesNotSplitAPlace(t *testing.T) {
	for _, reply := range []string{"The hatch is shut.", noWay} {
		r := newRig(t, house())
		r.feelWalls()
		r.world[1].shut["down"] = reply
		hall := r.walk("north", "down")
		r.walk("south", "east", "northwest")
		clear(r.world[1].shut)
		r.do("open hatch", sdk.EffectChanged)
		cellar := r.walk("down")
		r.respawn()
		r.world[1].shut["down"] = reply
		r.walk("north", "down")

		r.wantNames("Yard", "Hall", "Shed", "Cellar")
		r.wantEdge(hall, "down", sdk.Walked, cellar, reply)
	}
}

func TestAPlaceKeepsItsIDWhenItsDescriptionChanges(t *testing.T) {
	r := newRig(t, house())
	hall := r.walk("north")
	r.world[1].description = "Smoke fills it."
	if r.do("light fire", sdk.EffectChanged) != hall || r.walk("south", "east", "northwest") != hall {
		t.Errorf("a change seen on the spot made a new place")
	}
	r.world[1].description = "Ashes are all that is left."
	if r.walk("south", "north") != hall {
		t.Errorf("a change seen by a known edge made a new place")
	}
	r.world[1].description = ""
	if r.walk("down", "up") != hall {
		t.Errorf("a missing description made a new place")
	}
}

func TestAVariantMetByANewEdgeIsFoldedIn(t *testing.T) {
	r := newRig(t, house())
	hall := r.walk("north")
	r.walk("south", "east")
	r.world[1].description = "A long hall with a hole in its floor."
	variant := r.walk("northwest")
	r.walk("south")
	r.wrapUp()
	if r.root.Map.Resolve(variant) != hall {
		t.Errorf("%s wasn't folded into %s", variant, hall)
	}
	r.wantNames("Yard", "Hall", "Shed")
}

func TestDarkPlacesMergeOnceSeenLit(t *testing.T) {
	r := newRig(t, house())
	r.world[3].dark = true
	byHall := r.walk("north", "down")
	r.respawn()
	byShed := r.walk("east", "down")
	r.wantNames("Yard", "Hall", "Darkness", "Shed", "Darkness 2")

	r.lit = true
	r.do("light lamp", sdk.EffectChanged)
	cellar := r.walk("up", "down")
	r.wantNames("Yard", "Hall", "Shed", "Cellar")
	if m := r.root.Map; m.Resolve(byHall) != cellar || m.Resolve(byShed) != cellar {
		t.Errorf("%s and %s aren't both %s", byHall, byShed, cellar)
	}
	r.lit = false
	if r.do("douse lamp", sdk.EffectChanged) != cellar || r.walk("up", "down") != cellar {
		t.Errorf("darkness lost a known place")
	}
}

func TestDarknessAcrossAPassageIsFoldedIn(t *testing.T) {
	r := newRig(t, house())
	r.world[3].dark = true
	dark := r.walk("north", "down")
	r.respawn()
	r.lit = true
	cellar := r.walk("east", "down")
	r.walk("up")
	if r.wrapUp(); r.root.Map.Resolve(dark) != cellar {
		t.Errorf("%s wasn't folded into %s", dark, cellar)
	}
}

func TestLightMendsAWrongGuessMadeInTheDark(t *testing.T) {
	r := newRig(t, build("Ledge|A chute.|south 1", "Pit|Sand.|north 2", "Crypt|Bones.|south 1"))
	r.world[2].dark = true
	ledge, pit := r.walk(), r.walk("south")
	r.walk("north", "east", "south")
	r.lit = true
	crypt := r.walk("north")

	r.wantNames("Ledge", "Pit", "Crypt")
	r.wantEdge(pit, "north", sdk.Walked, crypt, "")
	r.wantEdge(crypt, "east", sdk.Blocked, "", noWay)
	if e := r.edge(ledge, "east"); e != nil {
		t.Errorf("the ledge kept %v, which was learned in the crypt", e)
	}
}

func TestStepsThatGoAstraySplitNothing(t *testing.T) {
	r := newRig(t, house())
	r.explore(20)
	hall := r.walk("east", "northwest")
	for _, astray := range []struct {
		way string
		to  int
	}{{"west", 3}, {"north", 4}, {"down", 3}, {"east", 1}} {
		r.at = astray.to
		r.observe(playerTurn(astray.way, &sdk.Observation{Way: wayOf(astray.way), Effect: sdk.EffectMoved, Scene: r.scene()}))
	}
	if problem := r.mismatch(); problem != "" || r.place != hall {
		t.Errorf("ended in %s, want %s; %s", r.place, hall, problem)
	}
}

func TestAContradictionSplitsAPlace(t *testing.T) {
	r := newRig(t, build(
		"Road|Dust.|north 1|south 2",
		"Forest|Trees.|east 3",
		"Forest|Trees.|east 4|up 0",
		"Lake|Water.", "Hill|Stones.",
	))
	road, first, lake := r.walk(), r.walk("north"), r.walk("east")
	r.respawn()
	r.walk("south", "up")
	if r.walk("south") != first {
		t.Fatalf("the second forest was told apart with no evidence")
	}
	hill := r.walk("east")
	r.wrapUp()

	second := r.edge(road, "south").To
	r.wantNames("Road", "Forest", "Lake", "Forest 2", "Hill")
	r.wantEdge(first, "east", sdk.Walked, lake, "")
	r.wantEdge(second, "east", sdk.Walked, hill, "")
	r.wantEdge(second, "up", sdk.Walked, road, "")
	if e := r.edge(first, "up"); e != nil {
		t.Errorf("the first forest kept %v, which was learned in the second", e)
	}
}

func TestARoomWithRandomExitsStaysOnePlace(t *testing.T) {
	r := newRig(t, build(
		"North Room|Blue.|south 3", "East Room|Red.|west 3", "West Room|Green.|east 3",
		"Carousel|It whirls.",
	))
	for i := range 60 {
		for way := range r.world[r.at].exits {
			r.walk(way)
		}
		way := bearings[i%4]
		r.world[3].exits[way] = (i*i/7 + i/5) % 3
		r.walk(way)
		if i%10 == 9 {
			r.respawn()
		}
	}
	r.wrapUp()
	if m := r.root.Map; m.Len() != 4 || !r.edge(r.walk("south"), "north").Varies {
		t.Errorf("got %v, want four places and an edge that varies", m.Places())
	}
}

func TestARoomThatMostlyLeadsBackToItselfIsOnePlace(t *testing.T) {
	r := newRig(t, build("Forest|Trees.|east 0", "Road|Dust.|north 0"))
	r.take("coin")
	r.drop("coin")
	for i := range 40 {
		r.world[0].exits["south"] = r.random.IntN(3) / 2
		if r.walk("east", "south"); r.at == 1 {
			r.walk("north")
		}
		r.walk(slices.Repeat([]string{"east"}, i%4)...)
	}
	r.wrapUp()
	r.wantNames("Forest", "Road")
	if r.start(true); !r.edge(r.walk("east", "east"), "south").GetVaries() || r.root.Map.Len() != 2 {
		t.Errorf("got %v, and south is %v", r.root.Map.Places(), r.edge(r.place, "south"))
	}
}

func TestABlindWalkMakesFewPlacesUntilItLeadsSomewhere(t *testing.T) {
	var lines []string
	for i := range 3 * mostTwins {
		lines = append(lines, fmt.Sprintf("Desert|Sand.|north %d", i+1))
	}
	r := newRig(t, build(append(lines, "Oasis|Palms.")...))
	for range 3*mostTwins - 1 {
		if r.walk("north"); r.root.Map.Len() > 2*mostTwins+2 {
			t.Fatalf("a blind walk has made %d places", r.root.Map.Len())
		}
	}
	if p := r.root.Map.Place(r.place); !p.Unsure {
		t.Errorf("is sure of %v", p)
	}
	r.walk("north")
	r.respawn()
	if problem := r.mismatch(); problem != "" {
		t.Errorf("the way to the oasis is lost: %s", problem)
	}
}

func TestBeingCarriedOffDoesNotLitterTheMap(t *testing.T) {
	r := newRig(t, house())
	yard := r.place
	for i := range 10 {
		r.at = 4
		r.do(fmt.Sprint("rub thing ", i), sdk.EffectMoved)
		r.respawn()
	}
	if edges := r.root.Map.Edges(yard); len(edges) != mostByways {
		t.Errorf("ten actions left the edges %v", edges)
	}
	r.do("rub thing 0", sdk.EffectShown)
	if e := r.edge(yard, "rub thing 0"); e != nil {
		t.Errorf("%v outlived the proof that its action doesn't move", e)
	}
}

func TestTheCuesOfAGroupComeFromItsLastTurn(t *testing.T) {
	r := newRig(t, house())
	yard, before := r.walk(), r.scene()
	r.at = 1
	places := r.observe(
		playerTurn("n", &sdk.Observation{Way: wayOf("north"), Effect: sdk.EffectNone, Scene: before}),
		&sdk.Turn{Actor: sdk.ByDomain, Action: &sdk.Action{Name: "look"}, Observation: &sdk.Observation{Effect: sdk.EffectMoved, Scene: r.scene()}},
		&sdk.Turn{Actor: sdk.ByRoot, Action: &sdk.Action{Name: "south"}, Observation: &sdk.Observation{Effect: sdk.EffectNone, Scene: r.scene()}},
	)
	if hall := r.place; hall == yard || !slices.Equal(places, []string{hall, hall, hall}) {
		t.Errorf("got the places %q", places)
	}
	r.wantEdge(yard, "north", sdk.Walked, r.place, "")
}

func TestASceneAloneIsEnough(t *testing.T) {
	r := newRig(t, build("|You are on a beach. Waves break.", "|You are on a beach. Gulls cry over rocks and wrack."))
	first := r.place
	r.at = 1
	r.wantEdge(first, "stroll", sdk.Walked, r.do("stroll", sdk.EffectUnknown), "")
	r.wantNames("You are on a beach", "You are on a beach 2")
}

func TestThePlaceOutlivesARestart(t *testing.T) {
	r := newRig(t, build("Gate|Iron.|north 1", "Maze|Alike.|north 2", "Maze|Alike.|west 0"))
	gate, deep := r.walk(), r.walk("north", "north")
	r.wrapUp()
	r.restart()
	if r.start(true); r.place != deep {
		t.Errorf("a run carried on in %q, want %s", r.place, deep)
	}

	r.restart()
	if place := r.do("wait", sdk.EffectNone); place != "" {
		t.Errorf("claimed to be in %s, which the look can't tell", place)
	}
	if place := r.walk("west"); place != gate || r.root.Map.Len() != 3 {
		t.Errorf("came out in %q of %d places, want %s of 3", place, r.root.Map.Len(), gate)
	}
}

func TestARunCutByACrashIsWrappedUp(t *testing.T) {
	r := newRig(t, house())
	hall := r.walk("north")
	r.walk("south", "east")
	r.world[1].description = "A long hall with a hole in its floor."
	again := r.walk("northwest")
	r.walk("south")
	r.restart()
	if resp := r.wrapUp(); r.root.Map.Resolve(again) != hall || resp.Summary != "places: 3, new: 3, merged: 1" {
		t.Errorf("%s wasn't folded into %s: %s", again, hall, resp.Summary)
	}
}

func TestADarkRoomThatIsClimbedIntoIsNotTakenForTheLastOne(t *testing.T) {
	r := newRig(t, build("Kitchen|Pots.", "Attic|Dust."))
	r.at = 1
	r.observe(playerTurn("climb stairs", &sdk.Observation{Effect: sdk.EffectMoved, Scene: &sdk.Scene{Title: "Attic", Dark: true}}))
	r.do("light lamp", sdk.EffectChanged)
	r.wantNames("Kitchen", "Attic")
}
