package mapview

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

// Outline tells a map that was surveyed and never walked, so that it has no start and no distances.
// Each place's ways are grouped by the domain's own verbs.
func Outline(m *sdk.Map, width int) string {
	var entries []string
	for _, p := range m.Places() {
		entry := name(m, p.Id) + "\n"
		if about := display.OneLine(Description(p)); about != "" {
			entry += fmt.Sprintf("  %s\n", ansi.Truncate(about, width-2, "…"))
		}
		var verbs []string
		targets := map[string][]string{}
		for _, e := range inOrder(m.Edges(p.Id)) {
			verb, _, _ := strings.Cut(display.OneLine(sdk.Line(e.Action)), " ")
			if targets[verb] == nil {
				verbs = append(verbs, verb)
			}
			targets[verb] = append(targets[verb], name(m, e.To))
		}
		for _, verb := range verbs {
			entry += fmt.Sprintf("    %s: %s\n", verb, strings.Join(targets[verb], ", "))
		}
		entries = append(entries, entry)
	}
	return strings.Join(entries, "\n")
}
