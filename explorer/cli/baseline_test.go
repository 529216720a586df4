package cli

import (
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cairn/cairn/explorer/internal/baseline"
)

func TestCommandsAndFlagsAreAsPromised(t *testing.T) {
	if err := baseline.Hold("../../.ci/baselines/commands.txt", usages(new(app).command())); err != nil {
		t.Error(err)
	}
}

// usages lists a command and those under it, each with its arguments, other names and flags.
func usages(cmd *cobra.Command) []string {
	path := cmd.CommandPath()
	lines := []string{path + cmd.Use[len(cmd.Name()):]}
	for _, alias := range cmd.Aliases {
		lines = append(lines, path+" is also "+alias)
	}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		if lines = append(lines, path+" --"+f.Name+" "+f.Value.Type()); f.Shorthand != "" {
			lines = append(lines, path+" --"+f.Name+" is also -"+f.Shorthand)
		}
	})
	for _, sub := range cmd.Commands() {
		lines = append(lines, usages(sub)...)
	}
	return lines
}
