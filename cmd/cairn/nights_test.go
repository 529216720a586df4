//go:build slow

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	planA = "### Task 1: Add apples\n- [ ] make apples\n\n### Task 2: Update README\n- [ ] make readme-apples\n"
	planB = "### Task 1: Add pears\n- [ ] make pears\n\n### Task 2: Update README\n- [ ] make readme-pears\n"
)

// night builds a list with a builder that makes the files which its criteria name. It gives the
// build's name, its runs, and the files on its branch.
func (r *rig) night(list string, flags ...string) string {
	r.t.Helper()
	const builder = `for name in $(grep -o 'make [a-z-]*\(apples\|pears\|plums\)' | cut -c6-); do echo "$name = 1" > $name.py; done`
	script := r.write(filepath.Join(r.t.TempDir(), "builder"), "#!/bin/sh\n"+builder+"\n")
	s := r.session(3, append([]string{"build", "--spec", list, "--mode", "autonomous", "--builder", script, "--gate", "test -e README"}, flags...)...)
	name := strings.Replace(s.Playbook, filepath.Base(r.dir), "REPO", 1)
	return fmt.Sprint(name, " ", s.Runs, " ", strings.Fields(r.git("diff", "--name-only", "trunk", "cairn/"+s.Playbook)))
}

func TestEachListHasItsOwnNameAndBranch(t *testing.T) {
	r := repository(t, map[string]string{"README": "Fruit.\n", "planA.md": planA, "plans/B.md": planB})
	equal(t, "the first list", r.night("planA.md"), "REPO 2 [apples.py readme-apples.py]")
	equal(t, "the second", r.night("plans/B.md"), "REPO-plans-B 2 [pears.py readme-pears.py]")
	equal(t, "the first again", r.night(filepath.Join(r.dir, "planA.md")), "REPO 0 [apples.py readme-apples.py]")
	if err := os.Rename(filepath.Join(r.dir, "plans/B.md"), filepath.Join(r.dir, "moved.md")); err != nil {
		t.Fatal(err)
	}
	equal(t, "the second, moved", r.night("moved.md"), "REPO-plans-B 0 [pears.py readme-pears.py]")
}

func TestAPassIsCheckedAtEveryStart(t *testing.T) {
	r := repository(t, map[string]string{"README": "Fruit.\n", "planA.md": planA, "planB.md": planB})
	night := func(list string) string { return r.night(list, "--name", "work") }
	night("planA.md")
	r.git("branch", "-D", "cairn/work")
	contains(t, r.cairn("build", "--spec", "planA.md", "--name", "work", "--gate", "true", "--dry-run"), "2 had passed, and was reopened: its commit")
	equal(t, "with the branch deleted", night("planA.md"), "work 2 [apples.py readme-apples.py]")
	equal(t, "another list under the name", night("planB.md"), "work 2 [apples.py pears.py readme-apples.py readme-pears.py]")

	r.git("merge", "cairn/work")
	r.git("revert", "--no-edit", "HEAD~")
	r.write("planB.md", planB+"- [ ] make plums\n")
	equal(t, "a revert and a new criterion", night("planB.md"), "work 2 [pears.py plums.py]")
}

func TestUnprovenWorkHoldsThePushThroughTheNextTask(t *testing.T) {
	r, remote := repository(t, map[string]string{"README": "Fruit.\n"}), t.TempDir()
	r.git("init", "-q", "--bare", remote)
	r.git("remote", "add", "origin", remote)
	r.buildWith(3, "touch apples", "Add apples", "--gate", "test -e README", "--push", "origin")
	apples := "task-" + r.git("rev-parse", "--short=7", "cairn/work")
	r.buildWith(0, "touch pears", "Add pears", "--gate", "test -e pears", "--push", "origin")
	equal(t, "what was pushed", r.git("-C", remote, "branch"), "")
	contains(t, r.cairn("review", "work"), "“Add apples” has left the list", "accept work "+apples)
	contains(t, r.cairn("pr", "work", "--dry-run"), "## What is not proven\n\n- Add apples")
	contains(t, r.cairn("accept", "work", apples), "has passed")
	equal(t, "what was pushed once it was accepted", r.git("-C", remote, "log", "-1", "--format=%s", "cairn/work"), "Add pears")
}
