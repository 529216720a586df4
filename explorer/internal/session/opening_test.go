package session_test

import (
	"context"
	"testing"

	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/session/sessiontest"
	"github.com/cairn/cairn/plugins/sdk"
)

func TestAPlayerIsToldHowThingsAreLeftAndTaken(t *testing.T) {
	inMemory(t, func(t *testing.T, r *sessiontest.Rig) {
		var handling *sdk.Handling
		r.Use("scout", sessiontest.Player(func(req *sdk.ChooseRequest) *sdk.ChooseResponse {
			if req.Opening != nil {
				handling = req.Opening.Ground.GetHandling()
			}
			return sdk.Take(&sdk.Action{Name: "jump"})
		}))
		r.Run(playbook.Limits{Runs: 1})
		equal(t, "leave", handling.GetLeave(), "drop _")
		equal(t, "take", handling.GetTake(), "take _")
	})
}

// doomed is a corridor whose opening goes on with a jump.
type doomed struct{ sessiontest.Corridor }

func (d *doomed) Start(ctx context.Context, req *sdk.StartRequest) (*sdk.Reply, error) {
	reply, err := d.Corridor.Start(ctx, req)
	reply.Then = &sdk.Action{Name: "jump"}
	return reply, err
}

func TestRunsThatEndAsTheyOpenStopTheSession(t *testing.T) {
	inMemory(t, func(t *testing.T, r *sessiontest.Rig) {
		r.Use("domain", &doomed{})
		result := r.Run(playbook.Limits{Runs: 9})
		equal(t, "runs", result.Runs, 5)
		equal(t, "why", result.StopDetail, "5 failures in a row; the last: the run was over before the player had a turn: fell")
	})
}
