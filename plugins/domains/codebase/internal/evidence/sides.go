package evidence

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"github.com/cairn/cairn/plugins/domains/codebase/internal/git"
	"github.com/cairn/cairn/plugins/domains/codebase/internal/guard"
)

var (
	snapshot = regexp.MustCompile(`(^|/)(__snapshots__|(tests?|testdata|__tests__)/(.*/)?(snapshots|golden))/|\.(snap|golden|ambr)$`)
	// Outside the tests, a folder of such a name may as well hold the project's source.
	snapshotFolder = regexp.MustCompile(`(^|/)(snapshots|golden)/`)
	sourceFile     = regexp.MustCompile(`\.(go|py|rs|[cm]?[jt]sx?|java|kt|cs|rb|exs?|[ch](pp)?|cc|sh)$`)
	// inlineTests matches a module of tests in a Rust file, as rustfmt lays it out.
	inlineTests = regexp.MustCompile(`(?ms)^#\[cfg\(test\)\]\s*(?:#\[[^\n]*\s*)*(?:pub )?mod \w+ \{\r?\n.*?^\}\r?\n?`)
	// noAssertion matches the lines whose loss takes nothing from a test: imports, comments and brackets.
	noAssertion = regexp.MustCompile(`^(import |from \S+ import |use |(const|let|var) .*= require\(|(\w+ )?"[\w./-]+"$|#[^\[]|//|[\s)\]};]*$)`)
)

func isSnapshot(path string) bool {
	return snapshot.MatchString(path) || snapshotFolder.MatchString(path) && !sourceFile.MatchString(path)
}

// Sides is a change, split into its tests and its code.
type Sides struct {
	// OldCode is the tree with only the tests changed, and OldTests that with only the code changed.
	OldCode, OldTests string
	// Changed are the files whose existing tests it touches, and Cut those of them that lose lines.
	Changed, Cut []string
	// Grown are those of them that gain lines and lose none.
	Grown []string
	// NewInline says that it adds a source file which holds both code and tests of its own.
	NewInline bool
}

// Split lays each side of the change from one tree to another over the first.
func Split(ctx context.Context, repo *git.Repo, from, to string) (s Sides, err error) {
	changes, err := repo.Changes(ctx, from, to)
	if err != nil {
		return s, err
	}
	newTests, oldTests := map[string]git.Blob{}, map[string]git.Blob{}
	onlySnapshots := true
	for _, c := range changes {
		isTest := guard.IsTest(c.Path) || isSnapshot(c.Path)
		if !isTest && !strings.HasSuffix(c.Path, ".rs") {
			continue
		}
		before, _ := repo.Read(ctx, from, c.Path)
		after, _ := repo.Read(ctx, to, c.Path)
		if isTest {
			newTests[c.Path], oldTests[c.Path] = c.New, c.Old
			s.note(c, before, after)
			onlySnapshots = onlySnapshots && isSnapshot(c.Path)
			continue
		}
		was, is := inlineIn(before), inlineIn(after)
		if c.Added || c.Removed || was == is {
			s.NewInline = s.NewInline || c.Added && is != "" && losesLines(withInline(after, ""), "")
			continue
		}
		var err1, err2 error
		newTests[c.Path], err1 = repo.Store(ctx, c.Old.Mode, withInline(before, is))
		oldTests[c.Path], err2 = repo.Store(ctx, c.New.Mode, withInline(after, was))
		if err := errors.Join(err1, err2); err != nil {
			return s, err
		}
		s.note(git.Change{Path: c.Path, Added: was == ""}, was, is)
		onlySnapshots = false
	}
	if onlySnapshots {
		// A snapshot is made from the code, so the old code's failing it shows only that it differs.
		clear(newTests)
	}
	s.OldCode, err = repo.Graft(ctx, from, newTests)
	if err != nil {
		return s, err
	}
	s.OldTests, err = repo.Graft(ctx, to, oldTests)
	return s, err
}

func (s *Sides) note(c git.Change, before, after string) {
	if c.Added {
		return
	}
	s.Changed = append(s.Changed, c.Path)
	switch {
	case isSnapshot(c.Path):
	case c.Removed || losesLines(before, after):
		s.Cut = append(s.Cut, c.Path)
	case losesLines(after, before):
		s.Grown = append(s.Grown, c.Path)
	}
}

func inlineIn(source string) string { return strings.Join(inlineTests.FindAllString(source, -1), "") }

// withInline gives a Rust file other modules of tests.
func withInline(source, tests string) string {
	return inlineTests.ReplaceAllString(source, "") + tests
}

// losesLines reports whether a line is gone, other than by being moved or laid out anew.
func losesLines(before, after string) bool {
	plain := func(line string) string { return strings.TrimSuffix(strings.Join(strings.Fields(line), " "), ",") }
	kept := map[string]int{}
	for line := range strings.Lines(after) {
		kept[plain(line)]++
	}
	for line := range strings.Lines(before) {
		line = plain(line)
		if kept[line] == 0 && !noAssertion.MatchString(line) {
			return true
		}
		kept[line] = max(kept[line]-1, 0)
	}
	return false
}
