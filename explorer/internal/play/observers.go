package play

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cairn/cairn/explorer/internal/slot"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// Observers other than the map keeper get turns once so many, or so much time, have gathered.
	observeTurns = 256
	observeEvery = 100 * time.Millisecond
	// mostFailures is how often an observer is restarted in one run.
	mostFailures = 3
	mostNotes    = 2000
)

// Observer is a helper's part in following a run.
type Observer struct {
	Notes []*sdk.Note
	// Lost says why it was given up on, or is nil.
	Lost error

	// unshown are the turns that wait for Observe, which was last called at shown.
	unshown  []*sdk.Turn
	shown    time.Time
	failures int
	// settled is the last turn after which the map keeper would change nothing for an idle one, or nil.
	settled *sdk.Turn
}

// Observer tells how a helper has followed the run.
func (r *Run) Observer(s *slot.Slot) *Observer {
	if r.observers[s] == nil {
		r.observers[s] = &Observer{}
	}
	return r.observers[s]
}

// observedLive reports whether helpers get the turns as they happen. With several lanes they can't,
// since they follow one run at a time, and they get them as its wrap-up begins.
func (r *Run) observedLive() bool { return len(r.env.Slots.Lanes) == 1 }

// showHelpers has the map keeper say where each turn left the player, and lets the others follow.
func (r *Run) showHelpers(turns []*sdk.Turn) {
	r.locate(turns)
	for _, s := range r.env.Slots.Helpers {
		if s == r.env.Slots.Keeper || !s.About.Observes {
			continue
		}
		o := r.Observer(s)
		o.unshown = append(o.unshown, turns...)
		if len(o.unshown) >= observeTurns || time.Since(o.shown) >= observeEvery {
			r.catchUp(s, nil)
		}
	}
}

// locate gives turns their places. Idle ones wait to be shown, if the map keeper has said that they may.
func (r *Run) locate(turns []*sdk.Turn) {
	keeper := r.env.Slots.Keeper
	o := r.Observer(keeper)
	if len(o.unshown) < observeTurns && r.allIdle(o.settled, turns) {
		for _, t := range turns {
			t.Place = o.settled.Place
		}
		o.unshown = append(o.unshown, turns...)
		return
	}
	turns = slices.Concat(o.unshown, turns)
	waited := len(o.unshown)
	o.unshown, o.settled = nil, nil
	resp := r.observe(keeper, turns, nil)
	if resp.GetSettled() {
		o.settled = turns[len(turns)-1]
	}
	for i := waited; i < len(resp.GetPlaces()); i++ {
		place := resp.Places[i]
		turns[i].Place = r.env.Known.State.Map.Place(place).GetId()
		if turns[i].Place == "" && place != "" {
			r.Incident(keeper.Blame(fmt.Errorf("it put the player at %.60q, which is not on the map", place)))
		}
	}
	for i := waited; i < len(resp.GetPoses()); i++ {
		turns[i].Pose = resp.Poses[i]
	}
}

// allIdle reports whether some turns are idle, as the contract has it, after one that may be nil.
// The connection shares equal cues, so they are compared by address.
func (r *Run) allIdle(before *sdk.Turn, turns []*sdk.Turn) bool {
	m := r.env.Known.State.Map
	if before == nil || before.Pose != nil || !r.env.Slots.Keeper.Replica.Current() {
		return false
	}
	return !slices.ContainsFunc(turns, func(t *sdk.Turn) bool {
		o := t.Observation
		stayed := o.Effect == sdk.EffectNone || o.Effect == sdk.EffectShown || o.Effect == sdk.EffectChanged
		same := o.Scene == before.Observation.Scene && slices.Equal(o.Links, before.Observation.Links)
		return !stayed || !same || o.Outcome != sdk.GoesOn || o.Way != nil || m.Edge(before.Place, t.Action) != nil
	})
}

func (r *Run) catchUp(s *slot.Slot, glimpses []*sdk.Glimpse) {
	o := r.Observer(s)
	// More turns may be taken during the call.
	turns := o.unshown
	o.unshown = nil
	if len(turns)+len(glimpses) > 0 {
		r.observe(s, turns, glimpses)
	}
	o.shown = time.Now()
}

// Lived leaves no observer with a turn unshown, and returns the run as helpers get it. It is for a
// wrap-up, while no other run has the helpers.
func (r *Run) Lived() *sdk.Run {
	if r.ending != nil {
		r.Record.End, r.Record.Reason = store.Word(r.ending.Outcome), r.ending.Reason
	}
	lived := r.transcript.Run(&r.Record)
	if !r.observedLive() && len(lived.Turns) > 0 {
		r.showHelpers(lived.Turns)
	}
	for _, s := range r.env.Slots.Helpers {
		r.catchUp(s, nil)
	}
	return lived
}

// observe gives turns to a helper. If that fails the run goes on, and the response is nil.
func (r *Run) observe(s *slot.Slot, turns []*sdk.Turn, glimpses []*sdk.Glimpse) (resp *sdk.ObserveResponse) {
	o := r.Observer(s)
	if !s.About.Observes || o.Lost != nil {
		return nil
	}
	err := s.Ready(r.calls, r.Incident)
	if err == nil {
		resp, err = s.Observe(r.calls, &sdk.ObserveRequest{
			Run: r.Record.Number, CarriedOn: r.Record.CarriedOn, Turns: turns, Glimpses: glimpses, News: s.Replica.TakeNews(),
		})
	}
	if err != nil {
		r.Incident(err)
		o.failures++
		if o.failures == mostFailures {
			o.Lost = fmt.Errorf("it failed %d times during the run; the last: %w", mostFailures, errors.Unwrap(err))
		}
		return nil
	}
	r.keep(s, resp.Edits)
	if len(o.Notes) < mostNotes {
		o.Notes = append(o.Notes, resp.Notes...)
	}
	return resp
}
