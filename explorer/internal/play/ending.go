package play

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/cairn/cairn/explorer/internal/limits"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

const (
	mostIncidents = 20
	// LongestReason bounds what a plugin says of an ending or a fault, in bytes.
	LongestReason = 1000
)

// Ending is how a run ended.
type Ending struct {
	Outcome sdk.Outcome
	Reason  string
}

// Ending is nil while the run goes on.
func (r *Run) Ending() *Ending { return r.ending }

// End ends the run, unless it is over already.
func (r *Run) End(outcome sdk.Outcome, reason string) {
	if r.ending == nil {
		r.ending = &Ending{outcome, display.Clip(reason, LongestReason)}
		r.Record.Respawn = r.Record.Respawn || outcome == sdk.Died || outcome == sdk.Restarted
	}
}

// Fail ends the run in a fault or, once the session has ended, as stopped.
func (r *Run) Fail(err error) {
	stop := r.env.Meter.Spent(r.ctx)
	if stop != nil && r.ctx.Err() != nil {
		r.Incident(err)
		r.End(sdk.Stopped, stop.Detail)
	}
	r.End(sdk.Fault, err.Error())
}

// Incident records a fault that the run survives.
func (r *Run) Incident(err error) {
	if len(r.Record.Incidents) < mostIncidents {
		line := fmt.Sprintf("turn %d: %s", r.Record.Turns, display.Clip(err.Error(), LongestReason))
		r.Record.Incidents = append(r.Record.Incidents, line)
	}
}

// GoesOn waits out a pause, ends the run if it is at the session's limits or its own, and reports
// whether it may take another turn.
func (r *Run) GoesOn() bool {
	if r.ending != nil {
		return false
	}
	if !r.atWork {
		r.OffTheClock(func() { r.env.WaitWhilePaused(r.ctx) })
	}
	most := r.env.Plan.Limits
	switch stop := r.env.Meter.Spent(r.ctx); {
	case stop != nil:
		r.End(sdk.Stopped, stop.Detail)
	case most.StuckAfter > 0 && r.guard.Idle() >= most.StuckAfter:
		r.End(sdk.Stuck, fmt.Sprintf("no progress for %d turns", r.guard.Idle()))
	case r.turnsLeft() == 0:
		r.End(sdk.Limit, fmt.Sprintf("a run may take %d turns", most.RunTurns))
	case most.RunTime > 0 && time.Since(r.Record.Began)-r.waited >= most.RunTime:
		r.End(sdk.Limit, fmt.Sprintf("a run may take %s", most.RunTime))
	}
	return r.ending == nil
}

// OffTheClock keeps a wait out of the run's own time. The session's timer goes on.
func (r *Run) OffTheClock(wait func()) {
	began := time.Now()
	wait()
	r.waited += time.Since(began)
}

func (r *Run) turnsLeft() uint32 {
	left := min(r.env.Meter.TurnsLeft(), math.MaxInt32)
	if most := r.env.Plan.Limits.RunTurns; most > 0 {
		left = min(left, most+r.outputs-int64(r.Record.Turns))
	}
	return uint32(max(left, 0))
}

// outlastSession gives the calls that follow an ending their whole allowance.
func (r *Run) outlastSession() {
	r.release()
	r.calls = context.WithoutCancel(r.ctx)
}

// Close has the domain let go of all inputs, once the run is over, and completes the record.
func (r *Run) Close() {
	r.outlastSession()
	if d := r.domain; d.Running() && d.About.Finishes {
		resp, err := d.Finish(r.calls, &pb.FinishRequest{Outcome: r.ending.Outcome})
		if err != nil {
			r.Incident(err)
		}
		r.keep(d, resp.GetEdits())
	}
	r.Record.Seconds = time.Since(r.Record.Began).Round(time.Millisecond).Seconds()
}

// Count takes the run into the session's totals, once it has had its wrap-up.
func (r *Run) Count() {
	var fault error
	if r.ending.Outcome == sdk.Fault {
		fault = errors.New(r.ending.Reason)
	}
	r.span.End(r.Record.End, fault)
	r.env.carryOn = !r.Record.Respawn
	r.env.Meter.CountRun(&r.Record)
}

// CountFailure tells the meter whether the run failed: by a fault, by ending as it opened, by taking no turn
// unattended, or by making no progress before it was declared stuck. The player's own death is no failure.
func (r *Run) CountFailure() {
	p, meter, outcome := r.env.Plan, r.env.Meter, r.ending.Outcome
	looped := outcome == sdk.Stuck && !p.NoGuard && !r.guard.Progressed() && r.guard.Idle() >= p.Limits.StuckAfter
	switch {
	case outcome == sdk.Stopped:
	case r.overAtOpening:
		meter.Fail("the run was over before the player had a turn: "+r.ending.Reason, true)
	case outcome == sdk.Fault || looped || r.Record.Turns == 0 && !p.Toolbox:
		meter.Fail(r.ending.Reason, true)
	default:
		meter.Succeed()
	}
	if r.Hook == nil && r.env.Slots.Ground.Exhaustible && r.latest.GetObservation().GetOutcome() == sdk.Done {
		meter.Halt(&limits.Stop{Reason: "explored", Detail: "the world is finished"})
	}
}
