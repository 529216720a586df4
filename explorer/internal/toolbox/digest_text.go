package toolbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/explorer/internal/view/mapview"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// digestSize is about how many bytes a digest's findings take: some 1,300 tokens.
	digestSize = 4800
	// Of more new places than mostNamed, and of more points for reaching places, only the number is told.
	mostNamed = 8
)

// section is a part of the digest, with its share of the room.
type section struct {
	title, separator string
	share            int
	items            []item
}

// item is a finding in words, with its keys.
type item struct {
	text string
	keys []string
}

func itemsOf(all []*finding, word func(*finding) string) (items []item) {
	for _, f := range all {
		items = append(items, item{word(f), f.keys})
	}
	return items
}

// lines tells what earlier digests haven't, within the room that there is.
func (d *digest) lines() (lines []string) {
	room, shares := digestSize, 0
	sections := d.sections()
	for _, s := range sections {
		shares += s.share
	}
	for _, s := range sections {
		text := d.fit(s, room*s.share/shares)
		room, shares = room-len(text), shares-s.share
		if text != "" {
			lines = append(lines, text)
		}
	}
	if len(lines) == 0 {
		return []string{"It found nothing that you haven't been told of."}
	}
	return lines
}

// fit writes as many of a section's items as there is room for, and counts the rest.
func (d *digest) fit(s section, room int) string {
	var told []string
	untold := 0
	for _, item := range s.items {
		switch {
		case d.box.hasReported(item.keys):
		case len(item.text) > room:
			untold++
		default:
			d.box.report(item.keys)
			room -= len(item.text) + len(s.separator)
			told = append(told, item.text)
		}
	}
	if untold > 0 {
		told = append(told, fmt.Sprintf("and %d more, which `map` or `search` has", untold))
	}
	if len(told) == 0 {
		return ""
	}
	return s.title + ":" + strings.TrimPrefix(s.separator, ";") + strings.Join(told, s.separator)
}

// sections puts the findings in words.
func (d *digest) sections() []section {
	if d.previous.Observation.Board != nil {
		return d.boardSections()
	}
	b := d.box
	quote := func(most int) func(*finding) string {
		return func(f *finding) string {
			return fmt.Sprintf("%s%s: %s (%s)", f.action, b.at(f.place), display.Clip(f.what, most), f.at)
		}
	}
	if won := slices.IndexFunc(d.endings.order, func(f *finding) bool { return f.at == b.now }); won >= 0 && d.previous.Observation.Outcome == sdk.Done {
		// With nothing left to solve, no clue is of use.
		last := d.endings.order[won]
		last.what = display.Ends(last.what, 600)
		return []section{{"New places", "; ", 1, d.newPlaces()}, {"Its last turn", "; ", 1, []item{{text: quote(700)(last)}}}}
	}
	refusals := d.obstacles()
	sights := d.telling(d.sights.order)
	for _, sort := range [][]*finding{sights, d.points.order} {
		slices.SortStableFunc(sort, func(a, b *finding) int { return cmp.Compare(b.weight, a.weight) })
	}
	points := "Points"
	if d.anew {
		points = "Points, over all its lives"
	}
	return []section{
		{"New places", "; ", 2, d.newPlaces()},
		{points, "; ", 2, d.pointsScored()},
		{"Ways that it opened, each with its last deeds there, which may not be why", "\n- ", 3, d.waysOpened()},
		{"Other things that it found", "; ", 3, itemsOf(d.things.order, func(f *finding) string { return f.what + b.at(f.place) + f.how() })},
		{"Endings and hits", "\n- ", 2, itemsOf(d.endings.order, quote(140))},
		{"Where it turned back", "\n- ", 3, itemsOf(d.retreats.order, func(f *finding) string {
			return fmt.Sprintf("%s (%s): %s", b.placeName(f.place), f.at, f.what)
		})},
		{"What it read", "\n- ", 8, itemsOf(sights, quote(1000))},
		{"What it couldn't do", "\n- ", 4, itemsOf(refusals, quote(120))},
	}
}

// pointsScored sums up those for going somewhere, if there are many that are new to the agent.
func (d *digest) pointsScored() []item {
	word := func(f *finding) string { return f.what + " " + f.action + d.box.at(f.place) + f.how() }
	moves, sum := item{}, 0.0
	deeds := slices.DeleteFunc(slices.Clone(d.points.order), func(f *finding) bool { return f.way })
	for _, f := range d.points.order {
		if f.way && !d.box.hasReported(f.keys) {
			moves.keys, sum = append(moves.keys, f.keys...), sum+f.weight
		}
	}
	if len(moves.keys) <= mostNamed {
		return itemsOf(d.points.order, word)
	}
	moves.text = fmt.Sprintf("%+.0f in all for reaching %d places", sum, len(moves.keys))
	return append([]item{moves}, itemsOf(deeds, word)...)
}

// newPlaces names them if they are few, and says how to read those that have words.
func (d *digest) newPlaces() (names []item) {
	if d.previous.Observation.Outcome == sdk.Done && d.box.env.Slots.Ground.Exhaustible {
		return nil
	}
	described := false
	for _, p := range d.box.placesSince(d.known) {
		names = append(names, item{display.OneLine(p.Name), []string{"place " + p.Id}})
		described = described || mapview.Description(p) != "" && p.Site == nil
	}
	if !described || !d.box.kit.has("map") {
		return names
	}
	const how = "`map` with `unread` gives what they show, and with `things` what lies there"
	if len(names) > mostNamed {
		return []item{{text: fmt.Sprintf("%d; %s", len(names), how)}}
	}
	return append(names, item{text: how})
}
