package route

import (
	"cmp"
	"math"
	"slices"
)

// The orders that are weighed side by side are as many as searchEffort over the number of places allows.
const searchEffort, fewestOrders, mostOrders = 10_000, 3, 64

// move is a step of a plan: a way, a deed, or an action of a lived trail.
type move struct {
	spot
	to   place
	way  *way
	risk float64
	// forlorn marks a way that is known to be shut to the player as it is.
	forlorn bool
	// spare marks a further try at a deed that needs luck.
	spare bool
	// takes marks a deed that is done for a thing.
	takes bool
}

// plan is moves so far, and how they leave the player.
type plan struct {
	moves []move
	cost  float64
	at    place
	facts state
	// done has a byte for each task, which is 1 once it is in the moves.
	done string
}

// plan finds moves from a moment to a place, or returns nil.
func (gr *graph) plan(from moment, to place) (best *plan) {
	tasks, ok := gr.choose(from, to)
	if !ok {
		return nil
	}
	width := min(max(searchEffort/len(gr.out), fewestOrders), mostOrders)
	orders := []*plan{{at: from.at, facts: from.facts, done: string(make([]byte, len(tasks)))}}
	for len(orders) > 0 {
		var next []*plan
		for _, p := range orders {
			walks := gr.walksFrom(p)
			if whole := walks.to(to); whole != nil && (best == nil || whole.cost < best.cost) {
				best = whole
			}
			for i, t := range tasks {
				if p.done[i] == 0 && p.facts.hasAll(t.facts) {
					next = append(next, walks.doing(t, i)...)
				}
			}
		}
		orders = cheapest(next, width)
	}
	return best
}

// cheapest keeps so many plans, of which no two stand alike.
func cheapest(plans []*plan, most int) (kept []*plan) {
	slices.SortStableFunc(plans, func(a, b *plan) int { return cmp.Compare(a.cost, b.cost) })
	for _, p := range plans {
		alike := func(other *plan) bool { return other.at == p.at && other.done == p.done }
		if len(kept) < most && !slices.ContainsFunc(kept, alike) {
			kept = append(kept, p)
		}
	}
	return kept
}

// walks are the cheapest from where a plan ends, by the ways that its facts open.
type walks struct {
	from  *plan
	costs []float64
	last  []move
}

func (gr *graph) walksFrom(p *plan) walks {
	last := make([]move, len(gr.out))
	costs := spread(len(gr.out), int(p.at), func(node int, cost float64, offer func(int, float64) bool) {
		for _, w := range gr.out[node] {
			if m, open := gr.taking(w, p.facts); open && offer(int(w.to), cost+1+price(m.risk)) {
				last[w.to] = m
			}
		}
	})
	return walks{p, costs, last}
}

// to gives the plan with a walk added, or nil if there is none.
func (w walks) to(end place) *plan {
	if math.IsInf(w.costs[end], 1) {
		return nil
	}
	var moves []move
	for at := end; at != w.from.at; at = w.last[at].place {
		moves = append(moves, w.last[at])
	}
	slices.Reverse(moves)
	p := *w.from
	p.moves, p.cost, p.at = slices.Concat(p.moves, moves), p.cost+w.costs[end], end
	return &p
}

// doing gives the plan with the ith task and the walk to it added, or none.
func (w walks) doing(t *task, i int) []*plan {
	at := t.place
	if at == anywhere {
		at = w.from.at
	}
	p := w.to(at)
	if p == nil {
		return nil
	}
	p.moves = append(p.moves, move{spot: t.spot, to: at, risk: t.risk, takes: t.takes})
	for range t.tries - 1 {
		p.moves = append(p.moves, move{spot: t.spot, to: at, spare: true})
	}
	p.cost += t.cost()
	p.facts = p.facts.without(t.spends...).with(t.gives...)
	p.done = p.done[:i] + "\x01" + p.done[i+1:]
	return []*plan{p}
}
