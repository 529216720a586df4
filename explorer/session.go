package explorer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cairn/cairn/explorer/internal/plan"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/explorer/internal/trace"
	"github.com/cairn/cairn/plugins/sdk"
)

// session is the user's go-ahead, and all that lasts as long as it does.
type session struct {
	*plan.Plan
	watcher plan.Watcher
	crew    *crew
	known   *knowledge
	store   *store.Writer
	tracer  *trace.Tracer
	door    *caller
	record  store.Session
	// last is the latest run that has had its wrap-up, and best the one that the reflector gets.
	last *store.Run
	best best
	// carryOn says that the next run begins where the last one ended.
	carryOn bool
	coach   coach
	streaks streaks
}

// Explore runs a session. When ctx ends, so does the run in hand, which still gets its wrap-up.
// The record is nil if the session couldn't begin.
func Explore(ctx context.Context, p *plan.Plan, w plan.Watcher) (record *store.Session, err error) {
	s := &session{Plan: p, watcher: w}
	defer func() { err = errors.Join(err, s.close()) }()
	if err := s.open(ctx); err != nil {
		return nil, err
	}
	if p.Limits.For > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, p.Limits.For, errTimeUp)
		defer cancel()
	}
	stop := s.breaker(ctx)
	for ; stop == nil; stop = s.breaker(ctx) {
		s.runOnce(ctx)
	}
	s.record.StopReason, s.record.StopDetail = stop.reason, stop.detail
	s.update()
	if stop.fault {
		err = errors.New("the session stopped: " + stop.detail)
	}
	return &s.record, err
}

// runOnce plays a run and gives it its wrap-up.
func (s *session) runOnce(ctx context.Context) {
	s.followLedger(ctx)
	if s.Forget {
		s.forget()
	}
	r := s.newRun()
	ctx, span := s.tracer.Run(ctx, r.record.Number)
	end := r.play(ctx)
	r.wrapUp(ctx, end)
	span.End(r.record.End, end.fault())

	s.carryOn = !r.record.Respawn
	s.streaks.count(&r.record, r.failed(end))
	s.record.Runs++
	if score := r.record.Score; score != nil && (s.record.BestScore == nil || *score > *s.record.BestScore) {
		s.record.BestScore, s.record.BestRun = score, r.record.Number
	}
	s.update()
}

// open starts the plugins and takes up the records. It leaves nothing behind for bad input.
func (s *session) open(ctx context.Context) (err error) {
	if s.crew, err = hire(ctx, s.Plan); err != nil {
		return plan.Refusal{Err: err}
	}
	s.store, err = store.Begin(s.Home, s.Name, store.Hooks{
		Stored: s.watcher.Stored,
		Paused: func(why error) { s.watcher.Say("Play is paused until the store can be written: " + why.Error()) },
	})
	if errors.Is(err, store.ErrBusy) {
		return plan.Refusal{Err: fmt.Errorf("a session of %q is already running; wait for it, or keep this one apart with --name", s.Name)}
	} else if err != nil {
		return err
	}
	origin, err := s.origin()
	if err != nil {
		return err
	}
	sessions, err1 := s.store.Sessions()
	cut, err2 := s.recall()
	if err := cmp.Or(err1, err2); err != nil {
		return err
	}
	s.record.Number = uint32(len(sessions)) + 1
	if s.tracer, err = trace.Open(s.crew.ledger, s.Name, fmt.Sprintf("%s-%d-%d", s.Name, s.record.Number, time.Now().Unix()), s.watcher.Say); err != nil {
		return plan.Refusal{Err: err}
	}
	s.door = &caller{store: s.store, tracer: s.tracer, say: s.watcher.Say, mostAnHour: s.Limits.CallsPerHour}
	s.record.Playbook, s.record.Seed, s.record.Began = s.Name, origin.Seed, time.Now()
	s.store.Open(origin, s.record)
	if err := s.store.Flush(); err != nil {
		return err
	}
	s.watcher.Began(plan.Start{Session: s.record, Runs: s.known.runs(), Slots: s.crew.bindings()})
	if cut != nil {
		return s.closeCutRun(ctx, cut)
	}
	return nil
}

// origin is what this session's records are of. It must be what the stored ones are of.
func (s *session) origin() (store.Origin, error) {
	stored, err := s.store.Origin()
	if err != nil {
		return stored, err
	}
	origin := store.Origin{
		Domain: s.crew.domain.name(), World: s.crew.ground.World,
		Target: s.Playbook.Target, Sets: s.Sets, Seed: 1, Rules: s.Playbook.Rules,
	}
	if stored.Domain != "" {
		if stored.Domain != origin.Domain || stored.World != origin.World {
			return origin, plan.Refusal{Err: fmt.Errorf(
				"the records of %q are of another world (%s: %s; this is %s: %s); keep this one apart with --name",
				s.Name, stored.Domain, stored.World, origin.Domain, origin.World)}
		}
		origin.Seed = stored.Seed
	}
	if s.Seed != nil {
		origin.Seed = *s.Seed
	}
	return origin, nil
}

// recall reads what earlier sessions left, and returns the run that one of them was cut in, if any.
func (s *session) recall() (cut *store.Run, err error) {
	state, err1 := s.store.State()
	runs, err2 := s.store.Runs()
	if err := cmp.Or(err1, err2, s.crew.recall(s.store)); err != nil {
		return nil, err
	}
	s.known, s.last, s.best = &knowledge{State: state}, nil, best{}
	s.record.Places, s.record.Lessons = state.Map.Len(), s.known.lessonsInForce()
	for _, run := range runs {
		s.known.lived(run.Number, run.Turns)
		if run.End == "" {
			cut = run
		} else if !run.Forget {
			s.last = run
			s.best.consider(run, nil)
		}
	}
	return cut, s.best.load(s.store)
}

// forget hides the map, the notebook and every memory from the next run.
func (s *session) forget() {
	s.known.State, s.last, s.best = sdk.NewState(), nil, best{}
	s.record.Places, s.record.Lessons, s.record.NewPlaces, s.record.NewLessons = 0, 0, 0, 0
	for _, m := range s.crew.members() {
		m.memory, m.loaded = map[string][]byte{}, false
	}
}

// update brings the session's record up to date, and stores it.
func (s *session) update() {
	r := &s.record
	places, lessons := s.known.Map.Len(), s.known.lessonsInForce()
	r.NewPlaces, r.Places = r.NewPlaces+places-r.Places, places
	r.NewLessons, r.Lessons = r.NewLessons+lessons-r.Lessons, lessons
	r.Usage, r.Seconds = s.door.used(), time.Since(r.Began).Round(time.Millisecond).Seconds()
	s.store.Session(*r)
}

func (s *session) close() (err error) {
	if s.store != nil {
		err = s.store.Close()
	}
	if s.crew != nil {
		s.crew.dismiss()
	}
	if s.tracer != nil {
		s.tracer.Close()
	}
	return err
}
