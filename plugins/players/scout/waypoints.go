package scout

import (
	"math"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// keeper says whether a step of a trail becomes a waypoint, beside those that must.
type keeper func(i int) bool

func everyDeed(steps []step) keeper { return func(i int) bool { return steps[i].Kind == did } }

// someSteps leaves out deeds that may be needless or, where that has failed, keeps more of what
// was lived. Each share is how likely a sort of step is to be kept.
func (s *scout) someSteps(spot *spot) keeper {
	steps, roll := spot.steps(), s.random.Float64
	if spot.Fails > 0 || s.random.IntN(2+spot.Misses) > 1 {
		others := roll() * min(float64(max(spot.Misses-1, 0))/3, 1)
		return func(i int) bool {
			return steps[i].Kind == did || roll() < others*others || steps[i].Kind.acts() && roll() < 2*others
		}
	}
	needed, lastGain := s.neededIn(steps)
	needs, useful, plain := 1.0, roll(), roll()*roll()/2
	if spot.Cuts > 0 && roll() < 0.5 {
		needs = 1 - 4*roll()/float64(4+len(needed))
	}
	return func(i int) bool {
		was, before := steps[i], steps[i-1]
		taking := was.Held&^before.Held != 0
		switch {
		case was.Kind != did || was.Score < before.Score:
			return false
		case was.Action == spot.Key.Action:
			return true
		case needed[i]:
			return roll() < needs
		case taking && spot.Key.Sort == richest:
			return i > lastGain || roll() < useful+0.5
		case taking || s.memory.tried(s.state.Map.Resolve(before.Place), was.Action).is(opens):
			return i > lastGain && spot.Cuts == 0 || roll() < useful*useful
		}
		return roll() < plain
	}
}

// neededIn finds the deeds of a trail that its later gains are thought to need, and its last gain.
func (s *scout) neededIn(steps []step) (needed map[int]bool, lastGain int) {
	m := s.state.Map
	needed, deeds, wanted := map[int]bool{}, map[siteAct]bool{}, s.memory.Lights
	for i := len(steps) - 1; i > 0; i-- {
		was, before := steps[i], steps[i-1]
		from, gains := m.Resolve(before.Place), was.Score > before.Score
		if gains || was.Kind == did && (was.Held&^before.Held&wanted != 0 || deeds[siteAct{from, was.Action}]) {
			needed[i], wanted = true, wanted|before.Held&^was.Held
		}
		was.Place = m.Resolve(was.Place)
		if p := s.prizes.find(goal(from, was)); gains && p != nil {
			lastGain = max(lastGain, i)
			for _, n := range p.Needs {
				if wanted |= n.Got; n.Got == 0 {
					deeds[siteAct{m.Resolve(n.Place), n.Action}] = true
				}
			}
		}
	}
	return needed, lastGain
}

// waypoints reduces a trail to its gains, the moves that the map lacks, what keep keeps, and its end.
func (s *scout) waypoints(steps []step, keep keeper) (points []waypoint) {
	m, peak, undone := s.state.Map, steps[0].Score, undoneIn(steps)
	visited := map[string]bool{}
	for i := 1; i < len(steps); i++ {
		was, before := steps[i], steps[i-1]
		from, to := m.Resolve(before.Place), m.Resolve(was.Place)
		point := waypoint{place: from, action: was.Action, sure: was.Kind.acts(), leaves: was.Kind == moved, step: i}
		switch {
		case was.Kind == moved && m.Edge(from, was.Action.action()).GetState() != sdk.Walked:
			points = append(points, point)
		case was.Kind == moved:
			if was.Score > peak || was.Load > before.Load || !visited[to] && keep(i) {
				points = append(points, waypoint{place: to, step: i})
			}
		case was.Score > peak || !undone[i] && keep(i):
			points = append(points, point)
		}
		visited[to], peak = true, max(peak, was.Score)
	}
	return append(points, waypoint{place: steps[len(steps)-1].Place, step: len(steps)})
}

// undoneIn finds the steps that part with a thing for no points, and those that take it back
// before the scout has moved on.
func undoneIn(steps []step) map[int]bool {
	undone, parted := map[int]bool{}, map[things]int{}
	for i := 1; i < len(steps); i++ {
		was, before := steps[i], steps[i-1]
		switch j := parted[was.Held&^before.Held]; {
		case was.Kind == moved || was.Score > before.Score:
			clear(parted)
		case was.Load < before.Load:
			parted[before.Held&^was.Held] = i
		case was.Load > before.Load && j > 0:
			undone[i], undone[j] = true, true
		}
	}
	return undone
}

// missingPrize picks a prize that a trail doesn't win, or returns nil.
func (s *scout) missingPrize(steps []step) (missing *prize) {
	m, won, had := s.state.Map, map[siteAct]bool{}, things(0)
	for i := 1; i < len(steps); i++ {
		if had |= steps[i].Held; steps[i].Score > steps[i-1].Score {
			place, a := goal(steps[i-1].Place, steps[i])
			won[siteAct{m.Resolve(place), a}] = true
		}
	}
	total := 0.0
	sample(s, s.prizes.all, func(p *prize) {
		if won[siteAct{p.Place, p.Action}] || p.Final || p.Got != 0 && p.Got&^had == 0 {
			return
		}
		weight := p.Planned.chance()
		if p.Points == 0 {
			weight /= 4
		}
		if total += weight; s.random.Float64()*total < weight {
			missing = p
		}
	})
	if s.random.Float64() > 3*total {
		return nil
	}
	return missing
}

// splice works a prize and its needs into a plan, each about where the trail passes nearest.
func (s *scout) splice(plan []waypoint, steps []step, p *prize) []waypoint {
	m, after := s.state.Map, 0
	shy := s.random.Float64() < 0.3
	for i, n := range append(slices.Clone(p.Needs), p.need) {
		place := m.Resolve(n.Place)
		met := slices.IndexFunc(steps, func(was step) bool {
			return was.Held&n.Got != 0 || was.Action == n.Action && was.Kind == did && m.Resolve(was.Place) == place
		})
		switch needed := i < len(p.Needs); {
		case needed && met >= 0 && (n.Got&p.Costs != 0 || !shy):
			after = max(after, met)
			continue
		case needed && shy && place != p.Place && n.Got&p.Costs == 0:
			continue
		}
		after = s.nearest(steps, after, place)
		at := slices.IndexFunc(plan, func(w waypoint) bool { return w.step > after })
		plan = slices.Insert(plan, at, waypoint{place: place, action: n.Action, sure: true, step: after})
	}
	return plan
}

// nearest picks a step of a trail, from a given one on, that lies near a place.
func (s *scout) nearest(steps []step, from int, place string) int {
	distances := map[string]float64{}
	s.spread(place, func(place string, distance float64) bool {
		distances[place] = distance + 4*s.random.Float64()
		return len(distances) < placesSurveyed
	})
	best, least := len(steps)-1, math.Inf(1)
	for i := from; i < len(steps); i++ {
		distance, ok := distances[s.state.Map.Resolve(steps[i].Place)]
		if distance += s.random.Float64(); ok && distance < least && (i == len(steps)-1 || steps[i+1].Kind == moved) {
			best, least = i, distance
		}
	}
	return best
}
