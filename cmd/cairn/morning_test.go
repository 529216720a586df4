//go:build slow

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var nightsWork = map[string]string{
	"calc.py":      "def add(a, b):\n    return a + b\n",
	"test_calc.py": "import calc\n\n\ndef test_add():\n    assert calc.add(1, 2) == 3\n\n\ndef test_wrong():\n    assert calc.add(2, 2) == 5\n",
	"tasks.md": `# The @calculator
- [x] T001 Set up
- [x] T002 Add add
- [ ] T003 Add half
- [ ] T004 Add Percent, with tests
  - [ ] Has tests
- [ ] T005 [P] Correct the wrong assertion
- [ ] T006 [P] Run it in CI
`}

const nightsBuilder = `
case $prompt in
*"Goal: Add half"*)
	echo 'def half(n): return n / 2' >> calc.py; echo 'def test_half(): assert calc.half(2) == 1' >> test_calc.py
	sed -i 's/\[ \] T003/[x] T003/' tasks.md ;;
*"Goal: Add Percent"*"really"*) echo 'def percent(n): return n * 100' >> calc.py; echo 'def test_percent(): assert calc.percent(1) == 100' >> test_calc.py ;;
*"Goal: Add Percent"*) echo 'It has Percent.' > README.md ;;
*"Goal: Correct"*) sed -i 's/== 5/== 4/' test_calc.py ;;
*"Goal: Run it"*) mkdir -p .github/workflows; echo 'on: push' > .github/workflows/ci.yml ;;
*) exit 1 ;;
esac`

// ghStandIn keeps its arguments and its input, and knows of a pull request once it has made one.
const ghStandIn = `#!/bin/sh
case $2 in
list) if [ -e "$0.create" ]; then echo https://example.com/pull/1; fi ;;
*) { echo "$*"; cat; } > "$0.$2"; echo https://example.com/pull/1 ;;
esac`

func TestANightAndItsMorning(t *testing.T) {
	r, remote, bin := repository(t, nightsWork, "pytest"), t.TempDir(), t.TempDir()
	r.git("init", "-q", "--bare", remote)
	r.git("remote", "add", "origin", remote)
	gh := r.write(filepath.Join(bin, "gh"), ghStandIn)
	r.env = append(r.env, "PATH="+bin+":"+os.Getenv("PATH"))
	night := func(status int) sessionJSON {
		return r.buildWith(status, nightsBuilder, "--spec", "tasks.md", "--push", "origin")
	}
	pushed := func() string { return r.git("-C", remote, "log", "-1", "--format=%s", "cairn/work") }
	ticks := func() string { return r.git("grep", "-ho", `\[x\] T00.`, "cairn/work", "tasks.md") }

	equal(t, "the night", standing(night(3)), []string{"T001 ticked 0", "T002 ticked 0", "T003 passed 1", "T004 unproven 1", "T005 held 1", "T006 unproven 1", "unmet"})
	equal(t, "what landed", r.landed(), "Add half\nAdd Percent, with tests\nRun it in CI\nTick what is done in tasks.md")
	equal(t, "what was pushed", pushed(), "Add half")
	equal(t, "the ticks", ticks(), "[x] T001\n[x] T002\n[x] T003")
	contains(t, r.git("log", "-1", "cairn/work~3"), "Shown by: from red to green: test_calc.test_half.", "calc.py      | 1 +")
	contains(t, r.git("log", "-1", "cairn/work~2"), "Unproven: the gates are green, but no test", "[?] Has tests (unchecked")
	review := r.cairn("review", "work")
	contains(t, review, "+It has Percent.", "Needs your eye:\n  T005 (held): a test that was failing", "on the branch cairn/work", "accept work T005")
	if !strings.HasPrefix(review, "T005 ") || strings.Contains(review, "+def half") {
		t.Errorf("the review is:\n%s", review)
	}
	read := r.cairn("show", "work", "1") + r.cairn("runs", "work") + r.cairn("status", "work") + r.cairn("notebook", "work") +
		r.cairn("notebook", "work", "--format", "markdown") + r.cairn("map", "work") + r.cairn("briefing", "work")
	if word := regexp.MustCompile(`(?i)\b(spawn|places?|reach|player|scorer?|lived|goals:|worlds?|walked|you are at)\b`).FindString(read); word != "" {
		t.Errorf("%q is in:\n%s", word, read)
	}
	contains(t, r.cairn("review", "work", "--task", "T003"), "+def half")

	contains(t, r.fails(2, "pr", "work"), ".github/workflows/ci.yml", "accept work T006")
	contains(t, r.fails(2, "accept", "work", "T003"), "done already")
	contains(t, r.cairn("accept", "work", "T005", "T006"), "T005 has passed", "T006 has passed", "The push to origin waits")
	contains(t, r.git("show", "cairn/work:test_calc.py"), "== 4")
	equal(t, "what was pushed, with a task unproven", pushed(), "Add half")
	equal(t, "the address", r.cairn("pr", "work"), "https://example.com/pull/1\n")
	contains(t, r.read(gh+".create"), "--head=cairn/work --title=The @calculator --body-file=- --base=trunk --draft", "## What changed\n\n- Add half",
		"## What proves it\n\n- Add half: from red to green", "## What is not proven\n\n- Add Percent, with tests: the gates are green", "nothing checked “Has tests”")

	r.cairn("reopen", "work", "T004", "--note", "really add it")
	// The user's own edit of the list, beside Cairn's ticks, is no conflict.
	r.write("tasks.md", strings.Replace(nightsWork["tasks.md"], "Add add", "Add a sum", 1))
	r.git("commit", "-qam", "Reword")
	equal(t, "the next night", standing(night(0))[2:], []string{"T003 passed 1", "T004 passed 1", "T005 passed 1", "T006 passed 1", "met"})
	equal(t, "its push", pushed()+", "+strings.ReplaceAll(ticks(), "[x] ", ""), "Tick what is done in tasks.md, T001\nT002\nT003\nT004\nT005\nT006")
	r.cairn("pr", "work")
	contains(t, r.read(gh+".edit"), "Add Percent, with tests: from red to green")

	r.git("merge", "-q", "cairn/work")
	r.cairn("reopen", "work", "T003")
	equal(t, "the ticks after a reopening", strings.Count(ticks(), "[x]"), 5)
	contains(t, r.cairn("build", "--spec", "tasks.md", "--name", "work", "--dry-run"), "Add half [pending]")
	contains(t, r.cairn("build", "--spec", "tasks.md", "--name", "work", "--dry-run", "--audit-ticks"), "Set up [pending]")
}
