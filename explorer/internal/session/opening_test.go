package session_test

import (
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
