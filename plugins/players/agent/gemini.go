package agent

import (
	"cmp"

	"github.com/cairn/cairn/plugins/sdk"
)

// gemini reads the Gemini CLI's stream-json.
type gemini struct {
	calls calls
	// said is the message so far, which comes in pieces.
	said tail
}

func (g *gemini) read(line []byte, a *account) {
	var event struct {
		Type, Role, Content, Status, Output string
		Tool                                string `json:"tool_name"`
		ID                                  string `json:"tool_id"`
		Parameters                          map[string]any
		Error                               struct{ Type, Message string }
		Stats                               struct {
			Input  uint64 `json:"input_tokens"`
			Output uint64 `json:"output_tokens"`
		}
	}
	decodeEvent(line, &event)
	switch event.Type {
	case "message":
		if event.Role == "assistant" {
			g.said.add([]byte(event.Content))
		}
	case "tool_use":
		g.end(a)
		g.calls[event.ID] = call{event.Tool, event.Parameters}
	case "tool_result":
		c, failed := g.calls.answered(event.ID), event.Status == "error"
		if shellTools.MatchString(c.name) && !failed {
			// A command is a "success" whatever its exit status, which the event doesn't give.
			a.turn(shellAction, map[string]any{"command": c.input["command"]}, event.Output, sdk.EffectUnknown)
		} else {
			a.tool(c, cmp.Or(event.Output, event.Error.Message), failed)
		}
	case "result":
		g.end(a)
		a.spend(event.Stats.Input, event.Stats.Output, 0)
		if event.Status == "error" {
			a.fail(event.Error.Type + ": " + event.Error.Message)
		}
		a.result()
	}
}

func (g *gemini) end(a *account) {
	a.say(g.said.String())
	g.said = tail{}
}
