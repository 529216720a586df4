// Package model is the player that puts each decision to its slot's model.
//
// It needs no tool calling: the model answers with one JSON object. With a goal and a workspace it
// is a builder, whose model answers with tool calls, JSON or code blocks.
package model

import (
	"context"
	"errors"

	"github.com/cairn/cairn/plugins/internal/prompt"
	"github.com/cairn/cairn/plugins/sdk"
)

var errNoModel = errors.New(`the player "model" has no model: in the ledger, set "player: {plugin: model, provider: NAME, model: NAME}" ` +
	`under "slots", or "player: {plugin: scout}" to play without one`)

// New returns the model player, which is also an [sdk.Loader] and an [sdk.Configurer].
func New() sdk.Player {
	return &player{state: sdk.NewState(), settings: &settings{Window: defaultWindow}}
}

type player struct {
	state    *sdk.State
	settings *settings
	opening  *sdk.Opening
	// building takes the place of all that follows, in a run that builds.
	building *building
	briefing *sdk.Briefing
	window   window
	// coaching is what the coach has said since the model last made a decision.
	coaching []string
}

func (p *player) Load(state *sdk.State) { p.state = state }

func (p *player) Choose(_ context.Context, req *sdk.ChooseRequest) (*sdk.ChooseResponse, error) {
	if req.Opening != nil {
		*p = player{state: p.state, settings: p.settings, opening: req.Opening}
		if builds(req.Opening) {
			p.building = newBuilding(req.Opening, p.settings)
		}
	}
	switch {
	case req.Over:
		return &sdk.ChooseResponse{}, nil
	case p.opening == nil:
		return nil, errors.New("asked to choose before any run was opened")
	case !p.opening.HasModel:
		return nil, errNoModel
	case p.building != nil:
		return p.building.choose(req)
	}
	p.window.add(req.Turns)
	if req.Briefing != nil {
		p.briefing = req.Briefing
	}
	if req.Answer == nil {
		p.coaching = prompt.Last(append(p.coaching, req.Coaching...), mostCoaching)
		question, err := p.ask()
		return &sdk.ChooseResponse{Question: question}, err
	}
	resp, err := p.decide(req.Answer.Text)
	if err != nil {
		resp = &sdk.ChooseResponse{Forfeit: err.Error()}
	} else {
		p.coaching = nil
	}
	p.coaching = append(p.coaching, req.Coaching...)
	return resp, nil
}
