package briefing

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/internal/mention"
	"github.com/cairn/cairn/plugins/sdk"
)

// placesSearched bounds the search for another thing to try.
const placesSearched = 48

// Does reports whether turns, taken from a place, do what was suggested. An action that is refused does nothing.
func Does(m *sdk.Map, s *sdk.Suggestion, from string, turns []*sdk.Turn) bool {
	if s.GetAction() == nil {
		return false
	}
	suggested := func(a *sdk.Action) bool { return a != nil && mention.Of(sdk.Line(a)) == mention.Of(sdk.Line(s.Action)) }
	for first, last := range sdk.Groups(turns) {
		there := s.Place == "" || m.Resolve(s.Place) == m.Resolve(from)
		if there && last.Observation.Effect != sdk.EffectNone && (suggested(first.Action) || suggested(first.Observation.Way.GetAction())) {
			return true
		}
		from = last.Place
	}
	return false
}

// toTry is the notebook's suggestion or, once that is done, the nearest way that has never been taken.
func toTry(state *sdk.State, o Occasion) string {
	s := state.Notebook.Suggestion()
	if o.Pose != nil && (s == o.Done || s.GetAction() != nil && state.Map.Edge(s.Place, s.Action) != nil) {
		// On open ground the untried ways are told among the sites, with their perils.
		return ""
	}
	if s == nil || s != o.Done {
		return s.GetText()
	}
	m, queue := state.Map, []string{o.Place}
	for i := 0; i < len(queue); i++ {
		for _, e := range m.Edges(queue[i]) {
			if e.State == sdk.Seen && e.To == "" {
				return fmt.Sprintf("At %s, try '%s': it has been seen, and never taken.", display.Line(m.Place(e.From).GetName(), longestName), sdk.Line(e.Action))
			}
			if e.State == sdk.Walked && len(queue) < placesSearched && !slices.Contains(queue, e.To) {
				queue = append(queue, e.To)
			}
		}
	}
	return ""
}
