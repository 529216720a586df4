package web

import (
	"cmp"
	"slices"

	"github.com/cairn/cairn/explorer/internal/build/goals"
	"github.com/cairn/cairn/explorer/internal/store"
)

const (
	attemptsListed = 20
	// mostOpened is how many tasks show their last attempt's evidence. The rest link to it.
	mostOpened = 12
)

// tasksView sorts the tasks by what the user has to do about them.
type tasksView struct {
	*goals.Progress
	// Session is the one that last worked on them, and State how that stands.
	Session *store.Session
	State   string
	Groups  []*taskGroup
	// Landed is all the work that has, latest first. Tonight counts that of the session.
	Landed  []*goals.Task
	Tonight int
	// Unchecked says that no gate has been run on the whole.
	Unchecked bool
}

type taskGroup struct {
	ID, Title string
	Tasks     []taskView
}

type taskView struct {
	*goals.Task
	// State is its status or, while an attempt is open, how that stands.
	State string
	// Runs are its latest few attempts.
	Runs []*store.Run
	// Evidence is that of its last attempt, if the user should see it here.
	Evidence *evidence
	// Queued is the user's word on it that no session has taken yet, or nil.
	Queued *store.Order
}

// Objection is the evaluator's, if that is what failed the task.
func (v taskView) Objection() string {
	if v.Evidence == nil || !v.Rejected {
		return ""
	}
	return v.Evidence.Evaluator.GetSummary()
}

// Tasks is the progress, or nil if there have been no goals.
func (p *page) Tasks() (*tasksView, error) {
	s, err1 := p.Standing()
	runs, err2 := p.allRuns()
	if err := cmp.Or(err1, err2); err != nil || s.Progress == nil {
		return nil, err
	}
	v := &tasksView{Progress: s.Progress, Session: &store.Session{}, State: s.State}
	if i := slices.IndexFunc(s.Sessions, func(session *store.Session) bool { return session.Number == s.Progress.Session }); i >= 0 {
		v.Session = s.Sessions[i]
	}
	if v.Session.StopReason != "" {
		v.State = "stopped"
	} else if s.Goals == nil {
		v.State = "killed"
	}
	v.Unchecked = v.Whole != nil && v.Whole.Reason == "" && !v.Whole.Done()
	attempts := map[string][]*store.Run{}
	for _, run := range runs {
		attempts[run.Task] = append(attempts[run.Task], run)
	}
	v.listLanded(attempts)
	v.Groups = []*taskGroup{
		{ID: "in-hand", Title: "In hand"}, {ID: "eye", Title: "Needs your eye"}, {ID: "failed", Title: "Failed"},
		{ID: "left", Title: "Still to do"}, {ID: "done", Title: "Done"},
	}
	opened := 0
	tasks := v.WithUnlisted()
	slices.SortStableFunc(tasks, func(a, b *goals.Task) int { return min(len(b.Doubts), 1) - min(len(a.Doubts), 1) })
	for _, t := range tasks {
		// An earlier list may have had another task of this id.
		own := attempts[t.ID]
		shown := p.taskView(t, own[len(own)-min(len(own), int(t.Begun)):], v.State)
		group := groupOf(t)
		if last := len(shown.Runs) - 1; last >= 0 && t.Open == nil && (t.NeedsEye() || t.Rejected && !t.Done()) && opened < mostOpened {
			opened++
			shown.Evidence, err1 = p.evidence(shown.Runs[last])
		}
		if err1 != nil {
			return nil, err1
		}
		g := v.Groups[slices.IndexFunc(v.Groups, func(g *taskGroup) bool { return g.ID == group })]
		g.Tasks = append(g.Tasks, shown)
	}
	return v, nil
}

func groupOf(t *goals.Task) string {
	switch {
	case t.Open != nil:
		return "in-hand"
	case t.Status == goals.Skipped:
		return "failed"
	case t.NeedsEye():
		return "eye"
	case t.Done():
		return "done"
	}
	return "left"
}

// listLanded includes the work of tasks that have left the list, or have been reopened.
func (v *tasksView) listLanded(attempts map[string][]*store.Run) {
	for _, t := range slices.Concat(v.Tasks, v.Former) {
		if t.Disowned {
			t = disownedWork(t, attempts[t.ID])
		} else if !t.HasCommit() || slices.ContainsFunc(v.Landed, func(other *goals.Task) bool { return other.Where == t.Where }) {
			continue
		}
		v.Landed = append(v.Landed, t)
		if t.Landed.After(v.Started) {
			v.Tonight++
		}
	}
	slices.SortStableFunc(v.Landed, func(a, b *goals.Task) int { return b.Landed.Compare(a.Landed) })
}

// disownedWork is what a reopened task had landed, as far as its attempts tell.
func disownedWork(t *goals.Task, attempts []*store.Run) *goals.Task {
	work := &goals.Task{Title: t.Title, Disowned: true}
	for _, run := range attempts {
		if run.Verdict != nil && (run.Verdict.Passed || run.Verdict.Outcome != "") {
			work.LastRun, work.Landed, work.Files = run.Number, run.Began, run.Verdict.Files
		}
	}
	return work
}

func (p *page) taskView(t *goals.Task, attempts []*store.Run, session string) taskView {
	v := taskView{Task: t, State: t.Status, Runs: attempts[max(len(attempts)-attemptsListed, 0):]}
	switch {
	case t.Open == nil:
	case session == "killed" || session == "stopped":
		v.State = "interrupted"
	default:
		v.State = session
	}
	for _, o := range p.queued().Orders {
		if o.Task == t.ID {
			v.Queued = &o
		}
	}
	return v
}
