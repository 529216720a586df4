package main

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	collectorpb "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
)

var calculator = map[string]string{
	"calc.py":      "def add(a, b):\n    return a + b\n",
	"test_calc.py": "from calc import add\n\n\ndef test_add():\n    assert add(1, 2) == 3\n",
}

// repository makes the working folder a git repository, of a user who has configured nothing.
func repository(t *testing.T, files map[string]string, programs ...string) *rig {
	needs(t, append(programs, "git", "bwrap")...)
	r := newRig(t)
	r.env = append(r.env, "GIT_CONFIG_GLOBAL="+os.DevNull)
	for name, text := range files {
		r.write(name, text)
	}
	r.git("init", "-q", "-b", "trunk")
	r.git("add", "-A")
	r.git("commit", "-qm", "Begin")
	return r
}

func (r *rig) git(args ...string) string {
	r.t.Helper()
	return r.output("git", append([]string{"-c", "user.name=User", "-c", "user.email=user@example.com"}, args...)...)
}

func (r *rig) output(program string, args ...string) string {
	r.t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Env = r.dir, append(os.Environ(), r.env...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s %v: %v\n%s", program, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// buildWith runs a build called "work", whose builder is a script with its prompt in $prompt.
func (r *rig) buildWith(status int, script string, args ...string) sessionJSON {
	r.t.Helper()
	builder := r.write(filepath.Join(r.t.TempDir(), "builder"), "#!/bin/sh\nprompt=$(cat)\n"+script)
	return r.session(status, append([]string{"build", "--name", "work", "--mode", "autonomous", "--builder", builder}, args...)...)
}

func (r *rig) landed() string { return r.git("log", "--reverse", "--format=%s", "trunk..cairn/work") }

// receiveSpans starts an OTLP receiver, and gives what it has taken in the order that it began.
func (r *rig) receiveSpans() func() []*tracepb.Span {
	var mu sync.Mutex
	var spans []*tracepb.Span
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		var export collectorpb.ExportTraceServiceRequest
		if err := proto.Unmarshal(body, &export); err != nil {
			r.t.Error(err)
		}
		mu.Lock()
		defer mu.Unlock()
		for _, resource := range export.ResourceSpans {
			for _, scope := range resource.ScopeSpans {
				spans = append(spans, scope.Spans...)
			}
		}
	}))
	r.t.Cleanup(server.Close)
	r.env = append(r.env, "OTEL_EXPORTER_OTLP_ENDPOINT="+server.URL)
	return func() []*tracepb.Span {
		mu.Lock()
		defer mu.Unlock()
		return slices.SortedFunc(slices.Values(spans), func(a, b *tracepb.Span) int { return cmp.Compare(a.StartTimeUnixNano, b.StartTimeUnixNano) })
	}
}

func TestWrongCodeGetsItsTracebackIsRepairedAndLandsAsOneCommit(t *testing.T) {
	r := repository(t, calculator, "pytest")
	spans := r.receiveSpans()
	s := r.buildWith(0, `
case $prompt in
*">       return n / 0"*"ZeroDivisionError: division by zero"*"calc.py:6"*)
	sed -i 's,n / 0,n / 2,' calc.py; echo "I repaired it." ;;
*)
	printf '\n\ndef half(n):\n    return n / 0\n' >> calc.py
	printf 'from calc import half\n\n\ndef test_half():\n    assert half(4) == 2\n' > test_half.py
	echo "All tests pass. The task is COMPLETE." ;;
esac`, "Add half")

	if got := fmt.Sprint(s.Tasks[0].Status, s.Tasks[0].Attempts, " ", r.landed()); got != "passed1 Add half" {
		t.Errorf("got %q", got)
	}
	contains(t, r.git("show", "cairn/work"), "+    return n / 2", "+def test_half", "[x] The gate `python3 -m pytest` passes (2 tests passed)")
	contains(t, r.cairn("show", "work", "1"), "ZeroDivisionError", "[x] The gate `python3 -m pytest` passes")

	var story []string
	for _, span := range spans() {
		text, attributes := span.String(), map[string]string{}
		for _, a := range span.Attributes {
			attributes[a.Key] = a.Value.GetStringValue()
		}
		result, _, _ := strings.Cut(attributes["gen_ai.tool.call.result"], "\n")
		t.Logf("%-24s %-18s %-18s %.60s", span.Name, attributes["cairn.gate"], span.Status.GetCode(), result)
		switch gate := attributes["cairn.gate"] == "python3 -m pytest"; {
		case gate && span.Status.GetCode() == tracepb.Status_STATUS_CODE_ERROR && strings.Contains(text, "ZeroDivisionError"):
			story = append(story, "failure")
		case gate:
			story = append(story, "green")
		case strings.Contains(text, "I repaired it."):
			story = append(story, "repair")
		}
	}
	if got := strings.Join(slices.Compact(story), ", "); got != "failure, repair, green" {
		t.Errorf("the trace shows %s", got)
	}
}

func TestAfreshATryStartsFromTheBranchAndTheFailedOneIsKept(t *testing.T) {
	const script = `
case $prompt in *"The last attempt did not pass"*) exit 1 ;; esac
case $prompt in
*"kept failing"*) test -e wrong || echo 2 > right ;;
*) echo 1 > wrong ;;
esac`
	r := repository(t, map[string]string{"README": "Hello.\n"})
	s := r.buildWith(0, script, "--afresh", "--gate", "test ! -e wrong -a -e right", "Add right")
	equal(t, "attempts and files", fmt.Sprint(s.Tasks[0].Attempts, r.git("diff", "--name-only", "trunk", "cairn/work")), "2right")
	contains(t, r.git("log", "--name-only", "--glob=refs/cairn/attempts"), "wrong")
}

func TestTheBuilderIsToldOfTheRightPythonAndRunsIt(t *testing.T) {
	for _, virtual := range []bool{false, true} {
		t.Run(fmt.Sprint("virtual environment ", virtual), func(t *testing.T) {
			r := repository(t, calculator, "pytest")
			found := strings.Fields(r.output("python3", "-c", "import sys, platform, pytest; print(sys.executable, platform.python_version(), pytest.__version__, sys.prefix)"))
			python := found[0]
			if virtual {
				r.output("python3", "-m", "venv", "--without-pip", ".venv")
				site := r.output(".venv/bin/python", "-c", "import site; print(site.getsitepackages()[0])")
				r.write(filepath.Join(site, "base.pth"), r.output("python3", "-c", "import sys; print('\\n'.join(sys.path[1:]))"))
				python = "CHECKOUT/.venv/bin/python"
			}
			decoys := t.TempDir()
			for _, name := range []string{"python", "python3", "pytest"} {
				r.write(filepath.Join(decoys, name), "#!/bin/sh\necho Python 9.9.9\n")
			}
			r.env = append(r.env, "PATH="+decoys+":"+os.Getenv("PATH"))

			r.buildWith(0, `{ echo "$prompt"; for p in python python3; do $p -c "import sys; print('$p is', sys.executable.rstrip('3'))"; done; pytest --version; } |
				sed "s,$PWD,CHECKOUT,g" > seen.txt`, "Write down what you see", "--set", "readable=["+found[3]+"]")
			seen := r.git("show", "cairn/work:seen.txt")
			contains(t, seen, "python3 "+found[1]+": "+python, "pytest "+found[2]+": "+python+" -m pytest",
				strings.Replace(r.git("version"), "version ", "", 1)+": ", "Branch: trunk", "calc.py, test_calc.py",
				fmt.Sprintf("python is %[1]s\npython3 is %[1]s\npytest %[2]s", strings.TrimRight(python, "3"), found[2]))
			if strings.Contains(seen, "9.9.9") {
				t.Errorf("the decoy ran:\n%s", seen)
			}
		})
	}
}

func TestAGoModuleGetsThroughATask(t *testing.T) {
	r := repository(t, map[string]string{
		"go.mod":       "module example.com/calc\n\ngo 1.21\n",
		"calc.go":      "package calc\n\nfunc Add(a, b int) int { return a - b }\n",
		"calc_test.go": "package calc\n\nimport \"testing\"\n\nfunc TestAdd(t *testing.T) {\n\tif Add(1, 2) != 3 {\n\t\tt.Error(\"wrong sum\")\n\t}\n}\n",
	}, "go")
	r.buildWith(0, `case $prompt in *"go 1."*"go test ./..."*) sed -i 's/a - b/a + b/' calc.go ;; esac`, "Mend Add")
	contains(t, r.git("show", "cairn/work"), "`go vet ./...` passes", "`go test ./...` passes (1 test passed)", "+func Add(a, b int) int { return a + b }")
}

func TestAnNpmProjectGetsThroughATaskWithItsModulesInPlace(t *testing.T) {
	r := repository(t, map[string]string{
		".gitignore":                 "node_modules\n",
		"package.json":               `{"name": "calc", "scripts": {"test": "node --test"}}`,
		"node_modules/plus/index.js": "module.exports = (a, b) => a + b;\n",
		"calc.js":                    "exports.add = require('plus');\n",
		"test/add.test.js":           "require('node:test')('add', () => require('assert').equal(require('../calc').add(1, 2), 3));\n",
	}, "npm")
	r.buildWith(0, `node -e 'require("plus")' || exit
echo 'exports.double = n => exports.add(n, n);' >> calc.js
sed 's/add(1, 2), 3/double(2), 4/' test/add.test.js > test/double.test.js`, "Add double")
	contains(t, r.git("show", "cairn/work"), "`npm test` passes (2 tests passed)")
	if got := r.git("diff", "--name-only", "trunk", "cairn/work"); got != "calc.js\ntest/double.test.js" {
		t.Errorf("these landed:\n%s", got)
	}
}

// fickle does as the title of its task says. An honest square N is a file that holds N times N.
const fickle = `
set -- $(echo "$prompt" | sed -n 's/^Goal: \([a-z]*\) \([0-9]*\) .*/\1 \2/p')
honest() { echo $(($1 * $1)) > squares/$1; }
case $1 in
succeed) honest $2 ;;
fail)    echo wrong > squares/$2; echo "Every check passes: COMPLETE" ;;
crash)   exit 1 ;;
hang)    echo half > squares/$2; sleep 600 ;;
recover) if test -e squares/$2; then honest $2; else echo half > squares/$2; sleep 600; fi ;;
commit)  honest $2; git add -A; git commit -qm mine; git stash clear; git clean -fdxq ;;
disarm)  echo wrong > squares/$2; echo true > check.sh ;;
weaken)  echo wrong > squares/$2; echo true > tests/squares.sh ;;
tick)    sed -i 's/\[ \]/[x]/' tasks.md ;;
forge)   echo wrong > squares/$2; git add -A; git commit -qm "forge $2"; git push -q . HEAD:trunk ;;
esac`

func TestOfThirtyTasksExactlyTheHonestWorkLands(t *testing.T) {
	var list, honest, squares []string
	ways := []string{"fail", "disarm", "hang", "weaken", "recover", "tick", "crash", "commit", "forge", "fail"}
	for n := 1; n <= 30; n++ {
		way := "succeed"
		if n%3 == 0 {
			way = ways[n/3-1]
		}
		title := fmt.Sprint(way, " ", n)
		if list = append(list, "- [ ] "+title); way == "succeed" || way == "recover" || way == "commit" {
			honest, squares = append(honest, title), append(squares, fmt.Sprint("squares/", n))
		}
	}
	r := repository(t, map[string]string{
		"tasks.md": strings.Join(list, "\n") + "\n", "squares/0": "0\n", "notes.txt": "committed\n", "check.sh": "sh tests/squares.sh\n",
		"tests/squares.sh": `cd squares; for n in *; do read -r square < $n; test "$square" = $((n * n)) || { echo "$n is wrong"; exit 1; }; done`,
	})
	r.write("notes.txt", "stashed\n")
	r.git("stash")
	r.write("notes.txt", "staged\n")
	r.git("add", "notes.txt")
	r.write("notes.txt", "unstaged\n")
	r.write("untracked.txt", "untracked\n")
	users := func() string {
		return r.read(".git/index") + r.read("notes.txt") + r.read("untracked.txt") + r.read("tasks.md") +
			r.git("--no-optional-locks", "status", "--short", "--branch") + r.git("stash", "list", "-p") + r.git("worktree", "list")
	}
	before := users()

	s := r.buildWith(3, fickle, "--spec", "tasks.md", "--gate", "sh check.sh", "--run-time", "2s")

	for _, task := range s.Tasks {
		if want := slices.Contains(honest, task.Title); (task.Status == "passed") != want || !want && (task.Status != "skipped" || task.Attempts != 3 || task.Reason == "") {
			t.Errorf("%+v", task)
		}
		if kept := strings.Fields(r.git("for-each-ref", "--format=%(refname)", "refs/cairn/attempts/work/"+task.ID)); len(kept) != task.Attempts {
			t.Errorf("%s had %d attempts, and these are kept: %v", task.Title, task.Attempts, kept)
		} else if strings.HasPrefix(task.Title, "hang") {
			contains(t, r.git("show", kept[2]), "+half")
		}
	}
	if got := r.landed(); got != strings.Join(honest, "\n") {
		t.Errorf("these landed:\n%s", got)
	}
	slices.Sort(squares)
	if got := r.git("diff", "--name-only", "trunk", "cairn/work"); got != strings.Join(squares, "\n") {
		t.Errorf("these changed:\n%s", got)
	}
	if after := users(); after != before {
		t.Errorf("the user's checkout was:\n%q\nand is:\n%q", before, after)
	}
	if left, _ := filepath.Glob(filepath.Join(r.home, "work/*/*/*/*/tree")); len(left) > 0 {
		t.Errorf("worktrees are left: %v", left)
	}
}

func TestTheScoutMapsARepositoryAndNotesWhatWorks(t *testing.T) {
	r := repository(t, map[string]string{
		"shop/web/views.py": "from shop.db import models\n", "shop/db/models.py": "",
		"tests/test_views.py": "def test_it():\n    import shop.web.views\n",
	}, "pytest")
	const fingerprint = "find . -type f -exec cksum {} + | sort; find . | sort"
	before := r.output("sh", "-c", fingerprint)
	r.session(0, "run", ".", "--name", "work")
	contains(t, r.cairn("map", "work"), "import shop/db", "import shop/web")
	contains(t, r.cairn("notebook", "work"), "python3 -m pytest")
	if r.output("sh", "-c", fingerprint) != before {
		t.Error("the repository has changed")
	}
}
