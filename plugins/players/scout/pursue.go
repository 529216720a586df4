package scout

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/internal/route"
	"github.com/cairn/cairn/plugins/sdk"
)

// mostSought is how often in a life one fact may be a goal.
const mostSought = 3

// goal is a place to be at, an action to take, or both. With a fact, it is met when that is true.
type goal struct {
	fact   *fact
	place  string
	action act
	// moves says that the action leads elsewhere.
	moves bool

	// It may serve another goal, or be to explore its place, or be the coach's, or follow advice.
	serves  *goal
	survey  bool
	coached bool
	advice  *advice
	// errand says that it is worth only a short detour.
	errand bool
	// again says that its fact was thought true, and is being made sure of.
	again bool

	// deadline is the age by which it must be met, once the way to it is known.
	deadline int
	setbacks int
	// found is the worth of what was new while it was in hand.
	found float64
}

// goalFor is to make a fact true. A thing that this life has left somewhere is fetched from there.
func (s *scout) goalFor(f *fact) *goal {
	g := &goal{fact: f, place: f.Place, action: f.Action, moves: f.Moves}
	if place, left := s.life.left[f.ID]; left {
		g.place = place
		if take := s.ground.GetHandling().GetTake(); take != "" {
			g.action, g.moves = act(strings.Replace(take, "_", f.Name, 1)), false
		}
	}
	return g
}

func (s *scout) errandFor(f *fact) *goal {
	g := s.goalFor(f)
	g.errand = f.Sort != prize
	return g
}

// leaving is the ground's plain way to leave a thing lying, if it has one.
func (s *scout) leaving(thing *fact) act {
	return act(strings.Replace(s.ground.GetHandling().GetLeave(), "_", thing.Name, 1))
}

// isLeaving reports whether an action is the ground's plain way to leave a thing lying.
func (s *scout) isLeaving(a act) bool {
	verb, _, ok := strings.Cut(s.ground.GetHandling().GetLeave(), "_")
	return ok && verb != "" && strings.HasPrefix(string(a), verb)
}

// push puts goals before all others.
func (l *life) push(goals ...*goal) { l.agenda = slices.Insert(l.agenda, 0, goals...) }

// takeBack has those of some things that lie here picked up.
func (s *scout) takeBack(things factSet) {
	for _, a := range s.takings(things) {
		s.life.push(&goal{place: s.life.place, action: a})
	}
}

// takings are the actions that pick up those of some things that lie here.
func (s *scout) takings(things factSet) (actions []act) {
	l := s.life
	for _, id := range things {
		if f := s.facts.get(id); l.left[id] == l.place && (f.Action != "" || s.ground.GetHandling() != nil) {
			actions = append(actions, s.goalFor(f).action)
		}
	}
	return actions
}

// pursue gives the next steps of the agenda, or none when it is done.
func (s *scout) pursue() []*sdk.Step {
	l := s.life
	for len(l.agenda) > 0 {
		g := l.agenda[0]
		if s.isMet(g) {
			s.conclude(true)
			continue
		}
		if !g.coached {
			if steps := s.reflex(); steps != nil {
				return steps
			}
		}
		if l.failure != nil {
			s.mend()
			continue
		}
		way, ok := s.wayTo(l.place, g.place)
		if g.deadline == 0 {
			s.setDeadline(g, way)
		}
		if !ok || l.age() > g.deadline {
			s.conclude(false)
			continue
		}
		if need := s.lacking(g, way, l.facts); need != nil {
			s.seek(need, g)
			continue
		}
		if steps := s.march(way); len(steps) > 0 {
			return steps
		}
		s.conclude(false)
	}
	l.failure = nil
	return nil
}

func (s *scout) setDeadline(g *goal, way []*sdk.Edge) {
	detour := s.Detour
	if g.errand {
		detour /= 4
	}
	if slices.ContainsFunc(way, (*sdk.Edge).GetVaries) {
		detour += s.Detour
	}
	g.deadline = s.life.age() + 2*len(way) + int(detour)
}

// seek puts a need before the goal that it serves.
func (s *scout) seek(need *fact, g *goal) *goal {
	sub := s.goalFor(need)
	sub.serves, sub.deadline = g, g.deadline
	s.life.push(sub)
	return sub
}

func (s *scout) isMet(g *goal) bool {
	if g.fact != nil {
		return s.life.holds(g.fact)
	}
	return g.action == "" && s.state.Map.Resolve(g.place) == s.life.place
}

// conclude is done with the first goal.
func (s *scout) conclude(met bool) {
	l := s.life
	g := l.agenda[0]
	l.agenda, l.elsewhere = l.agenda[1:], nil
	if l.failure != nil && (l.failure.goal == g || !met) {
		l.failure = nil
	}
	switch f := g.fact; {
	case g.advice != nil:
		s.judgeAdvice(g)
	case g.survey && (!met || l.dark):
		l.shunned[g.place] = true
		if l.dark {
			here := s.here()
			here.Returns++
			s.memory.saveSite(here)
		}
	case f == nil:
	case g.again:
		l.facts = l.facts.with(f.ID)
	default:
		l.sought[f.ID]++
		if !met {
			l.sought[f.ID] = mostSought
		}
		if _, left := l.left[f.ID]; !left && (g.serves == nil || met || g.setbacks > 0) {
			f.Sought.count(met)
			s.facts.save(f)
		}
	}
}

// maySeek reports whether a fact may be made a goal, in the service of one that may be nil.
func (s *scout) maySeek(f *fact, g *goal) bool {
	for ; g != nil; g = g.serves {
		if g.fact == f {
			return false
		}
	}
	_, left := s.life.left[f.ID]
	return (f.Action != "" || left) && s.life.sought[f.ID] < mostSought
}

// needsOf is the needs of an action at a place that this life goes by. It doubts some that lie
// elsewhere or cost a thing, the more so the fewer failures they rest on, or it would never learn that they are false.
func (s *scout) needsOf(c *condition, place string) factSet {
	if len(c.Needs) == 0 {
		return nil
	}
	return c.Needs.only(func(id factID) bool {
		f := s.facts.get(id)
		return f.Place == place && len(f.Spends) == 0 || s.life.blamed[c] || s.life.fancy(f) > s.Doubt/float64(max(c.Fails*c.Fails, 1))
	})
}

func (s *scout) needsOfFact(f *fact) factSet { return f.Uses.union(s.needsOf(&f.When, f.Place)) }

// holds reports whether a fact, or its twin, is true.
func (l *life) holds(f *fact) bool { return l.facts.has(f.ID) || l.facts.has(f.Twin) }

// lacking is a fact that a goal or the way to it needs, and a context lacks; or nil. What has to be
// fetched comes before what is done on the way.
func (s *scout) lacking(g *goal, way []*sdk.Edge, context factSet) (first *fact) {
	if g.coached {
		return nil
	}
	if !s.hasLight(context) && s.goesIntoDark(way) {
		if light := s.lightToSeek(g); light != nil {
			return light
		}
	}
	needs := s.needsOfWay(way)
	if g.fact != nil && g.action == g.fact.Action {
		needs = append(needs, s.needsOfFact(g.fact)...)
	}
	for _, id := range needs {
		f := s.facts.get(id)
		if context.has(id) || !s.maySeek(f, g) {
			continue
		}
		if f.Place != g.place && !slices.ContainsFunc(way, func(e *sdk.Edge) bool { return e.From == f.Place }) {
			return f
		}
		if first == nil {
			first = f
		}
	}
	return first
}

var working = []sdk.Effect{sdk.EffectChanged, sdk.EffectUnknown}

// march gives the steps through as many goals as can be foreseen. The way is that to the first.
func (s *scout) march(way []*sdk.Edge) (steps []*sdk.Step) {
	l := s.life
	at, context := l.place, l.facts
	for i, g := range l.agenda {
		if i > 0 {
			if g.fact != nil && context.has(g.fact.ID) {
				continue
			}
			if last := steps[max(len(steps)-1, 0):]; len(last) > 0 && actOf(last[0].Action) == g.action && !g.moves {
				break // it may be met already
			}
			var ok bool
			way, ok = s.wayTo(at, g.place)
			if !ok || len(steps) >= sdk.MostSteps || s.lacking(g, way, context) != nil {
				break
			}
		}
		// The scout must look about after an edge that varies, or that may lead into the dark.
		lit := !l.blind && s.hasLight(context)
		if blind := slices.IndexFunc(way, func(e *sdk.Edge) bool { return e.Varies || !lit && s.mayBeDark(e.To) }); blind >= 0 {
			steps = append(steps, route.Steps(s.state.Map, way[:blind+1])...)
			break
		}
		steps = append(steps, route.Steps(s.state.Map, way)...)
		if len(way) > 0 {
			at = way[len(way)-1].To
		}
		if g.action == "" {
			continue
		}
		step := &sdk.Step{Action: g.action.action()}
		if !g.coached && (s.vetoed(at, l.dark && len(steps) == 0, step.Action, g.moves) || len(steps) == 0 && g.setbacks == 0 && l.refused(at, g.action)) {
			break
		}
		steps = append(steps, step)
		if g.fact == nil || g.moves || l.dark {
			break
		}
		step.Effects = working
		context = context.with(g.fact.ID)
	}
	return steps[:min(len(steps), sdk.MostSteps)]
}

// follow takes a step off the replay or the agenda. It was taken at a place, in a context.
func (s *scout) follow(e *event, from string, context factSet) {
	l := s.life
	s.followWay(e, from, context)
	if e.died {
		s.endOuting(true)
	}
	if s.replayed(e.step) || len(l.agenda) == 0 {
		return
	}
	g := l.agenda[0]
	taken := g.action == e.action && (g.place == "" || s.state.Map.Resolve(g.place) == from)
	switch {
	case s.isMet(g):
	case e.died:
		for len(l.agenda) > 0 && l.agenda[0].serves != nil {
			s.conclude(false)
		}
		if len(l.agenda) > 0 {
			s.conclude(false)
		}
		return
	case !taken:
	case g.fact == nil:
		s.conclude(true)
	case g.fact.Sort == deed && e.kind == changed:
		// It was done, and answered in other words.
		l.sought[g.fact.ID] = mostSought
		s.conclude(true)
	case g.again || g.action != g.fact.Action && g.fact.Sort == holding:
		s.conclude(false)
	default:
		g.setbacks++
		l.failure = &failure{goal: g, at: placeAct{from, e.action}, when: &g.fact.When, context: context}
	}
	for len(l.agenda) > 0 && s.isMet(l.agenda[0]) {
		s.conclude(true)
	}
}
