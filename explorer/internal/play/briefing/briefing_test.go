package briefing

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cairn/cairn/explorer/internal/knowledge/amend"
	"github.com/cairn/cairn/plugins/sdk"
)

// hub is a place with so many ways out and lessons, all wordy.
func hub(n int) *sdk.State {
	s, words := sdk.NewState(), strings.Repeat("é long ", 200)
	s.Apply(sdk.Put(&sdk.Place{Id: "hub", Name: "Hub"}), sdk.Put(&sdk.Suggestion{Text: "dig"}))
	for i := range n {
		id := fmt.Sprintf("%04d", i)
		s.Apply(
			sdk.Put(&sdk.Place{Id: id, Name: id + words}),
			sdk.Put(&sdk.Edge{From: "hub", Action: &sdk.Action{Name: id + words}, To: id, State: sdk.EdgeState(1 + i%4)}),
			sdk.Put(&sdk.Lesson{Id: id, Text: "lesson " + id + words, Place: []string{"hub", "", id}[i%3], Weight: float32(i) / float32(n)}))
	}
	return s
}

func TestABriefingDoesNotGrowWithWhatIsKnown(t *testing.T) {
	small, large := At(hub(100), Occasion{Place: "hub"}), At(hub(3000), Occasion{Place: "hub"})
	if n := strings.Count(large.Text, "- lesson "); len(large.Text) > len(small.Text)+10 || n != lessonsHere+lessonsAnywhere {
		t.Errorf("%d bytes grew to %d, with %d lessons", len(small.Text), len(large.Text), n)
	}
	for part, want := range map[string]bool{"lesson 2997": true, "lesson 2998": true, "lesson 2999": false, "lesson 0000": false, "Try: dig": true} {
		if strings.Contains(large.Text, part) != want {
			t.Errorf("%q in the briefing should be %v", part, want)
		}
	}
}

func TestWhatTheUserWroteIsToldWhole(t *testing.T) {
	state, long := hub(30), strings.Repeat("and so on ", 150)+"to the end"
	state.Apply(sdk.Put(&sdk.Lesson{Id: "dark", Text: "The dark is fatal.", Weight: 0.95}))
	marks := &amend.Marks{Lessons: map[string]bool{}}
	amendments := []amend.Amendment{{Kind: "correct", Lesson: "0001", Text: "corrected " + long}}
	for i := range 14 {
		amendments = append(amendments, amend.Amendment{Kind: "add", Place: []string{"", "hub"}[i%2], Text: fmt.Sprint("mine ", i, " ", long)})
	}
	wanted := []string{"The dark is fatal.", "The notebook has 11 more", "The coach says: " + long}
	for _, a := range amendments {
		if _, err := marks.Make(state, &a); err != nil {
			t.Fatal(err)
		}
		wanted = append(wanted, a.Text)
	}
	text := With(At(state, Occasion{Place: "hub", Marks: marks}), []string{long}, "").Text
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("the briefing lacks %.30q", want)
		}
	}
}

func TestALongGoalIsToldWhole(t *testing.T) {
	long := strings.Repeat("and so on ", 5000)
	goal := &sdk.Goal{Title: long + "title", Description: long + "description", Criteria: []*sdk.Criterion{{Text: long + "criterion"}}}
	text := Lasting("", &sdk.Attempt{Goal: goal})
	for _, want := range []string{"title", "description", "criterion"} {
		if !strings.Contains(text, long+want) {
			t.Errorf("the %s is cut", want)
		}
	}
}

func TestAWayByChanceIsToldWithItsCounts(t *testing.T) {
	state := hub(0)
	results := []*sdk.EdgeResult{{To: "hub", Count: 5}, {To: "ice", Count: 3}, {Count: 2}}
	state.Apply(
		sdk.Put(&sdk.Place{Id: "ice", Name: "Ice"}),
		sdk.Put(&sdk.Edge{From: "hub", Action: &sdk.Action{Name: "east"}, To: "ice", State: sdk.Walked, Varies: true, Results: results}))
	text := At(state, Occasion{Place: "hub"}).Text
	if !strings.Contains(text, "east to Ice (3 of 10 tries, and 2 fatal)") {
		t.Error(text)
	}
}

func TestAFullBriefingTellsWhatIsNeededHere(t *testing.T) {
	state := hub(0)
	state.Apply(sdk.Put(&sdk.Place{Id: "vault", Name: "Vault"}), sdk.Put(&sdk.Place{Id: "desk", Name: "Desk"}))
	for i := range 300 {
		state.Apply(sdk.Put(&sdk.Lesson{Id: fmt.Sprint(i), Text: strings.Repeat("filler ", 30), Author: sdk.AuthorModel, Weight: 0.9}))
	}
	for _, l := range []*sdk.Lesson{
		{Text: "Find the book.", Kind: sdk.KindGoal, Place: "desk"},
		{Text: "Ask, then climb.", Kind: sdk.KindPlan, Standing: sdk.Guessed},
		{Text: "The book is in the Vault, " + strings.Repeat("they say, ", 50) + "on a shelf.", Kind: sdk.KindClue, Place: "desk"},
		{Text: "Say 'moss' to it, " + strings.Repeat("softly, ", 50), Place: "desk", Cues: []string{"stone sphinx"}, Standing: sdk.Guessed},
	} {
		l.Id, l.Author = l.Text, sdk.AuthorModel
		state.Apply(sdk.Put(l))
	}
	for o, want := range map[Occasion][2]bool{
		{Place: "hub"}: {}, {Place: "vault"}: {true, false}, {Place: "hub", Shown: "A Stone Sphinx waits."}: {false, true}, {Place: "vault", Room: 1}: {},
	} {
		text := At(state, o).Text
		got := [2]bool{strings.Contains(text, "on a shelf."), strings.Contains(text, "(a guess) At Desk: Say 'moss'")}
		if got != want || !strings.HasPrefix(text, "Goal: Find the book.\nPlan: Ask, then climb.\n") || !strings.Contains(text, "more, of less weight") || len(text) > usualRoom+500 {
			t.Errorf("for %+v, %d bytes:\n%.1500s", o, len(text), text)
		}
	}
}

func TestASuggestionThatIsDoneIsReplaced(t *testing.T) {
	state, dig := hub(0), &sdk.Action{Name: "dig"}
	try := &sdk.Suggestion{Text: "Dig here.", Place: "hub", Action: dig}
	state.Apply(sdk.Put(try), sdk.Put(&sdk.Edge{From: "hub", Action: &sdk.Action{Name: "up"}, State: sdk.Seen}))
	dug := func(effect sdk.Effect) []*sdk.Turn {
		return []*sdk.Turn{{Action: &sdk.Action{Name: "Dig"}, Observation: &sdk.Observation{Effect: effect}}}
	}
	if Does(state.Map, try, "hub", dug(sdk.EffectNone)) || Does(state.Map, try, "yard", dug(sdk.EffectChanged)) || !Does(state.Map, try, "hub", dug(sdk.EffectChanged)) {
		t.Error("only an action that is taken at its place, and not refused, does it")
	}
	if text := At(state, Occasion{Place: "hub", Done: try}).Text; strings.Contains(text, try.Text) || !strings.Contains(text, "Try: At Hub, try 'up'") {
		t.Error(text)
	}
}

func TestABuilderIsToldOfNoPlaceOrWorld(t *testing.T) {
	state := hub(0)
	state.Apply(sdk.Put(&sdk.Lesson{Id: "shop/u1", Text: "Use tabs.", Author: sdk.AuthorUser, Origin: "shop", Reach: sdk.EveryWorld}))
	text := At(state, Occasion{Place: "hub", Works: true}).Text
	if !strings.Contains(text, "Use tabs.") || strings.Contains(text, "world") || strings.Contains(text, "Hub") {
		t.Errorf("the briefing is:\n%s", text)
	}
}
