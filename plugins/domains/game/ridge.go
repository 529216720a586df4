package game

import (
	"context"
	"image"
	"time"

	"github.com/cairn/cairn/plugins/domains/game/internal/desktop"
	"github.com/cairn/cairn/plugins/domains/game/internal/ridge"
	"github.com/cairn/cairn/plugins/sdk"
)

// swingTime is how long a movement of the mouse takes in ridge.
const swingTime = 200 * time.Millisecond

// ridgeGround plays a level of ridge.
type ridgeGround struct {
	*settings
	game *ridge.Game
	// reached is the moment that the game's clock has been brought up to, in real time.
	reached time.Time
}

func newRidge(s *settings) *ridgeGround { return &ridgeGround{settings: s} }

func (r *ridgeGround) begin(_ context.Context, req *sdk.StartRequest) (carriedOn, afresh bool, err error) {
	if afresh = r.game == nil; afresh {
		r.game = ridge.New(*r.World)
	}
	if !req.CarryOn {
		r.game.Respawn(req.Seed, uint64(req.Run))
	}
	r.reached = time.Now()
	return req.CarryOn, afresh, nil
}

// catchUp lets the time pass that the player has spent choosing.
func (r *ridgeGround) catchUp() {
	if now := time.Now(); r.Realtime {
		r.game.Hold("", now.Sub(r.reached).Seconds())
		r.reached = now
	}
}

func (r *ridgeGround) do(ctx context.Context, in *input) error {
	r.catchUp()
	if in.counts != 0 {
		r.game.Mouse(in.counts)
		in.length = swingTime
	}
	r.game.Hold(in.keys, in.length.Seconds())
	if !r.Realtime {
		return nil
	}
	r.reached = r.reached.Add(in.length)
	return desktop.Sleep(ctx, time.Until(r.reached))
}

func (r *ridgeGround) show() (*image.RGBA, *sdk.Observation, error) {
	r.catchUp()
	frame, e := r.game.Draw(r.Width), r.game.Events()
	if !r.Words {
		return frame, nil, nil
	}
	words := &sdk.Observation{Field: &sdk.Field{Hindered: e.Hindered, Fell: e.Fell, Hit: e.Hit, Rested: e.Rested}}
	words.Field.Landmarks, words.Field.Sightlines = r.game.Sight()
	words.Text = ridge.Words(words.Field.Landmarks, words.Field.Sightlines)
	if e.Walked {
		words.Effect = sdk.EffectMoved
	}
	if e.Fell {
		words.Outcome, words.Reason = sdk.Died, "fell"
	} else if e.Slain {
		words.Outcome, words.Reason = sdk.Died, "was killed"
	}
	return frame, words, nil
}

func (r *ridgeGround) unseen() *sdk.Unseen {
	x, y, heading := r.game.Truth()
	return &sdk.Unseen{Pose: &sdk.Pose{X: float32(x), Y: float32(y), Heading: float32(heading)}}
}

func (r *ridgeGround) runsOn() bool { return r.Realtime }
func (r *ridgeGround) release()     {}
func (r *ridgeGround) close()       {}
