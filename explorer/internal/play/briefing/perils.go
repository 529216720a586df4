package briefing

import (
	"math"

	"github.com/cairn/cairn/plugins/sdk"
)

// A fall was on the way to a site if it began within fallReach metres, facing it to within fallAim degrees.
const fallReach, fallAim = 12.0, 30.0

// perils are what was lived of drops and falls on open ground.
type perils struct {
	sites []*sdk.Site
	drops map[sdk.Cell]bool
}

func perilsOf(places []*sdk.Place) perils {
	known := perils{drops: map[sdk.Cell]bool{}}
	for _, p := range places {
		known.sites = append(known.sites, p.Site)
		for c, t := range sdk.Cells(p.Site) {
			if t == sdk.TerrainDrop {
				known.drops[c] = true
			}
		}
	}
	return known
}

// toward is what they show of the way to a site that is still to be reached, as clauses to add to a sentence.
func (known perils) toward(s *sdk.Site, pose *sdk.Pose) (clauses string) {
	if !unreached(s) {
		return ""
	}
	if falls := known.fallsOnTheWay(s); falls > 0 {
		clauses += "; you fell on the way to it " + times(falls)
	}
	if far, found := known.firstDrop(pose, s); found {
		clauses += "; walking straight at it meets a drop after " + metres(far)
	}
	return clauses
}

// fallsOnTheWay leaves out the site's own falls, which its history tells.
func (known perils) fallsOnTheWay(to *sdk.Site) (falls uint32) {
	for _, s := range known.sites {
		for _, from := range s.FellFrom {
			bearing, distance := sdk.Toward(from, float64(to.X), float64(to.Y))
			if s != to && distance < fallReach && math.Abs(bearing) < fallAim {
				falls++
			}
		}
	}
	return falls
}

// firstDrop is how far off a known drop lies on the straight line to a site.
func (known perils) firstDrop(pose *sdk.Pose, to *sdk.Site) (far float64, found bool) {
	bearing, distance := sdk.Toward(pose, float64(to.X), float64(to.Y))
	for far := sdk.CellWidth; far < distance; far += sdk.CellWidth / 2 {
		if known.drops[sdk.CellAt(sdk.Along(pose, bearing, far))] {
			return far, true
		}
	}
	return 0, false
}
