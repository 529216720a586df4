package explorer

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/cairn/cairn/explorer/internal/door"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/explorer/internal/trace"
	"github.com/cairn/cairn/plugins/sdk"
)

// caller puts questions through the door, and keeps the account of them.
type caller struct {
	store      *store.Writer
	tracer     *trace.Tracer
	say        func(string)
	mostAnHour int64

	mu    sync.Mutex
	usage store.Usage
	// recent holds when each of the last mostAnHour calls was let through.
	recent []time.Time
}

func (c *caller) used() store.Usage {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.usage
}

// pace waits until the limit on calls per hour allows one more, and counts it.
func (c *caller) pace(ctx context.Context) error {
	if c.mostAnHour == 0 {
		return nil
	}
	c.mu.Lock()
	due := time.Now()
	if int64(len(c.recent)) == c.mostAnHour {
		if free := c.recent[0].Add(time.Hour); free.After(due) {
			due = free
		}
		c.recent = c.recent[1:]
	}
	c.recent = append(c.recent, due)
	c.mu.Unlock()
	wait := time.Until(due)
	if wait > 0 && ctx.Err() == nil {
		c.say(fmt.Sprintf("Waiting %s: the limit is %d model calls an hour.", wait.Round(time.Second), c.mostAnHour))
	}
	if wait > 0 && !sleep(ctx, wait) {
		return errors.New("the limit on calls per hour left no call in time")
	}
	return nil
}

// ask makes one try at a call for a member, and stores it.
func (c *caller) ask(ctx context.Context, m *member, run *store.Run, q *sdk.Question) (*sdk.Answer, error) {
	call := &store.Call{
		Slot: m.Slot, Provider: m.Model.Provider, Model: m.Model.Name,
		Turn: run.Turns, At: time.Now(), Prompt: promptOf(q),
	}
	result, err := door.Ask(ctx, m.Model, q)
	c.tracer.Call(ctx, m.Slot, m.Model, q, result, err)

	call.Answer = withToolCalls(result.Answer.GetText(), result.Answer.GetToolCalls())
	call.InputTokens, call.OutputTokens, call.Estimated = result.InputTokens, result.OutputTokens, result.Estimated
	call.Seconds = result.Took.Seconds()
	if m.Model.Price != nil {
		call.Cost = &result.Cost
	}
	if err != nil {
		call.Error = err.Error()
	}
	c.store.Call(run.Number, call)

	usage := store.Usage{Calls: 1, Tokens: result.InputTokens + result.OutputTokens, Cost: result.Cost}
	m.shift.usage.Add(usage)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.usage.Add(usage)
	return result.Answer, err
}

func promptOf(q *sdk.Question) []store.Message {
	prompt := []store.Message{{Role: "instructions", Text: q.Instructions}}
	for _, tool := range q.Tools {
		prompt = append(prompt, store.Message{Role: "tools", Text: tool.Name + ": " + tool.Description + "\n" + tool.Schema})
	}
	for _, m := range q.Messages {
		role := store.Word(m.Role)
		if role == "" {
			role = "user"
		}
		prompt = append(prompt, store.Message{Role: role, Text: withToolCalls(m.Text, m.ToolCalls), Images: len(m.Images)})
	}
	return prompt
}

func withToolCalls(text string, calls []*sdk.ToolCall) string {
	for _, call := range calls {
		text = strings.TrimLeft(text+"\n"+call.Name+" "+call.Arguments, "\n")
	}
	return text
}

// sleep reports whether it slept for the whole time.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
