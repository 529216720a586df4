package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/explorer/internal/config/ledger"
	"github.com/cairn/cairn/explorer/internal/config/plan"
	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/session"
	"github.com/cairn/cairn/internal/scratch"
	"github.com/cairn/cairn/plugins/sdk"
)

// longestPlay bounds a session that was left open, and each choice in it.
const longestPlay = 24 * time.Hour

func playCommand(a *app) *cobra.Command {
	f := sessionFlags{plan: plan.Plan{Goals: plan.DefaultGoals(), Coached: true, NoGuard: true}, limits: playbook.Limits{For: longestPlay}}
	cmd := &cobra.Command{
		Use:   "play TARGET",
		Short: "Be the player yourself",
		Long: `Be the player yourself, to try a domain by hand. The helpers work as always, and the map and the
notebook are the ones that cairn run uses; keep them apart with --name.

` + playHelp,
		Example: `  cairn play caves
  cairn play house.yaml --name by-hand`,
		Args: exactly("TARGET"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.complete(cmd, &f, args[0]); err != nil {
				return badInput(err)
			}
			f.plan.Goals.Mode, f.plan.Playbook.Goals = plan.Autonomous, nil
			return a.play(cmd.Context(), &f.plan)
		},
	}
	flags := cmd.Flags()
	flags.Uint64Var(&f.seed, "seed", 0, "the seed, a number `N`, for every run (default: the last session's, or 1)")
	flags.StringVar(&f.plan.Name, "name", "", "keep the records under this `NAME`")
	flags.StringArrayVar(&f.plan.Sets, "set", nil, "change one of the domain's settings: `KEY=VALUE`")
	flags.StringArrayVar(&f.plan.Allow, "allow", nil, "let yourself take this irreversible `action`, or all")
	return cmd
}

func (a *app) play(ctx context.Context, p *plan.Plan) error {
	private, err := privateFolder()
	if err != nil {
		return err
	}
	defer func() { _ = private.Remove() }()
	folder := private.Path
	listener, err := net.Listen("unix", filepath.Join(folder, "play"))
	if err != nil {
		return err
	}
	defer listener.Close()
	settings, _ := json.Marshal(map[string]string{"socket": listener.Addr().String()})
	p.Player = ledger.Binding{Plugin: "person", Time: longestPlay, Settings: &sdk.Settings{Json: string(settings)}}
	p.Sparing = true

	progress := newProgress(a.stderr, p, true)
	ctx, quit := untilSignal(ctx, progress.Say)
	defer quit()
	c := &console{progress: progress, app: a, folder: folder, lines: typedLines(a.stdin), quit: quit}
	go c.serve(ctx, listener)
	result, err := session.Run(ctx, session.Config{Plan: p, Watcher: c})
	if _, refused := errors.AsType[plan.Refusal](err); refused {
		return badInput(err)
	} else if result != nil {
		fmt.Fprintln(a.stdout)
		a.printSummary(result, p)
	}
	return err
}

// privateFolder makes a folder whose path is short enough for a socket.
func privateFolder() (*scratch.Folder, error) {
	const longestTempDir = 70
	if len(os.TempDir()) > longestTempDir {
		return scratch.Make("/tmp")
	}
	return scratch.Make(os.TempDir())
}
