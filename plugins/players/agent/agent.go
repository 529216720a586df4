// Package agent is the player that hands a task to an outside coding CLI, and reports the CLI's
// steps as turns.
//
// The CLI is started afresh whenever there is something new to tell it: gates that failed, a
// directive, coaching, the end of a usage limit. Its work stays in the workspace meanwhile.
package agent

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/cairn/cairn/plugins/internal/builder"
	"github.com/cairn/cairn/plugins/internal/prompt"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// longestCall is how long Choose waits for the CLI to do something.
	longestCall = time.Second
	// mostDirectives is how often in a run the CLI is started again for going round in circles.
	mostDirectives = 3
	// mostLimits is how many usage limits in a row are waited out with no step between them.
	mostLimits = 24
	// mostRecalled is how many of its steps a CLI that is started again is told of.
	mostRecalled = 12
)

// New returns the agent player, which is also an [sdk.Configurer] and an [io.Closer].
func New() sdk.Player { return &player{} }

type player struct {
	settings *settings
	run      run

	// mu guards what Close may reach while Choose is running.
	mu      sync.Mutex
	process *process
	closed  bool
}

// run is what is known of the run under way.
type run struct {
	brief builder.Brief
	// steps are the CLI's latest, one a line.
	steps []string
	// unsent is what the CLI has done that the root hasn't been told.
	unsent *sdk.Report
	// obeyed is the directive that the CLI was last started with, for as long as it stands.
	obeyed     string
	directives int
	limits     int
}

func (p *player) Configure(setup sdk.Setup) (err error) {
	p.settings, err = readSettings(setup.Settings)
	return err
}

func (p *player) Close() error {
	p.mu.Lock()
	process := p.process
	p.closed = true
	p.mu.Unlock()
	process.stop()
	return nil
}

func (p *player) Choose(ctx context.Context, req *sdk.ChooseRequest) (*sdk.ChooseResponse, error) {
	if req.Opening != nil {
		p.stop()
		p.run = run{brief: builder.Brief{Opening: req.Opening}, unsent: &sdk.Report{}}
	}
	switch opening := p.run.brief.Opening; {
	case opening == nil:
		return nil, errors.New("asked to choose before any run was opened")
	case req.Over:
		p.stop()
		return p.respond(nil), nil
	case opening.Workspace.GetFolder() == "" || opening.Attempt == nil:
		return nil, errors.New(`the player "agent" works on a task in a repository, and this run has none; use cairn build, or another player`)
	}
	if p.run.hear(req) {
		p.stop()
	}
	if p.run.directives > mostDirectives {
		return p.respond(stuck("%s went on repeating itself after %d directives", p.settings.name, mostDirectives)), nil
	}
	process, err := p.running()
	if err != nil {
		return nil, err
	}
	process.await(ctx, longestCall)
	return p.look(process)
}

// hear takes in a request, and reports whether it holds news for the CLI.
func (r *run) hear(req *sdk.ChooseRequest) (news bool) {
	r.brief.Briefing = req.Briefing
	directive := req.Briefing.GetDirective()
	for _, turn := range req.Turns {
		switch text := turn.Observation.GetText(); {
		case turn.Number == 0:
			r.brief.First = text
		case turn.Actor == sdk.ByRoot && text != directive:
			r.brief.Unmet, r.brief.Directive, news = text, "", true
		}
	}
	if directive != "" && directive != r.obeyed {
		r.brief.Directive, news = directive, true
		r.directives++
	}
	r.obeyed = directive
	return news || len(req.Coaching) > 0
}

// running gives the CLI's process, which it starts if there is none.
func (p *player) running() (*process, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, errors.New("the player has been closed")
	}
	if p.process != nil {
		return p.process, nil
	}
	p.run.brief.Earlier = strings.Join(p.run.steps, "\n")
	question, err := p.run.brief.Question()
	if err != nil {
		return nil, err
	}
	command, err := p.settings.command(p.run.brief.Opening.Workspace)
	if err == nil {
		p.process, err = start(command, question.Instructions+"\n\n"+question.Messages[0].Text+"\n", p.settings.events())
	}
	if err != nil {
		return nil, fmt.Errorf("%s could not be started: %w", p.settings.name, err)
	}
	return p.process, nil
}

// stop ends the CLI, if it is running, and keeps the last of what it did.
func (p *player) stop() {
	p.mu.Lock()
	process := p.process
	p.process = nil
	p.mu.Unlock()
	if process != nil {
		process.stop()
		p.settings.tidy(p.run.brief.Opening.Workspace.Folder)
		p.run.note(process.take())
	}
}

// look says how things stand with the CLI. Only its exit, its error events and the clock count.
func (p *player) look(process *process) (*sdk.ChooseResponse, error) {
	s, state := p.settings, process.state()
	overdue := s.overdue(state, time.Now())
	if !state.exited && overdue == "" && !state.trouble.final() {
		p.run.note(process.take())
		return p.respond(nil), nil
	}
	p.stop()
	switch trouble := s.troubleIn(state); {
	case trouble.kind == loggedOut:
		return nil, fmt.Errorf("%s can't log in: %s; %s", s.name, trouble.text, s.loginHint())
	case trouble.kind == notFound:
		return nil, fmt.Errorf("%s could not be started: %s; if it needs files outside the workspace, list them under the setting read", s.name, trouble.text)
	case trouble.kind == limited && p.run.limits == mostLimits:
		return nil, fmt.Errorf("%s is still at its usage limit after %d waits: %s", s.name, mostLimits, trouble.text)
	case trouble.kind == limited:
		p.run.limits++
		resp := p.respond(nil)
		resp.Report.WaitSeconds = uint32(math.Ceil(trouble.wait(time.Now(), s.limitWait).Seconds()))
		resp.Report.WaitReason = fmt.Sprintf("%s met a usage limit: %s", s.name, trouble.text)
		return resp, nil
	case trouble.kind == failed:
		return p.respond(stuck("%s failed: %s", s.name, trouble.text)), nil
	case !state.exited:
		return p.respond(stuck("%s was stopped: %s", s.name, overdue)), nil
	}
	return p.respond(&sdk.Ending{Outcome: sdk.Done, Reason: s.name + " finished"}), nil
}

func stuck(format string, args ...any) *sdk.Ending {
	return &sdk.Ending{Outcome: sdk.Stuck, Reason: fmt.Sprintf(format, args...)}
}

func (p *player) respond(ending *sdk.Ending) *sdk.ChooseResponse {
	resp := &sdk.ChooseResponse{Report: p.run.unsent, Ending: ending}
	p.run.unsent = &sdk.Report{}
	return resp
}

func (r *run) note(done *sdk.Report) {
	r.unsent.Turns = append(r.unsent.Turns, done.Turns...)
	r.unsent.InputTokens += done.InputTokens
	r.unsent.OutputTokens += done.OutputTokens
	r.unsent.Cost += done.Cost
	for _, turn := range done.Turns {
		step := "- " + prompt.Clip(sdk.Line(turn.Action), 200)
		switch {
		case turn.Action.Name == sayAction || turn.Action.Name == runAction:
			step = "- You wrote: " + prompt.Clip(turn.Observation.Text, 300)
		case turn.Observation.Effect == sdk.EffectNone:
			step, r.limits = step+" failed: "+prompt.Ends(turn.Observation.Text, 600), 0
		default:
			r.limits = 0
		}
		r.steps = append(r.steps, step)
	}
	r.steps = prompt.Last(r.steps, mostRecalled)
}
