package toolbox

import (
	"fmt"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

// whereLeft says how the scout has left the agent, which may be at the best moment, and how to undo that.
func (o *outing) whereLeft(atBest bool) string {
	b, gained := o.call.box, o.best.score > o.start.score
	var sentences []string
	switch {
	case atBest && !gained && b.repeatable():
		return "It found no better score, so you are back as you were."
	case b.run != nil && b.run.Latest().Observation.Outcome == sdk.Died:
		sentences = []string{"It died, so your next action begins a new life."}
	case atBest && b.repeatable():
		sentences = o.leftIn("at its best score", o.bestLoad)
	default:
		sentences = o.leftIn("where it stopped", o.load)
	}
	affordable := func(m moment) bool { return b.repeatable() && int64(m.age) <= b.turnsLeft() }
	if gained && !atBest && affordable(o.best) && (b.now.score < o.best.score || b.run == nil || b.run.Ending() != nil) {
		sentences = append(sentences, fmt.Sprintf("`go %s` replays its best score, %d, in %s.", o.best, o.best.score, counted(o.best.age, "turn")))
	}
	back := ""
	if affordable(o.start) && !b.limitsTurns() {
		back = "; `go before` returns there"
	} else if affordable(o.start) {
		back = fmt.Sprintf("; `go before` returns there, in %s of a new life", counted(o.start.age, "turn"))
	}
	handed := fmt.Sprintf("You handed over with a score of %d%s%s.", o.start.score, b.at(o.start.place), back)
	return strings.Join(append(sentences, handed), " ")
}

func (o *outing) leftIn(where string, l load) []string {
	if l.anew && o.worked {
		where += ", in a new life, so what you had done may be undone"
	} else if l.anew && o.call.box.now.score < o.best.score {
		where += ", in a later life than its best"
	}
	return append([]string{"You are left " + where + "."}, o.losses(l)...)
}
