package ridge

import "math"

type colour struct{ r, g, b float64 }

func (c colour) times(k float64) colour { return colour{c.r * k, c.g * k, c.b * k} }

func (c colour) mix(d colour, share float64) colour {
	return colour{c.r + (d.r-c.r)*share, c.g + (d.g-c.g)*share, c.b + (d.b-c.b)*share}
}

var (
	surfaces = [...]colour{grass: {88, 140, 68}, planks: {150, 100, 56}, sand: {206, 186, 136}, rock: {128, 126, 124}}
	cliff    = colour{92, 66, 84}
	mist     = colour{150, 170, 204}
	deep     = colour{58, 72, 116}
	zenith   = colour{96, 140, 210}
	peaks    = colour{104, 120, 164}
	cloak    = colour{24, 30, 40}
	enraged  = colour{255, 110, 0}
	flame    = colour{255, 244, 214}
	blood    = colour{160, 0, 0}
)

// look is how a sort of thing appears.
type look struct {
	name   string
	colour colour
	// girth is the radius that it blocks. Its picture is twice breadth wide.
	girth, breadth, height float64
	// covers says whether the picture has anything at a spot, in metres from its foot.
	covers func(x, y float64) bool
}

func tower(x, y float64) bool {
	window := math.Abs(x) < 0.1 && y > 2.2 && y < 2.7
	return !window && (math.Abs(x) < 0.42 && y < 3 || y >= 3 && (y < 3.3 || math.Mod(x+0.55, 0.44) < 0.22))
}

func obelisk(x, y float64) bool { return math.Abs(x) < min(0.34-0.05*y, 0.5*(3.6-y)) || y < 0.3 }

func tree(x, y float64) bool {
	return math.Abs(x) < 0.2 && y < 1 || y > 0.8 && math.Abs(x) < (3.6-y)*0.2+0.3*(1-math.Mod(y-0.8, 0.7)/0.7)-0.1
}

func arch(x, y float64) bool {
	ring := math.Hypot(x, y-2.7)
	return math.Abs(x) < 0.2 && y < 2.2 || y < 0.25 && math.Abs(x) < 0.4 || ring > 0.3 && ring < 0.65
}

// figure is someone 1.6 m tall in a hooded cloak, whose feet are so far apart in height.
func figure(x, y, step float64) bool {
	legs := y < 0.6 && math.Abs(math.Abs(x)-0.11) < 0.07 && y > step*math.Copysign(1, x)
	return legs || y >= 0.5 && y < 1.32 && math.Abs(x) < 0.36-0.14*y || math.Hypot(x, y-1.44) < 0.16
}

var (
	marks = []*look{
		{"red tower", colour{214, 30, 44}, 0.45, 0.55, 3.6, tower},
		{"yellow obelisk", colour{244, 220, 30}, 0.4, 0.42, 3.6, obelisk},
		{"pink tree", colour{250, 120, 190}, 0.3, 0.9, 3.6, tree},
		{"blue tower", colour{24, 60, 240}, 0.45, 0.55, 3.6, tower},
		{"lime ring", colour{130, 250, 20}, 0.4, 0.7, 3.4, arch},
		{"violet obelisk", colour{150, 40, 230}, 0.4, 0.42, 3.6, obelisk},
		{"teal tree", colour{0, 170, 140}, 0.3, 0.9, 3.6, tree},
	}
	beacon = &look{"beacon", colour{40, 230, 250}, 0.4, 0.55, 1.5, func(x, y float64) bool {
		return math.Hypot(x/0.55, (y-0.2)/0.3) < 1 || math.Hypot(x/0.42, (y-0.66)/0.24) < 1 ||
			math.Hypot(x/0.3, (y-1.04)/0.19) < 1 || math.Hypot(x/0.18, (y-1.35)/0.14) < 1
	}}
	sentinel = &look{"sentinel", colour{190, 20, 130}, 0.45, 0.6, 2.4, func(x, y float64) bool { return figure(x/1.5, y/1.5, 0) }}
)
