package cli

import (
	"bufio"
	"cmp"

	"github.com/spf13/cobra"
)

func exportCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "export NAME",
		Short:   "Print all of a playbook's records as JSON Lines",
		Example: "  cairn export zork1 > zork1.jsonl",
		Args:    exactly("NAME"),
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := a.openStore(args[0])
			if err != nil {
				return err
			}
			out := bufio.NewWriter(a.stdout)
			return cmp.Or(s.Export(out), out.Flush())
		},
	}
}
