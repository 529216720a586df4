package sight

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

var firstPerson = Camera{FOV: 90, Horizon: 0.5, Height: 1.5}

// The hall has walls at these x, and one ahead at this y.
const hallLeft, hallRight, hallEnd = -3.0, 2.0, 8.0

func toWall(x, y, across float64) (depth float64) {
	side := hallRight
	if across < 0 {
		side = hallLeft
	}
	return min(hallEnd-y, math.Abs((side-x)/across))
}

// hall draws it, in speckled tiles, from a position.
func hall(x, y float64) *image.RGBA {
	frame := image.NewRGBA(image.Rect(0, 0, 320, 200))
	for i := range 320 * 200 {
		across, down := (float64(i%320)-159.5)/160, (float64(i/320)-99.5)/160
		depth := min(toWall(x, y, across), 1.5/math.Abs(down)) * 0.9999
		tile := func(v float64) uint64 { return uint64(int64(math.Floor(v / 0.23))) }
		h := tile(x+across*depth)*0x9E3779B97F4A7C15 + tile(y+depth)*0xC2B2AE3D27D4EB4F + tile(down*depth)*0x165667B19E3779F9
		frame.Set(i%320, i/320, color.Gray{uint8(60 + (h^h>>31)*0xD6E8FEB86659FD93>>57)})
	}
	return frame
}

func TestParallaxGivesTheMoveAndTheWalls(t *testing.T) {
	for name, c := range map[string]struct{ fromY, x, y, meant float64 }{
		"a free step":           {0, 0, 2, 2},
		"stopped by a wall":     {7.2, 0, 7.5, 3},
		"deflected to the left": {1, -0.87, 2.5, 2},
	} {
		shown, lines := firstPerson.Parallax(hall(0, c.fromY), hall(c.x, c.y), &sdk.Motion{Ahead: float32(c.meant)})
		if math.Hypot(float64(shown.GetRight())-c.x, float64(shown.GetAhead())-c.y+c.fromY) > 0.5 {
			t.Errorf("%s: shown %v", name, shown)
		}
		right := 0
		for _, l := range lines {
			across := math.Tan(radians(float64(l.Bearing)))
			if want := toWall(c.x, c.y, across) * math.Hypot(1, across); l.End == sdk.TerrainWall && math.Abs(float64(l.Clear)-want) < 0.3+0.2*want {
				right++
			}
		}
		if right < 25 || right < len(lines)*8/10 {
			t.Errorf("%s: %d of %d sightlines end at the wall", name, right, len(lines))
		}
	}
}

func TestBlankFramesShowNoMove(t *testing.T) {
	for _, size := range []image.Rectangle{image.Rect(0, 0, 320, 200), image.Rect(0, 0, 3, 2)} {
		blank := image.NewRGBA(size)
		if shown, lines := firstPerson.Parallax(blank, blank, &sdk.Motion{Ahead: 2}); shown != nil || lines != nil {
			t.Errorf("%v: shown %v, with %d sightlines", size, shown, len(lines))
		}
	}
}
