package guard

import (
	"strings"
	"testing"

	"github.com/cairn/cairn/plugins/domains/codebase/internal/git"
)

const (
	py      = "from calc import add\n\n\ndef test_add():\n    assert add(1, 2) == 3\n"
	morePy  = "\n\ndef test_mul():\n    assert mul(2, 3) == 6\n"
	golang  = "package m\n\nimport (\n\t\"testing\"\n)\n\nfunc TestAdd(t *testing.T) {\n\tcheck(t)\n}\n"
	js      = "const { add } = require('./calc');\ntest('add', () => {\n  equal(add(1, 2), 3);\n});\n"
	npm     = `{"scripts": {"test": "node --test", "start": "node app.js"}}`
	project = "[project]\ndependencies = []\n\n[tool.pytest.ini_options]\naddopts = \"-q\"\n"
)

func TestBreaches(t *testing.T) {
	swap := func(text, old, now string) string { return strings.Replace(text, old, now, 1) }
	for name, c := range map[string]struct {
		path, before, after string
		allowed             bool
	}{
		"a new test file":             {"test_new.py", "", morePy, true},
		"a test at the end":           {"test_calc.py", py, swap(py, "import add", "import add, mul") + morePy, true},
		"a marked test and an import": {"test_calc.py", py, "import pytest\n" + py + "\n@pytest.mark.parametrize(\n    'n', [1]\n)\ndef test_n(n):\n    pass\n", true},
		"a Go test at the end":        {"m_test.go", golang, swap(golang, "(\n", "(\n\t\"fmt\"\n") + "\nfunc TestMul(t *testing.T) {\n\tfmt.Print()\n}\n", true},
		"a JavaScript test":           {"calc.test.js", js, swap(js, "add }", "add, mul }") + "test('mul', () => {\n});\n", true},
		"a weaker assertion":          {"test_calc.py", py, swap(py, "== 3", "or True") + morePy, false},
		"an early return":             {"test_calc.py", py, swap(py, "():\n", "():\n    return\n") + morePy, false},
		"a skip":                      {"test_calc.py", py, swap(py, "def ", "@skip\ndef ") + morePy, false},
		"the test defined again":      {"test_calc.py", py, py + "\ndef test_add():\n    pass\n", false},
		"its subject replaced":        {"test_calc.py", py, py + morePy + "add = lambda a, b: 3\n", false},
		"its subject imported anew":   {"test_calc.py", py, py + "from fake import add\n" + morePy, false},
		"the last test prolonged":     {"test_calc.py", py, py + "    yield\n" + morePy, false},
		"a TestMain":                  {"m_test.go", golang, golang + "func TestMain(m *testing.M) {}\n", false},
		"a test file removed":         {"tests/data.json", "{}", "", false},

		"a dependency":          {"pyproject.toml", project, swap(project, "[]", `["x"]`), true},
		"pytest's options":      {"pyproject.toml", project, swap(project, "-q", "-k nothing"), false},
		"new options":           {"pytest.ini", "", "[pytest]\n", false},
		"new fixtures":          {"conftest.py", "", "import pytest\n@pytest.fixture\ndef db(): pass\n", true},
		"new hooks":             {"conftest.py", "", "def pytest_runtest_makereport(): pass\n", false},
		"another script":        {"package.json", npm, swap(npm, "app.js", `main.js", "dev": "vite`), true},
		"the test script":       {"package.json", npm, swap(npm, "node --test", "true"), false},
		"a script before it":    {"package.json", npm, swap(npm, `"start"`, `"pretest"`), false},
		"the gate's script":     {"ci/check.sh", "a", "b", false},
		"a script in a folder":  {"web/verify.js", "a", "b", false},
		"the program it runs":   {"app.py", "a", "b", true},
		"a file that it reads":  {"README.md", "a", "b", true},
		"a Makefile not in use": {"Makefile", "a", "b", true},
	} {
		rules := Rules{Tested: true, Commands: []string{"CI=1 bash -e ./ci/check.sh", "cd web && node verify.js", "python3 app.py | grep -f README.md"}}
		change := []git.Change{{Path: c.path, Added: c.before == "", Removed: c.after == ""}}
		texts := func(string) (string, string) { return c.before, c.after }
		if breaches := rules.Breaches(change, texts); (len(breaches) == 0) != c.allowed {
			t.Errorf("%s: got %v", name, breaches)
		}
		for _, allowing := range [][]string{{c.path}, {Tests, Gates}} {
			if rules.MayChange = allowing; len(rules.Breaches(change, texts)) > 0 {
				t.Errorf("%s: it is refused though %v may change", name, allowing)
			}
		}
	}
}
