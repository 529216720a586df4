package scout

import (
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// What an edge costs beyond its one turn.
const (
	setbackCost = 4
	varyCost    = 4
	darkCost    = 30
	// harmCost is for an edge that does harm as often as it works.
	harmCost = 40
	// For each unmet need: one that is met on the spot, one elsewhere, and one that has been given up.
	localCost   = 1
	remoteCost  = 8
	forgoneCost = 40
	// narrowCost is for an edge at which things would have to be left, and leavingCost for each of them.
	narrowCost  = 12
	leavingCost = 4
	// aliasCost is for another wording of a plain way. It keeps the scout from meeting each obstacle once for each wording.
	aliasCost = 60
)

// routes has the edge by which each place is reached from some start.
type routes map[string]*sdk.Edge

// to gives the edges to a place, or none if it is the start or wasn't reached.
func (r routes) to(place string) (edges []*sdk.Edge) {
	for e := r[place]; e != nil && e.From != ""; e = r[e.From] {
		edges = append(edges, e)
	}
	slices.Reverse(edges)
	return edges
}

// spread visits the places that walked edges lead to, nearest first, until visit returns false.
// An edge that costs 0 is not taken.
func (s *scout) spread(from string, cost func(*sdk.Edge) int, visit func(place string, distance float64) bool) routes {
	by := routes{}
	// Costs are small whole numbers, so the edges that wait are filed by the distance of their ends.
	waiting := [][]*sdk.Edge{{{To: from}}}
	for distance := 0; distance < len(waiting); distance++ {
		for _, in := range waiting[distance] {
			if by[in.To] != nil {
				continue
			}
			by[in.To] = in
			if !visit(in.To, float64(distance)) {
				return by
			}
			for _, e := range s.branches(in.To) {
				if e.State != sdk.Walked || by[e.To] != nil {
					continue
				}
				if turns := cost(e); turns > 0 {
					for len(waiting) <= distance+turns {
						waiting = append(waiting, nil)
					}
					waiting[distance+turns] = append(waiting[distance+turns], e)
				}
			}
		}
	}
	return by
}

// branches gives the edges that leave a place and then, for those that vary, one more to each other
// place that they have lately led to. To get there the scout tries, comes back, and tries again.
func (s *scout) branches(from string) []*sdk.Edge {
	m := s.state.Map
	edges := slices.Clip(m.Edges(from))
	for _, e := range edges {
		if !e.Varies || e.State != sdk.Walked {
			continue
		}
		t := s.memory.tried(from, actOf(e.Action))
		if t == nil {
			continue
		}
		for i, end := range t.Ends {
			if to := m.Resolve(end); to != e.To && slices.Index(t.Ends, end) == i && !s.withdrawn(to) {
				edges = append(edges, &sdk.Edge{From: e.From, Action: e.Action, To: to, State: e.State, Bearing: e.Bearing, Varies: true})
			}
		}
	}
	return edges
}

// gateOf is the condition of an edge, or nil if the scout has never walked it.
func (s *scout) gateOf(e *sdk.Edge) *condition {
	if t := s.memory.tried(e.From, actOf(e.Action)); t != nil {
		return t.Gate
	}
	return nil
}

// length is the turns that a walked edge is likely to take in any life, or 0 if it is not to be taken.
func (s *scout) length(e *sdk.Edge) int {
	if s.vetoed(e.From, false, e.Action, true) {
		return 0
	}
	turns := 1
	if e.Bearing == "" {
		turns++
		if s.isAlias(e) {
			turns += aliasCost
		}
	}
	if e.Varies {
		turns += varyCost
	}
	if t := s.memory.tried(e.From, actOf(e.Action)); t != nil {
		turns += int(harmCost * min(t.risk(), 2))
		if e.Varies {
			turns += missesBefore(e.To, t.Ends)
		}
		if t.Gate != nil {
			turns += len(t.Gate.Needs)
		}
	}
	return turns
}

// missesBefore is how often a move with some ends is likely to go astray before it leads to a place.
func missesBefore(place string, ends []string) int {
	hits := 0
	for _, end := range ends {
		if end == place {
			hits++
		}
	}
	return (len(ends) - hits) / max(hits, 1)
}

// isAlias reports whether a compass direction leads where an edge does, and is no more dangerous.
func (s *scout) isAlias(e *sdk.Edge) bool {
	risk := func(e *sdk.Edge) float64 { return s.memory.tried(e.From, actOf(e.Action)).risk() }
	return slices.ContainsFunc(s.state.Map.Edges(e.From), func(plain *sdk.Edge) bool {
		return plain.To == e.To && plain.Bearing != "" && plain.State == sdk.Walked && !plain.Varies && risk(plain) <= risk(e)+0.25
	})
}

// cost is like length, for the life as it stands.
func (s *scout) cost(e *sdk.Edge) int {
	l := s.life
	turns, setbacks := s.length(e), l.setbacks[placeAct{e.From, actOf(e.Action)}]
	if turns == 0 || setbacks >= mostSetbacks {
		return 0
	}
	turns += setbackCost * setbacks
	if !s.lit() && s.mayBeDark(e.To) {
		// A warning against moving in the dark doesn't hold for the way back to the light.
		wayBack := e.From == l.place && e.To == l.lastLit
		if l.blind && s.mayBeDark(e.From) && !wayBack && s.vetoed(e.From, true, e.Action, true) {
			return 0
		}
		if s.dreads(e.To) {
			turns += darkCost
		}
	}
	gate := s.gateOf(e)
	if gate == nil {
		return turns
	}
	if gate.Overload > 0 && len(l.carried) > gate.Load {
		turns += narrowCost + leavingCost*(len(l.carried)-gate.Load)
	}
	if l.passed[gate] {
		return turns
	}
	for _, id := range gate.Needs {
		switch f := s.facts.get(id); {
		case l.facts.has(id):
		case !s.maySeek(f, nil):
			turns += forgoneCost
		case f.Place == e.From:
			turns += localCost
		default:
			turns += remoteCost
		}
	}
	return turns
}

// needsOfWay lists the needs of some edges, in order.
func (s *scout) needsOfWay(way []*sdk.Edge) (needs []factID) {
	for _, e := range way {
		if gate := s.gateOf(e); gate != nil && !s.life.passed[gate] {
			needs = append(needs, s.needsOf(gate, e.From)...)
		}
	}
	return needs
}

// wayTo gives the edges of the best way to a place, and whether there is one. No place is anywhere.
func (s *scout) wayTo(from, to string) (edges []*sdk.Edge, ok bool) {
	to = s.state.Map.Resolve(to)
	if to == "" || to == from {
		return nil, true
	}
	edges = s.spread(from, s.cost, func(place string, _ float64) bool { return place != to }).to(to)
	return edges, len(edges) > 0
}
