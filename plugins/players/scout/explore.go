package scout

import (
	"math"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// placesSurveyed is how many of the nearest places are weighed against staying.
	placesSurveyed = 150
	// A call has up to mostAtOnce tries, all those worth batchShare of the first among them.
	mostAtOnce = 32
	batchShare = 0.5
	// mostStale keeps a run that goes nowhere shorter than the loop guard would let it be.
	mostStale       = 170
	mostLoanRetries = 3
	// mostReflexes is how often in a life one urgent offer is taken at one place.
	mostReflexes = 12
)

var nothing = []sdk.Effect{sdk.EffectNone, sdk.EffectShown}

// loan is things that a try has parted with. A few retries of at least some worth come before they are
// taken back.
type loan struct {
	things  factSet
	worth   float64
	retries int
}

// follow counts a retry. A step that was no choice is taken for the taking back, after which there are no more.
func (n *loan) follow(e *event) {
	switch {
	case n == nil:
	case e.choice == nil:
		n.retries = mostLoanRetries
	case !e.offer.Urgent:
		n.retries++
	}
}

// prospect is something to go and do, with its worth for each turn.
type prospect struct {
	rate  float64
	goals []*goal
}

// explore tries the best of what is offered, or takes up goals that promise more.
// It returns no steps and false when the life is no longer worth going on with.
func (s *scout) explore(b *sdk.Briefing) (steps []*sdk.Step, goOn bool) {
	l := s.life
	if l.began == 0 {
		l.began, l.found = max(l.age(), 1), l.age()
	}
	if steps := s.reflex(); steps != nil {
		return steps, true
	}
	if !s.isTempted() {
		if steps := s.surveyMaze(); steps != nil {
			return steps, true
		}
	}
	choices := s.survey()
	best := 0.0
	if len(choices) > 0 {
		best = choices[0].worth
	}
	if l.loan != nil {
		return s.settleLoan(choices), true
	}
	elsewhere := s.bestProspect(b, best*s.Leaving)
	if !s.mustGoOn() && s.spent(max(best, elsewhere.rate)) {
		// What this life has may be of use beyond a way with no return, so it first goes for points there too.
		goOn = !l.parting && s.stale < mostStale && !s.staying
		l.parting, l.reach, l.elsewhere = true, max(l.reach, s.Reach, min(float64(l.age())/4, farReach*s.Reach)), nil
		return nil, goOn
	}
	switch {
	case elsewhere.goals != nil:
		l.agenda, l.elsewhere = elsewhere.goals, nil
		return nil, true
	case len(choices) == 0:
		return s.anything(), false
	case choices[0].redo != nil:
		l.agenda = []*goal{s.errandFor(choices[0].redo)}
		return nil, true
	}
	return s.batch(choices, s.worthStaying(best)), true
}

// isTempted reports whether something is on offer here that comes before the survey of a maze, since the
// survey may never lead here again: it is very likely to work, has never failed, and is no way out.
func (s *scout) isTempted() bool {
	const likely = 0.8
	l := s.life
	return slices.ContainsFunc(s.offers, func(o *sdk.Offer) bool {
		if o.Rank < likely || o.Way != nil || o.Anywhere {
			return false
		}
		a := actOf(o.Action)
		return s.memory.duds[a] == 0 && s.here().tries[a] == nil && !l.refused(l.place, a) && !s.vetoed(l.place, l.dark, o.Action, false)
	})
}

// settleLoan tries again a few things that a parting may have changed, and then takes back what it parted with.
func (s *scout) settleLoan(choices []choice) []*sdk.Step {
	l := s.life
	retries := slices.DeleteFunc(slices.Clone(choices), func(c choice) bool {
		return c.own == 0 || c.tried.Works > 0 || c.worth < l.loan.worth || len(c.offer.Things) > 1 || s.isLeaving(c.action)
	})
	retries = retries[:min(len(retries), max(mostLoanRetries-l.loan.retries, 0))]
	if len(retries) == 0 {
		s.takeBack(l.loan.things)
		l.loan = nil
		return nil
	}
	// If they come to nothing, the same call takes the things back.
	steps := s.batch(retries, 0)
	if len(steps) == len(retries) {
		for _, a := range s.takings(l.loan.things) {
			steps = append(steps, &sdk.Step{Action: a.action(), Effects: working})
		}
	}
	return steps
}

// batch sends the best choices at once, down to some worth. Most come to nothing, and the first that
// doesn't stops the rest. The lesser ones wait for any deed that is worth doing again first.
func (s *scout) batch(choices []choice, least float64) (steps []*sdk.Step) {
	l := s.life
	most := min(len(choices), mostAtOnce, max(mostStale-s.stale, 1))
	for _, c := range choices[:most] {
		if c.worth < least || c.redo != nil && c.worth < choices[0].worth*batchShare {
			break
		}
		if c.offer != nil {
			l.chosen = append(l.chosen, c)
			steps = append(steps, &sdk.Step{Action: c.offer.Action, Effects: nothing, Score: new(l.score)})
		}
	}
	return steps
}

// worthStaying is the least worth of a try for which the scout would neither go elsewhere nor restart,
// once the better ones have failed.
func (s *scout) worthStaying(best float64) float64 {
	l := s.life
	afresh := s.par
	if l.afresh != nil {
		afresh = min(afresh, *l.afresh)
	}
	return min(best*batchShare, max(*l.elsewhere/s.Leaving, afresh/s.Restarting))
}

// reflex gives an urgent offer, such as a blow in a fight or a light in the dark, or nil.
func (s *scout) reflex() []*sdk.Step {
	l := s.life
	for _, o := range s.offers {
		if !o.Urgent || s.stale >= mostStale {
			continue
		}
		here := placeAct{l.place, actOf(o.Action)}
		if l.refused(l.place, here.act) || l.reflexes[here] >= mostReflexes || s.here().tries[here.act].risk() > 2 ||
			s.vetoed(l.place, l.dark, o.Action, o.Way != nil) {
			continue
		}
		l.reflexes[here]++
		l.chosen = []choice{{action: here.act, offer: o}}
		return []*sdk.Step{{Action: o.Action}}
	}
	return nil
}

// passedOver reports whether this life, in its own context, has had its turn at a fact.
func (l *life) passedOver(f *fact, context factSet) bool {
	return l != nil && (l.sought[f.ID] > 0 || l.had(f.ID)) && slices.Equal(context, l.facts)
}

// bestProspect looks for something to go and do that beats a rate.
func (s *scout) bestProspect(b *sdk.Briefing, toBeat float64) prospect {
	l := s.life
	if l.elsewhere != nil && *l.elsewhere <= toBeat {
		return prospect{}
	}
	// Looking lower tells how many tries are worth staying for, and saves looking again after them.
	const lower = 16
	best := prospect{rate: toBeat / lower}
	consider := func(p prospect) {
		if p.rate > best.rate {
			best = p
		}
	}
	s.adviceAt("", 0, b, consider)
	consider(s.pickUpAt("", 0))
	surveyed := 0
	s.spread(l.place, s.cost, func(place string, distance float64) bool {
		s.adviceAt(place, distance, b, consider)
		consider(s.pickUpAt(place, distance))
		consider(s.equipAt(place, distance, best.rate))
		if place != l.place && !l.shunned[place] {
			if rate := s.placeRate(place, distance); rate > best.rate {
				best = prospect{rate, []*goal{{place: place, survey: true}}}
			}
		}
		surveyed++
		// Nothing farther away can beat the best.
		return surveyed < placesSurveyed && best.rate < pickUpRate && (distance < l.reach || unexplored.rate(distance) > best.rate)
	})
	l.elsewhere = new(best.rate)
	if best.rate <= toBeat || best.goals == nil {
		return prospect{}
	}
	return best
}

// placeRate is what exploring a place promises, with what the scout now holds and has done.
func (s *scout) placeRate(place string, distance float64) float64 {
	l, site := s.life, s.memory.sites[place]
	switch unlit := s.memory.sites[place+darkMark]; {
	case unlit != nil && !s.mayLight(unlit):
		site = unlit
	case unlit != nil && site == nil:
		// It may be a darkness that no light ends.
		return unexplored.rate(distance) * s.likeness(place) / float64(1+unlit.Returns)
	case site == nil:
		return unexplored.rate(distance) * s.likeness(place)
	}
	p := s.promiseAt(site, l.facts)
	if !l.surveyed[site.id] {
		p.addTry(s.Revisit * s.likeness(site.id) / float64(1+site.Visits))
	}
	return p.rate(distance) * (1 - site.Shortfall)
}

// fancy is a number from 0 to 1 that is drawn once for each fact in each life.
func (l *life) fancy(f *fact) float64 {
	const golden = 0x9e3779b97f4a7c15
	mixed := (l.whim + uint64(f.ID)) * golden
	return float64((mixed^mixed>>29)*golden) / math.MaxUint64
}

// mustGoOn holds for a run that has taken no turn, and for one that is still being paid.
func (s *scout) mustGoOn() bool { return s.turns == 0 || s.paying }

// anything is a step for a run that must go on.
func (s *scout) anything() []*sdk.Step {
	if !s.mustGoOn() || len(s.offers) == 0 {
		return nil
	}
	return []*sdk.Step{{Action: s.offers[s.random.IntN(len(s.offers))].Action}}
}

// spent reports whether a new life promises more than going on at a rate. The longer the return took,
// the longer the scout bears with this one.
func (s *scout) spent(rate float64) bool {
	const shortestStay, hopeless = 20, 5
	l := s.life
	switch {
	case rate == 0 || s.stale >= mostStale:
		return true
	case s.staying || rate >= pickUpRate:
		return false
	case float64(l.age()-l.found) > s.Patience+2*float64(l.began) && rate < 2*s.par:
		return true
	}
	rate *= s.Restarting
	if l.age()-l.began < shortestStay+l.began {
		rate *= hopeless
	}
	if rate >= s.par {
		return false
	}
	// What other lives promise falls as this one explores, so it is worked out again before it decides.
	if l.afresh == nil || rate < *l.afresh {
		l.afresh = new(s.prospectAfresh())
	}
	return rate < *l.afresh
}
