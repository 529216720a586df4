package scout

import (
	"github.com/cairn/cairn/plugins/sdk"
)

// life is all that holds from one spawn to the next.
type life struct {
	// fromSpawn is false if the scout woke in the middle of a life, and knows no way to it.
	fromSpawn bool
	planned   bool
	// appetite is what known points are worth to this life.
	appetite float64
	trail    *trail
	errands  []*errand
	// chosen are the tries that are under way.
	chosen []choice

	// How things stand.
	place       string
	dark        bool
	score, peak int64
	// held is what is carried, and had all that ever was; load and fullest count things likewise.
	held, had     things
	load, fullest int
	// blind says that a place was dark with what is held, and lit that one which can be dark was not.
	blind, lit bool
	lastLit    string

	// done counts the doings of each deed, and under no site those anywhere. Local lists, for each
	// place, those that weren't takings, and deeds all that a prize might need.
	done  map[siteAct]int
	local map[string][]act
	deeds []need
	// replies holds what each deed has been answered with.
	replies map[heard]bool
	// newest is when the latest discovered of the deeds was first done.
	newest int64
	// changes counts the turns that changed something, and failed holds that count, plus one, as it
	// was when each action last failed.
	changes int
	failed  map[siteAct]int
	// lapses counts the times in a row that a known way has not led where it should.
	lapses map[siteAct]int
	// attempted holds the prizes won, and the errands and prizes attempted.
	attempted map[string]bool
	// surveyed holds the sites that were explored, or couldn't be reached with what was held.
	surveyed map[string]bool
	barred   map[string]things
	// began is the step where exploring began, and progress the last that found something.
	began, progress int
	// worth is that of all the tries.
	worth float64
	// elsewhere is the most that another place promised. It holds until something happens.
	elsewhere *float64
}

type heard struct {
	deed  siteAct
	reply uint32
}

func newLife(fromSpawn bool) *life {
	return &life{
		fromSpawn: fromSpawn, trail: &trail{}, done: map[siteAct]int{}, local: map[string][]act{}, replies: map[heard]bool{},
		failed: map[siteAct]int{}, lapses: map[siteAct]int{}, attempted: map[string]bool{},
		surveyed: map[string]bool{}, barred: map[string]things{},
	}
}

// last is the latest step that the scout took. The trail begins with one that has no action.
func (l *life) last() step {
	i := l.age()
	for l.trail.steps[i].Kind == chore {
		i--
	}
	return l.trail.steps[i]
}

func (l *life) age() int { return len(l.trail.steps) - 1 }

// refused reports whether an action has failed at a place with nothing changed since.
func (l *life) refused(place string, a act) bool { return l.failed[siteAct{place, a}] > l.changes }

// localSet is the deeds done here, a bit each.
func (l *life) localSet() (set uint64) {
	for _, a := range l.local[l.place] {
		set |= bit(a)
	}
	return set
}

func (s *scout) here() *site { return s.memory.site(siteID(s.life.place, s.life.dark)) }

// placeOf is where a turn left the player. Without a map keeper, the title has to do.
func (s *scout) placeOf(t *sdk.Turn) string {
	if t.Place == "" {
		return "?" + t.Observation.GetScene().GetTitle()
	}
	return s.state.Map.Resolve(t.Place)
}

// live learns from turns.
func (s *scout) live(turns []*sdk.Turn) {
	l, next := s.life, 0
	for first, last := range sdk.Groups(turns) {
		l.place = s.state.Map.Resolve(l.place)
		o := last.Observation
		now := step{
			Action: actOf(first.Action), Place: s.placeOf(last), Title: o.GetScene().GetTitle(), Score: o.GetScore(),
			Held: s.memory.setOf(o.GetCarried()), Load: len(o.GetCarried()),
		}
		switch {
		case len(l.trail.steps) == 0:
			now.Action, l.peak, l.fromSpawn = "", now.Score, l.fromSpawn && first.Number == 0
			l.trail.steps = append(l.trail.steps, now)
			s.stand(now, o)
		case first.Number == 0:
			s.stand(now, o)
		case first.Actor == sdk.ByRoot:
			s.turns++
			s.barred(now.Action)
		default:
			s.turns++
			s.learn(now, first.Observation.GetText(), o)
		}
		// The domain's own turns take time too, so an exact replay needs them.
		for next++; next < len(turns) && turns[next].Actor == sdk.ByDomain; next++ {
			now.Action, now.Kind = actOf(turns[next].Action), chore
			l.trail.steps = append(l.trail.steps, now)
			if len(l.errands) > 0 {
				l.errands[0].skipChore(now.Action)
			}
		}
	}
	l.chosen = nil
}

// stand takes in how things are after a step, and keeps the way there if it is the best.
func (s *scout) stand(now step, o *sdk.Observation) {
	l, dark := s.life, o.GetScene().GetDark()
	s.followLight(now, dark)
	l.place, l.dark, l.score, l.held, l.load = now.Place, dark, now.Score, now.Held, now.Load
	l.had, l.fullest, l.peak = l.had|l.held, max(l.fullest, l.load), max(l.peak, l.score)
	s.memory.Best = max(s.memory.Best, l.score)
	if s.stale++; !s.visited[l.place] {
		s.visited[l.place], s.stale = true, 0
	}
	if o.GetOutcome() != sdk.GoesOn {
		return
	}
	if here := s.here(); here.Look == 0 {
		here.Look = lookOf(o.GetScene())
		s.memory.dirtySites[here.id] = true
		if s.memory.twins[here.Look]++; s.memory.twins[here.Look] <= 2 {
			l.progress = l.age()
		}
	}
	if l.fromSpawn && (now.Kind.acts() || l.age() == 0) {
		s.archive.consider(l.trail, dark)
	}
}

// followLight works out, from a step, whether the scout carries a light.
func (s *scout) followLight(now step, dark bool) {
	l, m := s.life, s.memory
	got := now.Held &^ l.held
	if l.dark && !dark && now.Kind == did {
		m.Lights |= got
	}
	if now.Held != l.held {
		l.lit = now.Held&m.Lights != 0 || l.lit && l.held&^now.Held == 0
		l.blind = l.blind && got == 0
	}
	if dark || m.sites[now.Place+darkMark] != nil {
		l.blind, l.lit = dark, !dark
	}
	if !dark {
		l.lastLit = now.Place
	}
	if site := m.sites[now.Place]; site != nil && !site.Sunlit && !dark && !l.lit && m.Lights != 0 {
		site.Sunlit, m.dirtySites[site.id] = true, true
	}
}

// barred keeps the scout from choosing again what the loop guard has refused.
func (s *scout) barred(a act) {
	l := s.life
	l.failed[siteAct{l.place, a}] = l.changes + 1
	l.lapses[siteAct{l.place, a}] = mostLapses
	if len(l.errands) > 0 {
		e := l.errands[0]
		if s.strayed(e); len(e.points) > 0 && e.points[0].action == a {
			e.pass()
		}
	}
}

// look takes in the latest offers. A deed that brought new ones is worth doing in other lives.
func (s *scout) look(offers []*sdk.Offer) {
	before, l := s.offers, s.life
	s.offers = offers
	last := l.last()
	t := s.here().tries[last.Action]
	if last.Kind != did || t == nil || t.is(opens|takes|regains|parts) || t.Last != s.memory.Clock {
		return
	}
	ranks := map[act]float32{}
	for _, o := range before {
		ranks[actOf(o.Action)] = rankOf(o)
	}
	for _, o := range offers {
		if rankOf(o) >= ranks[actOf(o.Action)]+rankLeap {
			s.memory.edit(s.here(), last.Action, func(t *try) { t.Traits |= opens })
			return
		}
	}
}
