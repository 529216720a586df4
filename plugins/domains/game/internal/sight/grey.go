package sight

import (
	"image"
	"math"
)

const (
	// greyWidth is about how wide frames are made before they are compared.
	greyWidth = 160
	// Lighting and contrast are evened out over broadReach pixels, though faint texture stays faint.
	broadReach, faint = 7, 0.03
	// softness is how much of a slight blur is mixed in, against aliasing.
	softness = 0.2
)

// grey is a small frame with its broad lighting taken out, which leaves the texture.
type grey struct {
	*lens
	pixels []float32
}

func (c Camera) grey(frame *image.RGBA) grey {
	n := max(frame.Rect.Dx()/greyWidth, 1)
	g := grey{lens: c.lens(frame.Rect.Dx()/n, frame.Rect.Dy()/n)}
	light := make([]float32, g.width*g.height)
	for i := range light {
		sum := 0.0
		for j := range n * n {
			sum += brightness(frame.Pix[frame.PixOffset(i%g.width*n+j%n, i/g.width*n+j/n):])
		}
		light[i] = float32(math.Log(8 + sum/float64(n*n)))
	}
	g.pixels = g.blur(light, 1)
	power := make([]float32, len(light))
	for i, broad := range g.blur(light, broadReach) {
		g.pixels[i] = g.pixels[i]*softness + light[i]*(1-softness) - broad
		power[i] = g.pixels[i] * g.pixels[i]
	}
	for i, around := range g.blur(power, broadReach) {
		g.pixels[i] /= faint + float32(math.Sqrt(float64(around)))
		if g.covered[i] {
			g.pixels[i] = 0
		}
	}
	return g
}

// blur gives the mean of the uncovered pixels within reach of each.
func (g grey) blur(pixels []float32, reach int) []float32 {
	for _, step := range [][2]int{{1, 0}, {0, 1}} {
		out := make([]float32, len(pixels))
		for i := range pixels {
			sum, n := pixels[i]/100, float32(0.01)
			for d := -reach; d <= reach; d++ {
				if x, y := i%g.width+d*step[0], i/g.width+d*step[1]; x >= 0 && x < g.width && y >= 0 && y < g.height && !g.covered[y*g.width+x] {
					sum, n = sum+pixels[y*g.width+x], n+1
				}
			}
			out[i] = sum / n
		}
		pixels = out
	}
	return pixels
}

// at is the value at a position, where a pixel's middle is half way across it.
// It is zero where the world doesn't show.
func (g *grey) at(x, y float32) float32 {
	x, y = x-0.5, y-0.5
	i, j := int(x), int(y)
	if x < 0 || y < 0 || i+1 >= g.width || j+1 >= g.height {
		return 0
	}
	k, u, v := j*g.width+i, x-float32(i), y-float32(j)
	above := g.pixels[k] + (g.pixels[k+1]-g.pixels[k])*u
	below := g.pixels[k+g.width] + (g.pixels[k+g.width+1]-g.pixels[k+g.width])*u
	return above + (below-above)*v
}
