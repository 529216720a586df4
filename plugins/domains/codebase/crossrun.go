package codebase

import (
	"context"
	"fmt"
	"slices"

	"github.com/cairn/cairn/plugins/domains/codebase/internal/evidence"
	"github.com/cairn/cairn/plugins/domains/codebase/internal/gate"
)

// crossRun runs the gates on mixtures of the old and the new, to learn what a green result owes to
// the code and what to the tests.
type crossRun struct {
	*domain
	candidate
	*gateRun
	sides evidence.Sides
}

// reading is what a cross-run shows. Commands are the task's own that failed before the work.
type reading struct {
	evidence.Reading
	commands []string
}

func (x crossRun) read(ctx context.Context) (r reading, err error) {
	// What a linter says of a mixture shows nothing. A build may make what the tests run.
	gates := slices.DeleteFunc(slices.Clone(x.gates), func(g gate.Gate) bool { return g.Kind == gate.Lint })
	runs, mended := map[string]*evidence.Runs{}, false
	for _, g := range x.gates {
		run := &evidence.Runs{Gate: g.Name, After: x.after[g.Name]}
		if before, known := x.before[g.Name]; known {
			run.Before = &before
		}
		if run.NeedsAgain() {
			run.Again = x.copy.runner.RunAgain(ctx, g)
			mended = true
		}
		runs[g.Name] = run
	}
	// The old tests come first, since they run with the dependencies that the checkout has now.
	oldTests, err := x.on(ctx, x.sides.OldTests, gates)
	if err != nil {
		return r, err
	}
	oldCode, err := x.on(ctx, x.sides.OldCode, gates)
	if err != nil {
		return r, err
	}
	for _, g := range x.gates {
		run := runs[g.Name]
		run.OldCode, run.OldTests = oldCode[g.Name], oldTests[g.Name]
		if g.Kind == gate.Lint || g.Kind == gate.Build {
			run.OldCode, run.OldTests = x.before[g.Name], run.After
		}
		// That holds only of a mixture, which the checkout still has.
		if run.NeedsOldCodeAgain() {
			run.OldCodeAgain = x.copy.runner.RunAgain(ctx, g)
		}
	}
	var beforeAgain results
	if mended {
		beforeAgain, err = x.runOn(ctx, x.base, x.gates)
		if err != nil {
			return r, err
		}
	}
	for _, g := range x.gates {
		runs[g.Name].BeforeAgain = beforeAgain[g.Name]
		r.Read(*runs[g.Name], x.sides)
	}
	err = x.readCommands(ctx, &r)
	return r, err
}

// on gives the gates' results on a tree, and runs them only if it is neither the old nor the new.
func (x crossRun) on(ctx context.Context, tree string, gates []gate.Gate) (results, error) {
	switch tree {
	case x.tree:
		return x.after, nil
	case x.treeOf(ctx, x.base):
		return x.before, nil
	}
	return x.runOn(ctx, tree, gates)
}

func (x crossRun) runOn(ctx context.Context, tree string, gates []gate.Gate) (results, error) {
	if err := x.switchTo(ctx, x.copy, x.base, tree); err != nil {
		return nil, err
	}
	all := results{}
	for _, g := range gates {
		if f := x.copy.unprepared; f != nil {
			all[g.Name] = gate.Result{Problem: f.Summary, Unfinished: true}
		} else {
			all[g.Name] = x.copy.runner.Run(ctx, g)
		}
	}
	return all, ctx.Err()
}

// readCommands runs the task's own commands on the old tree and, if need be, with the old tests.
func (x crossRun) readCommands(ctx context.Context, r *reading) error {
	commands := x.commands()
	if len(commands) == 0 {
		return nil
	}
	// They ran after the gates, and may use what those built.
	gates := slices.DeleteFunc(slices.Clone(x.gates), func(g gate.Gate) bool { return g.Kind != gate.Build && g.Kind != "" })
	gates = append(gates, commands...)
	before, err := x.runOn(ctx, x.base, gates)
	if err != nil {
		return err
	}
	if f := x.copy.unprepared; f != nil {
		return fmt.Errorf("the set-up fails on %.10s: %s", x.base, f.Summary)
	}
	var oldTests results
	namesFailures := slices.ContainsFunc(commands, func(g gate.Gate) bool { return len(before[g.Name].Tests.Failures()) > 0 })
	if (namesFailures || len(x.sides.Cut) > 0) && x.sides.OldTests != x.tree {
		oldTests, err = x.runOn(ctx, x.sides.OldTests, gates)
	}
	for _, g := range commands {
		bent := evidence.StillRed(before[g.Name], oldTests[g.Name])
		r.Bent = append(r.Bent, bent...)
		// A command that names no test, and fails with the old ones, may owe its success to their loss.
		owed := len(x.sides.Cut) > 0 && !oldTests[g.Name].Tests.Seen && !oldTests[g.Name].Passed()
		if len(bent) == 0 && !owed && !before[g.Name].Passed() {
			r.commands = append(r.commands, "`"+g.Run+"`")
		}
	}
	return err
}
