package maze

import (
	"maps"
	"slices"
)

// Look names how a room looks.
type Look uint32

// Dark is the look of a landmark that showed nothing, and may be anywhere.
const Dark Look = 0

// Mark names something that is in one room only.
type Mark int

// Stay is what one visit to a room showed.
type Stay struct {
	// Way led here from the stay before. Without one, the stay begins a walk.
	Way  string `json:"way,omitempty"`
	Look Look   `json:"look,omitempty"`
	// Place is the landmark. In the maze, it is a place of the map that stands for this stay's room.
	Place    string    `json:"place,omitempty"`
	Refusals []Refusal `json:"refusals,omitempty"`
	// Marks were here, and Missed were not.
	Marks  []Mark `json:"marks,omitempty"`
	Missed []Mark `json:"missed,omitempty"`
	// Same is another stay, whose room this one is thought to be in.
	Same *int `json:"same,omitempty"`
	// Gained says that the player got something here, and so may want to come back.
	Gained bool `json:"gained,omitempty"`
}

// Refusal is a way that led nowhere.
type Refusal struct {
	Way   string `json:"way"`
	Reply string `json:"reply,omitempty"`
}

// Entry is a way from a landmark into the maze.
type Entry struct{ Landmark, Way string }

// World is what the learner needs to know of the map.
type World interface {
	// Resolve gives the id that a place goes by now.
	Resolve(place string) string
	// Withdrawn reports whether a place has been taken off the map.
	Withdrawn(place string) bool
	// Wall reports whether a reply means no way at all, and not a shut one.
	Wall(reply string) bool
}

// Learner holds the walks, and the rooms that they come to. The player is at its last stay.
type Learner struct {
	// Revisions counts the times that everything was worked out again.
	Revisions int

	world World
	stays []Stay
	// rooms holds a room for each stay.
	rooms    []*Room
	families map[Look]*family
	entries  map[Entry]*entered
	// anchors holds the stay whose room each place stands for.
	anchors map[string]int
	// lastSeen holds the last stay with each mark, and visible the marks that were seen after they were left.
	lastSeen map[Mark]int
	visible  map[Mark]bool
	ways     []string
	merger   merger
	// approach is the one by which the rooms were worked out.
	approach approach
	// crowded says that pruning has left too many stays.
	crowded bool
	// kept counts the stays up to the last that taught something, and unsaved lists those that have changed.
	kept    int
	unsaved []int
}

// New returns a learner for the rooms of some looks, which has lived some stays.
func New(world World, looks []Look, stays []Stay) *Learner {
	l := &Learner{world: world, stays: stays, families: map[Look]*family{}, kept: len(stays)}
	l.merger.Learner, l.approach = l, approaches[0]
	for _, look := range looks {
		l.families[look] = &family{}
	}
	l.solve()
	return l
}

// Unsaved reports whether anything was learned since [Learner.Save].
func (l *Learner) Unsaved() bool { return len(l.unsaved) > 0 }

// Save gives the stays that are worth keeping, and the indexes of those that have changed since it was last called.
func (l *Learner) Save() (stays []Stay, changed []int) {
	changed, l.unsaved = l.unsaved, nil
	return l.stays[:l.kept], changed
}

// keep keeps the walk so far.
func (l *Learner) keep() {
	l.changedFrom(max(l.kept-1, 0))
}

func (l *Learner) changedFrom(first int) {
	l.kept = len(l.stays)
	for i := first; i <= l.kept; i++ {
		l.unsaved = append(l.unsaved, i)
	}
}

func (l *Learner) way(name string) int {
	i := slices.Index(l.ways, name)
	if i < 0 {
		i, l.ways = len(l.ways), append(l.ways, name)
	}
	return i
}

func (l *Learner) refusal(r Refusal) exit {
	return exit{way: l.way(r.Way), refused: true, reply: r.Reply, wall: l.world.Wall(r.Reply)}
}

func (l *Learner) newRoom(i int) *Room {
	return l.makeRoom(i, &Room{})
}

// makeRoom makes the next stay's room out of one that is no longer needed.
func (l *Learner) makeRoom(i int, r *Room) *Room {
	s := &l.stays[i]
	*r = Room{look: s.Look, first: i, exits: r.exits[:0], marks: r.marks[:0], missed: r.missed[:0]}
	if l.families[s.Look] == nil {
		r.landmark = s.Place
	} else {
		r.parent = l.families[s.Look].only
	}
	l.rooms = append(l.rooms, r)
	return r
}

// Here is the room where the player is.
func (l *Learner) Here() *Room { return l.rooms[len(l.rooms)-1].root() }

// Begin begins a walk, with a landmark if the look is no maze's. It forgets the end of the last walk,
// from where that taught nothing.
func (l *Learner) Begin(look Look, landmark string) {
	l.forgetMarks()
	l.stays, l.rooms = append(l.stays[:l.kept], Stay{Look: look, Place: landmark}), l.rooms[:l.kept]
	l.newRoom(l.kept)
	l.reviewSingle()
}

// Began reports whether the player's stay is the first of its walk.
func (l *Learner) Began() bool { return l.stays[len(l.stays)-1].Way == "" }

// longestIdle is how long a walk that teaches nothing may be, before it begins again at a landmark.
const longestIdle = 32

// Step follows a way that led to a look, with a landmark if that is no maze's.
func (l *Learner) Step(way string, look Look, landmark string) {
	l.step(way, look, landmark)
	l.reviewSingle()
}

func (l *Learner) step(way string, look Look, landmark string) {
	from := l.Here()
	if from.landmark != "" && len(l.stays)-l.kept > longestIdle {
		l.Begin(from.look, from.landmark)
	}
	i := len(l.stays)
	l.stays = append(l.stays, Stay{Way: way, Look: look, Place: landmark})
	to := l.newRoom(i)
	if from.landmark != "" {
		if l.enter(i) || to.parent == nil {
			l.reconsider()
		}
		return
	}
	switch e := from.exit(l.way(way)); {
	case e == nil:
		from.exits = append(from.exits, exit{way: l.way(way), to: to})
		l.reconsider()
	case e.to == nil && !e.wall:
		e.to = to
		l.reconsider()
	case look != Dark && l.misfit(from, way, look):
		l.surprise()
	case e.varies || e.to != nil && look == Dark:
		// What follows is kept if it teaches anything.
	case e.to == nil || e.to.look == Dark || !l.alike(e.to, to):
		l.surprise()
	case landmark == "":
		to.parent = e.to.root()
	case !l.sameLandmark(e.to, to):
		l.surprise()
	}
}

func (l *Learner) surprise() {
	l.keep()
	l.solve()
}

// Refuse follows a way that led nowhere.
func (l *Learner) Refuse(r Refusal) {
	s, here := &l.stays[len(l.stays)-1], l.Here()
	if slices.ContainsFunc(s.Refusals, func(known Refusal) bool { return known.Way == r.Way }) {
		return
	}
	s.Refusals = append(s.Refusals, r)
	if here.landmark != "" {
		return
	}
	refusal := l.refusal(r)
	switch e := here.exit(refusal.way); {
	case e == nil:
		here.exits = append(here.exits, refusal)
		l.reconsider()
	case refusal.wall && l.misfit(here, r.Way, walled):
		l.surprise()
	case e.refused:
	case refusal.wall:
		l.surprise()
	default:
		e.refused, e.reply = true, r.Reply
		l.keep()
	}
}

// Return says that the player has come by no way to the room that a place stands for.
func (l *Learner) Return(place string) {
	if anchor, ok := l.anchors[place]; ok {
		i := len(l.stays) - 1
		l.stays[i].Same = &anchor
		l.link(i, anchor, sameEntry)
	}
}

// Gain follows the player's getting something.
func (l *Learner) Gain() {
	l.stays[len(l.stays)-1].Gained = true
	if here := l.Here(); here.landmark == "" && !here.sure && !here.gained {
		here.gained = true
		l.keep()
	}
}

// Anchor has a place stand for a room that has none.
func (l *Learner) Anchor(place string, r *Room) {
	if r.first >= l.kept {
		l.keep()
	}
	l.stays[r.first].Place, l.anchors[place] = place, r.first
	l.unsaved = append(l.unsaved, r.first)
}

// Release has a place stand for nothing.
func (l *Learner) Release(place string) {
	if i, ok := l.anchors[place]; ok {
		delete(l.anchors, place)
		l.stays[i].Place, l.unsaved = "", append(l.unsaved, i)
	}
}

// RoomOf gives the room that a place stands for, or nil.
func (l *Learner) RoomOf(place string) *Room {
	if i, ok := l.anchors[place]; ok {
		return l.rooms[i].root()
	}
	return nil
}

// Places lists those that stand for rooms, in no order.
func (l *Learner) Places() []string { return slices.Collect(maps.Keys(l.anchors)) }
