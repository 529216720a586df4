package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/internal/builder"
	"github.com/cairn/cairn/plugins/internal/prompt"
	"github.com/cairn/cairn/plugins/sdk"
)

// building is a run with a goal and a workspace. It is one conversation, in which the domain's
// actions are the model's tools.
type building struct {
	settings *settings
	brief    builder.Brief
	tools    []*sdk.Tool
	talk     conversation
	// reminded says that the model has once been asked again to call a tool.
	reminded bool
}

func builds(o *sdk.Opening) bool { return o.Attempt != nil && o.Workspace != nil }

func newBuilding(o *sdk.Opening, s *settings) *building {
	return &building{settings: s, brief: builder.Brief{Opening: o}, tools: toolsOf(o.Ground), talk: conversation{room: s.Window}}
}

func (b *building) choose(req *sdk.ChooseRequest) (*sdk.ChooseResponse, error) {
	if b.settings.Tools == nil && req.Opening == nil && req.Answer == nil {
		// The root couldn't use the reply, which had no call then either.
		b.probe(false)
		req.Turns = nil
	}
	b.hear(req)
	if req.Answer == nil {
		return b.ask()
	}
	calls, said := req.Answer.ToolCalls, prompt.Clean(req.Answer.Text)
	if b.settings.Tools == nil && !b.probe(len(calls) > 0) {
		return b.ask()
	}
	if len(calls) == 0 {
		call, why, err := callIn(req.Answer.Text)
		switch {
		case err == nil:
			calls, said = []*sdk.ToolCall{call}, why
		case *b.settings.Tools && said != "" && b.talk.calls > 0:
			// A model that is used to tools stops calling them when it has finished.
			b.talk.add(&exchange{said: said})
			return &sdk.ChooseResponse{Ending: &sdk.Ending{Outcome: sdk.Done, Reason: prompt.Clip(said, 200)}}, nil
		case *b.settings.Tools && said != "":
			b.talk.add(&exchange{said: said})
			return &sdk.ChooseResponse{Forfeit: "A reply changes no file. Do the work by calling the tools."}, nil
		default:
			b.talk.add(&exchange{said: cmp.Or(prompt.Clip(said, 200), "(nothing)")})
			return &sdk.ChooseResponse{Forfeit: err.Error()}, nil
		}
	}
	return b.carryOut(said, calls), nil
}

// probe learns from the first replies whether the model, and its server, have tool calls. It
// reports whether this reply can be used.
func (b *building) probe(called bool) bool {
	if called || b.reminded {
		b.settings.Tools = &called
	}
	b.reminded = true
	return called
}

func (b *building) hear(req *sdk.ChooseRequest) {
	if b.brief.Briefing == nil {
		// Later briefings would change the head of the conversation, which a server has cached.
		b.brief.Briefing, req.Coaching = req.Briefing, nil
	}
	for first := range sdk.Groups(req.Turns) {
		if first.Number == 0 {
			b.brief.First = first.Observation.GetText()
		} else {
			b.talk.answer(first)
		}
	}
	for _, line := range req.Coaching {
		b.talk.remark(userSays + line)
	}
}

func (b *building) ask() (*sdk.ChooseResponse, error) {
	native := b.settings.Tools == nil || *b.settings.Tools
	b.brief.Tools = howToCall(b.tools, native)
	question, err := b.brief.Question()
	if err != nil {
		return nil, err
	}
	question.Messages = b.talk.messages(question.Messages[0], native)
	if b.settings.Tools == nil && b.reminded {
		question.Messages[len(question.Messages)-1].Text += "\n\nReply with a tool call."
	}
	if native {
		question.Tools = b.tools
	} else {
		question.Schema = callSchema(b.tools)
	}
	return &sdk.ChooseResponse{Question: question}, nil
}

// carryOut turns calls into steps or an ending. A call that is neither is answered at once.
func (b *building) carryOut(said string, calls []*sdk.ToolCall) *sdk.ChooseResponse {
	e, resp := &exchange{said: said}, &sdk.ChooseResponse{}
	var refusals []string
	for _, c := range calls[:min(len(calls), mostSteps)] {
		action, err := b.actionOf(c)
		u := &use{id: c.Id, action: action}
		outcome, ends := toolEndings[action.Name]
		switch {
		case err != nil:
			u.result = err.Error()
		case ends && len(calls) > 1:
			u.result = fmt.Sprintf("call %s by itself, once you have seen how the other calls went", action.Name)
		case ends:
			resp.Ending = &sdk.Ending{Outcome: outcome, Reason: prompt.Clip(reasonIn(action), 200)}
		default:
			resp.Steps = append(resp.Steps, &sdk.Step{Action: action})
		}
		if u.result != "" {
			refusals = append(refusals, u.result)
		}
		e.uses = append(e.uses, u)
	}
	if len(refusals) == len(e.uses) {
		// The root's turn for the forfeit brings the answer.
		resp.Forfeit, e.uses[0].result = refusals[0], ""
	}
	b.talk.add(e)
	return resp
}

// actionOf gives an action even with an error, so that the call can be told again.
func (b *building) actionOf(c *sdk.ToolCall) (*sdk.Action, error) {
	i := slices.IndexFunc(b.tools, func(t *sdk.Tool) bool { return strings.EqualFold(t.Name, c.Name) })
	if i < 0 {
		names := make([]string, len(b.tools))
		for i, t := range b.tools {
			names[i] = t.Name
		}
		return &sdk.Action{Name: cmp.Or(c.Name, "unnamed")}, fmt.Errorf("there is no tool %q; there are %s", c.Name, prompt.And(names))
	}
	arguments, err := canonical([]byte(c.Arguments))
	if err != nil {
		err = fmt.Errorf("the arguments of %s are not a JSON object: %w", c.Name, err)
	}
	return &sdk.Action{Name: b.tools[i].Name, Arguments: arguments}, err
}
