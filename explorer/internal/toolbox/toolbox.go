// Package toolbox lets an agent play a session by calling tools. The tools are defined once, in
// tools.go, and serve MCP, the command line and Python alike.
//
// Replies are written for a reader that pays by the token: short by default, and never cut without
// saying how to get the rest. An error says what to do instead, and costs no turn and no decision.
// No tool reads anything unseen.
package toolbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/cairn/cairn/explorer/internal/play"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/explorer/internal/view/lived"
	"github.com/cairn/cairn/explorer/internal/view/route"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/internal/grid"
	"github.com/cairn/cairn/internal/toolcall"
	"github.com/cairn/cairn/plugins/sdk"
)

// Name is the player's in the record of a run that was played through the toolbox.
const Name = "toolbox"

// mostFreeErrors is how many errors in a row cost no decision. Each further one does, so that a limit
// on decisions ends the session of a player that only ever errs.
const mostFreeErrors = 10

type (
	// Request is a call of one tool.
	Request = toolcall.Request
	// Reply is what it came to.
	Reply = toolcall.Reply
	// Image is one of a reply's.
	Image = toolcall.Image
	// Progress is how far a long call has got.
	Progress = toolcall.Progress
)

// Box is the toolbox of one session. Its methods need the session's lock.
type Box struct {
	// session ends when the session does.
	session context.Context
	env     *play.Env
	runs    play.Runs
	kit     Kit
	// index and guide read the journal when a call first needs them, and after that only what is new.
	index *lived.Index
	guide *route.Guide

	// run is nil between runs. A run begins only when a call needs one.
	run    *play.Run
	finish func()
	scout  *play.Player
	// player is nil unless the agent is the player plugin.
	player *play.ToolUser
	// witnessed counts the runs whose end the agent has been told of.
	witnessed int
	// errorsInARow counts the calls since the last that wasn't an error.
	errorsInARow int
	// seed and why are those of the call in hand.
	seed *uint64
	why  string
	// now is the latest moment that was lived, and previous the one before it in its life. before is
	// where play last left the agent's hands, and peak the session's highest score, soonest reached.
	now, previous, before, peak moment
	// latest is the last turn that the domain didn't type for itself, prior the one before it in its run,
	// and chores are those since.
	latest, prior *sdk.Turn
	chores        []*sdk.Turn
	// recent, if set, gathers the turns.
	recent *[]*sdk.Turn
	// watch, if set, gets each action's first turn and its last.
	watch func(first, last *sdk.Turn)

	// These are what the agent has been told: the last opening, what it carries, and lessons.
	opening string
	carried []string
	told    map[string]bool
	// done holds what has worked in this life, by place.
	done map[deedAt]bool
	read reading
	// shownGrid is the last grid that it was given, and shownScore the score then.
	shownGrid  *grid.Grid
	shownScore int64
	// reported holds the keys of the findings and the lessons that it has had in digests, summaries and its own play.
	reported map[string]bool
	// ended is the last run whose end it has been told of.
	ended *store.Run
}

// New returns the toolbox of a session that ends with ctx.
func New(ctx context.Context, env *play.Env, runs play.Runs) *Box {
	if env.Plan.Forget {
		env.Known.Forget()
	}
	index := lived.New(env.Store.Store)
	b := &Box{session: ctx, env: env, runs: runs, kit: KitFor(env.Plan), index: index, guide: route.New(index), told: map[string]bool{}, reported: map[string]bool{}}
	b.read.forget()
	return b
}

// call is one call in hand, and the reply that it gathers.
type call struct {
	ctx      context.Context
	box      *Box
	progress func(Progress)
	lines    []string
	images   []Image
	// witnessed counts the runs whose end the agent had been told of when it made the call.
	witnessed int
	// halt, once it is set, is why the call is to take no more turns.
	halt string
	// led says that the latest turns were go's, and scouting that the call is the scout's.
	led, scouting bool
}

func (c *call) say(format string, args ...any) {
	c.tell(fmt.Sprintf(format, args...))
}

func (c *call) tell(text string) {
	text = strings.TrimRight(text, " \n")
	if text != "" {
		c.lines = append(c.lines, text)
	}
}

// Call runs a tool. A run that it ends has had its wrap-up by the time it returns.
func (b *Box) Call(ctx context.Context, req Request, progress func(Progress)) *Reply {
	return b.serve(&call{ctx: ctx, box: b, progress: progress, witnessed: b.witnessed}, req)
}

func (b *Box) serve(c *call, req Request) *Reply {
	reply := &Reply{}
	b.read.call++
	b.seed = req.Seed
	data, err := c.dispatch(req)
	b.because("")
	if err == nil {
		reply.Data, err = json.Marshal(data)
	}
	used := &b.env.Meter.Record
	b.errorsInARow++
	if err == nil {
		b.errorsInARow = 0
	}
	if err == nil || b.errorsInARow > mostFreeErrors && !errors.Is(err, errOver) {
		used.Decisions++
	}
	if b.run != nil && (b.run.Ending() != nil || b.runs.Stop(b.session) != nil && !b.run.GoesOn()) {
		c.wrapUp()
	}
	if b.bare() && b.player != nil && b.runs.Stop(b.session) == nil {
		// A bare player has nothing but its context, so it goes straight on into the next run.
		err = errors.Join(err, c.open(false))
	}
	if stop := b.runs.Stop(b.session); stop != nil && b.run == nil {
		reply.Over = true
		if !errors.Is(err, errOver) {
			c.say("The session is over: %s.", stop.Detail)
		}
	}
	if err != nil {
		reply.Error = err.Error()
	}
	reply.Text, reply.Images = strings.Join(c.lines, "\n"), c.images
	used.Read += int64(len(reply.Text) + len(reply.Error))
	return reply
}

// Close gives the run in hand its wrap-up, as stopped for a reason unless it is over already.
func (b *Box) Close(reason string) {
	if b.run != nil {
		b.run.End(sdk.Stopped, reason)
		b.finishRun()
	}
}

func (b *Box) world() *sdk.Map { return b.env.Known.State.Map }

// bare reports whether the agent is to be told only what the world itself shows.
func (b *Box) bare() bool { return b.env.Plan.Bare }

// placeName is what the map now calls a place, or nothing.
func (b *Box) placeName(id string) string {
	if b.bare() {
		return ""
	}
	return display.OneLine(b.world().Place(id).GetName())
}

// counted is a number with its noun.
func counted[N int | int64 | uint32](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
