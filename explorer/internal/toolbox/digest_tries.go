package toolbox

import (
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

// try is an action at a place.
type try struct{ place, action string }

// tries say what the scout has tried, by the places of a map as it now stands.
type tries struct {
	world *sdk.Map
	// worked holds every try, and whether it ever changed something or led somewhere.
	worked map[try]bool
	// aims are the tries that worked, by their verb and its object.
	aims map[try]bool
	// actions says of each action whether it worked anywhere.
	actions map[string]bool
}

func newTries(world *sdk.Map, lived map[try]bool) *tries {
	t := &tries{world: world, worked: map[try]bool{}, aims: map[try]bool{}, actions: map[string]bool{}}
	for one, worked := range lived {
		one.place = world.Resolve(one.place)
		t.worked[one] = t.worked[one] || worked
	}
	for one, worked := range t.worked {
		t.actions[one.action] = t.actions[one.action] || worked
		if worked {
			t.aims[one.aim()] = true
		}
	}
	return t
}

// aim leaves out what an action is done with: "unlock door with key" aims to "unlock door".
func (t try) aim() try {
	t.action, _, _ = strings.Cut(t.action, " with ")
	return t
}

func (t *tries) of(f *finding) try { return try{t.world.Resolve(f.place), f.action} }

// achieved reports whether the scout has done there what an action was to do, by any means.
func (t *tries) achieved(f *finding) bool { return t.aims[t.of(f).aim()] }

// spent reports whether an offer is not worth telling: it was tried there, its aim is achieved, or
// it has failed wherever else it was tried.
func (t *tries) spent(f *finding) bool {
	_, triedHere := t.worked[t.of(f)]
	worked, tried := t.actions[f.action]
	return triedHere || t.achieved(f) || tried && !worked && t.of(f).aim().action == f.action
}
