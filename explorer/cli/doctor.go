package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/cairn/cairn/explorer/internal/doctor"
)

func doctorCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "doctor [TARGET]",
		Short: "Say what is missing for each domain, and how to get it",
		Long: `Check the home folder, the ledger and every playbook that has a name, and say what is missing and
how to get it. Plugins are started, but no run begins and no model is called.

It exits with 2 if your own files are at fault. With a TARGET, as cairn run takes it, it also does so
if that lacks anything.`,
		Example: "  cairn doctor\n  cairn doctor doom",
		Args: func(cmd *cobra.Command, args []string) error {
			return exactly()(cmd, args[min(len(args), 1):])
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			exam := doctor.Exam{Plugins: a.pluginFinder(), LoadLedger: a.loadLedger}
			if len(args) > 0 {
				var f sessionFlags
				if err := a.complete(cmd, &f, args[0]); err != nil {
					return badInput(err)
				}
				exam.Target = f.plan.Playbook
				exam.Target.Name = f.plan.Name
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			checks, err := exam.Run(ctx)
			if err != nil {
				return err
			}
			failed := len(slices.DeleteFunc(slices.Clone(checks), func(c doctor.Check) bool { return c.Status != doctor.Failed }))
			if failed > 0 {
				err = badInput(fmt.Errorf("%s failed", count(failed, "check")))
			}
			if asJSON {
				return errors.Join(a.printJSON(map[string]any{"ok": failed == 0, "checks": checks}), err)
			}
			a.printChecks(checks)
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the checks as JSON")
	return cmd
}

func (a *app) printChecks(checks []doctor.Check) {
	width := 0
	for _, c := range checks {
		width = max(width, ansi.StringWidth(oneLine(c.Name)))
	}
	fmt.Fprintln(a.stdout, "cairn", thisBuild())
	for i, c := range checks {
		if i == 0 || c.Section != checks[i-1].Section {
			fmt.Fprintf(a.stdout, "\n%s\n", oneLine(c.Section))
		}
		a.hang(a.stdout, fmt.Sprintf("  %-7s  %-*s  ", c.Status, width, oneLine(c.Name)), c.Detail)
	}
}
