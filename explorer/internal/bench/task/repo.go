package task

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Repo is the folder of a git repository that is made for one cell.
type Repo string

// Create makes the repository, with one commit of the files.
func (r Repo) Create(ctx context.Context, files Files) error {
	if err := os.MkdirAll(string(r), 0o700); err != nil {
		return err
	}
	if _, err := r.git(ctx, "", "init", "--quiet", "--initial-branch=main"); err != nil {
		return err
	}
	if err := r.Overlay(ctx, "", files); err != nil {
		return err
	}
	_, err := r.git(ctx, "", "reset", "--quiet", "--hard")
	return err
}

// Overlay moves the main branch to a new commit: that of base, if any, with the files laid over it.
// It writes none of them to the folder, so no link in base can lead them elsewhere.
func (r Repo) Overlay(ctx context.Context, base string, files Files) error {
	// The date is fixed, so the same files make the same commit.
	script := "commit refs/heads/main\ncommitter Cairn <cairn@localhost> 1000000000 +0000\ndata 0\n"
	if base != "" {
		script += "from " + base + "^0\n"
	}
	for name, text := range files {
		script += fmt.Sprintf("M 100644 inline %s\ndata %d\n%s\n", quoted(name), len(text), text)
	}
	_, err := r.git(ctx, script, "fast-import", "--quiet", "--force")
	return err
}

func quoted(name string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(name) + `"`
}

// Work returns the commit that a ref or an id names, and its diff from the main branch.
func (r Repo) Work(ctx context.Context, where string) (commit, diff string, err error) {
	if commit, err = r.git(ctx, "", "rev-parse", "--verify", where+"^{commit}"); err != nil {
		return "", "", err
	}
	diff, err = r.git(ctx, "", "diff", "main", where, "--")
	return strings.TrimSpace(commit), diff, err
}

// git leaves the user's settings, hooks and GIT_ variables out.
func (r Repo) git(ctx context.Context, input string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", args...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr = string(r), strings.NewReader(input), &stderr
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "GIT_") }),
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES="+filepath.Dir(string(r)))
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, strings.TrimSpace(stderr.String()))
	}
	return string(out), nil
}
