package route

import (
	"container/heap"
	"maps"
	"math"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// riskCost is how many more actions it is worth to take for a sure thing, for each unit of risk.
	riskCost = 400
	// slightRisk is too little to plan around, or to tell of.
	slightRisk = 0.02
	// The risks of entering a dark place without a light, of a deed that needs luck, of entering a
	// place that looks like another, and of a way that the journal knows under another place's name.
	darkRisk, chancyRisk, twinRisk, unprovenRisk = 0.5, 0.2, 0.02, 0.05
	// bywayRisk is that of an action which is no way, and has moved the player in one life, more than once.
	bywayRisk = 0.1
	// The risks that a move which was seen only once was a fluke: if a way has led back, if none has,
	// and if its action is no way or has also been refused.
	slightFlukeRisk, flukeRisk, oddFlukeRisk = 0.01, 0.025, 0.25
	// The risks of a gamble: on a way that is not known to be shut, and on one that is.
	hopefulRisk, forlornRisk = 0.3, 0.9
)

// price is the cost of a risk, in actions.
func price(risk float64) float64 { return -riskCost * math.Log(1-min(risk, 0.99)) }

// way is an edge of the map, with a place that it leads to.
type way struct {
	spot
	edge  *sdk.Edge
	to    place
	needs []need
	// astray is the chance that it leads somewhere else.
	astray float64
	// trimmed says that its needs lack some deeds with which it has always been taken.
	trimmed bool
}

// surest is the need with the least risk or, of those that are about alike, the smallest.
func (w *way) surest() need {
	surest := w.needs[0]
	for _, n := range w.needs {
		if n.risk < surest.risk-slightRisk {
			surest = n
		}
	}
	return surest
}

// graph is the map, with what has been learned of its ways.
type graph struct {
	*Guide
	// out lists the ways by the place that they leave.
	out    [][]*way
	lights []state
	// dim says which places need a light.
	dim []bool
	// barred are the ways and deeds that are not to be used.
	barred []spot
}

func (g *Guide) graph(barred []spot) *graph {
	gr := &graph{Guide: g, out: make([][]*way, len(g.places)), lights: g.lights(), dim: make([]bool, len(g.places)), barred: barred}
	looks := map[[2]string]int{}
	for _, p := range g.world.Places() {
		looks[lookOf(p)]++
	}
	for _, p := range g.world.Places() {
		from := g.placeIDs[p.Id]
		gr.dim[from] = g.needsLight(from, gr.lights)
		for _, e := range g.world.Branches(p.Id) {
			for _, w := range gr.waysOf(from, e) {
				if look := lookOf(g.world.Place(g.places[w.to])); looks[look] > 1 && look != [2]string{} {
					w.astray = either(w.astray, twinRisk)
				}
				gr.add(w)
			}
		}
	}
	return gr
}

func (gr *graph) add(w *way) {
	if w.to != 0 && w.to != w.place && !slices.Contains(gr.barred, w.spot) {
		gr.out[w.place] = append(gr.out[w.place], w)
	}
}

// gamble opens every way to a life that lacks its needs, which may only be habits or coincidences.
// It is for when there is no other route.
func (gr *graph) gamble() *graph {
	for _, ways := range gr.out {
		for _, w := range ways {
			w.needs = slices.Concat(w.needs, gambles(gr.trials[w.spot], w.needs))
		}
	}
	return gr
}

// gambles are lesser needs. A way is known to be shut only without its own needs, or if it has killed.
func gambles(t *trial, needs []need) (lesser []need) {
	if t == nil {
		return nil
	} else if t.deadly && t.failed.count > 0 {
		return []need{{risk: forlornRisk}}
	}
	var own []state
	for _, n := range needs {
		own = append(own, n.own)
		lesser = append(lesser, need{facts: n.own, risk: either(n.risk, hopefulRisk)})
	}
	if slices.ContainsFunc(t.failed.all(), func(s state) bool { return !anyOf(own, s) }) {
		return append(lesser, need{risk: forlornRisk})
	}
	return append(lesser, need{risk: hopefulRisk})
}

// guess adds the ways back that have never been taken.
func (gr *graph) guess() *graph {
	for _, p := range gr.world.Places() {
		for _, e := range gr.world.Edges(p.Id) {
			if e.State == sdk.Seen {
				w := gr.wayOf(gr.placeIDs[p.Id], e)
				w.astray = hopefulRisk
				gr.add(w)
			}
		}
	}
	return gr
}

// lookOf is how a place first looked in the light. It is zero where a key tells the place from all others.
func lookOf(p *sdk.Place) [2]string {
	for _, s := range p.GetScenes() {
		if !s.Dark && s.Key == "" {
			return [2]string{s.Title, s.Description}
		}
	}
	return [2]string{}
}

func (gr *graph) wayOf(from place, e *sdk.Edge) *way {
	w := &way{spot: spot{from, gr.index.ActionID(e.Action)}, edge: e, to: gr.placeIDs[gr.world.Resolve(e.To)]}
	t := gr.trials[w.spot]
	if t == nil || t.moved.count == 0 {
		w.needs = []need{{risk: unprovenRisk}}
		return w
	}
	w.needs = gr.withHabits(gr.needsOf(t, w.to))
	w.astray = gr.straying(t, w)
	return w
}

// waysOf gives a way to each place that a walked edge has led to. The map has only the latest, which may be a fluke.
func (gr *graph) waysOf(from place, e *sdk.Edge) []*way {
	if e.State != sdk.Walked {
		return nil
	}
	latest := gr.wayOf(from, e)
	ways, t := []*way{latest}, gr.trials[latest.spot]
	if t == nil || !e.Varies || len(e.Results) > 0 {
		return ways
	}
	for _, to := range slices.Sorted(maps.Keys(t.led)) {
		if to != latest.to && to != 0 {
			other := *latest
			other.to = to
			other.astray = gr.straying(t, &other)
			ways = append(ways, &other)
		}
	}
	return ways
}

// straying is the chance that a way leads somewhere else.
func (gr *graph) straying(t *trial, w *way) float64 {
	all, to := 0, gr.world.Place(gr.places[w.to])
	for _, m := range t.led {
		all += m.count
	}
	astray := float64(all-t.led[w.to].count-t.led[0].count) / float64(all+1)
	if !w.edge.Varies {
		// The map keeper has since explained it, as when it splits a place.
		astray = min(astray, unprovenRisk)
	}
	if lookOf(to) == [2]string{} {
		return astray
	}
	leadsBack := func(e *sdk.Edge) bool { return e.State == sdk.Walked && gr.placeIDs[gr.world.Resolve(e.To)] == w.place }
	switch once := t.led[w.to].once; {
	case !t.isWay && once:
		// It may only be what the player was doing when something else carried them off.
		return either(astray, oddFlukeRisk)
	case !t.isWay:
		return either(astray, bywayRisk/float64(t.moved.count))
	case !once:
		return astray
	case slices.ContainsFunc(gr.world.Edges(to.Id), leadsBack):
		return either(astray, slightFlukeRisk)
	case t.failed.count > 0:
		return either(astray, oddFlukeRisk)
	}
	return either(astray, flukeRisk)
}

// withHabits adds the habits to needs while no light is known: one of them may be why it was never dark.
func (gr *graph) withHabits(needs []need) []need {
	if len(gr.lights) > 0 {
		return needs
	}
	needs = slices.Clone(needs)
	for i, n := range needs {
		needs[i].facts = n.facts.with(n.habits...)
	}
	return needs
}

// taking is the move by a way in a state. It is open only if the state has one of its needs.
func (gr *graph) taking(w *way, s state) (m move, open bool) {
	m = move{spot: w.spot, to: w.to, way: w, risk: 1}
	for _, n := range w.needs {
		if n.risk < m.risk && s.hasAll(n.facts) {
			m.risk, open = n.risk, true
		}
	}
	m.forlorn = m.risk >= forlornRisk
	m.risk = either(m.risk, w.astray)
	if gr.dim[w.to] && !anyOf(gr.lights, s) {
		m.risk = either(m.risk, darkRisk)
	}
	return m, open
}

// either is the chance that one or both of two things go wrong.
func either(a, b float64) float64 { return 1 - (1-a)*(1-b) }

// frontier is a heap of nodes, the cheapest first.
type frontier []reach

type reach struct {
	node int
	cost float64
}

func (f frontier) Len() int           { return len(f) }
func (f frontier) Less(i, j int) bool { return f[i].cost < f[j].cost }
func (f frontier) Swap(i, j int)      { f[i], f[j] = f[j], f[i] }
func (f *frontier) Push(r any)        { *f = append(*f, r.(reach)) }

func (f *frontier) Pop() any {
	last := (*f)[len(*f)-1]
	*f = (*f)[:len(*f)-1]
	return last
}

// spread is Dijkstra's search over so many nodes. It calls visit once for each that it reaches,
// the cheapest first; offer reports whether a cost is the least yet for a node.
func spread(nodes, start int, visit func(node int, cost float64, offer func(node int, cost float64) bool)) []float64 {
	costs := slices.Repeat([]float64{math.Inf(1)}, nodes)
	open := &frontier{}
	offer := func(node int, cost float64) bool {
		if cost >= costs[node] {
			return false
		}
		costs[node] = cost
		heap.Push(open, reach{node, cost})
		return true
	}
	offer(start, 0)
	for open.Len() > 0 {
		next := heap.Pop(open).(reach)
		if next.cost == costs[next.node] {
			visit(next.node, next.cost, offer)
		}
	}
	return costs
}
