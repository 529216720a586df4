package goals

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/plugins/sdk"
)

// ByUser is the line of proof that the user's word gives.
const ByUser = "you accepted it"

// Named returns the task with an id.
func (p *Progress) Named(id string) (*Task, error) {
	for _, t := range p.WithUnlisted() {
		if t.ID == id {
			return t, nil
		}
	}
	return nil, fmt.Errorf("there is no task %q", id)
}

// Allows says why an order to accept or reopen a task can't be carried out, if it can't.
func (p *Progress) Allows(order store.Order) error {
	t, err := p.Named(order.Task)
	switch {
	case err != nil:
		return err
	case t.Open != nil:
		return fmt.Errorf("an attempt at %s has yet to be settled; wait for it or, if its session was killed, run the build again", t.ID)
	case order.Kind == store.Reopen && t.Unlisted:
		return fmt.Errorf("%s is no longer in the list, so no build would do it again; accept it, or revert %s", t.ID, t.Where)
	case order.Kind == store.Reopen && !t.Done():
		return fmt.Errorf("%s is %s, so there is no pass to undo", t.ID, t.Status)
	case order.Kind == store.Reopen:
	case t.Done() && !t.NeedsEye():
		return fmt.Errorf("%s is done already (%s)", t.ID, t.Status)
	case !t.Done() && t.LastRun == 0 && t.Reopened == "":
		return fmt.Errorf("%s has had no attempt, so there is no work to accept; if it is done, tick it in the list", t.ID)
	}
	return nil
}

// Accept passes a task on the user's word. If its work is only kept, it opens that attempt again,
// and the task passes once that is settled.
func (p *Progress) Accept(t *Task) {
	p.forget(t)
	switch {
	case t.Done():
		t.accept()
	case t.LastRun == 0:
		t.finish(Passed)
		t.accept()
	default:
		account := paragraphs(list("Look first", t.Doubts), "Accepted by the user. It was "+t.Status+": "+t.Reason+".", checklist(t.Criteria))
		t.Open = &Open{Run: t.LastRun, Judged: true, Land: true, Accepted: true, Account: account}
	}
	p.block()
}

func (t *Task) accept() {
	if t.Status == Unproven {
		t.Status = Passed
	}
	t.Accepted, t.Proof = true, append(t.Proof, ByUser)
	t.Reason = strings.Join(t.Proof, "; ")
}

// overruled reports whether the user accepted the task though a check of its own was unmet.
func (t *Task) overruled() bool {
	return t.Accepted && slices.ContainsFunc(t.Goal.Criteria, func(c *sdk.Criterion) bool {
		met := slices.ContainsFunc(t.Criteria, func(check Check) bool { return check.ID == c.Id && check.Met })
		return c.Proof == sdk.ByCheck && !c.EveryChunk && !met
	})
}

// Reopen undoes a pass. Its work stays where it landed, and the next attempt starts from there.
func (p *Progress) Reopen(t *Task, note string) {
	p.forget(t)
	again := t.reopen(t.Goal.Goal)
	again.Reopened, again.Reason = "the user reopened it", "you reopened it"
	again.Disowned = t.HasCommit()
	if note != "" {
		again.Notes = append(again.Notes, note)
	}
	*t = *again
	if p.Whole != nil {
		p.Whole.Status = Pending
	}
	p.block()
}

// forget drops what the completion gate said of a task whose standing changes.
func (p *Progress) forget(t *Task) {
	p.Unmet = slices.DeleteFunc(p.Unmet, func(line string) bool { return line == t.standing() })
}
