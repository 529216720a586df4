package explorer

import (
	"fmt"
	"slices"
	"time"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// Observers other than the map keeper get turns once so many, or so much time, have gathered.
	observeTurns = 256
	observeEvery = 100 * time.Millisecond
	// mostLapses is how often an observer is restarted in one run.
	mostLapses = 3
	mostNotes  = 2000
)

// followed reports whether helpers get the turns as they happen. With several lanes they can't,
// since they follow one run at a time, and they get them as its wrap-up begins.
func (r *run) followed() bool { return len(r.crew.lanes) == 1 }

// locate has the map keeper say where each turn left the player.
func (r *run) locate(turns []*sdk.Turn) {
	resp := r.observe(r.crew.keeper, turns, nil)
	for i, place := range resp.GetPlaces() {
		if turns[i].Place = r.known.Map.Place(place).GetId(); turns[i].Place == "" && place != "" {
			r.incident(r.crew.keeper.blame(fmt.Errorf("it put the player at %.60q, which is not on the map", place)))
		}
	}
	for i, pose := range resp.GetPoses() {
		turns[i].Pose = pose
	}
}

// showObservers lets the other helpers follow the run.
func (r *run) showObservers(turns []*sdk.Turn) {
	for _, m := range r.crew.helpers {
		if m == r.crew.keeper || !m.about.Observes {
			continue
		}
		m.shift.unseen = append(m.shift.unseen, turns...)
		if len(m.shift.unseen) >= observeTurns || time.Since(m.shift.shown) >= observeEvery {
			r.catchUp(m, nil)
		}
	}
}

func (r *run) catchUp(m *member, glimpses []*sdk.Glimpse) {
	if len(m.shift.unseen)+len(glimpses) > 0 {
		r.observe(m, m.shift.unseen, glimpses)
	}
	m.shift.unseen, m.shift.shown = nil, time.Now()
}

// catchUpAll leaves no observer with a turn unseen.
func (r *run) catchUpAll() {
	if turns := slices.Concat(r.lived.head, r.lived.tail); !r.followed() && len(turns) > 0 {
		r.locate(turns)
		r.showObservers(turns)
	}
	for _, m := range r.crew.helpers {
		r.catchUp(m, nil)
	}
}

// observe gives turns to a helper. If that fails the run goes on, and the response is nil.
func (r *run) observe(m *member, turns []*sdk.Turn, glimpses []*sdk.Glimpse) (resp *sdk.ObserveResponse) {
	if !m.about.Observes || m.shift.lapses == mostLapses {
		return nil
	}
	err := m.ready(r.calls, r.known, r.incident)
	if err == nil {
		req := &sdk.ObserveRequest{Run: r.record.Number, CarriedOn: r.record.CarriedOn, Turns: turns, Glimpses: glimpses, News: m.takeNews()}
		resp, err = m.Observe(r.calls, req)
	}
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
