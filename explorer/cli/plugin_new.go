package cli

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/explorer/internal/scaffold"
	"github.com/cairn/cairn/internal/userfile"
)

func pluginNewCommand(a *app) *cobra.Command {
	var p scaffold.Plugin
	var dir, sdk string
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Write a working plugin, with a playbook and a test",
		Example: `  cairn plugin new house
  cairn plugin new thrift --kind helper --lang python`,
		Args: exactly("NAME"),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if !slices.Contains(scaffold.Kinds, p.Kind) {
				return badInput(fmt.Errorf("--kind can't be %q; %s", p.Kind, userfile.Hint(p.Kind, scaffold.Kinds)))
			} else if !slices.Contains(scaffold.Languages, p.Language) {
				return badInput(fmt.Errorf("--lang can't be %q; %s", p.Language, userfile.Hint(p.Language, scaffold.Languages)))
			} else if p.SDK, err = scaffold.FindSDK(sdk); err != nil {
				return badInput(err)
			}
			p.Name, dir = args[0], cmp.Or(dir, args[0])
			files, err := p.Write(dir)
			if err != nil {
				return badInput(err)
			}
			fmt.Fprintf(a.stdout, "Wrote a %s in %s: %s.\n\nNext:\n", p.Kind, dir, strings.Join(files, ", "))
			for _, command := range nextCommands(p, dir) {
				fmt.Fprintln(a.stdout, "  "+command)
			}
			return nil
		},
	}
	cmd.Flags().StringVar(&p.Kind, "kind", "domain", "what it is: `domain|player|helper`")
	cmd.Flags().StringVar(&p.Language, "lang", "go", "what it is written in: `go|python`")
	cmd.Flags().StringVar(&dir, "dir", "", "the `folder` to write it in (default NAME)")
	cmd.Flags().StringVar(&sdk, "sdk", "", "the `folder` of a clone of Cairn (default: the one that holds you or cairn, or that it was built in without -trimpath)")
	return cmd
}

// nextCommands build, test and try a new plugin.
func nextCommands(p scaffold.Plugin, dir string) []string {
	commands := []string{"cd " + quote(dir)}
	if p.Language == "go" {
		commands = append(commands, "go mod tidy", "go build", "go test")
	} else {
		commands = append(commands, "python3 -m venv .venv", ". .venv/bin/activate",
			"pip install pytest "+quote(filepath.Join(p.SDK, "plugins", "python")), "pytest")
	}
	book := p.Name + ".yaml"
	return slices.Concat(commands, []string{"cairn plugin check " + p.Executable()}, map[string][]string{
		"domain": {"cairn run " + book, "cairn map " + p.Name, "cairn notebook " + p.Name},
		"player": {"cairn run " + book + " --ledger ledger.yaml", "cairn runs " + p.Name},
		"helper": {"cairn run " + book, "cairn briefing " + p.Name},
	}[p.Kind])
}
