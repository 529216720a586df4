package explorer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/cairn/cairn/explorer/internal/door"
	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

const (
	mostSteps = 256
	// The wait for a provider that is down doubles, within these bounds.
	shortestBackOff = 10 * time.Millisecond
	longestBackOff  = 5 * time.Minute
)

// choose gets steps, an ending or a forfeit from the player, putting its questions to its model.
func (r *run) choose(ctx context.Context) (*sdk.ChooseResponse, error) {
	choice, err := r.tellPlayer(&sdk.ChooseRequest{Coaching: r.coach.hear(r.store.Coaching())})
	for err == nil && choice.Question != nil {
		var answer *sdk.Answer
		answer, err = r.askForPlayer(ctx, choice.Question)
		if f, ok := errors.AsType[*door.Failure](err); ok && (f.Kind == door.Unusable || f.Kind == door.Refused) {
			return &sdk.ChooseResponse{Forfeit: "The model's reply could not be used: " + f.Error()}, nil
		} else if err != nil {
			return nil, err
		}
		if choice, err = r.tellPlayer(&sdk.ChooseRequest{Answer: answer}); err == nil && choice.Question != nil {
			err = r.overLimit(ctx)
		}
	}
	return choice, err
}

// askForPlayer waits for as long as the provider is down or asks for patience.
func (r *run) askForPlayer(ctx context.Context, q *sdk.Question) (*sdk.Answer, error) {
	m := r.crew.player
	for backOff := max(r.crew.ledger.Retry.Wait, shortestBackOff); ; backOff = min(2*backOff, longestBackOff) {
		began := time.Now()
		if err := r.door.pace(ctx); err != nil {
			return nil, r.overLimit(ctx)
		}
		r.waited += time.Since(began)
		began = time.Now()
		allowance, cancel := context.WithTimeout(ctx, m.Time)
		answer, err := r.door.ask(allowance, m, &r.record, q)
		cancel()
		f, failed := errors.AsType[*door.Failure](err)
		switch {
		case err == nil:
			return answer, nil
		case ctx.Err() != nil:
			return nil, r.overLimit(ctx)
		case !failed || f.Kind != door.Dropped && f.Kind != door.RateLimited:
			return nil, fmt.Errorf("the player's model: %w", err)
		}
		wait := backOff
		if f.Wait > 0 {
			wait = f.Wait
		}
		r.watcher.Say(fmt.Sprintf("Waiting %s for the player's model: %v", wait, err))
		sleep(ctx, wait)
		r.waited += time.Since(began)
	}
}

// tellPlayerItIsOver gives the player the run's last turns, to learn from.
func (r *run) tellPlayerItIsOver() {
	if r.latest == nil || r.crew.player.shift.lapses > 0 {
		return
	}
	resp, err := r.tellPlayer(&sdk.ChooseRequest{Over: true})
	if err != nil {
		r.incident(err)
	}
	r.record.Respawn = r.record.Respawn || resp.GetRespawn()
}

// tellPlayer completes a request with all that the player hasn't been told, and makes the call.
func (r *run) tellPlayer(req *sdk.ChooseRequest) (resp *sdk.ChooseResponse, err error) {
	m := r.crew.player
	req.Turns, req.Briefing, r.untold = r.untold, r.briefing(), nil
	r.latest.Observation.Offers = r.offers
	defer func() { r.latest.Observation.Offers = nil }()
	choose := func(ctx context.Context) (err error) {
		req.News = m.takeNews()
		if resp, err = pb.NewPlayerServiceClient(m.plugin).Choose(ctx, req); err != nil || req.Over {
			return err
		}
		return checkChoice(resp, m.Model != nil)
	}
	if r.opened {
		err = m.callRunning(r.calls, m.Time, choose)
	} else {
		r.opened, req.Opening = true, r.opening()
		err = m.call(r.calls, r.known, m.Time, choose)
	}
	if err != nil {
		m.shift.lapses++
		return nil, err
	}
	r.keep(m, resp.Edits)
	return resp, nil
}

func (r *run) opening() *sdk.Opening {
	g, m := r.crew.ground, r.crew.player
	return &sdk.Opening{
		Run: r.record.Number, Seed: r.record.Seed, CarriedOn: r.record.CarriedOn,
		Ground: &sdk.Ground{About: g.About, Repeatable: g.Repeatable && !r.FreshSeeds, FreeText: g.FreeText, Actions: g.Actions},
		Rules:  r.Playbook.Rules, HasModel: m.Model != nil, Prompt: r.Playbook.Prompts[m.Slot],
	}
}

func checkChoice(c *sdk.ChooseResponse, hasModel bool) error {
	switch {
	case c.Question != nil && !hasModel:
		return errNoModel
	case c.Ending != nil && !pluginMayEnd(c.Ending.Outcome):
		return fmt.Errorf("it ended the run as %s; a player ends one as died, stuck, lost or done", c.Ending.Outcome)
	case c.Question == nil && c.Ending == nil && c.Forfeit == "" && len(c.Steps) == 0:
		return errors.New("it chose nothing: no steps, question, ending or forfeit")
	case len(c.Steps) > mostSteps:
		return fmt.Errorf("it chose %d steps, and the most is %d", len(c.Steps), mostSteps)
	case slices.ContainsFunc(c.Steps, func(s *sdk.Step) bool { return s.GetAction() == nil }):
		return errors.New("it chose a step with no action")
	}
	return nil
}
