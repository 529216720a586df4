package toolbox

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/cairn/cairn/explorer/internal/config/plan"
	"github.com/cairn/cairn/explorer/internal/limits"
	"github.com/cairn/cairn/explorer/internal/play"
	"github.com/cairn/cairn/plugins/sdk"
)

// mostFreeCalls is how many calls in a row may take no turn. Each further one costs a turn, so that
// a limit on turns ends the session of a player that only ever looks.
const mostFreeCalls = 40

// driver has the player plugin play through a box.
type driver struct {
	box    *Box
	player *play.ToolUser
	// free counts the calls since the last that took a turn.
	free int
}

// Drive has the player plugin play run after run through the toolbox, and says why it stopped. It
// returns nil if the ledger has come to name a player that doesn't use the toolbox.
func Drive(ctx context.Context, env *play.Env, runs play.Runs) *limits.Stop {
	d := &driver{box: New(ctx, env, runs), player: play.NewToolUser(env, described(env.Plan))}
	d.box.player = d.player
	for {
		if stop := runs.Stop(ctx); stop != nil && d.box.run == nil {
			return stop
		}
		// A run that can't begin is on record as a failure, and enough of those stop the session.
		_, err := d.box.begin(true)
		if !d.usesToolbox() {
			d.box.Close("the ledger names another player")
			return nil
		}
		if err == nil {
			d.play()
		}
	}
}

// described is the toolbox as the contract gives it to a player.
func described(p *plan.Plan) *sdk.Toolbox {
	kit := KitFor(p)
	toolbox := &sdk.Toolbox{Instructions: kit.Instructions, Forget: p.Forget, OffLimits: p.OffLimits(), Bare: p.Bare, Without: p.Without}
	for _, t := range kit.Tools {
		schema, err := json.Marshal(portable(t.Schema))
		if err != nil {
			panic(err)
		}
		toolbox.Tools = append(toolbox.Tools, &sdk.Tool{Name: t.Name, Description: t.Description, Schema: string(schema), ReadOnly: t.ReadOnly})
	}
	return toolbox
}

// portable spells a tool's schema as every provider takes one: with its properties listed even if
// there are none, and each of one type.
func portable(schema *jsonschema.Schema) *jsonschema.Schema {
	schema = schema.CloneSchemas()
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	for _, p := range schema.Properties {
		if len(p.Types) == 2 && p.Types[0] == "null" {
			p.Type, p.Types = p.Types[1], nil
		}
	}
	return schema
}

func (d *driver) usesToolbox() bool { return d.box.env.Slots.Lanes[0].Player.About.UsesToolbox }

// play lasts from an opening until a run ends in the player's sight.
func (d *driver) play() {
	b := d.box
	witnessed, first := b.witnessed, b.run.Record.Number
	inSight := func() bool {
		return b.run == nil || !b.bare() && b.witnessed > witnessed || b.env.Plan.Forget && b.run.Record.Number != first
	}
	for !inSight() && d.goesOn() && !inSight() && d.usesToolbox() {
		var results []*sdk.ToolResult
		for _, call := range d.player.Choose() {
			if inSight() {
				results = append(results, &sdk.ToolResult{Id: call.Id, Error: "this call was not made, since the run had ended"})
			} else {
				results = append(results, d.call(call))
			}
		}
		d.player.Answer(results)
	}
	d.player.Leave()
	if b.run != nil && b.run.Ending() != nil {
		b.finishRun()
	}
}

// goesOn reports whether the life in hand may take another turn. A run that has only met its own
// limit gets its wrap-up, and the next carries on.
func (d *driver) goesOn() bool {
	b := d.box
	if d.free > mostFreeCalls && b.run.GoesOn() {
		d.free = mostFreeCalls
		d.player.Forfeit(fmt.Sprintf("%d calls in a row have taken no turn, so each more of them costs one. Act, or end the run.", mostFreeCalls))
	}
	if b.run.GoesOn() {
		return true
	}
	last := b.env.Plan.Forget || b.env.Meter.RunsLeft() <= 1
	return !last && (&call{ctx: b.session, box: b}).goesOn() == ""
}

func (d *driver) call(call *sdk.ToolCall) *sdk.ToolResult {
	b := d.box
	turns := b.env.Meter.Record.Turns
	reply := b.Call(b.session, Request{Tool: call.Name, Arguments: json.RawMessage(strings.TrimSpace(call.Arguments))}, func(Progress) {})
	d.free++
	if b.env.Meter.Record.Turns > turns {
		d.free = 0
	}
	result := &sdk.ToolResult{
		Id: call.Id, Text: strings.ToValidUTF8(reply.Text, ""), Error: strings.ToValidUTF8(reply.Error, ""), Data: string(reply.Data),
	}
	for _, image := range reply.Images {
		result.Images = append(result.Images, &sdk.Image{MediaType: image.MediaType, Data: image.Data})
	}
	return result
}
