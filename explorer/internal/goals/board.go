// Package goals keeps the account of a session's goals: which are ready, what each attempt came
// to, and what the evidence proves. It calls nothing; the root brings it the evidence.
package goals

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/plugins/sdk"
)

// How a task stands.
const (
	Pending = "pending"
	Passed  = "passed"
	Skipped = "skipped"
	Blocked = "blocked"
)

// Board is the goals and their progress. It is stored, and written out as the progress file.
type Board struct {
	Session uint32    `json:"session_id"`
	Started time.Time `json:"started"`
	Mode    string    `json:"mode"`
	Limits  Limits    `json:"limits"`
	// Status is "working", "waiting" at a checkpoint, or the session's stop reason.
	Status         string `json:"status"`
	Iteration      int64  `json:"iteration"`
	CallsThisHour  int    `json:"calls_this_hour"`
	FailuresInARow int    `json:"failures_in_a_row"`
	// Worked is the seconds spent in iterations on this whole, over all sessions.
	Worked float64 `json:"seconds_worked"`
	// Task is the whole in words, and Whole its standing. Goals that a playbook set have no whole.
	Task  string  `json:"task"`
	Whole *Task   `json:"whole,omitempty"`
	Tasks []*Task `json:"tasks"`
	// Former are passed tasks that the present list lacks. Should they return, they stay passed.
	Former []*Task `json:"former,omitempty"`
	// Planned says that the planner splits the whole, which came with no list.
	Planned  bool     `json:"planned"`
	Concerns []string `json:"concerns,omitempty"`
	Guidance []string `json:"guidance,omitempty"`
	// Unmet is what the completion gate last found wanting.
	Unmet   []string    `json:"unmet,omitempty"`
	Planner *store.Help `json:"planner,omitempty"`
	Judge   *store.Help `json:"judge,omitempty"`
	// Facts are the domain's, for the planner and the judge.
	Facts string `json:"facts,omitempty"`
}

// Limits are those in force. Zero is no limit.
type Limits struct {
	Iterations     int64   `json:"iterations"`
	Tries          int64   `json:"tries"`
	Parallel       int64   `json:"parallel"`
	PassMark       int64   `json:"pass_mark"`
	Interval       int64   `json:"hitl_interval"`
	Seconds        float64 `json:"seconds"`
	AtLeastSeconds float64 `json:"at_least_seconds"`
	Tokens         int64   `json:"tokens"`
	Cost           float64 `json:"cost"`
	CallsPerHour   int64   `json:"calls_per_hour"`
}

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
	// Files, Report and Where are of the latest attempt.
	Files  []string `json:"files_changed,omitempty"`
	Report string   `json:"report,omitempty"`
	Where  string   `json:"where,omitempty"`
	// Landed is when it passed.
	Landed time.Time `json:"landed,omitzero"`
	// Begun counts every attempt, and LastRun is the run of the latest that has been settled.
	Begun   uint32 `json:"begun"`
	LastRun uint32 `json:"last_run,omitempty"`
	// Open is the attempt that has begun and has not been settled.
	Open     *Open    `json:"open,omitempty"`
	Feedback string   `json:"feedback,omitempty"`
	Notes    []string `json:"notes,omitempty"`
	// Chunk says that the planner made it.
	Chunk bool       `json:"chunk,omitempty"`
	Goal  Definition `json:"goal"`
}

// Check is a line of a checklist: a criterion and the evidence on it.
type Check struct {
	ID       string `json:"id"`
	Text     string `json:"text"`
	Met      bool   `json:"met"`
	Evidence string `json:"evidence,omitempty"`
}

// Definition is a goal that JSON can hold.
type Definition struct{ *sdk.Goal }

// MarshalJSON writes the goal as the contract spells it.
func (d Definition) MarshalJSON() ([]byte, error) {
	return protojson.MarshalOptions{UseProtoNames: true}.Marshal(d.Goal)
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (d *Definition) UnmarshalJSON(data []byte) error {
	d.Goal = &sdk.Goal{}
	return protojson.Unmarshal(data, d.Goal)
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

// Find returns the task with an id, or nil.
func (b *Board) Find(id string) *Task {
	if i := slices.IndexFunc(b.Tasks, func(t *Task) bool { return t.ID == id }); i >= 0 {
		return b.Tasks[i]
	}
	return nil
}

// Read takes in the goals as they now stand written. Work that has passed stays passed, and a
// skipped task whose wording has changed gets its tries again. The whole may be nil.
func (b *Board) Read(whole *sdk.Goal, parts []*sdk.Goal, planned bool) error {
	if err := checkList(parts, func(string) bool { return false }); err != nil {
		return err
	}
	same := b.Whole != nil && whole != nil && b.Planned == planned && (!planned || sameWork(b.Whole.Goal.Goal, whole))
	tasks, known := []*Task{}, slices.Concat(b.Tasks, b.Former)
	for _, g := range parts {
		t := newTask(g)
		if i := slices.IndexFunc(known, func(t *Task) bool { return !t.Chunk && sameWork(t.Goal.Goal, g) }); i >= 0 {
			t = known[i]
			known = slices.Delete(known, i, i+1)
		}
		if t.Status != Passed && !proto.Equal(t.Goal.Goal, g) {
			t.define(g)
			t.Status, t.Tries = Pending, 0
		}
		tasks = append(tasks, t)
	}
	for _, t := range b.Tasks {
		if t.Chunk && same {
			if tasks = append(tasks, t); t.Status != Passed {
				t.define(chunkOf(whole, t.Goal.Goal))
			}
		}
	}
	b.Former = slices.DeleteFunc(known, func(t *Task) bool { return t.Chunk || t.Status != Passed })
	if !same {
		b.Worked, b.Guidance = 0, nil
	}
	b.Tasks, b.Planned, b.Whole, b.Task, b.Unmet = tasks, planned, nil, "", nil
	if whole != nil {
		b.Whole, b.Task = newTask(whole), strings.TrimSpace(whole.Title+"\n"+strings.TrimPrefix(whole.Description, whole.Title))
	}
	b.block()
	return nil
}

// sameWork tells an edited goal from another that has been given its id.
func sameWork(a, b *sdk.Goal) bool {
	return a.Id == b.Id && (a.Title == b.Title || a.Description == b.Description && a.Description != "")
}

// Plan replaces the chunks that have had no attempt with the planner's new ones.
func (b *Board) Plan(chunks []*sdk.Goal) error {
	kept := slices.DeleteFunc(slices.Clone(b.Tasks), func(t *Task) bool { return t.Chunk && t.Begun == 0 })
	known := func(id string) bool { return slices.ContainsFunc(kept, func(t *Task) bool { return t.ID == id }) }
	chunks = slices.DeleteFunc(slices.Clone(chunks), func(g *sdk.Goal) bool { return known(g.Id) })
	if err := checkList(chunks, known); err != nil {
		return err
	}
	for _, g := range chunks {
		t := newTask(chunkOf(b.Whole.Goal.Goal, g))
		t.Chunk, kept = true, append(kept, t)
	}
	b.Tasks = kept
	b.block()
	return nil
}

// chunkOf holds a chunk to the whole's standing checks, and to any others of the whole's that it
// lists. A planner can neither drop the first nor make up the second.
func chunkOf(whole, chunk *sdk.Goal) *sdk.Goal {
	g := proto.CloneOf(chunk)
	g.Details, g.Criteria = whole.Details, nil
	for _, c := range whole.Criteria {
		listed := slices.ContainsFunc(chunk.Criteria, func(own *sdk.Criterion) bool { return own.Id == c.Id && own.Proof == sdk.ByCheck })
		if c.Proof == sdk.ByCheck && (c.EveryChunk || listed) && !g.Research {
			g.Criteria = append(g.Criteria, c)
		}
	}
	for i, c := range chunk.Criteria {
		if c.Proof == sdk.ByReview {
			id := c.Id
			if id == "" || slices.ContainsFunc(g.Criteria, func(other *sdk.Criterion) bool { return other.Id == id }) {
				id = fmt.Sprint("chunk-", i+1)
			}
			g.Criteria = append(g.Criteria, &sdk.Criterion{Id: id, Text: c.Text})
		}
	}
	return g
}

// checkList refuses goals that could never all be taken in order. Known ids may be needed too.
func checkList(list []*sdk.Goal, known func(id string) bool) error {
	left := map[string]*sdk.Goal{}
	for _, g := range list {
		if g.Id == "" || left[g.Id] != nil {
			return fmt.Errorf("the goal %q has no id of its own", g.Title)
		}
		left[g.Id] = g
	}
	for _, g := range list {
		for _, id := range g.Needs {
			if left[id] == nil && !known(id) {
				return fmt.Errorf("the goal %q needs %q, and there is none such", g.Id, id)
			}
		}
	}
	for before := 0; len(left) != before; {
		before = len(left)
		for id, g := range left {
			if !slices.ContainsFunc(g.Needs, func(need string) bool { return left[need] != nil }) {
				delete(left, id)
			}
		}
	}
	for _, g := range list {
		if left[g.Id] != nil {
			return fmt.Errorf("the goal %q waits on a circle of goals that need each other", g.Id)
		}
	}
	return nil
}

// block marks the tasks that wait on a skipped one, and frees those that no longer do.
func (b *Board) block() {
	status := map[string]string{}
	for _, t := range b.Tasks {
		if t.Status == Blocked {
			t.Status, t.Reason = Pending, ""
		}
		status[t.ID] = t.Status
	}
	for changed := true; changed; {
		changed = false
		for _, t := range b.Tasks {
			for _, id := range t.Goal.Needs {
				if t.Status == Pending && (status[id] == Skipped || status[id] == Blocked) {
					t.Status, t.Reason = Blocked, fmt.Sprintf("it needs %s, which is %s", id, status[id])
					status[t.ID], changed = Blocked, true
				}
			}
		}
	}
}

// Ready lists, in order, up to so many tasks that can be attempted now.
func (b *Board) Ready(most int) (ready []*Task) {
	unmet := func(id string) bool { t := b.Find(id); return t != nil && t.Status != Passed }
	for _, t := range b.Tasks {
		if len(ready) < most && t.Status == Pending && !slices.ContainsFunc(t.Goal.Needs, unmet) {
			ready = append(ready, t)
		}
	}
	return ready
}

// Retry gives a task its tries again, with a note from the user if there is one.
func (b *Board) Retry(id, note string) error {
	t := b.Find(id)
	switch {
	case t == nil:
		return fmt.Errorf("there is no task %q", id)
	case t.Status == Passed:
		return fmt.Errorf("%s has passed already", id)
	case t.Status == Blocked:
		return fmt.Errorf("%s is blocked: %s; retry that one", id, t.Reason)
	case note != "":
		t.Notes = append(t.Notes, note)
	}
	t.Status, t.Tries = Pending, 0
	b.block()
	return nil
}

// Counts are how many tasks stand in each way.
type Counts struct {
	Passed   int `json:"passed"`
	FirstTry int `json:"passed_first_try"`
	Skipped  int `json:"skipped"`
	Blocked  int `json:"blocked"`
	Pending  int `json:"pending"`
}

// Count counts the tasks.
func (b *Board) Count() (c Counts) {
	of := map[string]*int{Passed: &c.Passed, Skipped: &c.Skipped, Blocked: &c.Blocked, Pending: &c.Pending}
	for _, t := range b.Tasks {
		if *of[t.Status]++; t.Status == Passed && t.Attempts == 1 {
			c.FirstTry++
		}
	}
	return c
}

// Outstanding names the tasks that the whole can't do without, and that haven't passed.
func (b *Board) Outstanding() (lines []string) {
	for _, t := range b.Tasks {
		if t.Status != Passed && !t.Goal.Optional && (!t.Chunk || t.Status == Pending) {
			lines = append(lines, fmt.Sprintf("%s is %s", t.ID, t.Status))
		}
	}
	return lines
}

// Review is the whole and how its parts stand, for the planner and the judge.
func (b *Board) Review(findings []*sdk.Finding) *sdk.Review {
	r := &sdk.Review{
		Goal: b.Whole.Goal.Goal, Findings: findings, PassMark: uint32(b.Limits.PassMark),
		Facts: b.Facts, Unmet: b.Unmet, Guidance: b.Guidance,
		TimeLeft: len(b.Unmet) > 0 && b.Worked < b.Limits.AtLeastSeconds,
	}
	for _, t := range b.Tasks {
		p := &sdk.Progress{Goal: t.Goal.Goal, Status: t.Status, Reason: t.Reason}
		if t.Status == Passed {
			p.Work = &sdk.Work{Files: t.Files, Report: t.Report}
		}
		r.Parts = append(r.Parts, p)
	}
	return r
}
