package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/explorer/internal/knowledge/amend"
)

func lessonCommand(a *app) *cobra.Command {
	cmd := group("lesson", "Add, correct, retire or restore a lesson", `Add, correct, retire or restore a lesson. It is then yours, and no helper changes it.

LESSON is its id, or words that only it has.`)
	var m amend.Amendment
	add := a.amendCommand(&m, "add NAME TEXT", "Add a lesson of your own", &m.Text)
	add.Flags().StringVar(&m.Place, "at", "", "the `place` where it applies (default: everywhere)")
	add.Example = `  cairn lesson add zork1 "The window opens." --at "Behind House" --do "open window"`
	correct := a.amendCommand(&m, "correct NAME LESSON TEXT", "Replace what a lesson says", &m.Lesson, &m.Text)
	for _, c := range []*cobra.Command{add, correct} {
		c.Flags().StringArrayVar(&m.Do, "do", nil, "an `action` that the scout should take there; repeat for more")
		c.Flags().StringArrayVar(&m.Avoid, "avoid", nil, "an `action` that the scout should never take there")
		c.Flags().BoolVar(&m.EveryWorld, "every-world", false, "tell it in the playbook's other worlds too")
	}
	cmd.AddCommand(add, correct, a.amendCommand(&m, "retire NAME LESSON", "Leave a lesson out of briefings", &m.Lesson),
		a.amendCommand(&m, "restore NAME LESSON", "Put a retired lesson back in briefings", &m.Lesson))
	return cmd
}

func placeCommand(a *app) *cobra.Command {
	cmd := group("place", "Rename or merge places", "Rename or merge places. PLACE is a name or an id.")
	var m amend.Amendment
	cmd.AddCommand(
		a.amendCommand(&m, "rename NAME PLACE TEXT", "Give a place a name of your own", &m.Place, &m.Text),
		a.amendCommand(&m, "merge NAME PLACE INTO", "Say that two places are one", &m.Place, &m.Into))
	return cmd
}

// group is a command that only holds others.
func group(use, short, long string) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Long: long, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
}

// amendCommand submits an amendment of the kind that its use begins with. The arguments after NAME
// go into the fields.
func (a *app) amendCommand(m *amend.Amendment, use, short string, fields ...*string) *cobra.Command {
	words := strings.Fields(use)
	return &cobra.Command{
		Use: use, Short: short, Args: exactly(words[1:]...),
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := a.openStore(args[0])
			if err != nil {
				return err
			}
			for i, field := range fields {
				*field = args[i+1]
			}
			m.Kind = words[0]
			receipt, err := amend.Submit(s, *m)
			if err != nil {
				return badInput(err)
			}
			fmt.Fprintln(a.stdout, oneLine(receiptText(m, receipt)))
			if receipt.Waits {
				fmt.Fprintln(a.stdout, "The session makes the change before its next run.")
			}
			return nil
		},
	}
}

var amendmentsDone = map[string]string{
	"add": "Added", "correct": "Corrected", "retire": "Retired", "restore": "Restored", "rename": "Renamed", "merge": "Merged",
}

// receiptText says which lesson or places were meant, since a few words can name the wrong one.
func receiptText(m *amend.Amendment, r amend.Receipt) string {
	verb := amendmentsDone[m.Kind]
	if r.Waits {
		verb = "To " + m.Kind
	}
	switch m.Kind {
	case "rename":
		return fmt.Sprintf("%s %q to %q.", verb, r.Place, oneLine(m.Text))
	case "merge":
		return fmt.Sprintf("%s %q into %q.", verb, r.Place, r.Into)
	}
	which := "lesson " + r.Lesson.Id
	if r.Waits && m.Kind == "add" {
		which = "a lesson"
	}
	if r.Place != "" {
		which += " at " + r.Place
	}
	return fmt.Sprintf("%s %s: %s", verb, which, r.Lesson.Text)
}
