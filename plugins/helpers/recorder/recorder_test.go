package recorder_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cairn/cairn/playbooks"
	"github.com/cairn/cairn/plugins/helpers/recorder"
	"github.com/cairn/cairn/plugins/sdk"
)

func add(run *sdk.Run, action, title string, score int64, effect sdk.Effect, carried ...string) *sdk.Turn {
	n := uint32(len(run.Turns))
	turn := &sdk.Turn{Number: n, ElapsedMs: uint64(n) * 10, Actor: sdk.ByPlayer, Action: &sdk.Action{Name: action}, Observation: &sdk.Observation{
		Text: "Reply.", Scene: &sdk.Scene{Title: title, Dark: title == ""}, Score: &score, Effect: effect, Carried: carried,
	}}
	run.Turns = append(run.Turns, turn)
	return turn
}

func eventful() *sdk.Run {
	run := &sdk.Run{Number: 1, Outcome: sdk.Died}
	add(run, "", "Hall", 0, sdk.EffectUnknown)
	add(run, "north", "Den", 0, sdk.EffectMoved).Coaching = []string{"go north"}
	add(run, "take gem", "Den", 0, sdk.EffectUnknown)
	add(run, "inventory", "Den", 5, sdk.EffectChanged, "gem").Actor = sdk.ByDomain
	add(run, "south", "Hall", 5, sdk.EffectMoved, "gem")
	for range 20 {
		add(run, "sing", "Hall", 5, sdk.EffectNone, "gem")
	}
	add(run, "down", "", 5, sdk.EffectMoved)
	add(run, "east", "Heaven", -5, sdk.EffectMoved).Observation.Outcome = sdk.Died
	return run
}

func observe(t *testing.T, h sdk.Helper, turns []*sdk.Turn) []*sdk.Note {
	t.Helper()
	resp, err := h.(sdk.Observer).Observe(t.Context(), &sdk.ObserveRequest{Run: 1, Turns: turns})
	if err != nil {
		t.Fatal(err)
	}
	return resp.Notes
}

func help(t *testing.T, h sdk.Helper, req *sdk.HelpRequest) *sdk.HelpResponse {
	t.Helper()
	resp, err := h.Help(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return resp
}

func TestNotesAreTheSameWhateverWasObserved(t *testing.T) {
	want := []string{
		"0 start Began at Hall.",
		"10 coaching The coach said: go north",
		"10 scene Came to Den by 'north'.",
		"20 score Score +5, to 5, after 'take gem' at Den.",
		"20 carried Has gem after 'take gem'.",
		"190 idle Nothing has changed at Hall for 15 actions, from turn 5 on.",
		"250 carried No longer has gem after 'down'.",
		"250 dark In the dark after 'down' at Hall.",
		"260 death Died in the dark after 'east': “Reply.”",
	}
	for name, batches := range map[string][][2]int{
		"all": {{0, 2}, {2, 27}}, "none": nil, "the start": {{0, 4}}, "the end": {{25, 27}}, "both ends": {{0, 2}, {25, 27}},
	} {
		run, h := eventful(), recorder.New()
		var notes []*sdk.Note
		for _, b := range batches {
			notes = append(notes, observe(t, h, run.Turns[b[0]:b[1]])...)
		}
		if name == "all" && len(notes) != len(want)-1 {
			t.Errorf("%d notes came while the run went on", len(notes))
		}
		notes = append(notes, help(t, h, &sdk.HelpRequest{Run: run}).Notes...)
		slices.SortStableFunc(notes, func(a, b *sdk.Note) int { return int(a.Turn) - int(b.Turn) })
		var got []string
		for _, n := range notes {
			got = append(got, fmt.Sprint(n.ElapsedMs, " ", n.Kind, " ", n.Text))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("having observed %s:\n%s", name, diff)
		}
	}
}

func long() *sdk.Run {
	run := &sdk.Run{Number: 1, Outcome: sdk.Limit}
	for i := range 5000 {
		add(run, "on", fmt.Sprint("Room ", i), int64(i/4999), sdk.EffectMoved, fmt.Sprint("thing ", i))
	}
	return run
}

func TestOneKindDoesNotCrowdOutAnother(t *testing.T) {
	notes := observe(t, recorder.New(), long().Turns)
	if len(notes) > 200 || notes[len(notes)-1].Kind != "score" {
		t.Errorf("%d notes, the last %v", len(notes), notes[len(notes)-1])
	}
}

func TestModelForm(t *testing.T) {
	file, err := playbooks.Files.ReadFile("prompts/recorder.md")
	if err != nil {
		t.Fatal(err)
	}
	h, req := recorder.New(), &sdk.HelpRequest{Run: long(), HasModel: true, Prompt: string(file)}
	req.Run.Turns[4999].Observation.Images = []*sdk.Image{{Data: []byte("the last frame")}}
	if m := help(t, h, req).Question.Messages[0]; len(m.Images) != 1 || !strings.Contains(m.Text, "picture 1]") {
		t.Errorf("the model is shown %d frames", len(m.Images))
	}
	if err := h.(sdk.Configurer).Configure(sdk.Setup{Settings: &sdk.Settings{Json: `{"form": "short"}`}}); err != nil {
		t.Fatal(err)
	}
	if q := help(t, h, req).Question; q.GetSchema() == "" || len(q.Instructions)+len(q.Messages[0].Text) > 8000 {
		t.Fatalf("the question is %v", q)
	}
	req.Run, req.Answer = eventful(), &sdk.Answer{Text: `{"notes":[{"turn":4,"text":"A draught."},{"turn":99,"text":"Made up."},{"text":"Untimed."}]}`}
	resp := help(t, h, req)
	remarks := slices.DeleteFunc(resp.Notes, func(n *sdk.Note) bool { return n.Kind != "remark" })
	if len(remarks) != 1 || remarks[0].ElapsedMs != 40 || !strings.Contains(resp.Summary, "dropped 2") {
		t.Errorf("got %v; %s", remarks, resp.Summary)
	}
	for _, req.Answer.Text = range []string{"", "Nice run!", "{}", `{"notes":[{"turn":99,"text":"Made up."}]}`} {
		if resp, err := h.Help(t.Context(), req); err == nil {
			t.Errorf("%q was taken: %v", req.Answer.Text, resp)
		}
	}
}

func TestEveryGainIsNotedOnce(t *testing.T) {
	run := &sdk.Run{Number: 1}
	add(run, "", "Hall", 0, sdk.EffectUnknown).Observation.Score = nil
	add(run, "ring", "Hall", 5, sdk.EffectChanged)
	add(run, "wait", "Hall", 0, sdk.EffectNone).Observation.Score = nil
	add(run, "score", "Hall", 5, sdk.EffectShown)
	add(run, "leap", "Hall", 7, sdk.EffectChanged).Observation.Outcome = sdk.Died
	var got []string
	for _, note := range observe(t, recorder.New(), run.Turns) {
		if note.Kind == "score" {
			got = append(got, note.Text)
		}
	}
	if diff := cmp.Diff([]string{"Score +5, to 5, after 'ring' at Hall.", "Score +2, to 7, after 'leap' at Hall."}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnUnsureLoadIsNotNoted(t *testing.T) {
	run := &sdk.Run{Number: 1}
	add(run, "", "Hall", 0, sdk.EffectUnknown)
	add(run, "take brass", "Hall", 0, sdk.EffectChanged, "brass").Observation.CarriedUnsure = true
	add(run, "inventory", "Hall", 0, sdk.EffectShown, "lamp")
	add(run, "drop lamp", "Hall", 0, sdk.EffectChanged)
	var got []string
	for _, n := range observe(t, recorder.New(), run.Turns) {
		got = append(got, n.Text)
	}
	if diff := cmp.Diff([]string{"Began at Hall.", "No longer has lamp after 'drop lamp'."}, got); diff != "" {
		t.Error(diff)
	}
}
