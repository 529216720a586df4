package report

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"text/tabwriter"
)

const legend = `In brackets are 95% intervals. Turns, tokens and seconds are the means for one cell. A difference pairs
the cells of one subject and seed; one in Pass@1 is in points, and p is the sign test's. A cell that
failed or was not run counts towards no figure.
`

var (
	notInFileName = regexp.MustCompile(`[^\pL\pN]+`)
	markup        = regexp.MustCompile("[\\\\`*_|<>\\[\\]&]")
	blanks        = regexp.MustCompile(`[\s\pC]+`)
)

// Files gives report.md, report.json and the plots, by their names.
func (r *Report) Files() map[string][]byte {
	data, _ := json.MarshalIndent(r, "", "  ")
	files := map[string][]byte{"report.json": append(data, '\n')}
	text := "# " + escaped(r.Title) + "\n\n" + legend
	for i, g := range r.Groups {
		text += "\n## " + escaped(g.Name) + "\n" + g.armsTable().markdown() + g.differencesTable().markdown()
		if plot := g.plot(); plot != "" {
			name := fmt.Sprintf("plot-%d-%s.svg", i+1, notInFileName.ReplaceAllString(g.Name, "-"))
			files[name] = []byte(plot)
			text += fmt.Sprintf("\n![%s](%s)\n", escaped(g.Name), name)
		}
	}
	if failures := r.failuresTable().markdown(); failures != "" {
		text += "\n## Failed cells\n" + failures
	}
	files["report.md"] = []byte(text)
	return files
}

// Text is the report's tables, for a terminal.
func (r *Report) Text() string {
	var parts []string
	for _, g := range r.Groups {
		parts = append(parts, g.Name+g.armsTable().aligned()+g.differencesTable().aligned())
	}
	return strings.Join(parts, "\n") + r.failuresTable().aligned()
}

func escaped(text string) string {
	return markup.ReplaceAllString(blanks.ReplaceAllString(text, " "), `\$0`)
}

// markdown is empty for a table with only a head, and so is aligned.
func (t table) markdown() (text string) {
	if len(t) == 1 {
		return ""
	}
	for i, row := range t {
		text += "\n|"
		for _, field := range row {
			text += " " + escaped(field) + " |"
		}
		if i == 0 {
			text += "\n|" + strings.Repeat("---|", len(row))
		}
	}
	return text + "\n"
}

func (t table) aligned() string {
	if len(t) == 1 {
		return ""
	}
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range t {
		for _, field := range row[:len(row)-1] {
			fmt.Fprintf(w, "\t%s", blanks.ReplaceAllString(field, " "))
		}
		fmt.Fprintf(w, "\t%s\n", blanks.ReplaceAllString(row[len(row)-1], " "))
	}
	_ = w.Flush()
	return "\n" + text.String()
}
