package levels

import (
	"hash/maphash"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/internal/grid"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// mostNodes bounds a graph. A level that outgrows it is explored afresh.
	mostNodes = 50_000
	// An edge that has led elsewhere than before so often is walked no more.
	mostSurprises = 3
	// hidden is the colour of a counter's cells, which is none that a grid may have.
	hidden = byte(len(grid.Digits))
)

// node is a state of the level.
type node struct {
	shown   *sdk.Grid
	title   string
	novelty float64
	gaps    []gap
	// appeal is as it was at the compass's revision of that number.
	appeal   float64
	revision int
	edges    []*edge
	// exits are those of its edges that have led to another state, or been guessed to.
	exits []*edge
	// ceiling is the most that a try here promised when they were last weighed, which was in the search of that number.
	ceiling float64
	weighed int
	// opened says that its offers have been seen.
	opened      bool
	blindClicks int
	// origin is the state from which it was first reached, by the action of originLine.
	origin     *node
	originLine string
	spot       spot
	placed     bool

	// These are the latest search's: its number, and the way by which it came here.
	search   int
	distance int
	parent   *node
	by       *edge
}

// edge finds an action's, or gives nil.
func (n *node) edge(action *sdk.Action) *edge {
	line := sdk.Line(action)
	for _, e := range n.edges {
		if e.odds.line == line {
			return e
		}
	}
	return nil
}

// edge is an action in a state.
type edge struct {
	action *sdk.Action
	odds   *odds
	tried  bool
	// to is nil unless the edge can be walked. Until it has been tried, it is a guess.
	to                *node
	losses, surprises int
}

// point has one of its edges lead to a state.
func (n *node) point(e *edge, to *node) {
	e.to = to
	if to != nil && to != n && !slices.Contains(n.exits, e) {
		n.exits = append(n.exits, e)
	}
}

// lead takes in where one of its edges has led.
func (n *node) lead(e *edge, to *node) {
	if e.tried && e.to != nil && e.to != to {
		e.surprises++
	}
	e.tried = true
	n.point(e, to)
	if e.surprises >= mostSurprises {
		e.bar()
	}
}

func (e *edge) bar() { e.tried, e.to = true, nil }

// graph holds the states of one level.
type graph struct {
	seed   maphash.Seed
	byHash map[uint64]*node
	bySpot map[spot]*node
	// ground is each cell as it was first seen with no player on it.
	ground   []byte
	nodes    []*node
	start    *node
	counters []*sdk.Box
	seen     *sights
	compass  compass
	recent   [2]keptFigures
	searches int
	// queue is the latest walk's, and is kept for its room.
	queue []*node
	// decoded is the latest state that was read. A new one is asked for several times running.
	decoded keptState
}

type keptState struct {
	of    *sdk.Grid
	state *grid.Grid
}

func newGraph(counters []*sdk.Box, trusted trust) *graph {
	return &graph{seed: maphash.MakeSeed(), byHash: map[uint64]*node{}, bySpot: map[spot]*node{}, counters: slices.Clone(counters), seen: newSights(), compass: compass{trust: trusted}}
}

// stateOf is a grid with its counters hidden, or nil. The caller must not change it.
func (g *graph) stateOf(shown *sdk.Grid) *grid.Grid {
	if g.decoded.of == shown {
		return g.decoded.state
	}
	state, err := grid.Decode(shown)
	if err != nil {
		return nil
	}
	for _, box := range g.counters {
		state.Fill(box, hidden)
	}
	g.decoded = keptState{shown, state}
	return state
}

// node finds or adds the state that a board shows.
func (g *graph) node(b *sdk.Board) (n *node, fresh bool) {
	if len(g.nodes) == mostNodes {
		*g = *newGraph(g.counters, g.compass.trust)
	}
	return g.add(&node{shown: b.Grids[len(b.Grids)-1]})
}

func (g *graph) add(n *node) (_ *node, fresh bool) {
	state := g.stateOf(n.shown)
	if state == nil {
		return nil, false
	}
	hash := maphash.Bytes(g.seed, state.Cells)
	if known := g.byHash[hash]; known != nil {
		return known, false
	}
	n.novelty = g.seen.add(state.Cells)
	g.byHash[hash], g.nodes = n, append(g.nodes, n)
	return n, true
}

// hide takes in counters. States that differed only in a new one become one, and it says which a node now is.
func (g *graph) hide(counters []*sdk.Box, n *node) *node {
	known := len(g.counters)
	for _, box := range counters {
		if !slices.ContainsFunc(g.counters, func(old *sdk.Box) bool { return proto.Equal(old, box) }) {
			g.counters = append(g.counters, box)
		}
	}
	if len(g.counters) == known {
		return n
	}
	old, now := g.nodes, map[*node]*node{}
	g.byHash, g.nodes, g.seen = map[uint64]*node{}, nil, newSights()
	g.bySpot, g.ground, g.decoded = map[spot]*node{}, nil, keptState{}
	for _, each := range old {
		each.placed, each.origin = false, now[each.origin]
		now[each], _ = g.add(each)
		now[each].absorb(each)
	}
	for _, each := range g.nodes {
		each.exits, each.weighed = nil, 0
		for _, e := range each.edges {
			each.point(e, now[e.to])
		}
	}
	g.recent = [2]keptFigures{}
	g.resurvey()
	g.start = now[g.start]
	return now[n]
}

// absorb takes over what was tried in a twin.
func (n *node) absorb(twin *node) {
	for _, e := range twin.edges {
		if i := slices.IndexFunc(n.edges, func(own *edge) bool { return own.odds.line == e.odds.line }); i >= 0 && e.tried {
			n.edges[i] = e
		}
	}
}

// walk visits the states that can be reached from one, the nearest first, until visit returns false.
// It takes edges that are only guessed if it is told to.
func (g *graph) walk(from *node, guesses bool, visit func(*node) bool) {
	g.searches++
	from.search, from.parent, from.distance = g.searches, nil, 0
	g.queue = append(g.queue[:0], from)
	for next := 0; next < len(g.queue) && visit(g.queue[next]); next++ {
		at := g.queue[next]
		for _, e := range at.exits {
			if n := e.to; n != nil && n.search != g.searches && (e.tried || guesses) {
				n.search, n.parent, n.by, n.distance = g.searches, at, e, at.distance+1
				g.queue = append(g.queue, n)
			}
		}
	}
}

// path gives the edges by which the latest walk came to a node.
func path(to *node) (edges []*edge) {
	for n := to; n.parent != nil; n = n.parent {
		edges = append(edges, n.by)
	}
	slices.Reverse(edges)
	return edges
}

// route is the shortest known way from the level's start to a node, or nil.
func (g *graph) route(to *node) (actions []*sdk.Action) {
	if g.start == nil {
		return nil
	}
	g.walk(g.start, false, func(n *node) bool { return n != to })
	if to.search != g.searches {
		return nil
	}
	actions = []*sdk.Action{}
	for _, e := range path(to) {
		actions = append(actions, e.action)
	}
	return actions
}
