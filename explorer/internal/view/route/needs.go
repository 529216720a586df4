package route

import (
	"cmp"
	"slices"
)

const (
	// mostNeeds bounds the needs that are weighed for one action.
	mostNeeds = 12
	// Facts explain failures if all but this share lacked one of them.
	unexplained = 0.15
	// mostReasons bounds the facts that are added to explain failures.
	mostReasons = 3
)

// need is one set of facts with which an action has worked. Any one of its needs will do.
type need struct {
	facts state
	// own are those of them that were done there or that the action names. The rest only go with its successes.
	own state
	// habits are the conditions, such as a lit lamp, that were always there too.
	habits state
	// risk is the chance that it fails all the same.
	risk float64
}

// needsOf learns what an action needs: to lead to a place or, for zero, to do its deed.
//
// Each life in which it worked proposes the deeds that it had done there, and the things that the
// action names. Those are kept even if nothing ever failed for want of them: a player that always
// opens a door never learns that it was shut. Anything else is needed only if it explains failures.
func (g *Guide) needsOf(t *trial, to place) []need {
	if t.needs != nil && t.needsFor == to {
		return t.needs
	}
	worked := &t.done
	if to != 0 {
		worked = &t.moved
	}
	e := evidence{worked: worked.all(), failed: t.failed.all(), odds: t.failed.weight() / worked.weight()}
	if to == 0 {
		// It fails, too, once there is nothing left for it to do.
		e.failed = slices.DeleteFunc(e.failed, func(s state) bool {
			return s.has(t.deed) || slices.ContainsFunc(s, func(f fact) bool { return t.gains[f] > 0 })
		})
	}
	if to == 0 && len(t.gains) > 0 {
		e.failed = slices.DeleteFunc(e.failed, func(s state) bool { return g.overloaded(s, e.worked) })
	}
	t.needs, t.needsFor = []need{}, to
	for _, facts := range g.proposals(t, to, e) {
		n := g.weigh(t, facts, e.with(facts))
		if !slices.ContainsFunc(t.needs, n.noBetterThan) {
			t.needs = append(t.needs, n)
		}
	}
	return t.needs
}

// overloaded reports whether a failure to take something had all that some success had, and carried more. It then says
// nothing of what is needed.
func (g *Guide) overloaded(failed state, worked []state) bool {
	return slices.ContainsFunc(worked, func(s state) bool {
		return failed.hasAll(s) && slices.ContainsFunc(failed, func(f fact) bool { return g.isPlainThing(f) && !s.has(f) })
	})
}

func (n need) noBetterThan(other need) bool {
	return n.facts.hasAll(other.facts) && n.risk > other.risk-slightRisk
}

// evidence is the states in which an action worked and failed. A failure counts for odds successes.
type evidence struct {
	worked, failed []state
	odds           float64
}

// with keeps the states that have some facts.
func (e evidence) with(facts state) evidence {
	lacks := func(s state) bool { return !s.hasAll(facts) }
	e.worked, e.failed = slices.DeleteFunc(slices.Clone(e.worked), lacks), slices.DeleteFunc(slices.Clone(e.failed), lacks)
	return e
}

// common gives the facts that all of some states have.
func common(states []state) state {
	facts := states[0]
	for _, s := range states[1:] {
		facts = facts.only(s.has)
	}
	return facts
}

// proposals lists what the lives propose, the smallest first.
func (g *Guide) proposals(t *trial, to place, e evidence) (all []state) {
	local := func(f fact) bool {
		at := g.meanings[f].deed.place
		// A door may have been opened from its other side.
		return at != 0 && f != t.deed && (at == t.place || at == to && len(e.failed) > 0)
	}
	action := g.line(t.action)
	for _, s := range e.worked {
		// To take one key is not to name another.
		named := g.named(s.with(t.gives()...), action).only(s.has)
		all = append(all, s.only(local).with(named...))
	}
	if len(all) == 0 {
		return nil
	}
	if shared := common(all); len(e.with(shared).failed) < len(e.failed) {
		all = append(all, shared)
	}
	slices.SortFunc(all, func(a, b state) int { return cmp.Or(len(a)-len(b), slices.Compare(a, b)) })
	all = slices.CompactFunc(all, slices.Equal)
	return all[:min(len(all), mostNeeds)]
}

// weigh makes a need of a proposal, given the evidence of the states that had it.
func (g *Guide) weigh(t *trial, facts state, e evidence) need {
	always, own := common(e.worked), facts
	var reasons state
	left := e
	for range mostReasons {
		reasons = reasons.with(g.reasons(t, always, left.failed)...)
		left = e.with(reasons)
	}
	if float64(len(left.failed)) <= unexplained*float64(len(e.failed)) {
		facts, e = facts.with(reasons...), left
	}
	failures := e.odds * float64(len(e.failed))
	return need{facts: facts, own: own, habits: always.only(g.isCondition), risk: failures / (failures + float64(len(e.worked)) + 1)}
}

// reasons picks, of the facts that an action always had when it worked, those that most failures lacked.
func (g *Guide) reasons(t *trial, always state, failed []state) (best state) {
	most := 1
	for _, f := range always {
		lacked := 0
		for _, s := range failed {
			if !s.has(f) {
				lacked++
			}
		}
		if lacked > most {
			best, most = nil, lacked
		}
		if lacked == most {
			best = append(best, f)
		}
	}
	if named := g.named(best, g.firstLine(t.refusal)); len(named) > 0 {
		return named
	}
	// The evidence can't choose among them. Those that were found last are the likeliest to have opened a way.
	return best[max(len(best)-mostReasons, 0):]
}
