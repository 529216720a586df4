package goals

import (
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/plugins/sdk"
)

// Read takes in the goals as they now stand written. A task stays passed while it asks for what it
// passed with and its work is not lost. A skipped task whose wording has changed gets its tries
// again. The whole may be nil.
func (p *Progress) Read(whole *sdk.Goal, parts []*sdk.Goal, planned bool) error {
	if err := checkList(parts, func(string) bool { return false }); err != nil {
		return err
	}
	same := p.Whole != nil && whole != nil && p.Planned == planned && (!planned || sameWork(p.Whole.Goal.Goal, whole))
	edited := same && planned && digest(p.Whole.Goal.Goal) != digest(whole)
	tasks, former := p.match(parts)
	for _, t := range tasks {
		t.followTick()
	}
	if same && !edited {
		tasks = append(tasks, p.chunks(whole)...)
	}
	if !same {
		p.Worked, p.Guidance = 0, nil
	}
	former = append(former, p.unlist(tasks)...)
	p.Tasks, p.Former, p.Planned = tasks, former, planned
	p.Whole, p.Task, p.Unmet = nil, "", nil
	if whole != nil {
		p.Whole, p.Task = newTask(whole), strings.TrimSpace(whole.Title+"\n"+strings.TrimPrefix(whole.Description, whole.Title))
	}
	if edited {
		p.Whole.Reopened = reworded
	}
	p.block()
	return nil
}

// match gives the task for each goal of a list, and the passes that are left over.
func (p *Progress) match(parts []*sdk.Goal) (tasks, former []*Task) {
	known := slices.DeleteFunc(slices.Concat(p.Tasks, p.Former), func(t *Task) bool { return t.Chunk })
	take := func(wanted func(*Task) bool) *Task {
		i := slices.IndexFunc(known, wanted)
		if i < 0 {
			return nil
		}
		t := known[i]
		known = slices.Delete(known, i, i+1)
		return t
	}
	tasks = make([]*Task, len(parts))
	// A pass goes to the goal that has its id or, failing that, to one that has been renumbered.
	for _, renumbered := range []bool{false, true} {
		for i, g := range parts {
			if tasks[i] == nil {
				asked := digest(g)
				tasks[i] = take(func(t *Task) bool {
					return t.proves(g, asked) && (t.ID == g.Id || renumbered && (t.Unlisted || slices.Contains(p.Tasks, t)))
				})
			}
		}
	}
	for i, g := range parts {
		if t := tasks[i]; t != nil {
			t.ID, t.Title, t.Goal, t.Digest = g.Id, g.Title, Definition{g}, digest(g)
			continue
		}
		unfinished := take(func(t *Task) bool { return !t.Built() && sameWork(t.Goal.Goal, g) })
		outdated := slices.IndexFunc(known, func(t *Task) bool { return t.Built() && t.ID == g.Id })
		switch {
		case unfinished != nil:
			tasks[i] = unfinished
			if !proto.Equal(unfinished.Goal.Goal, g) {
				if unfinished.Status == Ticked {
					unfinished.Reason = ""
				}
				unfinished.define(g)
				unfinished.Status, unfinished.Tries = Pending, 0
			}
		case outdated >= 0:
			tasks[i] = known[outdated].reopen(g)
		default:
			tasks[i] = newTask(g)
		}
	}
	return tasks, slices.DeleteFunc(known, func(t *Task) bool {
		passedAgain := slices.ContainsFunc(tasks, func(now *Task) bool { return now.Built() && now.ID == t.ID && now.Digest == t.Digest })
		return !t.Built() || passedAgain
	})
}

// chunks gives the planner's tasks, held to the whole as it now stands.
func (p *Progress) chunks(whole *sdk.Goal) (chunks []*Task) {
	for _, t := range p.Tasks {
		switch {
		case !t.Chunk:
			continue
		case !t.Built():
			t.define(chunkOf(whole, t.Goal.Goal))
		case t.lost != "":
			t = t.reopen(chunkOf(whole, t.Goal.Goal))
		}
		chunks = append(chunks, t)
	}
	return chunks
}

// sameWork tells an edited goal from another that has been given its id.
func sameWork(a, b *sdk.Goal) bool {
	return a.Id == b.Id && (a.Title == b.Title || a.Description == b.Description && a.Description != "")
}

// Plan replaces the chunks that have had no attempt with the planner's new ones.
func (p *Progress) Plan(chunks []*sdk.Goal) error {
	kept := slices.DeleteFunc(slices.Clone(p.Tasks), func(t *Task) bool { return t.Chunk && t.Begun == 0 })
	known := func(id string) bool { return slices.ContainsFunc(kept, func(t *Task) bool { return t.ID == id }) }
	chunks = slices.DeleteFunc(slices.Clone(chunks), func(g *sdk.Goal) bool { return known(g.Id) })
	if err := checkList(chunks, known); err != nil {
		return err
	}
	for _, g := range chunks {
		t := newTask(chunkOf(p.Whole.Goal.Goal, g))
		t.Chunk, kept = true, append(kept, t)
	}
	p.Tasks = kept
	p.block()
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
