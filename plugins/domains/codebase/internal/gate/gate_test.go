package gate

import (
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cairn/cairn/plugins/domains/codebase/internal/sandbox"
)

type files = map[string]string

func run(t *testing.T, program string, project files, g Gate) Result {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
		t.Fatalf("CI must install %s", program)
	} else if err != nil {
		t.Skipf("%s is not installed", program)
	}
	r := &Runner{Shell: &sandbox.Shell{Folder: t.TempDir()}, Reports: t.TempDir(), PortLock: filepath.Join(t.TempDir(), "lock")}
	for name, text := range project {
		if err := os.WriteFile(filepath.Join(r.Shell.Folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return r.Run(t.Context(), Complete([]Gate{g})[0])
}

const (
	goTests = `package m
import "testing"
func TestGood(t *testing.T) { t.Log("chatter"); t.Run("part", func(*testing.T) {}) }
func TestBad(t *testing.T)  { t.Error("the reason") }
func TestLater(t *testing.T) { t.Skip() }
`
	pythonTests = `import unittest
class T(unittest.TestCase):
    def test_a(self): pass
    def test_b(self): pass
    def test_bad(self): self.fail("the reason")
    @unittest.skip("later")
    def test_later(self): pass
`
	nodeTests = `const {test} = require("node:test");
test("a", () => {}); test("b", () => {}); test.skip("later");
test("bad", () => { throw new Error("the reason") });
`
	report = `<?xml version="1.0" encoding="ISO-8859-1"?><testsuites><testsuite tests="99"><testsuite>
<testcase classname="C" name="a"/><testcase name="b"/><testcase name="later"><skipped/></testcase>
<testcase classname="C" name="bad"><error message="the reason"/></testcase></testsuite></testsuite></testsuites>`
)

func TestRealRunnersAreCountedWhateverTheExitStatus(t *testing.T) {
	project := files{"go.mod": "module m\n", "m_test.go": goTests, "test_m.py": pythonTests, "m.test.js": nodeTests, "made.txt": report}
	for _, c := range []struct {
		program string
		gate    Gate
		failure string
	}{
		{"go", Gate{Run: "go test ./... || true"}, "m.TestBad"},
		{"go", Gate{Run: "go test -C . -json ./..."}, "m.TestBad"},
		{"pytest", Gate{Run: "pytest -qq"}, "test_m.T.test_bad"},
		{"pytest", Gate{Run: "pytest --junitxml=own.xml"}, ""},
		{"python3", Gate{Run: "python3 -m unittest"}, ""},
		{"node", Gate{Run: "node --test m.test.js"}, ""},
		{"node", Gate{Run: "node --test --test-reporter=spec m.test.js"}, ""},
		{"sh", Gate{Run: "mkdir out; cp made.txt out/a.xml", JUnit: "**/*.xml"}, "C.bad"},
	} {
		t.Run(c.gate.Run, func(t *testing.T) {
			t.Parallel()
			r := run(t, c.program, project, c.gate)
			if r.Passed() || r.Summary() != "2 tests passed, 1 failed, 1 skipped" || strings.Join(r.Tests.Failures, " ") != c.failure {
				t.Errorf("got %q, failures %v", r.Summary(), r.Tests.Failures)
			}
			if !strings.Contains(r.Output, "the reason") || strings.Contains(r.Output, "chatter") {
				t.Errorf("the output is not that of the failure alone:\n%s", r.Output)
			}
		})
	}
}

func TestSummariesOfOtherRunners(t *testing.T) {
	for _, output := range []string{
		"Test Suites: 1 failed, 1 total\nTests:       1 failed, 1 skipped, 2 passed, 4 total",
		" Test Files  1 failed (1)\n      Tests  1 failed | 2 passed | 1 skipped (4)",
		"  2 passing (9ms)\n  1 pending\n  1 failing",
		"test result: ok. 2 passed; 0 failed; 1 ignored; 0 measured\ntest result: FAILED. 0 passed; 1 failed; 0 ignored; 3 filtered out",
	} {
		if r := run(t, "sh", files{"out": output + "\n"}, Gate{Run: "cat out"}); r.Summary() != "2 tests passed, 1 failed, 1 skipped" {
			t.Errorf("%q: %s", output, r.Summary())
		}
	}
}

func TestAGateThatRanNoTestOrCouldNotRunHasFailed(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	project := files{"go.mod": "module m\n", "m.go": "package m\n", "old.xml": `<testsuite><testcase name="a"/></testsuite>`}
	for _, c := range []struct {
		program string
		gate    Gate
		says    string
	}{
		{"go", Gate{Run: "go test ./..."}, "it ran no test"},
		{"pytest", Gate{Run: "pytest"}, "it ran no test"},
		{"sh", Gate{Run: "echo fine", Kind: Test}, "it ran no test that could be counted"},
		{"sh", Gate{Run: "true", JUnit: "old.xml"}, "it wrote no report at old.xml"},
		{"sh", Gate{Run: "echo '<a' > r.xml", JUnit: "r.xml"}, "r.xml is not JUnit XML"},
		{"bash", Gate{Run: "false | cat"}, "exit status 1"},
		{"sh", Gate{Run: "./missing"}, "could not start"},
		{"sh", Gate{Run: "sleep 600", Timeout: 50 * time.Millisecond}, "no end after 50ms"},
		{"sh", Gate{Run: "true", Server: "sleep 600", Timeout: 100 * time.Millisecond}, "did not listen"},
		{"sh", Gate{Run: "true", Server: "sleep 600", URL: "http://" + listener.Addr().String()}, "something else already listens"},
	} {
		t.Run(c.says, func(t *testing.T) {
			t.Parallel()
			if r := run(t, c.program, project, c.gate); !strings.Contains(r.Problem, c.says) {
				t.Errorf("%s: got %q", c.gate, r.Problem)
			}
		})
	}
}

func TestStoodBefore(t *testing.T) {
	lint := func(output string) Result { return Result{Problem: "exit status 1", Output: output} }
	tests := func(failures ...string) Result {
		return Result{Problem: "exit status 1", Tests: Tests{Failed: len(failures), Failures: failures}}
	}
	for i, c := range []struct {
		before, now Result
		want        bool
	}{
		{lint("a.py:3: unused x\nb.py:9: long"), lint("a.py:14: unused x"), true},
		{lint("a.py:3: unused x"), lint("a.py:3: unused y"), false},
		{lint("a.py:3: long"), lint("a.py:3: long\na.py:4: long"), false},
		{tests("a", "b"), tests("b"), true},
		{tests("a"), tests("b"), false},
		{tests("a"), lint("syntax error"), false},
		{Result{}, lint(""), false},
		{Result{Problem: "stopped", Unfinished: true}, Result{Problem: "stopped", Unfinished: true}, false},
	} {
		if c.now.StoodBefore(c.before) != c.want {
			t.Errorf("case %d: want %v", i, c.want)
		}
	}
}

func TestDetect(t *testing.T) {
	for want, project := range map[string]files{
		"go build ./...; go vet ./...":                {"go.mod": "", "testdata/test_x.py": "", "tools/test_y.py": ""},
		"go build ./...; go vet ./...; go test ./...": {"go.mod": "", "a/a_test.go": ""},
		"python3 -m pytest":                           {"tests/test_a.py": "", "Makefile": "test:\n"},
		"pnpm run lint; pnpm test":                    {"package.json": `{"scripts": {"test": "vitest", "lint": "eslint"}}`, "pnpm-lock.yaml": ""},
		"cargo build; cargo test":                     {"Cargo.toml": "", "src/lib.rs": "#[cfg(test)]"},
		"make check":                                  {"Makefile": "test := 1\ncheck: all\n"},
		"":                                            {"package.json": `{"scripts": {"test": "echo \"Error: no test specified\" && exit 1"}}`},
	} {
		var got []string
		for _, g := range Detect(slices.Collect(maps.Keys(project)), func(name string) string { return project[name] }) {
			got = append(got, g.Run)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
