package mapkeeper

import "github.com/cairn/cairn/plugins/sdk"

// hop names an edge. The zero hop stands for an arrival by none.
type hop struct {
	From      string `json:"from,omitempty"`
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments,omitempty"`
}

func hopOf(from string, a *sdk.Action) hop { return hop{from, a.GetName(), a.GetArguments()} }

func (h hop) action() *sdk.Action { return &sdk.Action{Name: h.Name, Arguments: h.Arguments} }

// origin is the evidence behind a place: what is needed to take it apart again.
// It is kept in the slot's memory, one memo for each place.
type origin struct {
	// Entrance is the edge that first led to the place. A split leaves the id on its side.
	Entrance hop `json:"entrance,omitzero"`
	// Sources is keyed by action. It leaves out the edges that were learned after coming by
	// the entrance, with nothing changed.
	Sources map[string]source `json:"sources,omitempty"`
	// Twisty says that a guessed way back from here proved wrong.
	Twisty bool `json:"twisty,omitempty"`
}

// source says how things stood when an edge was learned.
type source struct {
	// By is the edge that the player had come by.
	By hop `json:"by,omitzero"`
	// Changed says that something in the place may have been changed since the respawn.
	Changed bool `json:"changed,omitempty"`
	// Blind says that where the edge leads is a guess, which only darkness has borne out.
	Blind bool `json:"blind,omitempty"`
}

const originPrefix = "origin/"

func (a *atlas) origin(id string) *origin {
	o := a.origins[id]
	if o == nil {
		o = &origin{}
		a.Memory.GetJSON(originPrefix+id, o)
		a.origins[id] = o
	}
	return o
}

func (a *atlas) saveOrigin(id string) { a.Memory.SetJSON(originPrefix+id, a.origin(id)) }

func (a *atlas) forgetOrigin(id string) {
	delete(a.origins, id)
	a.Memory.Set(originPrefix+id, nil)
}

func (a *atlas) source(id string, action *sdk.Action) source {
	o := a.origin(id)
	if s, ok := o.Sources[sdk.Line(action)]; ok {
		return s
	}
	return source{By: o.Entrance}
}

func (a *atlas) setSource(id string, action *sdk.Action, s source) {
	if a.source(id, action) == s {
		return
	}
	o := a.origin(id)
	if o.Sources == nil {
		o.Sources = map[string]source{}
	}
	o.Sources[sdk.Line(action)] = s
	if !s.Changed && !s.Blind && a.sameHop(s.By, o.Entrance) {
		delete(o.Sources, sdk.Line(action))
	}
	a.saveOrigin(id)
}

// sameHop compares two hops, whatever was merged since they were noted.
func (a *atlas) sameHop(x, y hop) bool {
	return x.Name == y.Name && x.Arguments == y.Arguments && a.Map.Resolve(x.From) == a.Map.Resolve(y.From)
}

// leadsTo reports whether the hop is still a walked edge to the place, and to no other.
func (a *atlas) leadsTo(h hop, id string) bool {
	e := a.Map.Edge(h.From, h.action())
	return e.GetState() == sdk.Walked && !e.Varies && e.To == id
}

// twisty reports whether a guessed way back has proved wrong from this place or from a twin.
// Dark places have nothing in common but the dark.
func (a *atlas) twisty(id string) bool {
	f := face(a.Map.Place(id))
	if f.dark {
		return false
	}
	twins := a.byLook[f]
	for _, twin := range twins[:min(len(twins), mostTwins)] {
		if a.origin(twin).Twisty {
			return true
		}
	}
	return false
}
