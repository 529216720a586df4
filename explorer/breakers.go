package explorer

import (
	"context"
	"errors"
	"fmt"

	"github.com/cairn/cairn/explorer/internal/store"
)

// mostInARow is how many failed runs, or wrap-ups without one helper, stop a session.
const mostInARow = 5

var errTimeUp = errors.New("the time is up")

// stop is why a session ends.
type stop struct {
	reason, detail string
	// fault says that it was no limit of the user's.
	fault bool
}

// breaker says why no further run may begin, or returns nil.
func (s *session) breaker(ctx context.Context) *stop {
	if stop := s.streaks.stop; stop != nil {
		return stop
	}
	if stop := s.spent(ctx); stop != nil {
		return stop
	}
	if most := s.Limits.Runs; most > 0 && s.record.Runs >= most {
		return &stop{reason: "runs", detail: "the limit on runs was reached"}
	}
	return nil
}

// spent says why the run in hand may not go on, or returns nil.
func (s *session) spent(ctx context.Context) *stop {
	used, most := s.door.used(), s.Limits
	switch err := s.store.Err(); {
	case err != nil:
		return &stop{reason: "store", detail: "the records could not be written", fault: true}
	case errors.Is(context.Cause(ctx), errTimeUp):
		return &stop{reason: "time", detail: errTimeUp.Error()}
	case ctx.Err() != nil:
		return &stop{reason: "interrupt", detail: "it was interrupted"}
	case most.Turns > 0 && s.record.Turns >= most.Turns:
		return &stop{reason: "turns", detail: "the limit on turns was reached"}
	case most.Tokens > 0 && used.Tokens >= most.Tokens:
		return &stop{reason: "tokens", detail: "the limit on tokens was reached"}
	case most.Cost > 0 && used.Cost >= most.Cost:
		return &stop{reason: "cost", detail: "the limit on cost was reached"}
	}
	return nil
}

// streaks counts what has gone wrong time after time.
type streaks struct {
	failures    int
	unavailable map[string]int
	stop        *stop
}

func (s *streaks) count(run *store.Run, failed bool) {
	unavailable := map[string]int{}
	for _, h := range run.Helpers {
		if h.Status != store.Unavailable {
			continue
		}
		if unavailable[h.Slot] = s.unavailable[h.Slot] + 1; unavailable[h.Slot] == mostInARow {
			s.stop = &stop{reason: "helper_unavailable", fault: true,
				detail: fmt.Sprintf("the %s was unavailable at %d wrap-ups in a row; at the last: %s", h.Slot, mostInARow, h.Reason)}
		}
	}
	s.unavailable = unavailable
	if s.failures++; !failed {
		s.failures = 0
	} else if s.failures == mostInARow {
		s.stop = &stop{reason: "failures", fault: true,
			detail: fmt.Sprintf("%d runs in a row failed; the last: %s", mostInARow, run.Reason)}
	}
}
