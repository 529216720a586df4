// Package goals keeps the account of a session's goals: which are ready, what each attempt came
// to, and what the evidence proves. It calls nothing; the root brings it the evidence.
package goals

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/plugins/sdk"
)

// Progress is the goals and how they stand. It is stored, and written out as the progress file.
type Progress struct {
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
	// Former are passes that hold for no task of the present list. Each counts again if its task, or its work, returns.
	Former []*Task `json:"former,omitempty"`
	// Planned says that the planner splits the whole, which came with no list.
	Planned  bool     `json:"planned"`
	Concerns []string `json:"concerns,omitempty"`
	Guidance []string `json:"guidance,omitempty"`
	// Refused names the user's latest order and says why it couldn't be carried out, if it couldn't.
	Refused string `json:"refused,omitempty"`
	// Unmet is what the completion gate last found wanting.
	Unmet   []string    `json:"unmet,omitempty"`
	Planner *store.Help `json:"planner,omitempty"`
	Judge   *store.Help `json:"judge,omitempty"`
	// Facts are the domain's, for the planner and the judge.
	Facts string `json:"facts,omitempty"`
	// Branch is where work lands, if that is in git.
	Branch *sdk.Branch `json:"branch,omitempty"`
	// Settings are the domain's, and Concludes says that it wants to hear how the tasks stand. With
	// them, the user's word on a task can be carried out while no session runs.
	Settings  *sdk.Settings `json:"settings,omitempty"`
	Concludes bool          `json:"concludes,omitempty"`
}

// Destination says where work lands, in words, or is empty.
func (p *Progress) Destination() string {
	if p.Branch == nil {
		return ""
	}
	return "the branch " + p.Branch.Name
}

// Limits are those in force. Zero is no limit.
type Limits struct {
	Iterations     int64   `json:"iterations"`
	Tries          int64   `json:"tries"`
	Afresh         bool    `json:"afresh,omitempty"`
	Parallel       int64   `json:"parallel"`
	PassMark       int64   `json:"pass_mark"`
	Interval       int64   `json:"hitl_interval"`
	Seconds        float64 `json:"seconds"`
	AtLeastSeconds float64 `json:"at_least_seconds"`
	Tokens         int64   `json:"tokens"`
	Cost           float64 `json:"cost"`
	CallsPerHour   int64   `json:"calls_per_hour"`
}

// Find returns the task with an id, or nil.
func (p *Progress) find(id string) *Task {
	if i := slices.IndexFunc(p.Tasks, func(t *Task) bool { return t.ID == id }); i >= 0 {
		return p.Tasks[i]
	}
	return nil
}

// block marks the tasks that wait on a skipped or a held one, and frees those that no longer do.
func (p *Progress) block() {
	status := map[string]string{}
	for _, t := range p.Tasks {
		if t.Status == Blocked {
			t.Status, t.Reason = Pending, ""
		}
		status[t.ID] = t.Status
	}
	for changed := true; changed; {
		changed = false
		for _, t := range p.Tasks {
			for _, id := range t.Goal.Needs {
				if t.Status == Pending && (status[id] == Skipped || status[id] == Held || status[id] == Blocked) {
					t.Status, t.Reason = Blocked, fmt.Sprintf("it needs %s, which is %s", id, status[id])
					status[t.ID], changed = Blocked, true
				}
			}
		}
	}
}

// Ready lists, in order, up to so many tasks that can be attempted now.
func (p *Progress) Ready(most int) (ready []*Task) {
	unmet := func(id string) bool { t := p.find(id); return t != nil && !t.Done() }
	for _, t := range p.Tasks {
		if len(ready) < most && t.Status == Pending && !slices.ContainsFunc(t.Goal.Needs, unmet) {
			ready = append(ready, t)
		}
	}
	return ready
}

// Retry gives a task its tries again, with a note from the user if there is one.
func (p *Progress) Retry(id, note string) error {
	t := p.find(id)
	switch {
	case t == nil:
		return fmt.Errorf("there is no task %q", id)
	case t.Done():
		return fmt.Errorf("%s is done already (%s); reopen it to have it done again", id, t.Status)
	case t.Status == Blocked:
		return fmt.Errorf("%s is blocked: %s; retry that one", id, t.Reason)
	case note != "":
		t.Notes = append(t.Notes, note)
	}
	t.Status, t.Tries = Pending, 0
	p.block()
	return nil
}

// Counts are how many tasks stand in each way.
type Counts struct {
	Passed    int `json:"passed"`
	FirstTry  int `json:"passed_first_try"`
	Unproven  int `json:"unproven"`
	Unchanged int `json:"unchanged"`
	Ticked    int `json:"ticked"`
	Held      int `json:"held"`
	Skipped   int `json:"skipped"`
	Blocked   int `json:"blocked"`
	Pending   int `json:"pending"`
}

// Count counts the tasks.
func (p *Progress) Count() (c Counts) {
	of := map[string]*int{
		Passed: &c.Passed, Unproven: &c.Unproven, Unchanged: &c.Unchanged, Ticked: &c.Ticked,
		Held: &c.Held, Skipped: &c.Skipped, Blocked: &c.Blocked, Pending: &c.Pending,
	}
	for _, t := range p.Tasks {
		*of[t.Status]++
		if t.Status == Passed && t.Attempts == 1 {
			c.FirstTry++
		}
	}
	return c
}

// Outstanding names the tasks that the whole can't do without, and that aren't done.
func (p *Progress) Outstanding() (lines []string) {
	for _, t := range p.Tasks {
		if !t.Done() && !t.Goal.Optional && (!t.Chunk || t.Status == Pending || t.Status == Held) {
			lines = append(lines, t.standing())
		}
	}
	return lines
}

// Unproven names the tasks that are done, and that nothing shows to be.
func (p *Progress) Unproven() (lines []string) {
	for _, t := range p.Tasks {
		if t.Status == Unproven {
			lines = append(lines, t.standing())
		}
	}
	return lines
}

func (t *Task) standing() string { return t.ID + " is " + t.Status }

// Wanting is what the completion gate found unmet, beyond how the tasks stand.
func (p *Progress) Wanting() []string {
	return slices.DeleteFunc(slices.Clone(p.Unmet), func(line string) bool {
		return slices.ContainsFunc(p.Tasks, func(t *Task) bool { return t.standing() == line })
	})
}

// Withholds reports whether any work that has landed must not be sent on yet.
func (p *Progress) Withholds() bool {
	return slices.ContainsFunc(p.WithUnlisted(), (*Task).withholds)
}

// ForReview lists the tasks that need the user's eye, those with doubts first.
func (p *Progress) ForReview() (tasks []*Task) {
	for _, doubted := range []bool{true, false} {
		for _, t := range p.WithUnlisted() {
			if t.NeedsEye() && (len(t.Doubts) > 0) == doubted {
				tasks = append(tasks, t)
			}
		}
	}
	return tasks
}

// BuiltGoals are those whose own checks the completion gate runs again. A report doesn't land, so
// there is nothing of it to check.
func (p *Progress) BuiltGoals() (built []*sdk.Goal) {
	for _, t := range p.Tasks {
		if t.Built() && !t.Goal.Research && !t.overruled() {
			built = append(built, t.Goal.Goal)
		}
	}
	return built
}

// Review is the whole and how its parts stand, for the planner and the judge.
func (p *Progress) Review(findings []*sdk.Finding) *sdk.Review {
	r := &sdk.Review{
		Goal: p.Whole.Goal.Goal, Findings: findings, PassMark: uint32(p.Limits.PassMark),
		Facts: p.Facts, Unmet: p.Unmet, Guidance: p.Guidance,
		TimeLeft: len(p.Unmet) > 0 && p.Worked < p.Limits.AtLeastSeconds,
	}
	r.Parts = p.Parts()
	return r
}

// Parts are the tasks as plugins get them.
func (p *Progress) Parts() (parts []*sdk.Progress) {
	for _, t := range p.Tasks {
		part := &sdk.Progress{Goal: t.Goal.Goal, Status: t.Status, Outcome: t.Status, Reason: t.Reason, Reopened: t.Reopened != ""}
		if t.Status == Passed && len(t.Doubts) > 0 {
			part.Reason = "in doubt: " + strings.Join(t.Doubts, "; ") + ". Shown by: " + t.Reason
		}
		if t.Done() {
			part.Status, part.Work = Passed, &sdk.Work{Files: t.Files, Report: t.Report}
		} else if t.Status == Held {
			part.Status = Skipped
		}
		parts = append(parts, part)
	}
	return parts
}
