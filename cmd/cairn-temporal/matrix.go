package main

import (
	"time"

	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"
)

const (
	cellActivity = "cell"
	// mostPending stays under the server's limit on a workflow's pending activities, 2,000.
	mostPending = 1000
	// mostTries is how many workers may be lost over one cell. A cell that fails is a result, and has no second try.
	mostTries = 5
	// longest is how long a cell may take, and a parcel lie waiting.
	longest = 30 * 24 * time.Hour
)

// order is what a matrix workflow is asked to do.
type order struct {
	source
	Cells []cell
	// Known has the results, from before this workflow, that some of the cells need.
	Known map[string]result
	// Silence is how long a worker may give no heartbeat before its cell goes to another.
	Silence time.Duration
}

// source is a benchmark's files. File and Ledger are paths in the parcel; File is empty for a
// bundled benchmark, and Ledger for none.
type source struct {
	Files              parcel
	Name, File, Ledger string
}

// job is one cell for a worker, with the result of the cell that it comes after.
type job struct {
	Source source
	Cell   cell
	Before result
}

// delivery is a cell's result, with its records and files.
type delivery struct {
	Result  result
	Records parcel
	Worker  string
}

// matrix runs each cell as an activity that has the cell's name for its id. Whoever asked reads
// the deliveries, and the cells that were given up, from its history.
func matrix(ctx workflow.Context, o order) error {
	results, ended := map[string]result{}, map[string]bool{}
	for _, c := range o.Cells {
		if known := o.Known[c.After]; known != nil {
			results[c.After], ended[c.After] = known, true
		}
	}
	places, all := workflow.NewSemaphore(ctx, mostPending), workflow.NewWaitGroup(ctx)
	for _, c := range o.Cells {
		if err := places.Acquire(ctx, 1); err != nil {
			return err
		}
		all.Go(ctx, func(ctx workflow.Context) {
			defer places.Release(1)
			if workflow.Await(ctx, func() bool { return c.After == "" || ended[c.After] }) != nil {
				return
			}
			ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
				ActivityID: c.Cell, StartToCloseTimeout: longest, HeartbeatTimeout: o.Silence,
				RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: mostTries},
			})
			var d delivery
			_ = workflow.ExecuteActivity(ctx, cellActivity, job{o.source, c, results[c.After]}).Get(ctx, &d)
			results[c.Cell], ended[c.Cell] = d.Result, true
		})
	}
	all.Wait(ctx)
	return ctx.Err()
}
