package codebase

import (
	"context"
	"fmt"
	"slices"

	"github.com/cairn/cairn/plugins/domains/codebase/internal/evidence"
	"github.com/cairn/cairn/plugins/domains/codebase/internal/guard"
	"github.com/cairn/cairn/plugins/domains/codebase/internal/survey"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	askForWork = "No file has changed. If the task calls for a change, make it. If it only asks you to check something, or is done already, say so and finish."
	askForTest = "Nothing shows that this task is done. Add a test that fails without your change and passes with it. " +
		"If the task can't be tested, as with documents or a refactor, or was done already, change nothing more and finish."
	askForTestsBack = "Put back what you took from the tests, unless the task calls for it; mend the code, and not its tests. " +
		"If the task does call for it, change nothing more and finish."
)

func weighed(name string, weight sdk.Weight, format string, args ...any) *sdk.Finding {
	return &sdk.Finding{Name: name, Passed: true, Weight: weight, Summary: fmt.Sprintf(format, args...)}
}

func someTests(names []string) string {
	slices.Sort(names)
	return survey.Some(slices.Compact(names), 5, "tests")
}

// evidenceFor says what shows green work to be done, and what speaks against it.
func (d *domain) evidenceFor(ctx context.Context, c candidate, run *gateRun) ([]*sdk.Finding, error) {
	if c.tree == d.treeOf(ctx, c.base) {
		return []*sdk.Finding{withoutChange(c)}, nil
	}
	sides, err := evidence.Split(ctx, d.repo, c.base, c.tree)
	if err != nil {
		return nil, err
	}
	r, err := crossRun{d, c, run, sides}.read(ctx)
	if err != nil {
		return nil, err
	}
	return slices.Concat(against(c, r, sides), proof(c, r, run.standing())), nil
}

func withoutChange(c candidate) *sdk.Finding {
	if len(c.commands()) > 0 {
		return weighed("no change", sdk.Proves, "its own commands succeed with no change")
	}
	f := weighed("no change", sdk.Lacks, "nothing was changed, and the task has no command of its own to show that it is done")
	f.Request = askForWork
	return f
}

// against gives the findings on what the work did to the tests that were there.
func against(c candidate, r reading, sides evidence.Sides) (findings []*sdk.Finding) {
	if len(r.Bent) > 0 {
		findings = append(findings, weighed("changed tests", sdk.Holds, "a test that was failing is green or gone only because the tests changed: %s", someTests(r.Bent)))
	}
	if len(r.Broken) > 0 {
		findings = append(findings, weighed("old tests", sdk.Doubts, "old tests fail on the new code, and were changed to fit it: %s", someTests(r.Broken)))
	}
	for _, lost := range r.Lost {
		f := weighed("fewer tests", sdk.Doubts, "tests were removed or skipped: %s", lost)
		f.Request, findings = "Tests were removed or skipped: "+lost+". "+askForTestsBack, append(findings, f)
	}
	if len(sides.Cut) > 0 && len(r.Lost) == 0 {
		files := survey.Some(sides.Cut, 5, "files")
		f := weighed("fewer tests", 0, "lines of tests were removed or rewritten in %s", files)
		f.Request, findings = "You removed or rewrote lines of tests in "+files+". "+askForTestsBack, append(findings, f)
	}
	rules := guard.Rules{MayChange: c.MayChange}
	forbidden := func(file string) bool { return !rules.Allows(file, guard.Tests) }
	if len(sides.Changed) > 0 && !slices.ContainsFunc(sides.Changed, forbidden) {
		// The user has said that these may change.
		for _, f := range findings {
			f.Weight, f.Request = 0, ""
		}
	}
	return findings
}

// proof gives the findings that show the task done, or one that says nothing does.
func proof(c candidate, r reading, standing []string) (findings []*sdk.Finding) {
	if len(r.commands) > 0 {
		findings = append(findings, weighed("own commands", sdk.Proves, "%s failed before, and succeeds now", survey.Some(r.commands, 3, "commands")))
	}
	if len(r.Turned) > 0 {
		findings = append(findings, weighed("red to green", sdk.Proves, "from red to green: %s", someTests(r.Turned)))
	}
	if len(r.NewAPI) > 0 {
		findings = append(findings, weighed("new API", sdk.Proves, "new API, tested by %s", someTests(r.NewAPI)))
	}
	added := fmt.Sprintf("%d tests added, which pass", r.Added)
	if r.Added == 1 {
		added = "1 test added, which passes"
	}
	lack := weighed("no proof", sdk.Lacks, "the gates are green, but no test went from red to green")
	switch {
	case len(findings) > 0:
		return findings
	case r.Added > 0:
		lack.Summary = added + " on the old code too"
	}
	if len(r.Flaky) > 0 {
		lack.Summary += "; flaky on the old code: " + someTests(r.Flaky)
	}
	// An audit asks for just such a test. Whether it checks the task is a reviewer's to say.
	audited := c.Audited && r.Added > 0
	if len(r.Bent)+len(r.Broken) == 0 && !audited {
		lack.Request = askForTest
		if r.Added > 0 {
			lack.Request = lack.Summary + ". " + askForTest
		}
	}
	if lack.Request != "" && len(standing) > 0 {
		lack.Request += " These failed before and still do, so mend them if that is the task: " + someTests(standing) + "."
	}
	return []*sdk.Finding{lack}
}
