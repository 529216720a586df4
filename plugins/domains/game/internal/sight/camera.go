// Package sight works out cues from a game's frames: what colours show of the ground and of
// landmarks, what two frames show of a move and of the walls around, and signs such as a death.
// All that it knows of a game is data from the playbook.
package sight

import (
	"fmt"
	"image"
	"math"
	"strconv"
)

// Area is a part of the frame: its left, top, right and bottom, as shares of the frame's size.
type Area [4]float64

func (a Area) in(frame image.Rectangle) image.Rectangle {
	at := func(share float64, size int) int { return int(math.Round(share * float64(size))) }
	return image.Rect(at(a[0], frame.Dx()), at(a[1], frame.Dy()), at(a[2], frame.Dx()), at(a[3], frame.Dy())).Intersect(frame)
}

// Camera is a level camera that looks the way the player does.
type Camera struct {
	// FOV is how many degrees wide the frame is.
	FOV float64 `json:"fov"`
	// Horizon is the share of the frame that lies above the camera's own height.
	Horizon float64 `json:"horizon"`
	// Height is above the ground, and Behind is behind the player, in metres.
	Height float64 `json:"height"`
	Behind float64 `json:"behind"`
	// Covers are parts of the frame that don't show the world: a status bar, a weapon.
	Covers []Area `json:"covers"`
}

// lens is a camera for frames of one size, in pixels.
type lens struct {
	Camera
	width, height          int
	middle, focal, horizon float64
	covered                []bool
}

func (c Camera) lens(width, height int) *lens {
	l := &lens{
		Camera: c, width: width, height: height, middle: float64(width) / 2, horizon: c.Horizon * float64(height),
		focal: float64(width) / 2 / math.Tan(radians(c.FOV)/2), covered: make([]bool, width*height),
	}
	for _, a := range c.Covers {
		r := a.in(image.Rect(0, 0, width, height))
		for i := range r.Dx() * r.Dy() {
			l.covered[(r.Min.Y+i/r.Dx())*width+r.Min.X+i%r.Dx()] = true
		}
	}
	return l
}

// pixel is where a spot on the ground shows, if it does.
func (l *lens) pixel(right, ahead float64) (x, y int, shown bool) {
	depth := ahead + l.Behind
	if depth <= 0 {
		return 0, 0, false
	}
	x, y = int(math.Floor(l.middle+l.focal*right/depth)), int(l.horizon+l.focal*l.Height/depth)
	return x, y, x >= 0 && x < l.width && y < l.height && !l.covered[y*l.width+x]
}

// spot is the spot on the ground that shows at a position below the horizon.
func (l *lens) spot(x, y float64) (right, ahead float64) {
	depth := l.focal * l.Height / (y - l.horizon)
	return (x - l.middle) * depth / l.focal, depth - l.Behind
}

func radians(degrees float64) float64 { return degrees * math.Pi / 180 }
func degrees(radians float64) float64 { return radians * 180 / math.Pi }

// Colour is red, green and blue. In JSON it is "#rrggbb".
type Colour [3]uint8

// UnmarshalText reads "#rrggbb".
func (c *Colour) UnmarshalText(text []byte) error {
	if len(text) == 7 && text[0] == '#' {
		if n, err := strconv.ParseUint(string(text[1:]), 16, 24); err == nil {
			*c = Colour{uint8(n >> 16), uint8(n >> 8), uint8(n)}
			return nil
		}
	}
	return fmt.Errorf(`%q is no colour; write one as "#rrggbb", with the quotes`, text)
}
