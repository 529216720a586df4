package sdk

import (
	"iter"
	"math"
)

const (
	// CellWidth is the width of a [Cell], in metres.
	CellWidth = 0.5
	// PatchWidth is the width of a [Patch], in cells.
	PatchWidth = 16
)

// Cell is a square of open ground, counted from the first spawn point.
type Cell struct{ X, Y int }

// CellAt is the cell that holds a position.
func CellAt(x, y float64) Cell {
	return Cell{int(math.Floor(x / CellWidth)), int(math.Floor(y / CellWidth))}
}

// Middle is the position of the cell's middle.
func (c Cell) Middle() (x, y float64) {
	return (float64(c.X) + 0.5) * CellWidth, (float64(c.Y) + 0.5) * CellWidth
}

// Cells yields the cells of a site's patches whose terrain is known. The site may be nil.
func Cells(s *Site) iter.Seq2[Cell, Terrain] {
	return func(yield func(Cell, Terrain) bool) {
		for _, p := range s.GetPatches() {
			for i, t := range p.Cells[:min(len(p.Cells), PatchWidth*PatchWidth)] {
				c := Cell{int(p.Column)*PatchWidth + i%PatchWidth, int(p.Row)*PatchWidth + i/PatchWidth}
				if t != 0 && !yield(c, Terrain(t)) {
					return
				}
			}
		}
	}
}

// Toward says where a position lies for a player: its bearing, from -180 to 180 degrees clockwise
// from where the player looks, and its distance.
func Toward(from *Pose, x, y float64) (bearing, distance float64) {
	dx, dy := x-float64(from.GetX()), y-float64(from.GetY())
	return math.Remainder(math.Atan2(dx, dy)*180/math.Pi-float64(from.GetHeading()), 360), math.Hypot(dx, dy)
}

// Along is the position at a bearing and a distance from a player. It undoes [Toward].
func Along(from *Pose, bearing, distance float64) (x, y float64) {
	sin, cos := math.Sincos((float64(from.GetHeading()) + bearing) * math.Pi / 180)
	return float64(from.GetX()) + distance*sin, float64(from.GetY()) + distance*cos
}
