package game

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	turnAction = "turn"
	waitAction = "wait"
	useAction  = "use"

	// An input's length, in seconds.
	shortestInput, longestInput = 0.03, 1.0
	usualWalk, usualPress       = 0.5, 0.1

	secondsSchema = `{"type":"object","properties":{"seconds":{"type":"number","minimum":0.03,"maximum":1}},"additionalProperties":false}`
	degreesSchema = `{"type":"object","properties":{"degrees":{"type":"number","minimum":-180,"maximum":180}},"required":["degrees"],"additionalProperties":false}`
)

var walkBearings = map[string]float64{"forward": 0, "right": 90, "back": 180, "left": -90}

// input is one entry of the hand log: keys held for a time, or a movement of the mouse.
type input struct {
	keys   string
	length time.Duration
	counts int
	// meant is nil for a button.
	meant *sdk.Motion
}

func (in input) walks() bool { return in.meant.GetAhead() != 0 || in.meant.GetRight() != 0 }

// lasted corrects the entry to how long its keys were really down.
func (in *input) lasted(held time.Duration) {
	if m := in.meant; m != nil && in.length > 0 {
		share := float32(held) / float32(in.length)
		in.meant = &sdk.Motion{Ahead: m.Ahead * share, Right: m.Right * share, Turn: m.Turn * share}
	}
	in.length = held
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// input says what the hands do for an action. A refusal is in words for the player.
func (s *settings) input(a *sdk.Action) (in input, refusal string) {
	var with struct{ Seconds, Degrees *float64 }
	if a.Arguments != "" {
		decoder := json.NewDecoder(strings.NewReader(a.Arguments))
		decoder.DisallowUnknownFields()
		if decoder.Decode(&with) != nil {
			return input{}, `a turn takes arguments such as {"degrees":-30}, and any other action {"seconds":0.5}`
		}
	}
	if a.Name == turnAction {
		if with.Degrees == nil || math.Abs(*with.Degrees) > 180 || with.Seconds != nil {
			return input{}, `a turn takes only "degrees", from -180 (left) to 180 (right)`
		}
		return s.turn(*with.Degrees), ""
	}
	bearing, walks := walkBearings[a.Name]
	length := usualPress
	if with.Seconds != nil {
		length = *with.Seconds
	} else if walks || a.Name == waitAction {
		length = usualWalk
	}
	if length < shortestInput || length > longestInput || with.Degrees != nil {
		return input{}, fmt.Sprintf(`%s takes only "seconds", from %g to %g`, a.Name, shortestInput, longestInput)
	}
	in = input{keys: s.Controls.keys()[a.Name], length: seconds(length)}
	if walks {
		sin, cos := math.Sincos(bearing * math.Pi / 180)
		in.meant = &sdk.Motion{Ahead: float32(math.Round(cos) * s.Speed * length), Right: float32(math.Round(sin) * s.Speed * length)}
	} else if a.Name == waitAction {
		in.meant = &sdk.Motion{}
	}
	return in, ""
}

// turn gets as near to so many degrees as one input can.
func (s *settings) turn(degrees float64) input {
	in, amount := s.swing(degrees / s.TurnRate)
	in.meant = &sdk.Motion{Turn: float32(amount * s.TurnRate)}
	return in
}

// swing turns by an amount, in counts of the mouse or seconds of a turn key, and says how much
// of it one input holds.
func (s *settings) swing(amount float64) (input, float64) {
	const mostCounts = 16000
	if s.Controls.TurnRight == "" {
		amount = min(max(math.Round(amount), -mostCounts), mostCounts)
		return input{counts: int(amount)}, amount
	}
	amount = min(max(amount, -longestInput), longestInput)
	if amount < 0 {
		return input{keys: s.Controls.TurnLeft, length: seconds(-amount)}, amount
	}
	return input{keys: s.Controls.TurnRight, length: seconds(amount)}, amount
}

func (s *settings) actions() []*sdk.ActionSpec {
	specs := []*sdk.ActionSpec{
		{Name: turnAction, Description: "Turn the camera: positive degrees to the right, negative to the left.", Schema: degreesSchema},
		{Name: waitAction, Description: "Stand still.", Schema: secondsSchema},
	}
	for _, name := range slices.Sorted(maps.Keys(s.Controls.keys())) {
		spec := &sdk.ActionSpec{Name: name, Description: "Press the button for " + name + ".", Schema: secondsSchema}
		if _, walks := walkBearings[name]; walks {
			spec.Description = fmt.Sprintf("Walk %s, as the camera faces, at %g metres a second.", name, s.Speed)
		} else if name == useAction {
			spec.Description = "Open or use what is just ahead."
		}
		specs = append(specs, spec)
	}
	return specs
}

// offers are the same on every turn: enough inputs to steer by, each with the motion meant.
func (s *settings) offers() (offers []*sdk.Offer) {
	offer := func(rank float32, name, argument string, value float64) {
		a := &sdk.Action{Name: name, Arguments: fmt.Sprintf(`{%q:%g}`, argument, value)}
		in, refusal := s.input(a)
		if refusal == "" && (in.keys != "" || name == turnAction || name == waitAction) &&
			!slices.ContainsFunc(offers, func(o *sdk.Offer) bool { return sdk.Line(o.Action) == sdk.Line(a) }) {
			offers = append(offers, &sdk.Offer{Action: a, Rank: rank, Motion: in.meant})
		}
	}
	walk := func(rank float32, name string, metres float64) {
		offer(rank, name, "seconds", min(max(math.Round(100*metres/s.Speed)/100, shortestInput), longestInput))
	}
	for i, metres := range []float64{2, 1, 3, 0.5} {
		walk(0.9-0.2*float32(i), "forward", metres)
	}
	for i, degrees := range []float64{30, 90, 10, 60, 20, 45, 135, 5} {
		offer(0.8-0.1*float32(i), turnAction, "degrees", -degrees)
		offer(0.8-0.1*float32(i), turnAction, "degrees", degrees)
	}
	offer(0.55, turnAction, "degrees", 180)
	for _, name := range []string{"left", "right", "back"} {
		walk(0.25, name, 0.5)
	}
	offer(0.55, waitAction, "seconds", usualWalk)
	offer(0.55, useAction, "seconds", usualPress)
	return offers
}
