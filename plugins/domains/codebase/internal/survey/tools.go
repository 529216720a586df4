// Package survey finds out what a repository is made of, and which tools there are to work on it.
package survey

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/plugins/domains/codebase/internal/sandbox"
)

const probePatience = 10 * time.Second

// Tools are the programs that were found.
type Tools struct {
	// Python is nil if none works.
	Python *Python
	others []tool
}

// tool has no path if it is called for and missing.
type tool struct{ name, version, path string }

// callsFor names the programs that each file shows a need of.
var callsFor = map[string][]string{
	"go.mod": {"go"}, "package.json": {"node", "npm"}, "pnpm-lock.yaml": {"pnpm"}, "yarn.lock": {"yarn"},
	"Cargo.toml": {"cargo"}, "Makefile": {"make"}, "pom.xml": {"mvn"}, "CMakeLists.txt": {"cmake"},
}

var versionNumber = regexp.MustCompile(`\d+\.\d+[\w.]*`)

// Find looks for git, Python and what a repository's files call for. It changes nothing.
func Find(ctx context.Context, top string, files []string) Tools {
	var names []string
	for _, file := range files {
		if strings.Count(file, "/") <= 1 {
			names = append(names, callsFor[filepath.Base(file)]...)
		}
	}
	slices.Sort(names)
	tools := Tools{Python: findPython(ctx, top)}
	for _, name := range append([]string{"git"}, slices.Compact(names)...) {
		t, flag := tool{name: name}, "--version"
		if name == "go" {
			flag = "version"
		}
		if path, err := exec.LookPath(name); err == nil {
			// Away from the repository, no tool sets about fetching the version that it pins.
			t.path, t.version = path, versionNumber.FindString(probe(ctx, "/", path, flag))
		}
		tools.others = append(tools.others, t)
	}
	return tools
}

// probe gives what a program prints, or "" if it fails.
func probe(ctx context.Context, folder, program string, args ...string) string {
	ctx, cancel := context.WithTimeout(ctx, probePatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = folder, sandbox.Environ(), time.Second
	out, err := cmd.Output()
	if err != nil {
		return ""
	}
	return string(out)
}

// Lines gives each tool with its version and path.
func (t Tools) Lines() (lines []string) {
	python := []tool{{name: "python3"}}
	if p := t.Python; p != nil {
		python = []tool{{"python3", p.Version, p.Path}, {name: "pytest"}}
		if p.Pytest != "" {
			python[1] = tool{"pytest", p.Pytest, p.Path + " -m pytest"}
		}
	}
	for _, each := range slices.Concat(t.others, python) {
		if each.path == "" {
			lines = append(lines, each.name+": not found")
		} else {
			lines = append(lines, fmt.Sprintf("%s: %s", strings.TrimSpace(each.name+" "+each.version), each.path))
		}
	}
	return lines
}

// Folders are those that the tools are installed in.
func (t Tools) Folders() (folders []string) {
	if p := t.Python; p != nil {
		folders = append(folders, p.Prefix, p.BasePrefix)
	}
	for _, each := range t.others {
		target, err := filepath.EvalSymlinks(each.path)
		if each.path == "" || err != nil {
			continue
		}
		// A folder such as ~/.cargo or ~/.local holds keys beside its programs.
		if bin := filepath.Dir(target); filepath.Base(bin) == "bin" && !strings.HasPrefix(filepath.Base(filepath.Dir(bin)), ".") {
			target = filepath.Dir(bin)
		}
		folders = append(folders, target)
	}
	return folders
}
