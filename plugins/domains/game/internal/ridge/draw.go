package ridge

import (
	"cmp"
	"image"
	"math"
	"slices"
)

// The camera follows the player, level, with a view 90 degrees wide.
const (
	cameraBehind = 6.0
	cameraHeight = 4.6
	// horizon is a share of the frame's height, from the top.
	horizon = 0.24
	// Haze sets in at hazeBegins metres from the camera, and hides all at farthest.
	hazeBegins = 28.0
	farthest   = 64.0
)

// canvas is a frame being drawn.
type canvas struct {
	*image.RGBA
	width, height  int
	focal, horizon float64
	// depth is how far ahead of the camera each pixel lies.
	depth      []float32
	eye, ahead point
}

func (c *canvas) set(x, y int, k colour, depth float64) {
	p := c.Pix[y*c.Stride+4*x:]
	p[0], p[1], p[2], p[3] = uint8(min(k.r, 255)), uint8(min(k.g, 255)), uint8(min(k.b, 255)), 255
	c.depth[y*c.width+x] = float32(depth)
}

func (c *canvas) row(height, depth float64) float64 {
	return c.horizon + c.focal*(cameraHeight-height)/depth
}

// Draw gives the frame, so many pixels wide and five eighths as high.
func (g *Game) Draw(width int) *image.RGBA {
	height := width * 5 / 8
	c := &canvas{
		RGBA: image.NewRGBA(image.Rect(0, 0, width, height)), width: width, height: height,
		focal: float64(width) / 2, horizon: horizon * float64(height), depth: make([]float32, width*height),
		ahead: facing(g.heading),
	}
	c.eye = g.at.minus(c.ahead.times(cameraBehind))
	for x := range width {
		across := (float64(x) + 0.5 - c.focal) / c.focal
		c.sky(x, across, g.heading)
		c.land(x, across, &g.terrain)
	}
	things := slices.Clone(g.things)
	slices.SortFunc(things, func(a, b thing) int { return cmp.Compare(b.at.dot(c.ahead), a.at.dot(c.ahead)) })
	for _, t := range things {
		g.drawThing(c, t)
	}
	step, sunk := 0.14*math.Sin(4*g.stride), 0.0
	if g.fallen {
		sunk = 1.1
	}
	c.sprite(g.at, cloak, 0.4, -sunk, 1.6-sunk, func(x, y float64) bool { return figure(x, y+sunk, step) })
	g.drawSigns(c)
	return c.RGBA
}

// sky fills a column with sky, far peaks and the mist of the chasm.
func (c *canvas) sky(x int, across, heading float64) {
	round := facing(heading + math.Atan(across)*180/math.Pi)
	slant := math.Hypot(1, across) * c.focal
	near := slant * (0.15*noise(round.times(4), 1) + 0.04*noise(round.times(17), 2) - 0.03)
	far := slant * (0.16*noise(round.times(6), 3) + 0.05*noise(round.times(23), 4) + 0.02)
	for y := range c.height {
		var k colour
		switch up := c.horizon - float64(y); {
		case up < 0:
			k = mist.mix(deep, min(-up/(0.6*float64(c.height)), 1))
		case up < near:
			k = mist.mix(peaks.times(0.85), min(up/(0.06*slant), 1))
		case up < far:
			k = mist.mix(peaks, min(0.6*up/(0.08*slant), 0.6))
		default:
			k = mist.times(1.22).mix(zenith, up/c.horizon)
		}
		c.set(x, y, k, math.Inf(1))
	}
}

// land draws a column of the terrain, from far to near.
func (c *canvas) land(x int, across float64, t *terrain) {
	ray := c.ahead.plus(c.ahead.right().times(across))
	nearer := func(depth float64) float64 { return depth - max(0.06, depth*0.009) }
	for depth := farthest; depth > 1.5; depth = nearer(depth) {
		here := t.at(c.eye.plus(ray.times(depth)))
		if here.surface == chasm {
			continue
		}
		next := t.at(c.eye.plus(ray.times(nearer(depth))))
		top, haze, light := standing(here, depth), hazeAt(depth), float64(here.light)/128
		k := surfaces[here.surface].times(light).mix(mist, haze)
		from, to := c.row(top, depth), c.row(top, nearer(depth))
		for y := max(int(from), 0); y <= min(int(to), c.height-1); y++ {
			c.set(x, y, k, depth)
		}
		foot := -float64(here.depth) / 10
		if next.surface != chasm && next.depth >= here.depth {
			foot = standing(next, nearer(depth))
		}
		for y := int(to) + 1; foot < top && y <= min(int(c.row(foot, nearer(depth))), c.height-1); y++ {
			face := k.times(0.72)
			if below := (float64(y)-c.horizon)*depth/c.focal - cameraHeight; below > 0.1 && (here.depth > 10 || below > 0.2) {
				strata := 0.9 + 0.2*hash(int(below*1.5+light*3), 0, 0)
				face = cliff.times(light*light*strata).mix(mist, haze).mix(c.at(x, y), min(below/14, 1))
			}
			c.set(x, y, face, depth)
		}
	}
}

func (c *canvas) at(x, y int) colour {
	p := c.Pix[y*c.Stride+4*x:]
	return colour{float64(p[0]), float64(p[1]), float64(p[2])}
}

// standing is a tile's height as drawn. What lies behind the player is cut low, to keep it in view.
func standing(t tile, depth float64) float64 {
	return float64(t.top) / 10 * min(max((depth-cameraBehind+1)/2, 0.15), 1)
}

func hazeAt(depth float64) float64 { return min(max((depth-hazeBegins)/(farthest-hazeBegins), 0), 1) }

func (g *Game) drawThing(c *canvas, t thing) {
	if t.at.minus(g.at).dot(c.ahead) < -0.8 {
		return
	}
	k := t.colour
	if t.look == sentinel {
		// The blade runs from its hand to this tip.
		hand, tip := point{0.45, 1.4}, point{0.4 + 0.25*g.phase(t), 0.05}
		if g.swinging(t) {
			swept := (g.phase(t) - swingBegins) / (swingEnds - swingBegins)
			hand, tip = point{0, 1.4}, point{math.Copysign(swingReach, 0.5-swept), 1.1}
		} else if g.raised(t) {
			tip = point{1.9 - g.phase(t), 2.6 + 0.8*g.phase(t)}
		}
		if g.raised(t) {
			k = enraged
		}
		c.sprite(t.at, flame, swingReach, 0, 3.7, func(x, y float64) bool { return span{from: hand, to: tip}.distance(point{x, y}) < 0.07 })
	}
	c.sprite(t.at, k, t.breadth, 0, t.height, t.covers)
	if slices.Contains(g.lit, t.at) {
		c.sprite(t.at, flame, 0.3, 1.5, 2.5, func(x, y float64) bool { return math.Abs(x) < 1.1*(y-1.5)*(2.5-y)*(3.1-y) })
	}
}

// sprite draws an upright picture, lit from the left.
func (c *canvas) sprite(at point, k colour, breadth, low, high float64, covers func(x, y float64) bool) {
	depth := at.minus(c.eye).dot(c.ahead)
	if depth > farthest {
		return
	}
	scale := c.focal / depth
	middle, foot := c.focal+at.minus(c.eye).dot(c.ahead.right())*scale, c.row(0, depth)
	for x := max(int(middle-breadth*scale), 0); x <= min(int(middle+breadth*scale), c.width-1); x++ {
		across := (float64(x) + 0.5 - middle) / scale
		lit := k.times(0.94-0.14*across/breadth).mix(mist, hazeAt(depth))
		for y := max(int(foot-high*scale), 0); y <= min(int(foot-low*scale), c.height-1); y++ {
			up := (foot - float64(y) - 0.5) / scale
			if up >= low && float64(c.depth[y*c.width+x]) > depth-0.3 && covers(across, up) {
				c.set(x, y, lit, depth+0.3)
			}
		}
	}
}

// drawSigns shows health at the top left, resting points at the top right and, between them, a
// banner for the events not yet taken. A death reddens all else.
func (g *Game) drawSigns(c *canvas) {
	size := max(c.width/50, 1)
	pip := func(left int, k colour, full bool) {
		if !full {
			k = peaks.times(0.6)
		}
		for i := range size * size {
			c.set(left+i%size, size/2+i/size, k, 0)
		}
	}
	for i := range mostHits {
		pip(size/2+i*size*3/2, blood, i >= g.hits)
	}
	for i := range rests {
		pip(c.width-(rests-i)*size*3/2, flame, i < g.score())
	}
	for i := 0; g.dead() && i < c.width*c.height; i++ {
		c.set(i%c.width, i/c.width, c.at(i%c.width, i/c.width).mix(blood, 0.4), 0)
	}
	var banner colour
	switch e := g.events; {
	case g.fallen:
	case g.dead():
		banner = blood
	case e.Rested:
		banner = flame
	case e.Hit:
		banner = enraged
	default:
		return
	}
	for i := range c.width / 2 * (c.height / 20) {
		c.set(c.width/4+i%(c.width/2), i/(c.width/2), banner, 0)
	}
}
