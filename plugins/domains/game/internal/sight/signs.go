package sight

import (
	"image"
	"math"
)

// Sign is how something shows on the screen: every one of its swatches matches.
type Sign []Swatch

// Swatch is an area whose mean colour is near to one given.
type Swatch struct {
	Area   Area   `json:"area"`
	Colour Colour `json:"colour"`
	// Within is how far each of red, green and blue may be off, out of 255.
	Within float64 `json:"within"`
}

// Shows reports whether a frame shows the sign. One with no swatches never shows.
func (s Sign) Shows(frame *image.RGBA) bool {
	for _, w := range s {
		r := w.Area.in(frame.Rect)
		var sum [3]float64
		for i := range r.Dx() * r.Dy() {
			p := frame.RGBAAt(r.Min.X+i%r.Dx(), r.Min.Y+i/r.Dx())
			sum[0], sum[1], sum[2] = sum[0]+float64(p.R), sum[1]+float64(p.G), sum[2]+float64(p.B)
		}
		for i, want := range w.Colour {
			if r.Empty() || math.Abs(sum[i]/float64(r.Dx()*r.Dy())-float64(want)) > w.Within {
				return false
			}
		}
	}
	return len(s) > 0
}

// Change is the share of the world's pixels that differ plainly between two frames.
func (c Camera) Change(before, after *image.RGBA) float64 {
	if before.Rect != after.Rect {
		return 1
	}
	l := c.lens(after.Rect.Dx(), after.Rect.Dy())
	changed, all := 0, 1
	for i := 0; i < len(l.covered); i += 3 {
		if !l.covered[i] {
			if all++; math.Abs(brightness(before.Pix[4*i:])-brightness(after.Pix[4*i:])) > 4 {
				changed++
			}
		}
	}
	return float64(changed) / float64(all)
}

func brightness(p []uint8) float64 {
	return 0.3*float64(p[0]) + 0.55*float64(p[1]) + 0.15*float64(p[2])
}
