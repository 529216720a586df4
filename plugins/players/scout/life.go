package scout

import (
	"hash/crc32"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// kind is what a turn came to.
type kind uint8

const (
	idle kind = iota
	moved
	// did is a deed: something changed. With perhaps, nothing showed either way.
	did
	perhaps
)

// life is all that holds from one spawn to the next.
type life struct {
	// fromSpawn is false if the scout woke in the middle of a life, and knows no way to it.
	fromSpawn bool
	planned   bool
	trail     *trail
	errands   []*errand

	// How things stand.
	place   string
	dark    bool
	score   int64
	carried []string

	// done holds the deeds, and local those at each place that left what is carried alone.
	done  map[siteAct]bool
	local map[string][]act
	deeds int
	// newest is the latest First of the deeds done at each place and, under "", of them all.
	newest map[string]int64
	// failed holds what has failed, with the number of deeds done by then, plus one.
	failed map[siteAct]int
	// lapses counts the times that a known way has not led where the map says.
	lapses map[siteAct]int
	// got holds the gains made and the errands attempted.
	got map[string]bool
	// surveyed holds the sites whose promise was seen in this life.
	surveyed map[string]bool
	// streak holds the replies to a deed that is being repeated.
	streak []uint32
	// began is the step where exploring began, and progress the last that found something.
	began, progress int
	// restartRate is what a new life promises. It is worked out again at the step weighed.
	restartRate float64
	weighed     int
}

func newLife(fromSpawn bool) *life {
	return &life{
		fromSpawn: fromSpawn, trail: &trail{}, done: map[siteAct]bool{}, local: map[string][]act{}, newest: map[string]int64{},
		failed: map[siteAct]int{}, lapses: map[siteAct]int{}, got: map[string]bool{}, surveyed: map[string]bool{},
	}
}

// last is the latest step. The trail begins with one that has no action, at the spawn point.
func (l *life) last() step { return l.trail.Steps[len(l.trail.Steps)-1] }

func (l *life) age() int { return len(l.trail.Steps) - 1 }

// placeOf is where a turn left the player. Without a map keeper, the title has to do.
func (s *scout) placeOf(t *sdk.Turn) string {
	if t.Place == "" {
		return "?" + t.Observation.Scene.GetTitle()
	}
	return s.state.Map.Resolve(t.Place)
}

// live learns from a turn, whose cues are those of last.
func (s *scout) live(first, last *sdk.Turn) {
	l, o := s.life, last.Observation
	s.memory.clock++
	s.memory.unsaved++
	l.place = s.state.Map.Resolve(l.place)
	now := step{Action: actOf(first.Action), Place: s.placeOf(last), Title: o.Scene.GetTitle(), Score: o.GetScore(), Carried: len(o.Carried)}
	switch {
	case first.Number == 0 && len(l.trail.Steps) > 0:
	case first.Number == 0 || len(l.trail.Steps) == 0:
		now.Action = ""
		l.trail.Steps = append(l.trail.Steps, now)
	case first.Actor == sdk.ByRoot:
		s.turns++
		s.barred(now.Action)
		return
	default:
		s.turns++
		s.learn(&now, first.Observation.Text, o)
	}
	gained := now.Score > l.score && first.Number > 0
	l.place, l.dark, l.score, l.carried = now.Place, o.Scene.GetDark(), now.Score, o.Carried
	if gained {
		l.progress = l.age()
		s.gain(o.Outcome == sdk.GoesOn)
	}
	if o.Outcome == sdk.GoesOn && l.fromSpawn && (now.Kind != idle || l.age() == 0) {
		s.archive.consider(l.trail, l.dark)
	}
}

// barred keeps the scout from choosing again what the loop guard has refused.
func (s *scout) barred(a act) {
	l := s.life
	l.failed[siteAct{l.place, a}] = l.deeds + 1
	l.lapses[siteAct{l.place, a}] = mostRepairs + 1
	l.streak = nil
	if len(l.errands) > 0 {
		s.strayed(l.errands[0])
	}
}

// learn takes in what an action came to, and adds it to the trail.
func (s *scout) learn(now *step, text string, o *sdk.Observation) {
	l, a := s.life, now.Action
	handled := !slices.Equal(l.carried, o.Carried)
	switch {
	case now.Place != l.place && o.Effect != sdk.EffectChanged || o.Effect == sdk.EffectMoved:
		now.Kind = moved
	case o.Effect == sdk.EffectChanged || now.Score != l.score || handled && o.Effect == sdk.EffectUnknown:
		now.Kind = did
	case o.Effect == sdk.EffectUnknown:
		now.Kind = perhaps
	}
	reply := crc32.ChecksumIEEE([]byte(text)) | 1
	repeated := len(l.streak) > 0 && l.last().Action == a
	t := s.record(*now, reply, o.Outcome == sdk.Died)
	if repeated && now.Kind == idle && len(l.streak) == 1 {
		t.Again = max(t.Again-1, -2)
	} else if repeated && now.Kind != idle && !slices.Contains(l.streak, reply) {
		t.Again = min(t.Again+1, 4)
	}
	if !repeated {
		l.streak = l.streak[:0]
	}
	here := siteAct{l.place, a}
	switch now.Kind {
	case idle:
		l.failed[here], l.streak = l.deeds+1, nil
	case moved:
		l.streak = nil
		if !t.Moves || len(l.local[l.place]) < len(t.Key) {
			t.Moves, t.Key = true, slices.Clone(l.local[l.place])
		}
	default:
		if !l.done[here] && !handled {
			l.local[l.place] = append(l.local[l.place], a)
			l.newest[l.place], l.newest[""] = max(l.newest[l.place], t.First), max(l.newest[""], t.First)
		}
		if !l.done[here] && now.Kind == did {
			l.deeds++
		}
		l.done[here], l.done[siteAct{"", a}] = true, true
		if handled || slices.Contains(l.streak, reply) {
			l.streak = nil
		} else {
			l.streak = append(l.streak, reply)
		}
	}
	if e := s.state.Map.Edge(l.place, a.action()); e.GetState() == sdk.Walked && e.To != now.Place {
		l.lapses[here]++
	}
	l.trail.Steps = append(l.trail.Steps, *now)
	if s.memory.sites[siteID(now.Place, o.Scene.GetDark())] == nil {
		l.progress = l.age()
	}
	if now.Kind == did && t.First == s.memory.clock && o.Outcome == sdk.GoesOn && l.fromSpawn {
		l.progress = l.age()
		s.archive.put(spotKey{Sort: afterDeed, Place: l.place, Action: a}, l.trail)
	}
	if len(l.errands) > 0 {
		s.followed(l.errands[0], *now)
	}
}

// record counts a try. One made on an errand is no sign that the action has been explored enough,
// and counts only if it tells something new.
func (s *scout) record(now step, reply uint32, died bool) *try {
	l := s.life
	site, rank := s.memory.site(siteID(l.place, l.dark)), float32(0)
	anywhere := s.memory.site("")
	if i := slices.IndexFunc(s.offers, func(o *sdk.Offer) bool { return actOf(o.Action) == now.Action }); i >= 0 && len(l.errands) == 0 {
		if rank = rankOf(s.offers[i]); s.offers[i].Anywhere {
			site = anywhere
		}
	} else if site.tries[now.Action] == nil && anywhere.tries[now.Action] != nil {
		site = anywhere
	}
	worked := now.Kind != idle && !died
	if t := site.tries[now.Action]; t != nil && len(l.errands) > 0 && !died && (worked && t.Works > 0 && len(l.streak) == 0 || !worked) {
		return t
	}
	t := s.memory.edit(site, now.Action)
	t.Last, t.Rank = s.memory.clock, max(t.Rank, rank)
	t.Hurts = now.Score < l.score && !died
	switch {
	case died:
		t.Deaths++
	case !worked:
		t.Fails++
		s.memory.refused(t, reply)
	default:
		if t.Works++; t.Works == 1 {
			t.First = s.memory.clock
		}
	}
	return t
}

// gain remembers the way to the points that the last step scored.
func (s *scout) gain(alive bool) {
	l := s.life
	key := s.gainKey(l.trail.Steps[l.age()-1], l.last())
	if key.Action != "" {
		s.memory.site(key.Place).Gained = true
	}
	l.got[key.String()] = true
	if alive && l.fromSpawn {
		s.archive.put(key, l.trail)
	}
}

// gainKey names the points that a step scored: for arriving somewhere, or for a deed.
func (s *scout) gainKey(before, now step) spotKey {
	if now.Kind == moved {
		return spotKey{Sort: afterGain, Place: s.state.Map.Resolve(now.Place)}
	}
	return spotKey{Sort: afterGain, Place: s.state.Map.Resolve(before.Place), Action: now.Action}
}
