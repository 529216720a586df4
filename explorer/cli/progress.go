package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/cairn/cairn/explorer/internal/build/goals"
	"github.com/cairn/cairn/explorer/internal/config/ledger"
	"github.com/cairn/cairn/explorer/internal/config/plan"
	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/session"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/explorer/internal/view"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	redrawEvery = 100 * time.Millisecond
	// reportEvery is how often the status is printed where it can't be redrawn.
	reportEvery = 10 * time.Second
	// quiet is how long after one run's line an ordinary run gets none.
	quiet = 2 * time.Second
)

// progress shows a session as it goes: a line for each run worth one, and a status line.
type progress struct {
	out     io.Writer
	plan    *plan.Plan
	verbose bool
	begun   chan struct{}
	// waiting holds at a checkpoint, and asked gets a token as one begins.
	waiting atomic.Bool
	asked   chan struct{}

	mu sync.Mutex
	// live says that the status is redrawn in place, and drawn that it is on the screen.
	live, drawn, closed bool
	// skipping says that a run has gone without its line.
	skipping       bool
	began, printed time.Time
	run            store.Run
	turns          int64
	place          string
	places         int
	// best is the highest score lived, and announced the highest that has had its line.
	best, announced *int64
}

func newProgress(out io.Writer, p *plan.Plan, verbose bool) *progress {
	return &progress{out: out, plan: p, verbose: verbose, live: columns(out) > 0 && !verbose, begun: make(chan struct{}), asked: make(chan struct{}, 1)}
}

func (p *progress) Began(start session.Start) {
	s := start.Session
	known := "nothing is known yet"
	if p.plan.Forget {
		known = "each run starts knowing nothing"
	} else if start.Runs > 0 {
		known = fmt.Sprintf("carrying on from %s, with %s and %s", count(start.Runs, "run"), count(s.Places, "place"), count(s.Lessons, "lesson"))
	}
	if b := start.Progress; p.plan.Build && b != nil {
		p.Say(strings.TrimSuffix(fmt.Sprintf("Building %s, on %s", groundText(p.plan), b.Destination()), ", on ") + ".")
	} else {
		p.Say(fmt.Sprintf("Exploring %s with seed %d; %s.", groundText(p.plan), s.Seed, known))
	}
	var slots []string
	if p.plan.Toolbox {
		slots = append(slots, "player: whoever calls the tools")
	}
	for _, b := range start.Slots {
		filler := filepath.Base(b.Plugin)
		if b.Model != nil {
			filler += " with " + b.Model.Name
		}
		if filler != strings.ReplaceAll(b.Slot, "_", "") {
			slots = append(slots, b.Slot+": "+filler)
		}
	}
	p.Say("Slots: " + strings.Join(slots, "; ") + ".")
	most := p.plan.Limits
	if p.plan.Toolbox && most.Runs == 0 && !p.plan.Forget {
		// Its player loses nothing by a run's limits, since the next run carries on.
		most.RunTime, most.StuckAfter = 0, 0
	}
	p.Say("Limits: " + limitsText(most, start.Progress) + ".")
	if start.Progress != nil {
		p.announceGoals(start)
	}
	if p.plan.Coached {
		p.Say("Type a line and press Enter to coach the player.")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.began, p.printed, p.places = time.Now(), time.Now(), s.Places
	close(p.begun)
	go p.keepShowing()
}

func (p *progress) announceGoals(start session.Start) {
	b := start.Progress
	if !b.Planned {
		p.Say(fmt.Sprintf("%s: %s", count(len(b.Tasks), "task"), countsText(b.Count())))
	}
	if least := b.Limits.AtLeastSeconds; least > b.Worked {
		p.Say(fmt.Sprintf("It works for at least %s more; until then, only --max counts iterations.", seconds(least-b.Worked)))
	}
	p.Say("Progress file: " + start.ProgressFile)
	if p.plan.Build && !p.plan.NoReviewer && slices.ContainsFunc(start.Slots, judgesByRules) {
		p.Say("No reviewer will read the work; --reviewer names one.")
	}
	for _, concern := range b.Concerns {
		p.Say("Note: " + concern)
	}
	if b.Mode == plan.Hitl {
		p.Say(fmt.Sprintf("It will wait for your word after every %s; --mode autonomous never waits.", count(b.Limits.Interval, "iteration")))
	}
}

func judgesByRules(b ledger.Binding) bool {
	return b.Slot == ledger.Evaluator && b.Plugin == b.Slot && b.Model == nil
}

func limitsText(l playbook.Limits, b *goals.Progress) string {
	var iterations int64
	if b != nil {
		iterations = b.Limits.Iterations
	}
	either := func(lead string, limits ...string) string {
		return lead + strings.Join(strings.FieldsFunc(strings.Join(limits, "|"), func(r rune) bool { return r == '|' }), " or ")
	}
	when := func(set bool, text string) string {
		if set {
			return text
		}
		return ""
	}
	text := either("the session ends after ", when(iterations > 0, count(iterations, "iteration")), when(l.For > 0, span(l.For)), when(l.Turns > 0, count(l.Turns, "turn")),
		when(l.Decisions > 0, count(l.Decisions, "tool call")), when(l.Runs > 0, count(l.Runs, "run")), when(l.Tokens > 0, count(l.Tokens, "token")), when(l.Cost > 0, fmt.Sprintf("a cost of %g", l.Cost)))
	if !l.Bounded() && iterations == 0 {
		text = "none on the session"
	}
	if l.RunTime > 0 || l.StuckAfter > 0 {
		text += either("; a run after ", when(l.RunTime > 0, span(l.RunTime)), when(l.RunTurns > 0, count(l.RunTurns, "turn")),
			when(l.StuckAfter > 0, grouped(l.StuckAfter)+" without progress"))
	}
	return text + when(l.CallsPerHour > 0, "; at most "+count(l.CallsPerHour, "model call")+" an hour")
}

func (p *progress) Lived(run *store.Run, turns []*sdk.Turn, m *sdk.Map) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waiting.Store(false)
	p.turns += int64(len(turns))
	if turns[0].Number == 0 {
		p.turns--
	}
	p.run, p.place, p.places = *run, m.Place(run.Place).GetName(), m.Len()
	if view.Beats(run.Result(), p.best) {
		p.best = run.Score
	}
	if p.verbose {
		for _, t := range turns {
			if p.plan.Build {
				printStep(p.out, t, stepHead(t))
			} else {
				printTurn(p.out, t, "")
			}
		}
	}
}

func (p *progress) Stored(run store.Run) {
	p.mu.Lock()
	defer p.mu.Unlock()
	record := view.Beats(run.Result(), p.announced)
	if record {
		p.announced = run.Score
	}
	troubles := view.Troubles(&run)
	if !record && !p.verbose && len(troubles) == 0 && run.Outcome() != sdk.Fault && (p.plan.Build || time.Since(p.printed) < quiet) {
		if !p.skipping && !p.plan.Build {
			p.skipping = true
			p.println("Runs that set no record are shown only now and then; `cairn runs` lists them all.")
		}
		return
	}
	line := fmt.Sprintf("Run %d: %s", run.Number, count(run.Turns, "turn"))
	if run.Score != nil {
		line += ", score " + scoreText(run.Score)
	}
	if a := run.Assessment; a != nil && a.NewPlaces > 0 && !p.plan.Build {
		line += ", " + count(a.NewPlaces, "new place")
	}
	p.println(line + "; " + endText(&run) + ".")
	for _, trouble := range troubles {
		p.println("  " + trouble)
	}
}

func (p *progress) Heard(text string) {
	if p.verbose {
		p.Say("        " + text)
	}
}

func (p *progress) Settled(task *goals.Task, judged bool) {
	switch {
	case task.Status == goals.Held:
		p.Say(fmt.Sprintf("%s is held for your word: %s. %s", task.ID, task.Reason, keptText(task)))
	case task.Built():
		p.Say(outcomeText(task))
	case !judged:
		p.Say(fmt.Sprintf("%s was cut short, which costs it no try. %s", task.ID, keptText(task)))
	case task.Status == goals.Skipped:
		p.Say(fmt.Sprintf("%s failed try %d, and is skipped: %s. %s", task.ID, task.Tries, task.Reason, keptText(task)))
	default:
		p.Say(fmt.Sprintf("%s failed try %d: %s.", task.ID, task.Tries, task.Reason))
	}
}

func (p *progress) Checkpoint(b *goals.Progress) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	fmt.Fprintf(p.out, "\nCheckpoint after %s.\n", count(b.Iteration, "iteration"))
	printProgress(p.out, b)
	fmt.Fprintf(p.out, "%s\nFrom another terminal: cairn review %s continue\n", ordersHelp, quote(plain(p.plan.Name)))
	p.waiting.Store(true)
	select {
	case p.asked <- struct{}{}:
	default:
	}
}

// Forbidden says nothing: the turn shows it.
func (p *progress) Forbidden(string) {}

func (p *progress) Outage(store.Wait) {}

func (p *progress) Say(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.println(text)
}

func (p *progress) println(line string) {
	p.erase()
	fmt.Fprintln(p.out, oneLineIndented(line))
	p.printed = time.Now()
}

func oneLineIndented(line string) string {
	return line[:len(line)-len(strings.TrimLeft(line, " "))] + oneLine(line)
}

func (p *progress) erase() {
	if p.drawn {
		fmt.Fprint(p.out, "\r"+ansi.EraseLineRight)
		p.drawn = false
	}
}

func (p *progress) keepShowing() {
	for p.showStatus() {
		time.Sleep(redrawEvery)
	}
}

func (p *progress) showStatus() (open bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed || p.run.Number == 0 || p.waiting.Load() {
		return !p.closed
	}
	status := fmt.Sprintf("%s  run %d  %s  %s", span(time.Since(p.began).Truncate(time.Second)), p.run.Number, count(p.turns, "turn"), count(p.places, "place"))
	where := p.place
	if p.plan.Build && p.run.Task != "" {
		status, where = fmt.Sprintf("%s  run %d  %s", span(time.Since(p.began).Truncate(time.Second)), p.run.Number, oneLine(p.run.Task)), ""
	}
	if p.best != nil {
		status += "  best score " + scoreText(p.best)
	}
	if p.live {
		fmt.Fprint(p.out, "\r"+ansi.Truncate(status+"  "+oneLine(where), columns(p.out)-1, "")+ansi.EraseLineRight)
		p.drawn = true
	} else if time.Since(p.printed) >= reportEvery && !p.verbose {
		p.println(strings.ReplaceAll(status, "  ", ", "))
	}
	return true
}

func (p *progress) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	p.closed = true
}
