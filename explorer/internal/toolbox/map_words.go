package toolbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/explorer/internal/view/mapview"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

// mostPlacesAlike is the most places that can show one line, if it is to tell of a thing and not of the weather.
const mostPlacesAlike = 12

// placeText is some of the lines that a place has shown, as one.
func placeText(p *sdk.Place, lines []string, remark string) string {
	if remark != "" {
		remark = " (" + remark + ")"
	}
	return display.OneLine(strings.TrimSuffix(fmt.Sprintf("%s%s: %s", p.Name, remark, strings.Join(lines, " ")), ": "))
}

// tellPlace gives all that a place last showed.
func (c *call) tellPlace(p *sdk.Place) error {
	visits, err := c.box.visits()
	lines, remark := c.box.shownAt(p, visits[p])
	c.tell(placeText(p, lines, remark))
	c.box.read.give(lines)
	c.box.read.there[p.Id] = lines
	return err
}

// tellUnread gives the words of places that the agent hasn't read, each with its ways, as far as they fit.
func (c *call) tellUnread(places []*sdk.Place) error {
	b, ways := c.box, mapview.Briefly(c.box.world(), c.box.waysFor(c.box.read.refusals))
	visits, err := b.visits()
	size, more, twins := 0, 0, 0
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
			if b.read.hasRead(line) {
				lines[i] = inShort(line)
			}
		}
		b.read.there[p.Id] = shown
		b.read.give(shown)
		text := strings.TrimSuffix(placeText(p, lines, remark)+"\n  "+ways(p.Id), "\n  ")
		size += len(text)
		c.tell(text)
	}
	if twins > 0 {
		c.say("Left out: %s that showed only the words of another.", counted(twins, "place"))
	}
	if more > 0 {
		c.say("Farther off: %s; ask again for those, or with `things` for only what lies there.", counted(more, "more place"))
	} else if size == 0 && twins == 0 {
		c.tell("You have read what every place shows; `look` makes them all unread.")
	}
	return err
}

// tellThings gives what each place last showed beside its description.
func (c *call) tellThings(places []*sdk.Place, all bool) error {
	b := c.box
	visits, err := b.visits()
	besides, remarks, alike := map[*sdk.Place][]string{}, map[*sdk.Place]string{}, map[string]int{}
	for _, p := range places {
		besides[p], remarks[p] = b.shownAt(p, visits[p])
		besides[p] = slices.DeleteFunc(besides[p], func(line string) bool {
			return slices.ContainsFunc(p.Scenes, func(s *sdk.Scene) bool { return has(s.Description, line) || describes(line, s) })
		})
		for _, line := range besides[p] {
			alike[line]++
		}
	}
	var told []string
	for _, p := range places {
		lines := slices.DeleteFunc(besides[p], func(line string) bool { return alike[line] > mostPlacesAlike })
		if len(lines) > 0 || remarks[p] != "" && !visits[p].past {
			told = append(told, placeText(p, lines, remarks[p]))
		}
	}
	if len(told) == 0 {
		c.tell("No place has shown more than its description.")
	}
	c.tellNearest(told, all)
	return err
}
