package grid

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
)

// mostPlaces bounds the boxes that a change is shown in.
const mostPlaces = 8

// Spell gives a digit for each cell.
func Spell(cells []byte) string {
	spelt := make([]byte, len(cells))
	for i, cell := range cells {
		spelt[i] = Digits[cell]
	}
	return string(spelt)
}

// Text shows the cells of a part of the grid under a ruler. Equal rows that follow one another share a line.
func (g *Grid) Text(part image.Rectangle) string {
	ruler := []byte(strings.Repeat(" ", part.Dx()+3))
	for x := part.Min.X; x < part.Max.X; x++ {
		if at := x - part.Min.X; at == 0 || x%8 == 0 && at > 3 {
			copy(ruler[at:], fmt.Sprint(x))
		}
	}
	lines := []string{fmt.Sprintf("%-7s %s", "y \\ x", bytes.TrimRight(ruler, " "))}
	row := func(y int) []byte { return g.Row(y)[part.Min.X:part.Max.X] }
	for y := part.Min.Y; y < part.Max.Y; y++ {
		first, label := y, fmt.Sprint(y)
		for y+1 < part.Max.Y && bytes.Equal(row(y+1), row(first)) {
			y++
			label = fmt.Sprint(first, "-", y)
		}
		lines = append(lines, fmt.Sprintf("%-7s %s", label, Spell(row(first))))
	}
	return strings.Join(lines, "\n")
}

// Bounds is the whole grid.
func (g *Grid) Bounds() image.Rectangle { return image.Rect(0, 0, g.Width, g.Height) }

// Changes gives a box around each place where the cells differ from an earlier grid's, in reading order.
// Changes with at most one cell between them are one place. If that makes more than mostPlaces, then so
// are those further apart.
func (g *Grid) Changes(before *Grid) (places []image.Rectangle) {
	if before.Bounds() != g.Bounds() {
		return []image.Rectangle{g.Bounds()}
	}
	for i, cell := range g.Cells {
		if cell != before.Cells[i] {
			x, y := i%g.Width, i/g.Width
			places = gather(places, image.Rect(x, y, x+1, y+1), 1)
		}
	}
	for gap := 2; len(places) > mostPlaces; gap *= 2 {
		var fewer []image.Rectangle
		for _, place := range places {
			fewer = gather(fewer, place, gap)
		}
		places = fewer
	}
	slices.SortFunc(places, func(a, b image.Rectangle) int { return cmp.Or(a.Min.Y-b.Min.Y, a.Min.X-b.Min.X) })
	return places
}

// gather adds a box to some others, and makes one of those that have no more than a gap between them.
func gather(boxes []image.Rectangle, box image.Rectangle, gap int) []image.Rectangle {
	for {
		near := slices.IndexFunc(boxes, box.Inset(-gap-1).Overlaps)
		if near < 0 {
			return append(boxes, box)
		}
		box = box.Union(boxes[near])
		boxes = slices.Delete(boxes, near, near+1)
	}
}

// PNG draws the grid as large as fits in a square of so many pixels a side, or else with a pixel for each cell.
func (g *Grid) PNG(side int) []byte {
	var palette color.Palette
	for i := 0; i < len(g.palette); i += 3 {
		palette = append(palette, color.RGBA{g.palette[i], g.palette[i+1], g.palette[i+2], 255})
	}
	scale := max(side/max(g.Width, g.Height), 1)
	picture := image.NewPaletted(image.Rect(0, 0, g.Width*scale, g.Height*scale), palette)
	for i := range picture.Pix {
		picture.Pix[i] = g.Row(i / picture.Stride / scale)[i%picture.Stride/scale]
	}
	var data bytes.Buffer
	_ = png.Encode(&data, picture) // A decoded grid always makes a sound picture.
	return data.Bytes()
}
