package grid_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/internal/grid"
	"github.com/cairn/cairn/internal/grid/gridtest"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

func decode(t *testing.T, rows ...string) *grid.Grid {
	t.Helper()
	g, err := grid.Decode(gridtest.Grid(rows...))
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func TestAGridThatBreaksTheContractIsRefused(t *testing.T) {
	for want, spoil := range map[string]func(*pb.Grid){
		"a side must be":   func(g *pb.Grid) { g.Width = 1 << 30 },
		"there are more":   func(g *pb.Grid) { g.Height = 1 },
		"unexpected EOF":   func(g *pb.Grid) { g.Height = 3 },
		"invalid header":   func(g *pb.Grid) { g.Cells = []byte{0, 1, 2, 3} },
		"palette has 4":    func(g *pb.Grid) { g.Palette = g.Palette[:4] },
		"cell of colour 3": func(g *pb.Grid) { g.Palette = g.Palette[:9] },
	} {
		g := gridtest.Grid("01", "23")
		spoil(g)
		if _, err := grid.Decode(g); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEqualRowsShareALineUnderARuler(t *testing.T) {
	g := decode(t, "0000000000", "0000000000", "00000000a1")
	want := "y \\ x   0       8\n0-1     0000000000\n2       00000000a1"
	if got := g.Text(g.Bounds()); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestChangesThatLieApartHaveABoxEach(t *testing.T) {
	blank := "00000000"
	got := decode(t, "10100001", "01000001", blank, blank, "00100000").Changes(decode(t, blank, blank, blank, blank, blank))
	if want := []image.Rectangle{image.Rect(0, 0, 3, 2), image.Rect(7, 0, 8, 2), image.Rect(2, 4, 3, 5)}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestManyScatteredChangesShareBoxes(t *testing.T) {
	row := strings.Repeat("100", 10) + "000000001"
	got := decode(t, row).Changes(decode(t, strings.Repeat("0", len(row))))
	if want := []image.Rectangle{image.Rect(0, 0, 28, 1), image.Rect(38, 0, 39, 1)}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAPictureHasEachCellInItsColour(t *testing.T) {
	picture, err := png.Decode(bytes.NewReader(decode(t, "012", "345").PNG(30)))
	if err != nil {
		t.Fatal(err)
	}
	if got := color.RGBAModel.Convert(picture.At(25, 15)); picture.Bounds() != image.Rect(0, 0, 30, 20) || got != (color.RGBA{5, 5, 5, 255}) {
		t.Errorf("the picture is %v, with %v in its last cell", picture.Bounds(), got)
	}
}
