package model_test

import (
	"encoding/json"
	"slices"
	"testing"
	"unicode/utf8"

	"github.com/cairn/cairn/plugins/sdk"
)

// FuzzBuildersReplies holds a builder to the ground's actions, and to a conversation that can go on.
func FuzzBuildersReplies(f *testing.F) {
	f.Add("", "read", `{"path": "a"}`, byte(0))
	f.Add("<think>Hm.</think>Done.", "give_up", `{"reason": 3`, byte(0))
	f.Add(`<tool_call>{"name": "read", "arguments": {"path": "a"}}</tool_call>`, "", "", byte(0))
	f.Add(`{"why": "to see", "action": "read", "arguments": "{\"path\": \"a\"}"}`, "", "", byte(1))
	f.Add("a.py\n```\nb\n```\n```sh\nls\n```", "", "", byte(2))
	f.Add("a.py\n```\n```", "", "", byte(2))
	f.Fuzz(func(t *testing.T, text, tool, arguments string, form byte) {
		settings, _ := json.Marshal(map[string]string{"form": []string{"tools", "json", "text"}[form%3]})
		table := sit(t, repository)
		table.builds(string(settings), "")
		table.choose(table.lived("", &sdk.Observation{}))
		answer := &sdk.Answer{Text: text}
		if tool != "" {
			answer.ToolCalls = []*sdk.ToolCall{{Name: tool, Arguments: arguments}}
		}
		if !utf8.ValidString(text) || !utf8.ValidString(tool) || !utf8.ValidString(arguments) {
			return // The wire carries no such answer.
		}
		resp := table.choose(&sdk.ChooseRequest{Answer: answer})
		if len(resp.Steps) == 0 && resp.Forfeit == "" && resp.Ending == nil && resp.Question == nil {
			t.Fatal("the builder chose nothing")
		}
		for _, step := range resp.Steps {
			if !slices.Contains([]string{"read", "write", "shell"}, step.Action.Name) {
				t.Errorf("the builder chose %v", step)
			}
		}
		next := table.gets("its text")
		if next == nil {
			next = table.gets("Not done.") // Listings say done with no question between.
		}
		transcript(t, next)
	})
}
