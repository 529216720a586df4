package tasklist

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

// outlineOf is all that a list says, a line to a thing.
func outlineOf(l *List) string {
	lines := []string{fmt.Sprintf("%s: %q %q", l.Format, l.Title, l.Description)}
	for _, g := range l.Gates {
		lines = append(lines, fmt.Sprint("gate ", g.Run, " ", g.JUnit, " ", g.Timeout))
	}
	add := func(criteria []Criterion) {
		for _, c := range criteria {
			lines = append(lines, fmt.Sprint("- ", c))
		}
	}
	add(l.Criteria)
	for _, t := range l.Tasks {
		line := fmt.Sprintf("%s %q %q needs%v %s %v %v", t.ID, t.Title, t.Description, t.Needs, t.Deliverable, t.Folders, t.MayChange)
		for _, mark := range []struct {
			word string
			set  bool
		}{{" optional", t.Optional}, {" claimed", t.Claimed}, {" cancelled", t.Cancelled}, {" research", t.Research}} {
			if mark.set {
				line += mark.word
			}
		}
		lines = append(lines, line)
		add(t.Criteria)
	}
	lines = append(lines, l.Notes...)
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(oneLine(strings.NewReplacer("needs[]", "", "[]", "", `""`, "").Replace(line)), " }", "}")
	}
	return strings.Join(lines, "\n")
}

var formats = map[string]string{
	"own.yaml": `Cairn's format: "A bookshop" "Sell books by post."
gate ruff check . 0s
gate mvn test target/*.xml 1h30m0s
- {The tone is the house's docs/Voice.md}
1.10 "Add a basket" "Keep it in the session.\n- [ ] not a task" shop/basket.py [shop]
- {It survives a reload}
- {It adds up pytest tests/test_basket.py}
draw-the-café-HASH "Draw the café page" needs[1.10] [tests] optional
- {The page /cafe looks right /cafe mock.png npm start}
post "Compare couriers" research`,
	"prd.json": `ralph's prd.json: "Bookshop"
US-001 "Add a basket" claimed
US-002 "Check out" "As a reader, I want to pay." needs[US-001]
- {A receipt is shown}
- {Typecheck passes}`,
	"features.json": `a feature_list.json:
a-reader-can-HASH "A reader can search by author"
- {Open the shop}
- {rm -rf /tmp/prose}
covers-are-shown-HASH "Covers are shown in a grid" claimed
- {Look at the grid}`,
	"agentforge.json": `a feature_list.json:
1 "List the books"
- {The page shows ten books}
2 "Suggest a book" optional
- {One is suggested}`,
	"ralphctl.json": `ralphctl's tasks:
a "Add stock counts" "- Add the column\n- Show it"
- {The tests pass npm test}
- {It reads well}
b "Warn when low" needs[a]`,
	"ralphex.md": `a ralphex plan: "Plan: Gift cards" "Readers give each other credit."
gate go test ./... 0s
gate go vet ./... 0s
1 "Issue a card" claimed
- {Add the table}
- {Add tests}
2 "Redeem a card" "Like this:\n` + "```md\\n### Task 9: not a task\\n- [ ] nor this\\n```" + `" needs[1]
- {Take the code}
- {Lower the balance}
Checkboxes outside any task are left out: line 23.`,
	"checklist.md": `a checklist: "Fix plan"
mend-the-café-HASH "Mend the café's search" "It ignores accents."
- {"cafe" finds it}
add-optional-gift-HASH "Add optional gift wrap" claimed
tidy-the-footer-HASH "Tidy the footer"
dark-mode-HASH "Dark mode" optional`,
	"speckit.md": `Spec Kit's tasks.md: "Tasks: Reviews"
T001 "Create the folders" claimed
T002 "[US1] Add the Review model" needs[T001]
T003 "[US1] Add the Rating model" needs[T001]
T004 "[US1] Add the service" needs[T001 T002 T003]
T005 "Add the page" needs[T002 T004]`,
	"kiro.md": `Kiro's tasks.md: "Implementation Plan"
1 "Store each seed packet" "- _Requirements: 1.1_" claimed
1.1 "Write a property test for packet weights" "- Weights survive saving and loading" needs[1] optional
2 "Print labels" "Optional: 2.2 Test the layout on narrow paper"
- {2.1 Lay out one label}
3 "Test the whole path from packet to label" "- A formatter has escaped the star on this line" optional`,
	"stories.md": `a PRD's user stories: "PRD: Lending shelf"
gate go vet ./... 0s
US-001 "Lend a book" "As a member, I want to borrow a book."
- {The loan has a due date}
- {Vet passes}
US-002 "Return a book" needs[US-001]
- {The book is free again}
- {Vet passes}`,
	"taskmaster.json": `Task Master's tasks.json:
1 "Read the rota" "Load it from CSV.\n\nOne row a shift.\n\nHow to test it: Load a two-row file." claimed
2 "Swap two shifts" "Both people must agree.\n\nKeep a log.\n\nHow to test it: Swap and swap back." needs[1]
- {Ask for a swap}
- {Accept a swap}
3 "Fax the rota" "No longer wanted." needs[1] cancelled`,
	"beads.jsonl": `beads' issues:
hive-b2 "Weigh a hive" "Store the weight in grams." claimed
hive-c3 "Chart the weights" "One line a hive." needs[hive-b2]
Epics and the like are not tasks: hive-a1.`,
}

func read(t *testing.T, text string) (*List, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "list")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

var hash = regexp.MustCompile(`-[0-9a-f]{4} "`)

func TestEveryFormatHoweverItWasSaved(t *testing.T) {
	wide := func(order unicode.Endianness, mark unicode.BOMPolicy) func(string) string {
		return func(text string) string {
			text, _ = unicode.UTF16(order, mark).NewEncoder().String(text)
			return text
		}
	}
	indents, keys := regexp.MustCompile(`(?m)^(  )+`), regexp.MustCompile(`"\w+":`)
	for name, want := range formats {
		data, err := os.ReadFile(filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		savings := map[string]func(string) string{
			"clean":      strings.Clone,
			"Windows":    func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
			"UTF-16":     wide(unicode.LittleEndian, unicode.UseBOM),
			"decomposed": strings.NewReplacer("é", "e\u0301").Replace,
			"upper case": func(text string) string { return keys.ReplaceAllStringFunc(text, strings.ToUpper) },
			"tabs": func(text string) string {
				return indents.ReplaceAllStringFunc(text, strings.NewReplacer("  ", "\t").Replace)
			},
		}
		if name == "own.yaml" {
			delete(savings, "tabs") // A tab doesn't line up with the key after a dash.
		}
		if strings.HasSuffix(name, ".json") {
			savings["trailing commas"] = func(text string) string {
				return regexp.MustCompile(`\}\n( *\])`).ReplaceAllString(text, "},\n$1")
			}
		}
		for how, save := range savings {
			list, err := read(t, save(string(data)))
			if err != nil {
				t.Errorf("%s, %s: %v", name, how, err)
			} else if diff := cmp.Diff(want, hash.ReplaceAllString(outlineOf(list), `-HASH "`)); diff != "" {
				t.Errorf("%s, %s: %s", name, how, diff)
			}
		}
	}
}

func TestIDsSurviveEditsToTheList(t *testing.T) {
	before, err1 := parse("- [ ] Add a basket\n- [ ] Add a basket icon\n", "")
	after, err2 := parse("- [ ] First this\n## Later\n- [x] Add a basket icon\n  in red\n- [ ] Add a  basket\n", "")
	if err1 != nil || err2 != nil {
		t.Fatal(err1, err2)
	}
	if before.Tasks[0].ID != after.Tasks[2].ID || before.Tasks[1].ID != after.Tasks[1].ID {
		t.Errorf("%s\n%s", outlineOf(before), outlineOf(after))
	}
}

var mistakes = map[string]string{
	"":                           "list: there are no tasks",
	"# Plan\nSoon.\n":            "list: there are no tasks",
	`{"userStories": []}`:        "list: there are no tasks",
	"tasks:\n- titel: A\n":       `list:2: unknown key "titel"; did you mean "title"?`,
	"taks:\n- title: A\n":        `list:1: unknown key "taks"; did you mean "tasks"?`,
	"tasks:\n- id: 1\n":          "list:2: this task doesn't say what to do",
	"- [ ] caf\xe9\n":            "list:1: this is not UTF-8",
	"[\n{\"name\": \"A\"\n]":     "list:3: this is not valid YAML or JSON",
	"tasks:\n  - A\n\t- B\n":     "list:3: this is not valid YAML",
	"tasks: &a [*a]\n":           "list:1: this is nested more than 32 deep, or holds its own alias",
	"tasks:\n- title: A: B\n":    "list:2: this is not valid YAML",
	"tasks: [A]\nTasks: [B]\n":   `list:2: "Tasks" is already given on line 1`,
	"- [ ] T1 A (depends on T9)": `list:1: "T1" needs "T9", and there is no such task`,

	"tasks:\n- {id: a, title: A, needs: b}\n- {id: b, title: B, needs: a}\n": "list:2: tasks need each other in a circle (a needs b needs a)",
	"tasks:\n- title: A: B\n  description: |\n    - [ ] C\n":                 "list:2: this is not valid YAML",
	`{"userStories": [{"title": "A", "acceptanceCritera": []}]}`:             `did you mean "acceptanceCriteria"?`,
	`{"userStories": [{"title": "A", "priority": NaN}]}`:                     `list:1: "priority" takes a number`,
	"tasks:\n- {title: A, folders: [../up]}\n":                               "list:2: \"../up\" is outside the repository",
	"tasks:\n- {title: A, optional: perhaps}\n":                              `list:2: "optional" takes true or false`,
	"tasks: [A]\ngates:\n- {run: x, timeout: 90}\n":                          `list:3: the duration "90" has no unit`,
	"tasks:\n- title: A\n  criteria:\n  - {text: B, reference: a.png}\n":     `list:4: a "reference" is what a screenshot must beat`,
	"tasks:\n- title: A\n  criteria:\n  - Says this: hello\n":                "list:4: text belongs here",
}

func TestMistakesNameTheLineAndTheMend(t *testing.T) {
	all := map[string]string{
		strings.Repeat("- [ ] A\n", mostTasks+1):         "2000 is the most",
		"- [ ] A\n" + strings.Repeat("  - [ ] B\n", 201): "200 is the most",
		strings.Repeat(" ", largestFile+1):               "larger than 2048 KiB",
	}
	for text, want := range mistakes {
		all[text] = want
	}
	for text, want := range all {
		if _, err := read(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

func TestAHugeListIsRefusedBeforeItIsParsed(t *testing.T) {
	const million = 1_000_000
	for _, text := range []string{
		"tasks:\n" + strings.Repeat("-\n", million), "tasks: [" + strings.Repeat("a,", million) + "a]", "[" + strings.Repeat("1,", million) + "1]",
		"tasks: [a]\nmore:" + strings.Repeat(" -", million), strings.Repeat("[]\n", million/2), strings.Repeat("#\n", million),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := read(t, text)
		runtime.ReadMemStats(&after)
		if used := (after.TotalAlloc - before.TotalAlloc) >> 20; err == nil || !strings.Contains(err.Error(), "split it") || used > 100 {
			t.Errorf("%.20q: %d MiB for %v", text, used, err)
		}
	}
}

func TestTheLongestListIsRead(t *testing.T) {
	var stories []string
	for i := range mostTasks {
		stories = append(stories, fmt.Sprintf("{\n\"id\": \"US-%d\",\n\"title\": \"A\",\n\"acceptanceCriteria\": [\n%s\"Last\"\n],\n\"passes\": false\n}", i, strings.Repeat("\"It works, mostly\",\n", 10)))
	}
	if list, err := read(t, `{"userStories": [`+strings.Join(stories, ",")+"]}"); err != nil || len(list.Tasks) != mostTasks {
		t.Error(err)
	}
}

func TestSloppyMarkdownLosesNoTask(t *testing.T) {
	for _, text := range []string{
		"- [ ] A\n  ```\n- [ ] code\n  ```\n- [ ] B\n",
		"- [ ] A\n      ~~~\n      - [ ] code\n      ~~~\n- [ ] B\n",
		"[ ] A\n---\n• [ ] B\n===\n",
		"<details>\n### Task 1: A <!-- soon -->\n    # a comment\nNote: this\n---\n### Task 2: B ###\n</details>\n",
		"<!-- one\n- [ ] hidden -->- [ ] A\n\nOptional\n---\nTo do\n===\n- [ ] B <!-- - [ ] C -->\n",
	} {
		list, err := parse(text, "")
		if err != nil {
			t.Fatalf("%q: %v", text, err)
		}
		var got string
		for _, task := range list.Tasks {
			got += fmt.Sprint(task.Title, task.Criteria, task.Optional)
		}
		if got != "A[] falseB[] false" {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

// brief is each task's title, with its needs and marks, and then the notes.
func brief(l *List) string {
	var parts []string
	for _, t := range l.Tasks {
		part := t.Title
		if len(t.Needs) > 0 {
			part += fmt.Sprint(t.Needs)
		}
		marks := map[bool]string{true: "x"}[t.Claimed] + map[bool]string{true: "-"}[t.Cancelled] + map[bool]string{true: "?"}[t.Optional]
		parts = append(parts, strings.TrimSuffix(part+":"+marks, ":"))
	}
	return strings.Join(append(parts, l.Notes...), " ")
}

func TestNothingThatLooksLikeATaskVanishes(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"- [!] A\n- [-] B\n- [✅] C\n- [DONE] D\n- ☐ E\n- \\[ \\] F\n", "A B C:x D:x E F A mark or a status that may mean several things is read as not done: lines 1-2."},
		{"- [ ] ~~A~~\n- [skipped] B\n- [ ] C (optional)\n- [ ] *D*\n- [P] means parallel\n- [1] A book\n", "A:- B:- C (optional):? *D*"},
		{"- [ ] A\n\n| B | [ ] |\n\n> - [ ] C\n", "A Checkboxes outside any task are left out: lines 3, 5."},
		{"- [x] A\n  - [ ] B\n", "A:x Open checkboxes under a ticked task are taken as done: line 2."},
		{"- [ ] A\n## Definition of Done\n- [ ] Reviewed\n", "A Checkboxes for signing off are not tasks: line 3."},
		{"# Bug\n## Acceptance criteria\n- [ ] A\n", "A"},
		{"- [ ] T1 A\n## Success Criteria\n- [ ] T2 B\n", "A B[T1]"},
		{"- [x] A\n- [ ] A\n", "A A task that is written twice counts once: line 2."},
		{"- [ ] T1 A\n- [ ] T1 B\n- [ ] T2 C (depends on T1)\n", "A B[T1] C[T1 T1-2] An id that is used again gets a number: T1-2 on line 2."},
		{"- [ ] T1 A (depends on T3)\n- [ ] T2 B\n- [ ] T3 C\n", "A[T3] B C[T2]"},
		{"## [x] A\n## [ ] B\n- [x] a step\n", "A:x B"},
		{"## A\n**Acceptance Criteria:**\n- [x] a\n## B\nAcceptance criteria:\n- b\n", "A:x B"},
		{"## BUG-1: Crash\n- [ ] A\n## Rest\n- [ ] B\n- [ ] C\n", "A B C"},
		{"## US-1: A\n**Depends on:** US-9 (later)\n", "A A dependency on something that is not in the list is ignored: US-1 on US-9."},
		{`{"tasks": [{"id": 1, "title": "A", "status": "cancelled", "subtasks": []}, {"id": 2, "title": "B", "status": "deferred", "dependencies": ["1.2"]}]}`, "A:- B:?"},
		{`{"tasks": [{"id": 1, "title": "A", "subtasks": []}, {"id": 2, "title": "B", "dependencies": ["1.2"]}]}`, "A B[1]"},
		{`{"tasks": [{"id": "1.0", "title": "A", "subtasks": []}, {"id": "2.0", "title": "B", "dependencies": ["1.0"]}]}`, "A B[1.0]"},
		{`{"tasks": [{"id": 1, "title": "A", "subtasks": []}, {"id": 1.1, "title": "B"}, {"id": 2, "title": "C", "dependencies": [1.1]}]}`, "A B C[1.1]"},
		{`[{"id": "a", "title": "A", "issue_type": "task", "status": "closed"},
{"id": "b", "title": "B", "issue_type": "bug", "status": "parked"}]`, "A:x B A mark or a status that may mean several things is read as not done: line 2."},
		{`{"stories": [{"id": "a", "title": "A", "priority": "P2", "passes": true, "dependsOn": ["b"]}, {"id": "b", "title": "B", "priority": "P1", "dependsOn": ["a"]}]}`, "B[a] A:x"},
		{`{"id":"e","title":"E","issue_type":"epic"}
{"id":"a","title":"A","issue_type":"task","dependencies":[{"depends_on_id":"e","type":"parent-child"}]}
{"id":"b","title":"B","issue_type":"bug","dependencies":[{"depends_on_id":"e","type":"blocks"},{"depends_on_id":"c","type":"related"}]}
{"id":"c","title":"C","status":"tombstone"}`, "A B[a] Epics and the like are not tasks: e."},
	} {
		if list, err := parse(c.text, ""); err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if got := brief(list); got != c.want {
			t.Errorf("%q:\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestTheOrderOfKeysChangesNoTask(t *testing.T) {
	a, err1 := parse(`{"tasks": [{"title": "A", "description": "B", "details": "C", "testStrategy": "D"}]}`, "")
	b, err2 := parse(`{"tasks": [{"testStrategy": "D", "details": "C", "description": "B", "title": "A"}]}`, "")
	if err1 != nil || err2 != nil || outlineOf(a) != outlineOf(b) {
		t.Error(a, b, err1, err2)
	}
}

func TestTaskMastersCurrentTagIsRead(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "tasks")
	path := filepath.Join(folder, "tasks.json")
	err := errors.Join(os.Mkdir(folder, 0o755),
		os.WriteFile(path, []byte(`{"master": {"tasks": [{"title": "A"}]}, "cart": {"tasks": [{"title": "B"}]}}`), 0o644),
		os.WriteFile(filepath.Join(folder, "..", "state.json"), []byte(`{"currentTag": "cart"}`), 0o644))
	if err != nil {
		t.Fatal(err)
	}
	if list, err := Read(path); err != nil || !strings.HasPrefix(brief(list), "B The tag cart is read, and not master;") {
		t.Error(list, err)
	}
}

// FuzzParse holds every list that is accepted to what the root relies on.
func FuzzParse(f *testing.F) {
	for name := range formats {
		data, _ := os.ReadFile(filepath.Join("testdata", name))
		f.Add(string(data))
	}
	for text := range mistakes {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return // Read refuses it first.
		}
		list, err := parse(text, "")
		if err != nil {
			return
		}
		ids := map[string]bool{}
		for _, task := range list.Tasks {
			if task.ID == "" || task.Title == "" || ids[task.ID] || !utf8.ValidString(fmt.Sprint(task)) {
				t.Fatalf("%+v", task)
			}
			ids[task.ID] = true
		}
		for _, task := range list.Tasks {
			for _, need := range task.Needs {
				if !ids[need] || need == task.ID {
					t.Fatalf("%q needs %q", task.ID, need)
				}
			}
		}
	})
}
