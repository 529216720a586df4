package agent

import (
	"cmp"
	"encoding/json"
	"strings"
	"time"

	"github.com/cairn/cairn/plugins/internal/prompt"
)

// claude reads Claude Code's stream-json.
type claude struct {
	calls calls
	// Tokens are counted message by message, in case no result comes; a result tops them up.
	counted       map[string]bool
	input, output uint64
	cost          float64
}

type claudeEvent struct {
	Type, Subtype, Error, Result string
	IsError                      bool `json:"is_error"`
	Errors                       []string
	Usage                        claudeUsage
	Cost                         float64 `json:"total_cost_usd"`
	Message                      struct {
		ID      string
		Content []claudeBlock
		Usage   claudeUsage
	}
	Limit struct {
		Status, RateLimitType string
		ResetsAt              int64
		IsUsingOverage        bool
	} `json:"rate_limit_info"`
}

type claudeUsage struct {
	Input   uint64 `json:"input_tokens"`
	Written uint64 `json:"cache_creation_input_tokens"`
	Read    uint64 `json:"cache_read_input_tokens"`
	Output  uint64 `json:"output_tokens"`
}

func (u claudeUsage) allInput() uint64 { return u.Input + u.Written + u.Read }

type claudeBlock struct {
	Type, Text, ID, Name string
	Input                map[string]any
	Call                 string `json:"tool_use_id"`
	IsError              bool   `json:"is_error"`
	// Content is a string, or a list of blocks.
	Content json.RawMessage
}

func (c *claude) read(line []byte, a *account) {
	var e claudeEvent
	decodeEvent(line, &e)
	switch e.Type {
	case "assistant", "user":
		c.message(e, a)
	case "rate_limit_event":
		if e.Limit.Status == "rejected" && !e.Limit.IsUsingOverage {
			a.trouble = trouble{kind: limited, text: prompt.Clip(cmp.Or(e.Limit.RateLimitType, "rejected"), 80)}
			if e.Limit.ResetsAt > 0 {
				a.trouble.resets = time.Unix(e.Limit.ResetsAt, 0)
			}
		}
	case "result":
		c.count(a, max(e.Usage.allInput(), c.input)-c.input, max(e.Usage.Output, c.output)-c.output, max(e.Cost-c.cost, 0))
		if e.IsError || strings.HasPrefix(e.Subtype, "error") {
			a.fail(cmp.Or(e.Result, strings.Join(e.Errors, "; "), e.Subtype))
		}
		a.result()
	}
}

func (*claude) end(*account) {}

func (c *claude) count(a *account, input, output uint64, cost float64) {
	c.input, c.output, c.cost = c.input+input, c.output+output, c.cost+cost
	a.spend(input, output, cost)
}

func (c *claude) message(e claudeEvent, a *account) {
	if m := e.Message; !c.counted[m.ID] {
		c.counted[m.ID] = true
		c.count(a, m.Usage.allInput(), m.Usage.Output, 0)
	}
	for _, b := range e.Message.Content {
		switch {
		case b.Type == "text" && (e.Error == "authentication_failed" || e.Error == "billing_error"):
			a.trouble = trouble{kind: loggedOut, text: prompt.Clip(b.Text, 400)}
		case b.Type == "text" && e.Error == "rate_limit":
			a.fail("rate limit: " + b.Text)
		case b.Type == "text" && e.Type == "assistant":
			a.say(b.Text)
		case b.Type == "tool_use":
			c.calls[b.ID] = call{b.Name, b.Input}
		case b.Type == "tool_result":
			a.tool(c.calls.answered(b.Call), b.text(), b.IsError)
		}
	}
}

func (b claudeBlock) text() string {
	var text string
	var blocks []claudeBlock
	decodeEvent(b.Content, &text)
	decodeEvent(b.Content, &blocks)
	for _, inner := range blocks {
		text += inner.Text + "\n"
	}
	return text
}
