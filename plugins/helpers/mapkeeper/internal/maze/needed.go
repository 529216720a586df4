package maze

import (
	"cmp"
	"slices"
)

// Entrance is an entry with the room that it leads to.
type Entrance struct {
	Entry
	Room *Room
	// Refusals counts the walks that began by the entry, and can't have begun in the room.
	Refusals int
}

// Entrances lists them in the order that they were found.
func (l *Learner) Entrances() []Entrance {
	all := make([]Entrance, 0, len(l.entries))
	for entry, e := range l.entries {
		all = append(all, Entrance{entry, l.rooms[e.stay].root(), e.refusals})
	}
	slices.SortFunc(all, func(a, b Entrance) int { return cmp.Compare(l.entries[a.Entry].stay, l.entries[b.Entry].stay) })
	return all
}

// Sure lists the sure rooms, from the first seen.
func (l *Learner) Sure() []*Room {
	var all []*Room
	for _, f := range l.families {
		for _, r := range f.sure {
			if r.parent == nil {
				all = append(all, r)
			}
		}
	}
	slices.SortFunc(all, func(a, b *Room) int { return cmp.Compare(a.first, b.first) })
	return all
}

// A route that is kept on the map passes at most so many unsure rooms: to a landmark that lies beyond, and to a room.
const longestBeyond, longestWithin = 4, 1

// Needed lists the rooms that a map must have. They are the sure ones that have a place or can be reached,
// the wanted ones, and the fewest unsure ones that it takes to reach those, every landmark beyond, and every
// room where something was gained or nothing is left to try. Routes begin at the entrances, and at the
// starts. One that passes too many unsure rooms is left out, since most of those are some room over again,
// unless it is the only way out.
func (l *Learner) Needed(starts, wanted []*Room) []*Room {
	for _, e := range l.Entrances() {
		starts = append(starts, e.Room)
	}
	order, before, cost := spread(starts)
	needed, isNeeded := []*Room{}, map[*Room]bool{}
	need := func(r *Room) {
		if !isNeeded[r] {
			needed = append(needed, r)
		}
		isNeeded[r] = true
	}
	reach := func(r *Room) {
		for ; r != nil; r = before[r] {
			need(r)
		}
	}
	placed, shown := map[*Room]bool{}, map[Look]bool{}
	for _, i := range l.anchors {
		placed[l.rooms[i].root()] = true
	}
	for _, r := range l.Sure() {
		if placed[r] || !shown[r.look] {
			shown[r.look] = true
			need(r)
		}
	}
	beyond := map[string]bool{}
	for _, r := range order {
		if (r.sure || r.gained) && cost[r] <= longestWithin || cost[r] == 1 && l.exhausted(r) {
			reach(r)
		}
		for _, e := range r.exits {
			if (cost[r] <= longestBeyond || len(beyond) == 0) && e.to != nil && e.to.landmark != "" && e.to.look != Dark && !beyond[l.world.Resolve(e.to.landmark)] {
				beyond[l.world.Resolve(e.to.landmark)] = true
				reach(r)
			}
		}
	}
	for _, r := range wanted {
		if need(r); cost[r] <= longestWithin {
			reach(r)
		}
	}
	return needed
}

// exhausted reports whether as many ways have been tried from a room as from any sure one. If its
// place were retired, the way there would seem untried for ever.
func (l *Learner) exhausted(r *Room) bool {
	const fewestWays = 4
	return len(r.exits) >= fewestWays && !slices.ContainsFunc(l.families[r.look].sure, func(other *Room) bool { return len(other.exits) > len(r.exits) })
}

// spread lists the rooms that the starts lead to, by how few unsure rooms a route there passes.
// It gives that number for each, and the room before it.
func spread(starts []*Room) (order []*Room, before map[*Room]*Room, cost map[*Room]int) {
	before, cost = map[*Room]*Room{}, map[*Room]int{}
	var near, far []*Room
	level := 0
	add := func(r, from *Room) {
		if _, met := cost[r]; met || r.landmark != "" {
			return
		}
		before[r] = from
		if r.sure {
			cost[r], near = level, append(near, r)
		} else {
			cost[r], far = level+1, append(far, r)
		}
	}
	for _, r := range starts {
		add(r, nil)
	}
	for ; len(near)+len(far) > 0; level++ {
		for i := 0; i < len(near); i++ {
			for _, e := range near[i].exits {
				if e.to != nil {
					add(e.to.root(), near[i])
				}
			}
		}
		order, near, far = append(order, near...), far, nil
	}
	return order, before, cost
}

// Sighting is a landmark that was only ever dark, with the room that the way there has since been seen to lead to.
type Sighting struct {
	Landmark string
	Room     *Room
}

// Sightings lists them in the order that the landmarks were found.
func (l *Learner) Sightings() []Sighting {
	var all []Sighting
	for i, s := range l.stays {
		if s.Look != Dark || s.Way == "" {
			continue
		}
		if e := l.rooms[i-1].root().exit(l.way(s.Way)); e != nil && !e.varies && e.to != nil && e.to.look != Dark {
			all = append(all, Sighting{s.Place, e.to.root()})
		}
	}
	return all
}
