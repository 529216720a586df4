package scout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// attribute takes an event for the way to bring a fact about.
func (s *scout) attribute(f *fact, e *event) {
	l, things := s.life, e.offer.GetThings()
	f.Action, f.Moves, f.Reply, f.Sought = e.action, e.kind == moved, e.reply, tally{}
	f.Spends, f.Rank = e.lost, e.offer.GetRank()
	f.Uses = l.held.only(func(id factID) bool {
		held := s.facts.get(id)
		return held.isThing() && (held.concerns(things) || held.concerns(f.Things) || e.lost.has(id) || e.action.names(held.Name))
	})
	place := l.place
	if f.Sort != prize && e.site.id == "" || f.isInUse() && len(f.Uses) > 0 && len(things) <= 1 {
		place = ""
	}
	s.facts.move(f, place)
	f.When = s.newCondition(e, s.bearingOn(l.place, things))
}

// gain adds a fact to those that an event made true.
func (s *scout) gain(f *fact, e *event) {
	l := s.life
	e.gains = e.gains.with(f.ID)
	if !l.had(f.ID) {
		f.Lives++
		f.When.succeed(l.facts, len(l.carried), s.bearingOn(f.Place, f.Things))
		s.facts.save(f)
	}
}

// noteHoldings learns how things are got. It keeps the first way, unless that has proved poor or
// takes other things too.
func (s *scout) noteHoldings(e *event) {
	for _, id := range e.got {
		f, haul := s.facts.get(id), len(e.got) > 1
		if f.Lives == 0 && !s.life.had(id) {
			e.found += foundThing
		}
		s.vote(f)
		switch {
		case s.life.had(id) || !e.kind.acts() && f.Action != "":
		case f.Action == "" || s.isOutvoted(f) || f.Haul && !haul && f.Place == s.life.place:
			s.attribute(f, e)
			f.Haul = haul
		case f.Action == e.action && f.Place != s.life.place && f.Place != "" && !f.Moves && s.comesWithCarried():
			s.facts.move(f, "")
		}
		s.gain(f, e)
	}
}

// vote counts for or against the known place of a thing or a prize that has just been got.
func (s *scout) vote(f *fact) {
	const mostVotes = 6
	switch {
	case s.life.had(f.ID):
	case f.Place == "" || f.Place == s.life.place:
		f.Votes = min(f.Votes+1, mostVotes)
	default:
		f.Votes = max(f.Votes-1, 0)
	}
}

// isOutvoted reports whether the known way to a fact is poor, and should give place to the one just taken.
// A place where it is mostly got is not given up for one where it once turned up.
func (s *scout) isOutvoted(f *fact) bool {
	return s.withdrawn(f.Place) || f.Sought.chance() < poorChance && (f.Votes == 0 || f.Place == "" || f.Place == s.life.place)
}

// comesWithCarried reports whether a deed has been done to something that is carried, as to open a bag.
// A thing that is then got in one place after another may have been in it.
func (s *scout) comesWithCarried() bool {
	return slices.ContainsFunc(s.facts.at[""], func(f *fact) bool { return f.Sort == deed && len(f.Spends) == 0 && s.life.facts.has(f.ID) })
}

// noteDeed makes a fact of a change, unless all that it did was to take or leave something.
func (s *scout) noteDeed(e *event) {
	if e.kind != changed || e.final || len(e.got) > 0 || e.score < s.life.score {
		return
	}
	if s.isLeaving(e.action) && (len(e.lost) != 1 || s.ownness(e.reply) < 1) {
		return
	}
	name, deeds := s.deedName(e), e.past.Deeds
	f := s.facts.find(deed, name)
	if f == nil && len(deeds) < mostDeeds {
		f = s.facts.add(&fact{Sort: deed, Name: name, Things: e.offer.GetThings()})
		s.attribute(f, e)
		e.found += foundDeed * s.ownness(e.reply) / float64(1+len(deeds)*len(deeds)+partingTurns*len(e.lost))
	}
	if f != nil && len(deeds) < mostDeeds && !slices.Contains(deeds, f.ID) {
		deeds = append(slices.Clip(deeds), f.ID)
		s.memory.edit(e.site, e.action, func(t *try) { t.Deeds = deeds })
	}
	// Whatever the reply, the action has been done, and its first fact stands for that.
	for _, done := range []*fact{s.facts.get(deeds[0]), f} {
		if done != nil && done.ID != 0 && !s.life.facts.has(done.ID) && !e.gains.has(done.ID) {
			s.gain(done, e)
			s.life.lifting = done
		}
	}
}

// deedName tells a deed by its place and its reply and, if that is too short to say what was done, by
// its action.
func (s *scout) deedName(e *event) string {
	const fewestWords, longest = 4, 80
	place, said := s.life.place, e.line[:min(len(e.line), longest)]
	if e.site.id == "" {
		place = ""
	}
	if len(strings.Fields(said)) < fewestWords {
		said += string(e.action)
	}
	return fmt.Sprintf("%s\x00%x", place, checksum(said))
}

// notePrize makes a fact of points won.
func (s *scout) notePrize(e *event) {
	l := s.life
	points := e.score - l.peak
	if points <= 0 {
		return
	}
	name := s.prizeName(e)
	f := cmp.Or(s.facts.find(prize, name), s.samePrize(e, points))
	if f == nil {
		f = s.facts.add(&fact{Sort: prize, Name: name, Things: e.offer.GetThings(), Points: points, Final: e.final})
		s.attribute(f, e)
		e.found += foundPoints
	}
	s.vote(f)
	if (s.isOutvoted(f) || e.offer.GetRank() > f.Rank+rankLeap && f.Place == l.place) && (f.Action != e.action || f.Place != l.place) {
		s.attribute(f, e)
	}
	s.gain(f, e)
	for _, id := range e.got {
		s.facts.get(id).Points = points
		s.facts.save(s.facts.get(id))
	}
	if kind := e.offer.GetKind(); len(e.lost) > 0 && kind != "" && !slices.Contains(e.site.Pays, kind) {
		e.site.Pays = append(e.site.Pays, kind)
		s.memory.saveSite(e.site)
	}
	if len(e.lost) == 1 && s.facts.get(e.lost[0]).Points == 0 && !e.site.PaysForPlain {
		e.site.PaysForPlain = true
		s.memory.saveSite(e.site)
	}
}

// samePrize finds a prize that this life lacks, and that was won by the same action with the same reply,
// though perhaps at another place or with other things in hand. It gives nil if there is none.
func (s *scout) samePrize(e *event, points int64) *fact {
	if e.kind == moved {
		return nil
	}
	for _, f := range s.facts.all {
		if f.Sort == prize && f.Action == e.action && f.Reply == e.reply && f.Points == points && !f.Moves && !s.life.had(f.ID) &&
			f.Final == e.final && len(f.Things) > 0 {
			return f
		}
	}
	return nil
}

// prizeName tells points by what seems to have earned them, so that other wordings win the same prize.
func (s *scout) prizeName(e *event) string {
	switch place := s.life.place; {
	case e.final:
		return place + "\x00end " + string(e.action)
	case e.kind == moved:
		return "reach " + e.place
	case len(e.got) == 1:
		return fmt.Sprint("get ", e.got)
	case len(e.lost) > 0:
		return fmt.Sprint(place, "\x00give ", e.lost)
	}
	return s.deedName(e)
}
