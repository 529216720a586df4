package cli

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/explorer/internal/toolbox"
	"github.com/cairn/cairn/explorer/internal/view"
	"github.com/cairn/cairn/internal/toolcall/socket"
)

func pauseCommand(a *app) *cobra.Command {
	return a.controlCommand(store.Pause, "Hold a running session before its next turn", "It pauses before its next turn; its timer goes on.")
}

func resumeCommand(a *app) *cobra.Command {
	return a.controlCommand(store.Resume, "Let a paused session go on", "It goes on.")
}

func stopCommand(a *app) *cobra.Command {
	return a.controlCommand(store.Stop, "End a running session, as Ctrl-C does", "It will end its run, wrap up and stop; `cairn status` shows when it has.")
}

func (a *app) controlCommand(kind, short, reply string) *cobra.Command {
	return &cobra.Command{
		Use: kind + " NAME", Short: short, Args: exactly("NAME"),
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := a.openStore(args[0])
			if err != nil {
				return err
			}
			if !s.Running() && kind == store.Stop && playedByCalls(s) {
				fmt.Fprintln(a.stdout, "It has ended already.")
				return nil
			} else if !s.Running() {
				return badInput(fmt.Errorf("no session of %q is running", s.Name()))
			}
			takesCalls := socket.Find(s.Dir()) != ""
			if err := s.Order(store.Order{Kind: kind}); err != nil {
				return err
			}
			if takesCalls && kind == store.Stop {
				// An agent's next command may open the records again.
				for s.Running() {
					time.Sleep(20 * time.Millisecond)
				}
				reply = "It has wrapped up and stopped."
			}
			fmt.Fprintln(a.stdout, reply)
			return nil
		},
	}
}

// playedByCalls reports whether an agent played the last run. Its session may end at any call, and
// the agent's last word is to stop it all the same.
func playedByCalls(s *store.Store) bool {
	last, err := view.FindRun(s, "last")
	return err == nil && last.Player.Plugin == toolbox.Name
}
