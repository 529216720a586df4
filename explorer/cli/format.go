package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// addFormat gives a command the flags --format and --json, which is short for one of the formats.
// The first is the default. What it returns says which the user chose.
func addFormat(cmd *cobra.Command, formats ...string) (chosen func() (string, error)) {
	format := cmd.Flags().String("format", formats[0], "print it as `"+strings.Join(formats, "|")+"`")
	asJSON := cmd.Flags().Bool("json", false, "the same as --format json")
	return func() (string, error) {
		switch {
		case !slices.Contains(formats, *format):
			return "", badInput(fmt.Errorf("there is no format %q; give one of %s", *format, strings.Join(formats, ", ")))
		case !*asJSON:
			return *format, nil
		case cmd.Flags().Changed("format") && *format != "json":
			return "", badInput(fmt.Errorf("--json and --format %s ask for different things; give one", *format))
		}
		return "json", nil
	}
}
