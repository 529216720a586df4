package trace

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

// The most bytes of one text, and of one call's messages.
const (
	longestText     = 32 << 10
	longestMessages = 256 << 10
)

// message and part follow OpenTelemetry's schema for gen_ai.input.messages.
type message struct {
	Role         string `json:"role"`
	Parts        []part `json:"parts"`
	FinishReason string `json:"finish_reason,omitempty"`
}

type part struct {
	Type      string `json:"type"`
	Content   string `json:"content,omitempty"`
	ID        string `json:"id,omitempty"`
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments,omitempty"`
	Response  string `json:"response,omitempty"`
}

// text makes a text fit to send: without keys, bounded, and valid UTF-8.
func (t *Tracer) text(s string) string {
	for _, key := range t.keys {
		s = key.Redact(s)
	}
	if len(s) > longestText {
		s = s[:longestText] + " [cut]"
	}
	return strings.ToValidUTF8(s, "?")
}

// inputMessages keeps the instructions, and as many of the latest messages as fit.
func (t *Tracer) inputMessages(q *sdk.Question) string {
	var kept []json.RawMessage
	size := 0
	for _, m := range slices.Backward(q.GetMessages()) {
		data := encode(t.message(m))
		if size += len(data); size > longestMessages {
			break
		}
		kept = append(kept, data)
	}
	if q.GetInstructions() != "" {
		kept = append(kept, encode(message{Role: "system", Parts: []part{{Type: "text", Content: t.text(q.Instructions)}}}))
	}
	slices.Reverse(kept)
	return string(encode(kept))
}

func (t *Tracer) outputMessages(a *sdk.Answer, err error) string {
	m := t.message(&sdk.Message{Role: sdk.RoleModel, Text: a.Text, ToolCalls: a.ToolCalls})
	switch {
	case err != nil:
		m.FinishReason = "error"
	case len(a.ToolCalls) > 0:
		m.FinishReason = "tool_call"
	default:
		m.FinishReason = "stop"
	}
	return string(encode([]message{m}))
}

func (t *Tracer) message(m *sdk.Message) message {
	out := message{Role: "user", Parts: []part{}}
	if m.Role == sdk.RoleModel {
		out.Role = "assistant"
	}
	if m.Role == sdk.RoleTool {
		out.Role = "tool"
		out.Parts = append(out.Parts, part{Type: "tool_call_response", ID: m.ToolCallId, Response: t.text(m.Text)})
	} else if m.Text != "" {
		out.Parts = append(out.Parts, part{Type: "text", Content: t.text(m.Text)})
	}
	for _, image := range m.Images {
		out.Parts = append(out.Parts, part{Type: "text", Content: fmt.Sprintf("[%s, %d bytes]", image.MediaType, len(image.Data))})
	}
	for _, call := range m.ToolCalls {
		out.Parts = append(out.Parts, part{Type: "tool_call", ID: call.Id, Name: call.Name, Arguments: t.text(call.Arguments)})
	}
	return out
}

func encode(v any) json.RawMessage {
	data, _ := json.Marshal(v) // Messages hold only strings.
	return data
}
