package mapkeeper

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/cairn/cairn/plugins/helpers/mapkeeper/internal/maze"
	"github.com/cairn/cairn/plugins/sdk"
)

// drawing holds the place that stands for each of the learner's rooms that has one.
type drawing map[*maze.Room]string

// draw makes the map agree with the learner, and puts the player in the learner's room. Given a list
// of the rooms that are needed, it retires the places of all others.
func (k *keeper) draw(needed []*maze.Room) {
	d := drawing{}
	for _, id := range slices.SortedFunc(slices.Values(k.learner.Places()), byAge) {
		if room := k.learner.RoomOf(id); d[room] == "" {
			d[room] = id
		} else {
			k.unite(id, d[room])
		}
	}
	standing := k.at != "" && k.learner.Here().Landmark() == ""
	if here := k.here(); standing && k.inMaze(here) && k.learner.RoomOf(here) == nil {
		k.adoptPlace(d, here, k.learner.Here())
	}
	shown := needed
	if shown == nil && k.learner.Revisions != k.revision {
		shown = k.neededRooms(true)
	}
	k.revision = k.learner.Revisions
	if standing && needed == nil {
		shown = append(shown, k.learner.Here())
	}
	for _, room := range shown {
		if d[room] == "" {
			k.addRoom(d, room)
		}
	}
	if standing && d[k.learner.Here()] != "" {
		k.trail[len(k.trail)-1].place = d[k.learner.Here()]
	}
	if needed != nil {
		k.lighten(d)
	}
	k.retireOthers(d, needed)
	for _, id := range slices.SortedFunc(maps.Values(d), byAge) {
		k.drawRoom(d, id)
	}
	k.drawEntrances(d)
	k.saveMazes()
}

// neededRooms lists the rooms that must have places. Those where the player or the user has written
// a lesson are among them, and those where the player has left something.
func (k *keeper) neededRooms(alive bool) []*maze.Room {
	var starts, wanted []*maze.Room
	if spawn := k.learner.RoomOf(k.Map.Spawn().GetId()); spawn != nil {
		starts, wanted = append(starts, spawn), append(wanted, spawn)
	}
	if here := k.learner.RoomOf(k.here()); alive && k.at != "" && k.learner.Here().Landmark() == "" {
		wanted = append(wanted, k.learner.Here())
	} else if alive && here != nil {
		wanted = append(wanted, here)
	}
	for _, id := range slices.SortedFunc(slices.Values(k.learner.Places()), byAge) {
		if k.written(id) || alive && slices.ContainsFunc(k.marks, func(m mark) bool { return k.Map.Resolve(m.place) == id }) {
			wanted = append(wanted, k.learner.RoomOf(id))
		}
	}
	return k.learner.Needed(starts, wanted)
}

// tidyMazes retires the unsure places that nothing needs, and returns how many places fewer there are.
// The learner keeps what was lived there.
func (k *keeper) tidyMazes(alive bool) int {
	if len(k.mazes) == 0 {
		return 0
	}
	before := k.Map.Len()
	if !alive {
		k.at = ""
	}
	k.draw(k.neededRooms(alive))
	k.spare = 0
	return max(before-k.Map.Len(), 0)
}

func (k *keeper) addRoom(d drawing, room *maze.Room) {
	var scene *sdk.Scene
	for l := range k.mazes {
		if l.digest() == room.Look() {
			scene = &sdk.Scene{Title: l.title, Description: l.description}
		}
	}
	k.adoptPlace(d, k.addPlace(scene, k.now, false), room)
}

// adoptPlace has a new place stand for a room, or merges it into the one that does.
func (k *keeper) adoptPlace(d drawing, id string, room *maze.Room) {
	k.spare++
	if d[room] != "" {
		k.unite(id, d[room])
		return
	}
	d[room] = id
	k.learner.Anchor(id, room)
}

// unite merges two places of one room. The edges that the learner doesn't know go along.
func (k *keeper) unite(id, into string) {
	edges := slices.Clone(k.Map.Edges(id))
	k.absorbPlace(id, into)
	for _, e := range edges {
		if kept := k.Map.Edge(into, e.Action); kept == nil || firmness(e) > firmness(kept) {
			k.changeEdge(e, func(e *sdk.Edge) { e.From, e.To = into, k.Map.Resolve(e.To) })
		}
	}
	k.learner.Release(id)
	k.forgetOrigin(id)
	k.spare = max(k.spare-1, 0)
}

// lighten merges each dark place that a way from a maze led to into the room that has since been seen there.
func (k *keeper) lighten(d drawing) {
	for _, s := range k.learner.Sightings() {
		dark, lit := k.Map.Place(s.Landmark), cmp.Or(d[s.Room], k.Map.Resolve(s.Room.Landmark()))
		if face(dark).dark && !dark.Vague && dark.Id != k.here() && face(k.Map.Place(lit)).whole() {
			k.absorbPlace(dark.Id, lit)
			k.forgetOrigin(dark.Id)
		}
	}
}

// retireOthers retires the places of mazes that stand for no room or, given a list, for none on it.
func (k *keeper) retireOthers(d drawing, needed []*maze.Room) {
	var ids []string
	for l := range k.mazes {
		ids = append(ids, k.placesOf(l)...)
		if vague := k.vague[l]; vague != "" {
			ids = append(ids, vague)
		}
	}
	slices.SortFunc(ids, byAge)
	for _, id := range ids {
		room := k.learner.RoomOf(id)
		if room != nil && (needed == nil || slices.Contains(needed, room)) {
			continue
		}
		if room == nil && (k.Map.Place(id).Spawn || k.written(id)) {
			continue
		}
		delete(d, room)
		k.withdraw(id)
		k.learner.Release(id)
		k.forgetOrigin(id)
	}
}

// withdraw takes a place off the map. Its turns go to a place that stands for all such of its look, and
// is itself off the map. The edges to it are untried again.
func (k *keeper) withdraw(id string) {
	l := face(k.Map.Place(id))
	into := fmt.Sprintf("w%08x", l.digest())
	if k.Map.Place(into) == nil {
		p := &sdk.Place{Id: into, Scenes: []*sdk.Scene{{Title: l.title, Description: l.description}}, Vague: true, Unsure: true}
		p.Name = nameFor(p)
		k.Edit(sdk.Put(p))
	}
	for _, e := range k.Map.EdgesTo(id) {
		k.putEdge(&sdk.Edge{From: e.From, Action: e.Action, Bearing: e.Bearing, State: sdk.Seen})
	}
	k.mergeAway(id, into)
}

// written reports whether the player or the user has written a lesson at a place.
func (k *keeper) written(id string) bool {
	return slices.ContainsFunc(k.Notebook.At(id), func(l *sdk.Lesson) bool { return l.Author == sdk.AuthorPlayer || l.Author == sdk.AuthorUser })
}

// drawRoom gives a place the edges of its room, and takes away those that were another room's.
func (k *keeper) drawRoom(d drawing, id string) {
	room := k.learner.RoomOf(id)
	if k.Map.Place(id).Unsure == room.Sure() {
		k.changePlace(id, func(p *sdk.Place) { p.Unsure = !room.Sure() })
	}
	exits := k.learner.Exits(room)
	for _, e := range slices.Backward(k.Map.Edges(id)) {
		line := sdk.Line(e.Action)
		tried := k.ways[line] != nil && (e.State == sdk.Walked || e.State == sdk.Blocked)
		if tried && !slices.ContainsFunc(exits, func(exit maze.Exit) bool { return exit.Way == line }) {
			k.dropEdge(e)
		}
	}
	for _, exit := range exits {
		k.drawExit(d, id, exit)
	}
}

// drawExit puts an exit on the map, unless it is there. One that leads to a room with no place is drawn as untried.
func (k *keeper) drawExit(d drawing, from string, exit maze.Exit) {
	state, to, way := sdk.Blocked, "", k.ways[exit.Way]
	if exit.To != nil {
		state, to = sdk.Walked, d[exit.To]
		if landmark := exit.To.Landmark(); landmark != "" {
			to = k.Map.Place(landmark).GetId()
		}
		if to == "" {
			state, exit.Reply, exit.Varies = sdk.Seen, "", false
		}
	}
	old := k.Map.Edge(from, way.GetAction())
	switch {
	case way == nil:
	case old.GetState() == sdk.Fatal && state != sdk.Walked:
	case old.GetVaries() && exit.Varies:
	case old.GetState() != state || old.To != to || old.Varies != exit.Varies || (old.Reply == "") != (exit.Reply == ""):
		k.putEdge(&sdk.Edge{From: from, Action: way.Action, To: to, State: state, Bearing: way.Bearing, Reply: exit.Reply, Varies: exit.Varies})
	}
}

// byChance is how many walks must have begun elsewhere for an entrance to be drawn as varying.
const byChance = 2

func (k *keeper) drawEntrances(d drawing) {
	for _, entrance := range k.learner.Entrances() {
		e := k.Map.Edge(entrance.Landmark, k.ways[entrance.Way].GetAction())
		to, varies := d[entrance.Room], entrance.Refusals >= byChance
		switch {
		case e == nil || k.inMaze(e.From):
		case e.Varies && (varies || !k.doubted[entrance.Entry]) || e.State != sdk.Seen && !k.inMaze(e.To):
		case to == "" && e.State == sdk.Walked:
			k.putEdge(&sdk.Edge{From: e.From, Action: e.Action, Bearing: e.Bearing, State: sdk.Seen})
		case to != "" && (e.State != sdk.Walked || e.To != to || e.Varies != varies):
			k.doubted[entrance.Entry] = varies
			k.changeEdge(e, func(e *sdk.Edge) { e.State, e.To, e.Varies = sdk.Walked, to, varies })
		}
	}
}
