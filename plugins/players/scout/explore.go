package scout

import (
	"math"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// placesSurveyed is how many of the nearest places are weighed against staying.
	placesSurveyed = 200
	mostAtOnce     = 12
)

// prospect is somewhere to go and something to do there, with its worth for each turn.
type prospect struct {
	rate   float64
	errand func() *errand
}

// explore tries the best of what is offered, or takes up an errand to somewhere better.
// It returns no steps and false when the life is no longer worth going on with.
func (s *scout) explore(b *sdk.Briefing) (steps []*sdk.Step, goOn bool) {
	l := s.life
	if l.began == 0 {
		l.began, l.progress = max(l.age(), 1), l.age()
	}
	choices := s.choices()
	here := s.memory.site(siteID(l.place, l.dark))
	if !l.surveyed[here.id] {
		l.surveyed[here.id] = true
		here.Visits++
	}
	here.Left, s.memory.dirtySites[here.id] = promiseOf(choices), true
	if again := s.again(false); again != nil {
		return again, true
	}
	var best float64
	if len(choices) > 0 {
		best = choices[0].worth
	}
	elsewhere := s.bestProspect(b, best*T("stay", 1.2))
	if s.turns > 0 && s.spent(max(best, elsewhere.rate)) {
		return nil, false
	}
	if elsewhere.errand != nil {
		l.errands = append(l.errands, elsewhere.errand())
		return nil, true
	}
	if len(choices) == 0 {
		return s.anything(), false
	}
	// Most tries come to nothing, so several go at once; the first that doesn't stops the rest.
	most := min(mostAtOnce, 2+int(s.memory.clock/1000))
	for _, c := range choices[:min(len(choices), most)] {
		if c.worth >= best*T("batch", 0.75) {
			steps = append(steps, &sdk.Step{Action: c.action.action(), Effects: nothing, Score: &l.score})
		}
	}
	return steps, true
}

var nothing = []sdk.Effect{sdk.EffectNone, sdk.EffectShown}

// anything is a step for a run that has taken none: a run must take a turn.
func (s *scout) anything() []*sdk.Step {
	if s.turns > 0 || len(s.offers) == 0 {
		return nil
	}
	return []*sdk.Step{{Action: s.offers[s.random.IntN(len(s.offers))].Action}}
}

const longestStreak = 10

// again repeats a deed for as long as each time brings a new reply, as blows in a fight do.
// With known, only one that has been worth repeating before.
func (s *scout) again(known bool) []*sdk.Step {
	l := s.life
	if len(l.streak) == 0 || len(l.streak) >= longestStreak {
		return nil
	}
	a := l.last().Action
	t := s.memory.site(siteID(l.place, l.dark)).tries[a]
	offered := slices.ContainsFunc(s.offers, func(o *sdk.Offer) bool { return rankOf(o) >= 0.1 && actOf(o.Action) == a })
	if t == nil || !offered || t.Again < 0 || known && t.Again == 0 {
		return nil
	}
	return []*sdk.Step{{Action: a.action()}}
}

// spent reports whether a new life promises more than a rate.
func (s *scout) spent(rate float64) bool {
	l := s.life
	idle, patience := float64(l.age()-l.progress), T("patience", 30)+T("patlen", 1)*float64(l.began)
	switch {
	case rate == 0 || idle > patience*T("patmax", 3):
		return true
	case idle < patience && (s.standing(l.score) > T("lowstand", 0.3) || idle < 5):
		return false
	}
	return rate*s.standing(l.score) < s.restartRate()
}

// bestProspect looks for somewhere to go that beats a rate.
func (s *scout) bestProspect(b *sdk.Briefing, toBeat float64) prospect {
	best := prospect{rate: toBeat}
	consider := func(rate float64, errand func() *errand) {
		if rate > best.rate {
			best = prospect{rate, errand}
		}
	}
	l := s.life
	gains := s.gainsToMake()
	try := b.GetSuggestion()
	tryAt, surveyed := s.state.Map.Resolve(try.GetPlace()), 0
	s.spread(l.place, nil, func(place string, distance float64) bool {
		for _, g := range gains[place] {
			consider(T("gain", 4)*s.chance(g.Key.String())/(distance+3), func() *errand { return s.errandFor(g) })
		}
		for _, lesson := range s.advice[place] {
			consider(s.adviceRate(lesson, distance), func() *errand { return s.errandAt(place, "lesson "+lesson.Id, lesson.Advice.Actions) })
		}
		if place == tryAt || place == l.place && tryAt == "" && try.GetAction() != nil {
			if name := "try " + place + " " + sdk.Line(try.Action); s.memory.errands[name].Tries == 0 {
				consider(T("suggest", 1)/(distance+1), func() *errand { return s.errandAt(place, name, []*sdk.Action{try.Action}) })
			}
		}
		if place != l.place {
			consider(s.placeRate(place, distance), func() *errand { return &errand{points: []waypoint{{place: place}}, survey: place} })
		}
		// Nothing farther away can beat the best.
		surveyed++
		return surveyed < placesSurveyed && (len(gains) > 0 || float64(unexplored[3])/(horizons[3]+distance) > best.rate)
	})
	for _, lesson := range s.advice[""] {
		consider(s.adviceRate(lesson, 0), func() *errand { return s.errandAt(l.place, "lesson "+lesson.Id, lesson.Advice.Actions) })
	}
	if best.errand == nil {
		best.rate = 0
	}
	return best
}

// placeRate is what exploring a place promises, with what the scout now carries.
func (s *scout) placeRate(place string, distance float64) float64 {
	l := s.life
	site := s.memory.sites[place]
	if site == nil {
		site = s.memory.sites[place+darkMark]
	}
	if l.got["survey "+place] {
		return 0
	} else if site == nil {
		return unexplored.rate(distance, 0)
	}
	bonus := 0.0
	if !l.surveyed[site.id] {
		bonus = T("revisit", 0.2) / float64(1+site.Visits)
	}
	if slices.ContainsFunc(l.carried, func(thing string) bool { return site.Had[thing] == 0 }) {
		bonus += T("newthing", 0.1)
		if site.Gained || site.id != place {
			bonus += T("newgained", 0.3)
		}
	}
	return site.Left.rate(distance, bonus)
}

// gainsToMake lists, by place, the known gains that this life has neither made nor attempted.
func (s *scout) gainsToMake() map[string][]*spot {
	var gains map[string][]*spot
	for _, g := range s.archive.gains {
		if !s.life.got[g.Key.String()] {
			if gains == nil {
				gains = map[string][]*spot{}
			}
			gains[g.Key.Place] = append(gains[g.Key.Place], g)
		}
	}
	return gains
}

// chance is how likely an errand is to pay, by how it has gone before.
func (s *scout) chance(errand string) float64 {
	t := s.memory.errands[errand]
	return math.Pow(float64(t.Wins+1)/float64(t.Tries+1), T("chancepow", 1.5))
}

func (s *scout) adviceRate(lesson *sdk.Lesson, distance float64) float64 {
	l, name, actions := s.life, "lesson "+lesson.Id, lesson.Advice.Actions
	if l.got[name] || lesson.Advice.InDark && (distance > 0 || !l.dark) || l.done[siteAct{lesson.Place, actOf(actions[len(actions)-1])}] {
		return 0
	}
	return T("advice", 1.5) * s.chance(name) / (distance + 1)
}

// errandAt is to do some things at a place.
func (s *scout) errandAt(place, name string, actions []*sdk.Action) *errand {
	e := &errand{name: name, points: []waypoint{{place: place}}}
	for _, a := range actions {
		if a != nil && !s.life.done[siteAct{place, actOf(a)}] {
			e.points = append(e.points, waypoint{place, actOf(a)})
		}
	}
	return e
}
