package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

type (
	reportJSON struct {
		Groups []struct {
			Name string
			Arms []struct {
				Name                  string
				Done, Failed, Pending int
				Measures              map[string]struct{ Mean float64 }
			}
			Differences []struct{ N int }
		}
		Cells []cellJSON
	}
	cellJSON struct {
		Cell, Status, Reason, Terms string
		Runs, Turns, Tokens         int
		BestScore                   *int `json:"best_score"`
		Curve                       []struct{ Turns, Score int }
		Passed, Landed              bool
		SaidDone                    bool `json:"said_done"`
	}
)

const smallCaves = `
playbooks: [{target: caves, flags: "--set world={seed}"}]
arms:
  forget: {flags: --forget}
  remember:
seeds: 2
flags: --turns 60 --run-turns 20
`

const doubling = `-- task.yaml --
task: Make double give twice its argument.
gate: python3 -c "from sums import double; assert double(2) == 4"
grade: python3 check.py
-- repo/sums.py --
double = lambda n: 0
-- hidden/check.py --
from sums import double
assert double(31337) == 62674
`

func (r *rig) bench(status int, args ...string) reportJSON {
	r.t.Helper()
	return decode[reportJSON](r.t, r.start(append([]string{"bench", "--json", "--out", "out"}, args...)...).finish(status))
}

func TestACellIsTheSessionThatTheUserWouldRun(t *testing.T) {
	r := newRig(t)
	r.write("my benchmarks/b.yaml", smallCaves)
	report := r.bench(0, "my benchmarks/b.yaml", "--parallel", "2")
	alone := r.session(0, "run", "caves", "--set", "world=2", "--seed", "2", "--turns", "60", "--run-turns", "20")
	last := report.Cells[3]
	equal(t, "the last cell", fmt.Sprint(last.Cell, last.Runs, last.Turns, *last.BestScore), fmt.Sprint("caves-remember-2", alone.Runs, alone.Turns, alone.BestScore))
	equal(t, "its map", r.cairn("map", last.Cell, "--home", "out"), strings.ReplaceAll(r.cairn("map", "caves"), "caves", last.Cell))
	contains(t, r.read("out/report.md"), "| remember | forget | Best score |", "(plot-1-caves.svg)")
	contains(t, r.read("out/plot-1-caves.svg"), "<polyline", "remember")

	r.write("my benchmarks/b.yaml", strings.Replace(smallCaves, "--turns 60", "--turns 61", 1))
	contains(t, r.fails(2, "bench", "my benchmarks/b.yaml", "--out", "out"), "other flags", "--out")
}

func TestAStoppedBenchmarkCarriesOnAndLeavesNoSessionBehind(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			r := newRig(t)
			// The second cell's provider is down until the ledger is mended.
			r.serve([]string{"DOWN"}, "player: {provider: local, model: some-model}")
			r.write("none.yaml", "")
			r.write("b.yaml", "playbooks: caves\narms: {scout: {ledger: none.yaml}, model: {}}\nflags: --turns 3")
			p := r.start("bench", "b.yaml", "--out", "out")
			r.eventually("the second cell waits", func() bool { return strings.Contains(p.stderr.String(), "caves-model-1: Waiting") })
			first := r.read("out/cells/caves-scout-1/result.json")
			r.must(p.Process.Signal(signal))
			_ = p.Wait()
			r.eventually("its session has ended", func() bool {
				homes, _ := filepath.Glob(r.path("out/cells/caves-model-1/scratch/*"))
				return len(homes) == 0 || strings.Contains(r.cairn("status", "caves-model-1", "--json", "--home", homes[0]), `"interrupt"`)
			})
			equal(t, "the cut cell", r.bench(1, "b.yaml", "--report").Cells[1].Status, "pending")

			r.serve([]string{`{"command": "look"}`}, "player: {provider: local, model: some-model}")
			equal(t, "its tokens, once it is run again", r.bench(0, "b.yaml").Cells[1].Tokens > 0, true)
			equal(t, "the first cell's result", r.read("out/cells/caves-scout-1/result.json"), first)
		})
	}
}

func TestAFailedCellIsNeitherZeroNorDropped(t *testing.T) {
	r := newRig(t)
	r.serve([]string{"BROKE"}, "player: {provider: local, model: some-model}")
	r.write("sound.yaml", "")
	r.write("broken.yaml", r.read(filepath.Join(r.home, "ledger.yaml")))
	r.write("b.yaml", "playbooks: caves\nledgers: [sound.yaml, broken.yaml]\nflags: --turns 30 --runs 1")
	report := r.bench(1, "b.yaml")
	broken := report.Groups[0].Arms[1]
	equal(t, "the broken arm", fmt.Sprint(broken.Name, broken.Done, broken.Failed, len(broken.Measures)), fmt.Sprint("broken", 0, 1, 0))
	equal(t, "differences", len(report.Groups[0].Differences), 0)
	contains(t, r.read("out/report.md"), "1 FAILED", "| caves-broken-1 | run 1 met a fault", "quota")

	r.write("broken.yaml", "")
	equal(t, "pairs, once it is mended", r.bench(0, "b.yaml").Groups[0].Differences[0].N, 1)
}

func TestACellThatWaitsOutItsTimeHasFailed(t *testing.T) {
	r := newRig(t)
	r.serve([]string{"DOWN"}, "player: {provider: local, model: some-model}")
	r.write("a.yaml", "playbooks: caves\nflags: --for 1s")
	equal(t, "under --for", r.bench(1, "a.yaml").Cells[0].Status, "failed")
	r.write("b.yaml", "playbooks: caves\nflags: --turns 5\ntimeout: 1s")
	contains(t, r.bench(1, "b.yaml").Cells[0].Reason, "timeout of 1s")
}

func TestTheThreeArmsAreGradedByTestsThatNoneSees(t *testing.T) {
	needs(t, "git", "bwrap", "python3")
	r := newRig(t)
	write := func(script string) string {
		data, _ := json.Marshal(map[string]any{"action": "write", "arguments": map[string]string{"path": "sums.py", "content": "double = lambda n: " + script}})
		return string(data)
	}
	const done, look = `{"action": "done", "arguments": {}}`, `{"action": "shell", "arguments": {"command": "ls -R . .. ../..; git log --all -p"}}`
	p := r.serve([]string{
		look, write("5"), done, // raw
		write("5"), done, look, write("4"), done, // the harness, which is content with the example
		write("5"), done, write("n * 2"), done, look, // raw again, until the tokens are spent
	}, "player: {provider: local, model: some-model, settings: {form: json}}")
	r.write("tasks/double.txtar", doubling)
	bundled, err := os.ReadFile("../../playbooks/benchmarks/harness.yaml")
	r.must(err)
	r.write("b.yaml", strings.Replace(string(bundled), "tasks: bundled", "tasks: tasks", 1))

	var got []string
	for _, c := range r.bench(0, "b.yaml").Cells {
		got = append(got, fmt.Sprint(c.Cell, " ", c.Tokens, c.Runs, c.SaidDone, c.Landed, c.Passed))
	}
	equal(t, "cell, tokens, runs, said done, landed, passed", strings.Join(got, "\n"),
		"double-raw-1 300 1 true false false\ndouble-harness-1 500 1 true true false\ndouble-raw-again-1 500 3 true false true")
	contains(t, r.read("out/report.md"), "| raw | 1 done | 0.0% (0.0% to 79.3%) | 1 of 1 | 1 of 1 |", "| 0 of 1 | 0 of 1 |")
	contains(t, r.read("out/cells/double-harness-1/work.diff"), "+double = lambda n: 4")
	for i, request := range p.asked() {
		equal(t, fmt.Sprint("request ", i, " tells of the hidden tests"), strings.Contains(request, "31337") || strings.Contains(request, "check.py"), false)
		equal(t, fmt.Sprint("request ", i, " tells of the gate"), strings.Contains(request, "double(2)"), i >= 3 && i < 8)
	}
}

func TestMistakesInABenchmarkAreRefusedBeforeAnyCellRuns(t *testing.T) {
	r := newRig(t)
	for text, want := range map[string]string{
		"playbook: caves":                                    `did you mean "playbooks"`,
		"title: Empty":                                       "nothing to run",
		"playbooks: cavs":                                    `"caves"`,
		"playbooks: [caves, caves]":                          "names that differ",
		"playbooks: caves\nflags: --turn 5":                  "unknown flag: --turn",
		"playbooks: caves\nflags: --turns":                   "--turns",
		"playbooks: caves\nflags: --name x":                  "--name is not for a cell",
		"playbooks: caves\nflags: --set 'a=b c'":             "write a list",
		"playbooks: caves\nseeds: 0":                         "no seed",
		"playbooks: caves\nseeds: 9999999999":                "the most is",
		"playbooks: caves\nledgers: lost.yaml":               "no ledger lost.yaml",
		"playbooks: caves\narms: {a: {tokens_of: b}, b: {}}": `no arm "b" stands above`,
		"tasks: bundled":                                     "nobody is there to build",
		"tasks: {from: bundled, take: 1000}":                 "too few",
		"tasks: b.yaml":                                      "b.yaml:1: this is not a line of HumanEval's file",
	} {
		r.write("b.yaml", text)
		contains(t, r.fails(2, "bench", "b.yaml", "--out", "out"), want)
	}
	contains(t, r.fails(2, "bench", "memry"), `did you mean "memory"`)
	equal(t, "a folder was made", exists(r.path("out")), false)
}
