package route

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

// Journey finds routes for a life that is under way, and learns from the steps that fail on them.
type Journey struct {
	guide     *Guide
	relearned int
	// retried are the ways that have been refused once, and barred those that are given up.
	retried, barred []spot
	// undone are deeds that no longer seem to hold.
	undone state
	// onFoot says that each step is taken as it is given, so a way that is refused can be tried again.
	onFoot bool
}

// Journey begins one.
func (g *Guide) Journey() *Journey { return &Journey{guide: g, relearned: g.relearned} }

// Walk begins a journey that tries a way before it uses anything up for it.
// Its caller takes the steps, and tells it of those that are [Journey.Refused].
func (g *Guide) Walk() *Journey {
	j := g.Journey()
	j.onFoot = true
	return j
}

// Route leads from where a run's stored turns have left the player, which must be the place given.
// It repeats no deed that the life has done, unless a way has shut again.
func (j *Journey) Route(world *sdk.Map, run uint32, from, to *sdk.Place) (*Route, error) {
	g := j.guide
	if err := g.update(world); err != nil {
		return nil, err
	} else if from.Site != nil {
		return g.overGround(from, to)
	}
	if g.relearned > j.relearned {
		// Places and facts have new numbers.
		*j = Journey{guide: g, relearned: g.relearned, onFoot: j.onFoot}
	}
	var now moment
	var passed map[spot]bool
	if l := g.lives[run]; l != nil {
		now, passed = l.moment, l.passed
	}
	now.at, now.facts = g.placeIDs[from.Id], now.facts.without(j.undone...)
	j.undone = nil
	gr, end := g.graph(j.barred), g.placeIDs[to.Id]
	if j.onFoot {
		gr.trim(j.retried, passed)
	}
	best := gr.plan(now, end)
	if j.onFoot && gr.leansOnOneOff(best, passed) {
		other := g.graph(slices.Concat(j.barred, gr.oneOffs(passed)))
		other.trim(j.retried, passed)
		if without := other.guess().plan(now, end); without != nil {
			return other.route(without, now.at, end)
		}
	}
	if len(now.trail) == 0 && now.at == g.newLife().at {
		best = gr.surest(best, end)
	}
	if best == nil {
		best = gr.guess().gamble().plan(now, end)
		if err := gr.shutOn(best); err != nil {
			return nil, fmt.Errorf("%w from %s to %s: %w", ErrNone, from.Name, to.Name, err)
		}
	}
	return gr.route(best, now.at, end)
}

// oneOffs are the actions that are no ways, have moved this life, and have never moved one twice.
// Each may be a scene of the story, which is played again only if nothing else leads there.
func (gr *graph) oneOffs(passed map[spot]bool) (spots []spot) {
	for _, ways := range gr.out {
		for _, w := range ways {
			if t := gr.trials[w.spot]; passed[w.spot] && !t.isWay && !t.again {
				spots = append(spots, w.spot)
			}
		}
	}
	return spots
}

func (gr *graph) leansOnOneOff(p *plan, passed map[spot]bool) bool {
	oneOffs := gr.oneOffs(passed)
	return p != nil && slices.ContainsFunc(p.moves, func(m move) bool { return slices.Contains(oneOffs, m.spot) })
}

// trim leaves the waste out of the ways' needs: it may be whatever a player happened to do first.
// A way that this life has passed is likely still open, and needs nothing. One that has killed, or was refused, keeps all.
func (gr *graph) trim(refused []spot, passed map[spot]bool) {
	for _, ways := range gr.out {
		for _, w := range ways {
			t := gr.trials[w.spot]
			if t == nil || t.deadly || slices.Contains(refused, w.spot) {
				continue
			}
			if passed[w.spot] && t.isWay {
				least := w.surest()
				w.trimmed = len(least.facts) > 0
				w.needs = []need{{facts: least.facts.only(gr.isCondition), risk: min(least.risk, slightRisk)}}
				continue
			}
			w.needs = slices.Clone(w.needs)
			for i, n := range w.needs {
				w.needs[i].facts = n.facts.without(gr.waste(t, n)...).without(gr.unproven(t, n)...)
				w.trimmed = w.trimmed || len(w.needs[i].facts) < len(n.facts)
			}
		}
	}
}

// unproven gives those of a need's deeds at the way itself that nothing ties to it. To try the way
// first costs a turn, where it is known to refuse harmlessly or a death can be undone.
func (g *Guide) unproven(t *trial, n need) state {
	if !t.isWay || t.failed.count == 0 && !g.repeats.reliable() {
		return nil
	}
	refusal := words(g.firstLine(t.refusal))
	return n.facts.only(func(f fact) bool {
		deed := g.meanings[f].deed
		if deed.place != t.place {
			return false
		}
		said := words(g.line(deed.action))
		return !slices.ContainsFunc(said[min(len(said), 1):], func(w string) bool { return w != "the" && slices.Contains(refusal, w) })
	})
}

// waste gives those of a need's own deeds that use something up, if the rest of it explains the failures as well.
func (g *Guide) waste(t *trial, n need) state {
	costly := n.own.only(func(f fact) bool {
		doing := g.trials[g.meanings[f].deed]
		return doing != nil && len(doing.spends) > 0
	})
	e := evidence{failed: t.failed.all()}
	if len(e.with(n.facts.without(costly...)).failed) > len(e.with(n.facts).failed) {
		return nil
	}
	return costly
}

// shutOn names the first way of a gamble that is known to be shut without its needs. A life isn't
// led there: what bars a way may also kill.
func (gr *graph) shutOn(p *plan) error {
	if p == nil {
		return nil
	}
	for _, m := range p.moves {
		if m.way != nil && m.forlorn {
			needs := strings.Join(gr.phrases(m.way.surest().facts, m.place), ", ")
			return fmt.Errorf("%q from %s has needed %s, which this life can't now manage", gr.line(m.action), gr.name(m.place), needs)
		}
	}
	return nil
}

// Refused takes note that a step of the latest route had no effect, and reports whether the rest of
// the route is spoiled: a deed may fail only because it was done already.
// A way gets its deeds again, once, and is then given up. So is the taking of a thing that isn't there.
func (j *Journey) Refused(s Step) (spoiled bool) {
	w := s.move.way
	if w == nil {
		if s.move.takes {
			j.barred = append(j.barred, s.move.spot)
		}
		return s.move.takes
	}
	if !slices.Contains(j.retried, w.spot) {
		j.retried = append(j.retried, w.spot)
		needs := w.needs
		if t := j.guide.trials[w.spot]; t != nil && w.trimmed {
			needs = j.guide.needsOf(t, w.to)
		}
		for _, n := range needs {
			j.undone = j.undone.with(n.facts.only(func(f fact) bool { return j.guide.meanings[f].deed.place == w.place })...)
		}
		if len(j.undone) > 0 || w.trimmed {
			return true
		}
	}
	j.barred = append(j.barred, w.spot)
	return true
}
