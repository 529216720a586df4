package toolbox

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/explorer/internal/view/lived"
	"github.com/cairn/cairn/explorer/internal/view/mapview"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

// visit is the turns of one stay at a place, from the one that arrived.
type visit struct {
	turns []lived.Turn
	// past says that it was in another life than the present one.
	past bool
}

// visits gives each place's most telling stay in the light: the present life's last, or else the
// first of the latest run that had one, when least had been moved.
func (b *Box) visits() (map[*sdk.Place]visit, error) {
	if err := b.env.Store.Flush(); err != nil {
		return nil, err
	}
	if err := b.index.Update(); err != nil {
		return nil, err
	}
	places := make([]*sdk.Place, len(b.index.Places()))
	for i, id := range b.index.Places() {
		places[i] = b.world().Place(id)
	}
	visits, past := map[*sdk.Place]visit{}, b.run == nil
	for run := b.index.Runs(); run > 0 && len(visits) < b.world().Len(); run-- {
		// A run that knew nothing had a map of its own.
		if (b.env.Plan.Forget || b.index.Run(run).Forget) && (run != b.now.run || b.run == nil) {
			continue
		}
		stays := staysIn(b.index.Turns(run), places)
		if !past {
			slices.Reverse(stays)
		}
		for _, stay := range stays {
			p := places[stay[len(stay)-1].Place]
			if _, has := visits[p]; !has && p != nil && !stay[len(stay)-1].Dark() {
				visits[p] = visit{stay, past}
			}
		}
		past = past || !b.index.Run(run).CarriedOn
	}
	return visits, nil
}

// staysIn cuts a run's turns at each change of place. It leaves out a death, and where a run only carries on.
func staysIn(turns []lived.Turn, places []*sdk.Place) (stays [][]lived.Turn) {
	if n := len(turns); n > 0 && turns[n-1].Died() {
		turns = turns[:n-1]
	}
	for from, i := 0, 1; i <= len(turns); i++ {
		if i == len(turns) || places[turns[i].Place] != places[turns[from].Place] {
			stays, from = append(stays, turns[from:i]), i
		}
	}
	return stays
}

// shownAt gives the lines that a place last showed in a visit, and a remark on what has changed since.
func (b *Box) shownAt(p *sdk.Place, v visit) (lines []string, remark string) {
	for i, t := range slices.Backward(v.turns) {
		text := b.index.Texts()[t.Text]
		at := slices.IndexFunc(p.Scenes, func(s *sdk.Scene) bool { return !s.Dark && describes(text, s) })
		if at < 0 {
			continue
		}
		lines = linesOf(text)
		lines = lines[titleIn(lines, p.Scenes[at])+1:]
		if v.past {
			return lines, "seen in another life"
		}
		return b.changedSince(lines, v.turns[i:])
	}
	return linesOf(mapview.Description(p)), ""
}

// changedSince brings what the first of some turns showed up to date, and tells what was then done and picked up. It names only things
// that the first spoke of, since an inventory may correct what was thought to be carried.
func (b *Box) changedSince(shown []string, turns []lived.Turn) (lines []string, remark string) {
	before, after := b.index.Carried(turns[0].Carried), b.index.Carried(turns[len(turns)-1].Carried)
	taken := slices.DeleteFunc(lacking(before, after), func(thing string) bool { return !has(b.index.Texts()[turns[0].Text], lastWord(thing)) })
	// A short line on one thing goes with that thing.
	lines = slices.DeleteFunc(shown, func(line string) bool {
		i := slices.IndexFunc(taken, func(thing string) bool { return has(line, lastWord(thing)) })
		gone := i >= 0 && len(line) < shortestSight && !strings.Contains(line, ",") && !slices.Contains(wordsOf(line), "and")
		if gone {
			taken = slices.Delete(taken, i, i+1)
		}
		return gone
	})
	var deeds, remarks []string
	for i, t := range turns[1:] {
		took := len(b.index.Carried(t.Carried)) > len(b.index.Carried(turns[i].Carried))
		if t.Actor() == sdk.ByPlayer && t.Effect() == sdk.EffectChanged && !took {
			deeds = append(deeds, sdk.Line(b.index.Action(t.Action)))
		}
	}
	if len(deeds) > 0 {
		remarks = append(remarks, "since done: "+display.Some(deeds, mostNamed, ", "))
	}
	if len(taken) > 0 {
		remarks = append(remarks, "since taken: "+strings.Join(taken, ", "))
	}
	return lines, strings.Join(remarks, "; ")
}
