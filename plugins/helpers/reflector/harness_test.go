package reflector_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/plugins/helpers/reflector"
	"github.com/cairn/cairn/plugins/sdk"
)

var reverses = map[string]string{"north": "south", "south": "north", "east": "west", "west": "east", "up": "down", "down": "up"}

// session stands in for the root and the map keeper.
type session struct {
	*sdk.State
	t      *testing.T
	helper sdk.Helper
	runs   uint32
	at     *sdk.Turn
	// sent is what the last wrap-up changed.
	sent []*sdk.Edit
	// settings are the slot's, as JSON.
	settings string
}

func newSession(t *testing.T) *session { return &session{State: sdk.NewState(), t: t} }

// live makes a run from the Hall out of lines such as "take gem: changed +5 +gem". After the
// colon: ">Place" moves there, "changed", "none" and "died" are what they say, "dark" and "lit"
// set the light, "=Words" is the reply, a signed number is points and a signed word a thing.
// "unsure" and "sure" are said of what is carried. A first line "..." carries on.
func (s *session) live(lines ...string) *sdk.Run {
	s.runs++
	run := &sdk.Run{Number: s.runs, Outcome: sdk.Limit, CarriedOn: len(lines) > 0 && lines[0] == "..."}
	if run.CarriedOn {
		lines = lines[1:]
	} else {
		s.at = &sdk.Turn{Place: s.place("Hall"), Observation: &sdk.Observation{Scene: &sdk.Scene{}, Score: new(int64(0))}}
	}
	run.Turns, run.Score = []*sdk.Turn{{Place: s.at.Place, Observation: s.at.Observation}}, new(s.at.Observation.GetScore())
	for i, line := range lines {
		action, cues, _ := strings.Cut(line, ":")
		turn := proto.CloneOf(s.at)
		turn.Number, turn.Actor, turn.Action = uint32(i+1), sdk.ByPlayer, &sdk.Action{Name: action}
		o := turn.Observation
		o.Text, o.Effect, o.Way = "Reply to "+action+".", sdk.EffectShown, nil
		for cue := range strings.FieldsSeq(cues) {
			s.cue(turn, strings.ReplaceAll(cue, "_", " "))
		}
		if back, ok := reverses[action]; ok {
			o.Way = &sdk.Way{Bearing: action, Reverse: &sdk.Action{Name: back}}
			s.draw(turn)
		}
		if o.Outcome != sdk.GoesOn {
			run.Outcome = o.Outcome
		}
		run.Turns, s.at, *run.Score = append(run.Turns, turn), turn, max(*run.Score, *o.Score)
	}
	return run
}

func (s *session) cue(turn *sdk.Turn, cue string) {
	o := turn.Observation
	points, err := strconv.ParseInt(cue, 10, 64)
	switch {
	case err == nil:
		*o.Score += points
	case cue[0] == '>':
		turn.Place, o.Effect = s.place(cue[1:]), sdk.EffectMoved
	case cue[0] == '=':
		o.Text = cue[1:]
	case cue[0] == '+':
		o.Carried = append(o.Carried, cue[1:])
	case cue[0] == '-':
		o.Carried = slices.DeleteFunc(o.Carried, func(thing string) bool { return thing == cue[1:] })
	case cue == "dark" || cue == "lit":
		o.Scene.Dark = cue == "dark"
		p := proto.CloneOf(s.Map.Place(turn.Place))
		p.Scenes = append(p.Scenes, o.Scene)
		s.Apply(sdk.Put(p))
	case cue == "unsure" || cue == "sure":
		o.CarriedUnsure = cue == "unsure"
	case cue == "died":
		o.Outcome = sdk.Died
	default:
		o.Effect = map[string]sdk.Effect{"changed": sdk.EffectChanged, "none": sdk.EffectNone}[cue]
	}
}

func (s *session) place(name string) string {
	if s.Map.Place(name) == nil {
		s.Apply(sdk.Put(&sdk.Place{Id: name, Name: name, Spawn: name == "Hall"}))
	}
	return name
}

func (s *session) draw(turn *sdk.Turn) {
	old, o := s.Map.Edge(s.at.Place, turn.Action), turn.Observation
	e := &sdk.Edge{From: s.at.Place, Action: turn.Action, State: sdk.Blocked, Reply: o.Text}
	if o.Effect == sdk.EffectMoved {
		e.State, e.To, e.Reply = sdk.Walked, turn.Place, old.GetReply()
	} else if old.GetState() == sdk.Walked {
		e.State, e.To = sdk.Walked, old.To
	}
	s.Apply(sdk.Put(e))
}

// help restarts the reflector for every run from the spawn point, so all must be in its memory.
func (s *session) help(req *sdk.HelpRequest) (*sdk.HelpResponse, error) {
	if s.helper == nil || !req.Run.CarriedOn && req.Answer == nil {
		s.helper = reflector.New()
		if err := s.helper.(sdk.Configurer).Configure(sdk.Setup{Settings: &sdk.Settings{Json: s.settings}}); err != nil {
			return nil, err
		}
		s.helper.(sdk.Loader).Load(s.State)
	}
	resp, err := s.helper.Help(s.t.Context(), req)
	s.sent = s.Unsent()
	return resp, err
}

func (s *session) must(req *sdk.HelpRequest) *sdk.HelpResponse {
	s.t.Helper()
	resp, err := s.help(req)
	if err != nil {
		s.t.Fatal(err)
	}
	return resp
}

func (s *session) run(lines ...string) {
	s.t.Helper()
	s.must(&sdk.HelpRequest{Run: s.live(lines...)})
}

// want checks the lessons in force, each followed by its advice.
func (s *session) want(lessons ...string) {
	s.t.Helper()
	var got []string
	for _, l := range s.Notebook.Lessons() {
		if len(l.Evidence) == 0 || len(l.Evidence) > 3 {
			s.t.Errorf("the evidence of %v", l)
		}
		if l.Standing != sdk.Retired {
			got = append(got, l.Text+advice(l))
		}
	}
	if diff := cmp.Diff(lessons, got); diff != "" {
		s.t.Errorf("after run %d (-want +got):\n%s", s.runs, diff)
	}
}

func advice(l *sdk.Lesson) string {
	if l.Advice == nil {
		return ""
	}
	parts := []string{"do"}
	if l.Advice.Avoid {
		parts[0] = "avoid"
	}
	for _, a := range l.Advice.Actions {
		parts = append(parts, "'"+a.Name+"'")
	}
	if l.Place != "" {
		parts = append(parts, "at "+l.Place)
	}
	if l.Advice.InDark {
		parts = append(parts, "in the dark")
	}
	return " [" + strings.Join(parts, " ") + "]"
}
