package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/explorer/internal/build/goals"
	"github.com/cairn/cairn/explorer/internal/config/plan"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/explorer/internal/view"
)

const ordersHelp = "Type continue; or modify, after editing the tasks or with guidance after it; or retry TASK; or cancel."

// mostDiffLines is how much of each diff is shown where there may be many.
const mostDiffLines = 150

func reviewCommand(a *app) *cobra.Command {
	var asJSON, all bool
	var task string
	cmd := &cobra.Command{
		Use:   "review NAME [continue | modify [GUIDANCE] | cancel]",
		Short: "Show how the tasks stand, with diffs, or answer a checkpoint",
		Long: `Show what needs your eye, with its diffs, and how every task stands; or answer a session that waits
at a checkpoint.

modify has the tasks read again, so edit them first; any GUIDANCE goes to every later attempt.
A session that is at work takes modify and cancel when its iteration ends.`,
		Args: func(cmd *cobra.Command, args []string) error {
			if _, ok := parseOrder(args[min(len(args), 1):]); len(args) > 1 && !ok {
				return fmt.Errorf("%q is no answer; give continue, modify or cancel", strings.Join(args[1:], " "))
			}
			return exactly("NAME")(cmd, args[:min(len(args), 1)])
		},
		RunE: func(_ *cobra.Command, args []string) error {
			s, b, err := a.openProgress(args[0])
			if err != nil {
				return err
			}
			if order, ok := parseOrder(args[1:]); ok {
				return a.answer(s, b, order)
			} else if asJSON {
				return a.printJSON(b)
			}
			if task == "" {
				return a.printReview(s, b, all)
			}
			t, err := b.Named(task)
			if err != nil {
				return badInput(err)
			}
			return a.printWork(s, t, math.MaxInt)
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "show every task with its evidence and its diff")
	cmd.Flags().StringVar(&task, "task", "", "show only the task with this `id`, and all of its diff")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the progress file")
	return cmd
}

func (a *app) openProgress(name string) (*store.Store, *goals.Progress, error) {
	s, err := a.openStore(name)
	if err != nil {
		return nil, nil, err
	}
	b, err := view.ReadProgress(s)
	if err == nil && b == nil {
		err = badInput(fmt.Errorf("%q has had no goals; give it some with `cairn build`, or `cairn run --goal`", name))
	}
	return s, b, err
}

// printWork shows a task with the diff of its latest attempt.
func (a *app) printWork(s *store.Store, t *goals.Task, mostLines int) error {
	a.printTask(t)
	if t.LastRun == 0 {
		return nil
	}
	evidence, _, err := s.Evidence(t.LastRun)
	lines := slices.Collect(strings.Lines(plain(evidence.GetWork().GetDiff())))
	if len(lines) == 0 {
		return err
	}
	fmt.Fprintln(a.stdout, strings.Join(lines[:min(len(lines), mostLines)], ""))
	if more := len(lines) - mostLines; more > 0 {
		fmt.Fprintf(a.stdout, "For the other %s: %s\n\n", count(more, "line"), a.typed("review "+quote(plain(s.Name()))+" --task "+quote(oneLine(t.ID))))
	}
	return err
}

// stopDetail says in words why the session that last had goals stopped.
func stopDetail(s *store.Store, b *goals.Progress) string {
	sessions, _ := s.Sessions()
	for _, session := range sessions {
		if session.Number == b.Session && session.StopDetail != "" {
			return session.StopDetail
		}
	}
	return b.Status
}

func (a *app) printReview(s *store.Store, b *goals.Progress, all bool) error {
	shown, extent := b.ForReview(), shownForReview
	if all {
		extent = shownAll
		shown = append(shown, slices.DeleteFunc(slices.Clone(b.Tasks), (*goals.Task).NeedsEye)...)
	}
	for _, t := range shown {
		if err := a.printWork(s, t, mostDiffLines); err != nil {
			return err
		}
	}
	if all && b.Whole != nil {
		a.printWhole(b.Whole)
	}
	printProgress(a.stdout, b)
	switch running := s.Running(); {
	case running && b.Status == plan.Waiting:
		fmt.Fprintln(a.stdout, "The session waits for your word: continue, modify or cancel.")
	case running:
		fmt.Fprintf(a.stdout, "The session is at work, in iteration %d.\n", b.Iteration)
	case b.Status == plan.Waiting || b.Status == plan.Working:
		fmt.Fprintln(a.stdout, "The last session was killed; the same command carries on.")
	default:
		fmt.Fprintf(a.stdout, "The last session stopped: %s.\n", oneLine(stopDetail(s, b)))
	}
	if b.Whole != nil {
		a.printNext(b, s.Name(), extent)
	}
	return nil
}

func (a *app) answer(s *store.Store, b *goals.Progress, order store.Order) error {
	switch {
	case order.Kind == store.Retry:
		return a.retry(s, b, order)
	case !s.Running():
		return badInput(errors.New("no session is running; the command that started the last one carries on"))
	case order.Kind == store.Continue && b.Status != plan.Waiting:
		return badInput(errors.New("the session is not waiting at a checkpoint"))
	}
	if err := s.Order(order); err != nil {
		return err
	}
	if b.Status == plan.Waiting {
		fmt.Fprintln(a.stdout, "The session has your word.")
	} else {
		fmt.Fprintln(a.stdout, "The session takes it when this iteration ends.")
	}
	return nil
}

// parseOrder reads an answer to a checkpoint.
func parseOrder(words []string) (order store.Order, ok bool) {
	if len(words) == 0 {
		return order, false
	}
	order = store.Order{Kind: strings.ToLower(words[0]), Text: strings.Join(words[1:], " ")}
	switch order.Kind {
	case store.Continue, store.Cancel:
		return order, order.Text == ""
	case store.Retry:
		order.Task, order.Text, _ = strings.Cut(order.Text, " ")
		return order, order.Task != ""
	}
	return order, order.Kind == store.Modify
}
