package scout

import (
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// chooseWay decides how to return along a trail. To repeat it all is sure. To skim it or to plan the way
// may find a better one, or may cost a life, which only a wasteful trail is worth.
func (s *scout) chooseWay(o *outing, steps []step) {
	// The turns that a new way is taken to save besides the wasted ones, and those that a miss costs.
	const firstPlan, collecting, unsure, miss = 10, 30, 100, 25
	c, roll := o.cell, s.random.Float64
	wasted, explored := s.wasteOf(steps)
	o.wasteful = wasted > tight
	gain := float64(wasted) + firstPlan/float64(1+c.Plans)
	if o.collecting {
		gain += collecting
	}
	if !s.ground.GetRepeatable() || c.Strikes > 0 {
		gain += unsure
	}
	repeated := 0
	switch {
	case o.bringing:
	case roll()*(gain+miss*float64(c.Misses)+firstPlan/s.plans.chance()) >= gain:
		o.way, repeated = repeating, len(steps)-1
	case o.wasteful && (c.Misses%2 == 1 || c.Misses == 0 && roll() > s.plans.chance()):
		// Where chance is seeded, a skim that has failed would fail again alike, so each keeps a start of its own.
		kept := explored + s.random.IntN(min(len(steps)-explored, leeway+c.Misses*len(steps)/8))
		steps = append(steps[:kept:kept], s.skim(steps[kept:], c.Misses == 0)...)
		o.way, repeated = skimming, len(steps)-1
	case !s.ground.GetRepeatable() || roll() < 0.3:
	case o.collecting && roll() < 0.6:
		repeated = s.random.IntN(explored + 1)
	case o.wasteful:
		repeated = explored
	}
	repeated = max(repeated, s.lastUnmapped(steps))
	o.replay, o.rest = steps[:repeated+1], steps[repeated:]
}

// wasteOf counts the turns of a trail that seem to have been of no use, and finds the step after which exploring seems
// to have begun: the last before two of those in a row.
func (s *scout) wasteOf(steps []step) (wasted, explored int) {
	inRow := 0
	explored = len(steps) - 1
	for i, was := range steps[1:] {
		if was.kind.acts() && (was.kind == moved || slices.ContainsFunc(was.gains, s.isPlausible)) {
			inRow = 0
		} else if was.kind != chore {
			wasted++
			inRow++
		}
		if inRow == 2 {
			explored = min(explored, i-1)
		}
	}
	return wasted, max(explored, 0)
}

// isPlausible reports whether a fact is other than a deed that was a long shot.
func (s *scout) isPlausible(id factID) bool {
	f := s.facts.get(id)
	return f.Sort != deed || f.Rank == 0 || f.Rank >= longShot
}

var arriving = []sdk.Effect{sdk.EffectMoved, sdk.EffectUnknown, sdk.EffectChanged}

// replay sends the steps to repeat, up to the first that a lesson warns against. It stops short of
// a chore, which the domain may type again itself.
func (s *scout) replay() (steps []*sdk.Step) {
	o := s.life.outing
	if o == nil || o.planned {
		return nil
	}
	for i := 1; i < len(o.replay) && i <= sdk.MostSteps; i++ {
		was := &o.replay[i]
		step := &sdk.Step{Action: was.action.action(), Title: &was.title, Score: &was.score}
		if was.kind == chore && i > 1 || s.vetoed(s.state.Map.Resolve(o.replay[i-1].place), i == 1 && s.life.dark, step.Action, was.kind == moved) {
			break
		}
		if was.kind == moved {
			step.Effects = arriving
		}
		steps = append(steps, step)
	}
	if len(steps) == 0 {
		s.stray()
		o.planned = true
		s.life.agenda = s.planOuting(o)
	}
	return steps
}

func (o *outing) skipChore(a act) {
	if o != nil && len(o.replay) > 1 && o.replay[1].kind == chore && o.replay[1].action == a {
		o.replay = o.replay[1:]
	}
}

// replayed takes in a step, and reports whether it was the next to be repeated.
func (s *scout) replayed(now step) bool {
	o := s.life.outing
	if o == nil || len(o.replay) < 2 {
		return false
	}
	was := o.replay[1]
	if was.action != now.action || was.title != now.title || was.score != now.score || was.kind == moved && !now.kind.acts() {
		s.stray()
		return false
	}
	o.replay = o.replay[1:]
	return true
}

// stray gives up repeating, and leaves the rest of the way to be planned.
func (s *scout) stray() {
	if o := s.life.outing; o != nil && len(o.replay) > 1 {
		o.rest = slices.Concat(o.replay, o.rest[1:])
		o.replay = nil
	}
}

// endOuting judges the return, once it is over or the scout has died.
func (s *scout) endOuting(died bool) {
	l := s.life
	o := l.outing
	if o == nil || o.ended > 0 && (!died || l.age()-o.ended >= soon) {
		return
	}
	c := o.cell
	arrived := o.ended > 0 || !died && l.score >= c.Score && (o.collecting || s.here().id == resolveSite(c.site, s.state.Map.Resolve))
	exact := o.way == repeating
	switch {
	case o.collecting && (!o.wasteful || exact || o.ended > 0):
		// It has gone its own way, which says little of the cell.
	case exact && !arrived || arrived && died:
		c.Strikes++
	case !arrived:
		c.Misses++
	case exact:
		c.Strikes = max(c.Strikes-s.random.IntN(2), 0)
	default:
		c.Plans++
		c.Misses = 0
	}
	if o.way == planning && o.ended == 0 && (!o.collecting || o.wasteful) {
		s.plans.count(arrived)
	}
	s.archive.save(c.site)
	if c.Strikes >= mostStrikes {
		s.archive.drop(c)
	}
	o.ended = max(l.age(), 1)
	if !arrived {
		l.outing = nil
	}
}
