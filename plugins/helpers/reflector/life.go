package reflector

import (
	"slices"
	"strings"
)

// mostDeeds bounds what is remembered of one life.
const mostDeeds = 256

// deed is an action that changed something. Only deeds can be causes.
type deed struct {
	Act   act    `json:"act"`
	Place string `json:"place,omitempty"`
	// Took is a thing that it brought to hand: an action that took several is as many deeds.
	// Shed says that it left less in hand.
	Took string `json:"took,omitempty"`
	Shed bool   `json:"shed,omitempty"`
}

// onGround reports whether the deed changed something other than what is carried.
func (d deed) onGround() bool { return d.Took == "" && !d.Shed }

// worksOnGround also holds for a thing that was spent on another, as a coin is in a slot.
func (d deed) worksOnGround() bool { return d.onGround() || d.Shed && d.Act.joinsThings() }

func (d deed) took(thing string) bool { return d.Took != "" && sameThing(d.Took, thing) }

// serves reports whether an action names what the deed was about.
func (d deed) serves(a act) bool {
	return a.concerns(d.Act) && d.Took == "" || d.Took != "" && a.names(d.Took)
}

// spot is an action at a place.
type spot struct {
	place string
	act   act
}

// life is what the player has done since the spawn point.
type life struct {
	// whole says that no deed of it is unknown.
	whole bool
	// deeds are in the order that they were last done, which clock counts.
	deeds []deed
	when  map[deed]int
	clock int
	// shown cites the turn at which each was last done.
	shown map[deed]citation
	// shut gives the clock at each way's last refusal.
	shut map[spot]int
	// refusals holds, for each reply that has refused something other than a way, the verbs that got it.
	refusals map[string][]string
	// met holds the gains that this life has collected, or has missed.
	met map[*finding]bool
	// intoDark is the move that left the light, while the player is in the dark.
	intoDark *step
}

func newLife(whole bool) *life {
	return &life{whole: whole, when: map[deed]int{}, shown: map[deed]citation{}, shut: map[spot]int{}, met: map[*finding]bool{}, refusals: map[string][]string{}}
}

func (l *life) add(s *step) {
	switch {
	case !s.isDark():
		l.intoDark = nil
	case !s.wasDark() && s.moved():
		l.intoDark = s
	}
	if s.refused() && s.way == nil {
		l.noteRefusal(s)
	}
	if !s.changed() {
		return
	}
	gained, lost := s.gained(), s.lost()
	for _, thing := range gained {
		l.do(deed{Act: s.act, Place: s.from, Took: thing}, lost, s.cite)
	}
	if len(gained) == 0 {
		l.do(deed{Act: s.act, Place: s.from, Shed: len(lost) > 0}, lost, s.cite)
	}
}

func (l *life) noteRefusal(s *step) {
	verb, _, _ := strings.Cut(s.act.line(), " ")
	reply := quote(s.reply)
	if verbs := l.refusals[reply]; len(verbs) <= mostAlike && !slices.Contains(verbs, verb) {
		l.refusals[reply] = append(verbs, verb)
	}
}

// refusesAll reports whether a reply has met all sorts of action, as a question that waits for its answer does.
func (l *life) refusesAll(reply string) bool { return len(l.refusals[quote(reply)]) > mostAlike }

// do adds a deed, and forgets those that it undid.
func (l *life) do(d deed, lost []string, turn citation) {
	again, repeated := l.when[d]
	l.deeds = slices.DeleteFunc(l.deeds, func(old deed) bool {
		// A deed that could be done again was undone, by what was done to the same thing since.
		undone := repeated && l.when[old] > again && old.Place == d.Place && old.Act.concerns(d.Act) && d.Act.concerns(old.Act)
		undone = undone && old.Act != d.Act || slices.ContainsFunc(lost, old.took)
		if old == d || undone {
			delete(l.when, old)
			return true
		}
		return false
	})
	l.clock++
	l.deeds, l.when[d], l.shown[d] = append(l.deeds, d), l.clock, turn
	if len(l.deeds) > mostDeeds {
		delete(l.when, l.deeds[0])
		l.deeds, l.whole = l.deeds[1:], false
	}
}

// since lists the deeds done after the clock stood at a time.
func (l *life) since(time int) []deed {
	return only(l.deeds, func(d deed) bool { return l.when[d] > time })
}

// has reports whether d was done: at the place given if that is d's own, and otherwise anywhere.
// A thing counts however it was taken.
func (l *life) has(d deed, place string) bool {
	return slices.ContainsFunc(l.deeds, func(done deed) bool {
		if d.Took != "" {
			return done.took(d.Took)
		}
		return done.Act == d.Act && (d.Place != place || done.Place == place)
	})
}
