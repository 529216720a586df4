package goals

import (
	"fmt"
	"slices"
)

// unlist marks the tasks that the next list lacks, and whose work holds the push. That work is still
// on the branch, and would go out with any that follows it. It gives the planner's among them, which
// no list can bring back, and which are kept only for this.
func (p *Progress) unlist(next []*Task) (chunks []*Task) {
	for _, t := range p.WithUnlisted() {
		heir := slices.IndexFunc(next, func(other *Task) bool { return other.ID == t.ID })
		inherited := heir >= 0 && next[heir].Reopened != ""
		was := t.Unlisted
		t.Unlisted = t.HasCommit() && t.withholds() && t.lost == "" && !inherited && !slices.Contains(next, t)
		if !t.Unlisted {
			continue
		}
		// The user must be able to name it, and the planner will use its id again.
		if heir >= 0 || t.Chunk && !was {
			t.ID = fmt.Sprintf("%s-%.7s", t.ID, t.Where)
		}
		if t.Chunk {
			chunks = append(chunks, t)
		}
	}
	return chunks
}

// WithUnlisted gives the tasks, and after them those that have left the list with work that held the push.
func (p *Progress) WithUnlisted() []*Task {
	return slices.Concat(p.Tasks, slices.DeleteFunc(slices.Clone(p.Former), func(t *Task) bool { return !t.Unlisted }))
}
