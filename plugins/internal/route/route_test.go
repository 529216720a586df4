package route_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/cairn/cairn/plugins/internal/route"
	"github.com/cairn/cairn/plugins/sdk"
)

func edge(from, action, to string, state sdk.EdgeState) *sdk.Edit {
	return sdk.Put(&sdk.Edge{From: from, Action: &sdk.Action{Name: action}, To: to, State: state})
}

func house() *sdk.State {
	s := sdk.NewState()
	for _, id := range []string{"hall", "stairs", "attic", "garden"} {
		s.Apply(sdk.Put(&sdk.Place{Id: id, Scenes: []*sdk.Scene{{Title: id}}}))
	}
	s.Apply(sdk.Put(&sdk.Place{Id: "attic", Scenes: []*sdk.Scene{{Dark: true}, {Title: "attic"}}}),
		edge("hall", "north", "stairs", sdk.Walked), edge("stairs", "up", "attic", sdk.Walked),
		edge("hall", "up", "attic", sdk.Seen), edge("hall", "out", "garden", sdk.Fatal), edge("stairs", "out", "garden", sdk.Blocked))
	return s
}

func TestOnlyWalkedEdgesCount(t *testing.T) {
	m := house().Map
	if diff := cmp.Diff(map[string]int{"hall": 0, "stairs": 1, "attic": 2}, route.Distances(m, "hall")); diff != "" {
		t.Error(diff)
	}
	for _, ends := range [][2]string{{"hall", "garden"}, {"attic", "hall"}, {"nowhere", "nowhere"}} {
		if edges, found := route.Find(m, ends[0], ends[1]); found {
			t.Errorf("found %v for %v", edges, ends)
		}
	}
}

func TestMergedIDsStillWork(t *testing.T) {
	s := house()
	s.Apply(sdk.Put(&sdk.Merge{Place: "loft", Into: "attic"}), sdk.Put(&sdk.Merge{Place: "lobby", Into: "hall"}))
	if edges, _ := route.Find(s.Map, "lobby", "loft"); len(edges) != 2 {
		t.Errorf("got %v, want two edges", edges)
	}
}

func TestStepsStopWhereTheRouteGoesWrong(t *testing.T) {
	m := house().Map
	edges, _ := route.Find(m, "hall", "attic")
	steps := route.Steps(m, edges)
	for _, c := range []struct {
		step      int
		title     string
		effect    sdk.Effect
		surprised bool
	}{
		{0, "stairs", sdk.EffectMoved, false}, {0, "cellar", sdk.EffectMoved, true}, {0, "stairs", sdk.EffectNone, true},
		{1, "", sdk.EffectMoved, false}, {1, "attic", sdk.EffectUnknown, false},
	} {
		if got := sdk.Surprised(steps[c.step], &sdk.Observation{Scene: &sdk.Scene{Title: c.title}, Effect: c.effect}); got != c.surprised {
			t.Errorf("%+v: surprised = %v", c, got)
		}
	}
}

func TestRoutesAreConnectedAndShortest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, id := sdk.NewState(), rapid.SampledFrom([]string{"a", "b", "c", "d", "e", "f"})
		for _, id := range "abcdef" {
			s.Apply(sdk.Put(&sdk.Place{Id: string(id)}))
		}
		for i := range rapid.IntRange(0, 14).Draw(t, "edges") {
			s.Apply(edge(id.Draw(t, "from"), fmt.Sprint(i), id.Draw(t, "to"), sdk.Walked))
		}
		distances := route.Distances(s.Map, "a")
		for to, distance := range distances {
			for _, e := range s.Map.Edges(to) {
				if next, ok := distances[e.To]; !ok || next > distance+1 {
					t.Fatalf("%v beats the distances %v", e, distances)
				}
			}
			edges, found := route.Find(s.Map, "a", to)
			at := "a"
			for _, e := range edges {
				if e.From != at {
					t.Fatalf("the route %v is broken", edges)
				}
				at = e.To
			}
			if !found || at != to || len(edges) != distance {
				t.Fatalf("the route to %s is %v, and its distance %d", to, edges, distance)
			}
		}
	})
}
