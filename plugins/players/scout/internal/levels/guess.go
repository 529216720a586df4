package levels

import (
	"bytes"
	"hash/maphash"
	"image"

	"github.com/cairn/cairn/plugins/sdk"
)

// An action is taken to undo another once it has done so this often, and in most of its tries.
const leastUndoings = 2

// covered stands for a cell that the player hides.
const covered = 255

// spot is where the player stands, and a hash of how all else differs from how it was first seen.
type spot struct {
	at   image.Point
	rest uint64
}

// guesser says where untried actions would lead, if that is to a known state. Such an action is
// hardly worth a try, and may be walked as if it had had one.
type guesser struct {
	// steps holds how far each action last moved the player.
	steps map[string]image.Point
	// undoings holds, for an action and the next, how often the second has led back, less how often it hasn't.
	undoings map[[2]string]int
}

func newGuesser() *guesser {
	return &guesser{steps: map[string]image.Point{}, undoings: map[[2]string]int{}}
}

// learn takes in where an edge has led.
func (u *guesser) learn(from *node, e *edge, to *node) {
	if from.placed && to.placed && from.spot.at != to.spot.at && e.action.Arguments == "" {
		u.steps[e.odds.line] = to.spot.at.Sub(from.spot.at)
	}
	if from.origin == nil || e.tried {
		return
	}
	pair := [2]string{from.originLine, e.odds.line}
	if to == from.origin {
		u.undoings[pair] = min(u.undoings[pair]+1, 2*leastUndoings)
	} else if u.undoings[pair] > 0 {
		u.undoings[pair] = max(u.undoings[pair]-2, 0)
	}
}

// link guesses at the edges between a state that has just got its own and the others.
func (u *guesser) link(g *graph, n *node) {
	for _, e := range n.edges {
		if n.origin != nil && u.undoings[[2]string{n.originLine, e.odds.line}] >= leastUndoings {
			n.guess(e, n.origin)
		}
		step, moves := u.steps[e.odds.line]
		if !moves || !n.placed {
			continue
		}
		n.guess(e, g.bySpot[spot{n.spot.at.Add(step), n.spot.rest}])
		if behind := g.bySpot[spot{n.spot.at.Sub(step), n.spot.rest}]; behind != nil {
			behind.guess(behind.edge(e.action), n)
		}
	}
}

func (n *node) guess(e *edge, to *node) {
	if e != nil && !e.tried && to != nil {
		n.point(e, to)
	}
}

// place gives a state its spot, if the player is known.
func (g *graph) place(n *node, player *sdk.Box) {
	if player == nil || n.placed {
		return
	}
	state := *g.stateOf(n.shown)
	state.Cells = bytes.Clone(state.Cells)
	if len(state.Cells) != len(g.ground) {
		g.ground = bytes.Repeat([]byte{covered}, len(state.Cells))
	}
	state.Fill(player, covered)
	for i, color := range state.Cells {
		if g.ground[i] == covered {
			g.ground[i] = color
		}
		if color == g.ground[i] {
			state.Cells[i] = covered
		}
	}
	n.spot, n.placed = spot{image.Pt(int(player.X), int(player.Y)), maphash.Bytes(g.seed, state.Cells)}, true
	g.bySpot[n.spot] = n
}
