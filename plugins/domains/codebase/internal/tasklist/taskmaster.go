package tasklist

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/cairn/cairn/internal/userfile"
)

var taskMaster = format{"Task Master's tasks.json", func(t *Task) fields {
	return fields{
		"id": text(&t.ID), "title": text(&t.Title), "description": paragraph(t, ""), "details": paragraph(t, ""),
		"testStrategy": paragraph(t, "How to test it: "), "priority": priority(t), "status": status(t), "subtasks": each(subtask(t)),
		"dependencies": texts(&t.Needs),
	}
}}

// inTaskMastersOrder sorts the keys that make up a description, which must not change when a tool rewrites the file.
func inTaskMastersOrder(task *node) *node {
	place := func(n *node) int {
		return slices.Index([]string{"description", "details", "teststrategy", "subtasks"}, userfile.Fold(n.Key))
	}
	sorted := *task
	sorted.Items = slices.SortedStableFunc(slices.Values(task.Items), func(a, b *node) int { return place(a) - place(b) })
	return &sorted
}

// subtask makes a criterion of its title, and adds what else it says to its task's description.
func subtask(t *Task) setter {
	return func(n *node) error {
		var sub Task
		read := text(&sub.Title)
		if n.Kind == userfile.Map {
			read = func(n *node) error {
				return fields{"title": text(&sub.Title), "description": paragraph(&sub, ""), "details": paragraph(&sub, ""), "status": status(&sub)}.read(n, true)
			}
		}
		if err := read(inTaskMastersOrder(n)); err != nil || sub.Cancelled || sub.Title == "" {
			return err
		}
		if sub.Optional {
			t.describe("Optional: " + sub.Title + "\n" + sub.Description)
			return nil
		}
		t.Criteria = append(t.Criteria, Criterion{Text: sub.Title})
		if sub.Description != "" {
			t.describe(sub.Title + ": " + sub.Description)
		}
		return nil
	}
}

// tagsIn gives the names under which Task Master keeps its lists.
func tagsIn(root *node) (tags []string) {
	for _, item := range root.Items {
		if tasks := get(item, "tasks"); tasks != nil && tasks.Kind == userfile.List {
			tags = append(tags, item.Key)
		}
	}
	return tags
}

// currentTag is the one that Task Master has in use for the list at a path, or "".
func currentTag(path string) string {
	var state struct{ CurrentTag string }
	data, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "..", "state.json"))
	_ = json.Unmarshal(data, &state) // Without it, Task Master too takes "master".
	return state.CurrentTag
}

func (l *List) readTag(root *node, current string) error {
	tags := tagsIn(root)
	chosen := tags[max(slices.Index(tags, cmp.Or(current, "master")), 0)]
	if others := slices.DeleteFunc(tags, func(tag string) bool { return tag == chosen }); len(others) > 0 {
		l.note("The tag %s is read, and not %s; `task-master use-tag` chooses another.", chosen, some(others))
	}
	return l.tasks(taskMaster)(get(get(root, chosen), "tasks"))
}
