package play

import (
	"errors"
	"fmt"
	"math"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/explorer/internal/model"
	"github.com/cairn/cairn/explorer/internal/slot"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// idleWait is how long a player that has nothing to report is left alone.
	idleWait = 10 * time.Millisecond
	// longestReasons bounds what is kept, with a turn, of what the player said before it.
	longestReasons = 2000
	// mostMisfits is how often in a row a player may mend a question that its model can't take.
	mostMisfits = 10
)

// Drive has a player plugin play a run from its start to its end.
func Drive(r *Run, s *slot.Slot) {
	p := NewPlayer(r, s)
	r.Sparing = r.env.Plan.Sparing
	r.Start()
	for r.GoesOn() {
		p.Move()
	}
	p.Leave()
}

// Player is a player plugin's part in one run.
type Player struct {
	run    *Run
	slot   *slot.Slot
	caller model.Caller
	// untold are the turns that it hasn't been given, whoever chose them.
	untold []*sdk.Turn
	// opened says that it knows of this run, and failed that a call to it has failed.
	opened, failed bool
	// answered says that its model has, in this run. unusables counts its replies since that could not
	// be used, and misfits the questions since that it couldn't take.
	answered           bool
	unusables, misfits int
	// tools is nil unless it plays through the toolbox.
	tools *toolUse
	// results are those of a builder's calls of the notebook, which it has yet to be given.
	results       []*sdk.ToolResult
	notebookCalls int
	// walker is the scout, once this player has given a waypoint.
	walker *Player
}

// NewPlayer lets a plugin follow a run that has yet to start.
func NewPlayer(r *Run, s *slot.Slot) *Player {
	p := &Player{run: r, slot: s, caller: model.Caller{Binding: s.Binding, Run: &r.Record}}
	r.Record.Player = s.Filler(store.Usage{})
	r.Follow(p.follow)
	return p
}

// follow keeps turns for the player's next call. Where another plays, a whole run may pass before
// that, and so many frames would not fit one call: then only the latest keep theirs.
func (p *Player) follow(turns []*sdk.Turn) {
	for _, t := range turns {
		p.untold = append(p.untold, t)
		if old := len(p.untold) - 1 - sdk.MostSteps; old >= 0 && len(p.untold[old].Observation.Images) > 0 {
			p.untold[old] = proto.CloneOf(p.untold[old])
			p.untold[old].Observation.Images = nil
		}
	}
}

// Follow has every later turn passed to a function, which must not change it.
func (r *Run) Follow(follower func([]*sdk.Turn)) { r.followers = append(r.followers, follower) }

// Move has the player choose once, and carries out its choice.
func (p *Player) Move() {
	if choice := p.move(nil); choice != nil {
		p.end(choice)
	}
}

// end ends the run as the player chose, unless its goal is checked and found unmet.
func (p *Player) end(choice *sdk.ChooseResponse) {
	r := p.run
	if choice.Ending.Outcome == sdk.Done && r.Hook != nil {
		r.Hook.Done()
		return
	}
	r.Record.Respawn = choice.Respawn
	r.End(choice.Ending.Outcome, choice.Ending.Reason)
}

// Lend is [Player.Move] on another's behalf, for so many turns at most. If the player would end the
// run, it returns that choice for the lender to weigh.
func (p *Player) Lend(chooser string, handover *sdk.Handover, turns int) (ending *sdk.ChooseResponse) {
	r := p.run
	r.allowance = r.latest.Number + uint32(turns)
	r.As(chooser, func() { ending = p.move(handover) })
	r.allowance = math.MaxUint32
	return ending
}

// move carries out one choice, unless that is an ending: then it returns it.
func (p *Player) move(handover *sdk.Handover) (choice *sdk.ChooseResponse) {
	r := p.run
	r.WhileWatching(func() { choice = p.choose(&sdk.ChooseRequest{Coaching: r.recentCoaching(), Handover: handover}) })
	switch {
	case r.ending != nil:
	case choice.Ending != nil:
		return choice
	case choice.Forfeit != "":
		r.Spend(nil, choice.Forfeit)
	case len(choice.Calls) > 0 && len(r.notebookTools()) > 0:
		p.useNotebook(choice.Calls)
	case len(choice.Calls) > 0:
		r.Fail(p.slot.Blame(errors.New("it called a tool, and this run has no toolbox")))
	case len(choice.Steps) > 0:
		p.take(choice.Steps)
	default:
		p.wait(choice.Report)
	}
	return nil
}

// choose gets the player's choice, putting its questions to its model. It is nil if the run ends.
func (p *Player) choose(req *sdk.ChooseRequest) *sdk.ChooseResponse {
	r := p.run
	choice, err := p.call(req)
	for err == nil && choice.Question != nil && r.GoesOn() {
		var answer *sdk.Answer
		answer, err = p.ask(choice.Question)
		f, failed := errors.AsType[*model.Failure](err)
		switch {
		case failed && f.Misfit != sdk.Fits && choice.Question.Adapts && p.misfits < mostMisfits:
			p.misfits++
			choice, err = p.call(&sdk.ChooseRequest{Answer: &sdk.Answer{Misfit: f.Misfit, ContextTokens: uint64(model.Context(p.slot.Binding.Model))}})
		case failed && (f.Kind == model.Unusable || f.Kind == model.Refused):
			return p.unusable(f)
		case err == nil:
			p.answered, p.unusables, p.misfits = true, 0, 0
			choice, err = p.call(&sdk.ChooseRequest{Answer: answer})
		case r.env.Meter.Spent(r.ctx) != nil && !r.GoesOn():
			return nil
		case r.env.Models.Hopeless(p.slot.Binding.Slot, err):
			p.halt(fmt.Errorf("the player's model: %w", err))
			return nil
		default:
			err = fmt.Errorf("the player's model: %w", err)
		}
	}
	if err != nil {
		r.Fail(err)
	}
	return choice
}

func (p *Player) ask(q *sdk.Question) (*sdk.Answer, error) {
	r := p.run
	p.caller.Waited = 0
	answer, err := r.env.Models.Ask(r.ctx, &p.caller, q, model.PatientTries(r.env.Slots.Ledger.Retry, p.slot.Binding.Slot))
	r.waited += p.caller.Waited
	return answer, err
}

// Leave gives the player the last turns of a run that is over, to learn from.
func (p *Player) Leave() {
	r := p.run
	r.outlastSession()
	if r.latest != nil && !p.failed {
		p.sayOver()
	}
	if w := p.walker; w != nil && !w.failed {
		w.sayOver()
	}
	p.checkCosted()
	r.Record.Player = p.slot.Filler(p.caller.Usage)
}

func (p *Player) sayOver() {
	r := p.run
	resp, err := p.call(&sdk.ChooseRequest{Over: true})
	if err != nil {
		r.Incident(err)
	}
	r.Record.Respawn = r.Record.Respawn || resp.GetRespawn()
}

// call completes a request with all that the player hasn't been told, and makes it.
func (p *Player) call(req *sdk.ChooseRequest) (resp *sdk.ChooseResponse, err error) {
	r := p.run
	if !p.opened {
		p.opened = true
		req.Opening = p.opening()
	}
	// In the toolbox, the state may have been renewed between two of the runs of one opening.
	if req.Opening != nil || p.slot.Running() && p.slot.About.Loads && !p.slot.Replica.Current() {
		err = p.slot.Ready(r.calls, r.Incident)
	}
	req.Pause = r.atWork && !req.Over && r.env.Paused()
	req.News, req.CostLeft = p.slot.Replica.TakeNews(), p.costLeft()
	if p.tools != nil {
		p.tools.tell(req)
	} else {
		p.tellTurns(req)
	}
	if err == nil {
		resp, err = p.slot.Choose(r.calls, req)
	}
	if err != nil {
		p.failed = true
		return nil, err
	}
	if p.tools != nil && resp.Report != nil {
		resp.Report.Turns = nil // Only the tools take turns.
	}
	r.atWork = worksOn(resp)
	r.keep(p.slot, resp.Edits)
	p.takeReport(resp.Report)
	return resp, nil
}

// worksOn reports whether a response is a bare report, of a player that is neither paused nor waiting.
func worksOn(resp *sdk.ChooseResponse) bool {
	chose := resp.Question != nil || resp.Ending != nil || resp.Forfeit != "" || len(resp.Calls) > 0 || len(resp.Steps) > 0
	return !chose && !resp.Report.GetPaused() && resp.Report.GetWaitSeconds() == 0
}

func (p *Player) tellTurns(req *sdk.ChooseRequest) {
	if p.slot.About.GetSkipsBriefingText() {
		req.Briefing = p.run.briefingWithoutText()
	} else {
		req.Briefing = p.run.Briefing()
	}
	req.Turns = p.untold
	req.Results = p.results
	if env := p.run.env; env.Plan.Limits.Turns > 0 && env.Meter.RunsLeft() > 1 && p.run.chooser == "" {
		req.TurnsLeft = uint64(env.Meter.TurnsLeft())
	}
	p.untold, p.results = nil, nil
	if last := len(req.Turns) - 1; last >= 0 {
		// The player alone gets the offers.
		req.Turns[last] = proto.CloneOf(req.Turns[last])
		req.Turns[last].Observation.Offers = p.run.offers
	}
}

// takeReport journals the steps that the player took by itself. If it is going round in circles,
// its next briefing has the guard's directive.
func (p *Player) takeReport(report *sdk.Report) {
	r := p.run
	p.charge(report)
	if said := report.GetReasons(); said != "" {
		r.reasons = display.Ends(r.reasons+"\n"+said, longestReasons)
	}
	if output := report.GetOutput(); output != "" {
		r.recordOutput(output)
		p.untold = nil
	}
	for _, t := range report.GetTurns() {
		_, bar := r.guard.Check([]*sdk.Step{{Action: t.Action}})
		if bar != nil && !r.env.Plan.NoGuard {
			r.briefer.directive = bar.Warning()
		}
		r.recordOwn(sdk.ByPlayer, t.Action, t.Observation.GetText(), t.Observation.GetEffect())
		p.untold = nil
	}
	if need := report.GetNeedsUser(); need != "" {
		p.halt(errors.New(need))
	}
}

// wait leaves a player that is at work by itself, or at its usage limit, alone for a time.
func (p *Player) wait(report *sdk.Report) {
	r := p.run
	wait := time.Duration(report.WaitSeconds) * time.Second
	if wait > 0 && r.GoesOn() {
		r.OffTheClock(func() {
			r.env.Models.WaitOut(r.ctx, p.slot.Binding.Slot, wait, display.Clip(report.WaitReason, LongestReason))
		})
	} else if len(report.Turns) == 0 {
		r.env.Lock.Sleep(r.ctx, idleWait)
	}
}

func (p *Player) opening() *sdk.Opening {
	r := p.run
	g, book := r.env.Slots.Ground, r.env.Plan.Playbook
	return &sdk.Opening{
		Run: r.Record.Number, Seed: r.Record.Seed, CarriedOn: r.Record.CarriedOn, Workspace: r.workspace, Attempt: r.attempt(),
		Ground: &sdk.Ground{
			About: g.About, Repeatable: g.Repeatable && !r.env.Plan.FreshSeeds, FreeText: g.FreeText, Actions: g.Actions, Live: g.Live,
			Handling: g.Handling,
		},
		NotebookTools: r.notebookTools(),
		Rules:         book.Rules, HasModel: p.slot.Binding.Model != nil, Prompt: book.Prompts[p.slot.Binding.Slot],
	}
}
