package cli

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/explorer/internal/view"
	"github.com/cairn/cairn/explorer/internal/view/mapview"
)

func mapCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "map NAME",
		Short: "Show the map, as text or as a drawing, or a route on it",
		Example: `  cairn map caves
  cairn map caves --format svg > caves.svg
  cairn map zork1 --route "West of House" Kitchen`,
	}
	route := cmd.Flags().Bool("route", false, "given two places after the name, FROM and TO, show the actions that take a new life from one to the other")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if *route {
			return exactly("NAME", "FROM", "TO")(cmd, args)
		}
		return exactly("NAME")(cmd, args)
	}
	chosen := addFormat(cmd, "text", "json", "svg", "dot", "mermaid")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		format, err := chosen()
		if err != nil {
			return err
		} else if *route {
			return a.showRoute(args[0], args[1], args[2], format)
		}
		return a.showMap(args[0], format)
	}
	return cmd
}

func (a *app) showMap(name, format string) error {
	s, err := a.openStore(name)
	if err != nil {
		return err
	}
	state, err := view.ReadKnown(s)
	if err != nil {
		return err
	}
	var text string
	switch m := state.Map; format {
	case "json":
		return a.printJSON(mapview.JSON(m))
	case "svg":
		text = mapview.SVG(m, mapview.Options{Pictures: (&view.Album{Store: s}).Pictures, Code: len(state.Regions) > 0})
	case "dot":
		text = mapview.DOT(m)
	case "mermaid":
		text = mapview.Mermaid(m)
	default:
		tell := mapview.Text
		if isBuild(s) && len(state.Regions) > 0 {
			tell = mapview.Outline
		}
		text = tell(m, min(cmp.Or(columns(a.stdout), 100), 120))
	}
	_, err = io.WriteString(a.stdout, text)
	return err
}
