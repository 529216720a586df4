package toolbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/cairn/cairn/explorer/internal/play"
	"github.com/cairn/cairn/explorer/internal/view/mapview"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/internal/waypoint"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	longestAction = 8 << 10
	// expects parts an action from what is expected of it.
	expects = "=>"
)

type actInput struct {
	Actions []plannedAction `json:"actions" jsonschema:"Each is a line such as \"open door\", or \"open door => opens\" to expect those words in the reply or in the place's name, or \"open door =>\" to expect only that it isn't refused. \"wait *5\" repeats it, and \"wait *20 => bell\" repeats it until those words come"`
	StopOn  []string        `json:"stop_on,omitempty" jsonschema:"Stop after any reply that has these words"`
	Brief   bool            `json:"brief,omitempty" jsonschema:"Give only the last reply, those that score or tell something new, and the first refusals"`
	Why     string          `json:"why,omitempty" jsonschema:"Your reason, in a short sentence, for whoever watches the replay"`
}

// plannedAction is an action with what is expected of it.
type plannedAction struct {
	Action string `json:"action"`
	Words  string `json:"expect,omitempty"`
	Place  string `json:"place,omitempty"`
	Score  *int64 `json:"score,omitempty"`
	Times  *int   `json:"times,omitempty"`
	Works  bool   `json:"works,omitempty"`
	// literal says that it came as an object, whose action is the world's whatever it says.
	literal bool
}

func (p plannedAction) expects() bool {
	return p.Words != "" || p.Place != "" || p.Score != nil || p.Works
}

func (p plannedAction) times() int {
	if p.Times == nil {
		return 1
	}
	return *p.Times
}

// repeated parts an action from how often to take it.
var repeated = regexp.MustCompile(`^(.+?) \*(\d{1,9}) *$`)

func plannedActionsSchema() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "array", Items: &jsonschema.Schema{AnyOf: []*jsonschema.Schema{
		{Type: "string"},
		{Type: "object", Required: []string{"action"}, Properties: map[string]*jsonschema.Schema{
			"action": {Type: "string"},
			"expect": {Type: "string", Description: "Words in the reply"},
			"place":  {Type: "string", Description: "The place afterwards"},
			"score":  {Type: "integer", Description: "The score afterwards"},
			"works":  {Type: "boolean", Description: "Expect that it isn't refused"},
			"times":  {Type: "integer", Description: "Repeat it so often, or until what is expected"},
		}},
	}}}
}

// UnmarshalJSON takes a line or an object.
func (p *plannedAction) UnmarshalJSON(data []byte) error {
	var line string
	if json.Unmarshal(data, &line) != nil {
		type fields plannedAction
		p.literal = true
		return decode(data, (*fields)(p))
	}
	p.Action = line
	if i := strings.LastIndex(line, " "+expects); i >= 0 && !strings.HasSuffix(strings.TrimSpace(line), "}") {
		p.Action, p.Words = line[:i], strings.TrimSpace(line[i+1+len(expects):])
		p.Works = p.Words == ""
	}
	if found := repeated.FindStringSubmatch(p.Action); found != nil {
		times, _ := strconv.Atoi(found[2]) // The pattern lets only a number through.
		p.Action, p.Times = found[1], &times
	}
	return nil
}

// takenTurn is an action and what came back, for a program.
type takenTurn struct {
	Turn   uint32   `json:"turn"`
	Action string   `json:"action"`
	Text   string   `json:"text"`
	Reward *float64 `json:"reward,omitempty"`
}

type actReply struct {
	standing
	Turns []takenTurn `json:"turns"`
	// Stopped is empty, or says why not all was done.
	Stopped string `json:"stopped"`
}

func act(c *call, in actInput) (*actReply, error) {
	b := c.box
	actions, err := b.parseActions(in.Actions)
	if err != nil {
		return nil, err
	}
	b.because(in.Why)
	a := &acting{call: c, brief: in.Brief, reply: &actReply{Turns: []takenTurn{}}}
	a.stopOn = slices.DeleteFunc(in.StopOn, func(words string) bool { return display.OneLine(words) == "" })
	// lastWords are those of a life that is over, if this call begins the next.
	var lastWords string
	if b.run == nil && b.latest != nil {
		lastWords = b.exchange().text()
	}
	if err := c.open(b.nextMoment(in.Actions) == 0); err != nil {
		return nil, err
	}
	from, begun, known := b.now.place, 0, b.world().Len()
	if b.witnessed > c.witnessed && !b.run.Record.CarriedOn {
		a.reply.Stopped = "the life that these actions were meant for had ended"
	}
	for i := 0; i < len(actions) && a.reply.Stopped == ""; i++ {
		before, line := len(a.reply.Turns), sdk.Line(actions[i])
		a.step(actions[i], in.Actions[i], slices.ContainsFunc(actions[:i], func(other *sdk.Action) bool { return sdk.Line(other) == line }))
		if len(a.reply.Turns) > before || a.reply.Stopped == "" {
			begun++
		}
		if i == 0 && len(a.reply.Turns) == 1 && a.reply.Stopped == "" && b.refused() && offers(lastWords, line) {
			a.reply.Stopped = fmt.Sprintf("%q answers the last life, and this is a new one", line)
		}
		c.progress(Progress{Done: i + 1, Total: len(actions)})
		// A replay leans on nothing that came before it, so one call can try several deadly things, and outlast a walk that fails.
		if skipped := b.nextMoment(in.Actions[i+1:]); skipped >= 0 && (a.died() || a.stranded) {
			i += skipped
			a.revive(in.Actions[:i+1], begun)
			begun = i + 1
		}
	}
	c.tellTurns(len(a.told), a.word)
	if found := b.world().Len() - known; in.Brief && found > 1 && b.kit.has("map") && !b.onOpenGround() && !b.onBoard() {
		c.say("It came to %d new places, whose words `map` with `unread` gives.", found)
	}
	c.tellStop(a.reply.Stopped)
	c.tellUnsent(in.Actions, begun)
	if b.env.Slots.Ground.FreeText && !in.Brief && !a.travelled {
		// The agent has read the replies from which this is only guessed.
		b.carried = b.standing().Carried
	}
	c.tellSurroundings(b.now.place != from)
	a.reply.standing = b.standing()
	return a.reply, nil
}

// offers reports whether a text ends in a question that has an action among its words.
func offers(text, action string) bool {
	lines := linesOf(strings.ToLower(text))
	if len(lines) == 0 || !strings.HasSuffix(lines[len(lines)-1], "?") {
		return false
	}
	return slices.Contains(strings.FieldsFunc(lines[len(lines)-1], func(r rune) bool { return !unicode.IsLetter(r) }), strings.ToLower(action))
}

// parseActions refuses them all if the domain would refuse one for its form.
func (b *Box) parseActions(planned []plannedAction) (actions []*sdk.Action, err error) {
	if len(planned) == 0 || len(planned) > sdk.MostSteps {
		return nil, fmt.Errorf("give 1 to %d actions, and not %d", sdk.MostSteps, len(planned))
	}
	total := 0
	for i, p := range planned {
		line := strings.TrimSpace(p.Action)
		action, err := play.ParseAction(b.env.Slots.Ground, line)
		total += p.times()
		if name, asked := b.goStep(p); asked && err != nil {
			err = nil
			// An earlier action may bring the place into view.
			if i == 0 {
				_, _, err = b.destination(name)
			}
		}
		switch {
		case p.times() < 1 || p.times() > sdk.MostSteps || total > sdk.MostSteps:
			err = fmt.Errorf("give each 1 or more times, and %d in all at most", sdk.MostSteps)
		case waypoint.Is(line) && (b.world().Len() == 0 || mapview.OpenGround(b.world())):
			action, err = &sdk.Action{Name: line}, nil
		case p.Action == "":
			err = errors.New("it is empty; for a bare Enter, give a space")
		case len(p.Action) > longestAction:
			err = fmt.Errorf("it has %d bytes, and the most is %d", len(p.Action), longestAction)
		case action.Arguments == "" && strings.ContainsFunc(action.Name, unicode.IsControl):
			err = errors.New("it is more than a plain line; give each action apart")
		}
		if err != nil {
			return nil, fmt.Errorf("nothing was done, because of action %d (%.60q): %w", i+1, p.Action, err)
		}
		actions = append(actions, action)
	}
	return actions, nil
}

// miss says how the latest action differed from what was expected of it, or is empty.
func (b *Box) miss(p plannedAction) string {
	s, o := b.standing(), b.run.Latest().Observation
	words, boardMiss := b.boardMiss(p)
	switch {
	case b.latest.Actor == sdk.ByRoot:
		return fmt.Sprintf("%q was not sent%s", p.Action, b.howToInsist())
	case boardMiss != "":
		return boardMiss
	case o.Field.GetHit():
		return "you were hit"
	case o.Insists && (b.refused() || o.Text == b.prior.GetObservation().GetText()):
		return "the world takes nothing but an answer to its question"
	case p.Works && b.refused():
		return fmt.Sprintf("%q was refused, or did nothing", p.Action)
	case !has(b.latest.Observation.Text, words) && (b.refused() || !has(s.Place, words)):
		return fmt.Sprintf("the reply to %q doesn't have %q", p.Action, words)
	case p.Place != "" && !strings.EqualFold(p.Place, s.Place) && !strings.EqualFold(p.Place, o.Scene.GetTitle()):
		return fmt.Sprintf("after %q the place is %q, and not %q", p.Action, s.Place, p.Place)
	case p.Score != nil && *p.Score != o.GetScore():
		return fmt.Sprintf("after %q the score is %d, and not %d", p.Action, o.GetScore(), *p.Score)
	}
	return ""
}

func has(text, words string) bool {
	return strings.Contains(strings.ToLower(display.OneLine(text)), strings.ToLower(display.OneLine(words)))
}

func (b *Box) refused() bool { return b.exchange().last().Observation.Effect == sdk.EffectNone }

// howToInsist follows a refusal, if that was the loop guard's.
func (b *Box) howToInsist() string {
	if b.run.Briefing().Directive == "" {
		return ""
	}
	return "; to repeat it on purpose, add how often, as in `wait *5`"
}

func taken(t *sdk.Turn) takenTurn {
	return takenTurn{Turn: t.Number, Action: sdk.Line(t.Action), Text: t.Observation.Text, Reward: t.Observation.Reward}
}

// tellStop says why not all was done. The end of a run is left to its wrap-up.
func (c *call) tellStop(why string) {
	if run := c.box.run; why != "" && (run == nil || run.Ending() == nil) {
		c.tell(strings.Replace("Stopped: "+why+".", "?.", "?", 1))
	}
}

// tellUnsent says which actions were not begun.
func (c *call) tellUnsent(planned []plannedAction, begun int) {
	const mostNamed, longestNamed = 3, 60
	var lines []string
	for _, p := range planned[begun:] {
		lines = append(lines, display.Line(p.Action, longestNamed))
	}
	if len(lines) > 0 {
		c.say("Not sent, from action %d on: %s.", begun+1, display.Some(lines, mostNamed, ", "))
	}
}
