package scorer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/internal/prompt"
	"github.com/cairn/cairn/plugins/internal/route"
	"github.com/cairn/cairn/plugins/sdk"
)

// tally is a run's counts. Earlier runs are measured again on today's map, so that a short cut
// found since makes no run look worse than one that went to the same place.
type tally struct {
	m         *sdk.Map
	run       *sdk.Run
	past      *history
	distances map[string]int
	// visited is the run's places, farthest first.
	visited []string
	// fresh names the places first seen in this run.
	fresh  []string
	record int
	// diedAt is where the fatal action was taken, and diedGoing its bearing if it was a way.
	diedAt, diedGoing string
}

func count(m *sdk.Map, run *sdk.Run, past *history) *tally {
	t := &tally{m: m, run: run, past: past, distances: route.Distances(m, m.Spawn().GetId())}
	visited := map[string]bool{}
	var stood string
	for first, last := range sdk.Groups(run.GetTurns()) {
		// The fatal turn may show where the dead are taken: the player didn't get there.
		if last.Observation.GetOutcome() == sdk.Died {
			t.diedGoing = first.Observation.GetWay().GetBearing()
			break
		}
		p := m.Place(last.Place)
		if stood = p.GetId(); p != nil && !p.Vague {
			visited[p.Id] = true
		}
	}
	if run.GetOutcome() == sdk.Died {
		t.diedAt = stood
	}
	for _, p := range m.Places() {
		switch {
		case p.Vague:
		case p.FirstSeen != nil && p.FirstSeen.Run == run.GetNumber():
			visited[p.Id] = true
			t.fresh = append(t.fresh, display.Line(p.Name, 60))
		default:
			t.record = max(t.record, t.distances[p.Id])
		}
	}
	t.visited = slices.SortedFunc(maps.Keys(visited), func(a, b string) int {
		return cmp.Or(t.distances[b]-t.distances[a], cmp.Compare(a, b))
	})
	return t
}

func (t *tally) reach(places []string) int {
	most := 0
	for _, id := range places {
		most = max(most, t.distances[t.m.Resolve(id)])
	}
	return most
}

func (t *tally) score() *int64 {
	if t.run == nil {
		return nil
	}
	return t.run.Score
}

func (t *tally) assessment() *sdk.Assessment {
	a := &sdk.Assessment{Reach: int32(t.reach(t.visited)), Places: uint32(len(t.visited)), NewPlaces: uint32(len(t.fresh))}
	if t.past.Run != 0 {
		a.BeyondPrevious = new(a.Reach - int32(t.reach(t.past.Farthest)))
		a.BeyondRecord = new(a.Reach - int32(t.record))
	}
	if t.diedAt != "" {
		a.DiedHereBefore = t.past.diedAt(t.m, t.diedAt)
	}
	sentences := []string{t.reachText(a), t.placesText(), t.scoreText(), t.deathText(a.DiedHereBefore)}
	a.Text = strings.Join(slices.DeleteFunc(sentences, func(s string) bool { return s == "" }), " ")
	return a
}

func (t *tally) reachText(a *sdk.Assessment) string {
	if len(t.visited) == 0 {
		return "The map has none of this run's places, so its reach is unknown."
	}
	text := "Got no farther than the spawn point"
	if a.Reach > 0 {
		text = fmt.Sprintf("Got %s from the spawn point, to %s", prompt.Count(int(a.Reach), "step"), t.name(t.visited[0]))
	}
	if a.BeyondPrevious == nil {
		return text + "."
	}
	if *a.BeyondPrevious == *a.BeyondRecord {
		return fmt.Sprintf("%s: %s the record.", text, against(*a.BeyondRecord))
	}
	return fmt.Sprintf("%s: %s run %d, and %s the record.", text, against(*a.BeyondPrevious), t.past.Run, against(*a.BeyondRecord))
}

func against(beyond int32) string {
	switch {
	case beyond > 0:
		return fmt.Sprintf("%d beyond", beyond)
	case beyond < 0:
		return fmt.Sprintf("%d short of", -beyond)
	}
	return "level with"
}

func (t *tally) placesText() string {
	const named = 4
	switch {
	case len(t.visited) == 0:
		return ""
	case len(t.fresh) == 0:
		return fmt.Sprintf("Saw %s, none new.", prompt.Count(len(t.visited), "place"))
	}
	names := strings.Join(t.fresh[:min(len(t.fresh), named)], ", ")
	if len(t.fresh) > named {
		names += ", …"
	}
	return fmt.Sprintf("Saw %s, %d new (%s).", prompt.Count(len(t.visited), "place"), len(t.fresh), names)
}

func (t *tally) scoreText() string {
	score, best := t.score(), t.past.BestScore
	switch {
	case score == nil:
		return ""
	case t.run.Partial:
		return fmt.Sprintf("Stood at %d, with the episode unfinished.", *score)
	case best == nil:
		return fmt.Sprintf("Scored %d.", *score)
	case *score > *best:
		return fmt.Sprintf("Scored %d, a new best (it was %d).", *score, *best)
	case *score == *best:
		return fmt.Sprintf("Scored %d, level with the best.", *score)
	}
	return fmt.Sprintf("Scored %d; the best is %d, in run %d.", *score, *best, t.past.BestRun)
}

func (t *tally) deathText(before []uint32) string {
	switch {
	case t.run.GetOutcome() != sdk.Died:
		return ""
	case t.diedAt == "":
		return "Died where the map keeper couldn't say."
	}
	where := "at " + t.name(t.diedAt)
	if t.diedGoing != "" {
		where = fmt.Sprintf("going %s from %s", t.diedGoing, t.name(t.diedAt))
	}
	switch {
	case len(before) == 0:
		return fmt.Sprintf("Died %s, for the first time.", where)
	case len(before) == mostDeathsThere:
		return fmt.Sprintf("Died %s; the latest deaths there were in %s.", where, prompt.Runs(before))
	}
	return fmt.Sprintf("Died %s, as in %s.", where, prompt.Runs(before))
}

func (t *tally) name(place string) string { return display.Line(t.m.Place(place).GetName(), 60) }
