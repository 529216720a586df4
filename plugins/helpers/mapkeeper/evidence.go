package mapkeeper

import (
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// What it is worth that two places agree on an edge, and how much is needed to fold them.
// A wall is the least surprising; the same way to the same unmistakable place is proof enough.
const (
	wallWeight     = 1
	exitWeight     = 3
	landmarkWeight = enough
	enough         = 14
	// discount divides the worth of what is agreed beyond the two places.
	discount = 4
	// mostPairs bounds one comparison.
	mostPairs = 64
)

// evidence is what their edges say of two places being one.
type evidence struct {
	weight int
	// landmarks counts the ways from both that lead to the same place with no twins.
	landmarks int
	// conflicts counts the edges on which the two disagree, and beyond those of the twins they lead to.
	conflicts, beyond int
}

// allows reports whether the places could be one. Several shared landmarks outweigh fewer
// conflicts, which are then put down to change or chance.
func (e evidence) allows() bool {
	return e.conflicts+e.beyond == 0 || e.landmarks > max(e.conflicts, 1)
}

// compare weighs the edges of two places. A conflict counts however far into the twins beyond
// them it lies; agreement out there says little about the two.
func (a *atlas) compare(x, y string) evidence {
	pairs := [][2]string{{x, y}}
	ev := a.compareEdges(x, y, &pairs)
	farther := 0
	for i := 1; i < len(pairs); i++ {
		beyond := a.compareEdges(pairs[i][0], pairs[i][1], &pairs)
		ev.beyond += beyond.conflicts
		farther += min(beyond.weight, enough)
	}
	ev.weight += farther / discount
	return ev
}

// compareEdges weighs one pair, and adds to pairs those that must be one if it is.
func (a *atlas) compareEdges(x, y string, pairs *[][2]string) evidence {
	var ev evidence
	for _, ex := range a.Map.Edges(x) {
		ey := a.Map.Edge(y, ex.Action)
		switch {
		case ey == nil:
		case ex.State == sdk.Blocked && ey.State == sdk.Blocked:
			ev.weight += wallWeight
		case ex.To != ey.To && (a.borders(y, ex) || a.borders(x, ey)):
		case a.walledOff(ex, ey) || a.walledOff(ey, ex):
			ev.conflicts++
		case ex.State != sdk.Walked || ey.State != sdk.Walked:
		case a.erratic(x) || a.erratic(y):
			ev.weight += landmarkWeight
		case ex.Varies || ey.Varies:
		case ex.To == ey.To && !a.hasTwins(ex.To):
			ev.weight += landmarkWeight
			ev.landmarks++
		case !a.alike(ex.To, ey.To):
			ev.conflicts++
		case ex.To == ey.To && !a.Map.Place(ex.To).Vague:
			ev.weight += 2 * exitWeight
		default:
			ev.weight += exitWeight
			if pair := [2]string{ex.To, ey.To}; len(*pairs) < mostPairs && !slices.Contains(*pairs, pair) {
				*pairs = append(*pairs, pair)
			}
		}
	}
	return ev
}

// borders reports whether a place has a way to the landmark that another's walked edge leads to.
// If the two are one, that edge may have been a slip.
func (a *atlas) borders(id string, e *sdk.Edge) bool {
	return e.State == sdk.Walked && !a.hasTwins(e.To) && slices.ContainsFunc(a.Map.Edges(id), func(own *sdk.Edge) bool {
		return own.State == sdk.Walked && own.To == e.To
	})
}

// walledOff reports whether one edge is always open, and the other a wall.
func (a *atlas) walledOff(open, shut *sdk.Edge) bool {
	return open.State == sdk.Walked && open.Reply == "" && shut.GetState() == sdk.Blocked && a.wall(shut.Reply)
}

// alike reports whether nothing in their looks tells two places apart.
func (a *atlas) alike(x, y string) bool { return a.likeness(x, y) > reworded }

func (a *atlas) likeness(x, y string) fitness {
	p, q := a.Map.Place(x), a.Map.Place(y)
	best := differs
	for _, s := range q.Scenes {
		if l := lookOf(s); l.whole() || l == face(q) {
			best = max(best, a.fit(p, s))
		}
	}
	return best
}
