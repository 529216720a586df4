package maze

import (
	"cmp"
	"math"
	"slices"
)

const (
	// newRoom is the prior weight of a room's being new, where each sure room's is one.
	// It is newDouble if all its ways have been tried, since it would then be another's exact double.
	newRoom   = 2
	newDouble = 0.2
	// likely is the log of the odds at which a room is merged, and distinct of those at which it is sure.
	likely   = 5
	distinct = 2.3
	// ownLikely is the log of the odds that the evidence about the room itself must give, for a merge.
	ownLikely = 3
	// nearly is the share of the strongest verdict's strength that others need, to be accepted along with it.
	nearly = 0.6
	// paired is the evidence at which two unsure rooms are merged. No other room is weighed against it, so it is high.
	paired = 8
	// negligible is the likelihood ratio below which a sure room is left out of a verdict.
	negligible = 1e-3
	// mostSure bounds the sure rooms of a look.
	mostSure = 48
)

// verdict is what the sure rooms of its look say of a room.
type verdict struct {
	room *Room
	// best is the likeliest of them, and odds the log of the odds for it.
	best *Room
	odds float64
	// own is the same, less the evidence that is only about the rooms beyond.
	own float64
	// novel says that it is none of them, or none but those of which far less is known.
	novel bool
}

// isDistinct reports whether a room is new, given the likelihood ratio of its being some others.
func isDistinct(weight float64) bool { return math.Log(newRoom/weight) >= distinct }

func (l *Learner) judge(r *Room) verdict {
	v := verdict{room: r}
	most, rest := 0.0, 0.0
	ownMost, ownRest := 0.0, 0.0
	peers := 0.0
	for _, other := range l.families[r.look].sure {
		if other == r || other.parent != nil {
			continue
		}
		weight := math.Exp(l.merger.weigh(r, other))
		if weight < negligible {
			continue
		}
		own := math.Exp(l.merger.own())
		if r.sure || !r.outshines(other) {
			peers += weight
		}
		if weight > most {
			v.best, most, weight = other, weight, most
			ownMost, own = own, ownMost
		}
		rest += weight
		ownRest += own
	}
	unknown := float64(newRoom)
	if v.best != nil && l.exhausted(r) {
		unknown = newDouble
	}
	v.odds = math.Log(most / (rest + unknown))
	v.own = math.Log(ownMost / (ownRest + unknown))
	v.novel = v.odds < likely && isDistinct(peers)
	return v
}

// settle makes rooms sure, and merges those whose odds reach a level, until nothing more follows.
func (l *Learner) settle(level float64) {
	for l.acceptStrongest(l.review(level), level) || level <= likely && l.pairUnsure() {
		continue
	}
}

// review makes sure each room that is novel, and lists the verdicts whose odds reach a level, strongest first.
// Of equals the later comes first, so that a walk which runs into known rooms doesn't vouch for how it began.
func (l *Learner) review(level float64) (verdicts []verdict) {
	l.recount()
	for _, r := range l.rooms {
		if r.parent != nil || r.landmark != "" {
			continue
		}
		switch v := l.judge(r); {
		case l.earnsSure(v):
			l.promote(r)
		case v.odds >= level:
			verdicts = append(verdicts, v)
		}
	}
	slices.Reverse(verdicts)
	slices.SortStableFunc(verdicts, func(a, b verdict) int { return cmp.Compare(l.approach.strength(b), l.approach.strength(a)) })
	return verdicts
}

func (l *Learner) earnsSure(v verdict) bool {
	return v.novel && !v.room.sure && len(l.families[v.room.look].sure) < mostSure
}

// promote makes a room sure. One that it can't be told from is sure no longer: a room of which little
// is known might be any, and would keep all others in doubt.
func (l *Learner) promote(r *Room) {
	f := l.families[r.look]
	f.sure = slices.DeleteFunc(f.sure, func(other *Room) bool {
		if other.parent == nil && r.outshines(other) && !isDistinct(math.Exp(l.merger.weigh(r, other))) {
			other.sure = false
		}
		return !other.sure
	})
	r.sure, f.sure = true, append(f.sure, r)
}

// acceptStrongest merges the first room that can be, and those whose verdicts are nearly as strong.
// Each is judged again, since the merges before it may have changed its odds.
func (l *Learner) acceptStrongest(verdicts []verdict, level float64) (merged bool) {
	weakest := math.Inf(-1)
	for _, v := range verdicts {
		if l.approach.strength(v) < weakest {
			break
		}
		if v.room.parent != nil {
			continue
		}
		now := l.judge(v.room)
		if now.odds >= level && l.approach.strength(now) >= weakest && l.accept(now) && !merged {
			merged, weakest = true, nearly*l.approach.strength(v)
		}
	}
	return merged
}

// accept merges a room as a verdict says. If the evidence is mostly about the rooms beyond, it merges only those.
func (l *Learner) accept(v verdict) (merged bool) {
	if v.own >= ownLikely {
		return l.merger.commit(v.room, v.best, 0)
	}
	l.merger.weigh(v.room, v.best)
	for _, p := range slices.Clone(l.merger.pairs[1:]) {
		if p.score >= likely && p.x.root() != p.y.root() {
			merged = l.merger.commit(p.x, p.y, 0) || merged
		}
	}
	return merged
}

// pairUnsure merges unsure rooms from which one way leads to the same landmark, and reports whether it did.
// Without that, a sure room of which little is known would keep all others apart.
func (l *Learner) pairUnsure() (merged bool) {
	type passage struct {
		look     Look
		way      int
		landmark string
	}
	first := map[passage]*Room{}
	for _, r := range l.rooms {
		if r.parent != nil || r.sure {
			continue
		}
		for _, e := range r.exits {
			if e.to == nil || e.to.landmark == "" || e.to.look == Dark {
				continue
			}
			p := passage{r.look, e.way, l.world.Resolve(e.to.landmark)}
			if other := first[p]; other == nil {
				first[p] = r
			} else if other.root() != r && l.merger.commit(r, other, paired) {
				merged = true
				break
			}
		}
	}
	return merged
}
