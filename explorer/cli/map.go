package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/explorer/internal/drawing"
	"github.com/cairn/cairn/explorer/internal/mapview"
)

var mapFormats = []string{"text", "json", "svg", "dot", "mermaid"}

func mapCommand(a *app) *cobra.Command {
	var format string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "map NAME",
		Short: "Show the map, as text or as a drawing",
		Example: `  cairn map caves
  cairn map caves --format svg > caves.svg`,
		Args: exactly("NAME"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if asJSON && cmd.Flags().Changed("format") && format != "json" {
				return badInput(fmt.Errorf("--json and --format %s ask for different things; give one", quote(format)))
			} else if asJSON {
				format = "json"
			}
			return a.showMap(args[0], format)
		},
	}
	cmd.Flags().StringVar(&format, "format", "text", "print it as `"+strings.Join(mapFormats, "|")+"`")
	cmd.Flags().BoolVar(&asJSON, "json", false, "the same as --format json")
	return cmd
}

func (a *app) showMap(name, format string) error {
	if !slices.Contains(mapFormats, format) {
		return badInput(fmt.Errorf("there is no format %q; give one of %s", format, strings.Join(mapFormats, ", ")))
	}
	s, err := a.openStore(name)
	if err != nil {
		return err
	}
	state, err := s.State()
	if err != nil {
		return err
	}
	var text string
	switch m := state.Map; {
	case format == "json":
		return a.printJSON(mapview.JSON(m))
	case format == "svg":
		text = drawing.SVG(m, drawing.Options{})
	case format == "dot":
		text = mapview.DOT(m)
	case format == "mermaid":
		text = mapview.Mermaid(m)
	case m.Len() == 0:
		text = "The map has no places yet.\n"
	default:
		text = mapview.Text(m, min(cmp.Or(columns(a.stdout), 100), 120))
	}
	_, err = io.WriteString(a.stdout, text)
	return err
}
