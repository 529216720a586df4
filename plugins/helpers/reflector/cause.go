package reflector

import (
	"slices"

	"github.com/cairn/cairn/plugins/internal/prompt"
)

const (
	mostHere      = 8
	mostElsewhere = 16
	mostLacks     = 4
	mostNamed     = 3
	mostAdvised   = 5
)

// cause narrows down the deeds that an action at a place needs. A success rules out every deed
// that wasn't done before it. A failure shows that one of those that it lacked is needed.
type cause struct {
	// Always lists, in order, the deeds done before every success.
	Always []deed `json:"always,omitempty"`
	// Lacks has, for each telling failure, the deeds of Always that it lacked.
	Lacks [][]deed `json:"lacks,omitempty"`
	// Refusal is what a failure said.
	Refusal string `json:"refusal,omitempty"`
}

// named reports whether the refusal speaks of what a deed was about.
func (c *cause) named(d deed) bool { return d.serves(act{Name: c.Refusal}) }

// namesFirst reports whether the refusal speaks of the first of a deed's two things: the door, and not the key.
func (c *cause) namesFirst(d deed) bool {
	return d.Act.joinsThings() && act{Name: c.Refusal}.names(words(d.Act.line())[1])
}

// isolated reports whether each failure leaves one deed to explain it: by the evidence alone, or as the
// only one that the refusal or the action speaks of. linked says that they speak of every such deed.
func (c *cause) isolated(at spot) (isolated, linked bool) {
	isolated, linked = len(c.Lacks) > 0, true
	for _, lack := range c.Lacks {
		spoken := only(lack, func(d deed) bool { return c.named(d) || d.serves(at.act) })
		isolated = isolated && (len(lack) == 1 || len(spoken) == 1)
		linked = linked && (len(spoken) > 0 || slices.ContainsFunc(lack, c.namesFirst))
	}
	return isolated, linked
}

// newCause starts from a first success.
func newCause(l *life, place string) cause {
	here := prompt.Last(only(l.deeds, func(d deed) bool { return d.Place == place }), mostHere)
	elsewhere := prompt.Last(only(l.deeds, func(d deed) bool { return d.Place != place }), mostElsewhere)
	return cause{Always: only(l.deeds, func(d deed) bool { return slices.Contains(here, d) || slices.Contains(elsewhere, d) })}
}

// succeed takes in a further success.
func (c *cause) succeed(l *life, place string) {
	if !l.whole {
		return
	}
	c.Always = only(c.Always, func(d deed) bool { return l.has(d, place) })
	lacks := c.Lacks
	c.Lacks = nil
	for _, lack := range lacks {
		c.lacked(lack)
	}
}

// fail takes in a failure of an action, given the deeds that came before it in the successes.
// It reports whether a missing deed explains it.
func (c *cause) fail(l *life, at spot, before []deed) bool {
	missing := only(before, func(d deed) bool { return !l.has(d, at.place) })
	telling := slices.ContainsFunc(missing, func(d deed) bool { return d.Place == at.place && d.onGround() || d.serves(at.act) || c.named(d) })
	if l.whole && telling {
		c.lacked(missing)
	}
	return telling
}

// lacked records that one of these deeds is needed, unless something sharper is known.
func (c *cause) lacked(deeds []deed) {
	deeds = only(c.Always, func(d deed) bool { return slices.Contains(deeds, d) })
	within := func(a, b []deed) bool { return len(without(a, b)) == 0 }
	if len(deeds) == 0 || slices.ContainsFunc(c.Lacks, func(old []deed) bool { return within(old, deeds) }) {
		return
	}
	c.Lacks = slices.DeleteFunc(c.Lacks, func(old []deed) bool { return within(deeds, old) })
	if len(c.Lacks) < mostLacks {
		c.Lacks = append(c.Lacks, deeds)
	}
}

// needs gives the likeliest needs in order, and says whether the evidence leaves no others.
func (c *cause) needs(at spot) (needs []deed, sure bool) {
	sure = len(c.Lacks) > 0
	var likely []deed
	for _, lack := range c.Lacks {
		for _, preferred := range []func(deed) bool{
			func(d deed) bool { return d.Place == at.place || d.serves(at.act) || c.named(d) },
			c.named,
			func(d deed) bool { return d.serves(at.act) },
			deed.worksOnGround,
		} {
			if fewer := only(lack, preferred); len(fewer) > 0 {
				lack = fewer
			}
		}
		sure = sure && len(lack) == 1
		likely = append(likely, lack...)
	}
	return only(c.Always, func(d deed) bool { return slices.Contains(likely, d) }), sure
}

// preparation is what to do at the place first: the needs, and what changed the ground there
// before them in every success, since a need may have needs of its own.
func (c *cause) preparation(at spot) []deed {
	needs, _ := c.needs(at)
	end := 0
	for i, d := range c.Always {
		if d.Place == at.place && (slices.Contains(needs, d) || d.onGround() && d.serves(at.act)) {
			end = i + 1
		}
	}
	return prompt.Last(only(c.Always[:end], func(d deed) bool {
		return d.Place == at.place && d.Act != at.act && (d.onGround() || slices.Contains(needs, d))
	}), mostAdvised)
}

// resolve renames places.
func (c *cause) resolve(now func(string) string) (changed bool) {
	for _, deeds := range append([][]deed{c.Always}, c.Lacks...) {
		for i, d := range deeds {
			if place := now(d.Place); place != d.Place {
				deeds[i].Place, changed = place, true
			}
		}
	}
	return changed
}
