// Package ridge is a small third-person game: mesas over a chasm, joined by bridges and ledges,
// with sentinels to slip past and beacons to rest at. It takes keys and mouse movement, as any
// game does, and shows frames and words.
package ridge

import (
	"math"
	"math/rand/v2"
	"slices"
)

const (
	tick = 0.02
	// pace is in metres a second, and degreesPerCount is for the mouse.
	pace            = 3.0
	degreesPerCount = 0.15
	playerGirth     = 0.3
	restReach       = 1.5
	mostHits        = 2

	// A sentinel raises its blade, swings it all round, and leans on it for the rest of the cycle.
	swingBegins = 1.2
	swingEnds   = 1.7
	swingCycle  = 5.0
	swingReach  = 2.8
)

// The standard deviations of what an input does.
const (
	turnNoise    = 0.04 // a share of the turn
	paceNoise    = 0.06 // a share of the pace
	veerDegrees  = 2.5  // of the way walked
	swayDegrees  = 1.0  // of the camera, in a second's walk
	gustsOnSpans = 0.12 // metres a second
)

var keyBearings = map[string]float64{"w": 0, "d": 90, "s": 180, "a": -90}

// Events are what has happened since they were last taken.
type Events struct {
	// Walked says that the player got anywhere, and Hindered that something was in its way.
	Walked, Hindered bool
	Fell, Hit, Slain bool
	Rested           bool
}

// Game is a level being played. Its clock moves only in Hold.
type Game struct {
	*level
	random *rand.Rand
	clock  float64
	at     point
	// heading is the camera's, and stride how far the player has walked.
	heading, stride float64
	spawn           point
	spawnHeading    float64
	lit             []point
	hits            int
	lastHit         float64
	fallen          bool
	events          Events
}

// New generates the level with this number, and puts the player at its start.
func New(world uint64) *Game {
	g := &Game{level: newLevel(world)}
	g.Respawn(0, 0)
	return g
}

// Respawn puts the player, unhurt, as it last rested. The two numbers seed the noise.
func (g *Game) Respawn(seed, run uint64) {
	g.random = rand.New(rand.NewPCG(seed, run))
	g.at, g.heading = g.spawn, g.spawnHeading
	g.hits, g.lastHit, g.clock, g.fallen, g.events = 0, -swingCycle, 0, false, Events{}
}

// dead holds from a death until Respawn.
func (g *Game) dead() bool { return g.fallen || g.hits >= mostHits }

// score counts the resting points reached.
func (g *Game) score() int { return len(g.lit) }

// Truth is the player's position and the camera's heading.
func (g *Game) Truth() (x, y, heading float64) { return g.at.x, g.at.y, g.heading }

// Events hands over what has happened since it was last called.
func (g *Game) Events() Events {
	e := g.events
	g.events = Events{}
	return e
}

// Mouse swings the camera.
func (g *Game) Mouse(counts int) {
	turn := float64(counts) * degreesPerCount * (1 + turnNoise*g.random.NormFloat64())
	g.heading = math.Remainder(g.heading+turn, 360)
}

// Hold lets time pass with a key down: w, a, s or d to walk. Any other does nothing.
func (g *Game) Hold(key string, seconds float64) {
	bearing, walking := keyBearings[key]
	var speed, sway, gust float64
	if walking {
		bearing += veerDegrees * g.random.NormFloat64()
		speed = pace * (1 + paceNoise*g.random.NormFloat64())
		sway, gust = swayDegrees*g.random.NormFloat64(), gustsOnSpans*g.random.NormFloat64()
	}
	from := g.at
	for ; seconds > 1e-9 && !g.dead(); seconds -= tick {
		dt := min(seconds, tick)
		g.clock += dt
		if walking {
			g.heading += sway * dt
			velocity := facing(g.heading + bearing).times(speed)
			if g.terrain.at(g.at).surface != grass {
				velocity = velocity.plus(facing(g.heading + bearing).right().times(gust))
			}
			g.events.Hindered = !g.shift(velocity.times(dt)) || g.events.Hindered
			g.stride += speed * dt
		}
		g.meet()
	}
	g.events.Walked = g.events.Walked || from.to(g.at) > 0.1
}

// shift moves the player by a short way, unless something solid is there.
func (g *Game) shift(by point) bool {
	next := g.at.plus(by)
	if g.solid(next.plus(by.times(playerGirth/math.Sqrt(by.dot(by))))) || g.fallen {
		return false
	}
	g.at = next
	if g.terrain.at(next).surface == chasm {
		g.fallen, g.events.Fell = true, true
	}
	return true
}

func (g *Game) solid(p point) bool {
	return g.terrain.at(p).surface == rock || slices.ContainsFunc(g.things, func(t thing) bool {
		d := t.at.minus(p)
		return d.dot(d) < t.girth*t.girth
	})
}

// meet lets beacons and sentinels act on the player.
func (g *Game) meet() {
	for _, t := range g.things {
		switch {
		case t.look == beacon && t.at.to(g.at) < restReach && !slices.Contains(g.lit, t.at):
			g.lit, g.hits, g.events.Rested = append(g.lit, t.at), 0, true
		case t.look == sentinel && t.at.to(g.at) < swingReach && g.swinging(t) && g.clock-g.lastHit > swingEnds:
			g.hits, g.lastHit, g.events.Hit = g.hits+1, g.clock, true
			g.events.Slain = g.hits >= mostHits
			for range 8 {
				g.shift(g.at.minus(t.at).times(0.1 / t.at.to(g.at)))
			}
		}
	}
	if g.events.Rested && !g.dead() {
		g.spawn, g.spawnHeading = g.at, g.heading
	}
}

func (g *Game) phase(t thing) float64 { return math.Mod(g.clock+t.phase, swingCycle) }
func (g *Game) raised(t thing) bool   { return g.phase(t) < swingEnds }
func (g *Game) swinging(t thing) bool { return g.raised(t) && g.phase(t) >= swingBegins }
