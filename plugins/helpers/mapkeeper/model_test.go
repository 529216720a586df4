package mapkeeper

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

func (r *rig) help(t *testing.T, answer *sdk.Answer) (*sdk.HelpResponse, error) {
	t.Helper()
	file, err := os.ReadFile("../../../playbooks/prompts/map_keeper.md")
	if err != nil {
		t.Fatal(err)
	}
	defer r.keep()
	return r.keeper.Help(t.Context(), &sdk.HelpRequest{Run: r.run, HasModel: true, Prompt: string(file), Answer: answer})
}

func TestAModelDescribesNewPlacesAndNamesTheUntitled(t *testing.T) {
	r := newRig(t, build("Yard|Grass grows here.|north 1", "|You stand on sand. Waves break."))
	yard, beach := r.walk(), r.walk("north")
	resp, err := r.help(t, nil)
	if err != nil || len(resp.Question.GetMessages()) != 1 || !strings.Contains(resp.Question.Messages[0].Text, "Waves break.") {
		t.Fatalf("got %v, %v; want one question about the places", resp, err)
	}

	// The answer may reach a keeper that didn't ask.
	r.restart()
	resp, err = r.help(t, &sdk.Answer{Text: fmt.Sprintf("<think>Hm.</think>```json\n"+`{"places": [
		{"id": %q, "name": "Lawn", "summary": "A grassy\nyard."},
		{"id": %q, "name": "Yard", "summary": "A beach."},
		{"id": "p99", "name": "Atlantis", "summary": "Made up."}]}`+"\n```", yard, beach)})
	if err != nil || resp.Question != nil {
		t.Fatalf("got %v, %v; want a result", resp, err)
	}
	r.wantNames("Yard", "Yard 2")
	if got := r.root.Map.Place(yard).Summary; got != "A grassy yard." {
		t.Errorf("the summary is %q", got)
	}

	r.start(false)
	r.walk("north")
	if resp, err := r.help(t, nil); err != nil || resp.Question != nil {
		t.Errorf("a run with no new place got %v, %v", resp, err)
	}
}

func TestAnUnusableAnswerIsAnError(t *testing.T) {
	for _, reply := range []string{"", "I can't help.", "{}", `{"places": [{"id": "p1"`, `{"places": [{"id": "p7", "summary": "x"}]}`, `{"places": [{"id": "p1", "summary": " "}]}`} {
		if resp, err := newRig(t, house()).help(t, &sdk.Answer{Text: reply}); err == nil {
			t.Errorf("%q gave %v", reply, resp)
		}
	}
}

func TestTheQuestionIsBounded(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	w := generate(random, 200, false)
	for _, room := range w {
		room.description += strings.Repeat(" And so on.", 1000)
	}
	r := newRig(t, w)
	for range 3000 {
		r.walk(bearings[random.IntN(len(bearings))])
	}
	resp, err := r.help(t, nil)
	if err != nil {
		t.Fatal(err)
	}
	text := resp.Question.Messages[0].Text
	if asked := strings.Count(text, "id: "); asked != mostAsked || len(text) > 10_000 {
		t.Errorf("%d of %d places were asked about, in %d bytes", asked, r.root.Map.Len(), len(text))
	}
}
