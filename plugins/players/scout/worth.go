package scout

import (
	"cmp"
	"math"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// choice is an action with its worth: the chance, roughly, that a try finds something out.
type choice struct {
	action   act
	worth    float64
	anywhere bool
}

// promise is the summed worth of the best so many choices, for each of horizons.
type promise [4]float32

var horizons = [...]float64{1, 3, 8, 20}

// unexplored is the promise of a place where nothing has been tried.
var unexplored = promise{0.8, 2, 4.5, 9}

func promiseOf(choices []choice) (p promise) {
	n := 0.0
	for _, c := range choices {
		if c.anywhere {
			continue
		}
		n++
		for i, horizon := range horizons {
			if n <= horizon {
				p[i] += float32(c.worth)
			}
		}
	}
	return p
}

// rate is the most worth a turn that can be had, counting the turns that it takes to get there.
// A bonus is worth that the promise doesn't know of.
func (p promise) rate(distance, bonus float64) (rate float64) {
	for i, horizon := range horizons {
		rate = max(rate, (float64(p[i])+bonus*min(horizon, 3))/(horizon+distance))
	}
	return rate
}

func rankOf(o *sdk.Offer) float32 {
	if o.Rank <= 0 {
		return 0.5
	}
	return min(o.Rank, 1)
}

// choices weighs what is offered, and lists it best first.
func (s *scout) choices() []choice {
	l := s.life
	here, anywhere := s.memory.site(siteID(l.place, l.dark)), s.memory.site("")
	// An action that failed before the newest thing came into play has yet to be tried with it.
	newestThing := l.newest[""]
	for _, thing := range l.carried {
		if here.Had[thing] == 0 {
			here.Had[thing] = s.memory.clock
		}
		newestThing = max(newestThing, here.Had[thing])
	}
	choices := make([]choice, 0, len(s.offers))
	for _, o := range s.offers {
		a, site, place := actOf(o.Action), here, l.place
		if o.Anywhere {
			site, place = anywhere, ""
		}
		if l.failed[siteAct{l.place, a}] > l.deeds || s.vetoed(l.place, l.dark, o.Action, o.Way != nil) {
			continue
		}
		worth := s.worth(o, site.tries[a], l.done[siteAct{place, a}], newestThing)
		if worth > 0 {
			choices = append(choices, choice{a, worth * (1 + T("jitter", 0.1)*s.random.Float64()), o.Anywhere})
		}
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(b.worth, a.worth) })
	return choices
}

// stock is how many tries must share a refusal before it is taken to say nothing of any one.
const stock = 6

func (s *scout) worth(o *sdk.Offer, t *try, done bool, newestThing int64) float64 {
	l, rank := s.life, float64(rankOf(o))
	var edge *sdk.Edge
	if o.Way != nil || t != nil && t.Moves {
		edge = s.state.Map.Edge(l.place, cmp.Or(o.Way.GetAction(), o.Action))
	}
	if t == nil {
		// The map may know what the scout doesn't.
		switch edge.GetState() {
		case sdk.Seen:
			return max(rank, T("seen", 0.5))
		case sdk.Walked:
			return rank * 0.01
		case sdk.Blocked:
			return rank * 0.05
		case sdk.Fatal:
			return rank * 0.002
		}
		return rank
	}
	n := float64(t.Fails + t.Works + t.Deaths)
	risk := math.Pow(T("risk", 0.2), min(float64(t.Deaths)/float64(t.Works+1), 3))
	if t.Hurts {
		risk *= 0.02
	}
	switch {
	case t.Moves && edge.GetState() == sdk.Walked && !edge.Varies:
		return rank * 0.01 / (n * n) * risk
	case t.Moves:
		return rank * T("vary", 0.3) / (n * n) * risk
	case t.Works > 0 && rank >= 0.95 && !l.done[siteAct{l.place, actOf(o.Action)}]:
		return rank * risk
	case t.Works > 0 && done:
		return rank * 0.005 / n * risk
	case t.Works > 0:
		// What was done in an earlier life has to be done again, to get at what it brings.
		return rank * T("redo", 0.8) * float64(t.Works) / n / math.Pow(n, T("redopow", 0.5)) * risk
	case rank >= float64(t.Rank)+0.2:
		return rank * 0.8 * risk
	}
	if s.memory.refusals[t.Reply] >= stock {
		rank *= T("stock", 0.3)
	} else if o.Way != nil {
		rank *= T("wayboost", 2)
	}
	switch {
	case l.newest[l.place] > t.Last && !o.Anywhere:
		return rank * T("local", 0.5) / n * risk
	case newestThing > t.Last:
		return rank * T("thing", 0.15) / n * risk
	}
	return rank * T("stale", 0.02) / (n * n) * risk
}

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
