package maze

import (
	"math"
	"slices"
)

// family is the rooms of one look.
type family struct {
	sure []*Room
	// uniform says that the look's own stays could be in one room. If they are held to be, only is that room.
	uniform bool
	only    *Room
	// ends holds what has come of each way from that room.
	ends map[string]ends
	// ways holds the odds of each way, and others those of a way that no sure room has tried.
	ways   []odds
	others odds
	// accidents counts the conflicts that had to be put down to chance, and stays those that were last worked from.
	accidents, stays int
	// unsureSteps counts the steps into its unsure rooms since then.
	unsureSteps int
}

// odds is the surprise, in nats, that a way is open, and that it is a wall.
type odds struct{ open, wall float64 }

func oddsOf(open float64) odds { return odds{-math.Log(open), -math.Log(1 - open)} }

func (f *family) odds(way int) odds {
	if way < len(f.ways) {
		return f.ways[way]
	}
	return f.others
}

// recount drops the sure rooms that were merged, and estimates from the rest how often each way is open.
func (f *family) recount(ways int) {
	const usual, smoothing = 0.3, 3
	f.sure = slices.DeleteFunc(f.sure, func(r *Room) bool { return r.parent != nil })
	open, tried := make([]float64, ways), make([]float64, ways)
	allOpen, allTried := usual*smoothing, float64(smoothing)
	for _, r := range f.sure {
		for _, e := range r.exits {
			tried[e.way]++
			allTried++
			if e.to != nil {
				open[e.way]++
				allOpen++
			}
		}
	}
	share := allOpen / allTried
	f.ways, f.others = f.ways[:0], oddsOf(share)
	for way := range ways {
		f.ways = append(f.ways, oddsOf((open[way]+share*smoothing)/(tried[way]+smoothing)))
	}
}

const (
	// A look is ruled by chance at manyAccidents, if there is one for every so many stays.
	manyAccidents    = 10
	staysPerAccident = 20
	// It is at fewAccidents, if it has its fill of sure rooms, or manyRooms that no wall tells apart.
	fewAccidents = 2
	manyRooms    = 12
)

// byChance reports whether random exits explain the walks better than more and more rooms do.
func (f *family) byChance() bool {
	if f.only != nil {
		return false
	}
	if f.accidents >= manyAccidents && staysPerAccident*f.accidents >= f.stays {
		return true
	}
	return f.accidents >= fewAccidents && (len(f.sure) >= mostSure || len(f.sure) >= manyRooms && !f.wallsDiffer())
}

func (f *family) wallsDiffer() bool {
	for _, r := range f.sure {
		for _, e := range r.exits {
			open := func(other *Room) bool { return other.exit(e.way) != nil && other.exit(e.way).to != nil }
			if e.wall && e.to == nil && slices.ContainsFunc(f.sure, open) {
				return true
			}
		}
	}
	return false
}
