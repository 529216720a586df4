package goals

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/plugins/sdk"
)

// nights reads lists into progress that is stored between them.
type nights struct {
	*testing.T
	*Progress
	lost map[string]string
	runs uint32
}

func (n *nights) read(whole *sdk.Goal, parts ...*sdk.Goal) string {
	n.Helper()
	data, _ := json.Marshal(n.Progress)
	n.Progress = &Progress{}
	if err := json.Unmarshal(data, n.Progress); err != nil {
		n.Fatal(err)
	}
	n.Audit(n.lost)
	if err := n.Read(whole, parts, len(parts) == 0); err != nil {
		n.Fatal(err)
	}
	var statuses []string
	for _, t := range n.Tasks {
		statuses = append(statuses, t.Status)
	}
	return strings.Join(statuses, " ")
}

// pass lands every ready task, at commit1, commit2 and so on.
func (n *nights) pass() {
	for _, t := range n.Ready(len(n.Tasks)) {
		n.runs++
		t.Begin(n.runs)
		t.Judge(Conclusion{}, nil)
		n.Settle(t, &sdk.SettleResponse{Landed: true, Where: fmt.Sprint("commit", n.runs)}, 3)
	}
}

func (n *nights) want(got, want string) {
	n.Helper()
	if got != want {
		n.Errorf("got %q, want %q", got, want)
	}
}

func readme(edit func(*sdk.Goal)) *sdk.Goal {
	g := &sdk.Goal{Id: "2", Title: "Update README", Description: "Say how to install it.", Criteria: []*sdk.Criterion{
		{Id: "gate", Text: "green", Proof: sdk.ByCheck, EveryChunk: true}, {Id: "a", Text: "names apt"}, {Id: "b", Text: "names brew"},
	}}
	if edit != nil {
		edit(g)
	}
	return g
}

func TestAPassHoldsForWhatWasAskedAndNothingElse(t *testing.T) {
	for name, c := range map[string]struct {
		edit func(*sdk.Goal)
		want string
	}{
		"another gate":        {func(g *sdk.Goal) { g.Criteria[0].Text, g.Details = "greener", "{}" }, Passed},
		"renumbered":          {func(g *sdk.Goal) { g.Id = "3" }, Passed},
		"wrapped":             {func(g *sdk.Goal) { g.Description = "Say how\n  to install it." }, Passed},
		"criteria reordered":  {func(g *sdk.Goal) { g.Criteria[1], g.Criteria[2] = g.Criteria[2], g.Criteria[1] }, Passed},
		"made optional":       {func(g *sdk.Goal) { g.Optional = true }, Passed},
		"a criterion added":   {func(g *sdk.Goal) { g.Criteria = append(g.Criteria, &sdk.Criterion{Id: "c", Text: "names nix"}) }, Pending},
		"a criterion changed": {func(g *sdk.Goal) { g.Criteria[1].Text = "names dnf" }, Pending},
		"another description": {func(g *sdk.Goal) { g.Description = "Say how to remove it." }, Pending},
		"another title":       {func(g *sdk.Goal) { g.Title = "Update INSTALL" }, Pending},
		"a deliverable":       {func(g *sdk.Goal) { g.Deliverable = "INSTALL.md" }, Pending},
	} {
		t.Run(name, func(t *testing.T) {
			n := &nights{T: t}
			n.read(goal, readme(nil))
			n.pass()
			n.want(n.read(goal, readme(c.edit)), c.want)
			if c.want == Pending {
				n.want(strings.Join(n.Reopened(), ""), "2 had passed, and was reopened: its title, description or criteria have changed.")
				n.want(fmt.Sprint(n.Attempt(n.Tasks[0]).PreviousRun), "0")
				n.pass()
			}
			n.want(n.read(goal, readme(nil)), Passed)
			n.want(n.Tasks[0].Where+strings.Join(n.Reopened(), ""), "commit1")
		})
	}
}

func TestOnePassServesOneTask(t *testing.T) {
	n := &nights{T: t}
	n.read(goal, readme(nil))
	n.pass()
	n.want(n.read(goal, readme(func(g *sdk.Goal) { g.Id = "1" }), readme(nil)), "pending passed")
}

func TestLostWorkIsPendingUntilItReturns(t *testing.T) {
	n := &nights{T: t}
	n.read(goal, readme(nil))
	n.pass()
	n.lost = map[string]string{"commit1": "its commit is on no branch"}
	for range 2 {
		n.want(n.read(goal, readme(nil)), Pending)
		n.want(strings.Join(n.Reopened(), ""), "2 had passed, and was reopened: its commit is on no branch.")
		n.want(strings.Join(n.Landed(), " "), "commit1")
	}
	n.lost = nil
	n.want(n.read(goal, readme(nil)), Passed)
}

func TestAPlannedTaskIsReopenedToo(t *testing.T) {
	n := &nights{T: t}
	n.read(readme(nil))
	if err := n.Plan([]*sdk.Goal{{Id: "chunk", Title: "All of it"}}); err != nil {
		t.Fatal(err)
	}
	n.pass()
	n.want(n.read(readme(nil)), Passed)

	n.lost = map[string]string{"commit1": "it was reverted"}
	n.read(readme(nil))
	if err := n.Plan(nil); err != nil {
		t.Fatal(err)
	}
	n.want(strings.Join(n.Outstanding(), ""), "chunk is pending")
	n.pass()

	n.want(n.read(readme(func(g *sdk.Goal) { g.Description += " And how to remove it." })), "")
	n.want(strings.Join(n.Reopened(), ""), "The task is planned afresh: its title, description or criteria have changed.")
}

func TestAPassStoredWithNoDigestIsHeldToTheGoalThatItPassedWith(t *testing.T) {
	const stored = `{"tasks": [{"id": "2", "status": "passed", "where": "0123456789", "goal": {"id": "2", "title": "Update README",
		"description": "Say how to install it.\n\nThe task list marks this task as done, but nothing proves that.",
		"criteria": [{"id": "old gate", "proof": "PROOF_CHECK", "every_chunk": true}, {"id": "a", "text": "names apt"}, {"id": "b", "text": "names brew"}]}}]}`
	for want, g := range map[string]*sdk.Goal{Passed: readme(nil), Pending: readme(func(g *sdk.Goal) { g.Criteria[1].Text = "names dnf" })} {
		n := &nights{T: t}
		if err := json.Unmarshal([]byte(stored), &n.Progress); err != nil {
			t.Fatal(err)
		}
		n.want(strings.Join(n.Landed(), ""), "0123456789")
		n.want(n.read(goal, g)+" "+n.read(goal, g), want+" "+want)
	}
}

func TestWorkHoldsThePushAfterItsTaskHasLeftTheList(t *testing.T) {
	first, second := &sdk.Goal{Id: "1", Title: "Add CI"}, &sdk.Goal{Id: "2", Title: "Fix it"}
	for name, c := range map[string]struct {
		planned bool
		next    []*sdk.Goal
		id      string
	}{
		"its line is deleted":   {false, []*sdk.Goal{second}, "1"},
		"another has its id":    {false, []*sdk.Goal{{Id: "1", Title: second.Title}}, "1-commit1"},
		"another task in words": {true, nil, "1-commit1"},
	} {
		t.Run(name, func(t *testing.T) {
			n := &nights{T: t, Progress: &Progress{}}
			if c.planned {
				n.read(&sdk.Goal{Id: "whole", Title: "Yesterday's"})
				n.want(fmt.Sprint(n.Plan([]*sdk.Goal{first})), "<nil>")
			} else {
				n.read(goal, first, second)
			}
			n.pass()
			n.Tasks[0].Status = Unproven
			for range 2 {
				n.read(goal, c.next...)
				if eye := n.ForReview(); !n.Withholds() || len(eye) != 1 || eye[0].ID != c.id {
					t.Fatalf("withheld: %t, for review: %v", n.Withholds(), eye)
				}
			}
			n.want(fmt.Sprint(n.Allows(store.Order{Kind: store.Accept, Task: c.id})), "<nil>")
			if n.Allows(store.Order{Kind: store.Reopen, Task: c.id}) == nil {
				t.Error("it can be reopened, though no build would do it")
			}
			n.Accept(n.ForReview()[0])
			n.want(fmt.Sprint(n.Withholds(), n.ForReview()), "false []")
		})
	}
}

func TestWorkThatIsLostOrDoneAgainHoldsNoPush(t *testing.T) {
	for _, lost := range []map[string]string{nil, {"commit1": "it was reverted"}} {
		n := &nights{T: t, Progress: &Progress{}}
		n.read(goal, readme(nil))
		n.pass()
		n.Tasks[0].Status = Unproven
		n.read(goal, &sdk.Goal{Id: "other", Title: "Other"})
		n.lost = lost
		if lost != nil {
			n.read(goal, &sdk.Goal{Id: "other", Title: "Other"})
		} else {
			n.read(goal, readme(func(g *sdk.Goal) { g.Description = "Say more." }))
		}
		n.pass()
		n.want(fmt.Sprint(n.Withholds(), n.ForReview()), "false []")
	}
}
