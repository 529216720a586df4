package scout

import (
	"cmp"
	"slices"
)

const (
	// pickUpRate puts what is within reach before any exploring.
	pickUpRate = 2
	// farReach is how many times farther a life goes that is out for points.
	farReach = 5
)

// pickUpAt is known points or a known thing at a place, if they are within this life's reach, or
// else a place that would pay.
func (s *scout) pickUpAt(place string, distance float64) prospect {
	const needCosts = 8
	l := s.life
	if s.wouldPay(place, distance) {
		return prospect{pickUpRate, []*goal{{place: place, survey: true}}}
	}
	if distance > l.reach && place != l.place {
		return prospect{}
	}
	for _, f := range s.facts.at[place] {
		if f.Sort == deed || f.Action == "" || l.had(f.ID) || l.holds(f) || l.sought[f.ID] > 0 || l.fancy(f) > f.Sought.chance() {
			continue
		}
		way := distance + needCosts*float64(len(s.needsOfFact(f).minus(l.facts)))
		wanted := way <= l.reach && (!f.Final || l.score+f.Points > s.archive.best || l.parting)
		if f.Sort == holding {
			wanted = !l.parting && way <= min(l.reach, s.Reach)/2 && l.fancy(f) < l.thirst && (!l.full || f.isInUse())
		}
		if wanted && (l.parting || s.hasWayBack(f)) {
			return prospect{pickUpRate, []*goal{s.errandFor(f)}}
		}
	}
	return prospect{}
}

// equipAt is a known thing at a place, if fetching it beats a rate. It is worth the more, the more sites
// have yet to be explored with it.
func (s *scout) equipAt(place string, distance, toBeat float64) (best prospect) {
	l := s.life
	most := s.NewThing / (distance + usualWalk)
	if most <= toBeat || l.full || l.parting {
		return best
	}
	for _, f := range s.facts.at[place] {
		if !f.isThing() || f.Action == "" || l.had(f.ID) || l.sought[f.ID] > 0 || l.fancy(f) > l.thirst {
			continue
		}
		rate := most * f.Sought.chance() * (1 - float64(f.Shown)/float64(len(s.archive.sites)+1))
		if rate > max(best.rate, toBeat) && s.hasWayBack(f) {
			best = prospect{rate, []*goal{s.errandFor(f)}}
		}
	}
	return best
}

// wouldPay reports whether another place pays for things, and this life holds one that has never been
// brought there. One that has scored is worth a longer walk.
func (s *scout) wouldPay(place string, distance float64) bool {
	l, site := s.life, s.memory.sites[place]
	if site == nil || len(site.Pays) == 0 || place == l.place || l.shunned[place] {
		return false
	}
	return slices.ContainsFunc(l.held, func(id factID) bool {
		f := s.facts.get(id)
		return f.isThing() && !site.hasSeen(id) && (site.PaysForPlain && distance <= s.Reach || f.Points > 0 && distance <= farReach*s.Reach)
	})
}

// hasWayBack reports whether the map leads back here from where a fact comes true.
func (s *scout) hasWayBack(f *fact) bool {
	from := cmp.Or(f.Place, s.life.place)
	if f.Moves {
		from = s.state.Map.Edge(from, f.Action.action()).GetTo()
	}
	_, ok := s.wayTo(from, s.life.place)
	return ok && from != ""
}
