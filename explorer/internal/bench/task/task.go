// Package task reads a benchmark's tasks: each a small repository, something to do in it, and
// hidden tests.
package task

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/cairn/cairn/internal/userfile"
	"github.com/cairn/cairn/playbooks"
)

const largestFile = 64 << 20

// Files holds text by its path in a repository.
type Files map[string]string

// Task is one task. A builder sees only Text, Gate and Repo.
type Task struct {
	Name, Kind, Text string
	// Gate runs the visible examples, and Grade the hidden tests.
	Gate, Grade string
	// Hidden is laid over the work to grade it. Fix is a reference fix, laid over Repo; it may be empty.
	Repo, Hidden, Fix Files
}

// Bundled returns the tasks that come with Cairn.
func Bundled() ([]*Task, error) {
	folder, err := fs.Sub(playbooks.Files, "benchmarks/tasks")
	if err != nil {
		return nil, err
	}
	return readFolder(folder, "the bundled tasks")
}

// Read returns the tasks in a folder of .txtar files, in one such file, or in HumanEval's file.
func Read(name string) ([]*Task, error) {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no file or folder %s", name)
	case err != nil:
		return nil, err
	case info.IsDir():
		return readFolder(os.DirFS(name), name)
	case !info.Mode().IsRegular() || info.Size() > largestFile:
		return nil, fmt.Errorf("%s must be a plain file of at most %d MiB", name, largestFile>>20)
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	} else if !isArchive(name) {
		return readHumanEval(name, data)
	}
	t, err := readArchive(name, data)
	return []*Task{t}, err
}

func isArchive(name string) bool { return strings.EqualFold(path.Ext(name), ".txtar") }

func readFolder(folder fs.FS, where string) (tasks []*Task, err error) {
	entries, err := fs.ReadDir(folder, ".")
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		if !isArchive(entry.Name()) {
			continue
		}
		data, err := fs.ReadFile(folder, entry.Name())
		if err != nil {
			return nil, err
		}
		t, err := readArchive(filepath.Join(where, entry.Name()), data)
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, t)
	}
	if len(tasks) == 0 {
		return nil, fmt.Errorf("%s holds no .txtar file", where)
	}
	return tasks, nil
}

// A part's first line that is taken for text would put a hidden test into the file above.
var (
	// looseMarker is such a line with spaces after it.
	looseMarker = regexp.MustCompile(`(?m)^(-- .+ --)[ \t]+$`)
	// nearMarker is one that was mistyped. Only a hidden part's may lack its end: others begin so in SQL.
	nearMarker = regexp.MustCompile(`(?m)^[\t\pZ]*(--+|[–—])\pZ*((repo|hidden|fix)/\S+?\pZ*(--+|[–—])|hidden/\S+)[\t\pZ]*$`)
)

func readArchive(name string, data []byte) (*Task, error) {
	t := &Task{Name: strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)), Repo: Files{}, Hidden: Files{}, Fix: Files{}}
	text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\uFEFF"), "\r\n", "\n")
	if strings.ContainsRune(text, 0) {
		return nil, fmt.Errorf("%s is not UTF-8 text; save it as UTF-8", name)
	}
	parts := map[string]Files{"repo": t.Repo, "hidden": t.Hidden, "fix": t.Fix}
	archive := txtar.Parse([]byte(looseMarker.ReplaceAllString(text, "$1")))
	if err := checkParts(archive); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	for _, f := range archive.Files {
		part, rest, _ := strings.Cut(f.Name, "/")
		switch files := parts[part]; {
		case f.Name == "task.yaml":
			if err := t.describe(name+": task.yaml", f.Data); err != nil {
				return nil, err
			}
		case files == nil || !fs.ValidPath(rest) || rest == "." || slices.Contains(strings.Split(strings.ToLower(rest), "/"), ".git"):
			return nil, fmt.Errorf("%s: %q must be task.yaml, or a plain path under repo/, hidden/ or fix/", name, f.Name)
		default:
			files[rest] = string(f.Data)
		}
	}
	switch {
	case t.Text == "" || t.Gate == "" || t.Grade == "":
		return nil, fmt.Errorf(`%s needs a part "-- task.yaml --" that gives task, gate and grade`, name)
	case len(t.Repo) == 0 || len(t.Hidden) == 0:
		return nil, fmt.Errorf("%s needs files under both repo/ and hidden/", name)
	}
	return t, nil
}

// checkParts refuses an archive in which a file would be lost.
func checkParts(archive *txtar.Archive) error {
	seen := map[string]bool{}
	for _, f := range append([]txtar.File{{Data: archive.Comment}}, archive.Files...) {
		if line := nearMarker.Find(f.Data); line != nil {
			return fmt.Errorf(`the line %q begins no part; write it like "-- hidden/check.py --", with plain dashes and spaces`, line)
		}
		if seen[f.Name] {
			return fmt.Errorf("the part %q is given twice; keep one of the two", f.Name)
		}
		seen[f.Name] = true
	}
	return nil
}

func (t *Task) describe(name string, data []byte) error {
	node, err := userfile.ReadPart(name, data)
	if err != nil {
		return err
	}
	return node.Decode(userfile.Fields{"kind": &t.Kind, "task": &t.Text, "gate": &t.Gate, "grade": &t.Grade})
}
