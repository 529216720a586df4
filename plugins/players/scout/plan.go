package scout

import (
	"math"
)

const (
	// mostFails is how many lives in a row may fail to reach a spot before it is given up.
	mostFails = 6
	// sampled bounds the spots, and the prizes, that are weighed for a life.
	sampled = 1000
	// spliceShare of keen lives work a prize into the way to their spot.
	spliceShare = 0.6
)

// greeds are the leans to a high score that a life may have: from hardly any to little else.
var greeds = [...]float64{1, 5, 30}

// planLife chooses a spot, and a way back to it.
func (s *scout) planLife() {
	l := s.life
	greed := greeds[s.random.IntN(len(greeds))]
	spot := s.pickSpot(greed)
	if spot == nil {
		return
	}
	if spot.Picks++; spot.Fails >= mostFails {
		s.archive.drop(spot)
	}
	s.archive.dirty[spot] = true
	e, steps := &errand{spot: spot}, spot.steps()
	var missing *prize
	if l.appetite == keenWorth && spot.Fails == 0 && s.random.Float64() < spliceShare {
		missing = s.missingPrize(steps)
	}
	switch {
	case missing != nil:
		e = &errand{prize: missing, tally: &missing.Planned, score: spot.end().Score, had: spot.end().Held}
		e.points = s.splice(s.waypoints(steps, s.someSteps(spot)), steps, missing)
	case s.ground.GetRepeatable() && s.isAsGoodAsExact(spot):
		e.exact = steps
		for _, typed := range l.trail.steps[1:] {
			e.skipChore(typed.Action)
		}
	default:
		e.points = s.waypoints(steps, s.someSteps(spot))
		e.cut, spot.Cuts, spot.Misses = true, spot.Cuts+1, spot.Misses+1
	}
	l.errands = append(l.errands, e)
}

// sample yields all of a list or, of a long one, its end and some of the rest.
func sample[T any](s *scout, list []T, yield func(T)) {
	for i := range min(len(list), sampled) {
		if len(list) <= sampled || i < sampled/8 {
			yield(list[len(list)-1-i])
		} else {
			yield(list[s.random.IntN(len(list))])
		}
	}
}

// pickSpot draws a spot, with a lean to the promising, the seldom picked, and high scores.
func (s *scout) pickSpot(greed float64) (picked *spot) {
	lowest, highest := s.life.score, s.life.score
	var spots []*spot
	sample(s, s.archive.all, func(spot *spot) {
		spots, highest = append(spots, spot), max(highest, spot.end().Score)
	})
	total := 0.0
	for _, spot := range spots {
		behind := float64(highest-spot.end().Score) / float64(max(highest-lowest, 1))
		weight := s.appeal(spot) * math.Exp(-greed*behind)
		if total += weight; s.random.Float64()*total < weight {
			picked = spot
		}
	}
	return picked
}

// How a spot's appeal is worked out.
const (
	// usualWalk is the turns that a promise is taken to lie away, whatever the trail's length.
	usualWalk = 8
	// deedBonus is for a deed that has never been returned to.
	deedBonus = 0.1
	// parFloor is the share of the par that any spot promises, as a start for walks elsewhere.
	parFloor = 0.3
	// Appeal rises with this power of the promise, and falls with that of the trail's length.
	sharpness = 3
	farness   = 0.7
)

// appeal is a spot's weight in the draw, but for its score.
func (s *scout) appeal(spot *spot) float64 {
	end, left, bonus, likeness := spot.end(), unexplored, 0.0, 1.0
	if site := s.memory.sites[siteID(s.state.Map.Resolve(end.Place), spot.Dark)]; site != nil {
		left, bonus, likeness = site.Left, s.bonus(site, end.Held, 0, true)/float64(1+spot.Picks), s.memory.likeness(site.Look)
	}
	if spot.Key.Sort == afterDeed && spot.Picks == 0 {
		bonus += deedBonus
	}
	rate := left.rate(usualWalk, bonus) + parFloor*s.memory.Par*likeness
	return math.Pow(max(rate, 1e-6), sharpness) * float64(1+end.Load) /
		(float64((1+spot.Picks)*(1+spot.Fails)) * math.Pow(float64(leastPatience+spot.Step), farness))
}

// isAsGoodAsExact decides whether to repeat a spot's very turns, which is sure, rather than try for
// a shorter way. That is worth less the less the trail wastes, and the more often it was tried.
func (s *scout) isAsGoodAsExact(spot *spot) bool {
	if spot.Fails > 0 {
		return spot.Fails%2 == 1
	}
	wasted := 0
	for _, step := range spot.steps() {
		if !step.Kind.acts() {
			wasted++
		}
	}
	hope := 1.0
	if wasted > 5 {
		hope = 2
	}
	return s.random.Float64()*float64(1+spot.Cuts) > hope
}
