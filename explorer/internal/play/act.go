package play

import (
	"strings"
	"time"

	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// Act sends steps to the domain, as far as the guard and the limits allow and until the first
// surprise. A first step that is barred costs a turn, which says why.
func (r *Run) Act(steps []*sdk.Step) { r.walk(steps, r.guard.Check) }

// Trust is [Run.Act] for steps that may be repeats on purpose: the loop guard bars only a long cycle.
func (r *Run) Trust(steps []*sdk.Step) { r.walk(steps, r.guard.CheckLeniently) }

// Insist is [Run.Act] for steps that the loop guard is not to bar. A run can still get stuck by them.
func (r *Run) Insist(steps []*sdk.Step) { r.walk(steps, nil) }

// Repeat is [Run.Insist] for the steps of an earlier life, which count as progress.
func (r *Run) Repeat(steps []*sdk.Step) {
	r.Insist(steps)
	r.guard.Excuse()
}

// As records the turns that are taken meanwhile as another's choice than the player's.
func (r *Run) As(chooser string, take func()) {
	r.chooser = chooser
	take()
	r.chooser = ""
}

// Because gives the reason that is recorded with the next turn, in place of any given before.
func (r *Run) Because(why string) { r.why = why }

// turnsAllowed is how many the call in hand may take.
func (r *Run) turnsAllowed() uint32 { return min(r.turnsLeft(), r.allowance-r.latest.Number) }

func (r *Run) walk(steps []*sdk.Step, check guardCheck) {
	for len(steps) > 0 && r.ending == nil && r.turnsAllowed() > 0 {
		n, refusal := r.clearance(steps, check)
		if n == 0 {
			r.Spend(steps[0].Action, refusal)
			return
		}
		if !r.keepRate() {
			return
		}
		if r.send(steps[:n]) < n || sdk.Surprised(steps[n-1], r.latest.Observation) {
			return
		}
		steps = steps[n:]
	}
}

// send gives steps to the domain, and says how many of them it took.
func (r *Run) send(steps []*sdk.Step) (taken int) {
	began := time.Now()
	resp, err := r.domain.Act(r.calls, &pb.ActRequest{Turn: r.latest.Number + 1, Steps: steps, MostTurns: r.turnsAllowed()})
	if err != nil {
		r.Fail(err)
		return 0
	}
	for _, p := range resp.Played {
		if p.Turn.Actor == sdk.ByPlayer {
			taken++
		}
	}
	r.keep(r.domain, resp.Edits)
	r.record(resp.Played, began)
	return taken
}

// Spend takes a turn that doesn't reach the domain.
func (r *Run) Spend(action *sdk.Action, why string) {
	r.recordOwn(sdk.ByRoot, action, why, sdk.EffectNone)
}

// recordOwn records a turn that the domain had no part in: the cues stay as they were.
func (r *Run) recordOwn(actor sdk.Actor, action *sdk.Action, text string, effect sdk.Effect) {
	o := r.latest.Observation
	turn := &sdk.Turn{
		Number: r.latest.Number + 1, Actor: actor, Action: action,
		Observation: &sdk.Observation{
			Text: text, Effect: effect, Scene: o.Scene, Carried: o.Carried, CarriedUnsure: o.CarriedUnsure, ScoreUnsure: o.ScoreUnsure, Score: o.Score, Offers: r.offers,
		},
	}
	if b := o.Board; b != nil {
		turn.Observation.Board = &sdk.Board{Grids: b.Grids[len(b.Grids)-1:], Figures: r.figures, Counters: b.Counters, Player: b.Player, Fresh: b.Fresh, Lost: b.Lost}
	}
	r.record([]*pb.Played{{Turn: turn}}, time.Now())
}

// recordOutput records what a player at work has printed. How often it prints says nothing of how
// many steps it has taken, or of whether it is getting anywhere.
func (r *Run) recordOutput(text string) {
	r.outputs++
	r.env.Meter.ExemptTurn()
	r.recordOwn(sdk.ByPlayer, &sdk.Action{Name: "output"}, text, sdk.EffectShown)
	r.guard.Excuse()
}

// record passes turns to all who follow the run. From here on, only the journal has their unseen part.
func (r *Run) record(played []*pb.Played, began time.Time) {
	turns := r.stamp(played)
	from := r.latest.GetPlace()
	r.latest = turns[len(turns)-1]
	r.env.Known.Lived(r.Record.Number, r.latest.Number)
	if r.observedLive() {
		r.showHelpers(turns)
	}
	r.briefer.follow(r.env.Known.State, from, turns)
	r.journal(played, began)
	r.guard.See(turns)
	r.transcript.Add(turns)
	for _, follow := range r.followers {
		follow(turns)
	}
	r.env.Watcher.Lived(&r.Record, turns, r.env.Known.State.Map)
	if o := r.latest.Observation; o.Outcome != sdk.GoesOn {
		r.End(o.Outcome, o.Reason)
	}
	if r.Hook != nil {
		r.Hook.Lived(turns)
	}
}

// stamp fills in the root's part of turns, and takes their offers and figures out.
func (r *Run) stamp(played []*pb.Played) []*sdk.Turn {
	elapsed := r.elapsedMs()
	turns := make([]*sdk.Turn, len(played))
	for i, p := range played {
		t := p.Turn
		r.offers = t.Observation.Offers
		t.Observation.Offers, t.Place, t.Pose, t.Coaching = nil, "", nil, nil
		if b := t.Observation.Board; b != nil {
			r.figures, b.Figures = b.Figures, nil
		}
		t.ElapsedMs, t.Chooser, t.Reasons = elapsed, r.chooser, ""
		turns[i] = t
	}
	if first := turns[0]; first.Number > 0 {
		first.Coaching = r.env.coach.takePending()
		first.Observation.Text = r.heard + first.Observation.Text
		first.Reasons = strings.TrimSpace(r.reasons + "\n" + r.why)
		r.heard, r.reasons, r.why = "", "", ""
	}
	return turns
}

func (r *Run) journal(played []*pb.Played, began time.Time) {
	before, now := r.Record.Turns, time.Now()
	for _, p := range played {
		r.Record.Count(p.Turn)
		if p.Unseen != nil && p.Unseen.OfficialScore != nil {
			r.env.Meter.Record.OfficialScore = p.Unseen.OfficialScore
			r.env.Meter.Record.FirstPlayScore = p.Unseen.FirstPlayScore
		}
		r.env.Tracer.Turn(r.calls, p.Turn, began, now)
	}
	r.env.Store.Journal(&r.Record, played)
	r.env.Meter.CountTurns(r.Record.Turns - before)
}

func (r *Run) elapsedMs() uint64 { return uint64(time.Since(r.Record.Began).Milliseconds()) }
