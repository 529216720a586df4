package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/explorer"
	"github.com/cairn/cairn/explorer/internal/host"
	"github.com/cairn/cairn/explorer/internal/plan"
	"github.com/cairn/cairn/explorer/internal/playbook"
	"github.com/cairn/cairn/explorer/internal/store"
)

// sessionFlags are what the user can say of a session.
type sessionFlags struct {
	plan          plan.Plan
	limits        playbook.Limits
	seed          uint64
	json, verbose bool
}

func runCommand(a *app) *cobra.Command {
	var f sessionFlags
	cmd := &cobra.Command{
		Use:   "run TARGET",
		Short: "Explore for a session",
		Long: `Explore for a session, carrying on from the map and the notebook of earlier ones.

TARGET is a playbook's name or file, a story file, or a name that already has records.
With no limit a session lasts ` + span(plan.DefaultFor) + `. Ctrl-C ends the run and wraps up; a second one leaves at once.`,
		Example: `  cairn run caves --for 10s
  cairn run zork1.z3 --turns 20000
  cairn run caves --set world=7 --name caves7`,
		Args: exactly("TARGET"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("seed") {
				f.plan.Seed = &f.seed
			}
			if cmd.Flags().Changed("name") {
				if err := playbook.CheckName(f.plan.Name); err != nil {
					return badInput(fmt.Errorf("--name: %w", err))
				}
			}
			if err := a.complete(&f, args[0]); err != nil {
				return badInput(err)
			}
			return a.explore(cmd.Context(), &f)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(duration{&f.limits.For}, "for", "end the session after this `time`, such as 30m")
	flags.Var(positive[int64]{&f.limits.Turns}, "turns", "end the session after `N` turns in all")
	flags.Var(positive[int64]{&f.limits.Runs}, "runs", "end the session after `N` runs")
	flags.Var(positive[int64]{&f.limits.Tokens}, "max-tokens", "end the session once models have used `N` tokens")
	flags.Var(positive[float64]{&f.limits.Cost}, "max-cost", "end the session once models have cost this `amount`, at the ledger's prices")
	flags.Var(positive[int64]{&f.limits.CallsPerHour}, "calls-per-hour", "wait rather than make more than `N` model calls an hour")
	flags.Var(duration{&f.limits.RunTime}, "run-time", "end an unattended run after this `time` (default "+span(plan.DefaultRunTime)+")")
	flags.Var(positive[int64]{&f.limits.RunTurns}, "run-turns", fmt.Sprintf("end an unattended run after `N` turns (default %d)", plan.DefaultRunTurns))
	flags.Var(positive[int64]{&f.limits.StuckAfter}, "stuck-after", fmt.Sprintf("end a run as stuck after `N` turns without progress (default %d)", plan.DefaultStuckAfter))
	flags.Uint64Var(&f.seed, "seed", 0, "the seed, a number `N`, for every run (default: the last session's, or 1)")
	flags.BoolVar(&f.plan.FreshSeeds, "fresh-seeds", false, "give each run another seed")
	flags.StringVar(&f.plan.Name, "name", "", "keep the records under this `NAME`, not the playbook's")
	flags.StringArrayVar(&f.plan.Sets, "set", nil, "change one of the domain's settings: `KEY=VALUE`")
	flags.BoolVar(&f.plan.Coached, "coached", false, "show the turns, pass typed lines to the player, and put no limit on a run")
	flags.BoolVar(&f.plan.Forget, "forget", false, "start each run knowing nothing; the stored map and notebook stay as they are")
	flags.BoolVar(&f.plan.NoGuard, "no-guard", false, "switch the loop guard off, to measure what it saves")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "show every turn and every run")
	flags.BoolVar(&f.json, "json", false, "print the summary as JSON")
	return cmd
}

// complete fills in the plan from the target.
func (a *app) complete(f *sessionFlags, target string) (err error) {
	p := &f.plan
	name := target
	if p.Playbook, err = playbook.Find(a.home, target); err == nil {
		name = p.Playbook.Name
	} else if origin := a.originOf(target); errors.Is(err, playbook.ErrUnknown) && origin.Target != "" {
		p.Sets = append(origin.Sets, p.Sets...)
		p.Playbook, err = playbook.Find(a.home, origin.Target)
	}
	if err != nil {
		return err
	}
	if p.Name == "" {
		p.Name = name
	}
	p.Sets = lastOfEach(p.Sets)
	for _, set := range p.Sets {
		if err := p.Playbook.Set(set); err != nil {
			return err
		}
	}
	p.Home, p.Plugins = a.home, host.Finder{Home: a.home, Bundled: slices.Sorted(maps.Keys(a.bundled))}
	p.LedgerPath, p.LoadLedger = a.ledgerPath(), a.loadLedger
	p.Limit(f.limits)
	return nil
}

// originOf is how the last session under a name was asked for, or zero.
func (a *app) originOf(name string) (origin store.Origin) {
	if playbook.CheckName(name) == nil {
		if s, err := store.Open(a.home, name); err == nil {
			origin, _ = s.Origin()
		}
	}
	return origin
}

// lastOfEach drops the assignments that later ones replace.
func lastOfEach(sets []string) (kept []string) {
	for _, set := range sets {
		key, _, _ := strings.Cut(set, "=")
		kept = append(slices.DeleteFunc(kept, func(old string) bool { return strings.HasPrefix(old, key+"=") }), set)
	}
	return kept
}

func (a *app) explore(ctx context.Context, f *sessionFlags) error {
	progress := newProgress(a.stderr, &f.plan, f.verbose || f.plan.Coached)
	ctx, stop := untilSignal(ctx, progress.Say)
	defer stop()
	if f.plan.Coached {
		go a.passOnCoaching(f.plan.Name, progress)
	}
	session, err := explorer.Explore(ctx, &f.plan, progress)
	progress.close()
	if _, refused := errors.AsType[plan.Refusal](err); refused {
		return badInput(err)
	} else if session == nil {
		return err
	} else if f.json {
		return errors.Join(err, a.printJSON(session))
	}
	a.printSummary(session, &f.plan)
	return err
}

// untilSignal ends the context at the first signal to stop, and the process at the second.
func untilSignal(ctx context.Context, say func(string)) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	// Without this, a closed pipe would kill the session at its next line of progress.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		<-signals
		cancel()
		say("Ending the run and wrapping up. Press Ctrl-C again to leave at once.")
		// A closing terminal hangs up more than once.
		for s := range signals {
			if s != syscall.SIGHUP {
				os.Exit(exitFault)
			}
		}
	}()
	return ctx, cancel
}

// passOnCoaching leaves each typed line where `cairn coach` would.
func (a *app) passOnCoaching(name string, progress *progress) {
	<-progress.begun
	s, err := store.Open(a.home, name)
	for lines := bufio.NewScanner(a.stdin); err == nil && lines.Scan(); {
		if line := strings.TrimSpace(lines.Text()); line != "" {
			err = s.Coach(line)
		}
	}
	if err != nil {
		progress.Say("Typed lines can't reach the player: " + err.Error())
	}
}
