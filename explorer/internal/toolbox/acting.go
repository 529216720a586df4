package toolbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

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
