package explorer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/cairn/cairn/explorer/internal/guard"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

const (
	// lastCalls is how long a plugin call that is under way may go on after the session's end.
	lastCalls     = 5 * time.Second
	mostIncidents = 20
)

// run is one attempt.
type run struct {
	*session
	record store.Run
	guard  *guard.Guard
	// calls is the context of plugin calls. It outlasts the session's, so that no turn is lost.
	calls context.Context
	lived transcript
	// latest is the last turn, and offers are what the domain last offered.
	latest *sdk.Turn
	offers []*sdk.Offer
	// untold are the turns that the player hasn't been given.
	untold []*sdk.Turn
	// opened says that the player knows of this run.
	opened    bool
	directive string
	briefed   briefed
	// waited is time spent waiting for a provider, which is not the run's.
	waited time.Duration
}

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

func (s *session) newRun() *run {
	r := &run{session: s, guard: guard.New(), record: store.Run{
		Number: s.known.runs() + 1, Session: s.record.Number, Began: time.Now(), Seed: s.record.Seed,
		Coached: s.Coached, Forget: s.Forget, Helpers: []store.Help{},
	}}
	if s.FreshSeeds {
		r.record.Seed += uint64(r.record.Number) << 32
	}
	for _, m := range s.crew.members() {
		m.shift = shift{}
	}
	r.record.Player = s.crew.player.filler()
	s.known.lived(r.record.Number, 0)
	s.store.Journal(&r.record, nil)
	return r
}

// play takes turns until the run ends, and lets go of all inputs.
func (r *run) play(ctx context.Context) *ending {
	calls, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(lastCalls, cancel) })()
	r.calls = calls

	err := r.start()
	for err == nil {
		err = r.turn(ctx)
	}
	end := r.endingFor(ctx, err)
	r.calls = context.WithoutCancel(ctx)
	r.finish(end)
	r.tellPlayerItIsOver()
	r.record.Player = r.crew.player.filler()
	return end
}

// turn has the player choose once, and carries out its choice.
func (r *run) turn(ctx context.Context) error {
	if err := r.overLimit(ctx); err != nil {
		return err
	}
	choice, err := r.choose(ctx)
	switch {
	case err != nil:
		return err
	case choice.Ending != nil:
		r.record.Respawn = choice.Respawn
		return &ending{choice.Ending.Outcome, choice.Ending.Reason}
	case choice.Forfeit != "":
		return r.spend(nil, choice.Forfeit)
	default:
		return r.walk(choice.Steps)
	}
}

// walk sends steps to the domain, as far as the guard allows and until the first surprise.
func (r *run) walk(steps []*sdk.Step) error {
	for len(steps) > 0 && r.turnsLeft() > 0 {
		clear := len(steps)
		if !r.NoGuard {
			if clear, r.directive = r.guard.Check(steps); clear == 0 {
				return r.spend(steps[0].Action, r.directive)
			}
		}
		taken, err := r.act(steps[:clear])
		if err != nil || taken < clear || sdk.Surprised(steps[clear-1], r.latest.Observation) {
			return err
		}
		steps = steps[clear:]
	}
	return nil
}

// spend takes a turn that doesn't reach the domain.
func (r *run) spend(action *sdk.Action, why string) error {
	o := r.latest.Observation
	return r.live([]*pb.Played{{Turn: &sdk.Turn{
		Number: r.latest.Number + 1, Actor: sdk.ByRoot, Action: action,
		Observation: &sdk.Observation{
			Text: why, Effect: sdk.EffectNone, Scene: o.Scene, Carried: o.Carried, Score: o.Score, Offers: r.offers,
		},
	}}}, time.Now())
}

// live passes turns to all who follow the run. From here on, only the journal has their unseen part.
func (r *run) live(played []*pb.Played, began time.Time) error {
	now := time.Now()
	turns := make([]*sdk.Turn, len(played))
	for i, p := range played {
		t := p.Turn
		r.offers, t.Observation.Offers = t.Observation.Offers, nil
		t.Place, t.Coaching, t.ElapsedMs = "", nil, uint64(now.Sub(r.record.Began).Milliseconds())
		turns[i] = t
	}
	if turns[0].Number > 0 {
		turns[0].Coaching = r.coach.followed()
	}
	r.latest = turns[len(turns)-1]
	r.known.lived(r.record.Number, r.latest.Number)
	r.session.record.Turns += int64(r.latest.Number - r.record.Turns)
	r.locate(turns)
	for _, t := range turns {
		r.record.Count(t)
		r.tracer.Turn(r.calls, t, began, now)
	}
	r.store.Journal(&r.record, played)
	r.guard.See(turns)
	r.lived.add(turns)
	r.untold = append(r.untold, turns...)
	r.showObservers(turns)
	r.watcher.Lived(&r.record, turns, r.known.Map)
	if o := r.latest.Observation; o.Outcome != sdk.GoesOn {
		return &ending{o.Outcome, o.Reason}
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
	r.record.Respawn = r.record.Respawn || end.outcome == sdk.Died
	return end
}

// failed reports whether the run counts towards the failures in a row: it met a fault, took no
// turn, or went nowhere at all until it was declared stuck. A death is no failure.
func (r *run) failed(end *ending) bool {
	looped := end.outcome == sdk.Stuck && !r.guard.Progressed() && r.guard.Idle() >= r.Limits.StuckAfter && !r.NoGuard
	return end.outcome == sdk.Fault || looped || r.record.Turns == 0 && end.outcome != sdk.Stopped
}

// incident records a fault that the run survives.
func (r *run) incident(err error) {
	if len(r.record.Incidents) < mostIncidents {
		r.record.Incidents = append(r.record.Incidents, fmt.Sprintf("turn %d: %v", r.record.Turns, err))
	}
}
