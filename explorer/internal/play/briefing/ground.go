package briefing

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// The briefing names the nearest sites, and the nearest of those that are still to be reached.
	sitesNear, sitesAhead = 6, 3
	// Beyond nearReach, in metres, it names only resting points, and one passage that lies ahead.
	nearReach = 30.0
	// A landmark that lies more degrees round than behind is not named.
	behind = 120
	// edgeReach is how near a drop or a wall has to be for a warning, in metres.
	edgeReach = 2.0
)

// Sites says where each spot of open ground that has something to it lies, the nearest first; or
// only those that are still to be reached.
func Sites(m *sdk.Map, pose *sdk.Pose, ahead bool) (lines []string) {
	places := nearestSites(m, pose)
	known := perilsOf(places)
	for _, p := range places {
		if ahead && unreached(p.Site) || !ahead && notable(p) {
			lines = append(lines, "- "+siteText(p, pose, known))
		}
	}
	return lines
}

func notable(p *sdk.Place) bool {
	return p.Site.Feature != sdk.FeaturePlain || p.Site.Falls+p.Site.Hits > 0 || p.Spawn
}

func unreached(s *sdk.Site) bool {
	return !s.Visited && (s.Feature == sdk.FeatureRest || s.Feature == sdk.FeaturePassage)
}

// LatestLead is the last seen of the places that are still to be reached, or nil.
func LatestLead(m *sdk.Map) *sdk.Place {
	for _, p := range slices.Backward(m.Places()) {
		if p.Site != nil && unreached(p.Site) {
			return p
		}
	}
	return nil
}

func siteText(p *sdk.Place, pose *sdk.Pose, known perils) string {
	name := []rune(display.Line(p.Name, longestName) + " ")
	return strings.ToUpper(string(name[0])) + string(name[1:]) + "is " + Lies(pose, float64(p.Site.X), float64(p.Site.Y)) + history(p) + known.toward(p.Site, pose) + "."
}

func nearestSites(m *sdk.Map, pose *sdk.Pose) []*sdk.Place {
	distance := func(p *sdk.Place) float64 {
		_, d := sdk.Toward(pose, float64(p.Site.X), float64(p.Site.Y))
		return d
	}
	places := slices.DeleteFunc(m.Places(), func(p *sdk.Place) bool { return p.Site == nil })
	slices.SortStableFunc(places, func(a, b *sdk.Place) int { return cmp.Compare(distance(a), distance(b)) })
	return places
}

// OpenGround says where things lie on open ground, as the player now faces. A player that is led, and
// doesn't walk by hand, is told nothing of the ground in between.
func OpenGround(m *sdk.Map, pose *sdk.Pose, led bool) string {
	text, places := &strings.Builder{}, nearestSites(m, pose)
	text.WriteString("By the map, as you now face:\n")
	near, ahead, known, latest := 0, 0, perilsOf(places), LatestLead(m)
	if led {
		known.drops = nil
	}
	for _, p := range places {
		s := p.Site
		bearing, distance := sdk.Toward(pose, float64(s.X), float64(s.Y))
		far := distance > nearReach && s.Feature != sdk.FeatureRest
		switch {
		case led && (distance < 1 || distance > nearReach && s.Visited):
			continue
		case led && p == latest:
		case !led && far && unreached(s) && ahead < sitesAhead && math.Abs(bearing) < 90:
			ahead = sitesAhead
		case far && !s.Respawn:
			continue
		case s.Feature == sdk.FeatureMark && s.Falls+s.Hits == 0 && math.Abs(bearing) > behind:
			continue
		case near < sitesNear && notable(p):
			near++
		case unreached(s) && (ahead < sitesAhead || s.Feature == sdk.FeatureRest):
			ahead++
		case !s.Respawn:
			continue
		}
		line(text, "- ", siteText(p, pose, known))
	}
	ground := groundNear(places, pose)
	if !led {
		line(text, "- The nearest drop is ", ground.lies(pose, edgeReach, func(c sdk.Cell) bool { return ground[c] == sdk.TerrainDrop }))
		line(text, "- The nearest wall is ", ground.lies(pose, edgeReach, func(c sdk.Cell) bool { return ground[c] == sdk.TerrainWall }))
	}
	line(text, "- The nearest unexplored ground is ", ground.lies(pose, gapReach, ground.gaps(places)))
	return text.String()
}

// Lies says where a position is in the player's terms, with the turn that would face it.
func Lies(pose *sdk.Pose, x, y float64) string {
	bearing, distance := sdk.Toward(pose, x, y)
	side := "right"
	if bearing < 0 {
		side = "left"
	}
	var where string
	switch off := math.Abs(bearing); {
	case distance < 0.4:
		return "where you stand"
	case off < 7.5:
		return fmt.Sprintf("straight ahead, %s away", metres(distance))
	case off < 60:
		where = "ahead, to the " + side
	case off < 120:
		where = "to your " + side
	case off < 165:
		where = "behind you, to the " + side
	default:
		where = "behind you"
	}
	return fmt.Sprintf("%s, %s away (turn %.0f)", where, metres(distance), 5*math.Round(bearing/5))
}

func metres(distance float64) string {
	if distance < 3 {
		return fmt.Sprint(math.Round(2*distance)/2, " m")
	}
	return fmt.Sprintf("%.0f m", distance)
}

// history is what has happened at a site, as clauses to add to a sentence.
func history(p *sdk.Place) (clauses string) {
	s := p.Site
	if s.Respawn {
		clauses += "; you respawn there"
	}
	if s.Falls > 0 {
		clauses += "; you fell there " + times(s.Falls)
	}
	if s.Hits > 0 {
		clauses += "; you were hit there " + times(s.Hits)
	}
	if unreached(s) {
		clauses += "; you haven't been there"
	}
	return clauses
}

func times(n uint32) string {
	if n <= 2 {
		return [...]string{1: "once", 2: "twice"}[n]
	}
	return fmt.Sprint(n, " times")
}
