package toolbox

import (
	"fmt"
	"strings"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

// mostBriefRefusals is how many a brief call tells of: the first show where it went wrong.
const mostBriefRefusals = 3

// toldTurn is a reply, which came so many times in a row.
type toldTurn struct {
	exchange
	head string
	// short, if it is set, is all that is told of it unless it is the last.
	short *string
	// plain says that the last reply adds nothing to that either.
	plain bool
	times int
}

// arrive keeps a journey for the reader, as one reply.
func (a *acting) arrive(line string, j *journey, before moment) {
	b := a.call.box
	a.reply.Turns, a.reply.Stopped = append(a.reply.Turns, j.turns...), j.stopped
	a.travelled = true
	a.halted()
	if b.run == nil || len(j.turns) == 0 {
		return
	}
	length := b.length(j)
	if (j.stopped != "" || j.detour != "") && len(j.turns) > 1 && !b.onOpenGround() {
		length += ", ending " + strings.Join(j.lastActions(), ", ")
	} else if j.replayed {
		length += ", ending " + j.turns[len(j.turns)-1].Action
	}
	t := toldTurn{exchange: b.exchange(), head: fmt.Sprintf("> %s (%s)", line, length), times: 1}
	t.head = strings.Join(append([]string{t.head}, j.ofTheGround()...), "\n")
	terse := a.brief || b.onOpenGround()
	if terse && b.now.score != before.score {
		t.head += fmt.Sprintf("\nThe score is %d.", b.now.score)
	}
	switch {
	case a.brief && b.now.score == before.score && j.hits == 0:
		t.short = new("")
	case terse:
		t.short = new(t.head)
		// On open ground a reply of one sentence only echoes the last input.
		t.plain = b.onOpenGround() && j.stopped == "" && !strings.Contains(display.OneLine(b.latest.Observation.Text), ". ")
	default:
		t.head = strings.Join(append([]string{t.head}, j.news(b)...), "\n")
	}
	a.told = append(a.told, t)
}

// tell keeps the latest reply for the reader.
func (a *acting) tell(line string, before moment) {
	b := a.call.box
	t := toldTurn{exchange: b.exchange(), head: "> " + line, times: 1}
	if b.refused() && !a.brief {
		b.report(refusalKeys(t.exchange))
	}
	switch {
	case b.now.score != before.score:
		b.report(gainKeys(t.exchange))
	case a.brief && b.refused() && a.refusals < mostBriefRefusals:
		a.refusals++
		t.short = new(t.head + ": " + display.Line(b.latest.Observation.Text, longestRefusal))
	case a.brief && b.isDiscovery(t.exchange):
		t.short = new(t.head + ": " + display.Line(b.latest.Observation.Text, longestEvent/2))
	case a.brief:
		t.short = new("")
	case b.onOpenGround():
		// On open ground, all but the first line tells of a view that the next input changes.
		event, _, _ := strings.Cut(b.latest.Observation.Text, "\n")
		t.short = new(t.head + ": " + event)
	}
	if n := len(a.told) - 1; n >= 0 && t.repeats(a.told[n]) {
		t.times += a.told[n].times
		a.told = a.told[:n]
	}
	a.told = append(a.told, t)
}

// isDiscovery reports whether a deed has got a reply of some length that the agent hasn't had. It then counts as told.
func (b *Box) isDiscovery(e exchange) bool {
	o, text := e.last().Observation, display.OneLine(e.first.Observation.Text)
	keys := []string{"reply " + text}
	if o.Effect != sdk.EffectChanged || o.Field != nil || o.Board != nil || len(text) < shortestSight || b.hasReported(keys) || b.read.hasRead(e.first.Observation.Text) {
		return false
	}
	b.report(keys)
	return true
}

func (t toldTurn) repeats(other toldTurn) bool {
	if t.short != nil && other.short != nil {
		return *t.short != "" && *t.short == *other.short
	}
	return t.short == other.short && t.head == other.head && t.text() == other.text() && t.last().Place == other.last().Place
}

// word gives the text of one of the replies that have been kept.
func (a *acting) word(i int) (text string) {
	t, passing := a.told[i], i < len(a.told)-1
	if t.short != nil && (passing || t.plain) {
		text = *t.short
	} else {
		text = t.head + "\n" + a.call.box.replyText(t.exchange, passing)
	}
	if t.times > 1 {
		head, rest, _ := strings.Cut(text, "\n")
		text = fmt.Sprintf("%s (%d times)\n%s", head, t.times, rest)
	}
	return text
}
