package maze

import (
	"maps"
	"math"
	"slices"
)

const (
	// A look may be taken for one room once it was reached by fewestPaths different paths, and fewestTried ways were tried there.
	fewestPaths = 12
	fewestTried = 4
	// An end is rare if the usual one has come rarely times as often. It takes more if that is the look
	// itself, as the rare end may be the way out of a maze.
	rarely       = 4
	rarelyWithin = 16
	// One room may have a fluke in every triesPerFluke tries of its ways.
	triesPerFluke = 50
	// walled stands for where a wall leads. Walks into the dark are left out, which frees that look.
	walled = Dark
)

// ends holds the looks that one way from a look has led to.
type ends map[Look]arrivals

// arrivals counts the times that a way led to a look, and gives the last stay that it led to.
type arrivals struct{ times, last int }

func (e ends) usual() Look {
	return slices.MaxFunc(slices.Sorted(maps.Keys(e)), func(a, b Look) int { return e[a].times - e[b].times })
}

// endsFrom gives what has come of each way from a look. It leaves out a look that was the unusual end
// of several ways, or the rare end of one: there the player was carried off, as by a death.
func (l *Learner) endsFrom(look Look) map[string]ends {
	all := map[string]ends{}
	count := func(way string, end Look, stay int) {
		if all[way] == nil {
			all[way] = ends{}
		}
		all[way][end] = arrivals{all[way][end].times + 1, stay}
	}
	for i, s := range l.stays {
		if s.Way != "" && s.Look != Dark && l.stays[i-1].Look == look {
			count(s.Way, s.Look, i)
		}
		for _, r := range s.Refusals {
			if s.Look == look && l.world.Wall(r.Reply) {
				count(r.Way, walled, i)
			}
		}
	}
	unusual, usual := map[Look]int{}, map[Look]bool{look: true, walled: true}
	for _, e := range all {
		usual[e.usual()] = true
		for end := range e {
			unusual[end]++
		}
	}
	for _, e := range all {
		mostly := e.usual()
		maps.DeleteFunc(e, func(end Look, a arrivals) bool {
			rare := mostly != look && rarely*a.times <= e[mostly].times || rarelyWithin*a.times <= e[mostly].times
			return !usual[end] && (unusual[end] > 1 || rare)
		})
	}
	return all
}

// uniform reports whether a look is well known, and nothing lived there calls for a second room.
// One way may have done different things, as a door does, unless it ever led to the same look.
// Then only a few flukes pass, which are things that happened once.
func (l *Learner) uniform(look Look) bool {
	if l.paths(look) < fewestPaths {
		return false
	}
	all := l.endsFrom(look)
	tries, doors, flukes := 0, 0, 0
	for _, e := range all {
		usual := e.usual()
		for end, a := range e {
			tries += a.times
			switch {
			case end == usual:
			case e[look].times == 0:
				doors++
			case a.times == 1:
				flukes++
			default:
				return false
			}
		}
	}
	return len(all) >= fewestTried && doors <= 1 && flukes*triesPerFluke <= tries && l.marksStay(look)
}

// paths counts the different paths from a landmark that have led to a look, up to fewestPaths.
func (l *Learner) paths(look Look) int {
	type path struct {
		before int
		way    string
		look   Look
	}
	numbers, at, found := map[path]int{}, 0, 0
	for i := 0; i < len(l.stays) && found < fewestPaths; i++ {
		s := l.stays[i]
		p := path{at, s.Way, s.Look}
		switch {
		case l.families[s.Look] == nil:
			p = path{look: s.Look}
		case s.Way != "":
		case s.Same != nil:
			p.before = -*s.Same
		default:
			p.before = -i
		}
		if numbers[p] == 0 {
			numbers[p] = len(numbers) + 1
			if s.Look == look {
				found++
			}
		}
		at = numbers[p]
	}
	return found
}

// marksStay reports whether the marks left in a look were mostly there on coming back to it.
// One that never turned up again may have been stolen, so it counts once. If none ever did, things may
// not stay there at all, as in water.
func (l *Learner) marksStay(look Look) bool {
	seen, missed := 0, 0
	left, lost := map[Mark]bool{}, map[Mark]bool{}
	for i, s := range l.stays {
		if s.Look != look {
			continue
		}
		for _, mark := range s.Missed {
			if left[mark] && !lost[mark] {
				lost[mark] = i > l.lastSeen[mark]
				missed++
			}
		}
		for _, mark := range s.Marks {
			if left[mark] {
				seen++
			}
			left[mark] = true
		}
	}
	return 2*missed <= seen || seen == 0
}

// uniteSingles makes one room of each uniform look, unless the walks that go on from it into other mazes conflict.
func (l *Learner) uniteSingles() {
	for look, f := range l.families {
		f.uniform = l.uniform(look)
	}
	for _, look := range slices.Sorted(maps.Keys(l.families)) {
		f := l.families[look]
		if !f.uniform {
			continue
		}
		rooms := slices.DeleteFunc(slices.Clone(l.rooms), func(r *Room) bool { return r.look != look })
		l.merger.merge(math.Inf(-1), math.Inf(1), rooms...)
		if l.merger.conflictsInMazes > 0 {
			l.merger.undo()
			continue
		}
		f.only, f.ends = rooms[0].root(), l.endsFrom(look)
		f.only.sure, f.sure = true, []*Room{f.only}
		for way, all := range f.ends {
			// Being carried off doesn't make a way vary.
			if e, end := f.only.exit(l.way(way)), all.usual(); e.varies && len(all) == 1 && end != walled {
				e.varies, e.to = false, l.rooms[all[end].last]
			}
		}
	}
}

// reviewSingle works everything out again if the player is in an unsure room whose look has become uniform.
// To find that out takes a pass over the stays, so the more there are, the less often it is done.
func (l *Learner) reviewSingle() {
	const staysPerStep = 128
	here := l.Here()
	f := l.families[here.look]
	if f == nil || here.sure || f.uniform {
		return
	}
	f.unsureSteps++
	if f.unsureSteps%(1+len(l.stays)/staysPerStep) == 0 && l.uniform(here.look) {
		l.surprise()
	}
}

// misfit reports whether a known way from the only room of a look has done something new, or repeated a fluke.
func (l *Learner) misfit(from *Room, way string, end Look) bool {
	known := l.families[from.look].ends[way]
	return len(known) > 0 && known[end].times <= 1 && end != known.usual()
}
