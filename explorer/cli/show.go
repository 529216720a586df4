package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/plugins/sdk"
)

// shownRun is a run in full. Turn N is Turns[N-1].
type shownRun struct {
	*store.Run
	Opening string      `json:"opening"`
	Turns   []shownTurn `json:"turns"`
	Notes   []shownNote `json:"notes"`

	lived []*sdk.Turn
	names *sdk.Map
}

type shownTurn struct {
	Number   uint32   `json:"number"`
	By       string   `json:"by"`
	Action   string   `json:"action"`
	Text     string   `json:"text"`
	Effect   string   `json:"effect,omitempty"`
	Score    *int64   `json:"score"`
	Place    string   `json:"place,omitempty"`
	Coaching []string `json:"coaching,omitempty"`
	Seconds  float64  `json:"seconds"`
}

type shownNote struct {
	Turn    uint32  `json:"turn"`
	Seconds float64 `json:"seconds"`
	Kind    string  `json:"kind"`
	Text    string  `json:"text"`
}

func showCommand(a *app) *cobra.Command {
	var asJSON, brief bool
	cmd := &cobra.Command{
		Use:   "show NAME RUN",
		Short: "Show a run turn by turn, with its notes and its wrap-up",
		Long:  "Show a run turn by turn, with its notes and its wrap-up. RUN is a number, last or best.",
		Args:  exactly("NAME", "RUN"),
		RunE: func(_ *cobra.Command, args []string) error {
			s, err := a.openStore(args[0])
			if err != nil {
				return err
			}
			run, err := readRun(s, args[1])
			if err != nil {
				return err
			} else if asJSON {
				return a.printJSON(run)
			}
			out := bufio.NewWriter(a.stdout)
			if !brief {
				run.printTurns(out)
			}
			a.printWrapUp(out, run)
			return out.Flush()
		},
	}
	cmd.Flags().BoolVar(&brief, "brief", false, "leave out the turns")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print it as JSON")
	return cmd
}

func readRun(s *store.Store, which string) (*shownRun, error) {
	record, err := findRun(s, which)
	if err != nil {
		return nil, err
	}
	played, err1 := s.Turns(record.Number)
	notes, err2 := s.Notes(record.Number)
	state, err3 := s.State()
	if err := cmp.Or(err1, err2, err3); err != nil {
		return nil, err
	}
	if record.Forget {
		state = sdk.NewState() // Its places were those of a map that is gone.
	}
	run := &shownRun{Run: record, Turns: []shownTurn{}, Notes: []shownNote{}, names: state.Map}
	for _, p := range played {
		t, o := p.Turn, p.Turn.Observation
		run.lived = append(run.lived, t)
		if t.Number == 0 {
			run.Opening = o.Text
			continue
		}
		run.Turns = append(run.Turns, shownTurn{
			Number: t.Number, By: store.Word(t.Actor), Action: sdk.Line(t.Action), Text: o.Text, Effect: store.Word(o.Effect),
			Score: o.Score, Place: state.Map.Place(t.Place).GetId(), Coaching: t.Coaching, Seconds: float64(t.ElapsedMs) / 1000,
		})
	}
	for _, n := range notes {
		if n.Text != "" {
			run.Notes = append(run.Notes, shownNote{n.Turn, float64(n.ElapsedMs) / 1000, n.Kind, n.Text})
		}
	}
	return run, nil
}

func (run *shownRun) printTurns(out io.Writer) {
	before := &sdk.Turn{}
	for _, t := range run.lived {
		var changes []string
		if here := run.names.Place(t.Place); here != nil && here != run.names.Place(before.Place) {
			changes = append(changes, "at "+here.Name)
		}
		if score := t.Observation.GetScore(); score != before.Observation.GetScore() {
			changes = append(changes, "score "+grouped(score))
		}
		printTurn(out, t, strings.Join(changes, ", "))
		before = t
	}
}

func printTurn(out io.Writer, t *sdk.Turn, remark string) {
	for _, line := range t.Coaching {
		fmt.Fprintf(out, "coach: %s\n", oneLine(line))
	}
	head := "> " + oneLine(sdk.Line(t.Action))
	switch t.Actor {
	case sdk.ByPlayer:
	case sdk.ByDomain:
		head += "  (typed by the domain)"
	case sdk.ByRoot:
		head += "  (not sent)"
	default:
		head = "(the run opens)"
	}
	if remark != "" {
		head += "  [" + oneLine(remark) + "]"
	}
	fmt.Fprintf(out, "%5d %s\n", t.Number, head)
	for line := range strings.Lines(plain(t.Observation.Text)) {
		fmt.Fprintln(out, strings.TrimRight("        "+line, " \n"))
	}
}

func (a *app) printWrapUp(out io.Writer, run *shownRun) {
	from := "the spawn point"
	if run.CarriedOn {
		from = "where the last run ended"
	}
	fmt.Fprintf(out, "\nRun %d began at %s, from %s. It took %s in %s.\n", run.Number,
		run.Began.Local().Format("2006-01-02 15:04:05"), from, count(run.Run.Turns, "turn"), seconds(run.Seconds))
	a.hang(out, "End: ", endText(run.Run))
	fmt.Fprintln(out, "Player:", fillerText(run.Player))
	if run.Assessment != nil {
		a.hang(out, "Scorer: ", oneLine(run.Assessment.Text))
	}
	if v := run.Verdict; v != nil {
		fmt.Fprintf(out, "\nThe checklist of %s:\n", oneLine(run.Task))
		for _, line := range v.Checklist {
			a.hang(out, "  ", oneLine(line))
		}
		for _, unmet := range v.Unmet {
			a.hang(out, "  Unmet: ", unmet)
		}
	}
	if len(run.Notes) > 0 {
		fmt.Fprintln(out, "\nThe recorder's notes:")
	}
	for _, n := range run.Notes {
		a.hang(out, fmt.Sprintf("%5d %7.2fs  ", n.Turn, n.Seconds), oneLine(n.Text))
	}
	if len(run.Helpers) > 0 {
		fmt.Fprintln(out, "\nHelpers:")
	}
	for _, h := range run.Helpers {
		a.hang(out, fmt.Sprintf("  %-11s", h.Slot), oneLine(h.Status+", by "+fillerText(h.Filler)+". "+h.Reason+h.Summary))
	}
	if len(run.Incidents) > 0 {
		fmt.Fprintln(out, "\nIncidents:")
	}
	for _, incident := range run.Incidents {
		a.hang(out, "  - ", oneLine(incident))
	}
}

func fillerText(f store.Filler) string {
	text := f.Plugin
	if f.Model != "" {
		text += " with " + f.Model
	}
	if f.Usage != (store.Usage{}) {
		text += " (" + usageText(f.Usage) + ")"
	}
	return oneLine(text)
}
