package mapkeeper

import (
	"strings"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	replyLength = 160
	// mostByways caps the edges from one place to another whose actions aren't ways. More than
	// that are synonyms, or just what the player was doing when something carried them off.
	mostByways = 2
)

// try is a player's action, in its one spelling.
type try struct {
	action *sdk.Action
	// way is nil unless the action was an attempt to go somewhere.
	way   *sdk.Way
	reply string
}

func tryOf(turn *sdk.Turn, cues *sdk.Observation) try {
	way := turn.Observation.GetWay()
	if way == nil {
		way = cues.GetWay()
	}
	t := try{action: turn.Action, way: way, reply: turn.Observation.GetText()}
	if way.GetAction().GetName() != "" {
		t.action = way.Action
	}
	return t
}

// opening is the part of the reply that answers the action; passing events come after it.
func (t try) opening() string {
	line, _, _ := strings.Cut(strings.TrimSpace(t.reply), "\n")
	return strings.TrimSpace(line)
}

// firstLine is the opening as an edge keeps it.
func (t try) firstLine() string { return display.Line(t.opening(), replyLength) }

// charted reports whether the player stands in a place that edges can leave.
func (k *keeper) charted() bool { return k.here() != "" && !k.Map.Place(k.here()).Vague }

// move follows an action that took the player somewhere.
func (k *keeper) move(t try, s *sdk.Scene) {
	switch known := k.Map.Edge(k.here(), t.action); {
	case blank(s) && k.charted() && !k.inMaze(k.here()) && known.GetState() == sdk.Walked && !known.Varies:
		// With nothing to see, the map is taken at its word.
		k.jump(known.To)
		return
	case blank(s):
		k.jump("")
		return
	case !k.charted():
		k.jump(k.landAt(s))
		return
	}
	e := k.Map.Edge(k.here(), t.action)
	k.dazed = max(k.dazed-1, 0)
	if e.GetState() == sdk.Walked && lookOf(s).whole() && k.source(e.From, e.Action).Blind {
		k.checkBlind(e, s)
		k.move(t, s)
		return
	}
	if e.GetState() == sdk.Walked && k.bearsOut(e, s) {
		by := hopOf(e.From, t.action)
		k.enter(stay{place: k.see(e.To, s), by: by, way: t.way, scene: s})
		return
	}
	if t.way == nil {
		k.moveByway(t, e, s)
		return
	}
	switch {
	case !k.contradictsMove(e, s):
	case k.slipped(e, s):
		// One slip marks an edge as varying. In a spell of them, the fault is with the player.
		spell := k.dazed > 0
		// A wall that gives way to somewhere new is a secret door.
		if k.dazed = dazedMoves; spell || e.State == sdk.Blocked && len(k.candidates(s)) > 0 {
			k.jump(k.landAt(s))
			return
		}
	case k.split(e):
		k.move(t, s)
		return
	}
	if ids := k.candidates(s); len(ids) == 1 && ids[0] == k.here() && lookOf(s).whole() && !k.erratic(ids[0]) && !k.inMaze(ids[0]) {
		// A way to the very look that it leaves is the first sign of twins.
		if k.doubt(ids[0]); k.here() != ids[0] {
			k.move(t, s)
			return
		}
	}
	k.walk(t, s)
}

// bearsOut reports whether a scene is what a walked edge promised.
func (k *keeper) bearsOut(e *sdk.Edge, s *sdk.Scene) bool {
	to := k.Map.Place(e.To)
	fit := k.fit(to, s)
	switch {
	case to.Vague:
		// A look that had its fill may have room again.
		return fit == same && (e.Varies || len(k.byLook[lookOf(s)]) >= mostTwins)
	case e.Varies:
		return fit == same && !k.hasTwins(to.Id)
	case fit != reworded:
		return fit != differs
	case k.inMaze(e.From) && k.inMaze(to.Id):
		return false
	}
	// A new description is a change in the place, unless the edge may have been taken from a twin.
	// Among places of one title, twins may be waiting to be found.
	trusted := !k.hasTwins(e.From) &&
		(face(k.Map.Place(e.From)).title != s.Title || k.sameHop(k.source(e.From, e.Action).By, k.cameBy()))
	if others := k.byLook[lookOf(s)]; len(others) > 0 {
		return trusted && len(others) == 1 && k.compare(to.Id, others[0]).allows()
	}
	return trusted || resembles(to, s)
}

// walk records that an action led from here to a scene, whatever the map said before.
func (k *keeper) walk(t try, s *sdk.Scene) {
	old := k.Map.Edge(k.here(), t.action)
	e := &sdk.Edge{Action: t.action, State: sdk.Walked, Bearing: t.way.GetBearing()}
	if old.GetState() == sdk.Walked {
		e.Reply = old.Reply
		e.Varies = old.Varies || k.unlike(old.To, s) && k.certain()
	} else if old.GetState() == sdk.Blocked {
		e.Reply = old.Reply
	}
	if e.Varies {
		e.To = k.landAt(s)
	} else {
		e.To = k.destination(t, s)
	}
	e.From = k.here()
	if !old.GetVaries() || old.To != e.To {
		k.learn(e, s.Dark && k.unplaceable(s) && !k.sameHop(k.origin(e.To).Entrance, hopOf(e.From, e.Action)))
	}
	k.enter(stay{place: e.To, by: hopOf(e.From, t.action), way: t.way, scene: s})
	if !e.Varies {
		k.guessWayBack(e.From, t.way.GetReverse())
	}
}

// moveByway follows a move by an action that isn't a way. Such a move is weak evidence: it never
// splits a place, nor makes a twin.
func (k *keeper) moveByway(t try, old *sdk.Edge, s *sdk.Scene) {
	from := k.Map.Place(k.here())
	if fit := k.fit(from, s); fit == same || fit == possible || fit == reworded && len(k.candidates(s)) == 0 && resembles(from, s) {
		k.see(from.Id, s)
		return
	}
	known := 0
	for _, e := range k.Map.Edges(from.Id) {
		if e.State == sdk.Walked && e.Bearing == "" && k.fit(k.Map.Place(e.To), s) == same {
			known++
		}
	}
	if old == nil && known >= mostByways {
		k.jump(k.landAt(s))
		return
	}
	k.walk(t, s)
}

// learn puts an edge that leaves from here on the map, and notes how things stood.
func (k *keeper) learn(e *sdk.Edge, blind bool) {
	if old := k.Map.Edge(e.From, e.Action); old.GetState() == sdk.Seen && old.To != "" && e.State != sdk.Fatal {
		wrong := e.To == "" && k.wall(e.Reply) || e.To != "" && face(k.Map.Place(e.To)) != face(k.Map.Place(old.To))
		if wrong {
			k.origin(e.From).Twisty = true
			k.saveOrigin(e.From)
		}
	}
	k.putEdge(e)
	k.setSource(e.From, e.Action, source{By: k.cameBy(), Changed: k.changedIn(e.From), Blind: blind})
}

func (k *keeper) changedIn(id string) bool { return k.changed == nil || k.changed[id] }

// guessWayBack adds a seen edge from here to the place just left.
func (k *keeper) guessWayBack(to string, reverse *sdk.Action) {
	if reverse.GetName() == "" || !k.charted() || k.here() == to || k.inMaze(to) {
		return
	}
	old := k.Map.Edge(k.here(), reverse)
	if old == nil || old.State == sdk.Seen && old.To == "" {
		bearing := old.GetBearing()
		if bearing == "" {
			bearing = opposite[k.trail[len(k.trail)-1].way.GetBearing()]
		}
		k.putEdge(&sdk.Edge{From: k.here(), Action: reverse, To: to, State: sdk.Seen, Bearing: bearing})
		k.setSource(k.here(), reverse, source{By: k.cameBy()})
	}
}

var opposite = map[string]string{
	"north": "south", "south": "north", "east": "west", "west": "east",
	"northeast": "southwest", "southwest": "northeast", "northwest": "southeast", "southeast": "northwest",
	"up": "down", "down": "up", "in": "out", "out": "in",
}

// stayed follows an action that left the player in place.
func (k *keeper) stayed(t try, effect sdk.Effect) {
	if effect == sdk.EffectChanged && k.changed != nil {
		k.changed[k.here()] = true
	}
	if !k.charted() {
		return
	}
	e := k.Map.Edge(k.here(), t.action)
	switch {
	case t.way != nil && effect != sdk.EffectChanged:
		k.refused(t, e)
	case t.way != nil || e.GetState() != sdk.Walked:
	case effect == sdk.EffectChanged || effect == sdk.EffectShown:
		// The action has a use of its own, so it was something else that moved the player.
		k.dropEdge(e)
	default:
		k.refused(t, e)
	}
}

// refused records that an edge's action led nowhere. The first reply is the one that is kept,
// though on a walked edge a wall's gives way to one that tells more.
func (k *keeper) refused(t try, e *sdk.Edge) {
	switch state := e.GetState(); {
	case state == sdk.Blocked || state == sdk.Walked && e.Reply != "" && (!k.wall(e.Reply) || k.wall(t.firstLine())):
	case state == sdk.Walked && e.Reply == "" && t.way != nil && k.contradictsRefusal(e, t.firstLine()) && k.split(e):
		k.stayed(t, sdk.EffectNone)
	case state == sdk.Walked:
		if reply := t.firstLine(); reply != "" && reply != e.Reply {
			k.changeEdge(e, func(e *sdk.Edge) { e.Reply = reply })
		}
	case state != sdk.Fatal || k.wall(t.firstLine()):
		k.learn(&sdk.Edge{From: k.here(), Action: t.action, State: sdk.Blocked, Bearing: t.way.GetBearing(), Reply: t.firstLine()}, false)
	}
}

// died records a way as fatal, unless it has been walked, or got a reply that is known for a
// refusal: then the way wasn't the cause.
func (k *keeper) died(t try, o *sdk.Observation) {
	if t.way == nil || !k.charted() {
		return
	}
	e, reply := k.Map.Edge(k.here(), t.action), t.firstLine()
	switch state := e.GetState(); {
	case state == sdk.Walked || state == sdk.Fatal || state == sdk.Blocked && k.wall(e.Reply):
	case k.refusals[reply] > 0:
		k.refused(t, e)
	default:
		if reply == "" || reply == o.Scene.GetTitle() {
			reply = display.Line(o.Reason, replyLength)
		}
		k.learn(&sdk.Edge{From: k.here(), Action: t.action, State: sdk.Fatal, Bearing: t.way.Bearing, Reply: reply}, false)
	}
}
