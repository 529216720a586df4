//go:build slow

package main

import (
	"path/filepath"
	"strings"
	"testing"
)

// script saves a shell script outside the repository.
func (r *rig) script(text string) string {
	return r.write(filepath.Join(r.t.TempDir(), "script"), "#!/bin/sh\nprompt=$(cat)\n"+text)
}

func TestASpecBecomesAListThatReadsBack(t *testing.T) {
	r := repository(t, map[string]string{"spec.md": "# Gift cards\n\nA card is worth 5: no more.\n- [ ] not a task\n", "shop/cart.sh": ""})
	planner := r.script(`case $prompt in *shop*"worth 5"*) ;; *) exit 1;; esac
cat <<'END'
Here it is: {"tasks": [
 {"id": "Redeem", "title": "Redeem: a card", "description": "One line.\n- [ ] two", "needs": ["issue"], "criteria": ["no", "It says: # 1"]},
 {"id": "issue", "title": "Issue a card"}], "assumptions": ["Cards never\nexpire."]}
END`)
	plan := []string{"plan", "spec.md", "--gate", "test -d shop"}
	contains(t, r.fails(2, "build", "--spec", "shop/cart.sh", "--dry-run"), "cairn plan FILE")
	contains(t, r.fails(2, plan...), "nobody is there to plan")
	contains(t, r.fails(2, append(plan, "--planner", "codx")...), `cairn: --planner: "codx" is neither a preset`)
	contains(t, r.fails(2, "build", "Sell cards", "--gate", "test -d shop", "--builder", "codx"), `cairn: --builder: "codx" is neither a preset`)
	contains(t, r.fails(1, append(plan, "--planner", r.script("echo I would rather not."))...), "I would rather not.")

	contains(t, r.cairn(append(plan, "--planner", planner)...), "Assumed: Cards never expire.", "cairn build --spec tasks.yaml")

	read := r.cairn("build", "--spec", "tasks.yaml", "--dry-run")
	contains(t, read, "Redeem: a card", "It says: # 1", "test -d shop", "2 tasks")
	if strings.Index(read, "Issue a card") > strings.Index(read, "Redeem: a card") {
		t.Errorf("a task comes before the one that it needs:\n%s", read)
	}
	contains(t, r.fails(2, append(plan, "--planner", planner)...), "tasks.yaml is there already")
	equal(t, "the repository", r.git("for-each-ref", "--format=%(refname)"), "refs/heads/trunk")
}
