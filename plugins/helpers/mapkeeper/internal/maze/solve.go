package maze

// attempt works out the rooms from the stays alone, by one approach.
func (l *Learner) attempt(a approach) {
	l.approach = a
	old := l.rooms
	l.rooms, l.entries, l.anchors = l.rooms[:0], map[Entry]*entered{}, map[string]int{}
	l.lastSeen, l.visible = map[Mark]int{}, map[Mark]bool{}
	for look := range l.families {
		l.families[look] = &family{}
	}
	for i := range l.stays {
		if i < len(old) {
			l.restore(l.makeRoom(i, old[i]))
		} else {
			l.restore(l.newRoom(i))
		}
	}
	l.recount()
	l.uniteSingles()
	for i, s := range l.stays {
		if s.Same != nil {
			l.link(i, *s.Same, sameEntry)
		}
		l.enter(i)
	}
	l.merger.blind = a.marksLast
	l.settle(a.marksAfter())
	l.merger.blind = false
	for i, s := range l.stays {
		for _, mark := range s.Marks {
			if !l.link(i, l.lastSeen[mark], 0) && l.families[s.Look] != nil {
				l.families[s.Look].accidents++
			}
		}
	}
	l.settle(likely)
}

// restore gives a new room all that its stay showed.
func (l *Learner) restore(r *Room) {
	i, s := r.first, &l.stays[r.first]
	if s.Way != "" && l.rooms[i-1].landmark == "" {
		from, way := l.rooms[i-1], l.way(s.Way)
		if e := from.exit(way); e != nil {
			e.to = r
			if e.wall {
				l.families[from.look].accidents++
			}
		} else {
			from.exits = append(from.exits, exit{way: way, to: r})
		}
	}
	if r.landmark != "" {
		return
	}
	l.families[s.Look].stays++
	for _, refusal := range s.Refusals {
		r.exits = append(r.exits, l.refusal(refusal))
	}
	r.marks, r.gained = append(r.marks, s.Marks...), s.Gained
	for _, mark := range s.Marks {
		_, l.visible[mark] = l.lastSeen[mark]
		l.lastSeen[mark] = i
	}
	for _, mark := range s.Missed {
		r.missed = append(r.missed, miss{mark, i})
	}
	s.Place = l.world.Resolve(s.Place)
	if _, taken := l.anchors[s.Place]; taken || l.world.Withdrawn(s.Place) {
		s.Place = ""
	} else if s.Place != "" {
		l.anchors[s.Place] = i
	}
}

// entered is where an entry leads.
type entered struct {
	stay int
	// refusals counts the walks that can't have begun there.
	refusals int
}

// enter merges a stay that came from a landmark with the first that came the same way. It reports
// whether it is the first.
func (l *Learner) enter(i int) bool {
	if l.stays[i].Way == "" || l.rooms[i].landmark != "" || l.rooms[i-1].landmark == "" {
		return false
	}
	entry := Entry{l.world.Resolve(l.rooms[i-1].landmark), l.stays[i].Way}
	first := l.entries[entry]
	if first == nil {
		l.entries[entry] = &entered{stay: i}
		return true
	}
	if !l.link(i, first.stay, sameEntry) {
		first.refusals++
		l.families[l.rooms[i].look].accidents++
	}
	return false
}

// link merges the rooms of two stays, unless that goes against more evidence than speaks for it.
// The worth is that of any evidence besides their exits and marks.
func (l *Learner) link(i, j int, worth float64) bool {
	x, y := l.rooms[i].root(), l.rooms[j].root()
	if x == y || x.look != y.look || x.landmark != "" {
		return x == y
	}
	return l.merger.commit(x, y, -worth)
}

func (l *Learner) recount() {
	for _, f := range l.families {
		f.recount(len(l.ways))
	}
}

// recent is how many of the latest stays a turn's news is weighed for.
const recent = 8

// reconsider follows news that was no surprise.
func (l *Learner) reconsider() {
	l.keep()
	l.recount()
	var last *Room
	for i := len(l.rooms) - 1; i >= max(len(l.rooms)-recent, 0); i-- {
		r := l.rooms[i].root()
		if r.landmark != "" || r == last {
			continue
		}
		last = r
		switch v := l.judge(r); {
		case l.earnsSure(v):
			// It may only seem new because of an earlier merge.
			l.solve()
			return
		case v.odds >= likely && l.accept(v):
			l.settle(likely)
			return
		}
	}
	if l.Here().landmark != "" && l.pairUnsure() {
		l.settle(likely)
	}
}
