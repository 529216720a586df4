package scout

import (
	"math"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// mostFails is how many lives in a row may fail to reach a spot before it is given up.
const mostFails = 12

// planLife chooses a spot, and a way back to it.
func (s *scout) planLife() {
	s.weighScores()
	spot := s.pickSpot()
	if spot == nil {
		return
	}
	spot.Picks++
	if spot.Fails >= mostFails && spot.Key.Sort != afterGain {
		s.archive.drop(spot)
	}
	e := &errand{spot: spot, trusted: s.waysOf(spot.steps())}
	steps := spot.steps()
	missing := s.missingGain(steps)
	switch roll := s.random.Float64(); {
	case missing != nil && roll < T("cross", 0.4):
		e.spot = nil
		e.points = s.splice(s.waypoints(steps, everyDeed), missing)
		for way := range s.waysOf(missing.steps()) {
			e.trusted[way] = true
		}
		s.memory.count("with "+missing.Key.String(), 1, 0)
	case s.ground.GetRepeatable() && s.asGoodAsExact(spot):
		e.exact, e.next = steps[1:], 1
	default:
		e.points = s.waypoints(steps, s.someSteps(spot))
	}
	s.life.errands = append(s.life.errands, e)
}

// asGoodAsExact decides whether to repeat a spot's very turns, which is sure, rather than try for
// a shorter way. That is worth less the less the trail wastes, and the more often it has failed.
func (s *scout) asGoodAsExact(spot *spot) bool {
	if spot.Fails > 0 {
		return spot.Fails%2 == 1 && s.random.Float64() < T("exactfail", 0.7)
	}
	wasted := 0
	for _, step := range spot.steps()[1:] {
		if step.Kind == idle {
			wasted++
		}
	}
	return wasted <= 3 && s.random.Float64() < T("exact", 0.5)
}

// keeper says which steps of a trail become waypoints, beside those that must.
type keeper func(was, before step, firstVisit bool) bool

func everyDeed(was, _ step, _ bool) bool { return was.Kind == did }

// someSteps leaves out deeds that may be needless or, after failures, keeps more of what was lived.
func (s *scout) someSteps(spot *spot) keeper {
	var deeds, takings, others float64 = 1, 1, 0
	switch {
	case spot.Fails > 0:
		others = s.random.Float64()
	case spot.Picks > 1:
		deeds = 1 - T("prune", 0.3)*s.random.Float64()
		if spot.Key.Sort != richest {
			takings = deeds
		}
	}
	return func(was, before step, firstVisit bool) bool {
		roll := s.random.Float64()
		switch {
		case was.Kind == did && was.Carried > before.Carried:
			return roll < takings
		case was.Kind == did:
			return roll < deeds
		case was.Kind == perhaps || firstVisit:
			return roll < 2*others
		}
		return was.Kind == idle && roll < others*T("idlekeep", 0.1)
	}
}

// waypoints reduces a trail to its gains, the moves that the map lacks, what keep keeps, and its end.
func (s *scout) waypoints(steps []step, keep keeper) (points []waypoint) {
	m := s.state.Map
	visited := map[string]bool{}
	for i := 1; i < len(steps); i++ {
		was, before := steps[i], steps[i-1]
		from, to := m.Resolve(before.Place), m.Resolve(was.Place)
		point := waypoint{from, was.Action}
		edge := m.Edge(from, was.Action.action())
		unmapped := from != to && (edge.GetState() != sdk.Walked || edge.To != to)
		switch {
		case unmapped && was.Kind == moved && edge.GetState() == sdk.Walked:
			// The map has changed its mind; it knows better where the trail led.
		case unmapped || was.Score > before.Score || was.Kind == moved && was.Carried != before.Carried:
			points = append(points, point)
		case !keep(was, before, was.Kind == moved && !visited[to]):
		case was.Kind == moved:
			points = append(points, waypoint{place: to})
		case len(points) == 0 || points[len(points)-1] != point:
			points = append(points, point)
		}
		visited[to] = true
	}
	return append(points, waypoint{place: steps[len(steps)-1].Place})
}

func (s *scout) waysOf(steps []step) map[siteAct]bool {
	ways := map[siteAct]bool{}
	for i := 1; i < len(steps); i++ {
		if steps[i].Kind == moved {
			ways[siteAct{s.state.Map.Resolve(steps[i-1].Place), steps[i].Action}] = true
		}
	}
	return ways
}

// missingGain picks a known gain that a trail doesn't make, or returns nil.
func (s *scout) missingGain(steps []step) (missing *spot) {
	made := map[spotKey]bool{}
	for i := 1; i < len(steps); i++ {
		if steps[i].Score > steps[i-1].Score {
			made[s.gainKey(steps[i-1], steps[i])] = true
		}
	}
	total := 0.0
	for _, g := range s.archive.gains {
		if !made[g.Key] {
			weight := s.chance("with " + g.Key.String())
			if total += weight; s.random.Float64()*total < weight {
				missing = g
			}
		}
	}
	if s.random.Float64() > total*T("crosstotal", 3) {
		return nil
	}
	return missing
}

// splice works the way to a gain into a plan, somewhere that the plan passes near it.
func (s *scout) splice(plan []waypoint, gain *spot) []waypoint {
	recipe := s.recipe(gain, func(waypoint) bool { return false })
	// It goes after the last of the waypoints that it shares with the plan, or at any later one.
	at := 0
	for i, p := range plan[:len(plan)-1] {
		if slices.Contains(recipe, p) {
			at = i + 1
		}
	}
	switch roll := s.random.Float64(); {
	case roll < 0.3:
		at += s.random.IntN(len(plan) - at)
	case roll < 0.5:
		at = s.random.IntN(at + 1)
	}
	without := func(points, others []waypoint) []waypoint {
		return slices.DeleteFunc(slices.Clone(points), func(p waypoint) bool { return p.action != "" && slices.Contains(others, p) })
	}
	recipe = without(recipe, plan[:at])
	return slices.Concat(plan[:at], recipe, without(plan[at:], recipe))
}

// recipe is the waypoints that lead to a gain, less those to skip.
func (s *scout) recipe(gain *spot, skip func(waypoint) bool) []waypoint {
	points := s.waypoints(gain.steps(), everyDeed)
	last := len(points) - 2
	if last < 0 {
		return points
	}
	return append(slices.DeleteFunc(slices.Clone(points[:last]), skip), points[last])
}

// errandFor is to make a known gain from where the scout stands: with the deeds at its place
// alone or, if that has failed, with all that the scout hasn't done of what led to it.
func (s *scout) errandFor(gain *spot) *errand {
	l, name := s.life, gain.Key.String()
	t := s.memory.errands[name]
	whole := s.random.Float64() > float64(t.Wins+1)/float64(t.Tries+1)
	points := s.recipe(gain, func(p waypoint) bool {
		moves := s.state.Map.Edge(p.place, p.action.action()).GetState() == sdk.Walked
		return moves || l.done[siteAct{p.place, p.action}] || !whole && p.place != gain.Key.Place
	})
	if gain.Key.Action == "" {
		points[len(points)-1] = waypoint{place: gain.Key.Place}
	}
	return &errand{name: name, points: points, trusted: s.waysOf(gain.steps())}
}

// weighScores notes the range of the scores that can be returned to.
func (s *scout) weighScores() {
	s.lowest, s.highest = math.MaxInt64, math.MinInt64
	for _, spot := range s.archive.all {
		s.lowest, s.highest = min(s.lowest, spot.end().Score), max(s.highest, spot.end().Score)
	}
}

// standing is how much a finding is worth at a score: most at the highest known.
func (s *scout) standing(score int64) float64 {
	if score >= s.highest {
		return 1
	}
	return math.Exp(T("greed", 2) * float64(score-s.highest) / float64(max(s.highest-s.lowest, 1)))
}

// spotRate is what a life that begins with a spot promises for each turn.
func (s *scout) spotRate(spot *spot) float64 {
	end := spot.end()
	left, bonus := unexplored, 0.0
	if site := s.memory.sites[siteID(s.state.Map.Resolve(end.Place), spot.Dark)]; site != nil {
		left, bonus = site.Left, T("spotrevisit", 0.3)/float64(1+site.Visits)
	}
	if spot.Key.Sort == afterDeed {
		bonus += T("deedbonus", 0.1) / float64(1+spot.Picks*spot.Picks)
	}
	return left.rate(float64(spot.Step)*T("spotdist", 0.2), bonus) * s.standing(end.Score) / math.Pow(float64(1+spot.Picks), T("pickpow", 0.5)) / float64(1+spot.Fails)
}

// restartRate is the most that a new life promises.
func (s *scout) restartRate() float64 {
	if l := s.life; l.age() >= l.weighed {
		l.weighed, l.restartRate = l.age()+25+len(s.archive.all)/100, 0
		for _, spot := range s.archive.all {
			l.restartRate = max(l.restartRate, s.spotRate(spot)*T("restart", 0.7))
		}
	}
	return s.life.restartRate
}

// pickSpot draws a spot, with a strong lean to the promising.
func (s *scout) pickSpot() (picked *spot) {
	total := 0.0
	for _, spot := range s.archive.all {
		weight := math.Pow(s.spotRate(spot), T("sharp", 4))
		if total += weight; s.random.Float64()*total < weight {
			picked = spot
		}
	}
	return picked
}
