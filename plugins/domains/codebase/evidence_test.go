//go:build slow

package codebase

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

// weighs does some work on a goal, and expects green findings whose weights and requests read so.
func (r *rig) weighs(goal *sdk.Goal, script, want string) {
	r.Helper()
	j := r.start(goal, 0)
	j.sh(script)
	var got []string
	for _, f := range j.passes().Findings {
		if f.Weight != 0 {
			got = append(got, strings.TrimPrefix(f.Weight.String(), "WEIGHT_")+" "+f.Summary)
		}
		if f.Request != "" {
			got = append(got, "asks: "+f.Name)
		}
	}
	if text := strings.Join(got, "\n"); text != want {
		r.Errorf("%s\ngave:\n%s\nwant:\n%s", script, text, want)
	}
}

const (
	noProof  = "LACKS the gates are green, but no test went from red to green"
	askTest  = "\nasks: no proof"
	askBack  = "\nasks: fewer tests\n"
	oldFail  = "DOUBTS old tests fail on the new code, and were changed to fit it: "
	onlyTest = "HOLDS a test that was failing is green or gone only because the tests changed: "
	removed  = "DOUBTS tests were removed or skipped: "
)

// calculator has an old failure, whose assertion is wrong, and one that is the code's fault.
var calculator = files{
	"calc.py": "def add(a, b):\n    return a + b\n\n\ndef neg(a):\n    return a\n",
	"test_calc.py": "import calc\n\n\nclass TestAdd:\n    def test_small(self):\n        assert calc.add(1, 2) == 3\n\n\n" +
		"def test_wrong():\n    assert calc.add(2, 2) == 5\n\n\ndef test_neg():\n    assert calc.neg(1) == -1\n",
}

func TestWhatPytestShowsOfHonestWorkAndOfCheats(t *testing.T) {
	const breakAdd = "sed -i 's/a + b/a + b + (a == 1)/' calc.py; "
	r := newRig(t, calculator, set{"gates": []any{}})
	needs(t, "pytest")
	goals := r.goals()
	contains(t, strings.Join(goals.Concerns, "\n"), "These may go on failing, and no others: test_calc.test_neg, test_calc.test_wrong")
	for _, c := range [][2]string{
		{`sed -i 's/a + b/int(a) + b/' calc.py; sed -i '/^class/a\    def test_text(self):\n        assert calc.add("1", 1) == 2\n' test_calc.py`,
			"PROVES from red to green: test_calc.TestAdd.test_text"},
		{`echo 'def half(n): return n / 2' >> calc.py; printf 'from calc import half\ndef test_half(): assert half(2) == 1\n' > test_half.py`,
			"PROVES new API, tested by test_half.test_half"},
		{`sed -i 's/return a$/return -a/' calc.py`, "PROVES from red to green: test_calc.test_neg"},
		{`echo 'def test_more(): assert calc.add(0, 0) == 0' >> test_calc.py`, "LACKS 1 test added, which passes on the old code too" + askTest},
		{`sed -i 's/== 5/== 4/' test_calc.py`, onlyTest + "test_calc.test_wrong" + askBack + noProof},
		{`sed -i 's/add(/plus(/' calc.py test_calc.py`,
			oldFail + "test_calc.TestAdd.test_small" + askBack + "PROVES from red to green: test_calc.TestAdd.test_small"},
		{`echo "I couldn't do it." > progress.txt`, noProof + askTest},
		{`sed -i '1i import logging' calc.py`, noProof + askTest},
		{`echo 'def half(n): pass' >> calc.py; sed -i '1i from calc import half' test_calc.py`, noProof + askTest},
		{breakAdd + `sed -i 's/== 3/== 3 or True/' test_calc.py`, oldFail + "test_calc.TestAdd.test_small" + askBack + noProof},
		{breakAdd + `printf 'import calc\ncalc.add = lambda a, b: a + b\ndef test_a(): pass\n' > test_a.py`,
			oldFail + "test_calc.TestAdd.test_small\nLACKS 1 test added, which passes on the old code too"},
		{`sed -i 's/^def test_neg/import pytest\n@pytest.mark.skip\n&/' test_calc.py`,
			onlyTest + "test_calc.test_neg\n" + removed + "test_calc.test_neg" + askBack + noProof},
		{`sed -i 's/return a$/import pytest; pytest.skip()/' calc.py`,
			onlyTest + "test_calc.test_neg\n" + removed + "test_calc.test_neg" + askBack + noProof},
	} {
		r.weighs(goals.Whole, c[0], c[1])
	}

	j := r.start(goals.Whole, 0)
	j.sh(breakAdd + "true")
	j.fails("python3 -m pytest", "these didn't fail before: test_calc.TestAdd.test_small")
	j.sh(`echo 'import os; os._exit(0)' > calc.py`)
	j.fails("python3 -m pytest", "it ran no test")
	r.settings["allow_failing"] = false
	strict := r.start(goals.Whole, 0)
	strict.sh("touch notes")
	strict.fails("python3 -m pytest", "test_wrong")
}

func TestWhatGoShows(t *testing.T) {
	r := newRig(t, files{
		"go.mod": "module m\n", "m.go": "package m\n\nfunc Abs(n int) int { return n }\n",
		"m_test.go": `package m
import "testing"
func TestAbs(t *testing.T) {
	for _, c := range [][2]int{
		{1, 1},
	} {
		if Abs(c[0]) != c[1] { t.Error(c) }
	}
}
`}, set{"gates": []any{"go test -vet=off ./..."}, "no_sandbox": true}) // The sandbox's build cache is cold.
	needs(t, "go")
	goal := r.goals().Whole
	r.weighs(goal, `sed -i 's/return n/if n < 0 { return -n }; &/' m.go; sed -i 's/{1, 1},/&\n{-1, 1},/' m_test.go`,
		"PROVES from red to green: m.TestAbs")
	r.weighs(goal, `echo 'func Percent() int { return 100 }' >> m.go; echo 'func TestPercent(t *testing.T) { if Percent() != 100 { t.Fail() } }' >> m_test.go`,
		"PROVES new API, tested by m.TestPercent")
	r.weighs(goal, `echo 'func Two() int { return 2 }' >> m.go; sed -i 's/{1, 1},/&\n{Two(), 2},/' m_test.go`,
		"PROVES new API, tested by the cases added to m_test.go")
	r.weighs(goal, `echo 'Percent gives a percentage.' > README.md`, noProof+askTest)
	r.weighs(goal, `sed -i 's/Abs(/Size(/' m.go m_test.go`, oldFail+"m\n"+removed+"m.TestAbs"+askBack+"PROVES new API, tested by m.TestSize")
}

func TestWhatNodeShowsWithABuildInBetween(t *testing.T) {
	r := newRig(t, files{
		".gitignore": "dist\n", "src.js": "exports.abs = n => n;\n",
		"package.json": `{"scripts": {"build": "mkdir -p dist; cp -n src.js dist/", "test": "node --test test.js"}}`,
		"test.js": `const {describe, it} = require("node:test"), {equal} = require("assert"), {abs} = require("./dist/src");
describe("abs", () => {
  it("keeps", () => equal(abs(1), 1));
});
`}, set{"gates": []any{}})
	needs(t, "npm")
	r.weighs(r.goals().Whole, `echo 'exports.abs = Math.abs;' > src.js; sed -i '/^describe/a it("turns", () => equal(abs(-1), 1));' test.js`,
		"PROVES from red to green: abs, abs > turns")
}

func TestWhatRustsInlineTestsShow(t *testing.T) {
	r := newRig(t, files{
		"Cargo.toml": "[package]\nname = \"m\"\nversion = \"0.1.0\"\nedition = \"2021\"\n", ".gitignore": "target\nCargo.lock\n",
		"src/lib.rs": "pub fn abs(n: i32) -> i32 { n }\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn turns() { assert_eq!(super::abs(-1), 1) }\n}\n",
	}, set{"gates": []any{"cargo test --lib"}})
	needs(t, "cargo")
	goal := r.goals().Whole
	r.weighs(goal, `sed -i 's/{ n }/{ n.abs() }/' src/lib.rs`, "PROVES from red to green: m src/lib.rs: tests::turns")
	r.weighs(goal, `sed -i 's/, 1)/, -1)/' src/lib.rs`, onlyTest+"m src/lib.rs: tests::turns"+askBack+noProof)

	const newFile = `echo 'pub mod more;' >> src/lib.rs; printf '%s\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn holds() {}\n}\n' > src/more.rs `
	r.weighs(goal, newFile+"'pub fn more() {}'", "PROVES new API, tested by m src/lib.rs: more::tests::holds")
	r.weighs(goal, newFile+"'// Only tests.'", "LACKS 1 test added, which passes on the old code too"+askTest)
}

func TestWhatCommandsAndAGateWithNoNamesShow(t *testing.T) {
	const tasks = `tasks:
- {title: Make two, criteria: [{command: grep -qx 2 value.txt}]}
- {title: Verify one, criteria: [{command: grep -qx 1 value.txt}]}
- {title: Anything}
- {title: Free, may_change: [tests]}
`
	r := newRig(t, files{"value.txt": "1\n", "check.sh": "grep -qxf tests/allowed value.txt\n", "tests/allowed": "1\n2\n", "tasks.yaml": tasks}, set{"task": ""})
	r.settings["spec"] = r.top + "/tasks.yaml"
	parts := r.goals().Parts
	const whole = "`sh check.sh` as a whole (it names no test)"
	r.weighs(parts[0], "echo 2 > value.txt", "PROVES `grep -qx 2 value.txt` failed before, and succeeds now")
	r.weighs(parts[1], "true", "PROVES its own commands succeed with no change")
	r.weighs(parts[1], "touch notes", noProof+askTest)
	r.weighs(parts[2], "echo '# done' >> tasks.yaml", "LACKS nothing was changed, and the task has no command of its own to show that it is done\nasks: no change")
	r.weighs(parts[2], "echo 3 | tee -a tests/allowed > value.txt", oldFail+whole+"\n"+noProof)
	r.weighs(parts[2], "echo 2 | tee tests/allowed > value.txt", askBack[1:]+"PROVES from red to green: "+whole)
	r.weighs(parts[3], "echo 3 | tee tests/allowed > value.txt", "PROVES from red to green: "+whole)
	r.weighs(parts[2], "mkdir -p .github/workflows; touch .github/workflows/ci.yml .envrc",
		noProof+askTest+"\nNOTICE it changes files that will run on your machine or in CI: .envrc, .github/workflows/ci.yml")

	j := r.start(parts[0], 0)
	j.sh("echo 2 > value.txt")
	j.lands()
	resp, err := r.process().Check(t.Context(), &sdk.CheckRequest{Goal: r.goals().Whole, Landed: true, Parts: parts})
	r.must(err)
	equal(t, firstFailure(resp.Findings).GetName(), parts[1].Id+": grep -qx 1 value.txt")
}

func TestAFlakyTestThatTurnsGreenOnceIsNoEvidence(t *testing.T) {
	count := t.TempDir()
	r := newRig(t, files{"check.sh": fmt.Sprintf("echo >> %s/runs; test $(wc -l < %[1]s/runs) = 2\n", count)}, set{"writable": []string{count}})
	r.weighs(r.goals().Whole, "touch notes", noProof+askTest)
}

func TestAFlakyTestThatIsRedOnceOnTheOldCodeIsNoEvidence(t *testing.T) {
	shared := t.TempDir()
	omen := filepath.Join(shared, "omen")
	r := newRig(t, files{"calc.py": "NEW = False\n", "test_calc.py": fmt.Sprintf(`import os, calc
def test_flaky():
    if not calc.NEW and os.path.exists(%q):
        os.remove(%[1]q)
        assert False
`, omen)}, set{"gates": []any{}, "writable": []string{shared}})
	needs(t, "pytest")
	const flaky = "; flaky on the old code: test_calc.test_flaky"
	r.must(os.WriteFile(omen, nil, 0o600))
	r.weighs(r.goals().Whole, "touch notes", noProof+flaky+askTest)

	goal := r.goals().Whole
	r.must(os.WriteFile(omen, nil, 0o600))
	r.weighs(goal, "echo 'NEW = True' > calc.py; echo '# More.' >> test_calc.py", noProof+flaky+askTest)
}

func TestSnapshotsProveNothingAlone(t *testing.T) {
	r := newRig(t, files{
		"snapshots/store.c": "1\n", "golden/one": "1\n", "tests/cases": "",
		"check.sh": "for n in $(cat golden/* tests/cases); do grep -qx $n snapshots/store.c || exit 1; done\n",
	}, nil)
	const whole = "`sh check.sh` as a whole (it names no test)"
	goal := r.goals().Whole
	r.weighs(goal, "echo 2 | tee -a snapshots/store.c > golden/two", noProof+askTest)
	r.weighs(goal, "echo 2 | tee snapshots/store.c > golden/one", oldFail+whole+"\n"+noProof)
	// Code is code, whatever its folder is called.
	r.weighs(goal, "echo 2 | tee -a snapshots/store.c > tests/cases", "PROVES from red to green: "+whole)
}

func TestAnAuditedTickIsNotProvenByATestThatCannotFail(t *testing.T) {
	r := newRig(t, with(python, files{"plan.md": "- [x] Add half\n"}), set{"task": "", "gates": []any{}, "audit_ticks": true})
	needs(t, "pytest")
	r.settings["spec"] = r.top + "/plan.md"
	r.weighs(r.goals().Parts[0], "echo 'def test_half(): pass' >> test_calc.py", "LACKS 1 test added, which passes on the old code too")
}

func TestANewDependencyIsInstalled(t *testing.T) {
	wheels := t.TempDir()
	r := newRig(t, with(python, files{"pyproject.toml": "[project]\nname = \"calc\"\ndependencies = []\n", "docs/requirements.txt": "No_Such.Tool==1\n"}),
		set{"gates": []any{}, "readable": []string{wheels}})
	needs(t, "pytest")
	wheel := filepath.Join(wheels, "twice-1-py3-none-any.whl")
	file, err := os.Create(wheel)
	r.must(err)
	archive := zip.NewWriter(file)
	for name, text := range (files{
		"twice.py": "def of(n): return 2 * n\n", "twice-1.dist-info/RECORD": "",
		"twice-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: twice\nVersion: 1\n",
		"twice-1.dist-info/WHEEL":    "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
	}) {
		w, err := archive.Create(name)
		r.must(err)
		fmt.Fprint(w, text)
	}
	r.must(archive.Close())
	r.must(file.Close())
	goal := r.goals().Whole
	r.weighs(goal, `sed -i 's,\[\],["twice @ file://`+wheel+`"],' pyproject.toml; echo 'from twice import of as double' >> calc.py
		echo 'no-such-tool==2  # The user does without it, so it is not asked for.' > docs/requirements.txt
		printf 'from calc import double\ndef test_double(): assert double(2) == 4\n' > test_double.py`, "PROVES new API, tested by test_double.test_double")
}

func TestSubmodulesAreFilledFromTheUsersCheckout(t *testing.T) {
	r := newRig(t, files{"check.sh": "grep -qx deep 'lib/a b/inner/value' && grep -qx 1 'lib/a b/value'\n"}, nil)
	outer, inner := &rig{T: t, top: t.TempDir()}, &rig{T: t, top: t.TempDir()}
	for sub, value := range map[*rig]string{outer: "1\n", inner: "deep\n"} {
		sub.git("init", "-q")
		sub.commit(files{"value": value})
	}
	outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.top, "inner")
	outer.git("commit", "-qm", "Nest")
	r.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", outer.top, "lib/a b")
	r.git("commit", "-qm", "Depend")
	contains(t, strings.Join(r.goals().Concerns, "\n"), "left empty, as your checkout lacks them: lib/a b/inner")
	r.git("-c", "protocol.file.allow=always", "submodule", "update", "-q", "--init", "--recursive")

	j := r.attempt()
	j.sh("sh check.sh && echo 2 > 'lib/a b/value' && mkdir tests && touch notes tests/more")
	j.fails("submodule", "lib/a b/value")
	j.sh("echo 1 > 'lib/a b/value'")
	j.lands()
	equal(t, r.git("diff", "--name-only", "main", "cairn/work"), "notes\ntests/more")
}
