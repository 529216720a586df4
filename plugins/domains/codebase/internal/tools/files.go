package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/cairn/cairn/plugins/domains/codebase/internal/guard"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	largestFile = 8 << 20
	mostMatches = 80
	longestLine = 2000
)

// onFiles reaches files only through a root, so no path or link leads out of the worktree.
func (b Bench) onFiles(ctx context.Context, action string, a arguments) (text string, effect sdk.Effect, err error) {
	name := path.Clean(a.Path)
	if relative, err := filepath.Rel(b.Tree.Folder(), name); err == nil {
		name = relative
	}
	if !filepath.IsLocal(name) || guard.Within(name, "**/.git") {
		return "", effect, fmt.Errorf("%s is not among the repository's files; give a path from its top folder", a.Path)
	}
	root, err := os.OpenRoot(b.Tree.Folder())
	if err != nil {
		return "", effect, err
	}
	defer root.Close()
	switch action {
	case "read":
		text, err = read(root, name, max(a.Line, 1))
	case "search":
		text, err = b.search(ctx, root, name, a.Pattern)
	case "edit":
		text, err = edit(root, name, a.Old, a.New)
		return text, sdk.EffectChanged, err
	default:
		text, err = write(root, name, a.Content)
		return text, sdk.EffectChanged, err
	}
	return text, sdk.EffectShown, err
}

// ReadText gives a plain file's text. It won't wait on a pipe, or read what is vast or binary.
func ReadText(root *os.Root, name string) (string, error) {
	info, err := root.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no file %s", name)
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a plain file", name)
	case info.Size() > largestFile:
		return "", fmt.Errorf("%s is larger than %d MiB; use the shell on it", name, largestFile>>20)
	}
	data, err := root.ReadFile(name)
	if text := string(data); !strings.ContainsRune(text, 0) {
		return text, err
	}
	return "", fmt.Errorf("%s is not text", name)
}

func read(root *os.Root, name string, from int) (string, error) {
	var shown strings.Builder
	if info, err := root.Stat(name); err == nil && info.IsDir() {
		entries, err := fs.ReadDir(root.FS(), name)
		for _, entry := range entries {
			if entry.IsDir() {
				shown.WriteString(entry.Name() + "/\n")
			} else {
				shown.WriteString(entry.Name() + "\n")
			}
		}
		return cmp.Or(shown.String(), "The folder is empty."), err
	}
	text, err := ReadText(root, name)
	if err != nil {
		return "", err
	}
	lines := strings.SplitAfter(strings.TrimSuffix(text, "\n"), "\n")
	if from > len(lines) {
		return "", fmt.Errorf("%s ends at line %d", name, len(lines))
	}
	for i, line := range lines[from-1:] {
		if shown.Len() > mostShown-2*longestLine {
			fmt.Fprintf(&shown, "[It has %d lines. Read on from line %d.]", len(lines), from+i)
			break
		}
		shown.WriteString(short(line, longestLine))
	}
	return cmp.Or(shown.String(), "The file is empty."), nil
}

func short(line string, most int) string {
	if len(line) <= most {
		return line
	}
	return line[:most] + "[...]\n"
}

func (b Bench) search(ctx context.Context, root *os.Root, under, pattern string) (string, error) {
	if pattern == "" {
		return "", errors.New(`give the "pattern" to search for`)
	}
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		wanted = regexp.MustCompile(regexp.QuoteMeta(strings.ToValidUTF8(pattern, "")))
	}
	files, err := b.Tree.Files(ctx)
	var shown strings.Builder
	matches := 0
	for _, file := range files {
		if !guard.Within(file, under) || ctx.Err() != nil {
			continue
		}
		text, _ := ReadText(root, file)
		for i, line := range strings.Split(text, "\n") {
			if text == "" || !wanted.MatchString(line) {
				continue
			}
			if matches++; matches > mostMatches {
				return shown.String() + "[There are more. Narrow the pattern or the path.]", err
			}
			fmt.Fprintf(&shown, "%s:%d: %s", file, i+1, short(line+"\n", 200))
		}
	}
	return cmp.Or(shown.String(), "Nothing matches."), err
}

func edit(root *os.Root, name, old string, replacement *string) (string, error) {
	if old == "" || replacement == nil {
		return "", errors.New(`give both "old" and "new"; to make a whole file, use write`)
	}
	text, err := ReadText(root, name)
	if err != nil {
		return "", err
	}
	updated := *replacement
	if strings.Contains(text, "\r\n") && !strings.Contains(old+updated, "\r") && strings.Count(text, "\r\n") == strings.Count(text, "\n") {
		old, updated = strings.ReplaceAll(old, "\n", "\r\n"), strings.ReplaceAll(updated, "\n", "\r\n")
	}
	switch n := strings.Count(text, old); {
	case n == 0:
		return "", fmt.Errorf("the old text is not in %s; read the file, and copy the text exactly, with its indents", name)
	case n > 1:
		return "", fmt.Errorf("the old text is in %s %d times; give more of what is round it", name, n)
	case old == updated:
		return "", errors.New("the new text is the same as the old, so nothing changed")
	}
	head, tail, _ := strings.Cut(text, old)
	return fmt.Sprintf("Edited %s at line %d.", name, strings.Count(head, "\n")+1), root.WriteFile(name, []byte(head+updated+tail), 0o644)
}

func write(root *os.Root, name string, content *string) (string, error) {
	if name == "." || content == nil {
		return "", errors.New(`give both "path" and "content"`)
	}
	if info, err := root.Stat(name); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a plain file", name)
	}
	if text, err := ReadText(root, name); err == nil && text == *content {
		return "", fmt.Errorf("%s holds exactly this already, so nothing changed", name)
	}
	if err := root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return "", err
	}
	return fmt.Sprintf("Wrote %d bytes to %s.", len(*content), name), root.WriteFile(name, []byte(*content), 0o644)
}
