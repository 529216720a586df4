// Package grid reads the contract's grids, and shows them as text and as pictures.
package grid

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	pb "github.com/cairn/cairn/proto/cairn/v1"
)

const (
	longestSide = 256
	// Digits spells each colour's number with one character.
	Digits = "0123456789abcdefghijklmnopqrstuvwxyz"
)

// Grid is one whose cells can be read.
type Grid struct {
	Width, Height int
	// Cells holds the colours' numbers, row by row.
	Cells   []byte
	palette []byte
}

// inflaters are kept, since making one costs more than reading a grid.
var inflaters sync.Pool

// Decode reads a grid, or says how it breaks the contract.
func Decode(g *pb.Grid) (*Grid, error) {
	width, height, colors := int(g.GetWidth()), int(g.GetHeight()), len(g.GetPalette())/3
	if min(width, height) < 1 || max(width, height) > longestSide {
		return nil, fmt.Errorf("its grid is %d by %d, and a side must be 1 to %d", width, height, longestSide)
	}
	if colors < 1 || colors > len(Digits) || len(g.Palette)%3 != 0 {
		return nil, fmt.Errorf("its grid's palette has %d bytes, and must have 3 for each of 1 to %d colours", len(g.Palette), len(Digits))
	}
	cells, err := inflate(g.Cells, width*height)
	if err != nil {
		return nil, fmt.Errorf("its grid's cells are not %d bytes compressed with zlib: %w", width*height, err)
	}
	if top := int(slices.Max(cells)); top >= colors {
		return nil, fmt.Errorf("its grid has a cell of colour %d, and a palette of %d", top, colors)
	}
	return &Grid{Width: width, Height: height, Cells: cells, palette: g.Palette}, nil
}

func inflate(data []byte, size int) (cells []byte, err error) {
	reader, kept := inflaters.Get().(io.ReadCloser)
	if kept {
		err = reader.(zlib.Resetter).Reset(bytes.NewReader(data), nil)
	} else {
		reader, err = zlib.NewReader(bytes.NewReader(data))
	}
	if err != nil {
		return nil, err
	}
	defer inflaters.Put(reader)
	cells = make([]byte, size)
	if _, err := io.ReadFull(reader, cells); err != nil {
		return nil, err
	}
	if n, err := reader.Read(make([]byte, 1)); n > 0 {
		return nil, errors.New("there are more")
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return cells, nil
}

// Last is how a board stands. It is nil if there is no board, or its grid can't be read.
func Last(b *pb.Board) *Grid {
	grids := b.GetGrids()
	if len(grids) == 0 {
		return nil
	}
	g, _ := Decode(grids[len(grids)-1])
	return g
}

// Row gives the cells at one y.
func (g *Grid) Row(y int) []byte { return g.Cells[y*g.Width : (y+1)*g.Width] }

// Has reports whether there is such a cell.
func (g *Grid) Has(x, y int) bool { return x >= 0 && x < g.Width && y >= 0 && y < g.Height }

// Fill gives a colour to as much of a box as lies on the grid.
func (g *Grid) Fill(box *pb.Box, color byte) {
	for y := int(box.Y); y < min(int(box.Y)+int(box.Height), g.Height); y++ {
		for x := int(box.X); x < min(int(box.X)+int(box.Width), g.Width); x++ {
			g.Row(y)[x] = color
		}
	}
}

// With gives a copy that has another grid's cells in some boxes. If the two differ in size, it has none of them.
func (g *Grid) With(other *Grid, boxes []*pb.Box) *Grid {
	mixed := *g
	mixed.Cells = slices.Clone(g.Cells)
	if g.Bounds() != other.Bounds() {
		return &mixed
	}
	for _, box := range boxes {
		left, right := min(int(box.X), g.Width), min(int(box.X)+int(box.Width), g.Width)
		for y := int(box.Y); y < min(int(box.Y)+int(box.Height), g.Height); y++ {
			copy(mixed.Row(y)[left:right], other.Row(y)[left:right])
		}
	}
	return &mixed
}
