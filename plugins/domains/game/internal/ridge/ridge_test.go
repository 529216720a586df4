package ridge

import (
	"math"
	"slices"
	"testing"
)

// reachable finds the beacons that a walker with room to spare can get to from the start.
func (g *Game) reachable() (beacons []point) {
	const step = 0.25
	seen := map[point]bool{{}: true}
	for queue := []point{{}}; len(queue) > 0; queue = queue[1:] {
		for _, t := range g.things {
			if t.look == beacon && t.at.to(queue[0]) < restReach && !slices.Contains(beacons, t.at) {
				beacons = append(beacons, t.at)
			}
		}
		for _, way := range []point{{step, 0}, {-step, 0}, {0, step}, {0, -step}} {
			next := queue[0].plus(way)
			roomy := !seen[next] && !slices.ContainsFunc([]point{{0.5, 0}, {-0.5, 0}, {0, 0.5}, {0, -0.5}, {}}, func(by point) bool {
				return g.terrain.at(next.plus(by)).surface == chasm || g.solid(next.plus(by))
			})
			if seen[next] = true; roomy {
				queue = append(queue, next)
			}
		}
	}
	return beacons
}

func TestEveryLevelCanBeWalkedToItsEnd(t *testing.T) {
	for world := range uint64(12) {
		if n := len(New(world).reachable()); n != rests {
			t.Errorf("level %d: %d resting points can be reached", world, n)
		}
	}
}

func TestANumberGivesOneLevel(t *testing.T) {
	if first := New(7).tiles; !slices.Equal(first, New(7).tiles) || slices.Equal(first, New(8).tiles) {
		t.Error("levels 7, 7 and 8 should be two that are the same, and another")
	}
}

func (g *Game) first(l *look) thing {
	return g.things[slices.IndexFunc(g.things, func(t thing) bool { return t.look == l })]
}

func TestASwingCanBeWaitedOut(t *testing.T) {
	for _, waits := range []bool{true, false} {
		g := New(1)
		guard, way := g.first(sentinel), g.spans[mesasPerRest-2]
		along := way.to.minus(way.from).times(1 / way.to.to(way.from))
		g.at, g.heading = way.to.minus(along.times(2.6)), math.Atan2(along.x, along.y)*180/math.Pi
		for !g.raised(guard) || g.swinging(guard) {
			g.Hold("", tick)
		}
		for waits && g.raised(guard) {
			g.Hold("", tick)
		}
		g.Hold("w", 2)
		if hit := g.Events().Hit; hit == waits {
			t.Errorf("waited: %v; was hit: %v", waits, hit)
		}
	}
}

func TestARestingPointCountsOnceAndBecomesTheSpawnPoint(t *testing.T) {
	g := New(1)
	g.at, g.heading = g.first(beacon).at.plus(point{1, 0}), 33
	want := g.at
	g.Hold("", 0.1)
	if !g.Events().Rested {
		t.Fatal("standing by a beacon is no rest")
	}
	g.at = point{}
	g.Respawn(1, 2)
	if g.Hold("", 0.1); g.at != want || g.heading != 33 || g.score() != 1 || g.Events().Rested {
		t.Errorf("respawned at %v facing %v with a score of %d", g.at, g.heading, g.score())
	}
}
