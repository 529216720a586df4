package toolbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// mostDeedsNamed bounds those that a find is said to have come after.
	mostDeedsNamed = 3
	mostLooks      = 64
)

// try is an action at a place.
type try struct{ place, action string }

// aim leaves out what an action is done with: "unlock door with key" aims to "unlock door".
func (t try) aim() try {
	t.action, _, _ = strings.Cut(t.action, " with ")
	return t
}

// tryOf is a finding's, by the map as it now stands.
func (d *digest) tryOf(f *finding) try { return try{d.box.world().Resolve(f.place), f.action} }

// achieved holds the aims of the tries that have worked, by the map as it now stands.
func (d *digest) achieved() map[try]bool {
	aims := map[try]bool{}
	for t := range d.worked {
		aims[try{d.box.world().Resolve(t.place), t.action}.aim()] = true
	}
	return aims
}

// followDeeds keeps the deeds that the life in hand has done at each place, but for taking and putting down.
func (d *digest) followDeeds(met finding, e exchange) {
	o := e.last().Observation
	if e.moved() {
		d.looks = nil
	} else if o.Effect == sdk.EffectShown && len(d.looks) < mostLooks && !describes(met.what, o.Scene) {
		d.looks = append(d.looks, met)
	}
	if o.Outcome != sdk.GoesOn || o.Effect != sdk.EffectChanged && o.Effect != sdk.EffectMoved {
		return
	}
	d.worked[try{met.place, met.action}] = true
	handled := len(e.gained()) > 0 || len(o.Carried) < len(e.before.GetObservation().GetCarried()) && len(met.what) < shortestProse
	if o.Effect == sdk.EffectChanged && !handled && o.Field == nil && !slices.Contains(d.deeds[met.place], met.action) {
		d.deeds[met.place] = append(d.deeds[met.place], met.action)
	}
}

// found is the finding of a thing, with the look that first told of it, and the action that got it if that doesn't name it.
func (d *digest) found(thing string, met finding) finding {
	noun := lastWord(plainName(thing))
	met.what, met.keys = plainName(thing), []string{thingKey(thing)}
	if i := slices.IndexFunc(d.looks, func(look finding) bool { return has(look.what, noun) }); i >= 0 && !has(d.looks[i].action, noun) {
		met.after = append(slices.Clip(met.after), d.looks[i].action)
	}
	if !has(met.action, noun) && lastWord(met.action) != "all" {
		met.after = append(slices.Clip(met.after), met.action)
	}
	return met
}

func walkedWays(world *sdk.Map) map[try]bool {
	walked := map[try]bool{}
	for _, p := range world.Places() {
		for _, e := range world.Edges(p.Id) {
			walked[try{p.Id, sdk.Line(e.Action)}] = e.State == sdk.Walked
		}
	}
	return walked
}

// seeOpening notes the first move by a way that the map lacked, if it had been refused or is no direction.
func (d *digest) seeOpening(met finding, e exchange) {
	way := e.first.Observation.Way
	if way.GetAction() != nil {
		met.action = sdk.Line(way.Action)
	}
	edge := d.box.world().Edge(met.place, &sdk.Action{Name: met.action})
	if d.walked[try{met.place, met.action}] || e.last().Observation.Scene.GetDescription() == "" || way != nil && edge.GetReply() == "" {
		return
	}
	met.keys = []string{"opening " + met.place + " " + e.last().Place}
	d.openings.add(met.keys[0], met)
}

// waysOpened words those that the map still has.
func (d *digest) waysOpened() (items []item) {
	for _, f := range d.openings.order {
		if e := d.box.world().Edge(f.place, &sdk.Action{Name: f.action}); e.GetState() == sdk.Walked {
			items = append(items, item{fmt.Sprintf("%s%s, to %s%s", f.action, d.box.at(f.place), d.box.placeName(e.To), f.how()), f.keys})
		}
	}
	return items
}

// how tells what came before a find at its place, which may be what it needed, and where to read on.
func (f *finding) how() string {
	if len(f.after) == 0 {
		return ""
	}
	return fmt.Sprintf(", after %s (%s)", strings.Join(f.after, ", "), f.at)
}
