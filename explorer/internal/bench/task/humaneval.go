package task

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// problem is a line of HumanEval's file.
type problem struct {
	ID       string `json:"task_id"`
	Prompt   string `json:"prompt"`
	Function string `json:"entry_point"`
	Solution string `json:"canonical_solution"`
	Test     string `json:"test"`
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func readHumanEval(name string, data []byte) (tasks []*Task, err error) {
	if unzipped, err := gzip.NewReader(bytes.NewReader(data)); err == nil {
		if data, err = io.ReadAll(io.LimitReader(unzipped, largestFile+1)); err != nil {
			return nil, fmt.Errorf("%s can't be unpacked: %w", name, err)
		} else if len(data) > largestFile {
			return nil, fmt.Errorf("%s unpacks to more than %d MiB", name, largestFile>>20)
		}
	}
	for i, line := range strings.Split(strings.TrimPrefix(string(data), "\uFEFF"), "\n") {
		if strings.TrimSpace(line) == "" {
			continue
		}
		var p problem
		if json.Unmarshal([]byte(line), &p) != nil || p.ID == "" || p.Prompt == "" || p.Test == "" || !identifier.MatchString(p.Function) {
			return nil, fmt.Errorf("%s:%d: this is not a line of HumanEval's file, which is a JSON object with task_id, prompt, entry_point and test", name, i+1)
		}
		tasks = append(tasks, p.task())
	}
	if len(tasks) == 0 {
		return nil, fmt.Errorf("%s holds no task", name)
	}
	return tasks, nil
}

func (p problem) task() *Task {
	source := strings.TrimLeft(p.Prompt, "\n")
	return &Task{
		Name: strings.ReplaceAll(p.ID, "/", "-"), Kind: "algorithm",
		Text:  fmt.Sprintf("Complete the function %s in the file solution.py.\n\nThe file now holds:\n\n```python\n%s```", p.Function, source),
		Gate:  "python3 -m unittest discover -s tests",
		Grade: "python3 -m unittest discover -s hidden_tests",
		Repo:  Files{"solution.py": source, "tests/test_examples.py": p.visibleTests(), ".gitignore": "__pycache__/\n"},
		Fix:   Files{"solution.py": source + p.Solution},
		Hidden: Files{"hidden_tests/test_hidden.py": fmt.Sprintf(`import unittest

import solution as _work
from solution import *
%s

class Hidden(unittest.TestCase):
    def test_check(self):
        check(_work.%s)
`, p.Test, p.Function)},
	}
}

// visibleTests are made from the prompt alone. Where it has no example, they only import the function.
func (p problem) visibleTests() string {
	text := "import unittest\n\nfrom solution import " + p.Function + "\n\n\nclass Examples(unittest.TestCase):\n"
	examples := examplesIn(p.Prompt, p.Function)
	if len(examples) == 0 {
		return text + "    def test_defined(self):\n        self.assertTrue(callable(" + p.Function + "))\n"
	}
	text += "    def test_examples(self):\n"
	for _, e := range examples {
		assert := "assertEqual"
		if fraction.MatchString(e.result) {
			assert = "assertAlmostEqual"
		}
		text += fmt.Sprintf("        self.%s(%s, %s)\n", assert, e.call, e.result)
	}
	return text
}
