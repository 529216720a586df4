package gate

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/plugins/domains/codebase/internal/sandbox"
)

// mostOutput is how much of a gate's output is handed on.
const mostOutput = 12 << 10

// Runner runs gates in one checkout.
type Runner struct {
	Shell *sandbox.Shell
	// Reports is a folder outside the checkout that commands may write.
	Reports string
	// PortLock is a file that all runners share, to take turns at a fixed port.
	PortLock string
}

// Result is how a gate went.
type Result struct {
	// Problem is empty if the gate passed.
	Problem string `json:"problem,omitempty"`
	// Unfinished says that it could not run to its end.
	Unfinished bool          `json:"unfinished,omitempty"`
	Output     string        `json:"output,omitempty"`
	Tests      Tests         `json:"tests"`
	Took       time.Duration `json:"-"`
}

// Passed reports whether the gate is green.
func (r Result) Passed() bool { return r.Problem == "" }

// Summary is the result in a line.
func (r Result) Summary() string {
	switch {
	case r.Tests.Ran() == 0 || r.Unfinished:
		return cmp.Or(r.Problem, "exit status 0")
	case r.Passed() || r.Tests.Failed > 0:
		return r.Tests.String()
	}
	return r.Problem + "; " + r.Tests.String()
}

// Run runs a gate. One that can't run has failed.
func (r *Runner) Run(ctx context.Context, g Gate) (result Result) {
	began := time.Now()
	if g.Server == "" {
		result = r.command(ctx, g, nil)
	} else {
		result = r.serve(ctx, g, func(s site) Result {
			if g.Run == "" {
				return s.get(ctx)
			}
			return r.command(ctx, g, s.env())
		})
	}
	result.Output, result.Took = sandbox.Clip(strings.TrimSpace(result.Output), mostOutput), time.Since(began)
	return result
}

var (
	goTestCommand = regexp.MustCompile(`(^|[\s/;&(])go test\b( +-C[ =]+\S+)?`)
	reportNotice  = regexp.MustCompile(`(?m)^-* ?generated xml file: .*\n`)
)

func (r *Runner) command(ctx context.Context, g Gate, env []string) Result {
	// Each runner is asked to name its tests, however quiet the command tells it to be.
	line := goTestCommand.ReplaceAllString(g.Run, "$0 -v")
	report := filepath.Join(r.Reports, "pytest.xml")
	env = append(env, "CI=true", "NO_COLOR=1")
	if g.JUnit == "" {
		env = append(env, "PYTEST_ADDOPTS="+os.Getenv("PYTEST_ADDOPTS")+" --junitxml="+sandbox.Quote(report))
	}
	// A report that was there before is no evidence.
	_ = os.Remove(report)
	removeReports(r.Shell.Folder, g.JUnit)

	ended := r.Shell.Run(ctx, sandbox.Command{
		Line: line, Env: env, Users: true, Network: g.Network || g.Server != "", Timeout: cmp.Or(g.Timeout, DefaultTimeout),
	})
	result := Result{Problem: ended.Problem, Unfinished: ended.Unfinished}
	var unread error
	result.Tests, result.Output, unread = r.count(g, reportNotice.ReplaceAllString(ended.Output, ""))
	switch {
	case result.Unfinished:
	case result.Tests.Failed > 0:
		result.Problem = cmp.Or(result.Problem, "tests failed")
	case unread != nil:
		result.Problem = cmp.Or(result.Problem, unread.Error())
	case result.Tests.Ran() == 0 && (g.Kind == Test || result.Tests.Seen) && (result.Passed() || result.Tests.Seen && result.Problem == pytestFoundNone):
		result.Problem = "it ran no test"
		if !result.Tests.Seen {
			result.Problem += ` that could be counted; have it write JUnit XML, and name the file as the gate's "junit"`
		}
	}
	return result
}

const pytestFoundNone = "exit status 5"

// count reads the tests from a gate's reports or its output, and returns the output worth showing.
func (r *Runner) count(g Gate, output string) (Tests, string, error) {
	tests, output := countGo(output)
	if g.JUnit != "" {
		reported, failures, err := readReports(r.Shell.Folder, g.JUnit)
		return reported, strings.Join(slices.Insert(failures, 0, output), "\n"), err
	}
	if reported, _, err := readReports(r.Reports, "pytest.xml"); err == nil {
		tests.add(reported)
	} else {
		tests.add(pytestSummary.count(output))
	}
	for _, s := range summaries {
		tests.add(s.count(output))
	}
	return tests, output, nil
}

// StoodBefore reports whether all that is wrong with a result was wrong with an earlier one.
// Where tests have no names, it goes by their number; where there are none, by the lines printed.
func (r Result) StoodBefore(before Result) bool {
	switch {
	case before.Passed() || r.Unfinished || before.Unfinished || r.Tests.Failed > before.Tests.Failed:
		return false
	case r.Tests.Failed > 0:
		return len(missing(r.Tests.Failures, before.Tests.Failures)) == 0
	}
	lines := func(output string) []string { return strings.Split(varying.ReplaceAllString(output, "0"), "\n") }
	now, then := lines(r.Output), lines(before.Output)
	return r.Problem == before.Problem && len(now) <= len(then) && len(missing(now, then)) == 0
}

// varying matches line numbers, counts and times.
var varying = regexp.MustCompile(`\d+(\.\d+)?`)

// missing lists those of some that are not among all.
func missing(some, all []string) []string {
	known := make(map[string]bool, len(all))
	for _, s := range all {
		known[s] = true
	}
	return slices.DeleteFunc(slices.Clone(some), func(s string) bool { return known[s] })
}

func failedToRun(format string, args ...any) Result {
	return Result{Problem: fmt.Sprintf(format, args...), Unfinished: true}
}
