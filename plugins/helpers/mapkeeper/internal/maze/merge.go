package maze

import (
	"cmp"
	"math"
	"slices"
)

// What evidence is worth, in nats, beyond the surprise that a way is open.
const (
	sameLandmark = 4.5
	// sameOtherLook is for ways that lead to one look, other than the rooms' own.
	sameOtherLook = 1
	sameMark      = 7
	// sameEntry is for having come by the same way from the same landmark.
	sameEntry = 6
	conflict  = -9
	// A missed mark may be one that doesn't show, unless it was ever seen. It may have been stolen, unless it was seen later.
	missedUnseenMark = -2.5
	missedMark       = -5
	missedLyingMark  = -10
	// repeatShare is what agreeing again counts for. It never makes up for a conflict.
	repeatShare = 0.5
	// parted is the score below which two walks are taken to have been in different rooms.
	parted = -1
	// A trial stops once it is hopeless, or beyond doubt.
	hopeless   = -15
	conclusive = 30
)

// merger merges rooms, and can take the last merge back.
type merger struct {
	*Learner
	// blind says that marks count for nothing.
	blind     bool
	number    int
	score     float64
	conflicts int
	// conflictsInMazes leaves out those in looks whose stays could be in one room.
	conflictsInMazes int
	// repeated is the agreement on exits that had agreed already, as in going round a loop again.
	repeated float64
	// missing says that a mark has spoken against the merge.
	missing bool
	// pairs are the rooms that are to be merged: first those that were asked for, and then those that follow.
	pairs []pair
	// branch is that of the pair being merged.
	branch int
	// changed and replaced are the rooms and the exits as they were.
	changed  []roomWas
	replaced []exitWas
}

// pair is two rooms that must be one if the first pair is.
type pair struct {
	x, y *Room
	// branch is the index of the pair that it follows from, of those that a way from the first leads to.
	// Such a pair has in score the evidence of its whole branch, and the first has its own.
	branch int
	score  float64
}

type roomWas struct {
	room, absorbed              *Room
	first, exits, marks, missed int
	gained                      bool
}

type exitWas struct {
	room *Room
	exit exit
}

// weigh gives the evidence that two rooms are one, and changes nothing.
func (m *merger) weigh(x, y *Room) float64 {
	m.merge(hopeless, conclusive, x, y)
	m.undo()
	return m.score
}

// own is what the last merge's evidence says of its first pair. That a way from both leads to one room,
// however certain, says no more of them than the odds against two rooms' ways doing so by chance.
func (m *merger) own() float64 {
	own := m.pairs[0].score
	for i, p := range m.pairs {
		if i > 0 && p.branch == i {
			chance := 1 / float64(len(m.families[p.x.look].sure)+newRoom)
			own -= math.Log(chance + (1-chance)*math.Exp(-p.score))
		}
	}
	return min(own, m.score)
}

// commit makes two rooms one, unless the evidence is below a bound.
func (m *merger) commit(x, y *Room, least float64) bool {
	m.merge(least+hopeless, math.Inf(1), x, y)
	if m.score < least {
		m.undo()
		return false
	}
	m.families[x.look].accidents += m.conflicts
	for _, was := range m.changed {
		was.room.trimMissed()
	}
	return true
}

// merge goes outwards from some rooms for as long as the score stays within bounds.
func (m *merger) merge(low, high float64, rooms ...*Room) {
	m.number++
	m.score, m.conflicts, m.conflictsInMazes, m.repeated, m.missing = 0, 0, 0, 0, false
	m.pairs, m.changed, m.replaced = m.pairs[:0], m.changed[:0], m.replaced[:0]
	for _, r := range rooms[1:] {
		m.pairs = append(m.pairs, pair{x: rooms[0], y: r})
	}
	worst := 0.0
	for i := 0; i < len(m.pairs) && low < m.score && m.score < high; i++ {
		from, into := m.pairs[i].x.root(), m.pairs[i].y.root()
		if from.sure && !into.sure || from.sure == into.sure && from.first < into.first {
			from, into = into, from
		}
		if from != into {
			before := m.score
			m.branch = m.pairs[i].branch
			m.absorb(from, into)
			m.pairs[m.branch].score += m.score - before
			worst = min(worst, m.score)
		}
	}
	// Walks that have parted may run into the same rooms again, so what follows can't make up for it.
	if worst < parted {
		m.score = min(m.score, worst)
	} else if m.conflicts == 0 && !m.missing {
		m.score += m.repeated * repeatShare
	}
}

func (m *merger) undo() {
	for _, was := range slices.Backward(m.replaced) {
		*was.room.exit(was.exit.way) = was.exit
	}
	for _, was := range slices.Backward(m.changed) {
		r := was.room
		r.exits, r.marks, r.missed = r.exits[:was.exits], r.marks[:was.marks], r.missed[:was.missed]
		r.first, r.gained, was.absorbed.parent = was.first, was.gained, nil
	}
}

func (m *merger) absorb(from, into *Room) {
	m.changed = append(m.changed, roomWas{into, from, into.first, len(into.exits), len(into.marks), len(into.missed), into.gained})
	from.parent = into
	into.first, into.gained = min(into.first, from.first), into.gained || from.gained
	m.absorbMarks(from, into)
	f := m.families[into.look]
	for _, e := range from.exits {
		kept := into.exit(e.way)
		if kept == nil {
			into.exits = append(into.exits, e)
			continue
		}
		was := *kept
		agreement := m.absorbExit(f, into, kept, e)
		if *kept != was {
			m.replaced = append(m.replaced, exitWas{into, was})
		}
		if kept.counted == m.number {
			m.repeated += agreement
		} else {
			kept.counted = m.number
			m.score += agreement
		}
	}
}

func (m *merger) absorbMarks(from, into *Room) {
	against := min(m.against(from, into), m.against(into, from))
	m.score, m.missing = m.score+against, m.missing || against < 0
	shared := false
	for _, mark := range from.marks {
		if slices.Contains(into.marks, mark) {
			shared = true
		} else {
			into.marks = append(into.marks, mark)
		}
	}
	if shared && !m.blind {
		m.score += sameMark
	}
	into.missed = append(into.missed, from.missed...)
}

// against is the worst that can be said of one room's lacking the marks of another.
func (m *merger) against(marked, bare *Room) (worst float64) {
	if len(marked.marks) == 0 || m.blind {
		return 0
	}
	for _, x := range bare.missed {
		switch {
		case !slices.Contains(marked.marks, x.mark) || slices.Contains(bare.marks, x.mark) || marked.lacks(x.mark):
		case x.stay < m.lastSeen[x.mark]:
			return missedLyingMark
		case m.visible[x.mark]:
			worst = missedMark
		default:
			worst = min(worst, missedUnseenMark)
		}
	}
	return worst
}

// absorbExit adds one exit to another. It charges any conflict, and returns what their agreement is worth.
func (m *merger) absorbExit(f *family, room *Room, kept *exit, e exit) (agreement float64) {
	switch {
	case kept.to == nil && e.to == nil:
		if kept.wall && e.wall {
			agreement = f.odds(e.way).wall
		}
	case kept.to == nil || e.to == nil:
		if kept.wall && !e.refused || e.wall && !kept.refused {
			m.clash(room)
		}
		if kept.to == nil {
			kept.to, kept.varies = e.to, e.varies
		}
	case kept.varies || e.varies:
		kept.varies = true
	default:
		agreement = f.odds(e.way).open + m.absorbEnd(room, kept, e.to.root())
	}
	if e.refused && !kept.refused {
		kept.refused, kept.wall, kept.reply = true, e.wall, e.reply
	}
	return agreement
}

// absorbEnd follows the news that an open exit leads to a room. Of two landmarks that look alike it
// keeps the later, as the map may have told them apart in between.
func (m *merger) absorbEnd(room *Room, kept *exit, to *Room) (agreement float64) {
	known := kept.to.root()
	switch {
	case !m.alike(known, to):
		m.clash(room)
		kept.varies = true
	case known.look == Dark && to.look != Dark:
		kept.to = to
	case to.look == Dark:
	case m.sameLandmark(known, to):
		return sameLandmark
	case known.landmark != "":
		if to.first > known.first {
			kept.to = to
		}
		return sameOtherLook
	case known == to && to.sure && to != room:
		agreement = math.Log(float64(len(m.families[to.look].sure)))
	default:
		m.pairs = append(m.pairs, pair{x: to, y: known, branch: cmp.Or(m.branch, len(m.pairs))})
	}
	if to.look == known.look && to.look != room.look && to.look != Dark {
		agreement += sameOtherLook
	}
	return agreement
}

func (m *merger) clash(room *Room) {
	m.score += conflict
	m.conflicts++
	if !m.families[room.look].uniform {
		m.conflictsInMazes++
	}
}

// alike reports whether nothing that two rooms show tells them apart.
func (l *Learner) alike(x, y *Room) bool {
	return x.look == y.look || x.look == Dark || y.look == Dark || l.sameLandmark(x, y)
}

func (l *Learner) sameLandmark(x, y *Room) bool {
	return x.landmark != "" && y.landmark != "" && l.world.Resolve(x.landmark) == l.world.Resolve(y.landmark)
}
