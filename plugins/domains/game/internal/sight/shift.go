package sight

import (
	"image"
	"math"
)

// Shift says how far the camera has turned to the right between two frames, as a share of the
// frame's width up to a quarter, and how alike they are at that, from 0 to 1. It needs no FOV.
func (c Camera) Shift(before, after *image.RGBA) (shift, likeness float64) {
	if before.Rect != after.Rect {
		return 0, 0
	}
	a, b := c.grey(before), c.grey(after)
	// Level bands look the same whichever way the camera faces, so only changes across count.
	for _, g := range []grey{a, b} {
		for i := range g.pixels {
			if next := i + 2; next%g.width < 2 || g.covered[i] || g.covered[next] {
				g.pixels[i] = 0
			} else {
				g.pixels[i] -= g.pixels[next]
			}
		}
	}
	rows := a.height
	if c.Behind > 0 {
		// A camera that swings round the player moves, and only far things show the turn alone.
		rows = int(a.horizon)
	}
	for by := -float32(a.width) / 4; by <= float32(a.width)/4; by += 0.5 {
		var both, first, second float32
		for y := range rows {
			for x := a.width * 3 / 8; x < a.width*5/8; x++ {
				was, is := a.at(float32(x)+by/2, float32(y)+0.5), b.at(float32(x)-by/2, float32(y)+0.5)
				if was != 0 && is != 0 {
					both, first, second = both+was*is, first+was*was, second+is*is
				}
			}
		}
		if alike := float64(both) / math.Sqrt(float64(first)*float64(second)+1); alike > likeness {
			shift, likeness = float64(by)/float64(a.width), alike
		}
	}
	return shift, likeness
}
