package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
)

const longestCoaching = 4000

func coachCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "coach NAME TEXT",
		Short:   "Say something to the player before its next turn",
		Example: `  cairn coach zork1 "look under the rug"`,
		Args: func(cmd *cobra.Command, args []string) error {
			return exactly("NAME", "TEXT")(cmd, args[:min(len(args), 2)])
		},
		RunE: func(_ *cobra.Command, args []string) error {
			line := strings.TrimSpace(strings.Join(args[1:], " "))
			if line == "" {
				return badInput(errors.New("TEXT is empty"))
			} else if len(line) > longestCoaching {
				return badInput(fmt.Errorf("TEXT has %d bytes, and the most is %d", len(line), longestCoaching))
			}
			s, err := a.openStore(args[0])
			if err != nil {
				return err
			}
			if err := s.Coach(line); err != nil {
				return err
			}
			if s.Running() {
				fmt.Fprintln(a.stdout, "The player gets it at its next turn.")
			} else {
				fmt.Fprintln(a.stdout, "No session is running; the player gets it at the first turn of the next.")
			}
			return nil
		},
	}
}
