package mapkeeper

import (
	"maps"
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
	// mostPairs bounds one comparison.
	mostPairs = 64
)

// evidence is what their edges say of two places being one.
type evidence struct {
	weight int
	// landmarks counts the ways from both that lead to the same place with no twins.
	landmarks int
	conflicts int
}

// allows reports whether the places could be one. Two shared landmarks outweigh one conflict,
// which is then put down to something having changed.
func (e evidence) allows() bool { return e.conflicts == 0 || e.landmarks > e.conflicts }

// compare weighs the edges of two places. A conflict counts however far into the twins beyond
// them it lies; agreement out there says little about the two.
func (a *atlas) compare(x, y string) evidence {
	pairs := [][2]string{{x, y}}
	ev := a.compareEdges(x, y, &pairs)
	for i := 1; i < len(pairs); i++ {
		beyond := a.compareEdges(pairs[i][0], pairs[i][1], &pairs)
		ev.conflicts += beyond.conflicts
		ev.weight += min(beyond.weight/4, exitWeight)
	}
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
	return open.State == sdk.Walked && open.Reply == "" && shut.State == sdk.Blocked && a.wall(shut.Reply)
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

// fold merges each place that has fresh evidence with the one that it has proved to be, if any.
// It returns how many places fewer there are.
func (k *keeper) fold() int {
	before := k.Map.Len()
	for len(k.fresh) > 0 {
		fresh := slices.SortedFunc(maps.Keys(k.fresh), byAge)
		clear(k.fresh)
		for _, id := range fresh {
			if p := k.Map.Place(id); p.Id == id && !p.Vague {
				if other := k.match(p); other != "" {
					k.mergeEither(id, other)
				}
			}
		}
	}
	return before - k.Map.Len()
}

// match finds the place that the evidence most strongly says is this one.
func (k *keeper) match(p *sdk.Place) string {
	best, weight := "", enough-1
	for _, id := range k.suspects(p) {
		if ev := k.compare(p.Id, id); ev.weight > weight && k.proves(ev, p, k.Map.Place(id)) {
			best, weight = id, ev.weight
		}
	}
	return best
}

// proves reports whether evidence of enough weight is of the kind that two looks call for.
func (k *keeper) proves(ev evidence, p, q *sdk.Place) bool {
	switch k.likeness(p.Id, q.Id) {
	case differs:
		return false
	case reworded:
		return ev.conflicts == 0 && ev.landmarks > 0 && !k.adjoins(p.Id, q.Id) && !k.adjoins(q.Id, p.Id) &&
			slices.ContainsFunc(q.Scenes, func(s *sdk.Scene) bool { return resembles(p, s) })
	default:
		return ev.allows() && (ev.landmarks > 0 || face(p).whole() && face(q).whole() || face(p) == face(q) && !face(p).dark)
	}
}

func (a *atlas) adjoins(from, to string) bool {
	return slices.ContainsFunc(a.Map.Edges(from), func(e *sdk.Edge) bool { return e.To == to })
}

// suspects lists a place's twins, and the places from which the same way leads to the same place.
func (k *keeper) suspects(p *sdk.Place) []string {
	twins := k.byLook[face(p)]
	ids := slices.Clone(twins[max(0, len(twins)-mostTwins):])
	for _, e := range k.Map.Edges(p.Id) {
		if e.State != sdk.Walked || e.Varies || e.Bearing == "" || k.hasTwins(e.To) {
			continue
		}
		for _, other := range k.Map.EdgesTo(e.To) {
			if other.State == sdk.Walked && sdk.Line(other.Action) == sdk.Line(e.Action) {
				ids = withID(ids, other.From)
			}
		}
	}
	return withoutID(ids, p.Id)
}

// mergeEither merges two places into the better known: the one seen whole, or else the older.
func (k *keeper) mergeEither(x, y string) {
	wholeX, wholeY := face(k.Map.Place(x)).whole(), face(k.Map.Place(y)).whole()
	if wholeX && !wholeY || wholeX == wholeY && byAge(x, y) < 0 {
		x, y = y, x
	}
	k.merge(x, y)
}

// merge makes two places one, and then the places that one action leads to from both.
func (k *keeper) merge(id, into string) {
	gone := k.Map.Place(id)
	edges := slices.Clone(k.Map.Edges(id))
	for _, e := range edges {
		k.count(e, -1)
	}
	k.unindex(gone)
	k.Edit(sdk.Put(&sdk.Merge{Place: id, Into: into}))
	k.changePlace(into, func(p *sdk.Place) { absorb(p, gone) })
	var follow [][2]string
	for _, e := range edges {
		switch kept := k.Map.Edge(into, e.Action); {
		case kept == nil || firmness(e) > firmness(kept):
			k.changeEdge(e, func(e *sdk.Edge) {
				e.From, e.To = into, k.Map.Resolve(e.To)
				if e.State == sdk.Walked && kept.GetState() == sdk.Blocked {
					e.Reply = kept.Reply
				}
			})
			k.setSource(into, e.Action, k.source(id, e.Action))
		case kept.State != sdk.Walked:
		case e.State == sdk.Blocked && kept.Reply == "":
			k.changeEdge(kept, func(kept *sdk.Edge) { kept.Reply = e.Reply })
		case e.State != sdk.Walked || kept.Varies:
		case e.Varies || !k.alike(e.To, kept.To):
			k.changeEdge(kept, func(kept *sdk.Edge) { kept.Varies = true })
		case k.Map.Place(kept.To).Vague:
			k.changeEdge(kept, func(kept *sdk.Edge) { kept.To = k.Map.Resolve(e.To) })
		default:
			follow = append(follow, [2]string{e.To, kept.To})
		}
	}
	if k.origin(id).Twisty {
		k.origin(into).Twisty = true
		k.saveOrigin(into)
	}
	k.forgetOrigin(id)
	k.fresh[into] = true
	if k.changed[id] {
		k.changed[into] = true
	}
	for _, pair := range follow {
		x, y := k.Map.Place(pair[0]), k.Map.Place(pair[1])
		if x != y && !x.Vague && !y.Vague && k.alike(x.Id, y.Id) && k.compare(x.Id, y.Id).allows() {
			k.mergeEither(x.Id, y.Id)
		}
	}
}

// absorb gives a place what was known of one that is merged into it.
func absorb(p, gone *sdk.Place) {
	for _, s := range gone.Scenes {
		addScene(p, s)
	}
	p.Spawn = p.Spawn || gone.Spawn
	if byAge(gone.Id, p.Id) < 0 {
		p.FirstSeen = gone.FirstSeen
	}
	if p.Summary == "" {
		p.Summary = gone.Summary
	}
}

// firmness ranks what two edges with one action say: the firmer is kept.
func firmness(e *sdk.Edge) int {
	switch e.State {
	case sdk.Walked:
		return 4
	case sdk.Blocked:
		return 3
	case sdk.Fatal:
		return 2
	default:
		return min(len(e.To), 1)
	}
}
