package ridge

import "math"

type surface uint8

const (
	chasm surface = iota
	grass
	planks
	sand
	rock
)

// tile is a column of the terrain.
type tile struct {
	surface surface
	// light is its brightness, where 128 is its surface's own.
	light uint8
	// top is a rock's height, and depth how far the column reaches below the ground, in decimetres.
	top, depth uint8
}

type terrain struct {
	corner        point
	columns, rows int
	tiles         []tile
}

func (t *terrain) at(p point) tile {
	x, y := (p.x-t.corner.x)/grain, (p.y-t.corner.y)/grain
	if x < 0 || y < 0 || int(x) >= t.columns || int(y) >= t.rows {
		return tile{}
	}
	return t.tiles[int(y)*t.columns+int(x)]
}

// paint visits the tiles within reach of a position.
func (t *terrain) paint(around point, reach float64, visit func(point, *tile)) {
	x0, y0, n := int((around.x-reach-t.corner.x)/grain), int((around.y-reach-t.corner.y)/grain), int(2*reach/grain)
	for y := max(y0, 0); y <= min(y0+n, t.rows-1); y++ {
		for x := max(x0, 0); x <= min(x0+n, t.columns-1); x++ {
			visit(t.corner.plus(point{float64(x) + 0.5, float64(y) + 0.5}.times(grain)), &t.tiles[y*t.columns+x])
		}
	}
}

// raise turns the layout into tiles.
func (l *level) raise(salt uint64) {
	const margin = 20
	var low, high point
	for _, m := range l.mesas {
		low = point{min(low.x, m.middle.x), min(low.y, m.middle.y)}
		high = point{max(high.x, m.middle.x), max(high.y, m.middle.y)}
	}
	l.corner = low.minus(point{margin, margin})
	l.columns, l.rows = int((high.x-low.x+2*margin)/grain), int((high.y-low.y+2*margin)/grain)
	l.tiles = make([]tile, l.columns*l.rows)
	mottle := func(p point) uint8 { return uint8(104 + 30*noise(p.times(0.6), salt) + 20*noise(p.times(3.5), salt)) }
	for _, m := range l.mesas {
		l.paint(m.middle, m.radius+1, func(p point, t *tile) {
			if p.to(m.middle) < m.radius+1.4*(noise(p.times(0.45), salt+1)-0.5) {
				*t = tile{surface: grass, light: mottle(p), depth: 140}
			}
		})
	}
	for _, s := range l.spans {
		length := s.from.to(s.to)
		l.paint(s.middle(), length/2+3, func(p point, t *tile) {
			along, across := s.local(p)
			switch beyond := across*s.side - s.width/2; {
			case along < 0 || along > length:
			case math.Abs(across) < s.width/2 && s.side != 0:
				*t = tile{surface: sand, light: mottle(p), depth: 140}
			case math.Abs(across) < s.width/2:
				board := uint8(108 + 40*hash(int(along/0.5), 0, salt))
				if math.Mod(along, 0.5) < grain {
					board = 92
				}
				*t = tile{surface: planks, light: board, depth: max(t.depth, 3)}
			case t.surface == chasm && beyond > 0 && beyond < 1.4:
				*t = tile{surface: rock, light: mottle(p), top: uint8(8 + 14*noise(p.times(0.9), salt)), depth: 140}
			}
		})
	}
	for _, b := range l.boulders {
		l.paint(b.middle, b.radius+1, func(p point, t *tile) {
			if d := p.to(b.middle) / (b.radius * (0.85 + 0.3*noise(p.times(1.5), salt))); d < 1 {
				sunny := 22 * p.minus(b.middle).dot(point{-0.7, -0.7}) / b.radius
				*t = tile{surface: rock, light: uint8(float64(mottle(p)) + sunny), top: uint8(3 + 9*b.radius*math.Sqrt(1-d*d)), depth: 140}
			}
		})
	}
	for _, thing := range l.things {
		l.paint(thing.at, 1, func(p point, t *tile) {
			if p.to(thing.at) < thing.girth+0.25 {
				t.light -= t.light / 4
			}
		})
	}
}

// hash is a number from 0 to 1 for a lattice point.
func hash(x, y int, salt uint64) float64 {
	h := uint64(x)*0x9E3779B97F4A7C15 + uint64(y)*0xC2B2AE3D27D4EB4F + (salt+1)*0x165667B19E3779F9
	h = (h ^ h>>32) * 0xD6E8FEB86659FD93
	return float64((h^h>>32)&0xFFFF) / 0xFFFF
}

// noise varies smoothly from 0 to 1, over about a unit.
func noise(p point, salt uint64) float64 {
	x, y := math.Floor(p.x), math.Floor(p.y)
	u, v, i, j := p.x-x, p.y-y, int(x), int(y)
	u, v = u*u*(3-2*u), v*v*(3-2*v)
	return (hash(i, j, salt)*(1-u)+hash(i+1, j, salt)*u)*(1-v) + (hash(i, j+1, salt)*(1-u)+hash(i+1, j+1, salt)*u)*v
}
