package toolbox

import (
	"fmt"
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
			return lines, "another life"
		}
		return lines, b.movedSince(v.turns[i:])
	}
	return linesOf(mapview.Description(p)), ""
}

// movedSince tells which things were picked up and parted with after the first of some turns. It
// names only those that the turns spoke of, since an inventory may correct what was thought to be carried.
func (b *Box) movedSince(turns []lived.Turn) string {
	before, after := b.index.Carried(turns[0].Carried), b.index.Carried(turns[len(turns)-1].Carried)
	var actions []string
	for _, t := range turns[1:] {
		actions = append(actions, sdk.Line(b.index.Action(t.Action)))
	}
	var remarks []string
	remark := func(lead, text string, things []string) {
		things = slices.DeleteFunc(things, func(thing string) bool { return !has(text, lastWord(thing)) })
		if len(things) > 0 {
			remarks = append(remarks, lead+strings.Join(things, ", "))
		}
	}
	remark("since taken: ", b.index.Texts()[turns[0].Text], lacking(before, after))
	remark("since parted with here: ", strings.Join(actions, "\n"), lacking(after, before))
	return strings.Join(remarks, "; ")
}

// placeText is some of the lines that a place has shown, as one. The agent counts as having read them.
func (b *Box) placeText(p *sdk.Place, lines []string, remark string) string {
	b.read.give(lines)
	if remark != "" {
		remark = " (" + remark + ")"
	}
	return display.OneLine(fmt.Sprintf("%s%s: %s", p.Name, remark, strings.Join(lines, " ")))
}

// tellPlace gives all that a place last showed.
func (c *call) tellPlace(p *sdk.Place) error {
	visits, err := c.box.visits()
	lines, remark := c.box.shownAt(p, visits[p])
	c.tell(c.box.placeText(p, lines, remark))
	c.box.read.there[p.Id] = lines
	return err
}

// tellUnread gives the words of places that the agent hasn't read, each with its ways, as far as they fit.
func (c *call) tellUnread(places []*sdk.Place) error {
	b, ways := c.box, mapview.Briefly(c.box.world())
	visits, err := b.visits()
	size, more, twins, past := 0, 0, 0, false
	for _, p := range places {
		shown, remark := b.shownAt(p, visits[p])
		lines := slices.DeleteFunc(slices.Clone(shown), func(line string) bool { return b.read.shownThere(p.Id, line) })
		// Neither how another life found a place that is known, nor a twin's description, is news.
		known := visits[p].past && b.read.there[p.Id] != nil && b.read.hasRead(strings.Join(shown[:min(len(shown), 1)], ""))
		if known || !slices.ContainsFunc(lines, func(line string) bool { return !b.read.hasRead(line) || !has(mapview.Description(p), line) }) {
			if b.read.there[p.Id] == nil && len(shown) > 0 {
				b.read.there[p.Id] = shown
				twins++
			}
			continue
		} else if size > longestReply {
			more++
			continue
		}
		for i, line := range lines {
			// Twins say the same.
			if len(line) > shortestPassage && b.read.hasRead(line) {
				lines[i] = display.Clip(line, shortestProse) + asBefore
			}
		}
		b.read.there[p.Id], past = shown, past || visits[p].past
		text := strings.TrimSuffix(b.placeText(p, lines, remark)+"\n  "+ways(p.Id), "\n  ")
		size += len(text)
		c.tell(text)
	}
	if past {
		c.tell("A place marked \"another life\" is as that life found it; this one hasn't been there.")
	}
	if twins > 0 {
		c.say("Left out: %s that showed only the words of another.", counted(twins, "place"))
	}
	if more > 0 {
		c.say("Farther off: %s; ask again for those.", counted(more, "more place"))
	} else if size == 0 && twins == 0 {
		c.tell("You have read what every place shows; `look` makes them all unread.")
	}
	return err
}
