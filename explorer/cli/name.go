package cli

import (
	"path/filepath"
	"strings"

	"github.com/cairn/cairn/explorer/internal/config/plan"
	"github.com/cairn/cairn/explorer/internal/config/playbook"
)

// findPlaybook is [playbook.Find], except that a file whose records were made under its own name
// keeps that name, though a playbook has it too.
func (a *app) findPlaybook(target string) (*playbook.Playbook, error) {
	p, err := playbook.Find(a.home, target)
	if err != nil || p.OwnName == "" {
		return p, err
	}
	last := a.originOf(p.OwnName).Target
	if filepath.IsAbs(last) && filepath.Base(last) == filepath.Base(p.Target) {
		p.Name = p.OwnName
	}
	return p, nil
}

// carryOn gives the arguments of the command that carries a session on.
func (a *app) carryOn(p *plan.Plan) string {
	name := quote(plain(p.Name))
	found, err := playbook.Find(a.home, p.Name)
	if err != nil {
		return "run " + name // The records tell the rest.
	}
	again := "run " + name
	if found.Target != p.Playbook.Target || p.Playbook.Name != p.Name {
		again = "run " + quote(plain(p.Playbook.Target)) + " --name " + name
	}
	return again + setFlags(p.Sets)
}

// groundText names a session with its settings, those that its records remember included.
func groundText(p *plan.Plan) string {
	if len(p.Sets) == 0 {
		return p.Name
	}
	return p.Name + " (" + strings.TrimSpace(setFlags(p.Sets)) + ")"
}

func setFlags(sets []string) (flags string) {
	for _, set := range sets {
		flags += " --set " + quote(plain(set))
	}
	return flags
}
