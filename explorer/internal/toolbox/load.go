package toolbox

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

// mostThingsNamed bounds the things that the scout is said to have left.
const mostThingsNamed = 12

// plainName leaves out a thing's condition: "lamp (lit)" is still the lamp.
func plainName(thing string) string {
	plain, _, _ := strings.Cut(thing, " (")
	return plain
}

func plainNames(things []string) (names []string) {
	for _, thing := range things {
		names = append(names, plainName(thing))
	}
	return names
}

// lacking gives, by their plain names, the things that a load has no match for. A name may grow, as
// "key" does into "iron key" once there is a second.
func lacking(load, things []string) (lacked []string) {
	load, things = plainNames(load), plainNames(things)
	for _, thing := range things {
		grown := func(name string) bool { return !slices.Contains(things, name) && strings.HasSuffix(name, " "+thing) }
		if !slices.Contains(load, thing) && !slices.ContainsFunc(load, grown) {
			lacked = append(lacked, thing)
		}
	}
	return lacked
}

// carriedChange tells what is carried or, where that is shorter, what is new and what is gone. It
// leaves out their conditions, since a lamp may have gone out unremarked.
func carriedChange(before, now []string) string {
	var changes []string
	for _, thing := range lacking(before, now) {
		changes = append(changes, "got "+thing)
	}
	for _, thing := range lacking(now, before) {
		changes = append(changes, "no longer has "+thing)
	}
	switch {
	case len(changes) == 0:
		return ""
	case len(changes) < len(now):
		return strings.Join(changes, ", ")
	}
	return "carrying " + cmp.Or(strings.Join(plainNames(now), ", "), "nothing")
}

// load is what a life of the scout's carries, and where it parted with the rest. It is never changed.
type load struct {
	carried []string
	parted  map[string]string
	// deeds are its actions that the world made much of, and so may have used something up.
	deeds []string
	// anew says that the life began after the agent handed over.
	anew bool
}

// after is the load after an action that was taken at a place.
func (l load) after(e exchange, place string) load {
	o, action := e.last().Observation, sdk.Line(e.first.Action)
	if o.Effect == sdk.EffectChanged && o.Field == nil && len(e.first.Observation.Text) >= shortestSight && len(e.gained()) == 0 && !slices.Contains(l.deeds, action) {
		l.deeds = append(slices.Clip(l.deeds), action)
	}
	if o.CarriedUnsure || slices.Equal(l.carried, o.Carried) {
		return l
	}
	parted := map[string]string{}
	for _, thing := range lacking(o.Carried, slices.Collect(maps.Keys(l.parted))) {
		parted[thing] = l.parted[thing]
	}
	for _, thing := range lacking(o.Carried, l.carried) {
		parted[thing] = place
	}
	l.carried, l.parted = o.Carried, parted
	return l
}

// losses tells the agent what the life that it is left in has spent, or never had.
func (o *outing) losses(l load) (sentences []string) {
	b := o.call.box
	b.reportThings(slices.Collect(maps.Keys(l.parted)))
	var parted []string
	for _, thing := range slices.Sorted(maps.Keys(l.parted)) {
		parted = append(parted, thing+b.at(l.parted[thing]))
	}
	if len(parted) > 0 {
		sentences = append(sentences, "In this life it put down or used up: "+display.Some(parted, mostThingsNamed, "; ")+".")
	}
	if len(l.deeds) > 0 {
		sentences = append(sentences, "In this life it did: "+display.Some(l.deeds, 2*mostThingsNamed, ", ")+".")
	}
	never := lacking(slices.AppendSeq(slices.Clone(l.carried), maps.Keys(l.parted)), o.had)
	if l.anew && len(never) > 0 {
		sentences = append(sentences, "It never took what you had: "+display.Some(never, mostThingsNamed, ", ")+".")
	}
	return sentences
}
