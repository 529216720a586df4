package scout

import (
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// mostRepairs is how often in a life the scout tries to open a way that it finds shut.
	mostRepairs = 3
	mostSteps   = 256
)

// waypoint is a place to be at, an action to take, or both.
type waypoint struct {
	place  string
	action act
}

// errand is a plan in hand: steps to repeat exactly, and then waypoints to find the way between.
type errand struct {
	exact  []step
	points []waypoint
	// trusted are ways that were open to an earlier life with the same deeds behind it.
	trusted map[siteAct]bool

	// At most one of these says what it is for: a spot to return to, a tally to count in, a place
	// to explore, or the coach's word.
	spot    *spot
	name    string
	survey  string
	coached bool

	started bool
	score   int64
	// walks counts the tries at reaching the next waypoint.
	walks int
	// shut is the way that has just failed.
	shut *siteAct
	// next is the index in the spot's steps of the first of exact.
	next int
}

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
	e.started, e.score = true, s.life.score
	if e.name != "" {
		s.life.got[e.name] = true
		s.memory.count(e.name, 1, 0)
	}
	if e.spot != nil {
		e.spot.Fails++
		s.archive.dirty[e.spot] = true
	}
}

func (s *scout) conclude(e *errand) {
	l := s.life
	switch {
	case e.name != "" && l.score > e.score:
		s.memory.count(e.name, 0, 1)
	case e.survey != "" && (l.place != s.state.Map.Resolve(e.survey) || l.dark && s.memory.sites[l.place] != nil):
		// It can't be reached, or seen, in this life.
		l.got["survey "+e.survey] = true
	case e.spot != nil && l.place == s.state.Map.Resolve(e.spot.end().Place) && l.score >= e.spot.end().Score:
		e.spot.Fails = 0
		s.archive.dirty[e.spot] = true
	}
}

func (s *scout) advance(e *errand) []*sdk.Step {
	if len(e.exact) > 0 {
		return s.replay(e)
	}
	if again := s.again(true); again != nil && !e.coached {
		return again
	}
	l := s.life
	s.repair(e)
	for ; len(e.points) > 0; e.points, e.walks = e.points[1:], 0 {
		p := e.points[0]
		if place := s.state.Map.Resolve(p.place); place != "" && place != l.place {
			if e.walks++; e.walks <= 2*mostRepairs {
				if steps := s.walkTo(place, e.trusted); len(steps) > 0 {
					return steps
				}
			}
		} else if p.action != "" && (e.coached || !s.vetoed(l.place, l.dark, p.action.action(), false)) {
			e.points, e.walks = e.points[1:], 0
			return []*sdk.Step{{Action: p.action.action()}}
		}
	}
	return nil
}

// replay sends the steps to repeat, up to the first that a lesson warns against.
func (s *scout) replay(e *errand) (steps []*sdk.Step) {
	place := s.life.place
	for i := range e.exact[:min(len(e.exact), mostSteps)] {
		was := &e.exact[i]
		step := &sdk.Step{Action: was.Action.action(), Title: &was.Title, Score: &was.Score}
		if s.vetoed(place, false, step.Action, was.Kind == moved) {
			break
		}
		if was.Kind == moved {
			step.Effects = arriving
		}
		steps, place = append(steps, step), s.state.Map.Resolve(was.Place)
	}
	if len(steps) == 0 {
		s.strayed(e)
		return s.advance(e)
	}
	return steps
}

var arriving = []sdk.Effect{sdk.EffectMoved, sdk.EffectUnknown, sdk.EffectChanged}

// followed takes in a step that was lived on an errand.
func (s *scout) followed(e *errand, now step) {
	l := s.life
	if len(e.exact) > 0 {
		was := e.exact[0]
		if was.Action == now.Action && was.Title == now.Title && was.Score == now.Score && (was.Kind != moved || now.Kind != idle) {
			e.exact, e.next = e.exact[1:], e.next+1
			return
		}
		s.strayed(e)
	}
	from := siteAct{s.state.Map.Resolve(l.trail.Steps[l.age()-1].Place), now.Action}
	if e.shut = nil; now.Kind != moved && l.lapses[from] > 0 {
		e.shut = &from
	}
}

// strayed turns what is left of an exact replay into waypoints.
func (s *scout) strayed(e *errand) {
	if len(e.exact) > 0 {
		rest := append([]step{{Place: s.life.place}}, e.exact...)
		if e.spot != nil && e.next <= len(e.spot.steps()) {
			rest[0] = e.spot.steps()[e.next-1]
		}
		e.exact, e.points = nil, append(s.waypoints(rest, everyDeed), e.points...)
	}
}

// repair puts first the deeds that have opened the way which has just failed. If they have all
// been done, the last may need doing again. With none to do, the way stays shut for this life.
func (s *scout) repair(e *errand) {
	l, way := s.life, e.shut
	if e.shut = nil; way == nil || way.site != l.place || l.lapses[*way] > mostRepairs {
		return
	}
	site := s.memory.site(siteID(l.place, l.dark))
	var deeds []waypoint
	if t := site.tries[way.act]; t != nil {
		for _, a := range t.Key {
			if !l.done[siteAct{l.place, a}] {
				deeds = append(deeds, waypoint{l.place, a})
			}
		}
	}
	for _, a := range slices.Backward(l.local[l.place]) {
		if t := site.tries[a]; len(deeds) == 0 && t != nil && t.Again >= 0 && l.failed[siteAct{l.place, a}] == 0 {
			deeds = append(deeds, waypoint{l.place, a})
		}
	}
	if len(deeds) == 0 {
		l.lapses[*way] = mostRepairs + 1
	}
	e.points = append(deeds, e.points...)
}
