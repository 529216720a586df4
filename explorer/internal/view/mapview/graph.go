// Package mapview makes one graph of a map, and shows it to people and to programs: as text, JSON,
// DOT, Mermaid, SVG and PNG. The same map always gives the same result. Names and replies come from
// games and models, so each format writes them as inert text.
//
// A drawing follows from the data. Open ground is seen from above. Rooms lie on a grid by their
// bearings, and a link that contradicts them curves from the side that it leaves by. Four or more
// connected places that look alike, and whose ways mostly don't lead straight back, are a maze and get
// a rectangle of their own. With no compass, ways that mostly run one way give layers, and any others
// put places about as far apart as the routes between them are long. A game of levels is drawn a level
// at a time: each state lies as far to the right as the shortest way to it is long, and of a large level
// only the states nearest its start, and the ways that matter, are drawn. A growing map is laid out
// afresh, so places can move.
package mapview

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

// graph is the places, by their order on the map, and the walked links between them.
type graph struct {
	m      *sdk.Map
	places []*sdk.Place
	index  map[string]int
	links  []*link
	// at lists the links of each place.
	at [][]*link
}

// link is every walked edge between two places. At least one leads from a to b.
type link struct {
	a, b        int
	there, back []*sdk.Edge
	// oneWay says that no edge leads back, nor is guessed to.
	oneWay bool
}

func (l *link) other(end int) int { return l.a + l.b - end }

func graphOf(m *sdk.Map) *graph {
	g := &graph{m: m, places: m.Places(), index: map[string]int{}, at: make([][]*link, m.Len())}
	for i, p := range g.places {
		g.index[p.Id] = i
	}
	between := map[[2]int]*link{}
	for a, p := range g.places {
		for _, e := range m.Branches(p.Id) {
			b, known := g.index[e.To]
			if e.State != sdk.Walked || !known || a == b {
				continue
			}
			pair := [2]int{min(a, b), max(a, b)}
			l := between[pair]
			if l == nil {
				l = &link{a: a, b: b}
				l.oneWay = !slices.ContainsFunc(m.Branches(e.To), func(back *sdk.Edge) bool {
					return back.To == p.Id && (back.State == sdk.Walked || back.State == sdk.Seen)
				})
				between[pair], g.links = l, append(g.links, l)
				g.at[a], g.at[b] = append(g.at[a], l), append(g.at[b], l)
			}
			if l.a == a {
				l.there = append(l.there, e)
			} else {
				l.back = append(l.back, e)
			}
		}
	}
	return g
}

// outwards is the order in which the places are told: from the spawn point, one branch at a time, and
// then those that no walked route reaches. Steps is the length of the shortest route, where there is one.
func (g *graph) outwards() (order []*sdk.Place, steps map[string]int) {
	told, branches := map[string]bool{}, map[string][]string{}
	var tell func(id string)
	tell = func(id string) {
		order = append(order, g.m.Place(id))
		for _, next := range branches[id] {
			tell(next)
		}
	}
	for i, root := range append([]*sdk.Place{g.m.Spawn()}, g.places...) {
		if root == nil || told[root.Id] {
			continue
		}
		told[root.Id] = true
		depth := map[string]int{root.Id: 0}
		for queue := []string{root.Id}; len(queue) > 0; queue = queue[1:] {
			from := queue[0]
			for _, e := range inOrder(g.m.Branches(from)) {
				if e.State == sdk.Walked && !told[e.To] && g.m.Place(e.To) != nil {
					told[e.To], depth[e.To] = true, depth[from]+1
					branches[from] = append(branches[from], e.To)
					queue = append(queue, e.To)
				}
			}
		}
		tell(root.Id)
		if i == 0 {
			steps = depth
		}
	}
	return order, steps
}

// Steps gives the length of the shortest walked route from the spawn point to each place that has one.
func Steps(m *sdk.Map) map[string]int {
	_, steps := graphOf(m).outwards()
	return steps
}

// walls counts the blocked edges of each reply that is too common to say anything about a place.
func (g *graph) walls() map[string]int {
	replies, places, blocked := map[string]int{}, map[string]map[string]bool{}, 0
	for _, p := range g.places {
		for _, e := range g.m.Edges(p.Id) {
			if e.State == sdk.Blocked {
				blocked++
				replies[e.Reply]++
				if places[e.Reply] == nil {
					places[e.Reply] = map[string]bool{}
				}
				places[e.Reply][p.Id] = true
			}
		}
	}
	for reply, n := range replies {
		// A door bars a way or two at each of its places, and a hedge bars many.
		hedge := n >= 3*len(places[reply])
		if len(places[reply]) < 3 || !hedge && 12*n < blocked && 3*len(places[reply]) < len(g.places) {
			delete(replies, reply)
		}
	}
	return replies
}

// kind is what sets a place apart in a picture: "spawn", "vague", "dark" or nothing.
func (g *graph) kind(p *sdk.Place) string {
	switch {
	case p == g.m.Spawn():
		return "spawn"
	case p.Vague:
		return "vague"
	case dark(p):
		return "dark"
	}
	return ""
}

// unsure reports whether one of some walked edges is sometimes shut, or varies.
func unsure(edges ...[]*sdk.Edge) bool {
	return slices.ContainsFunc(slices.Concat(edges...), func(e *sdk.Edge) bool {
		return e.State == sdk.Walked && (e.Reply != "" || e.Varies)
	})
}

var bearingOrder = []string{"north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest", "up", "down", "in", "out"}

// inOrder lists a place's edges round the compass, and then the rest by action.
func inOrder(edges []*sdk.Edge) []*sdk.Edge {
	rank := func(e *sdk.Edge) uint { return uint(slices.Index(bearingOrder, e.Bearing)) }
	return slices.SortedFunc(slices.Values(edges), func(a, b *sdk.Edge) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(sdk.Line(a.Action), sdk.Line(b.Action)))
	})
}

// actions lists those of some edges, in order.
func actions(edges []*sdk.Edge) string {
	var lines []string
	for _, e := range inOrder(edges) {
		lines = append(lines, display.OneLine(sdk.Line(e.Action)))
	}
	return strings.Join(lines, ", ")
}

// name is what a place is called, or its id if it has no name or isn't on the map.
func name(m *sdk.Map, id string) string {
	return cmp.Or(display.OneLine(m.Place(id).GetName()), display.OneLine(id))
}

// Description is the first that a place showed in the light.
func Description(p *sdk.Place) string {
	for _, s := range p.Scenes {
		if !s.Dark && s.Description != "" {
			return s.Description
		}
	}
	return ""
}

// dark reports whether a place was ever seen in the dark.
func dark(p *sdk.Place) bool { return slices.ContainsFunc(p.Scenes, (*sdk.Scene).GetDark) }
