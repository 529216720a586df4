package explorer

import (
	"context"
	"fmt"
	"time"

	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

const (
	// Observers other than the map keeper get turns once so many, or so much time, have gathered.
	observeTurns = 256
	observeEvery = 100 * time.Millisecond
	observeTime  = 10 * time.Second
	// mostLapses is how often an observer is restarted in one run.
	mostLapses = 3
	mostNotes  = 2000
)

// locate has the map keeper say where each turn left the player.
func (r *run) locate(turns []*sdk.Turn) {
	keeper := r.crew.keeper
	resp := r.observe(keeper, turns)
	if resp == nil || len(resp.Places) == 0 {
		return
	}
	if len(resp.Places) != len(turns) {
		r.incident(keeper.blame(fmt.Errorf("it gave %d places for %d turns", len(resp.Places), len(turns))))
		return
	}
	for i, t := range turns {
		t.Place = r.known.Map.Place(resp.Places[i]).GetId()
	}
}

// showObservers lets the other helpers follow the run.
func (r *run) showObservers(turns []*sdk.Turn) {
	for _, m := range r.crew.helpers() {
		if m == r.crew.keeper || !m.about.Observes {
			continue
		}
		m.shift.unseen = append(m.shift.unseen, turns...)
		if len(m.shift.unseen) >= observeTurns || time.Since(m.shift.shown) >= observeEvery {
			r.catchUp(m)
		}
	}
}

func (r *run) catchUp(m *member) {
	if len(m.shift.unseen) > 0 {
		r.observe(m, m.shift.unseen)
	}
	m.shift.unseen, m.shift.shown = nil, time.Now()
}

// observe gives turns to a helper. If that fails the run goes on, and the response is nil.
func (r *run) observe(m *member, turns []*sdk.Turn) (resp *sdk.ObserveResponse) {
	if !m.about.Observes || m.shift.lapses == mostLapses {
		return nil
	}
	err := m.call(r.calls, r.known, min(m.Time, observeTime), func(ctx context.Context) (err error) {
		resp, err = pb.NewHelperServiceClient(m.plugin).Observe(ctx, &sdk.ObserveRequest{
			Run: r.record.Number, CarriedOn: r.record.CarriedOn, Turns: turns, News: m.takeNews(),
		})
		return err
	})
	if err != nil {
		r.incident(err)
		m.shift.lapses, m.shift.lapse = m.shift.lapses+1, err
		return nil
	}
	r.keep(m, resp.Edits)
	if len(m.shift.notes) < mostNotes {
		m.shift.notes = append(m.shift.notes, resp.Notes...)
	}
	return resp
}
