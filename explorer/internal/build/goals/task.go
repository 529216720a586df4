package goals

import (
	"time"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/cairn/cairn/plugins/sdk"
)

// How a task stands.
const (
	Pending = "pending"
	// Passed is for work that something which could have failed shows to be done.
	Passed = "passed"
	// Unproven is for work that is green and has landed, and that nothing shows to be done.
	Unproven = "unproven"
	// Unchanged is for a task whose own checks hold with no change.
	Unchanged = "unchanged"
	// Ticked is for one that the user's list says is done.
	Ticked = "ticked"
	// Held is for green work that is kept, and lands only on the user's word.
	Held    = "held"
	Skipped = "skipped"
	Blocked = "blocked"
)

// Task is one goal's standing.
type Task struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Status string `json:"status"`
	// Attempts counts those that were judged, and Tries those since the user last had it retried.
	Attempts int64 `json:"attempts"`
	Tries    int64 `json:"tries"`
	// Reason says why it hasn't passed, or how it did.
	Reason   string  `json:"reason,omitempty"`
	Criteria []Check `json:"criteria"`
	// Proof is what shows its work done, Doubts what speaks against that, and Notices what the user
	// should see before the work is sent on.
	Proof   []string `json:"proof,omitempty"`
	Doubts  []string `json:"doubts,omitempty"`
	Notices []string `json:"notices,omitempty"`
	// Inherited are the notices of an earlier pass, whose work is still there and was never accepted.
	Inherited []string `json:"inherited,omitempty"`
	// Accepted says that the user has seen its work, and passed it.
	Accepted bool `json:"accepted,omitempty"`
	// Files, Report and Where are of the latest attempt.
	Files  []string `json:"files_changed,omitempty"`
	Report string   `json:"report,omitempty"`
	Where  string   `json:"where,omitempty"`
	// Landed is when it passed, and Digest is of what it then asked for. With Where, that is the pass.
	Landed time.Time `json:"landed,omitzero"`
	Digest string    `json:"digest,omitempty"`
	// Reopened says why an earlier pass no longer holds.
	Reopened string `json:"reopened,omitempty"`
	// Disowned says that it was reopened, and that work of its is on the branch which the user hasn't passed.
	Disowned bool `json:"disowned,omitempty"`
	// Unlisted says that it left the list while its work held the push, which that work goes on doing.
	Unlisted bool `json:"unlisted,omitempty"`
	// Asked names the findings whose request the player has had.
	Asked []string `json:"asked,omitempty"`
	// Begun counts every attempt, and LastRun is the run of the latest that has been settled.
	Begun   uint32 `json:"begun"`
	LastRun uint32 `json:"last_run,omitempty"`
	// Rejected says that the evidence was against that attempt.
	Rejected bool `json:"rejected,omitempty"`
	// Open is the attempt that has begun and has not been settled.
	Open     *Open    `json:"open,omitempty"`
	Feedback string   `json:"feedback,omitempty"`
	Notes    []string `json:"notes,omitempty"`
	// Chunk says that the planner made it.
	Chunk bool       `json:"chunk,omitempty"`
	Goal  Definition `json:"goal"`
	// lost is the domain's word, at this reading, that the work of its pass is gone.
	lost string
}

// Built reports whether an attempt has finished the task, proven or not.
func (t *Task) Built() bool {
	return t.Status == Passed || t.Status == Unproven || t.Status == Unchanged
}

// Done reports whether nothing is left to attempt, so that tasks which need this one can begin.
func (t *Task) Done() bool { return t.Built() || t.Status == Ticked }

// NeedsEye reports whether the task waits for the user to look at it.
func (t *Task) NeedsEye() bool {
	return t.Status == Held || t.Status == Skipped || t.Status == Unproven || t.Done() && !t.Accepted && len(t.Doubts)+len(t.Notices) > 0
}

// withholds reports whether the task has landed work that must not be sent on yet.
func (t *Task) withholds() bool {
	return t.Status == Unproven && t.HasCommit() || t.Disowned || t.Unseen()
}

// HasCommit reports whether work of the task's has landed, as against a report or no change.
func (t *Task) HasCommit() bool { return t.Built() && t.Where != "" && !t.Goal.Research }

// Unseen reports whether it has landed work with notices, which the user has yet to accept.
func (t *Task) Unseen() bool {
	return !t.Accepted && (t.Done() && len(t.Notices) > 0 || len(t.Inherited) > 0)
}

// followTick trusts the list's tick. That of a reopened task may be Cairn's own, of the pass that is gone.
func (t *Task) followTick() {
	if !t.Goal.Ticked || t.Reopened != "" || t.Status == Passed || t.Status == Unchanged || t.Status == Ticked {
		return
	}
	if t.Status != Unproven {
		t.Proof, t.Doubts, t.Notices = nil, nil, nil
	}
	t.Status, t.Reason, t.Feedback = Ticked, "the list says that it is done", ""
}

// Check is a line of a checklist: a criterion and the evidence on it. It is met, unmet or unchecked.
type Check struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	Met  bool   `json:"met"`
	// Unchecked says that only a reviewer could have settled it, and there was none.
	Unchecked bool   `json:"unchecked,omitempty"`
	Evidence  string `json:"evidence,omitempty"`
}

// Definition is a goal that JSON can hold.
type Definition struct{ *sdk.Goal }

// MarshalJSON writes the goal as the contract spells it.
func (d Definition) MarshalJSON() ([]byte, error) {
	return protojson.MarshalOptions{UseProtoNames: true}.Marshal(d.Goal)
}

// UnmarshalJSON reads what MarshalJSON wrote, in this release or a later one.
func (d *Definition) UnmarshalJSON(data []byte) error {
	d.Goal = &sdk.Goal{}
	return protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(data, d.Goal)
}

func newTask(g *sdk.Goal) *Task {
	t := &Task{Status: Pending}
	t.define(g)
	return t
}

func (t *Task) define(g *sdk.Goal) {
	t.ID, t.Title, t.Goal, t.Criteria = g.Id, g.Title, Definition{g}, []Check{}
	for _, c := range g.Criteria {
		t.Criteria = append(t.Criteria, Check{ID: c.Id, Text: c.Text})
	}
}
