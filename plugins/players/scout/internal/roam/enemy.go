package roam

import (
	"math"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

const threatKey = "enemies"

// threat is what has been learned of a world's enemies.
type threat struct {
	// Struck is the farthest that the nearest enemy has been after a hit.
	Struck float64 `json:"struck"`
	// Calm is the most inputs that an enemy has been watched for between one blow and the next.
	Calm int `json:"calm"`
}

// enemyReach is how far from an enemy it is safe to stand. One that has not struck from farther is
// taken to reach as far as the player can go with one input, since a first hit may be the last.
func (s *scout) enemyReach() float64 {
	reach := max(s.threat.Struck, tuning.armsLength)
	if len(s.hands.walks) > 0 {
		reach = max(reach, float64(s.hands.walks[0].Motion.Ahead))
	}
	return reach + tuning.leeway
}

// enemyNear reports whether one more step might bring the scout within an enemy's reach.
func (s *scout) enemyNear() bool { return within(s.enemies, s.at(), 2*s.enemyReach()) }

// mostWaits is how long to wait for an enemy to strike, before it is taken for one that won't.
func (t threat) mostWaits() int {
	return max(3*t.Calm, tuning.firstWaits)
}

// watch follows the blows of the enemies that are near.
type watch struct {
	threatened bool
	// sinceBlow counts the inputs since one was seen to finish a blow, if blown says that one was.
	sinceBlow int
	blown     bool
}

// watchEnemies learns from the latest look.
func (s *scout) watchEnemies() {
	w, nearest, threatened := &s.watch, math.Inf(1), false
	for _, l := range s.field.Landmarks {
		if l.Feature == sdk.FeatureEnemy && float64(l.Distance) < 3*s.enemyReach() {
			nearest, threatened = min(nearest, float64(l.Distance)), threatened || l.Threatening
		}
	}
	seen := !math.IsInf(nearest, 1)
	if s.field.Hit && seen {
		s.threat.Struck = max(s.threat.Struck, nearest)
	}
	w.sinceBlow++
	switch {
	case seen && w.threatened && !threatened:
		w.sinceBlow, w.blown = 0, true
	case threatened && w.blown:
		s.threat.Calm, w.blown = max(s.threat.Calm, w.sinceBlow), false
	case !seen:
		w.blown = false
	}
	w.threatened = threatened
}

// intoReach reports whether a step would go within an enemy's reach, other than just after its blow.
func (s *scout) intoReach(length float64) bool {
	reach := s.enemyReach()
	if s.watch.blown && s.watch.sinceBlow <= 1 || s.waits >= s.threat.mostWaits() {
		return false
	}
	return slices.ContainsFunc(s.field.GetLandmarks(), func(l *sdk.Landmark) bool {
		enemy := along(s.pose, float64(l.Bearing), float64(l.Distance))
		end := along(s.pose, 0, length).to(enemy)
		// Within reach it is too late to wait. The look says so better than the map, which may be metres out.
		outside := float64(l.Distance) >= reach-tuning.leeway
		return l.Feature == sdk.FeatureEnemy && outside && end < reach && end < float64(l.Distance)
	})
}
