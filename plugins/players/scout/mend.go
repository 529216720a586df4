package scout

import (
	"cmp"
	"math"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// mostSetbacks is how often in a row a known way or a goal may fail before it is given up for the life.
const mostSetbacks = 5

// failure is an action that should have worked, and didn't.
type failure struct {
	// goal is nil if the action is a move on the way to one.
	goal    *goal
	at      placeAct
	when    *condition
	context factSet
}

// followWay takes in what came of a move that has worked before.
func (s *scout) followWay(e *event, from string, context factSet) {
	l, way := s.life, placeAct{from, e.action}
	gate, edge := e.past.Gate, s.state.Map.Edge(from, e.action.action())
	switch {
	case e.kind == moved && !e.died:
		delete(l.setbacks, way)
	case gate != nil && (e.died || len(l.agenda) == 0):
		s.blame(&failure{at: way, when: gate, context: context})
	case gate != nil:
		l.setbacks[way]++
		l.failure = &failure{at: way, when: gate, context: context}
	case edge.GetState() == sdk.Walked:
		l.setbacks[way] += mostSetbacks/2 + 1
	}
}

// blame has a failure's condition explain it.
func (s *scout) blame(f *failure) {
	if f.when.Overload > 0 && len(s.life.carried) > 1 {
		return // the load may explain it
	}
	s.life.blamed[f.when] = true
	delete(s.life.passed, f.when)
	if g := f.goal; g != nil {
		f.when.fail(f.context, s.bearingOn(f.at.place, g.fact.Things))
		s.facts.save(g.fact)
		return
	}
	s.memory.edit(s.memory.site(f.at.place), f.at.act, func(*try) { f.when.fail(f.context, s.bearingOn(f.at.place, nil)) })
}

// mend deals with the latest failure. It tries what is cheapest first: doing again what was done on
// the spot, then getting a fact that the condition suspects, then leaving things. After that it
// gives up the goal or the way.
func (s *scout) mend() {
	l := s.life
	f, g := l.failure, l.agenda[0]
	l.failure = nil
	setbacks := l.setbacks[f.at]
	if f.goal != nil {
		setbacks = f.goal.setbacks
	}
	// Something that was urgent may have cleared the way since.
	cleared := len(l.facts.minus(f.context)) > 0
	switch {
	case f.goal == g && s.findTwin(g.fact):
		return
	case f.when.Overload > 0 && s.shed(f):
		return
	case setbacks == 1 && !cleared && f.at.place == l.place && s.redoLocal(f, g):
		return
	}
	s.blame(f)
	if f.goal == g && g.errand && g.fact.Sort == deed {
		s.conclude(false) // it was only on the off chance
		return
	}
	suspected := slices.ContainsFunc(f.when.Needs, func(id factID) bool { return !f.context.has(id) && s.maySeek(s.facts.get(id), g) })
	if setbacks < mostSetbacks && (cleared || suspected || f.goal == nil && f.when.Needs.within(f.context) && s.shed(f)) {
		return
	}
	switch f.goal {
	case nil:
		l.setbacks[f.at] = mostSetbacks
	case g:
		s.conclude(false)
	}
	s.takeBack(l.burden)
	l.burden = nil
}

// findTwin explains a prize that wasn't won by one that this life has, of as many points at the same
// place. It reports whether there is one.
func (s *scout) findTwin(f *fact) bool {
	if f.Sort != prize || len(f.Spends) > 0 && !f.Uses.within(s.life.facts) {
		return false
	}
	for _, other := range s.facts.at[f.Place] {
		together := f.When.Least.has(other.ID) || other.When.Least.has(f.ID)
		if other.Sort == prize && other.Points == f.Points && s.life.facts.has(other.ID) && !together {
			f.Twin, other.Twin = other.ID, f.ID
			s.facts.save(f)
			s.facts.save(other)
			return true
		}
	}
	return false
}

// redoLocal has the deeds that a failed action needs on the spot done again, since a door may have shut,
// or else the looks that first went before it. It reports whether there are any.
func (s *scout) redoLocal(f *failure, g *goal) (some bool) {
	const justDone = 3
	l := s.life
	isLocal := func(id factID) bool { return s.facts.get(id).Sort == deed && s.facts.get(id).Place == l.place }
	local := f.when.Needs.only(isLocal)
	if !local.within(f.context) {
		return false
	}
	// With no such need known, the last that every success had is the best guess.
	if always := f.when.Always.only(isLocal); len(local) == 0 && len(always) > 0 && always.within(f.context) {
		local = factSet{always.newest()}
	}
	for _, id := range slices.Backward(local) {
		if l.age()-l.gained[id] > justDone {
			l.facts = l.facts.without(id)
			s.seek(s.facts.get(id), g).again = true
			some = true
		}
	}
	if some || !f.when.Needs.within(f.context) || f.when.suspect(f.context, s.bearingOn(l.place, nil)) != 0 && s.random.IntN(2) == 0 {
		return some
	}
	for _, look := range slices.Backward(f.when.Looks) {
		l.push(&goal{place: l.place, action: look, serves: g})
	}
	return len(f.when.Looks) > 0
}

// shed has things left, down to the most that a failed move has worked with, and reports whether it
// will. What gives light is kept and, if it can be, what the goal uses and what has scored.
func (s *scout) shed(f *failure) bool {
	l, leave := s.life, s.ground.GetHandling().GetLeave()
	// It may work with one more than it has so far.
	most := f.when.Load
	if f.when.Overload > most+1 && len(l.carried) > most+1 {
		most++
	}
	// Things in a bag may not count, so it may work only with fewer than it once did.
	if f.when.Overload > 0 {
		most = min(most, max(len(l.carried)-1, 1))
	}
	excess := len(l.carried) - most
	if leave == "" || excess <= 0 || f.at.place != l.place || l.setbacks[f.at] >= mostSetbacks {
		return false
	}
	var spare []*fact
	for _, name := range l.carried {
		if thing := s.facts.find(holding, name); thing != nil && thing.isThing() && !thing.Light && !f.when.Needs.has(thing.ID) && !l.burden.has(thing.ID) {
			spare = append(spare, thing)
		}
	}
	if len(spare) < excess {
		return false
	}
	worth := func(thing *fact) int64 {
		if g := l.agenda[0]; g.fact != nil && g.fact.Uses.has(thing.ID) {
			return math.MaxInt64
		}
		return thing.Points
	}
	slices.SortStableFunc(spare, func(a, b *fact) int { return cmp.Compare(worth(a), worth(b)) })
	for _, thing := range spare[:excess] {
		l.burden = l.burden.with(thing.ID)
		l.push(&goal{place: l.place, action: s.leaving(thing), serves: l.agenda[0]})
	}
	return true
}
