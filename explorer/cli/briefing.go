package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/explorer/internal/briefing"
	"github.com/cairn/cairn/explorer/internal/goals"
	"github.com/cairn/cairn/explorer/internal/playbook"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/plugins/sdk"
)

func briefingCommand(a *app) *cobra.Command {
	var at string
	cmd := &cobra.Command{
		Use:   "briefing NAME",
		Short: "Show what the next run will be told",
		Args:  exactly("NAME"),
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := a.openStore(args[0])
			if err != nil {
				return err
			}
			state, err1 := s.State()
			origin, err2 := s.Origin()
			last, err3 := lastWrappedUp(s)
			var board goals.Board
			if err := cmp.Or(err1, err2, err3, s.Goals(&board)); err != nil {
				return err
			}
			place, pose := state.Map.Spawn(), (*sdk.Pose)(nil)
			if at != "" {
				if place = findPlace(state.Map, at); place == nil {
					return badInput(fmt.Errorf("there is no place %q; `cairn map %s` lists them", at, quote(args[0])))
				}
			} else if last != nil && !last.Respawn && s.Running() {
				place, pose = state.Map.Place(last.Place), last.Pose
			}
			if p, err := playbook.Find(a.home, origin.Target); err == nil {
				origin.Rules = p.Rules
			}
			for _, rule := range origin.Rules {
				a.hang(a.stdout, "Rule: ", rule)
			}
			occasion := briefing.Occasion{Place: place.GetId(), Pose: pose, Last: last}
			if ready := board.Ready(1); len(ready) > 0 {
				occasion.Lasting = briefing.Lasting(board.Facts, board.Attempt(ready[0]))
			}
			_, err = fmt.Fprint(a.stdout, plain(briefing.At(state, occasion).Text))
			return err
		},
	}
	cmd.Flags().StringVar(&at, "at", "", "show the briefing at this `place`, by name or id, not where the next run begins")
	return cmd
}

// lastWrappedUp is the latest run that added to the map and the notebook, or nil.
func lastWrappedUp(s *store.Store) (*store.Run, error) {
	run, err := s.Run(0)
	for err == nil && (run.End == "" || run.Forget) {
		if run.Number == 1 {
			return nil, nil
		}
		run, err = s.Run(run.Number - 1)
	}
	if errors.Is(err, store.ErrNoRun) {
		return nil, nil
	}
	return run, err
}

func findPlace(m *sdk.Map, nameOrID string) *sdk.Place {
	for _, p := range m.Places() {
		if strings.EqualFold(p.Name, nameOrID) {
			return p
		}
	}
	return m.Place(nameOrID)
}
