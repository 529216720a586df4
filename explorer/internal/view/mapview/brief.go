package mapview

import (
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/internal/mention"
	"github.com/cairn/cairn/plugins/sdk"
)

// longestReply bounds the world's own words beside a way, in bytes, and longestRepeat those that were given before.
const longestReply, longestRepeat = 90, 24

// fewestWalls is how many of a place's ways must share a refusal for it to be only that place's walls.
const fewestWalls = 4

// Reader is what is known of whoever reads of ways.
type Reader struct {
	// Quoted holds the replies that it has been given, which are shortened. Others are added to it.
	Quoted map[string]bool
	// WorkedOn reports whether it has done something about what shut a way.
	WorkedOn func(*sdk.Edge) bool
}

// Briefly returns a function that tells a place's ways in a line, for a reader that pays by the token.
func Briefly(m *sdk.Map, r Reader) func(place string) string {
	return brief(m, r, func(*sdk.Edge) bool { return true })
}

// Untried is [Briefly] for the ways that may lead somewhere new, and for a place that has yet to be seen or left.
func Untried(m *sdk.Map, r Reader) func(place string) string {
	ways := brief(m, r, func(e *sdk.Edge) bool { return e.State == sdk.Blocked || e.State == sdk.Seen && !isGuess(m, e) })
	lit := func(s *sdk.Scene) bool { return !s.Dark }
	return func(place string) string {
		switch p := m.Place(place); {
		case dark(p) && !slices.ContainsFunc(p.Scenes, lit):
			return strings.TrimSuffix("seen only in the dark; "+ways(place), "; ")
		case p.Unsure || len(m.Edges(place)) == 0:
			return strings.TrimSuffix("may have ways that it doesn't show; "+ways(place), "; ")
		}
		return ways(place)
	}
}

// Guessed is [Briefly] for the untried ways that are thought only to lead back.
func Guessed(m *sdk.Map, r Reader) func(place string) string {
	return brief(m, r, func(e *sdk.Edge) bool { return isGuess(m, e) })
}

func isGuess(m *sdk.Map, e *sdk.Edge) bool { return e.State == sdk.Seen && m.Place(e.To) != nil }

// namesWays reports whether the places' descriptions, where they name any way out, name nearly all that were walked.
func namesWays(m *sdk.Map) bool {
	const fewest, missesIn = 8, 30
	named, unnamed := 0, 0
	for _, p := range m.Places() {
		edges := m.Edges(p.Id)
		if !slices.ContainsFunc(edges, func(e *sdk.Edge) bool { return names(p, e) }) {
			continue
		}
		for _, e := range edges {
			if e.State == sdk.Walked && names(p, e) {
				named++
			} else if e.State == sdk.Walked && e.Bearing != "" {
				unnamed++
			}
		}
	}
	return named >= fewest && missesIn*unnamed <= named
}

func names(p *sdk.Place, e *sdk.Edge) bool {
	return mention.Of(Description(p)).Has(mention.Of(e.Bearing))
}

func brief(m *sdk.Map, r Reader, wanted func(*sdk.Edge) bool) func(place string) string {
	walls := (&graph{m: m, places: m.Places()}).walls()
	leads := map[sdk.EdgeState]string{sdk.Seen: "untried: ", sdk.Blocked: "was shut: ", sdk.Fatal: "was fatal: "}
	// Where descriptions name the ways, one that is only the reverse of the way in isn't there.
	trusted := sync.OnceValue(func() bool { return namesWays(m) })
	unshown := func(e *sdk.Edge) bool {
		if !isGuess(m, e) {
			return false
		}
		p := m.Place(e.From)
		namesSome := slices.ContainsFunc(m.Edges(p.Id), func(other *sdk.Edge) bool { return names(p, other) })
		return namesSome && !names(p, e) && trusted()
	}
	quote := func(reply string) string {
		if r.Quoted[reply] {
			return display.Line(reply, longestRepeat)
		}
		r.Quoted[reply] = true
		return display.Line(reply, longestReply)
	}
	return func(place string) string {
		ways, all := map[sdk.EdgeState][]string{}, bundles(m, place)
		hasBearings := slices.ContainsFunc(all, func(b bundle) bool { return b.Bearing != "" })
		var byways []string
		for _, b := range all {
			switch {
			case !wanted(b.Edge) || unshown(b.Edge):
			case b.State == sdk.Blocked && (walls[b.Reply] > 0 || len(b.edges) >= fewestWalls):
			case b.State == sdk.Blocked && r.WorkedOn(b.Edge):
				ways[sdk.Seen] = append(ways[sdk.Seen], actions(b.edges)+" (may now be open)")
			case b.State == sdk.Walked && b.Bearing == "" && hasBearings:
				// It may only be what the player was doing when something else carried them off.
				byways = append(byways, briefWay(m, b, quote))
			default:
				ways[b.State] = append(ways[b.State], briefWay(m, b, quote))
			}
		}
		var parts []string
		for _, state := range []sdk.EdgeState{sdk.Walked, sdk.Seen, sdk.Blocked, sdk.Fatal} {
			if len(ways[state]) > 0 {
				parts = append(parts, leads[state]+strings.Join(ways[state], ", "))
			}
		}
		if len(byways) > 0 {
			parts = append(parts, "was moved after: "+strings.Join(byways, ", "))
		}
		return strings.Join(parts, "; ")
	}
}

func briefWay(m *sdk.Map, b bundle, quote func(reply string) string) string {
	way := display.OneLine(sdk.Line(b.Action))
	switch {
	case len(b.Results) > 1:
		return way + " > (" + Chances(m, b.Edge) + ")"
	case b.State == sdk.Walked && b.Varies:
		way += " > " + name(m, b.To) + " or elsewhere"
	case b.State == sdk.Walked:
		way += " > " + name(m, b.To)
	case b.State == sdk.Seen && m.Place(b.To) != nil:
		way = actions(b.edges) + " (likely back to " + name(m, b.To) + ")"
	default:
		way = actions(b.edges)
	}
	if b.Reply != "" && b.State == sdk.Walked {
		way += " (sometimes shut)"
	} else if b.Reply != "" {
		way += " (" + quote(b.Reply) + ")"
	}
	return way
}

// Nearest lists the places within so many steps of one, either way, the nearest first. With no bound on the
// steps, those that no walked way joins to it come last.
func Nearest(m *sdk.Map, from string, steps int) []*sdk.Place {
	places, depth := []*sdk.Place{m.Place(from)}, map[string]int{m.Resolve(from): 0}
	for i := 0; i < len(places) && depth[places[i].Id] < steps; i++ {
		here := places[i].Id
		for _, e := range slices.Concat(inOrder(m.Branches(here)), m.EdgesTo(here)) {
			other := e.To
			if other == here {
				other = e.From
			}
			if _, listed := depth[other]; !listed && e.State == sdk.Walked && m.Place(other) != nil {
				depth[other] = depth[here] + 1
				places = append(places, m.Place(other))
			}
		}
	}
	for _, p := range m.Places() {
		if _, listed := depth[p.Id]; !listed && steps == math.MaxInt {
			places = append(places, p)
		}
	}
	return places
}
