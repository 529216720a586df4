package route

import (
	"strings"

	"github.com/cairn/cairn/explorer/internal/view/lived"
)

// lessRenamed takes out of what a turn gained and lost each thing whose name has only grown, as "key"
// does into "iron key" once there is a second. The longer name is credited to the deed that took the thing.
func (g *Guide) lessRenamed(l *life, gained, lost state, turn lived.Turn) (state, state) {
	for _, short := range lost.only(g.isPlainThing) {
		longer := gained.only(func(f fact) bool { return g.lengthens(f, short) })
		taker := l.takers[short]
		if len(longer) > 1 {
			// The others have just been taken, and so the turn is likely to name them.
			longer = longer.without(g.named(longer, g.line(turn.Action)+" "+g.index.Texts()[turn.Text])...)
		}
		if len(longer) != 1 {
			continue
		}
		gained, lost = gained.without(longer...), lost.without(short)
		if taker != nil {
			g.gain(taker, longer)
			taker.needs, l.takers[longer[0]] = nil, taker
		}
	}
	return gained, lost
}

// formerNames are the shorter ones under which a trial has given some things.
func (g *Guide) formerNames(t *trial, things state) (names state) {
	for short := range t.gains {
		if len(things.only(func(f fact) bool { return g.lengthens(f, short) })) > 0 {
			names = names.with(short)
		}
	}
	return names
}

func (g *Guide) lengthens(long, short fact) bool {
	return g.isPlainThing(long) && strings.HasSuffix(g.meanings[long].thing, " "+g.meanings[short].thing)
}
