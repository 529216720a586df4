package roam

import (
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

func never() bool { return false }

func TestItFindsARestingPointThatIsOutOfSight(t *testing.T) {
	newGround(t, `
		##############
		#............#
		#............#
		#...######...#
		#...#....#...#
		#...#.R......#
		#.S.#........#
		##############`).mustRest()
}

func TestItCrossesABridgeWithoutFalling(t *testing.T) {
	newGround(t, `
		~~~~~~~~~~~~~~~~
		~.....~~~~~....~
		~..............~
		~..............~
		~.....~~~~~....~
		~.....~~~~~..R.~
		~..S..~~~~~....~
		~~~~~~~~~~~~~~~~`).mustRest()
}

func TestItTrustsWhatItSeesOverTheMap(t *testing.T) {
	g := newGround(t, `
		#####
		#.R.#
		#...#
		#...#
		#...#
		#.S.#
		#####`)
	g.mustRest()
	// The way is now cut, and the look says so; but the map keeps what it first had.
	g.rows[3], g.rested = []byte("#~~~#"), false
	g.stale = true
	g.scout.(sdk.Loader).Load(g.state)
	g.run(func() bool { return len(g.taken) == 60 })
	if !slices.Contains(g.taken, "walk") || g.rested {
		t.Errorf("it took %v", g.taken)
	}
}

func TestItTriesWallsAndGoesThroughOneThatOpens(t *testing.T) {
	newGround(t, `
		###########
		#....#....#
		#....D....#
		#....D..R.#
		#.S..D....#
		###########`).mustRest()
}

const cell = `
	#######
	#.....#
	#.....#
	#.....#
	#..S..#
	#######`

func TestItIsStuckWhenAllIsSeenAndTried(t *testing.T) {
	g := newGround(t, cell)
	if ending := g.run(never); ending.Outcome != sdk.Stuck || !slices.Contains(g.taken, "use") {
		t.Errorf("it took %v, and ended with %v", g.taken, ending)
	}
}

func TestTriedWallsOutliveItsProcess(t *testing.T) {
	g := newGround(t, cell)
	// With the map whole, only its memory can make one new scout differ from the next.
	g.run(never)
	firstTry := func() point {
		g.scout = New()
		g.scout.(sdk.Loader).Load(g.state)
		g.run(func() bool { return slices.Contains(g.taken, "use") })
		if _, err := g.scout.Choose(t.Context(), &sdk.ChooseRequest{Over: true}); err != nil {
			t.Fatal(err)
		}
		return along(g.pose, 0, 1)
	}
	before, now := firstTry(), firstTry()
	if before.to(now) < 1 {
		t.Errorf("it tried the wall at %v, and then at %v", before, now)
	}
}

func TestItWaitsForAnEnemysSwingAndThenPasses(t *testing.T) {
	g := newGround(t, `
		#####
		#.R.#
		#...#
		#E..#
		#...#
		#...#
		#...#
		#...#
		#...#
		#.S.#
		#####`)
	enemy, waits := g.find('E'), 0
	g.landmarks = func() []*sdk.Landmark {
		if len(g.taken) > 0 && g.taken[len(g.taken)-1] == "wait" {
			waits++
		}
		bearing, distance := sdk.Toward(g.pose, enemy.x, enemy.y)
		// It swings once the scout has waited three times.
		if distance < tuning.armsLength && waits < 4 {
			t.Fatalf("it came within reach before the swing, by %v", g.taken)
		}
		return []*sdk.Landmark{{Feature: sdk.FeatureEnemy, Bearing: float32(bearing), Distance: float32(distance), Threatening: waits == 3}}
	}
	g.mustRest()
	if waits != 4 {
		t.Errorf("it waited %d times, and the swing was over after 4", waits)
	}
}

func TestItLearnsAnEnemysReachFromAHit(t *testing.T) {
	const reach = 5
	g := newGround(t, "##### #.R.# #...# #E..# "+strings.Repeat("#...# ", 9)+"#.S.# #####")
	enemy, waits, hits := g.find('E'), 0, 0
	waited := func() bool { return len(g.taken) > 0 && g.taken[len(g.taken)-1] == "wait" }
	g.landmarks = func() []*sdk.Landmark {
		if waited() {
			waits++
		}
		bearing, distance := sdk.Toward(g.pose, enemy.x, enemy.y)
		// It strikes once at whoever comes in reach before the third wait, and swings at that wait.
		g.hit = hits == 0 && waits < 3 && distance < reach
		if g.hit {
			hits++
		}
		return []*sdk.Landmark{{Feature: sdk.FeatureEnemy, Bearing: float32(bearing), Distance: float32(distance), Threatening: waits == 3}}
	}
	firstWait := func() float64 {
		g.scout, waits, hits = New(), 0, 0
		g.scout.(sdk.Loader).Load(g.state)
		g.run(waited)
		if _, err := g.scout.Choose(t.Context(), &sdk.ChooseRequest{Over: true}); err != nil {
			t.Fatal(err)
		}
		return positionOf(g.pose).to(enemy)
	}
	for range 3 {
		firstWait()
	}
	if far := firstWait(); far < reach || hits > 0 {
		t.Errorf("in its fourth life it waited %.1f m off, and was hit %d times", far, hits)
	}
}

func TestTheCoachNamesAPlaceOrAnAction(t *testing.T) {
	g := newGround(t, `
		###########
		#.........#
		#.........#
		#....S....#
		#.........#
		#W........#
		###########`)
	g.run(never)
	well := g.find('W')
	g.state.Apply(sdk.Put(&sdk.Place{Id: "well", Name: "The Well", Site: &sdk.Site{X: float32(well.x), Y: float32(well.y)}}))
	g.run(func() bool { return positionOf(g.pose).to(well) < 1 }, "Go to the well")
	if len(g.taken) > 10 || slices.Contains(g.taken, "use") {
		t.Errorf("it went to the well by %v", g.taken)
	}
	g.run(func() bool { return len(g.taken) == 1 }, "jump")
	if g.taken[0] != "jump" {
		t.Errorf("told to jump, it took %v", g.taken)
	}
}

func TestItEndsARunThatItCannotPlay(t *testing.T) {
	for want, turn := range map[sdk.Outcome]*sdk.Turn{
		sdk.Lost:  {Observation: &sdk.Observation{Field: &sdk.Field{}, Offers: offers}},
		sdk.Stuck: {Observation: &sdk.Observation{Field: &sdk.Field{}, Offers: offers[:2]}, Pose: &sdk.Pose{}},
	} {
		choice, err := New().Choose(t.Context(), &sdk.ChooseRequest{Opening: &sdk.Opening{}, Turns: []*sdk.Turn{turn}})
		if err != nil || choice.Ending.GetOutcome() != want || !choice.Respawn {
			t.Errorf("got %v, %v; want %v", choice, err, want)
		}
	}
}

func TestItDoesNotGoBackToARestingPointThatTheMapHasMoved(t *testing.T) {
	g := newGround(t, cell)
	s := g.scout.(*scout)
	rest := &sdk.Place{Id: "rest", Site: &sdk.Site{Feature: sdk.FeatureRest}}
	g.state.Apply(sdk.Put(rest))
	s.live(&sdk.Turn{Place: rest.Id, Pose: &sdk.Pose{}, Observation: &sdk.Observation{Field: &sdk.Field{Rested: true}}})
	g.state.Apply(sdk.Put(&sdk.Place{Id: rest.Id, Site: &sdk.Site{X: 12, Feature: sdk.FeatureRest}}))
	if !s.hasRested(point{12, 0}) || s.hasRested(point{30, 0}) {
		t.Error("it should know the resting point where the map now has it, and no other")
	}
}

func TestItWaitsForAnEnemyThatTheMapHasTooNear(t *testing.T) {
	s := &scout{pose: &sdk.Pose{}, hands: handsFor(offers), enemies: []point{{0, 1}}}
	s.field = &sdk.Field{Landmarks: []*sdk.Landmark{{Feature: sdk.FeatureEnemy, Distance: 3}}}
	if !s.intoReach(1.5) {
		t.Error("it would walk into the reach of an enemy that it sees")
	}
}

func TestItSaysWhyItTurnsBack(t *testing.T) {
	hall := strings.Repeat("#.......# ", 26)
	g := newGround(t, "######### "+hall+"#...S...# "+hall+"#########")
	// With nothing to try walls with, it leaves a dead end at once.
	g.offers = offers[1:]
	g.run(func() bool { return len(g.said) > 0 })
	if len(g.said) == 0 || !strings.Contains(g.said[0], "no way onward") {
		t.Errorf("at the dead end it said %q", g.said)
	}
}
