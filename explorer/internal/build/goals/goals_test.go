package goals

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

var goal = &sdk.Goal{Id: "g", Criteria: []*sdk.Criterion{{Id: "gate", Text: "green", Proof: sdk.ByCheck, EveryChunk: true}, {Id: "prose", Text: "reads well"}}}

func TestOnlyEvidenceFromTheRightPartyPasses(t *testing.T) {
	found := func(criterion string, passed bool) *sdk.Finding {
		return &sdk.Finding{Name: criterion, Criterion: criterion, Passed: passed}
	}
	verdict := func(complete uint32, findings ...*sdk.Finding) *sdk.Verdict {
		return &sdk.Verdict{Marks: map[string]uint32{"complete": complete}, Findings: findings}
	}
	green := []*sdk.Finding{found("gate", true)}
	for want, e := range map[string]Evidence{
		"":                         {Checked: green, Verdict: verdict(7, found("prose", true))},
		"incomplete (6 out of 10":  {Checked: green, Verdict: verdict(6, found("prose", true))},
		"no verdict: it was down":  {Checked: green, NoVerdict: "it was down"},
		"no evidence for: green":   {Verdict: verdict(10, found("prose", true), found("gate", true))},
		"reads well: there is no":  {Checked: append(green, found("prose", true)), Verdict: verdict(10)},
		"green: failed":            {Checked: green, Verdict: verdict(10, found("prose", true), found("gate", false))},
		"guard: failed":            {Checked: append(green, &sdk.Finding{Name: "guard"}), Verdict: verdict(10, found("prose", true))},
		"the builder never rested": {Checked: green, Verdict: verdict(10, found("prose", true)), Unfinished: "the builder never rested"},
	} {
		if c := e.Conclude(goal, 7); c.Green() != (want == "") || !strings.Contains(c.Reason(), want) {
			t.Errorf("want %q, got passed=%v: %s", want, c.Green(), c.Reason())
		}
	}
}

func TestTheOutcomeOfGreenWork(t *testing.T) {
	rules := &sdk.Verdict{ByRules: true, Findings: []*sdk.Finding{{Criterion: "prose", Passed: true}}}
	reviewer := &sdk.Verdict{Marks: map[string]uint32{"complete": 8}, Findings: rules.Findings}
	veto := &sdk.Verdict{ByRules: true, Summary: "a stub", Points: []*sdk.Point{{Change: "Finish it."}}}
	for _, c := range []struct {
		weights   []sdk.Weight
		verdict   *sdk.Verdict
		unchanged bool
		want      string
	}{
		{[]sdk.Weight{sdk.Proves, sdk.Notice}, rules, false, Passed},
		{[]sdk.Weight{sdk.Proves}, rules, true, Unchanged},
		{[]sdk.Weight{sdk.Proves}, veto, false, ""},
		{[]sdk.Weight{sdk.Lacks}, rules, false, Unproven},
		{[]sdk.Weight{sdk.Lacks}, rules, true, Unproven},
		{[]sdk.Weight{sdk.Proves, sdk.Doubts}, rules, false, Unproven},
		{[]sdk.Weight{sdk.Proves, sdk.Holds}, rules, false, Held},
		{[]sdk.Weight{sdk.Lacks, sdk.Doubts, sdk.Holds}, reviewer, false, Passed},
		{[]sdk.Weight{sdk.Lacks}, reviewer, true, Unchanged},
	} {
		e := Evidence{Checked: []*sdk.Finding{{Criterion: "gate", Passed: true}}, Verdict: c.verdict, Work: &sdk.Work{Unchanged: c.unchanged}}
		for _, weight := range c.weights {
			e.Checked = append(e.Checked, &sdk.Finding{Passed: true, Weight: weight})
		}
		got := e.Conclude(goal, 7)
		if prose := got.Checklist[1]; got.Outcome != c.want || prose.Met == c.verdict.ByRules || prose.Unchecked != c.verdict.ByRules {
			t.Errorf("%+v gave %q, with %v", c, got.Outcome, prose)
		}
	}
}

func TestATickIsTrustedUnlessItIsOfAPassThatNoLongerHolds(t *testing.T) {
	n := &nights{T: t, Progress: &Progress{}}
	first := func(ticked bool) *sdk.Goal { return &sdk.Goal{Id: "a", Title: "First", Ticked: ticked} }
	second := func(ticked bool) *sdk.Goal {
		return &sdk.Goal{Id: "b", Title: "Second", Needs: []string{"a"}, Ticked: ticked}
	}
	n.want(n.read(goal, first(true), second(false)), "ticked pending")
	n.pass()
	n.want(n.read(goal, first(false), second(true)), "pending passed")
	n.lost = map[string]string{"commit1": "it was reverted"}
	for range 2 {
		n.want(n.read(goal, first(true), second(true)), "ticked pending")
	}
	n.Accept(n.Tasks[1])
	n.want(n.read(goal, first(true), second(true)), "ticked passed")
}

func TestAReopenedTaskStillWithholdsWhatWasNeverAccepted(t *testing.T) {
	n := &nights{T: t, Progress: &Progress{}}
	n.read(goal, &sdk.Goal{Id: "a", Title: "Add CI"})
	n.pass()
	n.Tasks[0].Notices = []string{"it changes a workflow"}
	n.want(n.read(goal, &sdk.Goal{Id: "a", Title: "Add CI, for two systems"}), "pending")
	withheld := []bool{n.Withholds()}
	n.pass()
	withheld = append(withheld, n.Withholds())
	n.Accept(n.Tasks[0])
	n.want(fmt.Sprint(withheld, n.Withholds()), "[true true] false")
}

func TestListsThatCanNeverBeFinishedAreRefused(t *testing.T) {
	for want, list := range map[string][]*sdk.Goal{
		"no id of its own": {{Id: "a"}, {Id: "a"}},
		"none such":        {{Id: "a", Needs: []string{"z"}}},
		"circle":           {{Id: "a", Needs: []string{"b"}}, {Id: "b", Needs: []string{"a"}}},
	} {
		if err := new(Progress).Read(goal, list, false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestAPlannerCanNeitherDropChecksNorAddThem(t *testing.T) {
	b := &Progress{}
	if err := b.Read(goal, nil, true); err != nil {
		t.Fatal(err)
	}
	chunk := &sdk.Goal{Id: "c", Details: `{"allow": "all"}`, Criteria: []*sdk.Criterion{{Id: "gate", Text: "mine"}, {Id: "easy", Proof: sdk.ByScore}}}
	if err := b.Plan([]*sdk.Goal{chunk}); err != nil {
		t.Fatal(err)
	}
	g := b.Tasks[0].Goal
	if len(g.Criteria) != 2 || g.Criteria[0].Proof != sdk.ByCheck || g.Criteria[1].Id == "gate" || g.Details != "" {
		t.Errorf("the chunk is %v", g)
	}
}

func TestAReviewersReservationReachesTheUserWhereNothingElseShowsTheWorkDone(t *testing.T) {
	for _, c := range []struct {
		weight sdk.Weight
		mark   uint32
		want   bool
	}{{sdk.Lacks, 8, true}, {sdk.Lacks, 9, false}, {sdk.Proves, 8, false}} {
		e := Evidence{Checked: []*sdk.Finding{{Criterion: "gate", Passed: true, Weight: c.weight}}, Verdict: &sdk.Verdict{
			Marks: map[string]uint32{"complete": c.mark}, Summary: "Not reproduced.", Findings: []*sdk.Finding{{Criterion: "prose", Passed: true}},
		}}
		got := e.Conclude(goal, 7)
		if got.Outcome != Passed || strings.Contains(strings.Join(got.doubts, ""), "Not reproduced") != c.want {
			t.Errorf("%+v gave %s, with the doubts %q", c, got.Outcome, got.doubts)
		}
	}
}

func TestTheCompletionGateChecksAgainWhatLandedWithItsCommandsGreen(t *testing.T) {
	task := func(id string, accepted, met bool) *Task {
		g := &sdk.Goal{Id: id, Research: id == "report", Criteria: []*sdk.Criterion{{Id: "command", Proof: sdk.ByCheck}, {Id: "prose"}}}
		return &Task{Status: Passed, Accepted: accepted, Goal: Definition{g}, Criteria: []Check{{ID: "command", Met: met}, {ID: "prose"}}}
	}
	p := &Progress{Tasks: []*Task{task("passed", false, true), task("seen", true, true), task("overruled", true, false), task("report", false, true)}}
	var ids []string
	for _, g := range p.BuiltGoals() {
		ids = append(ids, g.Id)
	}
	if got := strings.Join(ids, " "); got != "passed seen" {
		t.Errorf("it checks %q", got)
	}
}
