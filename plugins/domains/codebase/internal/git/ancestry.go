package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/internal/scratch"
)

// Scratch gives the repository with a temporary store for new objects, which discard removes.
func (r *Repo) Scratch() (twin *Repo, discard func(), err error) {
	folder, err := scratch.Make(os.TempDir())
	if err != nil {
		return nil, nil, err
	}
	twin = new(*r)
	twin.env = []string{"GIT_OBJECT_DIRECTORY=" + folder.Path}
	err = write(filepath.Join(folder.Path, "info", "alternates"), filepath.Join(r.Dir, "objects")+"\n")
	return twin, func() { _ = folder.Remove() }, err
}

// Entry is a commit in a log.
type Entry struct{ ID, Message string }

// mostPaths keeps a command line short.
const mostPaths = 500

// Log lists the commits of a range, newest first and without merges. With changes, it lists only
// those that touch one of the same files.
func (r *Repo) Log(ctx context.Context, commits string, most int, changes ...Change) ([]Entry, error) {
	args := []string{"rev-list", "--no-merges", "--topo-order", "--full-history", "--no-commit-header", "--format=%H %B%x00", "--max-count=" + strconv.Itoa(most), commits, "--"}
	for _, c := range changes[:min(len(changes), mostPaths)] {
		args = append(args, c.Path)
	}
	fields, err := r.git().fields(ctx, args...)
	var log []Entry
	for _, field := range fields {
		id, message, _ := strings.Cut(strings.TrimSpace(field), " ")
		log = append(log, Entry{id, message})
	}
	return slices.DeleteFunc(log, func(e Entry) bool { return e.ID == "" }), err
}

// Replay applies the change from one commit to another on top of a third, as a cherry-pick does.
// The files listed hold conflict markers.
func (r *Repo) Replay(ctx context.Context, onto, from, to string) (tree string, conflicts []string, err error) {
	// Before 2.40, git takes the base of a merge only from the parents.
	ours, err := r.Commit(ctx, onto+"^{tree}", "ours", from)
	if err != nil {
		return "", nil, err
	}
	theirs, err := r.Commit(ctx, to+"^{tree}", "theirs", from)
	if err != nil {
		return "", nil, err
	}
	return r.Merge(ctx, ours, theirs)
}

// Holds reports whether a commit already has the change from one commit to another.
func (r *Repo) Holds(ctx context.Context, commit, from, to string) (bool, error) {
	tree, conflicts, err := r.Replay(ctx, commit, from, to)
	return len(conflicts) == 0 && tree == r.Resolve(ctx, commit+"^{tree}"), err
}

// MergeBase is the last commit that two histories share, or "" if there is none.
func (r *Repo) MergeBase(ctx context.Context, a, b string) string {
	id, _ := r.git().line(ctx, "merge-base", a, b)
	return id
}
