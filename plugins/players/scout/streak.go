package scout

import "slices"

// longestStreak is how often in a row one action is repeated.
const longestStreak = 12

// streak is a deed that has just been done, once or more in a row, and was answered in other words each
// time. A hole may take several turns of digging, and an event several of waiting.
type streak struct {
	action act
	texts  []uint32
	// promise is how likely it seems that there is more to come, from 0 to 1.
	promise float64
}

// noteStreak begins, lengthens or ends the life's streak, by an event and all that was said of it.
func (s *scout) noteStreak(e *event, text string) {
	const stockPromise = 0.15
	was, said := s.life.streak, checksum(text)
	if was.action != e.action {
		was = streak{}
	}
	s.life.streak = streak{}
	goesOn := e.kind == changed && len(e.got)+len(e.lost) == 0 && !slices.Contains(was.texts, said) && len(was.texts) < longestStreak
	switch {
	case goesOn && len(was.texts) == 0:
		s.life.streak = streak{e.action, []uint32{said}, max(s.ownness(e.reply), stockPromise)}
	case goesOn:
		s.life.streak = streak{e.action, append(was.texts, said), 1}
	case len(was.texts) > 0 && e.choice != nil && e.found < foundThing:
		s.memory.edit(e.site, e.action, func(t *try) { t.Dry++ })
	}
}
