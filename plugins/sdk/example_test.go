package sdk_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cairn/cairn/plugins/sdk"
)

// ladder is a domain: three rungs, and then the top.
type ladder struct{ rung int64 }

func (l *ladder) Describe(context.Context, *sdk.Settings) (*sdk.Ground, error) {
	return &sdk.Ground{About: "A ladder.", Repeatable: true, Actions: []*sdk.ActionSpec{{Name: "up"}, {Name: "down"}}}, nil
}

func (l *ladder) Start(context.Context, *sdk.StartRequest) (*sdk.Reply, error) {
	return l.climbTo(0), nil
}

func (l *ladder) Act(_ context.Context, a *sdk.Action) (*sdk.Reply, error) {
	switch {
	case a.Name == "up":
		return l.climbTo(l.rung + 1), nil
	case l.rung > 0:
		return l.climbTo(l.rung - 1), nil
	}
	return sdk.Refuse("You are at the foot."), nil
}

func (l *ladder) climbTo(rung int64) *sdk.Reply {
	l.rung = rung
	title := fmt.Sprint("Rung ", rung)
	o := &sdk.Observation{Text: title, Scene: &sdk.Scene{Title: title}, Effect: sdk.EffectMoved, Score: &rung, Offers: sdk.Ways("up", "down")}
	if rung == 3 {
		o.Outcome = sdk.Done
	}
	return &sdk.Reply{Observation: o}
}

// A plugin's main is one call.
func ExampleServe() {
	sdk.Serve(&ladder{})
}

func ExampleDomain() {
	ctx := context.Background()
	var d sdk.Domain = &ladder{}
	_, _ = d.Start(ctx, &sdk.StartRequest{})
	for _, name := range []string{"down", "up"} {
		reply, _ := d.Act(ctx, &sdk.Action{Name: name})
		fmt.Println(reply.Observation.Text, reply.Observation.Effect)
	}
	// Output:
	// You are at the foot. EFFECT_NONE
	// Rung 1 EFFECT_MOVED
}

// hasty is a player that takes the first offer.
type hasty struct{}

func (hasty) Choose(_ context.Context, req *sdk.ChooseRequest) (*sdk.ChooseResponse, error) {
	if req.Over {
		return &sdk.ChooseResponse{}, nil
	}
	if offers := req.Turns[len(req.Turns)-1].Observation.Offers; len(offers) > 0 {
		return sdk.Take(offers[0].Action), nil
	}
	return &sdk.ChooseResponse{Ending: &sdk.Ending{Outcome: sdk.Stuck, Reason: "nothing is offered"}}, nil
}

func ExamplePlayer() {
	opening := &sdk.Turn{Observation: &sdk.Observation{Offers: sdk.Ways("up", "down")}}
	choice, _ := hasty{}.Choose(context.Background(), &sdk.ChooseRequest{Turns: []*sdk.Turn{opening}})
	fmt.Println(sdk.Line(choice.Steps[0].Action))
	// Output: up
}

// critic is a helper that asks its model, if it has one, about how the run ended.
type critic struct{}

func (critic) Help(_ context.Context, req *sdk.HelpRequest) (*sdk.HelpResponse, error) {
	switch {
	case !req.HasModel:
		return &sdk.HelpResponse{Briefing: "The last run ended: " + req.Run.Reason}, nil
	case req.Answer == nil:
		return &sdk.HelpResponse{Question: sdk.Ask("Advise an explorer, in one sentence.", req.Run.Reason)}, nil
	}
	return &sdk.HelpResponse{Briefing: req.Answer.Text}, nil
}

// The root puts a helper's question to the slot's model, and calls again with the answer.
func ExampleHelper() {
	req := &sdk.HelpRequest{HasModel: true, Run: &sdk.Run{Reason: "fell off the ladder"}}
	first, _ := critic{}.Help(context.Background(), req)
	fmt.Println("asked:", first.Question.Messages[0].Text)

	req.Answer = &sdk.Answer{Text: "Hold on."}
	second, _ := critic{}.Help(context.Background(), req)
	fmt.Println("briefed:", second.Briefing)
	// Output:
	// asked: fell off the ladder
	// briefed: Hold on.
}

func ExampleWays() {
	for _, offer := range sdk.Ways("northwest", "out", "swim") {
		fmt.Printf("%s: %q, back by %q\n", offer.Action.Name, offer.Way.Bearing, offer.Way.Reverse.GetName())
	}
	// Output:
	// northwest: "northwest", back by "southeast"
	// out: "out", back by "in"
	// swim: "", back by ""
}

func ExampleDecodeArguments() {
	const schema = `{"properties": {"rungs": {"type": "integer", "maximum": 3}}, "required": ["rungs"]}`
	for _, arguments := range []string{`{"rungs": 2}`, `{"rungs": 9}`, ``, `[2]`} {
		var with struct{ Rungs int }
		err := sdk.DecodeArguments(&sdk.Action{Name: "climb", Arguments: arguments}, schema, &with)
		fmt.Println(with.Rungs, err)
	}
	// Output:
	// 2 <nil>
	// 0 the arguments of climb don't fit: rungs: maximum: got 9, want 3
	// 0 the arguments of climb don't fit: missing property 'rungs'
	// 0 the arguments of climb must be a JSON object
}

func ExampleSettingPath() {
	s := &sdk.Settings{Folders: map[string]string{"story": "/books"}}
	fmt.Println(sdk.SettingPath(s, "story", "../zork.z3"), sdk.SettingPath(s, "story", "/games/zork.z3"))
	fmt.Println(sdk.SettingPath(s, "story", "~/zork.z3") == filepath.Join(os.Getenv("HOME"), "zork.z3"))
	// Output:
	// /zork.z3 /games/zork.z3
	// true
}
