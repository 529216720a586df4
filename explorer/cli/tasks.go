package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/charmbracelet/x/ansi"

	"github.com/cairn/cairn/explorer/internal/build/goals"
	"github.com/cairn/cairn/explorer/internal/config/plan"
	"github.com/cairn/cairn/explorer/internal/session"
)

// printProgress shows what is done, what remains, and any concerns.
func printProgress(out io.Writer, b *goals.Progress) {
	printTasks(out, b)
	for _, t := range b.Tasks {
		if !t.Done() && !t.NeedsEye() && t.Reason != "" {
			fmt.Fprintln(out, oneLine(fmt.Sprintf("%s: %s. %s", t.ID, t.Reason, keptText(t))))
		}
	}
	for _, concern := range b.Concerns {
		fmt.Fprintln(out, "Note:", oneLine(concern))
	}
	for _, unmet := range b.Wanting() {
		fmt.Fprintln(out, "Unmet:", plain(unmet))
	}
	if tasks := b.ForReview(); len(tasks) > 0 {
		fmt.Fprintln(out, "\nNeeds your eye:")
		for _, t := range tasks {
			fmt.Fprintln(out, "  "+oneLine(eyeText(t)))
		}
		fmt.Fprintln(out)
	}
	fmt.Fprintln(out, countsText(b.Count()))
}

// eyeText says why a task waits for the user.
func eyeText(t *goals.Task) string {
	reasons := slices.Concat(t.Doubts, t.Notices)
	if t.Status != goals.Passed && t.Status != goals.Ticked {
		reasons = slices.Concat([]string{t.Reason}, t.Notices)
	}
	text := fmt.Sprintf("%s (%s): %s.", t.ID, t.Status, strings.Join(reasons, "; "))
	if !t.Done() {
		text += " " + keptText(t)
	} else if t.Unlisted {
		text += fmt.Sprintf(" “%s” has left the list, and its work is still on the branch, as %s.", t.Title, t.Where)
	}
	return text
}

// outcomeText says how a task that has been built came out.
func outcomeText(t *goals.Task) string {
	text := t.ID + " is " + t.Status
	switch t.Status {
	case goals.Passed:
		text = t.ID + " passed"
	case goals.Unchanged:
		text = t.ID + " needed no change"
	}
	if t.HasCommit() {
		text += ", and landed as " + t.Where
	}
	return strings.TrimSuffix(text+": "+t.Reason, ": ") + "."
}

func countsText(c goals.Counts) string {
	var parts []string
	add := func(n int, words string) {
		if n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", words))
		}
	}
	add(c.Passed, fmt.Sprintf("passed (%d at the first try)", c.FirstTry))
	add(c.Unproven, goals.Unproven)
	add(c.Unchanged, goals.Unchanged)
	add(c.Ticked, "ticked in the list")
	add(c.Held, goals.Held)
	add(c.Skipped, goals.Skipped)
	add(c.Blocked, goals.Blocked)
	add(c.Pending, goals.Pending)
	return cmp.Or(strings.Join(parts, ", "), "There are no tasks yet") + "."
}

func printTasks(out io.Writer, b *goals.Progress) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  TASK\tSTATUS\tATTEMPTS\tTITLE")
	for _, t := range b.Tasks {
		fmt.Fprintf(table, "  %s\t%s\t%d\t%s\n", oneLine(t.ID), t.Status, t.Attempts, ansi.Truncate(oneLine(t.Title), 70, "…"))
	}
	_ = table.Flush()
}

func keptText(t *goals.Task) string {
	if t.Where == "" {
		return ""
	}
	return "Its work is kept at " + t.Where
}

// printTask shows one task in full.
func (a *app) printTask(t *goals.Task) {
	out, g := a.stdout, t.Goal
	a.hang(out, oneLine(t.ID)+"  ", oneLine(t.Title)+" ["+t.Status+"]")
	if description := strings.TrimSpace(g.Description); description != "" && description != t.Title {
		a.hang(out, "    ", description)
	}
	if g.Optional {
		fmt.Fprintln(out, "    It is optional.")
	}
	if g.Research {
		fmt.Fprintln(out, "    Its result is a report.")
	}
	parts := func(parts ...[2]string) {
		for _, part := range parts {
			if part[1] != "" {
				a.hang(out, "    "+part[0]+": ", part[1])
			}
		}
	}
	parts([2]string{"Needs", strings.Join(g.Needs, ", ")}, [2]string{"Folders", strings.Join(g.Folders, ", ")}, [2]string{"Deliverable", g.Deliverable})
	for _, check := range t.Criteria {
		a.hang(out, "    ", oneLine(check.String()))
	}
	if t.Status == goals.Unproven {
		parts([2]string{"Unproven", t.Reason})
	} else {
		parts([2]string{"Look first", strings.Join(t.Doubts, "; ")})
	}
	parts([2]string{"Shown by", strings.Join(t.Proof, "; ")}, [2]string{"Look before pushing", strings.Join(t.Notices, "; ")})
	parts([2]string{"Files", strings.Join(t.Files, ", ")}, [2]string{"Where", t.Where}, [2]string{"Unmet", t.Feedback}, [2]string{"Report", t.Report})
	fmt.Fprintln(out)
}

// printBuilt is the summary of a session that had work to land.
func (a *app) printBuilt(result *session.Result, p *plan.Plan) {
	out, b := a.stdout, result.Progress
	fmt.Fprintln(out)
	printProgress(out, b)
	a.printBuildersNotes(&result.Session)
	spent := seconds(result.Seconds)
	if result.Tokens > 0 || result.Cost > 0 {
		spent += ", " + usageText(result.Usage)
	}
	fmt.Fprintf(out, "%s: %s in %s; %s.\n", plain(p.Name), count(b.Iteration, "iteration"), spent, oneLine(result.StopDetail))
	a.printNext(b, p.Name, shownNone)
}

// printWhole shows the goal that is checked once the tasks are done.
func (a *app) printWhole(t *goals.Task) {
	fmt.Fprintln(a.stdout, "After the last task, the work is checked as a whole:")
	a.printTask(t)
}

// shownWork says how much of the work the user has just been shown.
type shownWork int

const (
	shownNone shownWork = iota
	shownForReview
	shownAll
)

// printNext names the branch, and the commands that the tasks call for.
func (a *app) printNext(b *goals.Progress, name string, shown shownWork) {
	out, name := a.stdout, quote(plain(name))
	landed := b.Branch != nil && slices.ContainsFunc(b.Tasks, (*goals.Task).HasCommit)
	if landed {
		fmt.Fprintf(out, "The work is on the branch %s.\n", oneLine(b.Branch.Name))
	}
	fmt.Fprintln(out, "\nNext:")
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	next := func(command, what string) { fmt.Fprintf(table, "  %s\t%s\n", a.typed(command), what) }
	forFirst := func(command, flags, what string, statuses ...string) {
		for _, t := range b.ForReview() {
			if slices.Contains(statuses, t.Status) && (command == "accept" || !t.Unlisted) {
				next(command+" "+name+" "+quote(oneLine(t.ID))+flags, what)
				return
			}
		}
	}
	if shown == shownNone && len(b.ForReview()) > 0 {
		next("review "+name, "what needs your eye, with its diffs")
	} else if shown != shownAll {
		next("review "+name+" --all", "every task, with its evidence and its diff")
	}
	forFirst("accept", "", "pass it on your word", goals.Held, goals.Unproven)
	forFirst("accept", "", "mark it as seen", goals.Passed, goals.Unchanged, goals.Ticked)
	forFirst("reopen", " --note TEXT", "have the next build do it again", goals.Unproven)
	forFirst("retry", " --note TEXT", "give it its tries again, then build again", goals.Skipped, goals.Held)
	if landed {
		next("pr "+name, "push the branch, and open a pull request")
	}
	_ = table.Flush()
}
