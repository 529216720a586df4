package cli

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/explorer/internal/config/plan"
	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/toolbox"
	"github.com/cairn/cairn/plugins/sdk"
)

// sessionFlags are what the user can say of a session.
type sessionFlags struct {
	plan          plan.Plan
	limits        playbook.Limits
	seed          uint64
	goals         []*sdk.Goal
	json, verbose bool
	detach        bool
	notify        string
	notifyTime    time.Duration
	// queue, if set, has the calls that play the session. begun is called once they are served.
	queue *toolbox.Queue
	begun func()
	// linger keeps the process after its session, until its context ends.
	linger bool
}

func (f *sessionFlags) addLimits(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.Var(duration{&f.limits.For}, "for", "end the session after this `time`, such as 30m")
	flags.Var(positive[int64]{&f.limits.Turns}, "turns", "end the session after `N` turns in all")
	flags.Var(positive[int64]{&f.limits.Runs}, "runs", "end the session after `N` runs")
	flags.Var(positive[int64]{&f.limits.Tokens}, "max-tokens", "end the session once models have used `N` tokens")
	flags.Var(positive[float64]{&f.limits.Cost}, "max-cost", "end the session once models have cost this `amount`, at the ledger's prices")
	flags.Var(positive[int64]{&f.limits.CallsPerHour}, "calls-per-hour", "wait rather than make more than `N` model calls an hour")
	flags.Var(duration{&f.limits.RunTime}, "run-time", "end an unattended run after this `time` (default: the playbook's, or "+span(plan.DefaultRunTime)+")")
	flags.Var(positive[int64]{&f.limits.RunTurns}, "run-turns", fmt.Sprintf("end an unattended run after `N` turns (default: the playbook's, or %d)", plan.DefaultRunTurns))
	flags.Var(positive[int64]{&f.limits.StuckAfter}, "stuck-after", fmt.Sprintf("end a run as stuck after `N` turns without progress (default: the playbook's, or %d)", plan.DefaultStuckAfter))
	flags.BoolVar(&f.plan.NoGuard, "no-guard", false, "switch the loop guard off, to measure what it saves")
}

func (f *sessionFlags) addExploring(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Uint64Var(&f.seed, "seed", 0, "the seed, a number `N`, for every run (default: the last session's, or 1)")
	flags.BoolVar(&f.plan.FreshSeeds, "fresh-seeds", false, "give each run another seed")
	flags.BoolVar(&f.plan.Forget, "forget", false, "start each run knowing nothing; the stored map and notebook stay as they are")
	flags.Var(positive[int64]{&f.limits.Decisions}, "decisions", "end the session once the player has called `N` tools, errors aside")
	flags.BoolVar(&f.plan.Bare, "bare", false, "give the player only look, act and end_run, and nothing that Cairn has learned, to measure what that adds")
	flags.Func("without", "withhold this `tool` from the player, to measure what it adds", func(name string) error {
		f.plan.Without = append(f.plan.Without, name)
		return toolbox.CanWithhold(name)
	})
	flags.StringArrayVar(&f.plan.Allow, "allow", nil, "let the player take this irreversible `action`, or all")
	flags.Func("goal", "stop once this `goal` is met: score=N or place=NAME", func(text string) error {
		goal, err := playbook.ParseGoal(text)
		f.goals = append(f.goals, goal)
		return err
	})
}

func (f *sessionFlags) addGoals(cmd *cobra.Command, mode string) {
	flags, g := cmd.Flags(), &f.plan.Goals
	*g = plan.DefaultGoals()
	g.Mode = mode
	flags.Func("mode", "with goals, wait at checkpoints or never: `hitl|autonomous` (default "+mode+")", func(text string) error {
		g.Mode = strings.ToLower(text)
		if g.Mode != plan.Hitl && g.Mode != plan.Autonomous {
			return errors.New("give hitl or autonomous")
		}
		return nil
	})
	flags.Var(positive[int64]{&g.Interval}, "hitl-interval", fmt.Sprintf("wait after every `N` iterations (default %d)", g.Interval))
}

func (f *sessionFlags) addOutput(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.plan.Name, "name", "", "keep the records under this `NAME`")
	flags.StringArrayVar(&f.plan.Sets, "set", nil, "change one of the domain's settings: `KEY=VALUE`")
	flags.BoolVar(&f.plan.Coached, "coached", false, "show the turns, pass typed lines to the player, and put no limit on a run")
	flags.BoolVar(&f.detach, "detach", false, "go on in the background once the session has begun, even after a logout")
	flags.StringVar(&f.notify, "notify", "", "run this shell `command` when the session ends or needs you; it gets $CAIRN_EVENT, $CAIRN_MESSAGE, and more on its standard input")
	f.notifyTime = defaultNotifyTime
	flags.Var(duration{&f.notifyTime}, "notify-time", "end that command after this `time` (default "+span(defaultNotifyTime)+")")
	addWeb(cmd)
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "show every turn and every run")
	flags.BoolVar(&f.json, "json", false, "print the summary as JSON")
}
