package scout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

// What a try counts as having found.
const (
	foundPoints = 2
	foundPlace  = 1
	foundThing  = 1
	foundDeed   = 0.3
	foundReply  = 0.08
)

const (
	// mostDeeds bounds the facts that one try makes of replies that vary.
	mostDeeds = 5
	looksKept = 3
	// mostEnds is how many of its latest outcomes are kept for a move that varies.
	mostEnds = 12
	// poorChance is that of a way to a fact below which another takes its place.
	poorChance = 0.4
	// partingTurns is about how many turns a try costs that parts with a thing, which must be taken back.
	partingTurns = 3
	// parTurns is about how many turns the par is the mean of.
	parTurns = 600
)

// event is a step while it is being learned from. The life still stands as it did before it.
type event struct {
	step
	line  string
	reply uint32
	died  bool
	final bool
	// held is the holdings afterwards, and got and lost their changes.
	held, got, lost factSet
	// choice is nil unless the step was taken to explore, and offer if it isn't among the latest.
	choice *choice
	offer  *sdk.Offer
	// site is where its try is filed, and past is that try as it was.
	site *site
	past try
	// found is the worth of what was new in it.
	found float64
}

// learn takes in what an action came to, and adds it to the trail.
func (s *scout) learn(now step, text string, o *sdk.Observation) {
	l := s.life
	s.unsaved++
	s.stale++
	e := s.eventOf(now, text, o)
	s.noteTry(e)
	s.noteHoldings(e)
	s.noteDeed(e)
	s.notePrize(e)
	s.noteYield(e)
	s.noteStreak(e, text)

	from, before := l.place, l.facts
	l.trail.steps = append(l.trail.steps, e.step)
	s.apply(e)
	s.stand(e.step, o)
	if !e.final && (e.kind.acts() || len(e.gains) > 0) {
		s.archiveState()
	}
	s.follow(e, from, before)
}

func (s *scout) eventOf(now step, text string, o *sdk.Observation) *event {
	l := s.life
	e := &event{step: now, line: firstLine(text), died: o.GetOutcome() == sdk.Died, final: o.GetOutcome() != sdk.GoesOn, held: l.held}
	e.reply = replyOf(e.line, e.action, l.carried)
	if !slices.Equal(o.GetCarried(), l.carried) && !e.died {
		e.held = s.facts.holdings(o.GetCarried())
		e.got, e.lost = e.held.minus(l.held), l.held.minus(e.held)
	}
	e.kind = s.kindOf(e, o.GetEffect())
	if o.GetEffect() == sdk.EffectChanged {
		e.reply = openingOf(e.line, e.action)
	}
	if i := slices.IndexFunc(l.chosen, func(c choice) bool { return c.action == e.action }); i >= 0 {
		e.choice, e.offer = &l.chosen[i], l.chosen[i].offer
	} else if e.kind != moved {
		e.offer = s.offerOf(e.action)
	}
	e.site = s.here()
	if e.offer.GetAnywhere() || e.site.tries[e.action] == nil && e.offer == nil && s.memory.tried("", e.action) != nil {
		e.site = s.memory.site("")
	}
	if t := e.site.tries[e.action]; t != nil {
		e.past = *t
	}
	return e
}

func (s *scout) offerOf(a act) *sdk.Offer {
	for _, o := range s.offers {
		if actOf(o.Action) == a {
			return o
		}
	}
	return nil
}

// kindOf goes by the effect. Where the domain can't tell that, a reply of its own is taken for a change.
func (s *scout) kindOf(e *event, effect sdk.Effect) kind {
	switch l := s.life; {
	case effect == sdk.EffectMoved:
		return moved
	case effect == sdk.EffectNone && e.score == l.score && e.title == l.trail.steps[l.age()].title:
		return idle // if the place is another, the map keeper has only changed its mind
	case e.place != l.place && effect != sdk.EffectChanged:
		return moved
	case effect == sdk.EffectChanged || e.score != l.score:
		return changed
	case effect == sdk.EffectUnknown && (len(e.got)+len(e.lost) > 0 || s.ownness(e.reply) == 1):
		return changed
	case effect == sdk.EffectShown:
		return shown
	}
	return idle
}

// noteTry records the try. One that is made on the way to something else doesn't count as explored again.
func (s *scout) noteTry(e *event) {
	l := s.life
	if s.memory.replies[e.reply] == 0 && e.kind != moved {
		e.found += foundReply
	}
	if e.kind == moved && !e.died && s.memory.sites[e.place] == nil && s.memory.sites[e.place+darkMark] == nil {
		e.found += foundPlace * s.likeness(e.place)
	}
	explored, harmed := e.choice != nil || e.past.Count == 0, e.died || e.score < l.score
	if !explored && !harmed && !e.kind.acts() {
		return
	}
	s.memory.edit(e.site, e.action, func(t *try) {
		if explored {
			if load := int32(len(l.carried)); t.Count == 0 || load < t.Load {
				t.Load = load
			}
			t.Count++
			t.Newest = max(t.Newest, l.facts.newest())
			t.Reply, t.Rank = e.reply, max(t.Rank, rankOf(e.offer))
			t.Shows = e.kind == shown
			t.Contexts.add(s.contextFor(e))
		}
		if t.Works == 0 && e.kind.acts() && !harmed {
			t.Overcame = e.past.Reply
		}
		switch {
		case harmed && s.isFated(e):
			t.Fated++
		case harmed:
			t.Harms++
		case e.kind.acts():
			t.Works++
		}
		if e.kind != moved || e.died {
			return
		}
		if s.state.Map.Edge(l.place, e.action.action()).GetVaries() {
			t.Ends = append(slices.Clone(t.Ends[max(len(t.Ends)+1-mostEnds, 0):]), e.place)
		}
		bears := s.bearingOn(l.place, e.offer.GetThings())
		if t.Gate == nil {
			t.Gate = new(s.newCondition(e, bears))
		}
		t.Gate.succeed(l.facts, len(l.carried), bears)
		if load := l.loads[placeAct{l.place, e.action}]; load > t.Gate.Load && (t.Gate.Overload == 0 || load < t.Gate.Overload) && l.leftHere() {
			t.Gate.Overload = load
		}
		l.passed[t.Gate] = true
	})
}

// isFated reports whether harm came of something else than the action, such as a clock that ran out. The
// action was no way out, and was answered as it is when no harm follows.
func (s *scout) isFated(e *event) bool {
	if e.offer == nil || e.offer.Way != nil {
		return false
	}
	return e.past.Harms == 0 && (e.past.Count > 0 && e.past.Reply == e.reply || s.ownness(replyOf(e.line, e.action, s.life.carried)) == 0)
}

// contextFor is what is worth remembering of the context of a try. After a stock reply, that is only
// the facts that bear closely on it.
func (s *scout) contextFor(e *event) factSet {
	if e.kind != moved && s.ownness(e.reply) > 0 {
		return s.life.facts
	}
	return s.closeFacts(e.offer)
}

// newCondition is that of a result that an action has had for the first time. All its earlier tries
// count as failures.
func (s *scout) newCondition(e *event, bears bearing) condition {
	l := s.life
	c := condition{Always: l.facts, Least: l.facts, Failed: e.past.Contexts, Looks: slices.Clone(l.looks), Load: len(l.carried)}
	c.Failed.forget(l.facts.within)
	c.contrast(l.facts)
	c.explain(bears)
	return c
}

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

// noteYield credits what a try found to the tries that are like it.
func (s *scout) noteYield(e *event) {
	l := s.life
	if e.found >= foundDeed {
		l.found = l.age()
	}
	if e.found >= foundPlace && l.base != nil {
		l.base.Returns = 0
		s.memory.saveSite(l.base)
		l.base = nil
	}
	if len(l.agenda) > 0 {
		l.agenda[0].found += e.found
	}
	c := e.choice
	s.par -= s.par / parTurns
	if c != nil {
		s.par += c.worth / parTurns
	}
	if c == nil || c.expected == 0 {
		return
	}
	expected := c.expected
	if e.died || e.score < l.score {
		expected += foundPoints
	} else if len(e.lost) > 0 {
		expected *= partingTurns
	}
	if c.tried != nil {
		s.yields.count(expected, e.found, ofRetries(kindOfOffer(c.offer)), ofReply(e.past.Reply))
		return
	}
	topics := []topic{ofKind(kindOfOffer(c.offer))}
	for _, thing := range c.offer.Things {
		topics = append(topics, ofThing(thing))
	}
	s.yields.count(expected, e.found, topics...)
}

// apply brings the life up to date with an event, which is the last step of its trail.
func (s *scout) apply(e *event) {
	l := s.life
	here := placeAct{l.place, e.action}
	switch e.kind {
	case moved:
		l.looks, l.loan, l.weighed, l.burden = nil, nil, nil, nil
	case changed:
		clear(l.refusals)
	case shown:
		l.looks = append(l.looks[max(len(l.looks)+1-looksKept, 0):], e.action)
		fallthrough
	default:
		l.refusals[here], l.loads[here] = l.age(), len(l.carried)
	}
	if e.kind.acts() {
		l.elsewhere = nil
	}
	l.loan.follow(e)
	if e.kind == shown && e.found > 0 || slices.ContainsFunc(e.gains, func(id factID) bool { return !l.had(id) }) {
		s.stale = 0
	}
	if len(e.gains)+len(e.lost) == 0 {
		return
	}
	// To take a thing back undoes the deed that parted with it.
	l.facts = l.facts.only(func(id factID) bool {
		f := s.facts.get(id)
		return !e.lost.has(id) && (f.Sort != deed || !slices.ContainsFunc(f.Spends, e.got.has))
	}).union(e.gains)
	l.held = e.held
	for _, id := range e.gains {
		l.gained[id] = l.age()
		delete(l.left, id)
	}
	s.noteParting(e)
}

// noteParting remembers where things were left, and has those that a try parted with taken back.
func (s *scout) noteParting(e *event) {
	l := s.life
	things := e.lost.only(func(id factID) bool { return s.facts.get(id).isThing() })
	if len(things) == 0 || e.score > l.score {
		return
	}
	for _, id := range things {
		l.left[id] = l.place
	}
	switch {
	case e.kind == moved:
	case e.choice == nil && len(l.agenda) > 0 && l.agenda[0].errand && l.agenda[0].action == e.action:
		l.loan = &loan{things: things}
	case e.choice == nil:
	case e.offer.Urgent:
		l.full = true
	case l.loan == nil:
		l.loan = &loan{things: things, worth: e.choice.worth}
		// A thing that is put somewhere is likelier to matter than one that is dropped.
		if len(e.offer.Things) > 1 && !e.offer.Anywhere {
			l.loan.worth /= 15
		} else {
			l.loan.worth /= 3
		}
	default:
		l.loan.things = l.loan.things.union(things)
	}
}
