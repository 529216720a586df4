package mapkeeper

import (
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// contradictsMove reports whether a move to a scene that the edge didn't promise casts doubt on
// where the player stood. Doors that open, and edges that vary, don't.
func (k *keeper) contradictsMove(e *sdk.Edge, s *sdk.Scene) bool {
	if k.unsplittable(k.here()) {
		return false
	}
	switch e.GetState() {
	case sdk.Walked:
		return !e.Varies && k.unlike(e.To, s) && !k.erratic(e.From)
	case sdk.Blocked:
		return k.wall(e.Reply) && (k.hasTwins(e.From) || !k.changedIn(e.From) && !k.source(e.From, e.Action).Changed)
	default:
		return false
	}
}

// dazedMoves is for how many moves after a slip another surprise is taken for a slip too.
const dazedMoves = 4

// slipped reports whether a contradiction is better explained by a step that went astray, now or
// when the edge was learned: it came out where another of the place's edges leads.
func (k *keeper) slipped(e *sdk.Edge, s *sdk.Scene) bool {
	if k.hasTwins(e.From) {
		return k.dazed > 0
	}
	return k.dazed > 0 || k.vouched(e) || k.strayed(e) || slices.ContainsFunc(k.Map.Edges(e.From), func(other *sdk.Edge) bool {
		return other.To != "" && !k.hasTwins(other.To) && k.fit(k.Map.Place(other.To), s) == same &&
			(k.cameBy() == hop{} || !k.sameHop(k.source(e.From, other.Action).By, k.cameBy()))
	})
}

// vouched reports whether the player is surely where an edge was learned: the way back to the
// landmark just left was learned there too.
func (k *keeper) vouched(e *sdk.Edge) bool {
	s, then := k.trail[len(k.trail)-1], k.source(e.From, e.Action).By
	back := k.Map.Edge(e.From, s.way.GetReverse())
	return back.GetState() == sdk.Walked && back.To == k.Map.Resolve(s.by.From) && !k.hasTwins(back.To) && !k.hasTwins(e.From) &&
		!k.sameHop(then, s.by) && k.sameHop(k.source(e.From, back.Action).By, then)
}

// strayed reports whether a walked edge may be a slip: another edge, learned after coming by
// another way, leads to the same landmark.
func (k *keeper) strayed(e *sdk.Edge) bool {
	by := k.source(e.From, e.Action).By
	return e.To != "" && !k.hasTwins(e.From) && !k.hasTwins(e.To) && slices.ContainsFunc(k.Map.Edges(e.From), func(other *sdk.Edge) bool {
		return other.To == e.To && !k.sameHop(k.source(e.From, other.Action).By, by)
	})
}

// unlike reports whether a scene can't be the place, however that may have changed.
func (a *atlas) unlike(id string, s *sdk.Scene) bool {
	p := a.Map.Place(id)
	fit := a.fit(p, s)
	return fit == differs || fit == reworded && !resembles(p, s)
}

// contradictsRefusal is contradictsMove for a walked edge that is refused.
func (k *keeper) contradictsRefusal(e *sdk.Edge, reply string) bool {
	return k.wall(reply) && !e.Varies && k.dazed == 0 && !k.unsplittable(e.From) && !k.vouched(e) && !k.strayed(e) &&
		(k.hasTwins(e.From) || !k.changedIn(e.From) && !k.source(e.From, e.Action).Changed)
}

// erratic reports whether a place has an edge that varies, so that where its edges lead proves nothing.
func (a *atlas) erratic(id string) bool {
	return a.shapeless[face(a.Map.Place(id))] ||
		slices.ContainsFunc(a.Map.Edges(id), func(e *sdk.Edge) bool { return e.Varies && e.Bearing != "" })
}

// certain reports whether the player's place is beyond doubt: it has no twins, or was reached from
// a place that has none.
func (k *keeper) certain() bool {
	return !k.hasTwins(k.here()) || k.cameBy().From != "" && !k.hasTwins(k.cameBy().From)
}

// split explains a contradicted edge by a mistake about where the player is, or was when the edge
// was learned. If it reports true, the edge no longer leaves the place where the player stands.
func (k *keeper) split(e *sdk.Edge) bool {
	here, now, then := e.From, k.cameBy(), k.source(e.From, e.Action).By
	entrance := k.origin(here).Entrance
	if !k.hasTwins(here) {
		defer func() {
			if k.hasTwins(here) {
				k.doubt(here)
			}
		}()
	}
	switch {
	case k.sameHop(now, then):
	case !k.sameHop(now, entrance) && k.leadsTo(now, here):
		k.retrace(len(k.trail) - 1)
		return true
	case k.sameHop(now, entrance) && k.leadsTo(then, here):
		k.splitOff(here, then, k.otherScene(here))
		return true
	}
	// Both visits came by one edge, so the mistake lies further back, where a twin was assumed.
	for i := len(k.trail) - 2; i >= 0 && k.hasTwins(k.trail[i].place) && !k.inMaze(k.trail[i].place); i-- {
		id, by := k.Map.Resolve(k.trail[i].place), k.trail[i].by
		if !k.sameHop(by, k.origin(id).Entrance) && k.leadsTo(by, id) {
			k.retrace(i)
			if k.here() != here {
				return true
			}
			break
		}
	}
	if k.here() == here && k.hasTwins(here) && !k.certain() {
		if e := k.Map.Edge(here, e.Action); e != nil {
			k.dropEdge(e)
		}
		return true
	}
	return false
}

// checkBlind follows the first sight, in the light, of where a blind edge leads. If the guess was
// wrong, the edge gets a dark place of its own, for the scene to reveal.
func (k *keeper) checkBlind(e *sdk.Edge, s *sdk.Scene) {
	src, by := k.source(e.From, e.Action), hopOf(e.From, e.Action)
	src.Blind = false
	k.setSource(e.From, e.Action, src)
	if to := k.Map.Place(e.To); k.leadsTo(by, e.To) && !to.Vague && !k.inMaze(to.Id) && e.To != e.From && k.fit(to, s) != same {
		k.splitOff(e.To, by, &sdk.Scene{Dark: true})
	}
}

// doubt follows the news that a look has twins. Each edge that was taken to lead to its place,
// on the look alone, gets a place of its own, until the evidence folds them again.
func (k *keeper) doubt(id string) {
	entrance := k.origin(id).Entrance
	for _, e := range k.Map.EdgesTo(id) {
		by := hopOf(e.From, e.Action)
		if !k.leadsTo(by, id) || e.From == id || k.sameHop(by, entrance) || k.returns(e, id) {
			continue
		}
		twin := k.splitOff(id, by, nil)
		for i, s := range k.trail {
			if k.sameHop(s.by, by) {
				k.trail[i].place = twin
			}
		}
	}
}

// returns reports whether an edge to a place is the way back from one that its entrance leads on to.
// Of several such edges, one by the opposite bearing is the only way back.
func (k *keeper) returns(back *sdk.Edge, id string) bool {
	return slices.ContainsFunc(k.Map.Edges(id), func(e *sdk.Edge) bool {
		straighter := func(other *sdk.Edge) bool {
			return other.To == id && other.Bearing != back.Bearing && other.Bearing != "" && other.Bearing == opposite[e.Bearing]
		}
		return e.State == sdk.Walked && e.To == back.From && k.sameHop(k.source(id, e.Action).By, k.origin(id).Entrance) &&
			!slices.ContainsFunc(k.Map.Edges(back.From), straighter)
	})
}

// retrace gives a stay of the trail a place of its own, and follows the later ones again from there.
func (k *keeper) retrace(i int) {
	later := slices.Clone(k.trail[i+1:])
	k.trail = k.trail[:i+1]
	k.trail[i].place = k.splitOff(k.here(), k.trail[i].by, k.trail[i].scene)
	for _, s := range later {
		t := try{action: s.by.action(), way: s.way}
		switch e := k.Map.Edge(k.here(), t.action); {
		case !k.charted():
			k.jump(k.landAt(s.scene))
		case e.GetState() == sdk.Walked && k.bearsOut(e, s.scene):
			k.enter(stay{place: e.To, by: hopOf(e.From, t.action), way: s.way, scene: s.scene})
		default:
			k.walk(t, s.scene)
		}
	}
}

// otherScene is a whole look of the place other than the one that the player found, or nil.
func (k *keeper) otherScene(id string) *sdk.Scene {
	for _, s := range k.Map.Place(id).Scenes {
		if l := lookOf(s); l.whole() && l != lookOf(k.trail[len(k.trail)-1].scene) {
			return s
		}
	}
	return nil
}

// splitOff makes a twin of a place for one of the edges that lead to it. The twin takes along what
// was learned after coming that way, and the scene that it showed, if that was darkness or a
// later variant.
func (k *keeper) splitOff(id string, by hop, s *sdk.Scene) string {
	switch f := face(k.Map.Place(id)); {
	case s.GetDark() && k.unplaceable(s):
	case !lookOf(s).whole() || lookOf(s) == f:
		s = &sdk.Scene{Title: f.title, Description: f.description, Dark: f.dark}
	default:
		k.changePlace(id, func(p *sdk.Place) {
			p.Scenes = slices.DeleteFunc(p.Scenes, func(known *sdk.Scene) bool { return lookOf(known) == lookOf(s) })
		})
	}
	twin := k.newPlace(s, by)
	k.changeEdge(k.Map.Edge(by.From, by.action()), func(e *sdk.Edge) { e.To = twin })
	for _, e := range slices.Clone(k.Map.Edges(id)) {
		src := k.source(id, e.Action)
		if !k.sameHop(src.By, by) {
			continue
		}
		k.dropEdge(e)
		if !k.Map.Place(twin).Vague {
			k.moveEdge(e, src, twin)
		}
	}
	return twin
}

// moveEdge copies an edge to another place, and with it the guesses and evidence that rest on it.
func (k *keeper) moveEdge(e *sdk.Edge, src source, to string) {
	k.changeEdge(e, func(e *sdk.Edge) { e.From = to })
	k.setSource(to, e.Action, src)
	if e.State != sdk.Walked {
		return
	}
	was, is := hopOf(e.From, e.Action), hopOf(to, e.Action)
	for _, next := range slices.Clone(k.Map.Edges(e.To)) {
		if src := k.source(e.To, next.Action); k.sameHop(src.By, was) {
			if next.State == sdk.Seen && next.To == e.From {
				k.changeEdge(next, func(e *sdk.Edge) { e.To = to })
			}
			if !k.sameHop(was, k.origin(e.To).Entrance) {
				k.setSource(e.To, next.Action, source{By: is, Changed: src.Changed})
			}
		}
	}
	if o := k.origin(e.To); k.sameHop(o.Entrance, was) {
		o.Entrance = is
		k.saveOrigin(e.To)
	}
}
