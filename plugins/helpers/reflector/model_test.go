package reflector_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cairn/cairn/playbooks"
	"github.com/cairn/cairn/plugins/sdk"
)

// consult asks for the question on a run, and hands back an answer.
func (s *session) consult(answer string, lines ...string) (*sdk.Question, string, error) {
	s.t.Helper()
	file, err := playbooks.Files.ReadFile("prompts/reflector.md")
	if err != nil {
		s.t.Fatal(err)
	}
	req := &sdk.HelpRequest{Run: s.live(lines...), HasModel: true, Prompt: string(file)}
	question := s.must(req).Question
	if question.GetSchema() == "" || len(s.sent) > 0 {
		s.t.Fatalf("asked %v, and sent %v", question, s.sent)
	}
	req.Answer = &sdk.Answer{Text: answer}
	resp, err := s.help(req)
	if resp.GetQuestion() != nil {
		s.t.Fatal("asked a second question")
	}
	return question, resp.GetSummary(), err
}

func TestAModelsLessonsMustCiteTurnsThatBearThemOut(t *testing.T) {
	s := newSession(t)
	s.Apply(sdk.Put(&sdk.Edge{From: s.place("Hall"), Action: &sdk.Action{Name: "up"}, State: sdk.Seen}))
	_, summary, err := s.consult("```json\n"+`{"lessons":[{"turn":1,"lesson":"Taking the gem scores 5."},{"turn":9,"lesson":"Take the gem."},
		{"turn":2,"lesson":"Dragons love music."},{"turn":2,"lesson":"Going down scores 5."}],"try":"Go up from the Hall."}`+"\n```", "take gem: changed +5", "down: died")
	if err != nil || summary != "Lessons: 1 new, 3 dropped for citing no turn that bears it out" {
		t.Errorf("got %q, %v", summary, err)
	}
	s.want("Taking the gem scores 5. [do 'take gem' at Hall]")
	if try := s.Notebook.Suggestion(); try.Place != "Hall" || try.Action.GetName() != "up" {
		t.Errorf("got %v", try)
	}
}

func TestALessonThatMissesByATurnIsFiledUnderTheRightOne(t *testing.T) {
	s := newSession(t)
	if _, _, err := s.consult(`{"lessons":[{"turn":1,"lesson":"At Den, 'pull rope' scores."}]}`, "east: >Den", "pull rope: changed +5"); err != nil {
		t.Fatal(err)
	}
	if l := s.Notebook.Lessons()[0]; l.Place != "Den" || l.Evidence[0].Turn != 2 {
		t.Errorf("got %v", l)
	}
}

func TestAModelConfirmsAndRetires(t *testing.T) {
	s := newSession(t)
	for _, c := range []struct {
		answer, line string
		want         sdk.Standing
	}{
		{`"lessons":[{"turn":1,"lesson":"The door won't open."}]`, "open door: none", sdk.LivedOnce},
		{`"lessons":[{"turn":1,"lesson":"It is no use to try that door."}],"wrong":[{"number":1,"turn":1}]`, "open door: none", sdk.Confirmed},
		{`"lessons":[{"turn":1,"lesson":"The door won't open!"}],"wrong":[{"number":7,"turn":1}]`, "push door: none", sdk.Confirmed},
		{`"lessons":[],"wrong":[{"number":1,"turn":1}]`, "open door: changed", sdk.Retired},
	} {
		if _, _, err := s.consult(`{"try":"x",`+c.answer+"}", c.line); err != nil {
			t.Fatal(err)
		}
		if all := s.Notebook.Lessons(); len(all) != 1 || all[0].Standing != c.want {
			t.Errorf("after %s: %v", c.answer, all)
		}
	}
}

func TestAnUnusableAnswerIsAnErrorAndRulesDoNotStandIn(t *testing.T) {
	s := newSession(t)
	for _, answer := range []string{"", "Well played!", "{}", `{"lessons":"many"}`, `{"lessons":[]}`, `{"lessons":[{"turn":1,"lesson":"Down"}]}`, `{"lessons":[{"turn":7,"lesson":"x"}]}`, `{"lessons":[{"turn":1,"lesson":"Go`} {
		if _, _, err := s.consult(answer, "down: died"); err == nil || len(s.sent) > 0 {
			t.Errorf("%q: got %v, and sent %v", answer, err, s.sent)
		}
	}
}

func TestTheQuestionAndTheNotebookAreBounded(t *testing.T) {
	s := newSession(t)
	var lines []string
	for i := range 3000 {
		lines = append(lines, fmt.Sprintf("pull lever%d: changed", i))
	}
	for i := range 20 {
		answer := fmt.Sprintf(`{"lessons":[{"turn":%d,"lesson":"lever%d %s"}]}`, i+1, i, strings.Repeat("moves ", 100))
		q, _, err := s.consult(answer, lines...)
		if size := len(q.Instructions) + len(q.Messages[0].Text); err != nil || size > 9000 {
			t.Fatalf("a question of %d bytes: %v", size, err)
		}
	}
	if n := len(s.Notebook.Lessons()); n != 6 {
		t.Errorf("one place has %d lessons", n)
	}
}
