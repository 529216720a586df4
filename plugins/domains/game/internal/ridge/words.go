package ridge

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// sightReach bounds what the words name, and groundReach the ground that they describe.
	sightReach  = 22.0
	groundReach = 10.0
	mostNamed   = 7
)

// groundBearings are the directions in which the words describe the ground.
var groundBearings = []float64{-90, -65, -45, -30, -15, 0, 15, 30, 45, 65, 90}

// Sight is what the words tell, and no more: bearings to ten degrees, and round distances.
func (g *Game) Sight() (landmarks []*sdk.Landmark, lines []*sdk.Sightline) {
	pose := &sdk.Pose{X: float32(g.at.x), Y: float32(g.at.y), Heading: float32(g.heading)}
	name := func(l *sdk.Landmark, at point) {
		bearing, distance := sdk.Toward(pose, at.x, at.y)
		offset, ahead := at.minus(g.at), facing(g.heading)
		if depth := offset.dot(ahead); distance < sightReach && depth > -0.8 && math.Abs(offset.dot(ahead.right())) < depth+cameraBehind {
			l.Bearing, l.Distance = float32(10*math.Round(bearing/10)), float32(roughly(distance))
			landmarks = append(landmarks, l)
		}
	}
	for _, t := range g.things {
		switch t.look {
		case beacon:
			name(&sdk.Landmark{Name: t.name, Feature: sdk.FeatureRest}, t.at)
		case sentinel:
			name(&sdk.Landmark{Name: t.name, Feature: sdk.FeatureEnemy, Threatening: g.raised(t)}, t.at)
		default:
			name(&sdk.Landmark{Name: t.name, Feature: sdk.FeatureMark}, t.at)
		}
	}
	for _, s := range g.spans {
		if s.side == 0 {
			name(&sdk.Landmark{Name: "bridge", Feature: sdk.FeaturePassage}, s.middle())
		} else {
			name(&sdk.Landmark{Name: "ledge", Feature: sdk.FeaturePassage}, s.middle())
		}
	}
	slices.SortStableFunc(landmarks, func(a, b *sdk.Landmark) int { return cmp.Compare(a.Distance, b.Distance) })
	for _, bearing := range groundBearings {
		lines = append(lines, g.sightline(bearing))
	}
	return landmarks[:min(len(landmarks), mostNamed)], lines
}

func (g *Game) sightline(bearing float64) *sdk.Sightline {
	reach, direction := groundReach, facing(g.heading+bearing)
	if math.Abs(bearing) > 45 {
		reach /= 2
	}
	for far := 0.05; far < reach; far += 0.1 {
		end, p := sdk.TerrainWall, g.at.plus(direction.times(far))
		if g.terrain.at(p).surface == chasm {
			end = sdk.TerrainDrop
		} else if !g.solid(p) {
			continue
		}
		return &sdk.Sightline{Bearing: float32(bearing), Clear: float32(roughly(far)), End: end}
	}
	return &sdk.Sightline{Bearing: float32(bearing), Clear: float32(reach)}
}

// roughly rounds a distance: the farther, the coarser.
func roughly(metres float64) float64 {
	switch {
	case metres < 4:
		return math.Round(metres*2) / 2
	case metres < 10:
		return math.Round(metres)
	}
	return math.Round(metres/2) * 2
}

// Words says all that Sight gave.
func Words(landmarks []*sdk.Landmark, lines []*sdk.Sightline) string {
	var seen, ground []string
	for _, l := range landmarks {
		what := "a " + l.Name
		if l.Threatening {
			what += " with its blade up"
		} else if l.Feature == sdk.FeatureEnemy {
			what += " leaning on its blade"
		}
		seen = append(seen, fmt.Sprintf("%s, %s, about %g m", what, side(l.Bearing), l.Distance))
	}
	if seen == nil {
		seen = []string{"no landmark"}
	}
	ends := map[sdk.Terrain]string{sdk.TerrainWall: " to an obstacle", sdk.TerrainDrop: " to a drop", sdk.TerrainUnknown: " or more"}
	for _, l := range lines {
		ground = append(ground, fmt.Sprintf("%s %g m%s", side(l.Bearing), l.Clear, ends[l.End]))
	}
	return "In sight: " + strings.Join(seen, "; ") + ".\nFirm ground: " + strings.Join(ground, "; ") + "."
}

func side(bearing float32) string {
	switch {
	case bearing < 0:
		return fmt.Sprintf("%g° left", -bearing)
	case bearing > 0:
		return fmt.Sprintf("%g° right", bearing)
	}
	return "straight ahead"
}
