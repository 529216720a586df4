package toolbox

import (
	"cmp"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/internal/grid"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	pictureSide = 512
	// These bound the sorts of figure that are listed, and the figures of one sort.
	mostSorts = 40
	mostTwins = 12
)

// boardState is how a game of grids stands, for a program.
type boardState struct {
	// Grid has a row for each y, and in it a digit for each cell.
	Grid    []string `json:"grid,omitempty"`
	Figures []figure `json:"figures,omitempty"`
	Lost    bool     `json:"lost,omitempty"`
}

type figure struct {
	Color  uint32 `json:"color"`
	X      uint32 `json:"x"`
	Y      uint32 `json:"y"`
	Width  uint32 `json:"width"`
	Height uint32 `json:"height"`
	Size   uint32 `json:"size"`
}

func (b *Box) boardState() (s boardState) {
	board := b.run.Latest().Observation.Board
	g := grid.Last(board)
	if g == nil {
		return s
	}
	for y := range g.Height {
		s.Grid = append(s.Grid, grid.Spell(g.Row(y)))
	}
	for _, f := range b.run.Figures() {
		s.Figures = append(s.Figures, figure{f.Color, f.Box.GetX(), f.Box.GetY(), f.Box.GetWidth(), f.Box.GetHeight(), f.Size})
	}
	s.Lost = board.Lost
	return s
}

// tellBoard gives what has changed since the agent last had the grid. After a look, and in another level,
// it gives the whole with its figures.
func (c *call) tellBoard() {
	b, o := c.box, c.box.run.Latest().Observation
	g, before := grid.Last(o.Board), b.shownGrid
	if g == nil || o.Outcome == sdk.Done {
		return
	}
	sameLevel := before != nil && o.GetScore() == b.shownScore
	b.shownGrid, b.shownScore = g, o.GetScore()
	c.images = append(c.images, Image{MediaType: "image/png", Data: g.PNG(pictureSide)})
	if b.bare() {
		c.tell(g.Text(g.Bounds()))
		return
	}
	if !sameLevel {
		c.tell(g.Text(g.Bounds()))
		c.tellFigures(o.Board)
		if before == nil {
			c.tell("An action may expect cells: `ACTION => 12,40=9 20,8=ccc` wants colour 9 at x 12, y 40, and c from x 20 to 22 at y 8.")
		}
		return
	}
	if o.Board.Lost {
		// What lost the level may lie in cells that look as they did.
		c.tell(g.Text(g.Bounds()))
		return
	}
	c.tellChanges(o.Board, g, before)
}

// tellChanges keeps the counters apart, so that none is shown with a change beside it.
func (c *call) tellChanges(board *sdk.Board, g, before *grid.Grid) {
	counted := before.With(g, board.Counters)
	heading := "Changed since you last saw the grid, and now:\n"
	for _, part := range g.Changes(counted) {
		c.tell(heading + g.Text(part))
		heading = ""
	}
	for _, part := range counted.Changes(before) {
		c.say("The counter changed at %s.", extent(part))
	}
}

// tellFigures lists those of one colour and size together, the rarest sorts first.
func (c *call) tellFigures(board *sdk.Board) {
	var sorts []string
	corners := map[string][]string{}
	for _, f := range c.box.run.Figures() {
		sort := fmt.Sprintf("%s %dx%d", strconv.FormatUint(uint64(f.Color), len(grid.Digits)), f.Box.GetWidth(), f.Box.GetHeight())
		if corners[sort] == nil {
			sorts = append(sorts, sort)
		}
		corners[sort] = append(corners[sort], fmt.Sprint(f.Box.GetX(), ",", f.Box.GetY()))
	}
	slices.SortStableFunc(sorts, func(a, b string) int { return cmp.Compare(len(corners[a]), len(corners[b])) })
	for i, sort := range sorts {
		sorts[i] = sort + " at " + display.Some(corners[sort], mostTwins, " ")
	}
	if len(sorts) > 0 {
		c.say("Objects (colour, width x height, top left x,y): %s.", display.Some(sorts, mostSorts, "; "))
	}
	if board.Player != nil {
		c.say("You seem to move what is at %s.", extent(rectangle(board.Player)))
	}
	for _, box := range board.Counters {
		c.say("There is a counter at %s.", extent(rectangle(box)))
	}
}

func rectangle(box *sdk.Box) image.Rectangle {
	return image.Rect(int(box.X), int(box.Y), int(box.X)+int(box.Width), int(box.Y)+int(box.Height))
}

func extent(r image.Rectangle) string {
	return fmt.Sprintf("x %d-%d, y %d-%d", r.Min.X, r.Max.X-1, r.Min.Y, r.Max.Y-1)
}

// cellExpectation is X,Y=DIGITS: the colours from that cell rightwards.
var cellExpectation = regexp.MustCompile(`\b(\d+), ?(\d+) ?= ?([0-9a-zA-Z]+)\b[,;]?`)

// boardMiss holds the latest board to the cells that some expected words name. It returns the other words, and
// why to stop, if there is a reason. A level's end is one, since what was planned for it no longer holds.
func (b *Box) boardMiss(p plannedAction) (words, miss string) {
	o := b.run.Latest().Observation
	g := grid.Last(o.Board)
	if g == nil {
		return p.Words, ""
	}
	words = strings.TrimSpace(cellExpectation.ReplaceAllString(p.Words, ""))
	if o.Board.Lost {
		return words, "the level is lost"
	} else if o.GetScore() > b.previous.score && p.Score == nil {
		return words, "the level is complete"
	}
	for _, match := range cellExpectation.FindAllStringSubmatch(p.Words, -1) {
		x, errX := strconv.Atoi(match[1])
		y, errY := strconv.Atoi(match[2])
		want := strings.ToLower(match[3])
		if errX != nil || errY != nil || !g.Has(x, y) || !g.Has(x+len(want)-1, y) {
			return words, fmt.Sprintf("%q is off the grid, which is %d by %d", match[0], g.Width, g.Height)
		}
		if got := grid.Spell(g.Row(y)[x : x+len(want)]); got != want {
			return words, fmt.Sprintf("after %q, %d,%d is %s, and not %s", p.Action, x, y, got, want)
		}
	}
	return words, ""
}
