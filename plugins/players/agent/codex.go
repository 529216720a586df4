package agent

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

// codex reads `codex exec --json`. Its "error" events may be mere reconnects, so only
// "turn.failed" is trouble.
type codex struct{}

type codexItem struct {
	ID, Type, Text, Command, Status, Query, Tool string
	Output                                       string `json:"aggregated_output"`
	Changes                                      []struct{ Path, Kind string }
	Arguments                                    map[string]any
	Result                                       json.RawMessage
	Error                                        struct{ Message string }
}

func (codex) read(line []byte, a *account) {
	var event struct {
		Type  string
		Item  codexItem
		Error struct{ Message string }
		Usage struct {
			Input  uint64 `json:"input_tokens"`
			Output uint64 `json:"output_tokens"`
		}
	}
	decodeEvent(line, &event)
	switch event.Type {
	case "item.completed":
		event.Item.tell(a)
	case "turn.completed":
		a.spend(event.Usage.Input, event.Usage.Output, 0)
		a.result()
	case "turn.failed":
		a.fail(event.Error.Message)
		a.result()
	}
}

func (codex) end(*account) {}

func (item codexItem) tell(a *account) {
	failed := item.Status == "failed" || item.Status == "declined"
	switch item.Type {
	case "agent_message":
		a.say(item.Text)
	case "command_execution":
		a.shell(item.Command, item.Output, failed)
	case "file_change":
		var paths, changes []string
		for _, c := range item.Changes {
			paths, changes = append(paths, c.Path), append(changes, c.Kind+" "+c.Path)
		}
		// The event doesn't hold the patch. Its id keeps two edits of a file from looking like a loop.
		text := fmt.Sprintf("%s (%s)", strings.Join(changes, ", "), item.ID)
		a.turn(editAction, map[string]any{"path": strings.Join(paths, ", ")}, text, unless(failed, sdk.EffectChanged))
	case "mcp_tool_call":
		text := string(item.Result)
		if failed {
			text = item.Error.Message
		}
		a.tool(call{item.Tool, item.Arguments}, text, failed)
	case "web_search":
		a.tool(call{item.Type, map[string]any{"query": item.Query}}, "", false)
	}
}

// decodeEvent fills in what it can. A line that is no JSON leaves the event empty, and a field of
// another shape than expected costs only that field.
func decodeEvent(line []byte, event any) { _ = json.Unmarshal(line, event) }
