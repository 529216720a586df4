package roam

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

type purpose int

const (
	// toLook is unknown ground beside known ground.
	toLook purpose = iota
	// toRest is a resting point that hasn't been reached in this game.
	toRest
	// toTry is a wall, which may be a door.
	toTry
	// toVisit is somewhere that the coach has named, or an errand leads to.
	toVisit
)

// goal is where the scout is going, and why.
type goal struct {
	purpose purpose
	at      point
	// nearest is the least that the way there has cost, and idle counts the inputs since.
	nearest float32
	idle    int
}

// cellOf is the cell to make for: the goal's own or, for a place, the nearest to it with a way.
func (s *scout) cellOf(g *goal) (cell int, ok bool) {
	c := s.chart
	if g.purpose == toLook || g.purpose == toTry {
		cell = c.index(g.at)
		want := map[purpose]sdk.Terrain{toLook: sdk.TerrainUnknown, toTry: sdk.TerrainWall}[g.purpose]
		return cell, c.cost[cell] < math.MaxFloat32 && c.terrain[cell] == want
	}
	least := 2.0
	if g.purpose == toVisit {
		least = tuning.besideReach
	}
	for _, i := range c.reached {
		if d := c.middle(i).to(g.at); d < least && c.firm(i) {
			cell, least, ok = i, d, true
		}
	}
	if !ok && s.errand != nil {
		return c.nearestTo(g.at), true
	}
	return cell, ok
}

// pursue keeps the goal while it holds and gets nearer, and otherwise chooses another.
// It gives the cell to make for.
func (s *scout) pursue() (cell int, ok bool) {
	if g := s.goal; g == nil || g.purpose == toLook || g.purpose == toTry {
		if rest := s.restInReach(); rest != nil {
			s.goal = rest
		}
	}
	if g := s.goal; g != nil {
		cell, ok = s.cellOf(g)
		if left := s.chart.cost[cell] + tuning.unchartedToll*float32(s.chart.middle(cell).to(g.at)); ok && left < g.nearest-0.3 {
			g.nearest, g.idle = left, 0
		}
		if arrived := (g.purpose == toVisit || g.purpose == toRest) && s.at().to(g.at) < tuning.thereReach; ok && (g.idle > tuning.patience || arrived) {
			s.givenUp, ok = remember(s.givenUp, g.at), false
		}
		if ok {
			return cell, true
		}
	}
	if s.errand != nil {
		s.goal = nil
		return 0, false
	}
	gaveUp := s.goal != nil && s.goal.idle > tuning.patience
	if s.goal = s.bestGoal(); s.goal == nil {
		return 0, false
	}
	s.turnedBack = cmp.Or(s.whyTurnBack(gaveUp), s.turnedBack)
	return s.cellOf(s.goal)
}

// whyTurnBack explains a new goal that lies far off, or one that leads back from an enemy.
func (s *scout) whyTurnBack(gaveUp bool) string {
	bearing, far := sdk.Toward(s.pose, s.goal.at.x, s.goal.at.y)
	switch {
	case gaveUp && s.enemyNear() && math.Abs(bearing) > 90 && far > s.enemyReach():
		return "It found no safe step onward, near an enemy."
	case far < tuning.farGoal:
		return ""
	case gaveUp:
		return fmt.Sprintf("It found no safe step onward, and made for unseen ground %.0f m off.", far)
	}
	return fmt.Sprintf("It saw no way onward, and made for unseen ground %.0f m off.", far)
}

// restingPoint is one that has been reached: its place on the map, and where the player then stood.
type restingPoint struct {
	place string
	stood point
}

// hasRested reports whether a site is that of a resting point which has been reached. The map keeper
// moves places as it learns more, and after a long walk may draw one twice.
func (s *scout) hasRested(site point) bool {
	return slices.ContainsFunc(s.rested, func(r restingPoint) bool {
		p := s.state.Map.Place(r.place)
		return r.stood.to(site) < tuning.sameRest || p.GetSite() != nil && siteOf(p).to(site) < tuning.sameRest
	})
}

func (s *scout) restInReach() *goal {
	for _, p := range s.places {
		g := &goal{purpose: toRest, at: siteOf(p), nearest: math.MaxFloat32}
		if p.Site.GetFeature() == sdk.FeatureRest && !s.hasRested(g.at) && !within(s.givenUp, g.at, 0.5) {
			if _, ok := s.cellOf(g); ok {
				return g
			}
		}
	}
	return nil
}

// bestGoal weighs every spot worth a look, and every wall worth a try, against the way there.
func (s *scout) bestGoal() (best *goal) {
	c := s.chart
	var promising []point
	for _, p := range s.places {
		if f := p.Site.GetFeature(); f == sdk.FeaturePassage || f == sdk.FeatureRest && !p.Site.Visited {
			promising = append(promising, siteOf(p))
		}
	}
	least := math.Inf(1)
	for _, i := range c.reached[1:] {
		g, cost := goal{at: c.middle(i), nearest: math.MaxFloat32}, float64(c.cost[i])
		switch before := int(c.from[i]); {
		case !c.firm(before) && c.from[before] >= 0:
			continue
		case c.terrain[i] == sdk.TerrainUnknown && c.toll[i] < 4:
			unknown := c.count(i, 3, sdk.TerrainUnknown)
			if unknown < tuning.leastUnknown || !s.sighted && unknown < tuning.leastUnknownBlind {
				continue
			}
			if cost += float64(c.count(i, 4, sdk.TerrainDrop)+c.count(i, 4, sdk.TerrainWall))*0.6 - float64(unknown)*0.15; within(promising, g.at, tuning.passageReach) {
				cost -= tuning.passageBonus
			}
		case c.terrain[i] == sdk.TerrainWall && s.hands.use != nil && !within(s.tried, g.at, tuning.triedReach):
			g.purpose, cost = toTry, float64(c.cost[before])+tuning.tryHandicap
		default:
			continue
		}
		bearing, distance := sdk.Toward(s.pose, g.at.x, g.at.y)
		if g.purpose == toTry && math.Abs(bearing) < 12 && cost < tuning.tryHandicap+2*distance && distance < tuning.facingReach {
			cost -= tuning.tryHandicap + 4
		}
		cost += tuning.turnAboutCost * math.Abs(bearing) / 180
		if cost >= least || within(s.givenUp, g.at, tuning.givenUpReach) {
			continue
		}
		for _, failures := range [][]point{s.tried, s.shunned, s.givenUp} {
			for _, p := range failures {
				cost += tuning.failureCost * max(1-p.to(g.at)/tuning.failureReach, 0)
			}
		}
		if cost < least {
			best, least = &g, cost
		}
	}
	return best
}
