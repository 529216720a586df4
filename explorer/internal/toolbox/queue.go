package toolbox

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/cairn/cairn/explorer/internal/limits"
	"github.com/cairn/cairn/explorer/internal/play"
	"github.com/cairn/cairn/internal/display"
)

// progressEvery is how often a caller hears how its call goes.
const progressEvery = 500 * time.Millisecond

// Queue takes calls from any number of callers, and has a session serve them in turn.
type Queue struct {
	// Idle, unless it is zero, ends a session that has had no call for so long.
	Idle time.Duration

	calls chan *queued
	// over is closed once no more calls are served, for this reason.
	over   chan struct{}
	reason string
	// witnessed counts the runs whose end has been in a reply.
	witnessed atomic.Int64
}

type queued struct {
	ctx      context.Context
	req      Request
	progress atomic.Pointer[Progress]
	reply    chan *Reply
	// witnessed is the queue's count when the call was made.
	witnessed int64
}

// NewQueue returns one whose calls wait until a session serves it.
func NewQueue() *Queue { return &Queue{calls: make(chan *queued), over: make(chan struct{})} }

// Call is a [toolcall.Caller].
func (q *Queue) Call(ctx context.Context, req Request, progress func(Progress)) *Reply {
	call := &queued{ctx: ctx, req: req, reply: make(chan *Reply), witnessed: q.witnessed.Load()}
	tick := time.Tick(progressEvery)
	for calls := q.calls; ; {
		select {
		case calls <- call:
			calls = nil
		case reply := <-call.reply:
			return reply
		case <-tick:
			if p := call.progress.Swap(nil); p != nil && progress != nil {
				progress(*p)
			}
		case <-q.over:
			return &Reply{Error: fmt.Sprintf("%v: %s", errOver, q.reason), Over: true}
		case <-ctx.Done():
			return &Reply{Error: "the call was cancelled"}
		}
	}
}

// Serve drives a session by the calls, until a limit stops it. It is for session.Config.Drive.
func (q *Queue) Serve(ctx context.Context, env *play.Env, runs play.Runs) *limits.Stop {
	b := New(ctx, env, runs)
	stop := runs.Stop(ctx)
	// unheard is the reply to a call whose caller didn't wait for it.
	var unheard string
	for stop == nil {
		call := q.await(b)
		if call == nil {
			stop = cmp.Or(runs.Stop(ctx), &limits.Stop{Reason: "idle", Detail: "no tool was called for " + display.Duration(q.Idle)})
			break
		}
		reply := call.servedBy(b)
		q.witnessed.Store(int64(b.witnessed))
		reply.Text = unheard + reply.Text
		unheard = ""
		select {
		case call.reply <- reply:
		case <-call.ctx.Done():
			unheard = "The call before this one was cancelled. It came to:\n" + reply.Text + "\n\n"
		}
		if reply.Over {
			stop = runs.Stop(ctx)
		}
	}
	q.reason = stop.Detail
	close(q.over)
	b.Close(stop.Detail)
	return stop
}

func (q *queued) servedBy(b *Box) *Reply {
	progress := func(p Progress) { q.progress.Store(&p) }
	return b.serve(&call{ctx: q.ctx, box: b, progress: progress, witnessed: int(q.witnessed)}, q.req)
}

// await gives the next call, or nil once the session has ended or been idle for too long.
func (q *Queue) await(b *Box) (call *queued) {
	var idle <-chan time.Time
	if q.Idle > 0 {
		idle = time.After(q.Idle)
	}
	b.Wait(func() {
		select {
		case call = <-q.calls:
		case <-idle:
		case <-b.session.Done():
		}
	})
	return call
}

// Wait lets go of the session's lock while the agent thinks. That time is not the run's, and the
// recorder goes on watching.
func (b *Box) Wait(wait func()) {
	unlocked := func() { b.env.Lock.Unlocked(wait) }
	if b.run == nil {
		unlocked()
		return
	}
	b.run.OffTheClock(func() { b.run.WhileWatching(unlocked) })
}
