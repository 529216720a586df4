package briefing

import (
	"cmp"
	"math"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// A gap in the map is worth a look if so many of the 24 cells around its first are unknown.
	gapCells = 12
	// gapReach is how far off gaps are looked for, in metres.
	gapReach = 24.0
	// passageReach is how far from where a passage begins its far end is looked for, in metres.
	passageReach = 14.0
	// No gap is named within enemyReach metres of an enemy.
	enemyReach = 6.0
)

// terrain is the known cells around the player.
type terrain map[sdk.Cell]sdk.Terrain

func groundNear(places []*sdk.Place, pose *sdk.Pose) terrain {
	ground := terrain{}
	for _, p := range places {
		for c, t := range sdk.Cells(p.Site) {
			if x, y := c.Middle(); math.Hypot(x-float64(pose.X), y-float64(pose.Y)) < gapReach+2 {
				ground[c] = t
			}
		}
	}
	return ground
}

// Unexplored gives where to look for more of the ground, if anywhere: the far end of the passage that
// was seen last, or else the nearest clear ground at the edge of the unknown.
func Unexplored(m *sdk.Map, pose *sdk.Pose) (x, y float64, found bool) {
	places := nearestSites(m, pose)
	for _, p := range slices.Backward(m.Places()) {
		if p.Site.GetFeature() != sdk.FeaturePassage {
			continue
		}
		at := &sdk.Pose{X: p.Site.X, Y: p.Site.Y}
		ground := groundNear(places, at)
		if x, y, found = ground.nearest(at, passageReach, ground.unwalked); found {
			return x, y, true
		}
		break
	}
	ground := groundNear(places, pose)
	return ground.nearest(pose, gapReach, ground.gaps(places))
}

// unwalked reports whether a cell is amid clear ground, and far from all that has been walked.
func (ground terrain) unwalked(c sdk.Cell) bool {
	const reach = 8
	for i := range 9 {
		if ground[sdk.Cell{X: c.X + i%3 - 1, Y: c.Y + i/3 - 1}] != sdk.TerrainClear {
			return false
		}
	}
	for dx := -reach; dx <= reach; dx++ {
		for dy := -reach; dy <= reach; dy++ {
			if ground[sdk.Cell{X: c.X + dx, Y: c.Y + dy}] == sdk.TerrainWalked {
				return false
			}
		}
	}
	return true
}

// gaps picks the cells that open out, and that no enemy stands by.
func (ground terrain) gaps(places []*sdk.Place) func(sdk.Cell) bool {
	enemies := slices.DeleteFunc(slices.Clone(places), func(p *sdk.Place) bool { return p.Site.Feature != sdk.FeatureEnemy })
	return func(c sdk.Cell) bool {
		x, y := c.Middle()
		guards := func(p *sdk.Place) bool { return math.Hypot(x-float64(p.Site.X), y-float64(p.Site.Y)) < enemyReach }
		return ground.opensOut(c) && !slices.ContainsFunc(enemies, guards)
	}
}

func (ground terrain) nearest(pose *sdk.Pose, reach float64, is func(sdk.Cell) bool) (x, y float64, found bool) {
	var best sdk.Cell
	for c := range ground {
		x, y := c.Middle()
		d := math.Hypot(x-float64(pose.X), y-float64(pose.Y))
		if (d < reach || d == reach && found && cmp.Or(c.X-best.X, c.Y-best.Y) < 0) && is(c) {
			best, reach, found = c, d, true
		}
	}
	x, y = best.Middle()
	return x, y, found
}

// lies says where the nearest cell of a kind is, or is empty if none is in reach.
func (ground terrain) lies(pose *sdk.Pose, reach float64, is func(sdk.Cell) bool) string {
	x, y, found := ground.nearest(pose, reach, is)
	if !found {
		return ""
	}
	// What is underfoot still lies to one side.
	bearing, distance := sdk.Toward(pose, x, y)
	x, y = sdk.Along(pose, bearing, max(distance, 0.5))
	return Lies(pose, x, y) + "."
}

// opensOut reports whether a cell is clear ground at the edge of the unknown, with no drop or wall by it.
func (ground terrain) opensOut(c sdk.Cell) bool {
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
