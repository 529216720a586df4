package mapkeeper

import (
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// candidates lists the places that a scene may show, going by its look alone.
// The list holds until the next edit.
func (a *atlas) candidates(s *sdk.Scene) []string {
	l := lookOf(s)
	if !l.whole() {
		if title := a.title(l); title != "" {
			return a.byTitle[title]
		}
		return nil
	}
	if ids := a.byLook[l]; len(ids) > 0 {
		return ids
	}
	if ids := a.byTitle[l.title]; len(ids) == 1 {
		if p := a.Map.Place(ids[0]); a.fit(p, s) == possible || extends(p, s) {
			return ids
		}
	}
	return nil
}

// unplaceable reports whether a scene shows nothing that could tell one place from another.
func (a *atlas) unplaceable(s *sdk.Scene) bool {
	l := lookOf(s)
	return !l.whole() && a.title(l) == ""
}

// recognise finds the one place that a scene shows, and adds it if there is none.
// It returns empty if the scene could be of several.
func (k *keeper) recognise(s *sdk.Scene) string {
	switch ids := k.candidates(s); {
	case len(ids) == 1:
		return k.see(ids[0], s)
	case len(ids) > 1 || k.unplaceable(s):
		return ""
	default:
		return k.addPlace(s, k.now, false)
	}
}

// landAt finds the place for an arrival that no edge explains.
func (k *keeper) landAt(s *sdk.Scene) string {
	if id := k.recognise(s); id != "" {
		return id
	}
	if k.mazes[lookOf(s)] {
		return k.addPlace(s, k.now, false)
	}
	return k.vaguePlace(s)
}

func (k *keeper) vaguePlace(s *sdk.Scene) string {
	if id := k.vague[lookOf(s)]; id != "" {
		return id
	}
	return k.addPlace(s, k.now, true)
}

// spawnAt finds the place where a run has begun, and marks it.
func (k *keeper) spawnAt(s *sdk.Scene) string {
	old := k.Map.Spawn()
	if old == nil {
		id := k.recognise(s)
		if id == "" {
			id = k.newPlace(s, hop{})
		}
		k.changePlace(id, func(p *sdk.Place) { p.Spawn = true })
		return id
	}
	if fit := k.fit(old, s); fit > reworded || fit == reworded && len(k.candidates(s)) == 0 && resembles(old, s) {
		return k.see(old.Id, s)
	}
	id := k.landAt(s)
	k.changePlace(old.Id, func(p *sdk.Place) { p.Spawn = false })
	k.changePlace(id, func(p *sdk.Place) { p.Spawn = true })
	return id
}

// newPlace adds the place that an edge leads to, or gives the vague one if the look has its fill.
// Darkness that is entered from the light has no cap: the lit places bound it.
func (k *keeper) newPlace(s *sdk.Scene, entrance hop) string {
	if len(k.byLook[lookOf(s)]) >= mostTwins && !k.mazes[lookOf(s)] && (!s.Dark || face(k.Map.Place(entrance.From)).dark) {
		return k.vaguePlace(s)
	}
	id := k.addPlace(s, k.now, false)
	k.origin(id).Entrance = entrance
	k.saveOrigin(id)
	return id
}

// destination finds the place at the end of a way that is walked from here for the first time.
func (k *keeper) destination(t try, s *sdk.Scene) string {
	from := k.Map.Place(k.here())
	if e := k.Map.Edge(from.Id, t.action); e.GetState() == sdk.Seen && e.To != "" && k.cameBack(from.Id, k.Map.Place(e.To), s) {
		return k.see(e.To, s)
	}
	ids := k.candidates(s)
	if len(ids) == 1 && (ids[0] != from.Id || k.erratic(from.Id)) {
		return k.see(ids[0], s)
	}
	return k.newPlace(s, hopOf(from.Id, t.action))
}

// cameBack reports whether a scene bears out the guess that a way leads back to a place.
func (k *keeper) cameBack(from string, guess *sdk.Place, s *sdk.Scene) bool {
	if k.hasTwins(from) && k.twisty(from) || k.hasTwins(guess.Id) && k.twisty(guess.Id) {
		return false
	}
	ids := k.candidates(s)
	switch k.fit(guess, s) {
	case same:
		return true
	case possible:
		return len(ids) == 0 && !lookOf(s).whole() || slices.Contains(ids, guess.Id)
	case reworded:
		// A place that has its title to itself may have been changed wholly.
		alone := k.changedIn(guess.Id) && len(k.byTitle[s.Title]) == 1
		return len(ids) == 0 && (alone || (k.changedIn(guess.Id) || k.changedIn(from)) && resembles(guess, s)) &&
			face(k.Map.Place(from)).title != s.Title
	default:
		return false
	}
}

// see takes in a scene that is known to be of a place. If it shows the place to be one that is
// on the map already, the two become one. It returns the id that the place goes by afterwards.
func (k *keeper) see(id string, s *sdk.Scene) string {
	p := k.Map.Place(id)
	if p.Vague || !wantsScene(p, s) {
		return p.Id
	}
	others := slices.Clone(k.byLook[lookOf(s)])
	if lookOf(s).whole() && len(others) == 1 && !k.inMaze(p.Id) && !k.inMaze(others[0]) && k.compare(p.Id, others[0]).allows() {
		k.changePlace(id, func(p *sdk.Place) { addScene(p, s) })
		if face(p).whole() && byAge(p.Id, others[0]) < 0 {
			k.merge(others[0], p.Id)
		} else {
			k.merge(p.Id, others[0])
		}
		return k.Map.Resolve(id)
	}
	// A place that has a look of its own doesn't take another's: that would make them twins.
	if !lookOf(s).whole() || !face(p).whole() || len(others) == 0 {
		k.changePlace(id, func(p *sdk.Place) { addScene(p, s) })
		k.fresh[p.Id] = true
	}
	return p.Id
}
