package scout

import (
	"slices"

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
