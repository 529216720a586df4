package cli

import (
	"testing"

	"github.com/cairn/cairn/explorer/internal/view"
	"github.com/cairn/cairn/plugins/sdk"
)

func TestCuesAreShownALineEach(t *testing.T) {
	got := cuesText(&sdk.Observation{
		Text: "Prose.", Offers: sdk.Offers("wait"), Scene: &sdk.Scene{Title: "Hall", Dark: true}, Carried: []string{"lamp"},
		Score: new(int64(0)), Effect: sdk.EffectMoved, Reward: new(-0.5),
		Links: []*sdk.Way{{Action: &sdk.Action{Name: "n"}, Bearing: "north"}, {Action: &sdk.Action{Name: "climb"}}},
		Board: &sdk.Board{Grids: []*sdk.Grid{{}}, Fresh: true},
	})
	want := `scene:
  title: "Hall"
  dark: true
carried: "lamp"
score: 0
effect: moved
links:
  action: n, bearing: "north"
  action: climb
reward: -0.5
board:
  fresh: true`
	if got != want {
		t.Errorf("got:\n%s", got)
	}
	if got := cuesText(&sdk.Observation{Text: "Prose."}); got != "The turn had no cues." {
		t.Error(got)
	}
}

func TestTheNotebookCountsItsOwnLessonsAsASessionDoes(t *testing.T) {
	own, foreign, retired := view.Lesson{}, view.Lesson{Origin: "caves7"}, view.Lesson{Origin: "caves7", Standing: "retired"}
	for want, lessons := range map[string][]view.Lesson{
		"1 lesson":                           {own},
		"0 lessons, and 2 from other worlds": {foreign, foreign},
		"2 lessons, and 1 from other worlds, and 1 retired": {own, own, foreign, retired},
	} {
		if got := lessonsText(lessons, explorersWords); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
