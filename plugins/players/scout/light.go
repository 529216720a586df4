package scout

import (
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// hasLight reports whether a context has a fact that has ended darkness.
func (s *scout) hasLight(context factSet) bool {
	return slices.ContainsFunc(s.facts.lights, func(f *fact) bool { return context.has(f.ID) })
}

// lit reports whether the scout expects to see in a dark place.
func (s *scout) lit() bool { return !s.life.blind && s.hasLight(s.life.facts) }

// followLight works out, from a step, what gives light and which places need it.
func (s *scout) followLight(now step, dark bool) {
	l := s.life
	if dark {
		l.blind = true
		s.memory.site(now.place + darkMark).see(l.facts)
		// A lamp may run out, but anything else that leaves a place dark was taken for a light by mistake.
		s.facts.unmarkLights(func(f *fact) bool { return l.facts.has(f.ID) && !f.isInUse() })
		return
	}
	l.lastLit = now.place
	inUse := l.held.only(func(id factID) bool { return s.facts.get(id).isInUse() })
	unlit := s.memory.sites[now.place+darkMark]
	var lights factSet
	switch site := s.memory.site(now.place); {
	case l.dark && now.kind == changed && slices.ContainsFunc(now.gains, inUse.has):
		lights = now.gains.only(inUse.has)
	case l.dark && now.kind == changed:
		lights = now.gains
	case s.hasLight(l.facts):
	case unlit != nil:
		lights = inUse.minus(unlit.Seen)
	case !site.Sunlit && (len(inUse) == 0 || len(s.facts.lights) > 0):
		site.Sunlit = true
		s.memory.saveSite(site)
	}
	for _, id := range lights {
		s.facts.markLight(s.facts.get(id))
	}
	l.blind = l.blind && unlit == nil && len(lights) == 0 && !s.hasLight(now.gains)
}

// lightToSeek is the light that is likeliest to be had, or nil.
func (s *scout) lightToSeek(g *goal) (best *fact) {
	l := s.life
	for _, f := range s.facts.lights {
		if l.facts.has(f.ID) || !s.maySeek(f, g) {
			continue
		}
		if len(f.Uses) > 0 && f.Uses.within(l.facts) {
			return f
		}
		if best == nil || f.Lives > best.Lives {
			best = f
		}
	}
	return best
}

// mayBeDark reports whether a place has been dark, or has only been seen by a carried light.
func (s *scout) mayBeDark(place string) bool {
	if s.memory.sites[place+darkMark] != nil {
		return true
	}
	site := s.memory.sites[place]
	return len(s.facts.lights) > 0 && site != nil && !site.Sunlit
}

func (s *scout) goesIntoDark(way []*sdk.Edge) bool {
	return slices.ContainsFunc(way, func(e *sdk.Edge) bool { return s.mayBeDark(e.To) })
}

// mayLight reports whether the scout may now see at a dark site: by a light that it has or can get, or by
// something in use that it has never had there.
func (s *scout) mayLight(unlit *site) bool {
	l := s.life
	if s.hasLight(l.facts) {
		return !l.blind
	}
	return s.lightToSeek(nil) != nil || slices.ContainsFunc(l.held, func(id factID) bool {
		return s.facts.get(id).isInUse() && !unlit.hasSeen(id)
	})
}

// dreads reports whether a step to a place would be one into the dark, with no light to be had first.
func (s *scout) dreads(place string) bool {
	l := s.life
	if s.lit() || !s.mayBeDark(place) {
		return false
	}
	if unlit := s.memory.sites[place+darkMark]; unlit != nil {
		return l.dark || !s.mayLight(unlit)
	}
	return l.blind || s.lightToSeek(nil) == nil
}
