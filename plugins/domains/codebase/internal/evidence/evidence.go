package evidence

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/domains/codebase/internal/gate"
	"github.com/cairn/cairn/plugins/domains/codebase/internal/testrun"
)

// Runs are the results of one gate, which is green on the work but for old failures.
type Runs struct {
	Gate string
	// Before is nil if the gate is one that only the work calls for.
	Before *gate.Result
	// After is the result on the work. Again is that of a second run, if [Runs.NeedsAgain].
	After, Again gate.Result
	// OldCode has the work's tests over the old code, and OldTests the old tests over the work's code.
	OldCode, OldTests gate.Result
	// BeforeAgain is that of a second run before the work, if [Runs.NeedsAgain], and OldCodeAgain
	// that of a second run over the old code, if [Runs.NeedsOldCodeAgain].
	BeforeAgain, OldCodeAgain gate.Result
}

// Reading is what some runs show. Each list names tests or, where a gate names none, the gate.
type Reading struct {
	// Turned went from red to green by the change to the code.
	Turned []string
	// Flaky were red on the old code, and not on a second run of it.
	Flaky []string
	// NewAPI are new tests, or cases added to old ones, that pass, and that can't be built with the old code.
	NewAPI []string
	// Added counts the new tests that pass.
	Added int
	// Broken are old tests that fail on the new code.
	Broken []string
	// Bent were red, and are green or gone only because the tests changed.
	Bent []string
	// Lost says which tests no longer run.
	Lost []string
}

// NeedsAgain reports whether something that was red may be green now. That counts only if it
// is red twice before the work, and green twice after.
func (r Runs) NeedsAgain() bool {
	return r.Before != nil && !r.Before.Passed() && (r.After.Passed() || len(r.Before.Tests.NewFailures(r.After.Tests)) > 0)
}

// NeedsOldCodeAgain reports whether something that was green is red with the work's tests over the
// old code. The work may have given it a new case, or it may be flaky.
func (r Runs) NeedsOldCodeAgain() bool {
	if r.Before == nil || r.OldCode.Unfinished {
		return false
	}
	if !r.After.Tests.Seen {
		return r.Before.Passed() && !r.OldCode.Passed()
	}
	was, onOld := r.Before.Tests.Index(), r.OldCode.Tests.Index()
	return slices.ContainsFunc(r.OldCode.Tests.Failures(), func(name string) bool {
		return was(name) == testrun.Passed && onOld(name) == testrun.Failed
	})
}

// Read adds what a gate's runs show of a change with these sides.
func (d *Reading) Read(r Runs, sides Sides) {
	var before gate.Result
	if r.Before != nil {
		before = *r.Before
		d.readOldFailures(r, before, sides)
		d.readOldTests(r, before)
	}
	if !r.OldCode.Unfinished {
		d.readNewTests(r, before, sides)
	}
	d.Added += max(min(r.After.Tests.Passed-before.Tests.Passed, r.After.Tests.Ran()-before.Tests.Ran()), 0)
	if lost := r.After.Tests.Lost(before.Tests); lost != "" {
		d.Lost = append(d.Lost, lost)
	}
}

func (r Runs) whole() string { return "`" + r.Gate + "` as a whole (it names no test)" }

// turn records something that was red on the old code, and is green on the new.
func (d *Reading) turn(name string, reliablyRed bool) {
	if reliablyRed {
		d.Turned = append(d.Turned, name)
	} else {
		d.Flaky = append(d.Flaky, name)
	}
}

func (d *Reading) readOldFailures(r Runs, before gate.Result, sides Sides) {
	if !before.Passed() && len(before.Tests.Failures()) == 0 && r.After.Passed() {
		hadNoTests := before.Tests.Seen && before.Tests.Ran() == 0
		if r.OldTests.Passed() && r.Again.Passed() && !hadNoTests {
			d.turn(r.whole(), !r.BeforeAgain.Passed())
		} else if !r.OldTests.Passed() && len(sides.Changed) > 0 && !hadNoTests {
			d.Bent = append(d.Bent, r.whole())
		}
	}
	after, again, oldTests := r.After.Tests.Index(), r.Again.Tests.Index(), r.OldTests.Tests.Index()
	beforeAgain := r.BeforeAgain.Tests.Index()
	for _, c := range before.Tests.Cases {
		switch {
		case !c.Outcome.Red() || after(c.Name).Red():
		case oldTests(c.Name).Red() || r.OldTests.Tests.Ran() == 0:
			d.Bent = append(d.Bent, c.Name)
		case c.Outcome == testrun.Broken:
			if r.After.Tests.Passed > before.Tests.Passed && r.Again.Tests.Passed >= r.After.Tests.Passed {
				d.turn(c.Name, beforeAgain(c.Name).Red())
			}
		case oldTests(c.Name) != testrun.Passed:
			d.Bent = append(d.Bent, c.Name)
		case after(c.Name) == testrun.Passed && again(c.Name) == testrun.Passed:
			d.turn(c.Name, beforeAgain(c.Name).Red())
		}
	}
}

func (d *Reading) readOldTests(r Runs, before gate.Result) {
	ran := before.Passed() || before.Tests.Passed > 0
	switch broken := r.OldTests.Tests.NewFailures(before.Tests); {
	case len(broken) > 0:
		d.Broken = append(d.Broken, broken...)
	case ran && !r.OldTests.Passed() && !r.OldTests.StoodBefore(before):
		d.Broken = append(d.Broken, r.whole())
	}
}

func (d *Reading) readNewTests(r Runs, before gate.Result, sides Sides) {
	old, after := r.OldCode.Tests, r.After.Tests
	if !after.Seen {
		if before.Passed() && r.After.Passed() && !r.OldCode.Passed() {
			d.turn(r.whole(), r.Before == nil || !r.OldCodeAgain.Passed())
		}
		return
	}
	was, onOld, now := before.Tests.Index(), old.Index(), after.Index()
	onOldAgain := r.OldCodeAgain.Tests.Index()
	unbuilt := !r.OldCode.Passed() && old.Ran() == 0
	for _, name := range old.NewFailures(before.Tests) {
		if onOld(name) == testrun.Failed && now(name) == testrun.Passed {
			d.turn(name, was(name) != testrun.Passed || onOldAgain(name).Red())
		} else if !now(name).Red() && now(name) != testrun.Skipped {
			unbuilt = true
		}
	}
	for _, c := range after.Cases {
		inNewFile := sides.NewInline && !strings.HasPrefix(c.Name, "Doc-tests ")
		if (unbuilt || inNewFile) && c.Outcome == testrun.Passed && was(c.Name) == "" && onOld(c.Name) == "" {
			d.NewAPI = append(d.NewAPI, c.Name)
		}
	}
	if unbuilt && !after.NamesAll() && after.Passed > before.Tests.Passed {
		d.NewAPI = append(d.NewAPI, r.whole())
	}
	// A row in a table of cases has no name of its own.
	if unbuilt && len(d.NewAPI) == 0 && len(sides.Cut) == 0 && after.Passed > 0 && after.Skipped <= before.Tests.Skipped {
		for _, file := range sides.Grown {
			d.NewAPI = append(d.NewAPI, "the cases added to "+file)
		}
	}
}

// StillRed names the tests that fail in both of two results.
func StillRed(before, now gate.Result) []string {
	outcome := now.Tests.Index()
	return slices.DeleteFunc(before.Tests.Failures(), func(name string) bool { return !outcome(name).Red() })
}
