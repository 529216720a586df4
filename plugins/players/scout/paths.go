package scout

import (
	"container/heap"
	"slices"

	"github.com/cairn/cairn/plugins/internal/route"
	"github.com/cairn/cairn/plugins/sdk"
)

// reach is a place with the way to it.
type reach struct {
	place    string
	distance float64
	order    int
	by       *sdk.Edge
}

type frontier []reach

func (f frontier) Len() int { return len(f) }
func (f frontier) Less(i, j int) bool {
	return f[i].distance < f[j].distance || f[i].distance == f[j].distance && f[i].order < f[j].order
}
func (f frontier) Swap(i, j int) { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(r any)   { *f = append(*f, r.(reach)) }

func (f *frontier) Pop() (r any) {
	r, *f = (*f)[len(*f)-1], (*f)[:len(*f)-1]
	return r
}

// spread visits the places that walked edges lead to, nearest first, until visit returns false.
// It returns the edge by which each was reached.
func (s *scout) spread(from string, trusted map[siteAct]bool, visit func(place string, distance float64) bool) map[string]*sdk.Edge {
	by := map[string]*sdk.Edge{}
	known := map[string]float64{from: 0}
	for next, order := (&frontier{{place: from}}), 0; next.Len() > 0; {
		r := heap.Pop(next).(reach)
		if r.distance > known[r.place] {
			continue
		}
		by[r.place] = r.by
		if !visit(r.place, r.distance) {
			break
		}
		for _, e := range s.state.Map.Edges(r.place) {
			if e.State != sdk.Walked {
				continue
			}
			best, seen := known[e.To]
			if seen && best <= r.distance+1 {
				continue
			}
			if cost := s.cost(e, trusted); cost > 0 && (!seen || r.distance+cost < best) {
				order++
				known[e.To] = r.distance + cost
				heap.Push(next, reach{e.To, r.distance + cost, order, e})
			}
		}
	}
	return by
}

// cost is the turns that a walked edge is likely to take, or 0 if it is not to be taken.
func (s *scout) cost(e *sdk.Edge, trusted map[siteAct]bool) float64 {
	l, way := s.life, siteAct{e.From, actOf(e.Action)}
	dark := l.dark && e.From == l.place
	if l.lapses[way] > mostRepairs || s.vetoed(e.From, dark && !s.isLit(e.To), e.Action, true) {
		return 0
	}
	cost := 1 + 2*float64(l.lapses[way])
	if trusted[way] {
		return cost
	}
	if e.Reply != "" {
		cost += T("shutcost", 2)
	}
	if e.Varies {
		cost += T("varycost", 4)
	}
	return cost
}

// isLit reports whether a place has been seen, and never in the dark.
func (s *scout) isLit(place string) bool {
	return s.memory.sites[place] != nil && s.memory.sites[place+darkMark] == nil
}

// walkTo gives the steps of the best way to a place, or none.
func (s *scout) walkTo(to string, trusted map[siteAct]bool) []*sdk.Step {
	by := s.spread(s.life.place, trusted, func(place string, _ float64) bool { return place != to })
	var edges []*sdk.Edge
	for e := by[to]; e != nil; e = by[e.From] {
		edges = append(edges, e)
	}
	slices.Reverse(edges)
	// A place that has been dark is looked at before the scout goes on from it.
	if i := slices.IndexFunc(edges, func(e *sdk.Edge) bool { return e.Varies || s.memory.sites[e.To+darkMark] != nil }); i >= 0 {
		edges = edges[:i+1]
		if len(s.life.errands) > 0 {
			s.life.errands[0].walks--
		}
	}
	return route.Steps(s.state.Map, edges[:min(len(edges), mostSteps)])
}
