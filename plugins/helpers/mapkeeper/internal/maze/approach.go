package maze

import "slices"

// approach is an order in which to weigh the evidence. A wrong merge makes true ones conflict, and the
// rooms that those should have joined then seem new. Different orders seldom make the same mistake.
type approach struct {
	// marksLast says that marks count only once exits have told all that they can.
	marksLast bool
	// ownFirst ranks verdicts by what speaks for the room itself, and not by all the evidence.
	ownFirst bool
}

var approaches = []approach{{}, {marksLast: true, ownFirst: true}, {marksLast: true}, {ownFirst: true}}

func (a approach) strength(v verdict) float64 {
	if a.ownFirst {
		return v.own
	}
	return v.odds
}

// marksAfter is the log of the odds at which rooms are merged before the stays that share a mark are.
func (a approach) marksAfter() float64 {
	const overwhelming = 16
	if a.marksLast {
		return likely
	}
	return overwhelming
}

// simpler is how many nats another approach must save, so that a near tie doesn't redraw the map.
const simpler = 5

// solve works everything out again, by the approach that has served best. If that takes more sure rooms
// or accidents than there were, it tries the others, and keeps the one that explains the walks most simply.
func (l *Learner) solve() {
	l.Revisions++
	before := l.assumptions()
	best := l.approach
	l.attempt(best)
	if l.assumptions() <= before {
		return
	}
	tried, least := best, l.cost()
	for _, a := range approaches {
		if a == tried {
			continue
		}
		l.attempt(a)
		if cost := l.cost(); cost < least-simpler {
			best, least = a, cost
		}
	}
	if l.approach != best {
		l.attempt(best)
	}
}

// assumptions counts the sure rooms and the accidents, in the looks that aren't held to be one room.
func (l *Learner) assumptions() (n int) {
	for _, f := range l.families {
		if f.only == nil {
			n += len(f.sure) + f.accidents
		}
	}
	return n
}

// cost is about how many nats it takes to describe the rooms, and the accidents that they don't explain.
func (l *Learner) cost() (nats float64) {
	const openExit, shutExit = 4, 0.4
	for _, f := range l.families {
		nats -= conflict * float64(f.accidents)
	}
	for _, r := range l.rooms {
		if r.parent != nil {
			continue
		}
		for _, e := range r.exits {
			if e.to != nil {
				nats += openExit
			} else {
				nats += shutExit
			}
		}
	}
	return nats + l.costOfMisses()
}

// costOfMisses charges each time that a mark was missed in a room, between two sightings there.
// Other misses in a room that has had it are charged once, as it may have been moved.
func (l *Learner) costOfMisses() (nats float64) {
	type lying struct {
		room *Room
		mark Mark
	}
	seen, moved := map[lying]bool{}, map[lying]bool{}
	// since counts the misses since the last sighting.
	since := map[lying]int{}
	for i, s := range l.stays {
		r := l.rooms[i].root()
		for _, mark := range s.Marks {
			at := lying{r, mark}
			if seen[at] {
				nats -= missedLyingMark * float64(since[at])
			} else if since[at] > 0 {
				moved[at] = true
			}
			seen[at], since[at] = true, 0
		}
		for _, mark := range s.Missed {
			if slices.Contains(r.marks, mark) {
				since[lying{r, mark}]++
			}
		}
	}
	for at, misses := range since {
		if misses > 0 || moved[at] {
			nats -= missedMark
		}
	}
	return nats
}
