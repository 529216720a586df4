package toolbox

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cairn/cairn/explorer/internal/view"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

var outcomes = map[string]sdk.Outcome{
	"died": sdk.Died, "stuck": sdk.Stuck, "lost": sdk.Lost, "done": sdk.Done, "restarted": sdk.Restarted,
}

type endRunInput struct {
	Outcome string `json:"outcome" jsonschema:"died, stuck, lost, done or restarted"`
	Reason  string `json:"reason,omitempty" jsonschema:"Why, in a line"`
	Restart bool   `json:"restart,omitempty" jsonschema:"Begin the next run as a new life, wherever the world respawns you. Otherwise it carries on from here, unless you died or restarted"`
}

type endRunReply struct {
	standing
	Summary string `json:"summary"`
	// Text and Briefing open the next run. They are empty if the session is over.
	Text     string `json:"text"`
	Briefing string `json:"briefing"`
}

func endRun(c *call, in endRunInput) (*endRunReply, error) {
	b := c.box
	outcome, known := outcomes[strings.ToLower(in.Outcome)]
	if !known {
		return nil, fmt.Errorf("%.40q is no outcome; give died, stuck, lost, done or restarted", in.Outcome)
	}
	c.end(outcome, in)
	reply := &endRunReply{}
	if b.run == nil && b.ended != nil {
		reply.Summary = c.tellSummary()
	}
	if b.run == nil && b.runs.Stop(b.session) == nil {
		newLife, err := b.begin(true)
		if err != nil {
			return nil, err
		}
		c.say("Run %d %s.", b.run.Record.Number, map[bool]string{true: "begins a new life", false: "carries on from there"}[newLife])
		reply.Text, reply.Briefing = c.showAfresh(true)
	}
	reply.standing = b.standing()
	return reply, nil
}

// end ends the run in hand, unless its goal is checked and found unmet.
func (c *call) end(outcome sdk.Outcome, in endRunInput) {
	b, afresh := c.box, in.Restart || outcome == sdk.Died || outcome == sdk.Restarted
	if b.run == nil {
		// The last run has ended by itself, or none has begun.
		if b.ended != nil {
			c.tell(overText(b.ended))
		}
		if afresh && b.runs.Stop(b.session) == nil {
			b.env.Respawn()
		}
		return
	}
	if outcome == sdk.Done && b.run.Hook != nil {
		b.run.Hook.Done()
	} else {
		b.run.End(outcome, cmp.Or(display.OneLine(in.Reason), "the player said so"))
	}
	if b.run.Ending() == nil {
		c.tell(b.latest.Observation.Text)
		return
	}
	b.run.Record.Respawn = b.run.Record.Respawn || afresh
	c.wrapUp()
}

// tellSummary tells what the helpers made of the run that has ended, and gives the whole of its summary.
func (c *call) tellSummary() string {
	b, record := c.box, c.box.ended
	if b.bare() {
		return overText(record)
	}
	var lines []string
	if record.Assessment != nil && record.Outcome() != sdk.Done {
		lines = append(lines, record.Assessment.Text)
	}
	learned := view.Learned(b.env.Known.State, int64(record.Number)-1, math.MaxInt)
	learned = slices.DeleteFunc(learned, func(l *sdk.Lesson) bool { return l.Author == sdk.AuthorPlayer || b.reported[l.Text] })
	for _, l := range learned[:min(len(learned), mostLessonsTold)] {
		lines = append(lines, "Learned: "+l.Text)
		b.reported[l.Text] = true
	}
	c.tell(strings.Join(lines, "\n"))
	return strings.Join(slices.Concat([]string{overText(record)}, lines, view.Troubles(record)), "\n")
}
