package scout

import (
	"math"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// survey gives the choices here, best first, and notes what the site and the latest deed promise.
func (s *scout) survey() []choice {
	l, here := s.life, s.here()
	choices := s.weigh()
	s.noteLift(choices)
	if l.weighed == nil && here.Visits > 0 {
		s.noteShortfall(choices)
	}
	if !l.surveyed[here.id] {
		l.surveyed[here.id] = true
		here.Visits++
	}
	s.notePromise(choices)
	l.weighed = slices.DeleteFunc(choices, func(c choice) bool { return c.worth == 0 || c.offer != nil && l.refused(l.place, c.action) })
	return l.weighed
}

// notePromise keeps what is left to try here, by the thing that it takes.
func (s *scout) notePromise(choices []choice) {
	l, here := s.life, s.here()
	with := map[factID]promise{}
	here.Waiting = promise{}
	for _, c := range choices {
		if c.offer == nil || c.offer.Anywhere {
			continue
		}
		tool := s.toolOf(c.offer)
		p := with[tool]
		p.addTry(c.worth)
		with[tool] = p
		if tool == 0 {
			here.Waiting.addTry(c.own)
		}
	}
	here.Left = with[0]
	if here.With == nil {
		here.With = map[factID]promise{}
	}
	for _, id := range l.held {
		if thing := s.facts.get(id); thing.isThing() && !here.hasSeen(id) {
			thing.Shown++
			s.facts.save(thing)
		}
		p := with[id]
		if p == (promise{}) {
			delete(here.With, id)
			continue
		}
		here.With[id] = p
		if thing := s.facts.get(id); !here.hasSeen(id) && p.rate(usualWalk) > thing.Fresh.rate(usualWalk)/4 {
			here.Fresh, thing.Fresh = p, p
			s.facts.save(thing)
		}
	}
	here.see(l.facts)
	s.memory.saveSite(here)
}

// noteShortfall sets what there is to try on arriving beside what the site had promised.
func (s *scout) noteShortfall(choices []choice) {
	const most = 0.9
	var found promise
	for _, c := range choices {
		if !c.offer.GetAnywhere() {
			found.addTry(c.worth)
		}
	}
	here := s.here()
	promised := s.promiseAt(here, s.life.facts)
	if rate := promised.rate(usualWalk); rate > 0 {
		here.Shortfall = (here.Shortfall + min(max(1-found.rate(usualWalk)/rate, 0), most)) / 2
	}
}

// toolOf is the held thing that an offer names, or 0.
func (s *scout) toolOf(o *sdk.Offer) factID {
	for _, thing := range o.Things {
		if f := s.facts.find(holding, thing); f != nil && s.life.held.has(f.ID) {
			return f.ID
		}
	}
	return 0
}

// noteLift credits a deed that has just been done with the choices that are worth much more for it.
func (s *scout) noteLift(choices []choice) {
	l := s.life
	f := l.lifting
	l.lifting = nil
	if f == nil || l.weighed == nil {
		return
	}
	before := make(map[act]float64, len(l.weighed))
	for _, c := range l.weighed {
		before[c.action] = c.worth
	}
	var lifted promise
	for _, c := range choices {
		if c.worth > 2*before[c.action] && !c.offer.GetAnywhere() && (c.offer == nil || s.here().tries[c.action] == nil || s.here().tries[c.action].Works == 0) {
			lifted.addTry(c.worth)
		}
	}
	f.Lift = lifted.rate(4) / 2
	s.facts.save(f)
}

// promiseAt is what a site would offer in a context.
func (s *scout) promiseAt(site *site, context factSet) (p promise) {
	likeness := s.likeness(site.id)
	if site.Visits == 0 {
		// Lives may keep returning and never explore it, as when they light it at once.
		p.add(unexplored, likeness/(1+math.Pow(float64(site.Returns), 2)))
		return p
	}
	p = site.Left
	bears, novelty := s.bearingOn(site.id, nil), 0.0
	for _, id := range context {
		f := s.facts.get(id)
		switch {
		case !site.hasSeen(id):
			novelty += bears(id) * (1 - novelty)
			if f.isThing() {
				p.add(site.Fresh, 0.4)
				p.add(f.Fresh, 0.5*likeness)
				p.addTry(s.newThingWorth(f, site) * likeness)
			}
		case f.Sort == holding:
			if with, some := site.With[id]; some {
				p.add(with, 1)
			}
		}
	}
	p.add(site.Waiting, novelty)
	for _, f := range s.facts.at[site.id] {
		if worth := s.redoWorth(f, context); worth > 0 && !s.life.passedOver(f, context) {
			p.addTry(worth)
		}
	}
	return p
}

// newThingWorth is that of bringing a thing to a site for the first time. It fades as more lives hold the
// thing, but not where a way is shut.
func (s *scout) newThingWorth(thing *fact, site *site) float64 {
	if site.Shut {
		return s.NewThing
	}
	return s.NewThing / math.Sqrt(float64(max(thing.Lives, 1)))
}
