package maze

import (
	"cmp"
	"slices"
)

// Room is the stays that are held to be in one room. A pointer holds until the [Learner] is next told anything.
type Room struct {
	look Look
	// landmark is the place, for a stay outside the maze. Such a room is never merged.
	landmark string
	// first is the earliest stay.
	first  int
	parent *Room
	exits  []exit
	marks  []Mark
	missed []miss
	// trimmed is how many misses there were when they last had no repeats.
	trimmed int
	sure    bool
	gained  bool
}

// exit is all that has come of one way from a room.
type exit struct {
	way int
	// to is nil if the way was never open.
	to *Room
	// reply is that of a refusal, and wall says that it was a plain wall's.
	reply                 string
	refused, wall, varies bool
	// counted is the last merge in which agreement here has counted.
	counted int
}

// miss is a mark that wasn't there, at a stay.
type miss struct {
	mark Mark
	stay int
}

func (r *Room) root() *Room {
	for r.parent != nil {
		r = r.parent
	}
	return r
}

func (r *Room) exit(way int) *exit {
	for i := range r.exits {
		if r.exits[i].way == way {
			return &r.exits[i]
		}
	}
	return nil
}

func (r *Room) lacks(m Mark) bool {
	return slices.ContainsFunc(r.missed, func(x miss) bool { return x.mark == m })
}

// outshines reports whether far more ways have been tried from a room than from another.
func (r *Room) outshines(other *Room) bool { return len(r.exits) >= 2*len(other.exits)+fewestTried }

// trimMissed keeps the earliest miss of each mark.
func (r *Room) trimMissed() {
	if r.parent == nil && len(r.missed) > r.trimmed {
		slices.SortFunc(r.missed, func(a, b miss) int { return cmp.Or(cmp.Compare(a.mark, b.mark), cmp.Compare(a.stay, b.stay)) })
		r.missed = slices.CompactFunc(r.missed, func(a, b miss) bool { return a.mark == b.mark })
		r.trimmed = len(r.missed)
	}
}

// Look is how the room looks.
func (r *Room) Look() Look { return r.look }

// Sure reports whether the room has been told from all the other sure ones of its look.
func (r *Room) Sure() bool { return r.sure }

// Landmark is the place that a room outside the maze is, or empty.
func (r *Room) Landmark() string { return r.landmark }

// Exit is what has come of a way from a room.
type Exit struct {
	Way string
	// To is nil if the way was never open.
	To *Room
	// Reply is that of a refusal.
	Reply string
	// Varies says that the way has led to rooms that can't be one.
	Varies bool
}

// Exits lists the ways that were tried from a room.
func (l *Learner) Exits(r *Room) []Exit {
	exits := make([]Exit, len(r.exits))
	for i, e := range r.exits {
		exits[i] = Exit{Way: l.ways[e.way], Reply: e.reply, Varies: e.varies}
		if e.to != nil {
			exits[i].To = e.to.root()
		}
	}
	return exits
}
