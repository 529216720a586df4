package report

import (
	"encoding/xml"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/explorer/internal/bench"
)

func spelt(e *Estimate) string {
	return fmt.Sprintf("%.3f %.3f %.3f", e.Mean, e.Interval[0], e.Interval[1])
}

func times(n int, value float64) []float64 { return slices.Repeat([]float64{value}, n) }

// The figures wanted were worked out apart from this package, from each method's formula.
func TestIntervals(t *testing.T) {
	for _, c := range []struct{ what, got, want string }{
		{"Student", spelt(mean([]float64{1, 2, 3, 4, 5})), "3.000 1.037 4.963"},
		{"Student, for shares", spelt(estimate(bestShare, []float64{0.1, 0.7})), "0.400 0.000 1.000"},
		{"Student, with a negative score", spelt(estimate(lateShare, []float64{-0.1, 0.5})), "0.200 -3.612 1.000"},
		{"Student, between shares", spelt(estimateDifference(bestShare, []float64{0.1, 0.7})), "0.400 -1.000 1.000"},
		{"Wilson", spelt(share(append(times(81, 1), times(182, 0)...))), "0.308 0.255 0.366"},
		{"Wilson, for none", spelt(share(times(20, 0))), "0.000 0.000 0.161"},
		{"Agresti and Min", spelt(shareDifference(slices.Concat(times(20, 1), times(5, -1), times(75, 0)))), "0.150 0.053 0.241"},
		{"the sign test", fmt.Sprintf("%.4f %.4f %.4f", signTest(9, 1), signTest(3, 3), signTest(0, 0)), "0.0215 1.0000 1.0000"},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %s, want %s", c.what, c.got, c.want)
		}
	}
}

func built(task, arm string, seed int64, passed bool) *bench.Result {
	return &bench.Result{Subject: task, Group: "tasks", Arm: arm, Seed: seed, Status: bench.Done, Measures: &bench.Measures{Built: &bench.Built{Passed: passed}}}
}

func TestATasksSeedsCountAsOneAndAFailedCellAsNone(t *testing.T) {
	r := New("", []*bench.Result{
		built("a", "old", 1, false), built("a", "old", 2, true), built("b", "old", 1, true),
		built("a", "new", 1, true), built("a", "new", 2, true),
		{Cell: "b-new-1", Subject: "b", Group: "tasks", Arm: "new", Seed: 1, Status: bench.Failed, Reason: "it\nbroke | <b>"},
	})
	g := r.Groups[0]
	old, fresh, d := g.Arms[0].Measures[passRate], g.Arms[1].Measures[passRate], g.Differences[0]
	if got := fmt.Sprint(old.Mean, old.N, fresh.Mean, fresh.N, d.Mean, d.N); got != "0.75 2 1 1 0.5 1" {
		t.Errorf("each arm's rate and tasks, and the difference's: %s", got)
	}
	if text := string(r.Files()["report.md"]); !strings.Contains(text, `| b-new-1 | it broke \| \<b\> |`) || !strings.Contains(text, "2 done, 1 FAILED") {
		t.Error(text)
	}
}

func TestACurveWeighsRunsByTheirTurns(t *testing.T) {
	r := New("", []*bench.Result{{Group: "<g>", Arm: "a & b", Status: bench.Done, Measures: &bench.Measures{Turns: 200, Explored: &bench.Explored{
		BestScore: new(int64(30)), Curve: []bench.Point{{Turns: 15, Score: new(int64(10))}, {Turns: 100, Score: new(int64(30))}, {Turns: 200}},
	}}}})
	arm := r.Groups[0].Arms[0]
	if got := fmt.Sprint(arm.Curve[0].Mean, arm.Curve[1].Mean, arm.Curve[2].Mean, arm.Curve[19].Mean, arm.Measures[meanScore].Mean); got != "10 20 30 0 13.5" {
		t.Errorf("steps 1, 2, 3 and 20, and the mean: %s", got)
	}
	var plot struct {
		Text []string `xml:"text"`
	}
	if err := xml.Unmarshal(r.Files()["plot-1--g-.svg"], &plot); err != nil || !slices.Contains(plot.Text, "a & b") {
		t.Errorf("the plot's texts are %q: %v", plot.Text, err)
	}
}

func TestASessionThatFinishesEarlyKeepsItsScore(t *testing.T) {
	session := func(seed, turns, score int64, stop string) *bench.Result {
		return &bench.Result{Seed: seed, Status: bench.Done, Measures: &bench.Measures{StopReason: stop, Turns: turns, Explored: &bench.Explored{
			BestScore: &score, Curve: []bench.Point{{Turns: turns, Score: &score}},
		}}}
	}
	r := New("", []*bench.Result{session(1, 20, 9, "explored"), session(2, 20, 100, "time"), session(3, 200, 1, "turns")})
	if last := r.Groups[0].Arms[0].Curve[steps-1]; last.Mean != 5 || last.N != 2 || len(r.Cells[0].Curve) != 1 {
		t.Errorf("the curve ends at %+v, and the first cell has %+v", last, r.Cells[0].Curve)
	}
}

func TestWorldsOfOtherScalesAreComparedByTheirShares(t *testing.T) {
	session := func(world, arm string, points, best, last, decisions int64) *bench.Result {
		curve := append(slices.Repeat([]bench.Point{{Turns: 1, Score: &best}}, 9), bench.Point{Turns: 10, Score: &last})
		return &bench.Result{Subject: world, Group: "worlds", Arm: arm, Points: points, Status: bench.Done, Measures: &bench.Measures{
			Decisions: decisions, Read: 100 * decisions, Explored: &bench.Explored{BestScore: &best, Curve: curve},
		}}
	}
	g := New("", []*bench.Result{
		session("small", "bare", 10, 1, 1, 8), session("large", "bare", 1000, 300, 100, 8),
		session("small", "with", 10, 5, 2, 4), session("large", "with", 1000, 700, 400, 8),
	}).Groups[0]
	var got []string
	for _, d := range g.Differences {
		got = append(got, fmt.Sprintf("%s %.2f", d.Measure, d.Mean))
	}
	if want := []string{"share 0.40", "late_share 0.20", "decisions -2.00", "turns 0.00", "read -200.00"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if text := g.armsTable().aligned(); !strings.Contains(text, "60.0%") || strings.Contains(text, "Best score") {
		t.Error(text)
	}
}
