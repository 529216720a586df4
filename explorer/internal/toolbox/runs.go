package toolbox

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/cairn/cairn/explorer/internal/play"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/explorer/internal/view"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

// mostLessonsTold bounds those of a wrap-up's summary, and those told on arriving at a place.
const mostLessonsTold = 5

var errOver = errors.New("the session is over")

// begin starts a run, unless one is in hand. It reports whether that is the start of a new life.
// sparing says that it is the agent's, which counts the world's time.
func (b *Box) begin(sparing bool) (newLife bool, err error) {
	if b.run != nil {
		return false, nil
	}
	if stop := b.runs.Stop(b.session); stop != nil {
		return false, fmt.Errorf("%w: %s", errOver, stop.Detail)
	}
	b.run, b.finish = b.runs.Begin(b.session)
	b.scout = play.NewPlayer(b.run, b.env.Slots.Scout)
	b.run.Record.Player = store.Filler{Plugin: Name}
	if b.player != nil {
		b.player.Enter(b.run)
	}
	if b.seed != nil && b.env.Plan.FreshSeeds {
		b.run.Record.Seed = *b.seed
	}
	b.run.Sparing = sparing
	b.run.Follow(b.follow)
	b.run.Start()
	if b.run.Latest() == nil {
		reason := b.run.Ending().Reason
		b.finishRun()
		return false, fmt.Errorf("the run could not begin: %s; call again to try once more", reason)
	}
	b.run.Because(b.why)
	return !b.run.Record.CarriedOn, nil
}

const longestWhy = 600

// because records a reason with the first turn that the call in hand takes in each run.
func (b *Box) because(why string) {
	b.why = display.Line(why, longestWhy)
	if b.run != nil {
		b.run.Because(b.why)
	}
}

// during gives the steps that are taken while a function runs.
func (b *Box) during(do func()) []pastStep {
	b.recent = new([]*sdk.Turn)
	defer func() { b.recent = nil }()
	do()
	return stepsOf(*b.recent)
}

// follow keeps track of where the run stands.
func (b *Box) follow(turns []*sdk.Turn) {
	record := &b.run.Record
	if b.recent != nil {
		*b.recent = append(*b.recent, turns...)
	}
	for first, last := range sdk.Groups(turns) {
		now := moment{run: record.Number, turn: last.Number, place: last.Place, score: last.Observation.GetScore()}
		now.age = int(last.Number-first.Number) + min(int(first.Number), 1)
		b.previous = moment{}
		if first.Number > 0 || record.CarriedOn {
			now.age += b.now.age
			b.previous = b.now
		}
		if last.Observation.Outcome == sdk.GoesOn && now.beats(b.peak) {
			b.peak = now
		}
		if b.done == nil || first.Number == 0 && !record.CarriedOn {
			b.done = map[deedAt]bool{}
		}
		if first.Actor == sdk.ByPlayer && last.Observation.Effect == sdk.EffectChanged {
			b.done[deedAt{b.now.place, sdk.Line(first.Action)}] = true
		}
		b.prior = nil
		if first.Number > 0 {
			b.prior = b.exchange().last()
		}
		b.now, b.latest = now, first
		b.chores = turns[first.Number-turns[0].Number+1 : last.Number-turns[0].Number+1]
		if b.watch != nil {
			b.watch(first, last)
		}
	}
}

// finishRun gives a run that is over its wrap-up, in which the scout learns from all its turns.
func (b *Box) finishRun() *store.Run {
	run := b.run
	b.scout.Leave()
	run.Record.Player = store.Filler{Plugin: Name}
	if b.player != nil {
		run.Record.Player = b.player.Account()
	}
	b.finish()
	b.run, b.scout, b.finish = nil, nil, nil
	return &run.Record
}

// open has a run in hand. It tells the agent if that is a new life, unless the call is to replay an old one.
func (c *call) open(toReplay bool) error {
	b := c.box
	if b.run != nil && b.run.Ending() != nil {
		c.wrapUp()
	}
	newLife, err := b.begin(!c.scouting)
	if newLife {
		clear(b.told)
	}
	if newLife && !toReplay {
		c.say("Run %d begins a new life%s.", b.run.Record.Number, b.at(b.now.place))
		if opening := b.latest.Observation.Text; opening != b.opening {
			c.tell(b.latestText())
			b.opening = opening
		}
	}
	return err
}

// at is " at PLACE", or nothing if the map has no name for it.
func (b *Box) at(place string) string {
	if name := b.placeName(place); name != "" {
		return " at " + name
	}
	return ""
}

// goesOn reports whether the life in hand may take another turn. A run that has only met its own
// limit gets its wrap-up, and the next carries on. If not, it says why.
func (c *call) goesOn() (stopped string) {
	b := c.box
	if b.run == nil {
		return "the run is over"
	}
	if !b.run.GoesOn() {
		end := b.run.Ending()
		// A run that is to know nothing can't carry on what a call began.
		if end.Outcome != sdk.Limit || b.run.Record.Respawn || b.env.Plan.Forget {
			return endingText(end)
		}
		b.finishRun()
		newLife, err := b.begin(!c.scouting)
		if err != nil {
			return err.Error()
		} else if newLife {
			return "the run met its limit, and this world can't carry on from there, so a new life has begun"
		}
	}
	if c.ctx.Err() != nil {
		return "the call was cancelled"
	}
	return c.halt
}

func endingText(end *play.Ending) string {
	return strings.TrimSuffix(fmt.Sprintf("the run is over (%s): %s", store.Word(end.Outcome), end.Reason), ": ")
}

// turnsLeft is the most that the session's limits on turns and on runs allow, or math.MaxInt32.
func (b *Box) turnsLeft() int64 {
	most, left := b.env.Plan.Limits, b.env.Meter.TurnsLeft()
	if most.Runs == 0 || most.RunTurns == 0 {
		return left
	}
	inRuns := b.env.Meter.RunsLeft() * most.RunTurns
	if b.run != nil {
		inRuns -= int64(b.run.Record.Turns)
	}
	return min(left, inRuns)
}

func (b *Box) limitsTurns() bool { return b.turnsLeft() < math.MaxInt32 }

// restart ends the run in hand, if there is one, and begins a new life with no word of either.
func (b *Box) restart(reason string, sparing bool) error {
	if b.run != nil && b.env.Meter.RunsLeft() == 1 {
		return errors.New("that needs a new life, and this is the session's last run; `go` to a place instead")
	}
	if b.run != nil {
		b.run.Record.Respawn = true
		b.run.End(sdk.Restarted, reason)
		b.finishRun()
	}
	b.env.Respawn()
	newLife, err := b.begin(sparing)
	if err == nil && !newLife {
		err = errors.New("this world can't be reset, so no new life can begin")
	}
	return err
}

// tellEnd finishes a run that is over, and says so. What the helpers made of it is kept for end_run:
// an agent that has just read how it ended needs no lesson on that.
func (c *call) tellEnd() {
	b := c.box
	b.ended = b.finishRun()
	// No kill may lose a run whose end has been told. If this fails, the meter stops the session.
	_ = b.env.Store.Flush()
	b.witnessed++
	c.tell(overText(b.ended))
	if !b.bare() {
		c.lines = append(c.lines, view.Troubles(b.ended)...)
	}
}

// wrapUp tells of a run's end, and how to undo one that the world brought.
func (c *call) wrapUp() {
	b := c.box
	c.tellEnd()
	lost := b.ended.Outcome() == sdk.Died || b.exchange().last().Observation.Outcome == sdk.Stuck
	if !b.kit.has("go") || !lost || !b.repeatable() || b.previous.run == 0 {
		return
	}
	if undo := []string{"undo"}; b.hasReported(undo) {
		c.say("`go %s` undoes it.", b.previous)
	} else {
		b.report(undo)
		c.say("Your next action begins a new life. To undo that instead, `go %s` replays this one up to its last action.", b.previous)
	}
}

func overText(record *store.Run) string {
	return strings.TrimSuffix(fmt.Sprintf("Run %d is over (%s): %s", record.Number, record.End, display.OneLine(record.Reason)), ": ")
}
