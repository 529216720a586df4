// Package report turns a benchmark's results into means, intervals, paired differences and plots.
// Only cells that are done count towards a figure; the others are counted and listed as they stand.
package report

import (
	"maps"
	"slices"

	"github.com/cairn/cairn/explorer/internal/bench"
)

// The measures that arms are compared by.
const (
	passRate  = "pass_at_1"
	bestScore = "best_score"
	meanScore = "mean_score"
	official  = "official_score"
	bestShare = "share"
	lateShare = "late_share"
	turns     = "turns"
	decisions = "decisions"
	textRead  = "read"
	firstPlay = "first_play_score"
)

// Report is all that is known of a benchmark.
type Report struct {
	Title  string          `json:"title"`
	Groups []*Group        `json:"groups"`
	Cells  []*bench.Result `json:"cells"`
}

// Group is a playbook, or the tasks from one source.
type Group struct {
	Name        string        `json:"name"`
	Arms        []*Arm        `json:"arms"`
	Differences []*Difference `json:"differences"`
	// tasks is true if its cells were built, and false if they were explored or none is done.
	tasks bool
	// points holds each subject's most.
	points map[int64]bool
}

// Arm is how one arm did in a group.
type Arm struct {
	Name    string `json:"name"`
	Done    int    `json:"done"`
	Failed  int    `json:"failed"`
	Pending int    `json:"pending"`
	// Measures are by their names. Tokens, cost, seconds and turns are those of one cell.
	Measures map[string]*Estimate `json:"measures"`
	*Claims
	// Unavailable counts the times that a helper was.
	Unavailable int `json:"helpers_unavailable"`
	// Curve is the score of the run that is under way, as the turns go by.
	Curve []Step `json:"curve,omitempty"`
	cells []*bench.Result
}

// Claims counts the cells in which the builder said "done", and those that were reported to the
// user as done. A claim is wrong if the hidden tests then failed.
type Claims struct {
	Said            int `json:"said_done"`
	SaidWrongly     int `json:"said_done_wrongly"`
	Reported        int `json:"reported_done"`
	ReportedWrongly int `json:"reported_done_wrongly"`
}

// Difference is one arm's measure less another's, over the subjects and seeds that both have done.
type Difference struct {
	Arm     string `json:"arm"`
	Against string `json:"against"`
	Measure string `json:"measure"`
	Estimate
	// Better and Worse count the pairs, and P is the sign test's.
	Better int     `json:"better"`
	Worse  int     `json:"worse"`
	P      float64 `json:"p"`
}

// New sums up results. Groups and arms keep their order.
func New(title string, results []*bench.Result) *Report {
	r := &Report{Title: title, Cells: results}
	for _, cell := range results {
		i := slices.IndexFunc(r.Groups, func(g *Group) bool { return g.Name == cell.Group })
		if i < 0 {
			i, r.Groups = len(r.Groups), append(r.Groups, &Group{Name: cell.Group, Differences: []*Difference{}, points: map[int64]bool{}})
		}
		r.Groups[i].add(cell)
	}
	for _, g := range r.Groups {
		g.holdFinalScores()
		for _, arm := range g.Arms {
			arm.sumUp()
		}
		for i, arm := range g.Arms {
			for _, other := range g.Arms[:i] {
				g.compare(arm, other)
			}
		}
		g.traceCurves()
	}
	return r
}

func (g *Group) add(cell *bench.Result) {
	i := slices.IndexFunc(g.Arms, func(a *Arm) bool { return a.Name == cell.Arm })
	if i < 0 {
		i, g.Arms = len(g.Arms), append(g.Arms, &Arm{Name: cell.Arm, Measures: map[string]*Estimate{}})
	}
	g.points[cell.Points] = true
	switch arm := g.Arms[i]; cell.Status {
	case bench.Done:
		arm.Done, arm.cells, g.tasks = arm.Done+1, append(arm.cells, cell), cell.Built != nil
	case bench.Failed:
		arm.Failed++
	default:
		arm.Pending++
	}
}

// measuresOf gives those that a cell has.
func measuresOf(cell *bench.Result) map[string]float64 {
	m := map[string]float64{"tokens": float64(cell.Tokens), "cost": cell.Cost, "seconds": cell.Seconds, turns: float64(cell.Turns)}
	if cell.Decisions > 0 {
		m[decisions], m[textRead] = float64(cell.Decisions), float64(cell.Read)
	}
	if cell.Explored != nil && cell.Points > 0 {
		m[bestShare], m[lateShare] = 0, lateScore(cell.Curve)/float64(cell.Points)
		if cell.BestScore != nil {
			m[bestShare] = float64(*cell.BestScore) / float64(cell.Points)
		}
	}
	if cell.Built != nil {
		m[passRate] = float64(tally(cell.Passed))
	} else if cell.BestScore != nil {
		m[bestScore], m[meanScore] = float64(*cell.BestScore), scoreOver(cell.Curve, 0, lengthOf(cell))
		if cell.OfficialScore != nil {
			m[official] = *cell.OfficialScore
		}
		if cell.FirstPlayScore != nil {
			m[firstPlay] = *cell.FirstPlayScore
		}
	}
	return m
}

func tally(b bool) int {
	if b {
		return 1
	}
	return 0
}

// sample is a cell's value for some measure.
type sample struct {
	cell  *bench.Result
	value float64
}

func (a *Arm) samples(measure string) (samples []sample) {
	for _, cell := range a.cells {
		if value, ok := measuresOf(cell)[measure]; ok {
			samples = append(samples, sample{cell, value})
		}
	}
	return samples
}

// independent gives a value for each seed of a lone playbook, but one mean for all the seeds of a task, or
// of one of a folder's games.
func independent(samples []sample) (values []float64) {
	byTask := map[string][]float64{}
	for _, s := range samples {
		if s.cell.Built == nil && s.cell.Subject == s.cell.Group {
			values = append(values, s.value)
		} else {
			byTask[s.cell.Subject] = append(byTask[s.cell.Subject], s.value)
		}
	}
	for _, task := range slices.Sorted(maps.Keys(byTask)) {
		values = append(values, mean(byTask[task]).Mean)
	}
	return values
}

func (a *Arm) sumUp() {
	for _, cell := range a.cells {
		for measure := range measuresOf(cell) {
			if a.Measures[measure] == nil {
				a.Measures[measure] = estimate(measure, independent(a.samples(measure)))
			}
		}
		a.Unavailable += cell.Unavailable
		if cell.Built == nil {
			continue
		} else if a.Claims == nil {
			a.Claims = &Claims{}
		}
		a.Said += tally(cell.SaidDone)
		a.SaidWrongly += tally(cell.SaidDone && !cell.Passed)
		a.Reported += tally(cell.Claimed())
		a.ReportedWrongly += tally(cell.Claimed() && !cell.Passed)
	}
}

// has reports whether any arm has a measure.
func (g *Group) has(measure string) bool {
	return slices.ContainsFunc(g.Arms, func(a *Arm) bool { return a.Measures[measure] != nil })
}

// scores are the measures that say how well an arm did. Shares stand in for scores that differ in scale.
func (g *Group) scores() []string {
	measures := []string{bestScore, official, firstPlay, meanScore, bestShare, lateShare}
	if g.tasks {
		measures = []string{passRate}
	} else if g.has(bestShare) && len(g.points) > 1 {
		measures = []string{bestShare, lateShare, official, firstPlay}
	}
	return slices.DeleteFunc(measures, func(m string) bool { return !g.has(m) && m != bestScore && m != meanScore })
}

func (g *Group) compare(arm, other *Arm) {
	measures := g.scores()
	if arm.Measures[decisions] != nil && other.Measures[decisions] != nil {
		measures = append(measures, decisions, turns, textRead)
	}
	for _, measure := range measures {
		var pairs []sample
		theirs := other.samples(measure)
		for _, s := range arm.samples(measure) {
			if i := slices.IndexFunc(theirs, func(t sample) bool { return t.cell.Subject == s.cell.Subject && t.cell.Seed == s.cell.Seed }); i >= 0 {
				pairs = append(pairs, sample{s.cell, s.value - theirs[i].value})
			}
		}
		differences := independent(pairs)
		if len(differences) == 0 {
			continue
		}
		d := &Difference{Arm: arm.Name, Against: other.Name, Measure: measure, Estimate: *estimateDifference(measure, differences)}
		for _, by := range differences {
			d.Better, d.Worse = d.Better+tally(by > 0), d.Worse+tally(by < 0)
		}
		d.P = signTest(d.Better, d.Worse)
		g.Differences = append(g.Differences, d)
	}
}
