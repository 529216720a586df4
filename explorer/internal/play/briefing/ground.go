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
	// A gap in the map is worth a look if so many of the 24 cells around its first are unknown.
	gapCells = 12
	// gapReach is how far off gaps are looked for, in metres.
	gapReach = 24.0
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

// OpenGround says where things lie on open ground, as the player now faces.
func OpenGround(m *sdk.Map, pose *sdk.Pose) string {
	text, places := &strings.Builder{}, nearestSites(m, pose)
	text.WriteString("By the map, as you now face:\n")
	near, ahead, known := 0, 0, perilsOf(places)
	for _, p := range places {
		s := p.Site
		bearing, distance := sdk.Toward(pose, float64(s.X), float64(s.Y))
		far := distance > nearReach && s.Feature != sdk.FeatureRest
		switch {
		case far && unreached(s) && ahead < sitesAhead && math.Abs(bearing) < 90:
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
	ground := map[sdk.Cell]sdk.Terrain{}
	for _, p := range places {
		for c, t := range sdk.Cells(p.Site) {
			if x, y := c.Middle(); math.Hypot(x-float64(pose.X), y-float64(pose.Y)) < gapReach+2 {
				ground[c] = t
			}
		}
	}
	for _, kind := range []struct {
		lead  string
		reach float64
		is    func(sdk.Cell) bool
	}{
		{"- The nearest drop is ", edgeReach, func(c sdk.Cell) bool { return ground[c] == sdk.TerrainDrop }},
		{"- The nearest wall is ", edgeReach, func(c sdk.Cell) bool { return ground[c] == sdk.TerrainWall }},
		{"- The nearest unexplored ground is ", gapReach, func(c sdk.Cell) bool { return opensOut(ground, c) }},
	} {
		line(text, kind.lead, nearestCell(ground, pose, kind.reach, kind.is))
	}
	return text.String()
}

// nearestCell says where the nearest known cell of a kind lies, or is empty if none is in reach.
func nearestCell(ground map[sdk.Cell]sdk.Terrain, pose *sdk.Pose, reach float64, is func(sdk.Cell) bool) string {
	var best *sdk.Cell
	for c := range ground {
		x, y := c.Middle()
		d := math.Hypot(x-float64(pose.X), y-float64(pose.Y))
		if (d < reach || d == reach && best != nil && cmp.Or(c.X-best.X, c.Y-best.Y) < 0) && is(c) {
			best, reach = &c, d
		}
	}
	if best == nil {
		return ""
	}
	x, y := best.Middle()
	// What is underfoot still lies to one side.
	bearing, distance := sdk.Toward(pose, x, y)
	x, y = sdk.Along(pose, bearing, max(distance, 0.5))
	return Lies(pose, x, y) + "."
}

// opensOut reports whether a cell is clear ground at the edge of the unknown, with no drop or wall by it.
func opensOut(ground map[sdk.Cell]sdk.Terrain, c sdk.Cell) bool {
	unknown := 0
	for i := range 25 {
		switch ground[sdk.Cell{X: c.X + i%5 - 2, Y: c.Y + i/5 - 2}] {
		case sdk.TerrainUnknown:
			unknown++
		case sdk.TerrainDrop, sdk.TerrainWall:
			return false
		}
	}
	return unknown >= gapCells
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
