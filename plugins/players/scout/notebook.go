package scout

import (
	"cmp"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// adviceWorth is the worth of following a lesson, or the suggestion, for the first time.
const adviceWorth = 3

// vetoed reports whether a lesson warns against an action at a place.
func (s *scout) vetoed(place string, dark bool, a *sdk.Action, move bool) bool {
	for _, l := range s.warnings[place] {
		if warns(l.Advice, dark, a, move) {
			return true
		}
	}
	for _, l := range s.warnings[""] {
		if warns(l.Advice, dark, a, move) {
			return true
		}
	}
	return false
}

func warns(advice *sdk.Advice, dark bool, a *sdk.Action, move bool) bool {
	if advice.InDark && !dark {
		return false
	}
	return len(advice.Actions) == 0 && move || slices.ContainsFunc(advice.Actions, func(other *sdk.Action) bool {
		return other.Name == a.Name && other.Arguments == a.Arguments
	})
}

// readNotebook sorts the advice in force into warnings, by place, and things to do.
func (s *scout) readNotebook() {
	s.warnings, s.advice = map[string][]*sdk.Lesson{}, map[string][]*sdk.Lesson{}
	for _, l := range s.state.Notebook.Lessons() {
		switch {
		case l.Standing == sdk.Retired || l.Advice == nil:
		case l.Advice.Avoid:
			s.warnings[l.Place] = append(s.warnings[l.Place], l)
		case len(l.Advice.Actions) > 0:
			s.advice[l.Place] = append(s.advice[l.Place], l)
		}
	}
}

// adviceRate is what following a lesson promises for each turn. Once followed, it is worth no
// more than a prize, and fades if it doesn't score.
func (s *scout) adviceRate(lesson *sdk.Lesson, distance float64) float64 {
	l, name, actions := s.life, "lesson "+lesson.Id, lesson.Advice.Actions
	last := siteAct{cmp.Or(lesson.Place, l.place), actOf(actions[len(actions)-1])}
	if l.attempted[name] || lesson.Advice.InDark && (distance > 0 || !l.dark) || l.done[last] > 0 {
		return 0
	}
	worth, tally := float64(adviceWorth), s.memory.errands[name]
	if tally.Tries > 0 {
		worth = min(worth, l.appetite)
	}
	return worth * tally.chance() / (distance + 1)
}

// errandAt is to do some things at a place.
func (s *scout) errandAt(place, name string, actions []*sdk.Action) *errand {
	e := &errand{name: name, points: []waypoint{{place: place}}}
	for _, a := range actions {
		if a != nil && s.life.done[siteAct{place, actOf(a)}] == 0 {
			e.points = append(e.points, waypoint{place: place, action: actOf(a)})
		}
	}
	return e
}
