package roam

import (
	"math"
	"slices"

	"github.com/cairn/cairn/internal/waypoint"
	"github.com/cairn/cairn/plugins/sdk"
)

// errand is a walk, for whoever has handed play over.
type errand struct {
	// to is a place's id, or a waypoint.
	to       string
	attempts int
}

// takeOver drops what was meant for another pose, and takes on any errand.
func (s *scout) takeOver(h *sdk.Handover) {
	s.goal, s.due, s.errand = nil, nil, nil
	if h.Destination != "" {
		s.errand, s.givenUp, s.shunned = &errand{to: h.Destination}, nil, nil
	}
}

// runErrand gives the next input on the way to the errand's place, or else how the errand ended.
func (s *scout) runErrand() (*sdk.Offer, *sdk.Ending) {
	site, known := s.destination()
	if !known {
		return nil, &sdk.Ending{Outcome: sdk.Lost, Reason: "the map has no such place on open ground"}
	}
	near, nearEnough := tuning.thereReach, tuning.besideReach
	if slices.ContainsFunc(s.places, func(p *sdk.Place) bool {
		return p.Site.GetFeature() == sdk.FeatureEnemy && siteOf(p).to(site) < tuning.thereReach
	}) {
		near, nearEnough = s.enemyReach(), s.enemyReach()+1
	}
	for s.at().to(site) >= near && s.errand.attempts < tuning.mostAttempts {
		if s.goal == nil {
			s.goal = &goal{purpose: toVisit, nearest: math.MaxFloat32}
		}
		// The map keeper moves a place as it learns more.
		s.goal.at = site
		if s.besideSolid(site) {
			break
		}
		if next := s.next(); next != nil {
			return next, nil
		} else if s.at().to(site) < nearEnough {
			break
		}
		s.errand.attempts++
		// The ground that way may not have been seen yet.
		bearing, _ := sdk.Toward(s.pose, site.x, site.y)
		if turn := s.hands.turnBy(bearing); turn != nil && math.Abs(bearing) > tuning.askew {
			return turn, nil
		}
	}
	if s.at().to(site) < nearEnough {
		return nil, &sdk.Ending{Outcome: sdk.Done}
	}
	return nil, &sdk.Ending{Outcome: sdk.Lost, Reason: "it went as near as it safely could, and " + s.obstacle(site)}
}

// obstacle says what the map has first on the straight line to a site.
func (s *scout) obstacle(site point) string {
	if s.enemyNear() {
		return "an enemy stands by the way"
	}
	bearing, distance := sdk.Toward(s.pose, site.x, site.y)
	for far := sdk.CellWidth; far < distance && s.chart != nil; far += sdk.CellWidth / 2 {
		switch s.chart.terrain[s.chart.index(along(s.pose, bearing, far))] {
		case sdk.TerrainDrop:
			return "a drop lies between"
		case sdk.TerrainWall:
			return "a wall or an obstacle lies between"
		case sdk.TerrainUnknown:
			return "the ground between can't be seen from here"
		}
	}
	return "its steps there got nowhere"
}

// destination is where the errand leads. It is not known if the map has no such place.
func (s *scout) destination() (at point, known bool) {
	x, y, ok := waypoint.Parse(s.errand.to)
	if ok {
		return point{x, y}, true
	}
	place := s.state.Map.Place(s.errand.to)
	if place.GetSite() == nil {
		return point{}, false
	}
	return siteOf(place), true
}

// atKnownEnd reports whether an errand has come to the cell that is as near to its place as the ground is known.
func (s *scout) atKnownEnd(cell int) bool {
	end := s.chart.middle(cell)
	return s.errand != nil && s.sighted && end.to(s.goal.at) >= tuning.besideReach && end.to(s.at()) < tuning.thereReach
}

// besideSolid reports whether the scout stands on the firm ground that is nearest to its goal.
func (s *scout) besideSolid(site point) bool {
	if s.chart == nil || s.at().to(site) >= tuning.besideReach {
		return false
	}
	cell, ok := s.cellOf(s.goal)
	return ok && s.at().to(s.chart.middle(cell)) < tuning.thereReach && s.chart.middle(cell).to(site) > tuning.thereReach
}
