package task

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func python(t *testing.T) string {
	// Where python3 is a version manager's script, the program behind it starts much sooner.
	out, err := exec.Command("python3", "-c", "import sys; print(sys.executable)").Output()
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal("CI must install python3")
	} else if err != nil {
		t.Skip("python3 is not installed")
	}
	return strings.TrimSpace(string(out))
}

func passes(t *testing.T, python, command string, layers ...Files) bool {
	folder, files := t.TempDir(), Files{}
	for _, layer := range layers {
		maps.Copy(files, layer)
	}
	for name, text := range files {
		path := filepath.Join(folder, name)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(text), 0o644) != nil {
			t.Fatal("can't write", path)
		}
	}
	cmd := exec.Command("sh", "-c", strings.Replace(command, "python3", `"$0"`, 1), python)
	cmd.Dir = folder
	return cmd.Run() == nil
}

// TestHumanEval holds the reader against the real file, and logs how good its visible examples are.
func TestHumanEval(t *testing.T) {
	if os.Getenv("CAIRN_HUMANEVAL") == "" {
		t.Skip("CAIRN_HUMANEVAL doesn't name HumanEval.jsonl.gz")
	}
	tasks, err := Read(os.Getenv("CAIRN_HUMANEVAL"))
	if err != nil {
		t.Fatal(err)
	}
	var bare, wrong []string
	python := python(t)
	for _, task := range tasks {
		if passes(t, python, task.Grade, task.Repo, task.Hidden) || !passes(t, python, task.Grade, task.Repo, task.Fix, task.Hidden) {
			t.Errorf("%s doesn't fail before its fix and pass after", task.Name)
		}
		if strings.Contains(task.Repo["tests/test_examples.py"], "test_defined") {
			bare = append(bare, task.Name)
		} else if !passes(t, python, task.Gate, task.Repo, task.Fix) {
			wrong = append(wrong, task.Name)
		}
	}
	t.Logf("%d tasks; %d with no example: %s; %d whose examples the reference fails: %s", len(tasks), len(bare), bare, len(wrong), wrong)
}

func TestExamplesComeFromTheDocstring(t *testing.T) {
	const source = `def tally(words, n=2):
    """Counts, as in tally(words) for some words.
    >>> tally(['a)', "b"], 3)
    {'a': 1.5, 'b': (True, None)}
    >>> tally([])
    >>> tally(range(3))
    3
    tally('x') ➞ -1
    tally(1) # returns 'one'
    tally(2) should return [2].
    tally(3) == 2 * 3
    retally(4) => 4
    """
`
	var got []string
	for _, e := range examplesIn(source, "tally") {
		got = append(got, e.call+" is "+e.result)
	}
	want := `tally(['a)', "b"], 3) is {'a': 1.5, 'b': (True, None)}; tally('x') is -1; tally(1) is 'one'; tally(2) is [2]`
	if strings.Join(got, "; ") != want {
		t.Errorf("got %q", got)
	}
}

func TestAProblemKeepsItsTestsAndSolutionHidden(t *testing.T) {
	tasks, err := readHumanEval("x.jsonl", []byte(`{"task_id": "Ours/1", "entry_point": "half", "canonical_solution": "    return n / 2\n",`+
		`"prompt": "def half(n):\n    '''\n    >>> half(1)\n    0.5\n    '''\n", "test": "def check(f):\n    assert f(808) == 404\n"}`+"\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	task, python := tasks[0], python(t)
	if seen := fmt.Sprint(task.Text, task.Gate, task.Repo); strings.Contains(seen, "808") || strings.Contains(seen, "n / 2") {
		t.Errorf("the builder sees %s", seen)
	}
	fitted := Files{"solution.py": "def half(n): return 0.5"}
	got := fmt.Sprint(passes(t, python, task.Gate, task.Repo), passes(t, python, task.Gate, task.Repo, fitted),
		passes(t, python, task.Grade, task.Repo, fitted, task.Hidden), passes(t, python, task.Grade, task.Repo, task.Fix, task.Hidden))
	if got != "false true false true" {
		t.Errorf("the gate before and on fitted code; the hidden tests on that and on the fix: %s", got)
	}
}

func TestOnlyATasksWordsLoseTheirOddSpaces(t *testing.T) {
	const file = "-- repo/x.sql\n--- repo/x.sql\nselect '\u00a0';\n"
	task, err := readArchive("t.txtar", []byte("-- task.yaml --\ntask:\u00a0a\ngate: b\ngrade: c\n-- repo/x.sql --\n"+file+"-- hidden/y --\n"))
	if err != nil || task.Text != "a" || task.Repo["x.sql"] != file {
		t.Errorf("got %+v, %v", task, err)
	}
}

func TestBadArchivesAreRefused(t *testing.T) {
	const head = "-- task.yaml --\ntask: a\ngate: b\ngrade: c\n"
	for text, want := range map[string]string{
		"":                                        "needs a part",
		head:                                      "both repo/ and hidden/",
		head + "gaet: d\n":                        `did you mean "gate"`,
		head + "-- repo/../x --\n":                "a plain path",
		head + "-- repo/.GIT/hooks --\n":          "a plain path",
		head + "-- tests/x --\n":                  "under repo/, hidden/ or fix/",
		head + "-- repo/x --\n-- repo/x --\n":     `"repo/x" is given twice`,
		head + "-- repo/x --\n-- hidden/y\n":      "begins no part",
		head + "-- repo/x --\n--hidden/y--\n":     "begins no part",
		head + "-- repo/x --\n  -- hidden/y --\n": "begins no part",
		head + "-- repo/x --\n--\u00a0hidden/y\u00a0--\n": "begins no part",
		head + "-- repo/x --\n— fix/y —\n":                "begins no part",
	} {
		if _, err := readArchive("t.txtar", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestSpacesAfterAMarkerLeaveAHiddenTestHidden(t *testing.T) {
	got, err := readArchive("t.txtar", []byte("\uFEFF-- task.yaml --\t\r\ntask: a\ngate: b\ngrade: c\n-- repo/a --\nseen \n-- hidden/b -- \nsecret\n"))
	if err != nil || got.Repo["a"] != "seen \n" || got.Hidden["b"] != "secret\n" {
		t.Errorf("got %+v, %v", got, err)
	}
}
