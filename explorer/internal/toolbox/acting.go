package toolbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

// mostBriefRefusals is how many a brief call tells of: the first show where it went wrong.
const mostBriefRefusals = 3

// acting is one call of act.
type acting struct {
	call  *call
	brief bool
	// stopOn are the words that end it, in any reply.
	stopOn []string
	reply  *actReply
	told   []toldTurn
	// travelled says that it has taken turns whose replies are not told.
	travelled bool
	// stranded says that a walk which didn't arrive is all that has stopped it.
	stranded bool
	// refusals counts those that have been told in brief.
	refusals int
}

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

// step takes one of the planned actions. again says that the same call has had it before.
func (a *acting) step(action *sdk.Action, p plannedAction, again bool) {
	b := a.call.box
	name, asked := b.goStep(p)
	switch {
	case asked && b.takesAsGo(p, name):
		a.goTo(name, p)
	case b.run != nil && b.run.IsWaypoint(action):
		a.walk(action)
	default:
		a.repeat(action, p, again)
		// The world knows it no better than the map does, so the rest would begin in the wrong place.
		if asked && a.reply.Stopped == "" && b.refused() && b.latest.Observation.Way == nil {
			a.reply.Stopped = fmt.Sprintf("the world refused %q, and %v", p.Action, b.whyNoPlace(name))
		}
	}
}

// repeat takes an action as often as it was planned, or until what is expected of it comes about.
func (a *acting) repeat(action *sdk.Action, p plannedAction, again bool) {
	b := a.call.box
	a.call.led = false
	for n := 1; ; n++ {
		a.reply.Stopped = a.call.goesOn()
		if a.reply.Stopped != "" {
			return
		}
		before := b.now
		switch steps := []*sdk.Step{{Action: action, Sparing: true}}; {
		case p.Words != "" || p.Times != nil:
			b.run.Insist(steps)
		case again || b.player == nil || b.env.Slots.Lanes[0].Player.Binding.Model == nil:
			// Only a model in Cairn's own loop, which may be a small one, needs the short rein.
			b.run.Trust(steps)
		default:
			b.run.Act(steps)
		}
		if b.now != before {
			a.reply.Turns = append(a.reply.Turns, taken(b.latest))
			a.reply.Stopped = b.miss(p)
			if n > 1 && n == p.times() && a.reply.Stopped != "" {
				a.reply.Stopped = fmt.Sprintf("after all %d times, %s", n, a.reply.Stopped)
			}
			a.tell(sdk.Line(action), before)
			a.listen()
		}
		if a.halted() {
			return
		}
		// A repeat outlasts no miss that needs no expectation, such as a refusal to send it or a level's end.
		if n >= p.times() || b.miss(plannedAction{}) != "" || p.expects() && a.reply.Stopped == "" {
			return
		}
	}
}

// listen halts the call if the latest reply has words that it is to stop on.
func (a *acting) listen() { a.listenTo(a.call.box.exchange().text()) }

func (a *acting) listenTo(text string) {
	if i := slices.IndexFunc(a.stopOn, func(words string) bool { return has(text, words) }); i >= 0 {
		a.call.halt = fmt.Sprintf("a reply has %q", a.stopOn[i])
		// The reply may be told in short.
		for sentence := range strings.SplitAfterSeq(display.OneLine(text), ". ") {
			if has(sentence, a.stopOn[i]) {
				a.call.halt += fmt.Sprintf(", in %q", display.Line(sentence, longestRefusal))
				break
			}
		}
	}
}

// halted reports whether nothing more may be sent, and if so sets why.
func (a *acting) halted() bool {
	switch run := a.call.box.run; {
	case run != nil && run.Ending() != nil:
		a.reply.Stopped = endingText(run.Ending())
	case a.call.halt != "":
		a.reply.Stopped = a.call.halt
	default:
		return false
	}
	return true
}

// died reports whether a death is all that has stopped the call.
func (a *acting) died() bool {
	run := a.call.box.run
	return run != nil && run.Ending() != nil && run.Ending().Outcome == sdk.Died && a.call.halt == ""
}

// revive tells how a life went and what it didn't get to, and lets the call go on in the next.
func (a *acting) revive(planned []plannedAction, begun int) {
	c := a.call
	c.tellTurns(len(a.told), a.word)
	c.tellStop(a.reply.Stopped)
	c.tellUnsent(planned, begun)
	if !a.stranded {
		c.tellEnd()
	}
	a.told, a.reply.Stopped, a.stranded = nil, "", false
	if err := c.open(true); err != nil {
		a.reply.Stopped = err.Error()
	}
}

// walk goes to a waypoint.
func (a *acting) walk(action *sdk.Action) {
	b := a.call.box
	before, j := b.now, newJourney()
	j.follow(b, a.listen, func() { j.stopped = a.call.roam(sdk.Line(action)) })
	a.arrive(sdk.Line(action), j, before)
}

// goTo does what the tool go does, as often as it was planned or until what is expected comes about.
func (a *acting) goTo(name string, p plannedAction) {
	b := a.call.box
	before, whole := b.now, newJourney()
	met := func() bool { return p.Words != "" && has(strings.Join(whole.found, "\n"), p.Words) || b.miss(p) == "" }
	for n := 1; n <= p.times() && whole.stopped == "" && a.call.halt == ""; n++ {
		taken := len(whole.turns)
		place, target, err := b.destination(name)
		if err == nil {
			err = a.call.travel(whole, place, target, a.listen)
		}
		if err != nil {
			whole.stopped = err.Error()
		}
		a.listenTo(strings.Join(whole.found, ". "))
		if len(whole.turns) == taken || whole.stopped == "" && p.expects() && met() {
			break
		}
	}
	a.arrive(p.Action, whole, before)
	a.stranded = whole.stopped != "" && !whole.replayed && a.call.halt == "" && b.run != nil && b.run.Ending() == nil && a.call.ctx.Err() == nil
	if a.reply.Stopped == "" && p.expects() && !met() {
		a.reply.Stopped = b.miss(p)
	}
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
