package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cairn/cairn/internal/scratch"
)

// Blob is a file as a tree holds it. One whose mode is all zeros is absent.
type Blob struct{ Mode, ID string }

// Store adds a file's content to the repository.
func (r *Repo) Store(ctx context.Context, mode, text string) (Blob, error) {
	c := r.git()
	c.input = text
	id, err := c.line(ctx, "hash-object", "-w", "--stdin")
	return Blob{mode, id}, err
}

// Graft gives the tree that has some files in place of another's.
func (r *Repo) Graft(ctx context.Context, tree string, files map[string]Blob) (string, error) {
	if len(files) == 0 {
		return r.git().line(ctx, "rev-parse", "--verify", tree+"^{tree}")
	}
	folder, err := scratch.Make(os.TempDir())
	if err != nil {
		return "", err
	}
	defer func() { _ = folder.Remove() }()
	c := r.git()
	c.env = slices.Concat(c.env, []string{"GIT_INDEX_FILE=" + filepath.Join(folder.Path, "index")})
	if _, err := c.run(ctx, "read-tree", tree); err != nil {
		return "", err
	}
	var entries strings.Builder
	for path, blob := range files {
		fmt.Fprintf(&entries, "%s %s\t%s\x00", blob.Mode, blob.ID, path)
	}
	update := c
	update.input = entries.String()
	if _, err := update.run(ctx, "update-index", "--replace", "-z", "--index-info"); err != nil {
		return "", err
	}
	return c.line(ctx, "write-tree")
}

// Keeping gives a tree with the files that match as they are in another.
func (r *Repo) Keeping(ctx context.Context, tree, from string, matches func(path string) bool) (string, error) {
	changes, err := r.Changes(ctx, from, tree)
	if err != nil {
		return "", err
	}
	files := map[string]Blob{}
	for _, c := range changes {
		if matches(c.Path) {
			files[c.Path] = c.Old
		}
	}
	return r.Graft(ctx, tree, files)
}

// Rewrite gives the tree in which a file that is there has another text.
func (r *Repo) Rewrite(ctx context.Context, tree, path, text string) (string, error) {
	entry, err := r.git().line(ctx, "ls-tree", tree, "--", path)
	if err != nil {
		return "", err
	}
	mode, _, _ := strings.Cut(entry, " ")
	blob, err := r.Store(ctx, mode, text)
	if err != nil {
		return "", err
	}
	return r.Graft(ctx, tree, map[string]Blob{path: blob})
}
