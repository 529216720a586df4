package scout

import (
	"hash/crc32"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

// kind is what a turn came to.
type kind uint8

const (
	idle kind = iota
	shown
	// chore is a turn that the domain typed for itself.
	chore
	moved
	// did is a deed: something changed. With perhaps, nothing showed either way.
	did
	perhaps
)

func (k kind) acts() bool { return k >= moved }

const (
	// longestKeyDeeds bounds the deeds that are kept as what an action needs done first.
	longestKeyDeeds = 4
)

func checksum(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) | 1 }

func (l *life) kindOf(now step, effect sdk.Effect) kind {
	switch {
	case now.Place != l.place && effect != sdk.EffectChanged || effect == sdk.EffectMoved:
		return moved
	case effect == sdk.EffectChanged || now.Score != l.score || now.Held != l.held && effect == sdk.EffectUnknown:
		return did
	case effect == sdk.EffectUnknown:
		return perhaps
	case effect == sdk.EffectShown:
		return shown
	}
	return idle
}

// learn takes in what an action came to, and adds it to the trail.
func (s *scout) learn(now step, text string, o *sdk.Observation) {
	l, m := s.life, s.memory
	m.Clock++
	m.unsaved++
	now.Kind = l.kindOf(now, o.GetEffect())
	// What follows the first line may be about anything.
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	before, here, reply := l.last(), siteAct{l.place, now.Action}, checksum(line)
	t := s.record(now, reply, o.GetOutcome() == sdk.Died)
	l.trail.steps = append(l.trail.steps, now)
	s.notePrizes(now, o.GetOutcome() != sdk.GoesOn)

	switch now.Kind {
	case moved:
		delete(l.lapses, here)
		l.elsewhere = nil
	case did, perhaps:
		s.noteDeed(now, t, reply)
		if now.Kind == did && t.First == m.Clock && !t.is(hurts) && (t.is(takes) || !t.is(parts|regains)) && m.elsewhere[now.Action].Tries < stock {
			l.progress = l.age()
			if l.fromSpawn && o.GetOutcome() == sdk.GoesOn {
				s.archive.put(spotKey{Sort: afterDeed, Place: l.place, Action: now.Action}, l.trail)
			}
		}
	default:
		l.failed[here] = l.changes + 1
		if t.is(moves) || s.state.Map.Edge(l.place, now.Action.action()).GetState() == sdk.Walked {
			l.lapses[here]++
		}
	}
	if len(l.errands) > 0 {
		s.followed(l.errands[0], before, now)
	}
	s.stand(now, o)
}

func (s *scout) noteDeed(now step, t *try, reply uint32) {
	l := s.life
	here, got := siteAct{l.place, now.Action}, now.Held&^l.held
	if l.done[here] == 0 {
		if got == 0 {
			l.local[l.place] = append(l.local[l.place], now.Action)
			l.newest = max(l.newest, t.First)
		}
		if got != 0 || now.Kind == did && now.Held == l.held {
			l.deeds = append(l.deeds, need{l.place, now.Action, got})
		}
	}
	if l.done[here]++; now.Kind == did {
		l.changes++
	}
	l.done[siteAct{"", now.Action}]++
	l.replies[heard{here, reply}], l.elsewhere = true, nil
}

// record counts a try. One made on an errand is no sign that the action has been explored enough,
// and counts only if it tells something new.
func (s *scout) record(now step, reply uint32, died bool) *try {
	l, m := s.life, s.memory
	site, worked := s.here(), now.Kind.acts() && !died
	var c choice
	if i := slices.IndexFunc(l.chosen, func(c choice) bool { return c.action == now.Action }); i >= 0 {
		c = l.chosen[i]
	}
	if c.anywhere || site.tries[now.Action] == nil && m.tried("", now.Action) != nil && c.action == "" {
		site = m.site("")
	}
	if c.news {
		l.worth += c.worth
	}
	old := site.tries[now.Action]
	seen, key := s.traitsOf(now, reply, old), s.keyFor(now.Action, old)
	known := old != nil && c.action == "" && !died && (old.Works > 0 || !worked)
	if known && seen&^old.Traits == 0 && (!worked || key == nil && (now.Kind != moved || l.load <= old.Load)) {
		return old
	}
	if worked && key != nil && old != nil && (old.Works == 0 || l.failed[siteAct{l.place, now.Action}] > 0) {
		// It has been refused, and works after this deed.
		if deed := key[len(key)-1]; site.tries[deed] != nil {
			m.edit(site, deed, func(t *try) { t.Traits |= opens })
		}
	}
	return m.edit(site, now.Action, func(t *try) {
		t.Last, t.Rank = m.Clock, max(t.Rank, c.rank)
		if !worked && !known {
			t.Reply, t.Held, t.Local, t.Newest = reply, t.Held|l.held, t.Local|l.localSet(), max(t.Newest, l.newest)
		}
		switch {
		case died:
			t.Deaths++
			return
		case known:
		case !worked:
			t.Fails++
		default:
			if t.Works++; t.Works == 1 {
				t.First = m.Clock
			}
		}
		if t.Traits |= seen; worked && key != nil {
			t.Key = key
		}
		if now.Kind == moved {
			t.Load = max(t.Load, l.load)
		}
	})
}

// traitsOf tells what a step shows of its action.
func (s *scout) traitsOf(now step, reply uint32, old *try) (seen traits) {
	l := s.life
	here := siteAct{l.place, now.Action}
	mark := func(trait traits, so bool) {
		if so {
			seen |= trait
		}
	}
	mark(moves, now.Kind == moved)
	mark(takes, now.Kind == did && now.Held&^l.had != 0)
	mark(regains, now.Kind == did && now.Held&^l.held&l.had != 0)
	mark(parts, now.Kind == did && l.held&^now.Held != 0)
	mark(hurts, now.Score < l.score)
	mark(finished, l.done[here] > 0 && (!now.Kind.acts() || l.replies[heard{here, reply}]))
	mark(balks, !now.Kind.acts() && old.is(moves))
	return seen
}

// keyFor gives the deeds done here, if they are a better guess at what an action needs than its key.
func (s *scout) keyFor(a act, old *try) []act {
	l := s.life
	local := l.local[l.place]
	local = local[max(len(local)-longestKeyDeeds, 0):]
	if len(local) == 0 || slices.Contains(local, a) {
		return nil
	}
	if old != nil && old.Works > 0 && l.failed[siteAct{l.place, a}] == 0 && (len(old.Key) == 0 || len(old.Key) <= len(local)) {
		return nil
	}
	return slices.Clone(local)
}
