package reckoning

import (
	"math"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// mostSteady bounds the landmarks that the filter holds, and so the cost of a look.
	mostSteady = 96
	// A sighting is of a known landmark if it is no more surprising than this.
	gate = 12.0
	// A landmark goes on the map once it has been seen from within newReach. It is taken for a
	// known one of its name within sameReach, and a little more when far off.
	newReach, sameReach = 22.0, 4.0
	// A passage is long, and is placed by the part of it that is in sight. So its reach is passageReach at least.
	passageReach = 8.0
	// Bearings to what is nearer than this say little.
	tooNear = 1.5
	// storedVariance is the doubt about a landmark that was read back from the map.
	storedVariance = 0.1
)

// steady reports whether a feature is one to steer by.
func steady(f sdk.Feature) bool { return f == sdk.FeatureMark || f == sdk.FeatureRest }

func (k *keeper) steering() int { return (len(k.filter.mean) - 2*poseSize) / 2 }

func usable(l *sdk.Landmark) bool {
	return l.Name != "" && l.Feature != sdk.FeaturePlain && l.Distance >= 0 && l.Distance < 1000 && math.Abs(float64(l.Bearing)) <= 360
}

// namesake is the known place that a sighting is likely to be of, or nil.
func (k *keeper) namesake(l *sdk.Landmark) *place {
	x, y := sdk.Along(k.filter.pose(poseAt), float64(l.Bearing), float64(l.Distance))
	reach := sameReach + 0.2*float64(l.Distance)
	if l.Feature == sdk.FeaturePassage {
		reach = max(reach, passageReach)
	}
	return k.nearest(x, y, reach, func(p *place) bool { return p.look == l.Name })
}

// steer corrects the pose by the known landmarks in sight.
func (k *keeper) steer(landmarks []*sdk.Landmark) {
	agreed, disagreed := 0, 0
	for _, l := range landmarks {
		if !usable(l) || l.Distance < tooNear {
			continue
		}
		var best *place
		least := gate
		for _, p := range k.places {
			if p.index != 0 && p.look == l.Name {
				if s := k.filter.surprise(p.index, l); s < least {
					best, least = p, s
				}
			}
		}
		if best != nil {
			k.filter.correct(best.index, l)
			agreed++
		} else if p := k.namesake(l); p != nil && p.index != 0 {
			disagreed++
		}
	}
	// When no landmark is where it should be, the pose is likelier to be wrong than they all are.
	if agreed == 0 && disagreed > 0 {
		k.filter.doubt(0.4, 3*degree)
	}
	for _, p := range k.places {
		if p.index != 0 {
			p.x, p.y = k.filter.mean[p.index], k.filter.mean[p.index+1]
		}
	}
}

// note puts new landmarks on the map, and refines those that the filter doesn't hold.
func (k *keeper) note(landmarks []*sdk.Landmark) {
	for _, l := range landmarks {
		if !usable(l) {
			continue
		}
		x, y := sdk.Along(k.filter.pose(poseAt), float64(l.Bearing), float64(l.Distance))
		p := k.namesake(l)
		if p == nil && l.Distance <= newReach && len(k.places) < mostPlaces {
			if p = k.addPlace(x, y, l.Feature, l.Name); steady(l.Feature) && k.steering() < mostSteady {
				p.index = k.filter.add(l)
			}
			if l.Feature == sdk.FeaturePassage || l.Feature == sdk.FeatureRest {
				k.edges = append(k.edges, sdk.Put(&sdk.Edge{From: k.here.id, Action: wayTo(p), State: sdk.Seen}))
			}
		}
		if p != nil && p.index == 0 {
			weight := 1 / math.Pow(max(float64(l.Distance), 6), 2)
			p.weight = min(p.weight+weight, 0.3)
			p.x, p.y = p.x+(x-p.x)*weight/p.weight, p.y+(y-p.y)*weight/p.weight
		}
	}
}
