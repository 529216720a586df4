package game

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// A step of the measurement shifts the picture by at least this share of its width.
	leastShift = 0.06
	mostSwings = 120
	// Two frames show the same view when they are so alike, and may show parts of it at likely.
	sameView, likely = 0.6, 0.3
)

var errUnmeasured = errors.New("the turn rate could not be measured")

// calibrate measures the turn rate, and ends the run with the settings that it found.
func (d *domain) calibrate(ctx context.Context) (*sdk.Reply, error) {
	o := &sdk.Observation{Field: &sdk.Field{}, Outcome: sdk.Done, Reason: "measured the turn rate"}
	rate, fov, err := d.measure(ctx)
	unit := "count of the mouse"
	if d.settings.Controls.TurnRight != "" {
		unit = "second that a turn key is held"
	}
	o.Text = fmt.Sprintf("turn_rate: %.4g  # degrees for each %s\ncamera:\n  fov: %.0f", rate, unit, fov)
	if errors.Is(err, errUnmeasured) {
		o.Outcome, o.Reason, o.Text = sdk.Stuck, err.Error(), ""
	} else if err != nil {
		return nil, err
	}
	return &sdk.Reply{Observation: o}, nil
}

// measure turns the camera in steps until the first view comes round again, which is 360 degrees
// whatever the lens. How far a step shifts the picture then gives the field of view.
func (d *domain) measure(ctx context.Context) (rate, fov float64, err error) {
	camera, turned := d.settings.Camera, 0.0
	swing := func(amount float64) (*image.RGBA, error) {
		in, amount := d.settings.swing(amount)
		asked := in.length
		if err := d.ground.do(ctx, &in); err != nil {
			return nil, err
		}
		if asked > 0 {
			amount *= float64(in.length) / float64(asked)
		}
		turned += amount
		frame, _, err := d.ground.show()
		return frame, err
	}
	step := 4.0
	if d.settings.Controls.TurnRight != "" {
		step = shortestInput
	}
	first, err := swing(0)
	if err != nil {
		return 0, 0, err
	}
	// shifted is how far the picture has moved in all, in widths.
	before, shifted := first, 0.0
	for swings := range mostSwings {
		frame, err := swing(step)
		if err != nil {
			return 0, 0, err
		}
		shift, _ := camera.Shift(before, frame)
		before, shifted = frame, shifted+shift
		if math.Abs(shift) < leastShift && math.Abs(shifted) < 0.5 {
			if step *= 2; swings > 10 {
				return 0, 0, fmt.Errorf("%w: the picture didn't turn; check the controls, and that the game is past its menus", errUnmeasured)
			}
		}
		past, alike := camera.Shift(first, frame)
		if math.Abs(shifted) < 1 || alike < likely || past*shifted < 0 {
			continue
		}
		// Turn back to see whether it is the very same view.
		perWidth := turned / shifted
		if frame, err = swing(-past * perWidth); err != nil {
			return 0, 0, err
		}
		if left, alike := camera.Shift(first, frame); alike >= sameView {
			rate = math.Copysign(360/(turned-left*perWidth), shifted)
			return rate, 2 * math.Atan(math.Pi/math.Abs(shifted-past)) * 180 / math.Pi, nil
		}
		if before, err = swing(past * perWidth); err != nil {
			return 0, 0, err
		}
	}
	return 0, 0, fmt.Errorf("%w: the first view never came round again; stand where the scene is still and has some detail", errUnmeasured)
}
