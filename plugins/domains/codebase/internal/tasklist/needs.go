package tasklist

import (
	"cmp"
	"slices"
	"strings"
)

// link spells each need as its task's id, and refuses circles. meant gives the tasks of each id in the list.
func (l *List) link(meant map[string][]string) error {
	var ids, dropped []string
	place, aliases := map[string]int{}, map[string][]string{}
	for i, t := range l.Tasks {
		ids, place[t.ID], aliases[strings.ToLower(t.Title)] = append(ids, t.ID), i, []string{t.ID}
	}
	for _, id := range ids {
		aliases[strings.ToLower(id)] = []string{id}
	}
	for i := range l.Tasks {
		t := &l.Tasks[i]
		var needs []string
		for _, need := range t.Needs {
			others := meant[need]
			if others == nil {
				others = aliases[strings.ToLower(need)]
			}
			if others == nil && l.Format == taskMaster.name {
				// A subtask, such as 3.2, is done with its task.
				parent, _, _ := strings.Cut(need, ".")
				others = meant[parent]
			}
			switch {
			case others != nil:
				needs = append(needs, others...)
			case t.Claimed, t.Cancelled:
			case l.lenient:
				dropped = append(dropped, t.ID+" on "+need)
			default:
				return mistake(t.line, "%q needs %q, and there is no such task; %s", t.ID, need, cmp.Or(suggest(need, ids), "give the id of one in this list"))
			}
		}
		t.Needs = slices.DeleteFunc(needs, func(id string) bool { return id == t.ID || l.Tasks[place[id]].Cancelled })
	}
	if l.chained {
		l.chain(place)
	}
	for i := range l.Tasks {
		slices.Sort(l.Tasks[i].Needs)
		l.Tasks[i].Needs = slices.Compact(l.Tasks[i].Needs)
	}
	if len(dropped) > 0 {
		l.note("A dependency on something that is not in the list is ignored: %s.", some(dropped))
	}
	return l.checkCircles(place)
}

// chain has each task need the one before it. Parallel tasks that stand together in one section
// share a place in the chain. No task waits for one that doesn't block, or that needs a later one.
func (l *List) chain(place map[string]int) {
	var before, beside []string
	for i := range l.Tasks {
		t := &l.Tasks[i]
		if len(beside) > 0 && (!t.parallel || !l.Tasks[i-1].parallel || t.section != l.Tasks[i-1].section) {
			before, beside = beside, nil
		}
		needsLater := slices.ContainsFunc(t.Needs, func(id string) bool { return place[id] > i })
		t.Needs, t.priority = append(t.Needs, before...), 0
		if !t.unnamed && !t.Optional && !t.Cancelled && !needsLater {
			beside = append(beside, t.ID)
		}
	}
}

// checkCircles refuses a circle of needs, unless a task in it is done and so need wait for nothing.
func (l *List) checkCircles(place map[string]int) error {
	task := func(id string) *Task { return &l.Tasks[place[id]] }
	for {
		circle := l.circle(place)
		if circle == nil {
			return nil
		}
		i := slices.IndexFunc(circle, func(id string) bool { return task(id).Claimed })
		if i < 0 {
			return mistake(task(circle[0]).line, "tasks need each other in a circle (%s); remove one of these needs", strings.Join(circle, " needs "))
		}
		task(circle[i]).Needs = nil
	}
}

// circle gives the ids round some circle of needs, the first of them again at the end; or nil.
func (l *List) circle(place map[string]int) []string {
	sound := map[string]bool{}
	var visit func(path, next []string) []string
	visit = func(path, next []string) []string {
		for _, id := range next {
			isSound, seen := sound[id]
			if isSound {
				continue
			} else if seen {
				return append(path[slices.Index(path, id):], id)
			}
			sound[id] = false
			if circle := visit(append(path, id), l.Tasks[place[id]].Needs); circle != nil {
				return circle
			}
			sound[id] = true
		}
		return nil
	}
	var ids []string
	for _, t := range l.Tasks {
		ids = append(ids, t.ID)
	}
	return visit(nil, ids)
}
