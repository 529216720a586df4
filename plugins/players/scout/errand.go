package scout

import (
	"slices"

	"github.com/cairn/cairn/plugins/internal/route"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// mostLapses is how often in a row a known way may fail before it is given up for the life.
	mostLapses = 3
)

// waypoint is a place to be at, an action to take, or both.
type waypoint struct {
	place  string
	action act
	// sure says that the action should work, and leaves that it should lead somewhere else.
	sure, leaves bool
	// step is where it lay on the trail that it was made from.
	step int
}

// errand is a plan in hand: steps to repeat exactly, and then waypoints to find the way between.
type errand struct {
	// exact begins with the step that was last repeated.
	exact  []step
	points []waypoint

	// It may be for a spot to return to, a prize with the tally to count in, a place to explore, or
	// the coach. With a name, it is attempted once in a life.
	spot    *spot
	prize   *prize
	tally   *tally
	survey  string
	coached bool
	name    string

	// cut says that the way to the spot is shorter than the one that was lived.
	cut bool

	started bool
	score   int64
	had     things
	// deadline is the age by which the next waypoint must be reached, once the way to it is known.
	deadline int
	// failed is the action that has just failed and should have worked, and mended the last such.
	failed, mended siteAct
}

// pass is done with the next waypoint.
func (e *errand) pass() { e.points, e.deadline = e.points[1:], 0 }

// runErrands gives the next steps of the first errand that has any left.
func (s *scout) runErrands() []*sdk.Step {
	for l := s.life; len(l.errands) > 0; l.errands = l.errands[1:] {
		e := l.errands[0]
		if !e.started {
			s.begin(e)
		}
		if steps := s.advance(e); len(steps) > 0 {
			return steps
		}
		s.conclude(e)
	}
	return nil
}

// begin counts the errand as failed, which it is if the scout dies on it.
func (s *scout) begin(e *errand) {
	l := s.life
	e.started, e.score, e.had = true, max(e.score, l.score), e.had|l.had
	switch {
	case e.prize != nil:
		e.tally.Tries++
		s.prizes.dirty[e.prize] = true
	case e.spot != nil:
		e.spot.Fails++
		s.archive.dirty[e.spot] = true
	case e.name != "":
		s.memory.count(e.name, 1, 0)
	}
	l.attempted[e.name] = true
}

func (s *scout) conclude(e *errand) {
	l := s.life
	switch p := e.prize; {
	case p != nil:
		if l.score > e.score || p.Points == 0 && l.score == e.score && l.had&^e.had&p.Got != 0 {
			e.tally.Wins++
			s.prizes.dirty[p] = true
		}
	case e.spot != nil:
		if end := e.spot.end(); l.place == s.state.Map.Resolve(end.Place) && l.score >= end.Score && (e.spot.Dark || !l.dark) {
			if e.spot.Fails = 0; e.cut {
				e.spot.Misses = max(e.spot.Misses-1, 0)
			}
			s.archive.dirty[e.spot] = true
		}
	case e.name != "" && l.score > e.score:
		s.memory.count(e.name, 0, 1)
	case e.survey != "" && (l.place != s.state.Map.Resolve(e.survey) || l.dark):
		l.barred[e.survey] = l.held
	}
}

func (s *scout) advance(e *errand) []*sdk.Step {
	if steps := s.replay(e); len(steps) > 0 {
		return steps
	}
	if !e.coached {
		if steps := s.reflex(); steps != nil {
			return steps
		}
		if steps := s.mend(e); steps != nil {
			return steps
		}
	}
	for ; len(e.points) > 0; e.pass() {
		if e.deadline == 0 || s.life.age() < e.deadline {
			if steps := s.walk(e); len(steps) > 0 {
				return steps
			}
		}
	}
	return nil
}

// walk gives the steps through as many waypoints as can be foreseen, or none if the first can't be
// reached or needs no step.
func (s *scout) walk(e *errand) (steps []*sdk.Step) {
	l := s.life
	at := l.place
	for i, p := range e.points {
		edges, ok := s.wayTo(at, p.place)
		if !ok {
			break
		}
		if i == 0 && e.deadline == 0 {
			e.deadline = l.age() + 2*len(edges) + 4*mostRepeats
		}
		foreseen := s.foreseen(edges)
		steps = append(steps, route.Steps(s.state.Map, edges[:min(foreseen+1, len(edges))])...)
		if len(edges) > 0 {
			at = edges[len(edges)-1].To
		}
		if foreseen < len(edges) || len(steps) >= sdk.MostSteps || len(steps) == 0 && p.action == "" {
			break
		}
		if p.action == "" {
			continue
		}
		step := &sdk.Step{Action: p.action.action()}
		if !e.coached && (s.vetoed(at, l.dark && len(steps) == 0, step.Action, p.leaves) || len(steps) == 0 && l.refused(at, p.action)) {
			break
		}
		// What was once urgent is done if it is urgent again, which the scout has to stop and see.
		if s.memory.tried(at, p.action).isReflex() && !s.memory.tried(at, p.action).is(takes) && !e.coached {
			break
		}
		if step.Effects = nothing; p.sure {
			step.Effects = changing
		}
		if steps = append(steps, step); p.leaves || l.dark {
			break
		}
	}
	return steps[:min(len(steps), sdk.MostSteps)]
}

var (
	changing = []sdk.Effect{sdk.EffectChanged, sdk.EffectUnknown}
	arriving = []sdk.Effect{sdk.EffectMoved, sdk.EffectUnknown, sdk.EffectChanged}
)

// replay sends the steps to repeat, up to the first that a lesson warns against. It stops short of
// a chore, which the domain may type again itself.
func (s *scout) replay(e *errand) (steps []*sdk.Step) {
	for i := 1; i < len(e.exact) && i <= sdk.MostSteps; i++ {
		was := &e.exact[i]
		step := &sdk.Step{Action: was.Action.action(), Title: &was.Title, Score: &was.Score}
		if was.Kind == chore && i > 1 || s.vetoed(s.state.Map.Resolve(e.exact[i-1].Place), i == 1 && s.life.dark, step.Action, was.Kind == moved) {
			break
		}
		if was.Kind == moved {
			step.Effects = arriving
		}
		steps = append(steps, step)
	}
	if len(steps) == 0 {
		s.strayed(e)
	}
	return steps
}

func (e *errand) skipChore(a act) {
	if len(e.exact) > 1 && e.exact[1].Kind == chore && e.exact[1].Action == a {
		e.exact = e.exact[1:]
	}
}

// followed takes in a step that was lived on an errand.
func (s *scout) followed(e *errand, before, now step) {
	if len(e.exact) > 1 {
		was := e.exact[1]
		if was.Action == now.Action && was.Title == now.Title && was.Score == now.Score && (was.Kind != moved || now.Kind.acts()) {
			e.exact = e.exact[1:]
			return
		}
		s.strayed(e)
	}
	m := s.state.Map
	from := siteAct{m.Resolve(before.Place), now.Action}
	isNext := len(e.points) > 0 && e.points[0].action == now.Action && (e.points[0].place == "" || m.Resolve(e.points[0].place) == from.site)
	switch failed := !now.Kind.acts(); {
	case failed && !isNext && s.life.lapses[from] > 0:
		e.failed = from
	case failed && isNext && e.points[0].sure && e.mended != from:
		// The waypoint stays, in case it can be mended.
		e.failed, e.mended = from, from
	case isNext:
		e.pass()
	}
	for len(e.points) > 0 && e.points[0].action == "" && m.Resolve(e.points[0].place) == now.Place {
		e.pass()
	}
}

// strayed turns what is left of an exact replay into waypoints.
func (s *scout) strayed(e *errand) {
	if len(e.exact) > 1 {
		e.points = append(s.waypoints(e.exact, everyDeed(e.exact)), e.points...)
	}
	e.exact = nil
}

// mend does the deeds after which the action that has just failed has worked. If they have all
// been done, a way may need the last of them done again.
func (s *scout) mend(e *errand) (steps []*sdk.Step) {
	l, failed := s.life, e.failed
	t := s.here().tries[failed.act]
	if e.failed = (siteAct{}); failed.site != l.place || t == nil || !l.refused(l.place, failed.act) {
		return nil
	}
	deeds := slices.DeleteFunc(slices.Clone(t.Key), func(a act) bool { return l.done[siteAct{l.place, a}] > 0 })
	if len(deeds) == 0 && t.is(moves) && l.lapses[failed] < mostLapses {
		deeds = t.Key[max(len(t.Key)-1, 0):]
	}
	for _, a := range deeds {
		if !l.refused(l.place, a) && !s.vetoed(l.place, l.dark, a.action(), false) {
			steps = append(steps, &sdk.Step{Action: a.action()})
		}
	}
	return steps
}
