// Package doctor finds what would keep a session from starting. It starts plugins and asks each to
// describe itself, but begins no run, calls no model and leaves the home folder as it was.
package doctor

import (
	"cmp"
	"context"
	"os"
	"slices"

	"github.com/cairn/cairn/explorer/internal/config/host"
	"github.com/cairn/cairn/explorer/internal/config/ledger"
	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/internal/scratch"
)

// Status is how a check came out.
type Status string

const (
	// OK says that nothing is wrong.
	OK Status = "ok"
	// Note is for a playbook that waits for a target or a setting.
	Note Status = "note"
	// Missing is for what only some sessions need.
	Missing Status = "missing"
	// Failed is for a fault in the user's own files, or a lack in the target that was asked about.
	Failed Status = "failed"
)

// The sections that are not named for a plugin.
const (
	homeSection   = "home"
	ledgerSection = "ledger"
)

// Check is one thing that was looked at.
type Check struct {
	Section string `json:"section"`
	Name    string `json:"name"`
	Status  Status `json:"status"`
	Detail  string `json:"detail"`
}

// Exam says what to look at.
type Exam struct {
	Plugins    host.Finder
	LoadLedger func() (*ledger.Ledger, error)
	// Target is the one playbook to look at. Nil is all that have names.
	Target *playbook.Playbook
}

// visit is an exam under way.
type visit struct {
	Exam
	// scratch stands in for the home's work folder.
	scratch string
	// bindings is nil unless there is a ledger, and it can be read.
	bindings *ledger.Ledger
	// hidden are the variables that plugins don't inherit.
	hidden []string
	checks []Check
}

// Run gives the checks, with those of a section together.
func (e Exam) Run(ctx context.Context) ([]Check, error) {
	folder, err := scratch.Make(os.TempDir())
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Remove() }()
	v := &visit{Exam: e, scratch: folder.Path}
	v.home()
	v.ledger(ctx)
	if e.Target != nil {
		v.playbook(ctx, e.Target)
	} else {
		v.shelf(ctx)
	}
	first := map[string]int{homeSection: -2, ledgerSection: -1}
	slices.SortStableFunc(v.checks, func(a, b Check) int {
		return cmp.Or(cmp.Compare(first[a.Section], first[b.Section]), cmp.Compare(a.Section, b.Section))
	})
	return v.checks, ctx.Err()
}

// add records a check once, though several playbooks may lead to it.
func (v *visit) add(section, name string, status Status, detail string) {
	if check := (Check{section, name, status, detail}); !slices.Contains(v.checks, check) {
		v.checks = append(v.checks, check)
	}
}

// require records a check that has failed if there is an error.
func (v *visit) require(section, name, detail string, err error) {
	if err != nil {
		v.add(section, name, Failed, err.Error())
	} else {
		v.add(section, name, OK, detail)
	}
}

// lack is the status of something that a playbook can't do without.
func (v *visit) lack() Status {
	if v.Target != nil {
		return Failed
	}
	return Missing
}
