package grade_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cairn/cairn/explorer/internal/grade"
	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// journal reads turns spelled "action room place". Rooms whose ids begin with M look alike.
// The action "-" is an opening, "die" a death, "barred" the root's turn and "look" the domain's.
func journal(turns string) []*pb.Played {
	var run []*pb.Played
	for turn := range strings.SplitSeq(turns, ",") {
		f := strings.Fields(turn)
		t := &sdk.Turn{Actor: sdk.ByPlayer, Action: &sdk.Action{Name: "go " + f[0]}, Place: f[2], Observation: &sdk.Observation{
			Scene: &sdk.Scene{Title: f[1][:1], Description: "Rock."}, Way: &sdk.Way{Action: &sdk.Action{Name: f[0]}},
		}}
		switch f[0] {
		case "die":
			t.Observation.Outcome = sdk.Died
		case "barred":
			t.Actor = sdk.ByRoot
		case "look":
			t.Actor = sdk.ByDomain
		}
		run = append(run, &pb.Played{Turn: t, Unseen: &sdk.Unseen{Room: f[1]}})
	}
	return run
}

// chart reads places, and walked edges spelled "from action to", with "varies" after if they do.
// The place "vague" is, and "x=y" is a merge.
func chart(places, edges string) *sdk.Map {
	state := sdk.NewState()
	for id := range strings.FieldsSeq(places) {
		if place, into, ok := strings.Cut(id, "="); ok {
			state.Apply(sdk.Put(&sdk.Merge{Place: place, Into: into}))
		} else {
			state.Apply(sdk.Put(&sdk.Place{Id: id, Name: id, Vague: id == "vague"}))
		}
	}
	for edge := range strings.SplitSeq(edges, ",") {
		f := strings.Fields(edge)
		state.Apply(sdk.Put(&sdk.Edge{From: f[0], Action: &sdk.Action{Name: f[1]}, To: f[2], State: sdk.Walked, Varies: len(f) > 3}))
	}
	return state.Map
}

func TestFigures(t *testing.T) {
	for _, c := range []struct {
		name, turns, places, edges string
		plain, mazes               grade.Part
		found                      int
	}{
		{
			name: "a true map", turns: "- A a, n B b, s A a, e C c", places: "a b c", edges: "a n b, b s a, a e c",
			plain: grade.Part{Edges: 3, RightEdges: 3, Places: 3}, found: 3,
		}, {
			name: "an edge to the wrong place", turns: "- A a, n B b, s A a, e C c", places: "a b c", edges: "a n c, b s a",
			plain: grade.Part{Edges: 2, RightEdges: 1, Places: 3}, found: 3,
		}, {
			name: "an edge never walked", turns: "- A a, n B b", places: "a b", edges: "a n b, b s a",
			plain: grade.Part{Edges: 2, RightEdges: 1, Places: 2}, found: 2,
		}, {
			name: "a refusal drawn as a loop", turns: "- A a, n A a", places: "a", edges: "a n a",
			plain: grade.Part{Edges: 1, Places: 1}, found: 1,
		}, {
			name: "a random edge drawn as sure", turns: "- A a, n B b, s A a, n C c", places: "a b c", edges: "a n b",
			plain: grade.Part{Edges: 1, Places: 3}, found: 3,
		}, {
			name: "a random edge drawn as such", turns: "- A a, n B b, s A a, n C c", places: "a b c", edges: "a n b varies",
			plain: grade.Part{Edges: 1, RightEdges: 1, Places: 3}, found: 3,
		}, {
			name: "two rooms in one place", turns: "- A a, n B b, w B b, s A a, e C b", places: "a b", edges: "a n b, a e b",
			plain: grade.Part{Edges: 2, RightEdges: 1, Places: 2, Merged: 1}, found: 2,
		}, {
			name: "a merge that was mended", turns: "- A a, n B b, w B b, s A a, e C b, w A a, e C c", places: "a b c", edges: "a n b, a e c",
			plain: grade.Part{Edges: 2, RightEdges: 2, Places: 3}, found: 3,
		}, {
			name: "a mend that left the id with the rarer room", turns: "- A a, n B b, s A a, e C b, e C b, w A a, e C c", places: "a b c", edges: "a n b, a e c",
			plain: grade.Part{Edges: 2, RightEdges: 2, Places: 3}, found: 3,
		}, {
			name: "a merge that an edge keeps", turns: "- A a, n B b, w B b, s A a, e C b, w A a, u C c", places: "a b c", edges: "a e b, a u c",
			plain: grade.Part{Edges: 2, RightEdges: 1, Places: 3, Merged: 1}, found: 3,
		}, {
			name: "one room in two places", turns: "- A a, n B b, s A c", places: "a b c", edges: "a n b, b s c",
			plain: grade.Part{Edges: 2, RightEdges: 2, Places: 3, Split: 1}, found: 2,
		}, {
			name: "a split that was mended", turns: "- A a, n B b, s A c", places: "a b c=a", edges: "a n b, b s a",
			plain: grade.Part{Edges: 2, RightEdges: 2, Places: 2}, found: 2,
		}, {
			name: "a made-up place", turns: "- A a, n B b", places: "a b c", edges: "a n b, a e c",
			plain: grade.Part{Edges: 2, RightEdges: 1, Places: 3, Unfounded: 1}, found: 2,
		}, {
			name: "a vague place earns nothing", turns: "- A a, n B vague", places: "a vague", edges: "a n vague",
			plain: grade.Part{Edges: 1, Places: 2, Split: 1}, found: 1,
		}, {
			name: "a maze is apart", turns: "- A a, n M1 m, e M2 m, s B b", places: "a m b", edges: "a n m, m e m, m s b",
			plain: grade.Part{Places: 2}, mazes: grade.Part{Edges: 3, RightEdges: 1, Places: 1, Merged: 1}, found: 3,
		}, {
			name: "only the last turn of a group counts", turns: "- A a, barred Z a, n A b, look B b, die C b", places: "a b", edges: "a n b",
			plain: grade.Part{Edges: 1, RightEdges: 1, Places: 2}, found: 2,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			truth := grade.New(chart(c.places, c.edges))
			truth.Add(journal(c.turns))
			r := truth.Report()
			if diff := cmp.Diff([]any{c.plain, c.mazes, c.found}, []any{r.Plain, r.Mazes, r.Found}); diff != "" {
				t.Errorf("plain, mazes and rooms found (-want +got):\n%s", diff)
			}
			wrong := 0
			for _, p := range []grade.Part{r.Plain, r.Mazes} {
				wrong += p.Edges - p.RightEdges + p.WrongPlaces()
			}
			if len(r.Faults) != wrong {
				t.Errorf("%d things are wrong, and the faults are %v", wrong, r.Faults)
			}
		})
	}
}

func TestDarknessMakesNoMazeOfRoomsSeenLit(t *testing.T) {
	run := journal("- A a, n B b, s A a, n B b")
	run[2].Turn.Observation.Scene, run[3].Turn.Observation.Scene = &sdk.Scene{Dark: true}, &sdk.Scene{Dark: true}
	truth := grade.New(chart("a b", "a n b"))
	truth.Add(run)
	if r := truth.Report(); r.Mazes.Places != 0 || r.Plain.Places != 2 {
		t.Errorf("got %+v", r.Figures)
	}
}

func TestAPlaceWithNoRoomIDIsLeftOutAndCounted(t *testing.T) {
	run := journal("- A a, n B b, s A a")
	run[1].Unseen = nil
	truth := grade.New(chart("a b", "a n b, b s a"))
	truth.Add(run)
	if r := truth.Report(); r.Ungraded != 1 || r.Plain != (grade.Part{Places: 1}) {
		t.Errorf("got %+v", r.Figures)
	}
}

func TestATotalSetsRoomsFoundOnlyAgainstKnownReach(t *testing.T) {
	var total grade.Figures
	for _, reachable := range []uint32{8, 0} {
		run := journal("- A a, n B b, e C b, w B b")
		run[0].Unseen.ReachableRooms = reachable
		truth := grade.New(chart("a b", "a n b"))
		truth.Add(run)
		total.Add(truth.Report().Figures)
	}
	want := grade.Figures{
		Plain:   grade.Part{Edges: 2, RightEdges: 2, Places: 4, Merged: 2},
		Entered: 6, Found: 4, Reachable: 8, FoundOfReachable: 2, Turns: 8, Placed: 6,
	}
	if diff := cmp.Diff(want, total); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
