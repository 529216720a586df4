package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/internal/prompt"
	"github.com/cairn/cairn/plugins/sdk"
)

var toolEndings = map[string]sdk.Outcome{"done": sdk.Done, "give_up": sdk.Stuck}

// toolsOf gives the domain's actions, and the two ways to end.
func toolsOf(ground *sdk.Ground) (tools []*sdk.Tool) {
	for _, spec := range ground.GetActions() {
		tools = append(tools, &sdk.Tool{Name: spec.Name, Description: spec.Description, Schema: cmp.Or(spec.Schema, prompt.Object())})
	}
	reason := prompt.Object(prompt.Field{Name: "reason", Schema: prompt.Text(200)})
	return append(tools,
		&sdk.Tool{Name: "done", Description: "Says that the task is done. Call it only after you have changed the files.", Schema: reason},
		&sdk.Tool{Name: "give_up", Description: "Ends this attempt, when the task can't be done.", Schema: reason})
}

func reasonIn(ending *sdk.Action) string {
	var arguments struct{ Reason string }
	_ = json.Unmarshal([]byte(ending.Arguments), &arguments) // A reason of another shape is none.
	return arguments.Reason
}

// howToAct is the part of the instructions that says so.
func howToAct(tools []*sdk.Tool, form string) string {
	switch form {
	case asTools:
		return "Act by calling the tools."
	case asText:
		return howToWrite
	}
	lines := []string{
		"Act one step at a time. Reply with one JSON object and nothing else, and you will be told what came of it.",
		`Its fields are "why" (a sentence on what you will do next), "action" (a name) and "arguments" (an object).`, "The actions:",
	}
	for _, t := range tools {
		lines = append(lines, fmt.Sprintf("- %s(%s): %s", t.Name, parameters(t.Schema), t.Description))
	}
	return strings.Join(lines, "\n")
}

// parameters names a schema's properties, and marks those that are optional.
func parameters(schema string) string {
	var s struct {
		Properties map[string]json.RawMessage
		Required   []string
	}
	if json.Unmarshal([]byte(schema), &s) != nil {
		return schema
	}
	names := s.Required
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if !slices.Contains(s.Required, name) {
			names = append(names, name+"?")
		}
	}
	return strings.Join(names, ", ")
}

// callSchema holds a model that has no tool calls to one action, with arguments that fit it.
func callSchema(tools []*sdk.Tool) string {
	calls := make([]string, len(tools))
	for i, t := range tools {
		calls[i] = prompt.Object(
			prompt.Field{Name: "why", Schema: prompt.Text(160)},
			prompt.Field{Name: "action", Schema: fmt.Sprintf(`{"type":"string","enum":[%q]}`, t.Name)},
			prompt.Field{Name: "arguments", Schema: t.Schema})
	}
	return `{"anyOf":[` + strings.Join(calls, ",") + `]}`
}

// callIn finds a call that is spelt out in a reply, as ours are or as a tool call is.
func callIn(reply string) (call *sdk.ToolCall, why string, err error) {
	var d struct {
		decision
		Name string
	}
	if err := prompt.JSON(reply, &d); err != nil {
		return nil, "", err
	}
	if d.Action == "" && (d.Name == "" || d.Arguments == nil) {
		return nil, "", errors.New(`the model's reply has no "action"`)
	}
	return &sdk.ToolCall{Name: cmp.Or(d.Action, d.Name), Arguments: string(d.Arguments)}, d.Why, nil
}
