package explorer

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/plugins/sdk"
)

// closeCut gives their wrap-ups to the runs that a killed session left open, and settles the
// attempts that it left unsettled.
func (s *session) closeCut(ctx context.Context, cut []*store.Run) (err error) {
	ctx = context.WithoutCancel(ctx)
	for _, record := range cut {
		s.watcher.Say(fmt.Sprintf("Run %d was cut short; it gets its wrap-up now.", record.Number))
		r := &run{session: s, lane: s.crew.lanes[0], record: *record, calls: ctx}
		if r.lived, err = readTranscript(s.store, record.Number); err != nil {
			return err
		}
		if r.record.Respawn = true; record.Forget {
			s.forget()
		}
		r.wrapUp(ctx, &ending{sdk.Interrupted, "the session was killed"})
		if err := s.store.Flush(); err != nil {
			return err
		} else if record.Forget {
			if _, err := s.recall(); err != nil {
				return err
			}
		}
	}
	for _, task := range s.board.Tasks {
		if task.Open != nil {
			if err := s.settle(ctx, s.crew.lanes[0], task); err != nil {
				return err
			}
		}
	}
	return nil
}
