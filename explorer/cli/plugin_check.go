package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/doctor"
	"github.com/cairn/cairn/internal/check"
	"github.com/cairn/cairn/internal/scratch"
)

type checkFlags struct {
	sets []string
	slot string
	json bool
}

func pluginCheckCommand(a *app) *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check PLUGIN",
		Short: "Hold a plugin to the contract",
		Long: `Hold a plugin to the contract, and say how to mend what it breaks.

PLUGIN is an executable, a plugin's name, or anything that cairn run takes, whose domain is then
checked with its settings. A domain is played for real, but is never sent an irreversible action.`,
		Example: `  cairn plugin check ./cairn-house
  cairn plugin check scout
  cairn plugin check caves --set rooms=10`,
		Args: exactly("PLUGIN"),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			folder, err := scratch.Make(os.TempDir())
			if err != nil {
				return err
			}
			defer func() { _ = folder.Remove() }()
			exam := doctor.Exam{Plugins: a.pluginFinder(), LoadLedger: a.loadLedger}
			subject, book, err := exam.Subject(args[0], folder.Path, f.slot, f.sets)
			if err != nil {
				return badInput(err)
			}
			return a.check(ctx, subject, book, f.json)
		},
	}
	cmd.Flags().StringArrayVar(&f.sets, "set", nil, "give the plugin a setting: `KEY=VALUE`")
	cmd.Flags().StringVar(&f.slot, "slot", "", "check a helper for this `slot`, such as map_keeper (default: the one it is named for)")
	cmd.Flags().BoolVar(&f.json, "json", false, "print the checks as JSON")
	return cmd
}

func (a *app) check(ctx context.Context, s check.Subject, book *playbook.Playbook, asJSON bool) error {
	var results []check.Result
	counts := map[check.Status]int{}
	for r := range check.Run(ctx, s) {
		if bad := r.BadSetting; bad != nil && (book.Name == doctor.CheckName || book.Target == book.Domain) {
			return badInput(fmt.Errorf("the plugin refuses its settings: %s\nGive them with --set KEY=VALUE, or name a playbook that has them%s",
				strings.TrimPrefix(bad.Error(), ": "), a.booksOf(book.Domain)))
		} else if bad != nil {
			return badInput(fmt.Errorf("%s: %s", book.Where(bad.Key), bad.Problem))
		}
		results = append(results, r)
		counts[r.Status]++
		if !asJSON {
			mark := map[check.Status]string{check.Passed: "ok", check.Failed: "FAIL", check.Skipped: "skip"}[r.Status]
			a.hang(a.stdout, fmt.Sprintf("%-4s  %-18s  ", mark, r.Name), strings.TrimSpace(r.Detail+"\n"+r.Mend))
		}
	}
	if ctx.Err() != nil {
		return errors.New("the checks were interrupted")
	}
	var err error
	if asJSON {
		err = a.printJSON(results)
	} else {
		fmt.Fprintf(a.stdout, "\n%d passed, %d failed, %d skipped.\n", counts[check.Passed], counts[check.Failed], counts[check.Skipped])
	}
	if counts[check.Failed] == 0 {
		return err
	} else if _, err := os.Stat(s.Log); err == nil {
		return fmt.Errorf("the plugin breaks the contract; `cairn plugin log %s` shows what it printed", doctor.CheckName)
	}
	return errors.New("the plugin breaks the contract")
}

// booksOf names, after a colon, the playbooks of a domain; or is empty.
func (a *app) booksOf(domain string) string {
	var names []string
	entries, _ := playbook.List(a.home)
	for _, e := range entries {
		if e.Domain == domain && e.Name != domain {
			names = append(names, e.Name)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return ": " + strings.Join(names, ", ")
}
