package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/plugins/sdk"
)

// standIns are plugins such as users write. Each is an executable of its own in a rig's home.
var standIns = map[string]func() any{
	"corridor": func() any { return &corridor{} },
	"workshop": func() any { return &workshop{} },
	"puppet":   func() any { return &puppet{} },
	"probe":    func() any { return &probe{} },
}

var _ = []any{sdk.Finisher(&corridor{}), sdk.Watcher(&corridor{}), sdk.Settler(&workshop{}), sdk.Player(&puppet{})}

const marker = "UNSEEN-7f3a"

// witness writes down all that its plugin is given, in a file of the working folder.
type witness struct {
	Log   string
	state *sdk.State
}

func (w *witness) note(text string) {
	if f, err := os.OpenFile(w.Log, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644); err == nil {
		_, _ = f.WriteString(text + "\n")
		_ = f.Close()
	}
}

func (w *witness) see(m proto.Message) {
	if w.Log != "" {
		data, _ := protojson.Marshal(m)
		w.note(string(data))
	}
}

func (w *witness) Load(state *sdk.State) {
	w.state = state
	w.note(fmt.Sprintf("pid %d loaded %d places; environment %q", os.Getpid(), state.Map.Len(), os.Environ()))
	for _, e := range state.Snapshot() {
		w.see(e)
	}
}

// once is true the first time that any process asks with this name.
func once(name string) bool { return os.Mkdir(name, 0o755) == nil }

// corridor is rooms in a row. Going east scores, jumping kills, and poking does nothing.
type corridor struct {
	witness
	World, Whisper string
	Live           bool
	Rate           float32
	at             int64
	alive          bool
}

func (c *corridor) Describe(_ context.Context, s *sdk.Settings) (*sdk.Ground, error) {
	err := sdk.DecodeSettings(s, c)
	return &sdk.Ground{
		About: "A corridor.", World: marker + c.World, Repeatable: true, FreeText: true, Live: c.Live, ActionsPerMinute: c.Rate,
		Actions: []*sdk.ActionSpec{{Name: "burn", Irreversible: true}},
	}, err
}

func (c *corridor) Start(_ context.Context, req *sdk.StartRequest) (*sdk.Reply, error) {
	carried := req.CarryOn && c.alive
	if c.alive = true; !carried {
		c.at = 0
	}
	reply := c.reply("You are here.", sdk.EffectShown)
	reply.CarriedOn = carried
	return reply, nil
}

func (c *corridor) Act(_ context.Context, a *sdk.Action) (*sdk.Reply, error) {
	c.note("act " + a.Name)
	switch {
	case a.Name == "east" && c.at < 9:
		c.at++
		return c.reply("You walk east.", sdk.EffectMoved), nil
	case a.Name == "west" && c.at > 0:
		c.at--
		return c.reply("You walk west.", sdk.EffectMoved), nil
	case a.Name == "jump":
		reply := c.reply("You fall.", sdk.EffectChanged)
		c.alive, reply.Observation.Outcome, reply.Observation.Reason = false, sdk.Died, "a fall"
		return reply, nil
	case a.Name == "crash":
		panic("the floor gave way")
	case a.Name == "doze":
		time.Sleep(20 * time.Millisecond)
		return c.reply(fmt.Sprint("It is ", time.Now()), sdk.EffectShown), nil
	case a.Name == "secret":
		return c.reply("The word is "+os.Getenv("DOOR_WORD"), sdk.EffectShown), nil
	case a.Name == "shout":
		return c.reply("\x1b]0;owned\x07\x1b[31mred\x1b[0m \xff", sdk.EffectShown), nil
	}
	return c.reply("Nothing happens.", sdk.EffectNone), nil
}

func (c *corridor) reply(text string, effect sdk.Effect) *sdk.Reply {
	o := &sdk.Observation{Text: text, Effect: effect, Score: new(c.at), Scene: &sdk.Scene{Title: fmt.Sprint("Room ", c.at), Description: "A bare room."}}
	for _, name := range []string{"east", "west", "jump", "poke"} {
		offer := &sdk.Offer{Action: &sdk.Action{Name: name}}
		if strings.HasSuffix(name, "st") {
			offer.Way = &sdk.Way{Bearing: name}
		}
		o.Offers = append(o.Offers, offer)
	}
	return &sdk.Reply{Observation: o, Unseen: &sdk.Unseen{Room: fmt.Sprint(marker, c.at)}}
}

func (c *corridor) Finish(_ context.Context, outcome sdk.Outcome) error {
	c.note("finish " + outcome.String())
	return nil
}

func (c *corridor) Watch(context.Context) (glimpses []*sdk.Glimpse, _ error) {
	if c.Whisper != "" {
		glimpses, c.Whisper = []*sdk.Glimpse{{Observation: &sdk.Observation{Text: c.Whisper}}}, ""
		c.note("whispered")
	}
	return glimpses, nil
}

// puppet plays its lines in order, from the top in every run and round again when they run out.
// A line is actions joined by commas, or "!" and something else to do.
type puppet struct {
	witness
	Lines []string
	next  int
}

func (p *puppet) Configure(s sdk.Setup) error { return sdk.DecodeSettings(s.Settings, p) }

func (p *puppet) Choose(_ context.Context, req *sdk.ChooseRequest) (*sdk.ChooseResponse, error) {
	if p.see(req); req.Opening != nil {
		p.next = 0
	}
	resp := &sdk.ChooseResponse{}
	if req.Over {
		return resp, nil
	}
	line := p.Lines[p.next%len(p.Lines)]
	p.next++
	word, rest, _ := strings.Cut(line, " ")
	switch word {
	case "!done", "!stuck", "!respawn":
		resp.Ending, resp.Respawn = &sdk.Ending{Outcome: sdk.Stuck}, word == "!respawn"
		if word == "!done" {
			resp.Ending.Outcome = sdk.Done
		}
	case "!nothing":
	case "!report":
		resp.Report = &sdk.Report{InputTokens: 10, Turns: []*sdk.Turn{{
			Action: &sdk.Action{Name: rest}, Observation: &sdk.Observation{Text: "it failed", Effect: sdk.EffectNone},
		}}}
	case "!await":
		if resp.Report = (&sdk.Report{}); !exists(rest) {
			p.next--
		}
	case "!hold":
		for !exists(rest) {
			time.Sleep(10 * time.Millisecond)
		}
		resp.Report = &sdk.Report{}
	default:
		for name := range strings.SplitSeq(line, ",") {
			resp.Steps = append(resp.Steps, &sdk.Step{Action: &sdk.Action{Name: name}})
		}
	}
	return resp, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// probe is a helper that does what its settings say.
type probe struct {
	witness
	Does, Briefing string
}

func (p *probe) Configure(s sdk.Setup) error { return sdk.DecodeSettings(s.Settings, p) }

func (p *probe) Observe(_ context.Context, req *sdk.ObserveRequest) (*sdk.ObserveResponse, error) {
	if p.see(req); p.Does == "fail to observe" {
		return nil, errors.New("its eyes are shut")
	}
	return &sdk.ObserveResponse{}, nil
}

func (p *probe) Help(_ context.Context, req *sdk.HelpRequest) (*sdk.HelpResponse, error) {
	p.see(req)
	lesson := func(id string, run, turn uint32) *sdk.Edit {
		return sdk.Put(&sdk.Lesson{Id: id, Text: "Lesson " + id, Evidence: []*sdk.Citation{{Run: run, Turn: turn}}})
	}
	resp := &sdk.HelpResponse{Summary: "probed", Briefing: p.Briefing}
	switch p.Does {
	case "fail":
		return nil, errors.New("out of ink")
	case "crash", "crash once":
		if p.Does == "crash" || once("crashed") {
			panic("the nib broke")
		}
	case "hang":
		select {}
	case "overreach":
		resp.Edits = []*sdk.Edit{lesson("true", 1, 1), lesson("invented", 1, 9999), sdk.Put(&sdk.Place{Id: "x", Name: "Atlantis"})}
	case "remember":
		p.state.Memory.Set("strokes", append(p.state.Memory.Get("strokes"), '|'))
		resp.Summary = string(p.state.Memory.Get("strokes"))
	case "count":
		n, _ := strconv.Atoi(string(p.state.Memory.Get("count")))
		resp.Summary = strconv.Itoa(n + 1)
		p.state.Memory.Set("count", []byte(resp.Summary))
	case "ask":
		if resp.Summary = req.Answer.GetText(); req.Answer == nil {
			resp.Edits = []*sdk.Edit{lesson("early", 1, 1)}
			resp.Question = &sdk.Question{Instructions: "Reflect.", Messages: []*sdk.Message{{Text: "Well?"}}}
		}
	case "reject", "accept":
		resp.Verdict = &sdk.Verdict{Marks: map[string]uint32{"complete": 10}}
		if p.Does == "reject" {
			resp.Verdict.Marks["complete"], resp.Verdict.Points = 4, []*sdk.Point{{File: "shelf.txt", Change: "sand it"}}
		}
	}
	return resp, nil
}

// workshop has tasks, whose gate passes after "fix" unless their id begins with "bad".
// Work lands in its log.
type workshop struct {
	corridor
	Tasks       string
	DieSettling bool
	fixed       bool
}

func (w *workshop) Describe(_ context.Context, s *sdk.Settings) (*sdk.Ground, error) {
	return &sdk.Ground{FreeText: true, Lanes: 4}, sdk.DecodeSettings(s, w)
}

// Goals reads lines of a task's id and those that it needs. With no file, the planner plans.
func (w *workshop) Goals(context.Context) (*sdk.GoalsResponse, error) {
	gate := []*sdk.Criterion{{Id: "gate", Text: "The gate is green", Proof: sdk.ByCheck, EveryChunk: true}}
	resp := &sdk.GoalsResponse{Whole: &sdk.Goal{Id: "all", Title: "Build the shelf", Criteria: gate}}
	text, _ := os.ReadFile(w.Tasks)
	for line := range strings.Lines(string(text)) {
		ids := strings.Fields(line)
		resp.Parts = append(resp.Parts, &sdk.Goal{Id: ids[0], Title: "Task " + ids[0], Needs: ids[1:], Criteria: gate})
	}
	return resp, nil
}

func (w *workshop) Start(ctx context.Context, req *sdk.StartRequest) (*sdk.Reply, error) {
	w.fixed = false
	w.note("start " + req.Attempt.Goal.Id)
	return w.corridor.Start(ctx, req)
}

func (w *workshop) Act(ctx context.Context, a *sdk.Action) (*sdk.Reply, error) {
	w.fixed = w.fixed || a.Name == "fix"
	return w.corridor.Act(ctx, a)
}

func (w *workshop) Check(_ context.Context, req *sdk.CheckRequest) (*sdk.CheckResponse, error) {
	f := &sdk.Finding{Name: "tests", Criterion: "gate", Passed: req.Landed || w.fixed && !strings.HasPrefix(req.Goal.Id, "bad")}
	if !f.Passed {
		f.Summary, f.Detail = "1 failed", "Traceback: the shelf wobbles"
	}
	return &sdk.CheckResponse{Findings: []*sdk.Finding{f}, Work: &sdk.Work{
		Diff: "--- a/shelf.txt\n+++ b/shelf.txt\n@@ -0,0 +1 @@\n+a level shelf\n", Files: []string{"shelf.txt"},
	}}, nil
}

func (w *workshop) Settle(_ context.Context, req *sdk.SettleRequest) (*sdk.SettleResponse, error) {
	if w.DieSettling {
		os.Exit(1)
	}
	id := req.Attempt.Goal.Id
	if !req.Land || id == "clash" {
		w.note("keep " + id)
		return &sdk.SettleResponse{Where: "kept/" + id, Reason: "it conflicts"}, nil
	}
	w.note("land " + id)
	return &sdk.SettleResponse{Landed: true}, nil
}
