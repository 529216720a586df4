package mapkeeper

import (
	"slices"

	"github.com/cairn/cairn/plugins/helpers/mapkeeper/internal/maze"
	"github.com/cairn/cairn/plugins/sdk"
)

// joinMazes hands looks to the learner. A maze is where a way leads from a look with twins to another,
// or to the same. So is a place within a maze whose ways contradict themselves, and a dead end whose
// way out has led to different rooms.
func (k *keeper) joinMazes() {
	by := k.cameBy()
	if by.From != "" && k.hasTwins(k.here()) && k.hasTwins(by.From) && k.trail[len(k.trail)-1].way != nil {
		k.join(by.From, k.here())
	}
	if len(k.mazes) == 0 {
		return
	}
	for _, id := range []string{k.Map.Resolve(by.From), k.here()} {
		if slices.ContainsFunc(k.Map.Edges(id), k.walkedWall) && !k.inMaze(id) && k.enclosed(id) {
			k.join(id)
		}
	}
	if k.learner.Revisions == k.revision {
		return
	}
	for _, entrance := range k.learner.Entrances() {
		if entrance.Refusals > 0 && k.deadEnd(entrance.Landmark) {
			k.join(entrance.Landmark)
		}
	}
}

// walkedWall reports whether a way has been open at one time, and a plain wall at another.
func (a *atlas) walkedWall(e *sdk.Edge) bool {
	return e.State == sdk.Walked && e.Reply != "" && a.wall(e.Reply)
}

func unwalked(e *sdk.Edge) bool { return e.State != sdk.Walked }

// enclosed reports whether several ways lead to a place from mazes, and no more from elsewhere.
func (a *atlas) enclosed(id string) bool {
	in := slices.DeleteFunc(a.Map.EdgesTo(id), unwalked)
	all := len(in)
	fromMazes := len(slices.DeleteFunc(in, func(e *sdk.Edge) bool { return !a.inMaze(e.From) }))
	return fromMazes > 1 && 2*fromMazes >= all
}

// deadEnd reports whether an enclosed place has one way out.
func (a *atlas) deadEnd(id string) bool {
	out := slices.DeleteFunc(slices.Clone(a.Map.Edges(id)), unwalked)
	walls := slices.ContainsFunc(a.Map.Edges(id), func(e *sdk.Edge) bool { return e.State == sdk.Blocked })
	return len(out) == 1 && walls && a.enclosed(id)
}

// join makes mazes of the looks of some places, if all of them can be.
func (k *keeper) join(ids ...string) {
	var looks []look
	var digests []maze.Look
	var places []string
	for _, id := range ids {
		f := face(k.Map.Place(id))
		if !f.whole() || k.shapeless[f] {
			return
		}
		if !k.mazes[f] && !slices.Contains(looks, f) {
			looks, digests = append(looks, f), append(digests, f.digest())
			places = append(places, k.placesOf(f)...)
		}
	}
	if len(looks) == 0 {
		return
	}
	first, here := len(k.mazes) == 0, k.here()
	walkless := !first && slices.Contains(places, here) && k.learner.Began()
	k.learner.Join(digests, k.recall(places))
	for _, l := range looks {
		k.mazes[l] = true
	}
	if first {
		k.learner.Begin(k.stayAt(here))
	}
	if first || walkless {
		k.learner.Return(here)
	}
	k.at = here
	k.draw(nil)
}

// placesOf lists the places that are known by a look.
func (a *atlas) placesOf(l look) []string {
	return slices.DeleteFunc(slices.Clone(a.byLook[l]), func(id string) bool { return face(a.Map.Place(id)) != l })
}

// recall gives the stays that the edges of some places bear witness to. Each edge is credited only
// to the way by which the player had come when it was learned, since the rest may be guesses.
func (k *keeper) recall(places []string) []maze.Stay {
	var stays []maze.Stay
	// first holds the stay at each place by its entrance, and after the stays that are to be the same as one of those.
	first, after := map[string]int{}, map[int]string{}
	add := func(way, id string, sure bool) int {
		s := maze.Stay{Way: way, Look: face(k.Map.Place(id)).digest()}
		if !slices.Contains(places, id) && !k.inMaze(id) {
			s.Place = id
		} else if sure {
			after[len(stays)] = id
		}
		stays = append(stays, s)
		return len(stays) - 1
	}
	arrive := func(id string, by hop) int {
		from := k.Map.Place(by.From).GetId()
		e := k.Map.Edge(from, by.action())
		if e == nil || e.Varies || e.Bearing == "" || k.inMaze(from) {
			return add("", id, false)
		}
		add("", from, true)
		return add(k.spellEdge(e), id, false)
	}
	for _, id := range places {
		entrance := k.origin(id).Entrance
		first[id] = arrive(id, entrance)
		stays[first[id]].Place = id
		for _, m := range k.marks {
			if k.Map.Resolve(m.place) == id {
				stays[first[id]].Marks = append(stays[first[id]].Marks, m.id)
			}
		}
		for _, e := range k.Map.Edges(id) {
			if e.Bearing == "" || e.Varies || e.State != sdk.Walked && e.State != sdk.Blocked {
				continue
			}
			var i int
			if by := k.source(id, e.Action).By; k.sameHop(by, entrance) {
				i = add("", id, true)
			} else {
				i = arrive(id, by)
			}
			if e.State == sdk.Blocked {
				stays[i].Refusals = []maze.Refusal{{Way: k.spellEdge(e), Reply: e.Reply}}
			} else {
				add(k.spellEdge(e), e.To, false)
			}
		}
	}
	for i, id := range after {
		if same, ok := first[id]; ok {
			stays[i].Same = &same
		}
	}
	return stays
}

func (k *keeper) spellEdge(e *sdk.Edge) string {
	return k.spell(try{action: e.Action, way: &sdk.Way{Bearing: e.Bearing}})
}

// giveUp makes one place of each look whose walks fit no map. Edges on which its places disagree come to vary.
func (k *keeper) giveUp() {
	k.learner.Prune()
	for {
		digest, ok := k.learner.Hopeless()
		if !ok {
			return
		}
		for l := range k.mazes {
			if l.digest() != digest {
				continue
			}
			delete(k.mazes, l)
			k.shapeless[l] = true
			for ids := k.placesOf(l); len(ids) > 1; ids = k.placesOf(l) {
				k.merge(ids[1], ids[0])
			}
			id := k.placesOf(l)[0]
			k.changePlace(id, func(p *sdk.Place) { p.Unsure = false })
			k.learner.GiveUp(digest, id)
		}
		k.learner.Begin(k.stayAt(k.here()))
		k.learner.Return(k.here())
		k.at = k.here()
		k.draw(nil)
	}
}
