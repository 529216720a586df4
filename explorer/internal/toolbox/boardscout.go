package toolbox

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// onBoard reports whether the run in hand is of a game of grids.
func (b *Box) onBoard() bool {
	return b.run != nil && b.run.Latest().GetObservation().GetBoard() != nil
}

// seeBoard notes the first try of each kind that did something, and each that lost the level.
func (d *digest) seeBoard(board *sdk.Board, met finding) {
	met.what = board.Kind
	if board.Lost {
		met.keys = []string{"lost " + met.what}
		d.endings.add(met.what, met)
	} else if board.Change != "" {
		met.what += ": " + board.Change
		met.keys = []string{"try " + met.what}
		d.sights.add(board.Kind, met)
	}
}

// boardSections leaves out places, which on a board are states, and say nothing by their names.
func (d *digest) boardSections() []section {
	tried := func(f *finding) string { return fmt.Sprintf("%s (%s)", f.what, f.at) }
	return []section{
		{"Levels completed", "; ", 1, itemsOf(d.points.order, func(f *finding) string { return fmt.Sprintf("by %s at %s", f.action, f.at) })},
		{"What tries did", "\n- ", 4, itemsOf(d.sights.order, tried)},
		{"The level was lost after", "; ", 1, itemsOf(d.endings.order, tried)},
	}
}

// restartLevel ends an outing on a board, where a level once completed stays so and every action counts.
func (o *outing) restartLevel() string {
	b, where := o.call.box, "where it stopped"
	offers := b.run.Offers()
	i := slices.IndexFunc(offers, func(offer *sdk.Offer) bool { return offer.Restarts })
	if i >= 0 && !b.run.Latest().Observation.Board.Fresh && o.spent() < o.budget && b.run.GoesOn() {
		b.run.As(chosenByScout, func() { b.run.Insist([]*sdk.Step{{Action: offers[i].Action}}) })
	}
	if b.run.Latest().Observation.GetBoard().GetFresh() {
		where = fmt.Sprint("at the start of level ", b.now.score+1)
	}
	return fmt.Sprintf("You are left %s. `go before` replays the game up to where you handed over.", where)
}
