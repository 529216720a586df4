package cli

import (
	"fmt"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/cairn/cairn/explorer/internal/build/goals"
	"github.com/cairn/cairn/explorer/internal/config/plan"
	"github.com/cairn/cairn/explorer/internal/session"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/explorer/internal/view"
)

const lessonsInSummary = 5

// summary is how a session went, for scripts.
type summary struct {
	store.Session
	*goals.Counts
	Tasks []*goals.Task `json:"tasks,omitzero"`
	Unmet []string      `json:"unmet,omitempty"`
}

func summaryOf(result *session.Result) summary {
	s := summary{Session: result.Session}
	if b := result.Progress; b != nil {
		s.Counts, s.Tasks, s.Unmet = new(b.Count()), b.Tasks, b.Unmet
	}
	return s
}

func (a *app) printResult(result *session.Result, p *plan.Plan) {
	if result.Progress != nil && result.Progress.Whole != nil {
		a.printBuilt(result, p)
	} else {
		a.printSummary(result, p)
	}
}

// headline is how a session went, in one line.
func headline(s *store.Session) string {
	return fmt.Sprintf("%s and %s in %s; %s.", count(s.Runs, "run"), count(s.Turns, "turn"), seconds(s.Seconds), oneLine(s.StopDetail))
}

// printSummary says what a session learned, and what to type next.
func (a *app) printSummary(result *session.Result, p *plan.Plan) {
	out, s := a.stdout, &result.Session
	fmt.Fprintf(out, "\n%s: %s\n", plain(s.Playbook), headline(s))
	if s.BestScore != nil {
		fmt.Fprintf(out, "The best score was %s, in run %d.\n", scoreText(s.BestScore), s.BestRun)
		a.printRecord(s)
	}
	if s.OfficialScore != nil {
		fmt.Fprintf(out, "The official score was %.3g.\n", *s.OfficialScore)
	}
	if first := s.FirstPlayScore; first != nil && s.OfficialScore != nil && *first != *s.OfficialScore {
		fmt.Fprintf(out, "That is the best play's. The first play scored %.3g.\n", *first)
	}
	if result.Progress != nil {
		printTasks(out, result.Progress)
	}
	if s.Tokens > 0 {
		fmt.Fprintf(out, "Models: %s.\n", usageText(s.Usage))
	}
	if p.Forget {
		fmt.Fprintln(out, "With --forget, the map and the notebook are as they were.")
	} else {
		fmt.Fprintf(out, "The map has %s (%+d), and the notebook %s (%+d).\n", count(s.Places, "place"), s.NewPlaces, count(s.Lessons, "lesson"), s.NewLessons)
		a.printLearned(s.Playbook, s)
	}
	fmt.Fprintln(out, "\nNext:")
	table, name := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0), quote(plain(s.Playbook))
	next := func(command, what string) { fmt.Fprintf(table, "  %s\t%s\n", a.typed(command), what) }
	next("map "+name, "the places and the ways between them")
	next("notebook "+name, "every lesson, with the turn that taught it")
	if s.BestRun > 0 {
		next(fmt.Sprintf("show %s %d", name, s.BestRun), "the best run, turn by turn")
	} else {
		next("runs "+name, "how each run ended")
	}
	again := a.carryOn(p)
	if a.ledger != "" {
		again += " --ledger " + quote(a.ledger)
	}
	next(again+" --for 1m", "carry on")
	_ = table.Flush()
}

// printRecord names an earlier session's run that did better than any of this one's.
func (a *app) printRecord(session *store.Session) {
	s, err := store.Open(a.home, session.Playbook)
	if err != nil {
		return
	}
	best, err := view.FindRun(s, "best")
	if err == nil && view.Beats(best.Result(), session.BestScore) {
		fmt.Fprintf(a.stdout, "The record is still %s, from run %d.\n", scoreText(best.Score), best.Number)
	}
}

// printLearned shows the weightiest of the lessons that were first lived in the session.
func (a *app) printLearned(name string, session *store.Session) {
	s, err := store.Open(a.home, name)
	if err != nil {
		return
	}
	state, err1 := s.State()
	last, err2 := s.Run(0)
	if err1 != nil || err2 != nil {
		return
	}
	lessons := view.Learned(state, int64(last.Number)-session.Runs, lessonsInSummary)
	if len(lessons) > 0 {
		fmt.Fprintln(a.stdout, "\nLearned:")
	}
	for _, l := range lessons {
		a.hang(a.stdout, "  - ", oneLine(l.Text))
	}
	if try := state.Notebook.Suggestion().GetText(); try != "" {
		a.hang(a.stdout, "To try: ", oneLine(try))
	}
}

// typed spells a command so that it works where this one was typed.
func (a *app) typed(command string) string {
	program := "cairn"
	if strings.Contains(os.Args[0], "go-build") {
		program = "go run ./cmd/cairn"
	} else if strings.HasPrefix(os.Args[0], ".") {
		program = quote(os.Args[0])
	}
	usual := app{}
	if usual.findHome() != nil || usual.home != a.home {
		command += " --home " + quote(a.home)
	}
	return program + " " + command
}

func usageText(u store.Usage) string {
	text := count(u.Tokens, "token")
	if u.Calls > 0 && u.Tokens == 0 {
		text = count(u.Calls, "call")
	} else if u.Calls > 0 {
		text += " in " + count(u.Calls, "call")
	}
	if u.Cost > 0 {
		text += fmt.Sprintf(", cost %.4f", u.Cost)
	}
	return text
}
