package ridge

import (
	"math"
	"math/rand/v2"
)

// rests is how many resting points a level has.
const rests = 3

const (
	// mesasPerRest is how many mesas lie on the way to each resting point, its own included.
	mesasPerRest = 4
	// grain is the width of a tile, in metres.
	grain = 0.125
)

// point is a position in metres. The player first stands at zero and looks along y.
type point struct{ x, y float64 }

func (p point) plus(q point) point    { return point{p.x + q.x, p.y + q.y} }
func (p point) minus(q point) point   { return point{p.x - q.x, p.y - q.y} }
func (p point) times(k float64) point { return point{p.x * k, p.y * k} }
func (p point) dot(q point) float64   { return p.x*q.x + p.y*q.y }
func (p point) to(q point) float64    { return math.Hypot(p.x-q.x, p.y-q.y) }
func (p point) right() point          { return point{p.y, -p.x} }

// facing is the unit vector at so many degrees clockwise from the y axis.
func facing(degrees float64) point {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return point{sin, cos}
}

type mesa struct {
	middle point
	radius float64
}

// span is a straight way between mesas: a bridge or, with rock along one side, a ledge.
type span struct {
	from, to point
	width    float64
	// side is 1 or -1 for a ledge with rock to its right or left, and 0 for a bridge.
	side float64
}

// thing stands on the ground.
type thing struct {
	*look
	at point
	// phase is where in its swing a sentinel starts, in seconds.
	phase float64
}

// level is a chain of mesas over a chasm, with dead ends off it.
type level struct {
	mesas    []mesa
	spans    []span
	boulders []mesa
	things   []thing
	terrain
}

type builder struct {
	*level
	random *rand.Rand
	// clear lists spots that nothing may be put on.
	clear []mesa
	marks int
}

func (b *builder) between(low, high float64) float64 { return low + (high-low)*b.random.Float64() }

func newLevel(world uint64) *level {
	random := rand.New(rand.NewPCG(world, 0))
	for {
		b := &builder{level: &level{}, random: random, clear: []mesa{{radius: 2}}, marks: random.IntN(len(marks))}
		if b.chain() {
			b.furnish()
			b.raise(random.Uint64())
			return b.level
		}
	}
}

// chain lays out the mesas, and reports whether they all found room.
func (b *builder) chain() bool {
	b.mesas = []mesa{{radius: 6}}
	heading := b.between(-180, 180)
	for i := 1; i <= rests*mesasPerRest; i++ {
		heading += b.between(-75, 75)
		if !b.branch(b.mesas[i-1], heading, b.between(5.5, 8)) {
			return false
		}
		way, here := b.spans[i-1], b.mesas[i]
		along := facing(heading)
		switch i % mesasPerRest {
		case 0:
			b.put(beacon, here.middle.plus(facing(b.between(0, 360)).times(1.5)), 2.5)
		case mesasPerRest - 1:
			b.put(sentinel, way.to.plus(along.times(0.6)).plus(along.right().times(math.Copysign(1.7, b.between(-1, 1)))), 3.5)
		}
	}
	for _, from := range b.mesas[:rests*mesasPerRest] {
		switch luck := b.random.Float64(); {
		case luck < 0.45:
			b.branch(from, b.between(0, 360), b.between(4, 6))
		case luck < 0.75:
			b.branch(from, b.between(0, 360), 0)
		}
	}
	return true
}

// branch adds a span and the mesa at its end, if there is room. With no radius, the span is a
// bridge that ends in the air.
func (b *builder) branch(from mesa, heading, radius float64) bool {
	along, gap := facing(heading), b.between(4.5, 8)
	next := mesa{from.middle.plus(along.times(from.radius + gap + radius)), radius}
	way := span{
		from:  from.middle.plus(along.times(from.radius - 1.5)),
		to:    next.middle.minus(along.times(max(radius-1.5, 0))),
		width: b.between(1.9, 2.4),
	}
	for _, m := range b.mesas {
		if m != from && (m.middle.to(next.middle) < m.radius+radius+5 || way.distance(m.middle) < m.radius+4) {
			return false
		}
	}
	for _, s := range b.spans {
		if s.distance(next.middle) < radius+4 || s.distance(way.from) < 5.5 {
			return false
		}
	}
	for _, t := range b.things {
		if t.at.to(way.from) < 3.5 {
			return false
		}
	}
	if radius > 0 {
		if b.mesas = append(b.mesas, next); b.random.IntN(3) == 0 {
			way.side = math.Copysign(1, b.between(-1, 1))
		}
	}
	b.spans = append(b.spans, way)
	b.clear = append(b.clear, mesa{way.from, 2.2}, mesa{way.to, 2.2})
	return true
}

// furnish puts two landmarks and some boulders on each mesa, where there is room.
func (b *builder) furnish() {
	for _, m := range b.mesas {
		for range 2 {
			if at, ok := b.room(m, 0.6); ok {
				b.put(marks[b.marks%len(marks)], at, 2)
				b.marks++
			}
		}
		for range 3 {
			radius := b.between(0.6, 1.2)
			if at, ok := b.room(m, radius); ok {
				b.boulders, b.clear = append(b.boulders, mesa{at, radius}), append(b.clear, mesa{at, radius + 1.6})
			}
		}
	}
}

func (b *builder) room(m mesa, radius float64) (point, bool) {
tries:
	for range 20 {
		at := m.middle.plus(facing(b.between(0, 360)).times(b.between(1, m.radius-1.6)))
		for _, c := range b.clear {
			if c.middle.to(at) < c.radius+radius {
				continue tries
			}
		}
		return at, true
	}
	return point{}, false
}

func (b *builder) put(l *look, at point, room float64) {
	b.things = append(b.things, thing{l, at, b.between(0, swingCycle)})
	b.clear = append(b.clear, mesa{at, room})
}

// local says how far along a span a position lies, and how far to its right.
func (s span) local(p point) (along, across float64) {
	direction := s.to.minus(s.from).times(1 / s.from.to(s.to))
	return p.minus(s.from).dot(direction), p.minus(s.from).dot(direction.right())
}

func (s span) distance(p point) float64 {
	along, across := s.local(p)
	return math.Hypot(along-min(max(along, 0), s.from.to(s.to)), across)
}

func (s span) middle() point { return s.from.plus(s.to).times(0.5) }
