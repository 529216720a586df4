package scout

import (
	"cmp"
	"math"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// vetoed reports whether a lesson warns against an action at a place. Where the scout has come to harm
// by the action itself, it knows in which contexts, and goes by that in place of a lesson drawn by rules.
func (s *scout) vetoed(place string, dark bool, a *sdk.Action, move bool) bool {
	binds := func(l *sdk.Lesson) bool {
		return warns(l.Advice, dark, a, move) && (l.Author != sdk.AuthorRules || l.Advice.InDark || !s.hasHarmed(place, actOf(a)))
	}
	return slices.ContainsFunc(s.warnings[place], binds) || slices.ContainsFunc(s.warnings[""], binds)
}

func (s *scout) hasHarmed(place string, a act) bool {
	harmed := func(t *try) bool { return t != nil && t.Harms+t.Fated > 0 }
	return harmed(s.memory.tried(place, a)) || harmed(s.memory.tried(place+darkMark, a))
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

// advice is a lesson or a suggestion that the scout has gone out of its way for.
type advice struct {
	name string
	// score is what the scout had when it set out.
	score int64
}

// adviceAt gives the prospects of the lessons and the suggestion for a place.
func (s *scout) adviceAt(place string, distance float64, b *sdk.Briefing, consider func(prospect)) {
	for _, lesson := range s.advice[place] {
		if !lesson.Advice.InDark || distance == 0 && s.life.dark {
			consider(s.heed(place, distance, lesson.Advice.Actions, "lesson "+lesson.Id, lesson.Author == sdk.AuthorRules))
		}
	}
	try := b.GetSuggestion()
	if try == nil || s.state.Map.Resolve(try.Place) != place || try.Action == nil {
		return
	}
	if name := "try " + place + " " + sdk.Line(try.Action); s.advised[name].Tries == 0 {
		consider(s.heed(place, distance, []*sdk.Action{try.Action}, name, true))
	}
}

// heed is the prospect of following some advice, which fades unless it scores. What rules have drawn
// from the scout's own lives is seldom news to it, so that is worth only what such advice has yielded,
// and nothing if the scout has made it work before.
func (s *scout) heed(place string, distance float64, actions []*sdk.Action, name string, ruled bool) prospect {
	l := s.life
	if l.heeded[name] {
		return prospect{}
	}
	at := cmp.Or(place, l.place)
	rate := s.Advice * s.advised[name].chance() / (distance + 1)
	if ruled {
		last := actOf(actions[len(actions)-1])
		if t := cmp.Or(s.memory.tried(at, last), s.memory.tried("", last)); t != nil && t.Works > 0 {
			return prospect{}
		} else if t != nil {
			rate *= s.Retry * s.Retry
		}
		rate *= math.Pow(min(s.yields.factor(allAdvice, s.Prior), 1), 2)
	}
	goals := make([]*goal, len(actions))
	for i, a := range actions {
		goals[i] = &goal{place: at, action: actOf(a)}
	}
	goals[len(goals)-1].advice = &advice{name: name, score: l.score}
	return prospect{rate, goals}
}

// judgeAdvice counts what came of the last goal of some advice.
func (s *scout) judgeAdvice(g *goal) {
	name := g.advice.name
	s.life.heeded[name] = true
	t := s.advised[name]
	t.count(s.life.score > g.advice.score)
	s.advised[name] = t
	s.store.put("errand/"+name, t)
	s.yields.count(1, g.found, allAdvice)
}
