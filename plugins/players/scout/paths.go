package scout

import (
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// What an edge costs beyond its one turn.
const (
	lapseCost = 4
	// balkCost is for an edge that is sometimes shut, and overloadCost if it never was open to so
	// many things as are held.
	balkCost     = 1
	overloadCost = 12
	varyCost     = 4
	darkCost     = 30
)

// spread visits the places that walked edges lead to, nearest first, until visit returns false.
// It returns the edge by which each was reached.
func (s *scout) spread(from string, visit func(place string, distance float64) bool) map[string]*sdk.Edge {
	by := map[string]*sdk.Edge{}
	// Costs are small whole numbers, so the edges that wait are filed by the distance of their ends.
	waiting := [][]*sdk.Edge{{{To: from}}}
	for distance := 0; distance < len(waiting); distance++ {
		for _, in := range waiting[distance] {
			if by[in.To] != nil {
				continue
			}
			if by[in.To] = in; !visit(in.To, float64(distance)) {
				return by
			}
			for _, e := range s.state.Map.Edges(in.To) {
				if e.State != sdk.Walked || by[e.To] != nil {
					continue
				}
				if cost := s.cost(e); cost > 0 {
					for len(waiting) <= distance+cost {
						waiting = append(waiting, nil)
					}
					waiting[distance+cost] = append(waiting[distance+cost], e)
				}
			}
		}
	}
	return by
}

// cost is the turns that a walked edge is likely to take, or 0 if it is not to be taken.
func (s *scout) cost(e *sdk.Edge) int {
	l, way := s.life, siteAct{e.From, actOf(e.Action)}
	lapses := l.lapses[way]
	if lapses >= mostLapses || lapses > 0 && l.refused(e.From, way.act) {
		return 0
	}
	// A warning against moving in the dark doesn't hold for the way back to the light.
	unlit := l.blind && s.canBeDark(e.To)
	if s.vetoed(e.From, unlit && s.canBeDark(e.From) && !s.isWayBack(e), e.Action, true) {
		return 0
	}
	cost := 1 + lapseCost*lapses
	if e.Reply != "" {
		if t := s.memory.tried(e.From, way.act); t.is(balks) && l.load > t.Load {
			cost += overloadCost
		}
		cost += balkCost
	}
	if e.Varies {
		cost += varyCost
	}
	if unlit {
		cost += darkCost
	}
	return cost
}

// canBeDark reports whether a place has been dark, or has only been seen by a carried light.
func (s *scout) canBeDark(place string) bool {
	site := s.memory.sites[place]
	return s.memory.sites[place+darkMark] != nil || s.memory.Lights != 0 && site != nil && !site.Sunlit
}

// isWayBack reports whether an edge leads from here to where the scout last could see.
func (s *scout) isWayBack(e *sdk.Edge) bool { return e.From == s.life.place && e.To == s.life.lastLit }

// wayTo gives the edges of the best way to a place, and whether there is one. No place is anywhere.
func (s *scout) wayTo(from, to string) (edges []*sdk.Edge, ok bool) {
	if to = s.state.Map.Resolve(to); to == "" || to == from {
		return nil, true
	}
	by := s.spread(from, func(place string, _ float64) bool { return place != to })
	for e := by[to]; e != nil && e.From != ""; e = by[e.From] {
		edges = append(edges, e)
	}
	slices.Reverse(edges)
	return edges, len(edges) > 0
}

// foreseen counts the edges before the first after which the scout must look about: one that
// varies, or that may lead into the dark.
func (s *scout) foreseen(edges []*sdk.Edge) int {
	if i := slices.IndexFunc(edges, func(e *sdk.Edge) bool { return e.Varies || !s.life.lit && s.canBeDark(e.To) }); i >= 0 {
		return i
	}
	return len(edges)
}
