package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/explorer/internal/knowledge/amend"
	"github.com/cairn/cairn/explorer/internal/view"
	"github.com/cairn/cairn/plugins/sdk"
)

func notebookCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "notebook NAME",
		Short: "Show the lessons, and the one thing to try",
		Args:  exactly("NAME"),
	}
	all := cmd.Flags().Bool("all", false, "show retired lessons too")
	chosen := addFormat(cmd, "text", "markdown", "json")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		format, err := chosen()
		if err != nil {
			return err
		}
		return a.showNotebook(args[0], format, *all)
	}
	return cmd
}

func (a *app) showNotebook(name, format string, retired bool) error {
	s, err := a.openStore(name)
	if err != nil {
		return err
	}
	state, err1 := s.State()
	marks, err2 := amend.Read(s)
	if err := cmp.Or(err1, err2); err != nil {
		return err
	}
	book, out := view.NotebookOf(state, marks, retired), bufio.NewWriter(a.stdout)
	words := explorersWords
	if isBuild(s) {
		words = buildersWords
	}
	switch format {
	case "json":
		return a.printJSON(book)
	case "markdown":
		printMarkdown(out, s.Name(), book, words)
	default:
		a.printNotebook(out, book, words)
	}
	return out.Flush()
}

// notebookWords head the lessons that have no place, name where others come from, and reword each lesson's standing.
type notebookWords struct {
	everywhere string
	elsewhere  string
	standing   *strings.Replacer
}

var (
	explorersWords = notebookWords{"Everywhere", "other worlds", strings.NewReplacer()}
	buildersWords  = notebookWords{"The whole repository", "other builds", strings.NewReplacer(
		"the player's", "the builder's", "; lived ", "; from ", ", not lived here", "", "for every world", "for every repository")}
)

func (a *app) printNotebook(out io.Writer, book view.Notebook, words notebookWords) {
	if len(book.Lessons) == 0 {
		fmt.Fprintln(out, "No lessons yet.")
	}
	for _, chapter := range book.Chapters {
		fmt.Fprintln(out, oneLine(cmp.Or(chapter.Place.GetName(), words.everywhere)))
		for _, l := range chapter.Lessons {
			a.hang(out, "  - ", fmt.Sprintf("%s [%s]", oneLine(l.Text), words.standing.Replace(standingText(l))))
		}
	}
	if len(book.Lessons) > 0 {
		fmt.Fprintf(out, "\n%s. 3:41 is run 3, turn 41.\n", lessonsText(book.Lessons, words))
	}
	if book.Try != "" {
		a.hang(out, "To try: ", oneLine(book.Try))
	}
}

// lessonsText first gives the count that a session gives: its own lessons that are in force.
func lessonsText(lessons []view.Lesson, words notebookWords) string {
	var own, copied, retired int64
	for _, l := range lessons {
		switch {
		case l.Standing == "retired":
			retired++
		case l.Origin != "":
			copied++
		default:
			own++
		}
	}
	text := count(own, "lesson")
	if copied > 0 {
		text += ", and " + grouped(copied) + " from " + words.elsewhere
	}
	if retired > 0 {
		text += ", and " + grouped(retired) + " retired"
	}
	return text
}

// standingText says whose a lesson is, how it stands, where it was lived, and whether it travels.
func standingText(l view.Lesson) string {
	byline, word := l.Byline(), l.Standing
	switch retired := word == "retired"; {
	case l.User && retired:
		word = "retired by you"
	case l.User:
		byline, word = "", "yours"
	case l.Origin != "" && !retired, l.Kind == sdk.KindPlan && word == "guess":
		word = ""
	case l.Kind == word:
		word = "prompted by"
		if len(l.Evidence) == 0 {
			word = ""
		}
	}
	cited := make([]string, len(l.Evidence))
	for i, c := range l.Evidence {
		cited[i] = fmt.Sprintf("%d:%d", c.Run, c.Turn)
	}
	parts := []string{byline, strings.TrimSpace(word + " " + strings.Join(cited, ", ")), l.Travel()}
	return oneLine(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "; "))
}

var markup = regexp.MustCompile("[\\\\`*_<>\\[\\]#|~&!]|^[-+=]")

func printMarkdown(out io.Writer, name string, book view.Notebook, words notebookWords) {
	text := func(s string) string { return markup.ReplaceAllString(oneLine(s), `\$0`) }
	fmt.Fprintf(out, "# The notebook of %s\n\nA citation such as 3:41 is run 3, turn 41.\n", text(name))
	if book.Try != "" {
		fmt.Fprintf(out, "\n**To try:** %s\n", text(book.Try))
	}
	for _, chapter := range book.Chapters {
		fmt.Fprintf(out, "\n## %s\n\n", text(cmp.Or(chapter.Place.GetName(), words.everywhere)))
		for _, l := range chapter.Lessons {
			fmt.Fprintf(out, "- %s *(%s)*\n", text(l.Text), text(words.standing.Replace(standingText(l))))
		}
	}
}
