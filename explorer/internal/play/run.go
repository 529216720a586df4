// Package play is one run, as a value that is driven by calls: [Run.Start], then [Run.Act] and
// [Run.Briefing] until [Run.Ending] says that it is over or the caller says so with [Run.End].
// [Drive] makes those calls for a player plugin.
package play

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/cairn/cairn/explorer/internal/config/plan"
	"github.com/cairn/cairn/explorer/internal/knowledge"
	"github.com/cairn/cairn/explorer/internal/knowledge/travel"
	"github.com/cairn/cairn/explorer/internal/limits"
	"github.com/cairn/cairn/explorer/internal/model"
	"github.com/cairn/cairn/explorer/internal/play/briefing"
	"github.com/cairn/cairn/explorer/internal/play/guard"
	"github.com/cairn/cairn/explorer/internal/serial"
	"github.com/cairn/cairn/explorer/internal/slot"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/explorer/internal/trace"
	"github.com/cairn/cairn/plugins/sdk"
)

// lastCalls is how long a plugin call that is under way may go on after the session's end.
const lastCalls = 5 * time.Second

// Env is what all the runs of a session share.
type Env struct {
	Plan    *plan.Plan
	Lock    *serial.Lock
	Slots   *slot.Set
	Known   *knowledge.Base
	Models  *model.Client
	Meter   *limits.Meter
	Store   *store.Writer
	Tracer  *trace.Tracer
	Watcher Watcher
	// Worlds are the playbook's others. It may be nil.
	Worlds *travel.Worlds
	// Notebook is for builders. It may be nil.
	Notebook Notebook
	// Paused reports whether the user has paused the session. WaitWhilePaused returns at once if not.
	Paused          func() bool
	WaitWhilePaused func(context.Context)
	// Underway counts the runs that have begun, and have not yet had their wrap-up.
	Underway int

	coach coach
	// carryOn says that the next run begins where the last one ended.
	carryOn bool
	// nextAction is the earliest that a domain with a rate of actions takes another.
	nextAction time.Time
}

// Watcher is told how runs go. It must keep nothing that it is given a pointer to.
type Watcher interface {
	// Lived gives turns as they happen.
	Lived(run *store.Run, turns []*sdk.Turn, m *sdk.Map)
	// Heard gives what the domain said between turns.
	Heard(text string)
	// Forbidden names an irreversible action that the player chose, and the user has not allowed.
	Forbidden(action string)
	// Say passes on a remark, such as why the session waits.
	Say(string)
}

// Runs hands a session's runs, one at a time, to a caller that drives them.
type Runs interface {
	// Stop says why no further run may begin, or returns nil.
	Stop(context.Context) *limits.Stop
	// Begin returns a run that has yet to start. Once that is over, finish gives it its wrap-up.
	Begin(context.Context) (run *Run, finish func())
}

// Hook gives a run a purpose beyond exploring. Its methods may end the run.
type Hook interface {
	// Attempt is what the domain and the player are told of that purpose.
	Attempt() *sdk.Attempt
	// Lived follows the turns.
	Lived(turns []*sdk.Turn)
	// Done answers the player's word that it is done.
	Done()
}

// Run is one episode.
type Run struct {
	Record store.Run
	// Hook, if any, is set before the run starts.
	Hook Hook
	// Sparing, if it is set by then, asks the domain to open the run with as few turns of its own as it can.
	Sparing bool

	env    *Env
	domain *slot.Slot
	// ctx ends with the session. calls, for plugins, outlasts it, so that no turn is lost.
	ctx, calls context.Context
	release    func()
	span       trace.Span

	guard     *guard.Guard
	observers map[*slot.Slot]*Observer
	// followers get every turn.
	followers  []func([]*sdk.Turn)
	transcript knowledge.Transcript
	// latest is the last turn, and offers are what the domain last offered.
	latest    *sdk.Turn
	offers    []*sdk.Offer
	figures   []*sdk.Figure
	workspace *sdk.Workspace
	briefer   briefer
	// chooser is who has been lent the turns in hand, and allowance the last of them that it may take.
	chooser   string
	allowance uint32
	// heard opens the next turn's text.
	heard string
	// reasons are the player's for the next turn.
	reasons string
	// why is what an agent gave as the reason for its call in hand.
	why string
	// atWork says that the player works by itself, so that to stop calling it would not pause it.
	atWork bool
	// overAtOpening says that the domain ended the run before the player had a turn.
	overAtOpening bool
	// outputs counts the turns that are only what such a player has printed.
	outputs int64
	// waited is time that is not the run's: pauses, and waits for a provider.
	waited time.Duration
	ending *Ending
}

// New numbers a run, and records that it has begun. When ctx ends, so does the run.
func New(ctx context.Context, env *Env, domain *slot.Slot) *Run {
	p, session := env.Plan, &env.Meter.Record
	if p.Forget {
		env.Known.Forget()
		env.Meter.Rebase()
	}
	r := &Run{env: env, domain: domain, guard: guard.New(), allowance: math.MaxUint32, observers: map[*slot.Slot]*Observer{}}
	r.Record = store.Run{
		Number: env.Known.Runs() + 1, Session: session.Number, Began: time.Now(), Seed: session.Seed,
		Coached: p.Coached, Forget: p.Forget, Helpers: []store.Help{},
	}
	if p.FreshSeeds {
		r.Record.Seed += uint64(r.Record.Number) << 32
	}
	env.Underway++
	env.Known.Lived(r.Record.Number, 0)
	r.ctx, r.span = env.Tracer.Run(ctx, r.Record.Number)
	calls, cancel := context.WithCancel(context.WithoutCancel(r.ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(lastCalls, cancel) })
	r.calls = calls
	r.release = func() {
		stop()
		cancel()
	}
	return r
}

// Interrupted takes up a run that a killed session left open, so that it can have its wrap-up.
func Interrupted(ctx context.Context, env *Env, record *store.Run) (r *Run, err error) {
	ctx = context.WithoutCancel(ctx)
	r = &Run{Record: *record, env: env, ctx: ctx, calls: ctx, observers: map[*slot.Slot]*Observer{}}
	r.Record.Respawn = true
	r.Record.End, r.Record.Reason = store.Word(sdk.Interrupted), "the session was killed"
	r.transcript, err = knowledge.ReadTranscript(env.Store, record.Number)
	return r, err
}

// Respawn has the next run begin at the spawn point, however the last one ended.
func (e *Env) Respawn() { e.carryOn = false }

// Latest is the last turn, or nil if the run could not start. It must not be changed.
func (r *Run) Latest() *sdk.Turn { return r.latest }

// Offers are what the domain last offered.
func (r *Run) Offers() []*sdk.Offer { return r.offers }

// Figures are those of the latest board.
func (r *Run) Figures() []*sdk.Figure { return r.figures }

// Context ends with the session, and holds the run's span.
func (r *Run) Context() context.Context { return r.ctx }

// CallContext is for plugin calls during the run. It ends a little after the session.
func (r *Run) CallContext() context.Context { return r.calls }

// Start has the domain open the run, at the spawn point or where the last one ended.
func (r *Run) Start() {
	d, began, ground := r.domain, time.Now(), r.env.Slots.Ground
	r.env.Store.Journal(&r.Record, nil)
	err := d.Ready(r.calls, r.Incident)
	if err == nil && d.About.Ground.GetWorld() != ground.World {
		d.Drop()
		err = d.Blame(errors.New("its world is no longer the one that the session began in"))
	}
	if err != nil {
		r.Fail(err)
		return
	}
	resp, err := d.Start(r.calls, &sdk.StartRequest{
		Run: r.Record.Number, Seed: r.Record.Seed, CarryOn: r.env.carryOn || ground.Live, MostTurns: r.turnsLeft(), Attempt: r.attempt(),
		Sparing: r.Sparing,
	})
	if err != nil {
		r.Fail(err)
		return
	}
	r.Record.CarriedOn, r.workspace = resp.CarriedOn, resp.Workspace
	r.briefer.lasting = briefing.Lasting(resp.Facts, r.attempt())
	r.keep(d, resp.Edits)
	r.gather(resp.Played[0].Turn.Observation.Text)
	r.record(resp.Played, began)
	r.overAtOpening = r.latest.Observation.Outcome != sdk.GoesOn
}

func (r *Run) attempt() *sdk.Attempt {
	if r.Hook == nil {
		return nil
	}
	return r.Hook.Attempt()
}

// keep takes in the edits that a plugin made during the run, and stores them.
func (r *Run) keep(s *slot.Slot, edits []*sdk.Edit) {
	if len(edits) > 0 {
		r.env.Store.Edit(s.Submit(edits, r.Incident))
	}
}
