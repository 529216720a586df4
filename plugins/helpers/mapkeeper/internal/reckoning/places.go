package reckoning

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// The player is at a feature within featureReach, and otherwise at plain ground within plainReach.
	featureReach, plainReach = 3.5, 6.0
	// namingReach is how far off a feature lends its name to plain ground.
	namingReach = 12.0
	mostFalls   = 8
	mostPlaces  = 2000
)

// place is a place of the map, as it is being worked on.
type place struct {
	id, name string
	// look is the name by which it is sighted.
	look      string
	feature   sdk.Feature
	x, y      float64
	firstSeen *sdk.Citation
	spawn     bool
	visited   bool
	falls     uint32
	hits      uint32
	fellFrom  []*sdk.Pose
	patches   []sdk.Cell
	// index is where the filter holds it, or zero. Other features are put at the mean of their
	// sightings, which have this weight.
	index  int
	weight float64
	// changed says that the map's copy is out of date.
	changed bool
}

func (p *place) distance(x, y float64) float64 { return math.Hypot(p.x-x, p.y-y) }

func (k *keeper) loadPlace(stored *sdk.Place) {
	s := stored.Site
	p := &place{
		id: stored.Id, name: stored.Name, feature: s.Feature, x: float64(s.X), y: float64(s.Y), firstSeen: stored.FirstSeen,
		spawn: s.Respawn, visited: s.Visited, falls: s.Falls, hits: s.Hits, fellFrom: s.FellFrom, weight: 0.1,
	}
	if len(stored.Scenes) > 0 {
		p.look = stored.Scenes[0].Title
	}
	if steady(p.feature) && k.steering() < mostSteady {
		p.index = k.filter.grow(p.x, p.y)
		k.filter.covariance[p.index][p.index], k.filter.covariance[p.index+1][p.index+1] = storedVariance, storedVariance
	}
	k.survey.load(p, s.Patches)
	k.places = append(k.places, p)
}

// store sends the map the places that have changed.
func (k *keeper) store() {
	for _, p := range k.places {
		was := k.state.Map.Place(p.id)
		moved := p.distance(float64(was.GetSite().GetX()), float64(was.GetSite().GetY())) > 0.2
		if !p.changed && !moved || k.state.Map.Resolve(p.id) != p.id {
			continue
		}
		// The user may have renamed or described it.
		p.name = cmp.Or(was.GetName(), p.name)
		site := &sdk.Site{
			X: float32(p.x), Y: float32(p.y), Feature: p.feature, Visited: p.visited, Falls: p.falls, Hits: p.hits, FellFrom: p.fellFrom,
			Respawn: p.spawn,
		}
		for _, corner := range p.patches {
			cells, runs := k.survey.patches[corner].terrain, k.survey.patches[corner].runs
			site.Patches = append(site.Patches, &sdk.Patch{Column: int32(corner.X), Row: int32(corner.Y), Cells: cells[:], Runs: runs[:]})
		}
		stored := &sdk.Place{Id: p.id, Name: p.name, Summary: was.GetSummary(), FirstSeen: p.firstSeen, Spawn: p == k.places[0], Site: site}
		if p.look != "" {
			stored.Scenes = []*sdk.Scene{{Title: p.look}}
		}
		k.state.Edit(sdk.Put(stored))
		p.changed = false
	}
	for _, e := range k.edges {
		k.state.Edit(e)
	}
	k.edges = nil
}

// nearest finds the nearest place that is wanted and within reach, or returns nil.
func (k *keeper) nearest(x, y, reach float64, wanted func(*place) bool) (found *place) {
	for _, p := range k.places {
		if d := p.distance(x, y); d < reach && wanted(p) {
			found, reach = p, d
		}
	}
	return found
}

func isFeature(p *place) bool { return p.feature != sdk.FeaturePlain }
func anyPlace(*place) bool    { return true }

// placeAt is the place that a position belongs to, or nil if it is new ground.
func (k *keeper) placeAt(x, y float64) *place {
	// A resting point isn't reached by passing near it.
	stoodAt := func(p *place) bool { return isFeature(p) && (p.visited || p.feature != sdk.FeatureRest) }
	return cmp.Or(k.nearest(x, y, featureReach, stoodAt), k.nearest(x, y, plainReach, func(p *place) bool { return !isFeature(p) }))
}

func (k *keeper) addPlace(x, y float64, feature sdk.Feature, look string) *place {
	p := &place{
		id: k.newID(), look: look, feature: feature, x: x, y: y,
		firstSeen: &sdk.Citation{Run: k.run, Turn: k.turn}, changed: true,
	}
	what := display.Line(look, 40)
	if near := k.nearest(x, y, namingReach, isFeature); len(k.places) == 0 {
		what = "start"
	} else if what == "" && near != nil {
		what = "ground near " + near.name
	} else if what == "" {
		what = fmt.Sprintf("ground %.0f m from the start", math.Hypot(x, y))
	}
	for n := 1; p.name == "" || slices.ContainsFunc(k.places, func(other *place) bool { return other.name == p.name }); n++ {
		p.name = numbered(what, n, look != "")
	}
	k.places = append(k.places, p)
	return p
}

// newID gives an id that no place has had.
func (k *keeper) newID() string {
	for {
		k.lastID++
		if id := fmt.Sprint("g", k.lastID); k.state.Map.Place(id) == nil {
			return id
		}
	}
}

var ordinals = []string{"", "second ", "third ", "fourth ", "fifth ", "sixth ", "seventh ", "eighth ", "ninth ", "tenth "}

// numbered names the nth of its kind.
func numbered(what string, n int, thing bool) string {
	switch {
	case n == 1 || thing && n <= len(ordinals):
		return "the " + ordinals[n-1] + what
	case !thing:
		return fmt.Sprintf("the %s (%d)", what, n)
	case n%10 >= 1 && n%10 <= 3 && n%100/10 != 1:
		return fmt.Sprintf("the %d%s %s", n, [...]string{1: "st", "nd", "rd"}[n%10], what)
	}
	return fmt.Sprintf("the %dth %s", n, what)
}

func wayTo(p *place) *sdk.Action { return &sdk.Action{Name: "head for " + p.name} }

// arrive puts the player at a place, which it has walked to if it stood at one before.
func (k *keeper) arrive(p *place) {
	if !p.visited {
		p.visited, p.changed = true, true
		for _, from := range k.places {
			if e := k.state.Map.Edge(from.id, wayTo(p)); e != nil {
				k.edges = append(k.edges, sdk.Drop(e))
			}
		}
	}
	if k.here != nil && k.here != p && k.state.Map.Edge(k.here.id, wayTo(p)).GetState() != sdk.Walked {
		k.edges = append(k.edges, sdk.Put(&sdk.Edge{From: k.here.id, Action: wayTo(p), To: p.id, State: sdk.Walked}))
	}
	k.here, k.survey.from = p, p
}

func (k *keeper) spawnAt(spawn *place) {
	for _, p := range k.places {
		if p.spawn != (p == spawn) {
			p.spawn, p.changed = p == spawn, true
		}
	}
}
