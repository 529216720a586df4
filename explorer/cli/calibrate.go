package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/explorer/internal/config/ledger"
	"github.com/cairn/cairn/explorer/internal/config/plan"
	"github.com/cairn/cairn/explorer/internal/session"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/internal/scratch"
	"github.com/cairn/cairn/plugins/sdk"
)

func calibrateCommand(a *app) *cobra.Command {
	var f sessionFlags
	cmd := &cobra.Command{
		Use:   "calibrate TARGET",
		Short: "Measure a game's turn rate, for its playbook",
		Long: `Start a playbook's game, turn the camera until the first view comes round again, and print the
settings that this shows. No records are kept.`,
		Example: "  cairn calibrate doom\n  cairn calibrate my-game.yaml",
		Args:    exactly("TARGET"),
		RunE: func(cmd *cobra.Command, args []string) error {
			f.plan.Sets, f.limits.Runs, f.limits.Turns = append(f.plan.Sets, "calibrate=true"), 1, 1
			if err := a.complete(cmd, &f, args[0]); err != nil {
				return badInput(err)
			}
			return a.calibrate(cmd.Context(), &f.plan)
		},
	}
	cmd.Flags().StringArrayVar(&f.plan.Sets, "set", nil, "change one of the domain's settings: `KEY=VALUE`")
	return cmd
}

// calibrate holds a session of one run, with no models, in a home of its own. A domain that has
// the setting "calibrate" gives its findings as that run's opening, and ends the run as done.
func (a *app) calibrate(ctx context.Context, p *plan.Plan) (err error) {
	folder, err := scratch.Make(os.TempDir())
	if err != nil {
		return err
	}
	defer func() { _ = folder.Remove() }()
	p.Home = folder.Path
	p.LedgerPath = filepath.Join(p.Home, "ledger.yaml")
	p.LoadLedger = func() (*ledger.Ledger, error) { return ledger.Load(p.LedgerPath, false) }
	fmt.Fprintf(a.stderr, "Turning full circle in %s.\n", oneLine(p.Name))
	progress := newProgress(io.Discard, p, false)
	ctx, stop := untilSignal(ctx, progress.Say)
	defer stop()
	_, err = session.Run(ctx, session.Config{Plan: p, Watcher: progress})
	progress.close()
	if _, refused := errors.AsType[plan.Refusal](err); refused {
		return badInput(fmt.Errorf("%s can't be calibrated: %w", quote(p.Name), err))
	} else if err != nil {
		return err
	}
	s, err := store.Open(p.Home, p.Name)
	if err != nil {
		return err
	}
	run, err1 := s.Run(1)
	played, err2 := s.Turns(1)
	if err := cmp.Or(err1, err2); err != nil {
		return err
	}
	if len(played) != 1 || run.Outcome() != sdk.Done {
		return errors.New(run.Reason)
	}
	_, err = fmt.Fprintln(a.stdout, plain(played[0].Turn.Observation.GetText()))
	return err
}
