package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/failure/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/sdk/converter"
)

// collect follows a workflow's history to its end, and brings each cell here as it ends.
func (a *asker) collect(ctx context.Context, id string) error {
	fmt.Fprintf(os.Stderr, "Following the workflow %s; results go to %s.\n", id, a.Out)
	if queue, err := a.DescribeTaskQueue(ctx, a.post.queue, enums.TASK_QUEUE_TYPE_ACTIVITY); err == nil && len(queue.Pollers) == 0 {
		fmt.Fprintln(os.Stderr, "No worker has polled the queue yet. Start some with `cairn-temporal worker`.")
	}
	c := &collection{asker: a, scheduled: map[int64]string{}}
	for events := a.GetWorkflowHistory(ctx, id, "", true, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		if err == nil {
			err = c.take(ctx, event)
		}
		if err != nil {
			return err
		}
	}
	a.discard(ctx, c.order.Files)
	return os.Remove(filepath.Join(a.Out, ticketFile))
}

// collection is one reading of a workflow's history.
type collection struct {
	*asker
	order order
	// scheduled has the cells by the ids of the events that scheduled them.
	scheduled map[int64]string
	ended     int
}

func (c *collection) take(ctx context.Context, event *history.HistoryEvent) error {
	payloads := converter.GetDefaultDataConverter()
	switch event.EventType {
	case enums.EVENT_TYPE_WORKFLOW_EXECUTION_STARTED:
		return payloads.FromPayloads(event.GetWorkflowExecutionStartedEventAttributes().Input, &c.order)
	case enums.EVENT_TYPE_ACTIVITY_TASK_SCHEDULED:
		c.scheduled[event.EventId] = event.GetActivityTaskScheduledEventAttributes().ActivityId
	case enums.EVENT_TYPE_ACTIVITY_TASK_COMPLETED:
		var d delivery
		completed := event.GetActivityTaskCompletedEventAttributes()
		if err := payloads.FromPayloads(completed.Result, &d); err != nil {
			return err
		}
		return c.end(completed.ScheduledEventId, func(cell cell) (string, error) { return c.receive(ctx, cell, d) })
	case enums.EVENT_TYPE_ACTIVITY_TASK_FAILED:
		failed := event.GetActivityTaskFailedEventAttributes()
		return c.end(failed.ScheduledEventId, c.giveUp(failed.Failure))
	case enums.EVENT_TYPE_ACTIVITY_TASK_TIMED_OUT:
		timedOut := event.GetActivityTaskTimedOutEventAttributes()
		return c.end(timedOut.ScheduledEventId, c.giveUp(timedOut.Failure))
	}
	return nil
}

// end keeps what came of a cell, unless it is here already or the file no longer asks for it so.
func (c *collection) end(scheduled int64, keep func(cell) (outcome string, err error)) error {
	c.ended++
	named := func(x cell) bool { return x.Cell == c.scheduled[scheduled] }
	now, then := slices.IndexFunc(c.Cells, named), slices.IndexFunc(c.order.Cells, named)
	if now < 0 || then < 0 || c.Cells[now].Status == "done" || c.Cells[now].Terms != c.order.Cells[then].Terms {
		return nil
	}
	outcome, err := keep(c.Cells[now])
	if err != nil {
		return fmt.Errorf("collecting %s: %w", c.Cells[now].Cell, err)
	}
	fmt.Fprintf(os.Stderr, "[%d/%d] %s: %s\n", c.ended, len(c.order.Cells), c.Cells[now].Cell, outcome)
	return nil
}

func (c *collection) giveUp(why *failure.Failure) func(cell) (string, error) {
	return func(cell cell) (string, error) {
		reason := "no worker could run it: " + why.GetMessage()
		return fmt.Sprintf("FAILED: %q", reason), result{"cell": cell.Cell, "terms": cell.Terms, "status": "failed", "reason": reason}.write(c.Out, cell.Cell)
	}
}

// receive moves a cell's own files in last, since its result is among them.
func (c *collection) receive(ctx context.Context, cell cell, d delivery) (outcome string, err error) {
	folder, err := os.MkdirTemp(c.Out, ".incoming-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(folder)
	if err := c.fetch(ctx, d.Records, folder); err != nil {
		return "", err
	}
	for _, part := range []string{"records", "cells"} {
		to := filepath.Join(c.Out, part, cell.Cell)
		if err := errors.Join(os.MkdirAll(filepath.Dir(to), 0o700), os.RemoveAll(to)); err != nil {
			return "", err
		}
		// A session that never began has no records.
		if err := os.Rename(filepath.Join(folder, part, cell.Cell), to); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	c.discard(ctx, d.Records)
	if d.Result["status"] != "done" {
		return fmt.Sprintf("FAILED on %s: %q", d.Worker, d.Result["reason"]), nil
	}
	return "done on " + d.Worker, nil
}
