package scout_test

import (
	"fmt"
	"testing"
)

// misty has a room that the map keeper can never place.
func misty(t *testing.T, more ...rule) *world {
	w := newWorld(t, duds("a", 600, 0.1), passages("a", "mist"), more)
	w.lost = "mist"
	return w
}

func TestStopsReturningToAPlaceThatIsAlwaysWithdrawn(t *testing.T) {
	w := misty(t)
	w.play(200, 10)
	if lived, _ := w.play(300, 10); count(lived, "a: on") > 10 {
		t.Errorf("it went back %d times in 300 turns", count(lived, "a: on"))
	}
}

func TestTakesWhatLiesInAMazeBeforeSurveyingIt(t *testing.T) {
	w := misty(t, rule{in: "mist", do: "take gold", gets: "gold", points: 10, rank: 0.9})
	if lived := w.run(2); w.score != 10 {
		t.Errorf("it left the gold: %q", lived)
	}
}

func TestGoesBackIntoTheDarkWithALight(t *testing.T) {
	w := newWorld(t, passages("a", "b", "c", "d"), duds("d", 400, 0.2), []rule{
		{in: "a", do: "down", to: "cellar", rank: 1},
		{in: "cellar", do: "up", to: "a"},
		{in: "cellar", do: "take gold", gets: "gold", points: 10},
		{in: "d", do: "take lamp", gets: "lamp (lit)", rank: 0.9},
	})
	w.dark = "cellar"
	if lived := w.run(30); w.score != 10 || lived[0] != "a: down" {
		t.Errorf("it has %d points after %q", w.score, lived)
	}
}

func TestTriesAWayThatVariesUntilItComesOutRight(t *testing.T) {
	w := newWorld(t, []rule{
		{in: "hub", do: "spin", to: "z", or: []string{"w", "x", "y"}},
		{in: "w", do: "back", to: "hub"}, {in: "x", do: "back", to: "hub"}, {in: "y", do: "back", to: "hub"},
	}, duds("z", 1000, 0.5))
	w.ground.Repeatable = false
	w.play(500, 50)
	arrived := 0
	for range 20 {
		if w.run(30); w.room == "z" {
			arrived++
		}
	}
	if arrived < 18 {
		t.Errorf("%d lives of 20 got to where there is most to try", arrived)
	}
}

func TestRepeatsADeedWhileItsAnswerChanges(t *testing.T) {
	w := newWorld(t, duds("a", 400, 0.3), []rule{{in: "a", do: "dig", strokes: 4, points: 10, rank: 0.9}})
	if lived := w.run(8); w.score != 10 || count(lived, "a: dig") > 6 {
		t.Errorf("it has %d points after %q", w.score, lived)
	}
}

func TestTriesEveryWayOutBeforeTheLongShots(t *testing.T) {
	const rooms, ways = 8, 6
	var rules []rule
	for room := range rooms {
		in := fmt.Sprint("r", room)
		for way := range ways {
			r := rule{in: in, do: fmt.Sprint("way", way), to: fmt.Sprint("r", room+1), rank: 0.4}
			if way != room%ways {
				r.needs = "never"
			}
			rules = append(rules, r)
		}
		rules = append(rules, duds(in, 30, 0.45)...)
	}
	w := newWorld(t, rules)
	if lived := w.run(rooms * ways); w.room != fmt.Sprint("r", rooms) {
		t.Errorf("it got to %s by %q", w.room, lived)
	}
}

func TestGivesUpAPlaceThatAWayNoLongerLeadsTo(t *testing.T) {
	w := newWorld(t, []rule{{in: "hub", do: "spin", to: "x", or: []string{"z"}}, {in: "x", do: "back", to: "hub"}}, duds("hub", 600, 0.1), duds("z", 600, 0.5))
	w.ground.Repeatable = false
	w.play(200, 20)
	w.rules[0].or = []string{"x"}
	w.play(200, 40)
	if lived, _ := w.play(200, 40); count(lived, "hub: spin") > 20 {
		t.Errorf("it spun %d times", count(lived, "hub: spin"))
	}
}
