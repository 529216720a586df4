// Package random is the player that others are measured against: it takes any offer, by chance.
package random

import (
	"context"
	"math/rand/v2"

	"github.com/cairn/cairn/plugins/sdk"
)

type player struct {
	chance *rand.Rand
	offers []*sdk.Offer
}

// New returns the random player.
func New() sdk.Player { return &player{chance: rand.New(rand.NewPCG(0, 0))} }

func (p *player) Choose(_ context.Context, req *sdk.ChooseRequest) (*sdk.ChooseResponse, error) {
	if o := req.Opening; o != nil {
		p.chance = rand.New(rand.NewPCG(o.Seed, uint64(o.Run)))
	}
	if n := len(req.Turns); n > 0 {
		p.offers = req.Turns[n-1].Observation.GetOffers()
	}
	switch {
	case req.Over:
		return &sdk.ChooseResponse{}, nil
	case len(p.offers) == 0:
		return &sdk.ChooseResponse{Ending: &sdk.Ending{Outcome: sdk.Stuck, Reason: "nothing is offered to try"}, Respawn: true}, nil
	}
	return &sdk.ChooseResponse{Steps: []*sdk.Step{{Action: p.offers[p.chance.IntN(len(p.offers))].Action}}}, nil
}
