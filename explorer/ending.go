package explorer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/cairn/cairn/plugins/sdk"
)

// ending is how a run ends. The steps of a run return it as their error; any other is a fault.
type ending struct {
	outcome sdk.Outcome
	reason  string
}

func (e *ending) Error() string { return e.reason }

func (e *ending) fault() error {
	if e.outcome == sdk.Fault {
		return e
	}
	return nil
}

// overLimit ends the run at the session's limits, or its own.
func (r *run) overLimit(ctx context.Context) error {
	most := r.Limits
	switch stop := r.spent(ctx); {
	case stop != nil:
		return &ending{sdk.Stopped, stop.detail}
	case most.StuckAfter > 0 && r.guard.Idle() >= most.StuckAfter:
		return &ending{sdk.Stuck, fmt.Sprintf("no progress for %d turns", r.guard.Idle())}
	case r.turnsLeft() == 0:
		return &ending{sdk.Limit, fmt.Sprintf("a run may take %d turns", most.RunTurns)}
	case most.RunTime > 0 && time.Since(r.record.Began)-r.waited >= most.RunTime:
		return &ending{sdk.Limit, fmt.Sprintf("a run may take %s", most.RunTime)}
	}
	return nil
}

func (r *run) turnsLeft() uint32 {
	left := int64(math.MaxInt32)
	if most := r.Limits.Turns; most > 0 {
		left = min(left, most-r.session.record.Turns)
	}
	if most := r.Limits.RunTurns; most > 0 {
		left = min(left, most-int64(r.record.Turns))
	}
	return uint32(max(left, 0))
}

func (r *run) endingFor(ctx context.Context, err error) *ending {
	end, ok := errors.AsType[*ending](err)
	if !ok {
		end = &ending{sdk.Fault, err.Error()}
		if stop := r.spent(ctx); stop != nil && r.calls.Err() != nil {
			r.incident(err)
			end = &ending{sdk.Stopped, stop.detail}
		}
	}
	r.record.Respawn, end.reason = r.record.Respawn || end.outcome == sdk.Died, clip(end.reason, longestReason)
	return end
}
