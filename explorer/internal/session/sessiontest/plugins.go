package sessiontest

import (
	"context"
	"fmt"
	"time"

	"github.com/cairn/cairn/plugins/sdk"
)

// Secret is in the unseen part of each of a [Corridor]'s turns, and nowhere else.
const Secret = "unseen-room"

// Corridor is a domain of endless rooms, "Room 0" and on to the east, where the score is the
// farthest reached. "jump" kills, "burn" can't be undone, and anything else does nothing.
type Corridor struct{ room, farthest int64 }

// Describe says that it takes free text.
func (*Corridor) Describe(context.Context, *sdk.Settings) (*sdk.Ground, error) {
	return &sdk.Ground{
		About: "A corridor.", Repeatable: true, FreeText: true, Lanes: 4,
		Actions:  []*sdk.ActionSpec{{Name: "burn", Irreversible: true}},
		Handling: &sdk.Handling{Leave: "drop _", Take: "take _"},
	}, nil
}

// Start carries on if it is asked to.
func (c *Corridor) Start(_ context.Context, req *sdk.StartRequest) (*sdk.Reply, error) {
	if !req.CarryOn {
		*c = Corridor{}
	}
	reply := c.reply("You wake.", sdk.EffectShown)
	reply.CarriedOn = req.CarryOn
	return reply, nil
}

// Act takes a step.
func (c *Corridor) Act(_ context.Context, a *sdk.Action) (*sdk.Reply, error) {
	switch {
	case a.Name == "east":
		c.room++
	case a.Name == "west" && c.room > 0:
		c.room--
	case a.Name == "jump":
		reply := c.reply("You fall.", sdk.EffectChanged)
		reply.Observation.Outcome, reply.Observation.Reason = sdk.Died, "fell"
		return reply, nil
	default:
		return c.reply("Nothing happens.", sdk.EffectNone), nil
	}
	c.farthest = max(c.farthest, c.room)
	return c.reply(fmt.Sprintf("You walk %s into room %d.", a.Name, c.room), sdk.EffectMoved), nil
}

func (c *Corridor) reply(text string, effect sdk.Effect) *sdk.Reply {
	return &sdk.Reply{
		Observation: &sdk.Observation{
			Text: text, Effect: effect, Score: new(c.farthest), Offers: sdk.Ways("east", "west"),
			Scene: &sdk.Scene{Title: fmt.Sprint("Room ", c.room)},
		},
		Unseen: &sdk.Unseen{Room: fmt.Sprint(Secret, c.room)},
	}
}

// Player is a function as a player.
type Player func(*sdk.ChooseRequest) *sdk.ChooseResponse

// Choose calls it, except to say that the run is over.
func (p Player) Choose(_ context.Context, req *sdk.ChooseRequest) (*sdk.ChooseResponse, error) {
	if req.Over {
		return &sdk.ChooseResponse{}, nil
	}
	return p(req), nil
}

// Script takes these actions in each run, a second apart, and then the last one for ever. "done"
// and "stuck" are endings.
func Script(actions ...string) Player {
	next := 0
	return func(req *sdk.ChooseRequest) *sdk.ChooseResponse {
		if req.Opening != nil {
			next = 0
		}
		action := actions[min(next, len(actions)-1)]
		next++
		time.Sleep(time.Second)
		if outcome, ends := map[string]sdk.Outcome{"done": sdk.Done, "stuck": sdk.Stuck}[action]; ends {
			return &sdk.ChooseResponse{Ending: &sdk.Ending{Outcome: outcome}}
		}
		return sdk.Take(&sdk.Action{Name: action})
	}
}

// Helper is a function as a helper.
type Helper func(*sdk.HelpRequest) *sdk.HelpResponse

// Help calls it.
func (h Helper) Help(_ context.Context, req *sdk.HelpRequest) (*sdk.HelpResponse, error) {
	return h(req), nil
}

// approve gives full marks to whatever it is shown.
func approve(*sdk.HelpRequest) *sdk.HelpResponse {
	return &sdk.HelpResponse{Verdict: &sdk.Verdict{Marks: map[string]uint32{"complete": 10}}}
}

// keeper makes a place of each title.
type keeper struct{ state *sdk.State }

func (k *keeper) Load(state *sdk.State) { k.state = state }

func (*keeper) Help(context.Context, *sdk.HelpRequest) (*sdk.HelpResponse, error) {
	return &sdk.HelpResponse{}, nil
}

func (k *keeper) Observe(_ context.Context, req *sdk.ObserveRequest) (*sdk.ObserveResponse, error) {
	resp := &sdk.ObserveResponse{}
	for _, t := range req.Turns {
		title := t.Observation.Scene.GetTitle()
		if k.state.Map.Place(title) == nil {
			k.state.Edit(sdk.Put(&sdk.Place{Id: title, Name: title}))
		}
		resp.Places = append(resp.Places, title)
	}
	return resp, nil
}
