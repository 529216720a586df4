package gate

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Tests is what a gate was seen to run.
type Tests struct {
	// Seen says that a test runner's report was recognised, even if it was of no tests.
	Seen    bool `json:"seen,omitempty"`
	Passed  int  `json:"passed,omitempty"`
	Failed  int  `json:"failed,omitempty"`
	Skipped int  `json:"skipped,omitempty"`
	// Names are of the tests that ran, less their parameters; Failures are in full. Not every
	// runner gives them.
	Names    []string `json:"names,omitempty"`
	Failures []string `json:"failures,omitempty"`
}

// Ran leaves out the tests that were skipped.
func (t Tests) Ran() int { return t.Passed + t.Failed }

func (t Tests) String() string {
	text := fmt.Sprintf("%d tests passed", t.Passed)
	if t.Passed == 1 {
		text = "1 test passed"
	}
	if t.Failed > 0 {
		text += fmt.Sprintf(", %d failed", t.Failed)
	}
	if t.Skipped > 0 {
		text += fmt.Sprintf(", %d skipped", t.Skipped)
	}
	return text
}

// Lost says which tests ran before and no longer do, or is empty.
func (t Tests) Lost(before Tests) string {
	gone := missing(before.Names, t.Names)
	slices.Sort(gone)
	if gone = slices.Compact(gone); len(gone) > 0 {
		if len(gone) > 10 {
			gone = append(gone[:10], fmt.Sprintf("and %d more", len(gone)-10))
		}
		return "these no longer run: " + strings.Join(gone, ", ")
	}
	if t.Ran() < before.Ran() {
		return fmt.Sprintf("%d ran before, and now %d", before.Ran(), t.Ran())
	}
	return ""
}

func (t *Tests) add(o Tests) {
	t.Seen, t.Passed, t.Failed, t.Skipped = t.Seen || o.Seen, t.Passed+o.Passed, t.Failed+o.Failed, t.Skipped+o.Skipped
	t.Names, t.Failures = append(t.Names, o.Names...), append(t.Failures, o.Failures...)
}

// summary is the line in which a runner sums up.
type summary struct {
	line *regexp.Regexp
	// figure matches each count in the line, as "n" and "what".
	figure *regexp.Regexp
}

var (
	numberFirst   = regexp.MustCompile(`(?P<n>\d+) (?P<what>[a-z]+)`)
	wordFirst     = regexp.MustCompile(`(?P<what>[A-Za-z]+(?: [a-z]+)?)(?:[ =]|: )(?P<n>\d+)`)
	pytestSummary = summary{regexp.MustCompile(`(?m)^=* ?(\d+ (passed|failed|skipped|errors?|deselected|xfailed)\b.*|no tests ran) in [\d.]+s.*$`), numberFirst}
	summaries     = []summary{
		{regexp.MustCompile(`(?m)^(#|ℹ) (pass|fail|skipped|cancelled) \d+$`), wordFirst},            // node --test, TAP
		{regexp.MustCompile(`(?m)^ *Tests:? +\d+ (passed|failed|skipped|todo)\b.*$`), numberFirst},  // Jest, Vitest
		{regexp.MustCompile(`(?m)^  \d+ (passing \(\d+m?s?\)|failing|pending)$`), numberFirst},      // Mocha
		{regexp.MustCompile(`(?m)^test result: .*$`), numberFirst},                                  // cargo test
		{regexp.MustCompile(`(?m)^Ran \d+ tests? in .*\n\n(OK|FAILED|NO TESTS RAN).*$`), wordFirst}, // unittest
	}
)

func (s summary) count(output string) (t Tests) {
	for _, line := range s.line.FindAllString(output, -1) {
		one, total := Tests{Seen: true}, 0
		for _, found := range s.figure.FindAllStringSubmatch(line, -1) {
			n, _ := strconv.Atoi(found[s.figure.SubexpIndex("n")])
			switch found[s.figure.SubexpIndex("what")] {
			case "Ran":
				total = n
			case "pass", "passed", "passing":
				one.Passed += n
			case "fail", "failed", "failing", "failures", "error", "errors", "cancelled":
				one.Failed += n
			case "skipped", "ignored", "pending", "todo", "xfailed", "expected failures":
				one.Skipped += n
			}
		}
		one.Passed = max(one.Passed, total-one.Failed-one.Skipped)
		t.add(one)
	}
	return t
}

var (
	goMarker  = regexp.MustCompile(`^=== (RUN|PAUSE|CONT|NAME) +(\S*)`)
	goVerdict = regexp.MustCompile(`^( *)--- (PASS|FAIL|SKIP): (\S+)`)
	goPackage = regexp.MustCompile(`^(ok  |FAIL|\?   )\t(\S+)`)
)

// countGo reads the output of go test, with -v or -json, and takes out that of tests that passed.
func countGo(output string) (t Tests, rest string) {
	type line struct{ text, test string }
	var (
		shown    strings.Builder
		lines    []line
		current  string
		verdicts = map[string]string{}
		verbose  bool
	)
	endPackage := func(name string) {
		for test, verdict := range verdicts {
			top, _, _ := strings.Cut(test, "/")
			t.record(verdict, name+"."+top, name+"."+test)
		}
		for _, l := range lines {
			if verdict := verdicts[l.test]; verdict != "PASS" && verdict != "SKIP" {
				shown.WriteString(l.text)
			}
		}
		lines, current = nil, ""
		clear(verdicts)
	}
	for text := range strings.Lines(fromEvents(output)) {
		if found := goMarker.FindStringSubmatch(text); found != nil {
			current, verbose = found[2], true
		} else if found := goVerdict.FindStringSubmatch(text); found != nil && (found[1] == "" || strings.Contains(found[3], "/")) {
			verdicts[found[3]], current = found[2], ""
			lines = append(lines, line{text, found[3]})
		} else if found := goPackage.FindStringSubmatch(text); found != nil {
			if !verbose && len(verdicts) == 0 && found[1] == "ok  " && !strings.Contains(text, "[no tests to run]") {
				// Without -v, a package is the finest thing that can be counted.
				t.record("PASS", found[2], "")
			}
			t.Seen, lines = true, append(lines, line{text: text})
			endPackage(found[2])
		} else {
			lines = append(lines, line{text, current})
		}
	}
	if !t.Seen {
		return Tests{}, output
	}
	endPackage("")
	return t, shown.String()
}

func (t *Tests) record(verdict, name, full string) {
	switch verdict {
	case "SKIP":
		t.Skipped++
		return
	case "FAIL":
		t.Failed, t.Failures = t.Failed+1, append(t.Failures, full)
	default:
		t.Passed++
	}
	t.Names = append(t.Names, name)
}

// fromEvents turns the output of go test -json back into text, package by package.
func fromEvents(output string) string {
	if !strings.Contains(output, `"Action":"output"`) {
		return output
	}
	var text strings.Builder
	var order []string
	packages := map[string][]string{}
	for line := range strings.Lines(output) {
		var event struct{ Action, Package, ImportPath, Output string }
		if json.Unmarshal([]byte(line), &event) != nil || event.Action == "" {
			text.WriteString(line)
			continue
		}
		name := cmp.Or(event.Package, event.ImportPath)
		if packages[name] == nil {
			order = append(order, name)
		}
		packages[name] = append(packages[name], event.Output)
	}
	for _, name := range order {
		text.WriteString(strings.Join(packages[name], ""))
	}
	return text.String()
}
