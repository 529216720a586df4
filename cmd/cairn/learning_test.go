//go:build slow

package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhatOneListFoundOutIsToldToTheNextInThatRepositoryOnly(t *testing.T) {
	r := repository(t, map[string]string{"check.sh": "test -e check.sh", "one.md": "- [ ] Print labels\n", "two.md": "- [ ] Fold the labels\n"})
	clone := filepath.Join(t.TempDir(), "clone")
	r.git("clone", "-q", ".", clone)
	builder := r.script(`case $prompt in
*"Fold the labels"*) { echo "$prompt"; cairn tool repo notebook pegs; cairn tool repo act north; } > told 2>&1; true;;
*) cairn tool repo note "Labels hang on pegs." && echo label > labels.txt;;
esac`)
	reviewer := r.script(`echo '{"summary": "Good.", "complete": 9, "placeholders": 10, "points": []}'`)
	build := func(repo, list string) string {
		return r.session(0, "build", "--repo", repo, "--spec", filepath.Join(repo, list), "--gate", "sh check.sh",
			"--builder", builder, "--reviewer", reviewer, "--mode", "autonomous").Playbook
	}

	first, second := build(r.dir, "one.md"), build(r.dir, "two.md")

	told := r.git("show", "cairn/"+second+":told")
	contains(t, told, "Your notes:\n- "+first+"/n1 (fact): Labels hang on pegs.", "“Print labels” passed its checks with changes to labels.txt",
		"Your fact "+first+"/n1", `a builder has no tool "act"`)
	if told := r.git("-C", clone, "show", "cairn/"+build(clone, "two.md")+":told"); strings.Contains(told, "hang on pegs") {
		t.Errorf("another repository was told:\n%s", told)
	}
}

func TestAReviewerThatGivesNoVerdictCostsNoTryAndStopsTheSession(t *testing.T) {
	r := repository(t, map[string]string{"one.md": "- [ ] Print labels\n"})
	session := r.buildWith(1, "echo label > labels.txt", "--spec", "one.md", "--gate", "test -e one.md", "--reviewer", "echo Looks fine.")
	equal(t, "the session", []any{session.StopReason, session.Tasks[0].Status, session.Tasks[0].Attempts}, []any{"helper_unavailable", "pending", 0})
}

func TestABuildSaysAtItsStartThatNobodyWillReview(t *testing.T) {
	approves := `echo '{"summary": "Good.", "complete": 9, "placeholders": 10, "points": []}'`
	for reviewer, status := range map[string]int{"": 3, approves: 0} {
		t.Run(fmt.Sprint("status ", status), func(t *testing.T) {
			r := repository(t, map[string]string{"one.md": "- [ ] Print labels\n"})
			p := r.start("build", "--spec", "one.md", "--gate", "test -e one.md", "--builder", "echo label > labels.txt", "--mode", "autonomous", "--reviewer", reviewer)
			p.finish(status)
			equal(t, "whether it is said", strings.Contains(p.stderr.String(), "No reviewer will read the work"), reviewer == "")
		})
	}
}
