package scorer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/playbooks"
	"github.com/cairn/cairn/plugins/helpers/scorer"
	"github.com/cairn/cairn/plugins/sdk"
)

// ground maps each run as a map keeper would, and scores it with a scorer started afresh.
type ground struct {
	*sdk.State
	runs uint32
}

func (g *ground) walk(score int64, outcome sdk.Outcome, places ...string) *sdk.Run {
	g.runs++
	run := &sdk.Run{Number: g.runs, Score: &score, Outcome: outcome}
	for i, id := range places {
		if g.Map.Place(id) == nil {
			g.Apply(sdk.Put(&sdk.Place{Id: id, Name: id, Spawn: i == 0, FirstSeen: &sdk.Citation{Run: g.runs}}))
		}
		if i > 0 {
			g.Apply(sdk.Put(&sdk.Edge{From: places[i-1], To: id, Action: &sdk.Action{Name: id}, State: sdk.Walked}))
		}
		run.Turns = append(run.Turns, &sdk.Turn{Number: uint32(i), Place: id})
	}
	if outcome == sdk.Died {
		run.Turns = append(run.Turns, &sdk.Turn{Number: uint32(len(places)), Place: places[0], Observation: &sdk.Observation{Outcome: sdk.Died}})
	}
	return run
}

func (g *ground) help(t *testing.T, req *sdk.HelpRequest) (*sdk.HelpResponse, error) {
	h := scorer.New()
	h.(sdk.Loader).Load(g.State)
	return h.Help(t.Context(), req)
}

func (g *ground) assess(t *testing.T, run *sdk.Run) *sdk.Assessment {
	t.Helper()
	resp, err := g.help(t, &sdk.HelpRequest{Run: run})
	if err != nil {
		t.Fatal(err)
	}
	return resp.Assessment
}

func TestRunsAreComparedWithThoseBefore(t *testing.T) {
	g := &ground{State: sdk.NewState()}
	for _, c := range []struct {
		score   int64
		outcome sdk.Outcome
		places  string
		want    string
	}{
		{5, sdk.Died, "A B C", "Got 2 steps from the spawn point, to C. Saw 3 places, 3 new (A, B, C). Scored 5. Died at C, for the first time."},
		{0, sdk.Limit, "A B A", "Got 1 step from the spawn point, to B: 1 short of the record. Saw 2 places, none new. Scored 0; the best is 5, in run 1."},
		{9, sdk.Died, "A B C D C", "Got 3 steps from the spawn point, to D: 2 beyond run 2, and 1 beyond the record. Saw 4 places, 1 new (D). Scored 9, a new best (it was 5). Died at C, as in run 1."},
		// The short cut shortens the earlier runs too.
		{9, sdk.Stuck, "A C D", "Got 2 steps from the spawn point, to D: level with the record. Saw 3 places, none new. Scored 9, level with the best."},
	} {
		a := g.assess(t, g.walk(c.score, c.outcome, strings.Fields(c.places)...))
		if a.Text != c.want || (a.BeyondRecord == nil) != (g.runs == 1) {
			t.Errorf("got  %v\nwant %s", a, c.want)
		}
	}
	g.Apply(sdk.Put(&sdk.Merge{Place: "C", Into: "B"}))
	if a := g.assess(t, g.walk(0, sdk.Died, "A", "B")); !slices.Equal(a.DiedHereBefore, []uint32{1, 3}) {
		t.Errorf("after a merge: %v", a)
	}
}

func TestADeathOnAWayIsToldSoAndNoListIsCutSilently(t *testing.T) {
	g := &ground{State: sdk.NewState()}
	var text string
	for range 7 {
		run := g.walk(0, sdk.Died, "A", "B")
		run.Turns[2].Observation.Way = &sdk.Way{Bearing: "down"}
		text = g.assess(t, run).Text
	}
	if !strings.HasSuffix(text, "Died going down from B; the latest deaths there were in runs 2, 3, 4, 5 and 6.") {
		t.Error(text)
	}
}

func TestHistoryIsBounded(t *testing.T) {
	g := &ground{State: sdk.NewState()}
	for i := range 600 {
		g.assess(t, g.walk(0, sdk.Died, "A", fmt.Sprint("pit", i%2*i)))
	}
	for key, value := range g.Memory.Under("") {
		if key != "history" || len(value) > 4000 {
			t.Errorf("%s holds %d bytes", key, len(value))
		}
	}
}

func TestARunWithNoTurns(t *testing.T) {
	g := &ground{State: sdk.NewState()}
	if a := g.assess(t, &sdk.Run{Number: 1, Outcome: sdk.Fault}); !strings.Contains(a.Text, "unknown") {
		t.Errorf("got %v", a)
	}
}

func TestModelForm(t *testing.T) {
	file, err := playbooks.Files.ReadFile("prompts/scorer.md")
	if err != nil {
		t.Fatal(err)
	}
	g := &ground{State: sdk.NewState()}
	req := &sdk.HelpRequest{Run: g.walk(5, sdk.Died, "A", "B"), HasModel: true, Prompt: string(file)}
	resp, err := g.help(t, req)
	if err != nil || !strings.Contains(resp.Question.Messages[0].Text, "Scored 5.") {
		t.Fatalf("got %v, %v", resp, err)
	}
	for _, text := range []string{"Good.", `{"view":""}`, `{"view":"json_object"}`, `{"view":"It scored 350."}`} {
		req.Answer = &sdk.Answer{Text: text}
		if resp, err := g.help(t, req); err == nil {
			t.Errorf("%q was taken: %v", text, resp)
		}
	}
	if edits := g.Unsent(); len(edits) > 0 {
		t.Errorf("history changed without a result: %v", edits)
	}
	req.Answer.Text = `{"view":"5 points, rashly won.","reach":99}`
	if resp, err = g.help(t, req); err != nil || resp.Assessment.Reach != 1 || !strings.HasSuffix(resp.Assessment.Text, "rashly won.") {
		t.Errorf("got %v, %v", resp, err)
	}
}

func TestAnUnfinishedEpisodeIsNoBest(t *testing.T) {
	helper := scorer.New()
	helper.(sdk.Loader).Load(sdk.NewState())
	for i, step := range []struct {
		score   int64
		partial bool
		want    string
	}{{-90, false, "Scored -90."}, {-3, true, "Stood at -3,"}, {-13, false, "a new best (it was -90)"}} {
		resp, err := helper.Help(t.Context(), &sdk.HelpRequest{Run: &sdk.Run{Number: uint32(i + 1), Score: &step.score, Partial: step.partial}})
		if err != nil || !strings.Contains(resp.Assessment.Text, step.want) {
			t.Errorf("got %v, %v; want %q", resp, err, step.want)
		}
	}
}
