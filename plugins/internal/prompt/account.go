package prompt

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// leadUp is how many turns before an event are told with it.
	leadUp = 3
	// shortReply is the longest that is told again, and not referred to.
	shortReply = 48
	// gapBytes is the room for a line that says what was left out.
	gapBytes = 36
)

// interest says how telling a turn is.
type interest int

const (
	repeated interest = iota
	refused
	fresh
	leading
	deed
	event
	essential
)

// Account is a run, told for a model that can read much.
type Account struct {
	Text string
	// Images are the pictures that the text numbers.
	Images []*sdk.Image
	// Whole says that no turn is left out.
	Whole bool
}

// entry is one action with all that came of it.
type entry struct {
	turns    []*sdk.Turn
	interest interest
	// cues are what the root and the domain made of it.
	cues []string
	body string
	// echoes is the earlier entry whose reply this one repeats, or nil.
	echoes  *entry
	picture int
	told    bool
}

func (e *entry) first() *sdk.Turn { return e.turns[0] }
func (e *entry) last() *sdk.Turn  { return e.turns[len(e.turns)-1] }

// Tell gives an account of a run in at most so many bytes, with up to so many pictures counted among
// them. If not all the turns fit, it has the most telling, each whole. label names a turn's place.
func Tell(run *sdk.Run, label func(*sdk.Turn) string, room, frames int) Account {
	entries := entriesOf(run, label, room/4)
	var a Account
	for i, e := range keyFrames(entries, frames) {
		e.picture, e.interest = i+1, max(e.interest, event)
		a.Images = append(a.Images, e.image())
	}
	choose(entries, room-ImageBytes*len(a.Images))
	var text strings.Builder
	var next uint32
	a.Whole = true
	for _, e := range entries {
		if !e.told {
			a.Whole = false
			continue
		}
		if e.first().Number > next {
			a.Whole = false
			fmt.Fprintf(&text, "(turns %d to %d left out)\n", next, e.first().Number-1)
		}
		text.WriteString(e.text())
		next = e.last().Number + 1
	}
	a.Text = strings.TrimSpace(text.String())
	return a
}

// Title labels a turn's place by its scene, for a helper that has no map.
func Title(t *sdk.Turn) string { return display.Line(t.Observation.GetScene().GetTitle(), 60) }

func entriesOf(run *sdk.Run, label func(*sdk.Turn) string, longestReply int) (entries []*entry) {
	var score Score
	var before *sdk.Turn
	said := map[string]*entry{}
	turns := run.GetTurns()
	for first, last := range sdk.Groups(turns) {
		n := slices.Index(turns, last) + 1
		e := &entry{turns: turns[:n]}
		turns = turns[n:]
		e.weigh(before, score.Change(last.Observation), label)
		reply := indented(display.Ends(first.Observation.GetText(), longestReply))
		switch earlier := said[reply]; {
		case earlier == nil:
			said[reply], e.body = e, reply
		case e.interest >= event:
			e.body = reply
		case len(reply) <= shortReply:
			e.body = reply
			e.demote()
		default:
			e.echoes = earlier
			e.demote()
		}
		for _, own := range e.turns[1:] {
			shown := indented(display.Ends(own.Observation.GetText(), longestReply))
			if said[shown] == nil {
				said[shown] = e
				e.body += "  (Cairn then typed '" + display.Line(sdk.Line(own.Action), 80) + "':)\n" + shown
			}
		}
		entries, before = append(entries, e), last
	}
	if len(entries) > 0 {
		entries[len(entries)-1].interest = essential
	}
	for i, e := range entries {
		if e.interest < event {
			continue
		}
		for _, earlier := range entries[max(i-leadUp, 0):i] {
			earlier.interest = max(earlier.interest, leading)
		}
	}
	return entries
}

// demote lowers a turn whose reply has been seen, unless it changed something.
func (e *entry) demote() {
	if e.interest < deed {
		e.interest = repeated
	}
}

// weigh reads an entry's cues, and how telling they make it.
func (e *entry) weigh(before *sdk.Turn, points int64, label func(*sdk.Turn) string) {
	now, after := e.last(), e.last().Observation
	was := before.GetObservation()
	e.interest = fresh
	if after.GetEffect() == sdk.EffectNone {
		e.interest = refused
	}
	note := func(so bool, least interest, cue string) {
		if so {
			e.interest = max(e.interest, least)
		}
		if so && cue != "" {
			e.cues = append(e.cues, cue)
		}
	}
	note(before == nil, essential, "")
	note(after.GetEffect() == sdk.EffectChanged && after.GetField() == nil, deed, "")
	note(e.first().Actor == sdk.ByRoot, refused, "Cairn's own reply")
	note(e.first().Chooser != "" && e.first().Chooser != before.GetChooser(), repeated, "chosen by "+e.first().Chooser+" from here on")
	note(e.first().Chooser == "" && before.GetChooser() != "", repeated, "chosen by the player from here on")
	place := label(now)
	note(place != "" && (before == nil || place != label(before)), repeated, "now at "+place)
	if p := now.Pose; p != nil {
		note(true, repeated, fmt.Sprintf("x %.1f, y %.1f, facing %.0f", p.X, p.Y, Heading(p)))
		note(now.ElapsedMs > 0, repeated, fmt.Sprintf("%.1f s", float64(now.ElapsedMs)/1000))
	}
	note(after.GetScene().GetDark() && !was.GetScene().GetDark(), deed, "dark")
	note(points != 0 && before == nil, event, fmt.Sprint("score ", after.GetScore()))
	note(points != 0 && before != nil && after.Reward == nil, event, fmt.Sprintf("score %+d, to %d", points, after.GetScore()))
	if after != nil && after.Reward != nil && before != nil {
		note(true, repeated, fmt.Sprintf("reward %.4g", *after.Reward))
		note(*after.Reward != was.GetReward(), deed, "")
	}
	gained, lost := Handled(was, after)
	note(len(gained) > 0 && len(lost) == 0, deed, "has "+display.Line(And(gained), 400))
	note(len(gained) == 0 && len(lost) > 0, deed, "no longer has "+display.Line(And(lost), 400))
	// A thing that has only changed its name is among both.
	note(len(gained) > 0 && len(lost) > 0, deed, "now carries "+display.Line(And(after.GetCarried()), 400))
	note(after.GetField().GetFell(), event, "fell")
	note(after.GetField().GetHit(), event, "was hit")
	note(after.GetField().GetRested(), event, "reached a resting point")
	note(after.GetOutcome() != sdk.GoesOn, essential, outcomeWord(after.GetOutcome()))
	for _, line := range e.first().Coaching {
		note(true, event, "before this, the user said: "+display.Line(line, 2000))
	}
}

// Heading is a pose's, in whole degrees from 0 to 359.
func Heading(p *sdk.Pose) float64 {
	return math.Mod(math.Mod(math.Round(float64(p.Heading)), 360)+360, 360)
}

// Handled lists what was gained and lost between two observations, if both are sure of what is carried.
func Handled(before, after *sdk.Observation) (gained, lost []string) {
	if before.GetCarriedUnsure() || after.GetCarriedUnsure() {
		return nil, nil
	}
	return lacking(after.GetCarried(), before.GetCarried()), lacking(before.GetCarried(), after.GetCarried())
}

func lacking(things, others []string) []string {
	return slices.DeleteFunc(slices.Clone(things), func(thing string) bool { return slices.Contains(others, thing) })
}

// indented sets a reply off from the lines that head the turns, and drops its blank lines.
func indented(reply string) string {
	var text strings.Builder
	for line := range strings.Lines(reply) {
		if strings.TrimSpace(line) != "" {
			text.WriteString("  " + strings.TrimRight(display.Unstyled(line), " \t\r\n") + "\n")
		}
	}
	return text.String()
}

func (e *entry) text() string {
	head := fmt.Sprint("Turn ", e.first().Number)
	if a := e.first().Action; a != nil {
		head += " > " + display.Line(sdk.Line(a), 400)
	}
	cues := slices.Clip(e.cues)
	if e.echoes != nil {
		cues = append(cues, fmt.Sprint("reply as in turn ", e.echoes.first().Number))
	}
	if e.picture > 0 {
		cues = append(cues, fmt.Sprint("picture ", e.picture))
	}
	if len(cues) > 0 {
		head += " [" + strings.Join(cues, "; ") + "]"
	}
	return head + "\n" + e.body
}

// byInterest sorts a copy, the most telling first. Any first few of equals are spread evenly over the run.
func byInterest(entries []*entry) []*entry {
	return slices.SortedStableFunc(slices.Values(entries), func(a, b *entry) int {
		return cmp.Or(cmp.Compare(b.interest, a.interest), spread(a, b))
	})
}

func spread(a, b *entry) int {
	return cmp.Compare(bits.Reverse32(a.first().Number), bits.Reverse32(b.first().Number))
}

// choose marks the entries that are told: all, if they fit.
func choose(entries []*entry, room int) {
	size := gapBytes
	for _, e := range entries {
		size += len(e.text())
	}
	whole := size <= room
	for _, e := range byInterest(entries) {
		if e.echoes != nil && !e.echoes.told && !whole {
			e.body, e.echoes = e.echoes.body, nil
		}
		need := len(e.text()) + gapBytes
		e.told = whole || need <= room || e.interest == essential
		if e.told {
			room -= need
		}
	}
}

func (e *entry) image() *sdk.Image {
	for _, t := range slices.Backward(e.turns) {
		if images := t.Observation.GetImages(); len(images) > 0 && len(images[0].GetData()) > 0 {
			return images[0]
		}
	}
	return nil
}

// keyFrames picks entries with different pictures, in order: the first and the last; each event and
// the turn before it, for up to two thirds; and an even spread.
func keyFrames(entries []*entry, most int) (picked []*entry) {
	pictured := slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return e.image() == nil })
	pick := func(e *entry, most int) {
		if len(picked) < most && !slices.ContainsFunc(picked, func(p *entry) bool { return bytes.Equal(p.image().Data, e.image().Data) }) {
			picked = append(picked, e)
		}
	}
	for _, e := range byInterest(pictured) {
		if e.interest < event || len(picked) >= most-most/3 {
			break
		}
		pick(pictured[max(slices.Index(pictured, e)-1, 0)], most)
		pick(e, most)
	}
	slices.SortFunc(pictured, spread)
	for _, e := range pictured {
		pick(e, most)
	}
	slices.SortFunc(picked, func(a, b *entry) int { return cmp.Compare(a.first().Number, b.first().Number) })
	return picked
}
