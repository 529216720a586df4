package guard

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// importLine also matches a line in Go's block of imports.
	importLine = regexp.MustCompile(`^(import |from \S+ import |use |(const|let|var) .*= require\([^()]*\);?$|\t(\w+ )?"[\w./-]+"$)`)
	newTest    = regexp.MustCompile(`^(?:(?:async )?def (test\w*)|class (Test\w*|\w*Tests?\b)|func ((?:Test|Benchmark|Fuzz|Example)\w*)|(?:test|it|describe)\(|#\[test\])`)
	helper     = regexp.MustCompile(`^(?:async )?(?:def|class|func|fn|function) (\w+)`)
	// harmless lines run nothing of their own: decorators, comments and closing brackets.
	harmless = regexp.MustCompile(`^(@|#|//|[)\]}]|\s|$)`)
	// reachesOthers matches what a runner applies to tests other than the new ones.
	reachesOthers = regexp.MustCompile(`autouse|\b(TestMain|func init|pytest_\w+|set[uU]p_?[mM]odule|setup_function|load_tests)\b|\.only\b`)
	word          = regexp.MustCompile(`\w+`)
)

// onlyAddsTests reports whether a file's tests are as they were: more is imported, new tests
// follow the old, and nothing else differs.
func onlyAddsTests(before, after string) bool {
	old, now := strings.Split(strings.TrimRight(before, "\r\n"), "\n"), strings.Split(after, "\n")
	known := word.FindAllString(before, -1)
	for len(old) > 0 {
		if len(now) == 0 {
			return false
		}
		was, is := strings.TrimRight(old[0], "\r"), strings.TrimRight(now[0], "\r")
		switch {
		case was == is || importLine.MatchString(was) && importLine.MatchString(is) && widens(was, is):
			old, now = old[1:], now[1:]
		case is == "" || importLine.MatchString(is) && !rebinds(is, known):
			now = now[1:]
		default:
			return false
		}
	}
	return areNewTests(now, known)
}

// widens reports whether an import keeps all its words, and renames nothing.
func widens(was, is string) bool {
	words := word.FindAllString(is, -1)
	return !strings.Contains(is, " as ") && !slices.ContainsFunc(word.FindAllString(was, -1), func(w string) bool { return !slices.Contains(words, w) })
}

var boundNames = regexp.MustCompile(`^(?:from \S+ import (.*)|import (.*) from |(?:const|let|var) (.*)=|import .* as (.*))`)

// rebinds reports whether a new import may give a name that the old tests use another meaning.
func rebinds(line string, known []string) bool {
	found := boundNames.FindStringSubmatch(line)
	if found == nil {
		return false
	}
	names := strings.Join(found[1:], " ")
	return strings.Contains(names, "*") || slices.ContainsFunc(word.FindAllString(names, -1), func(w string) bool { return w != "as" && slices.Contains(known, w) })
}

func areNewTests(lines, known []string) (found bool) {
	begun := false
	for _, line := range lines {
		test, declared := newTest.FindStringSubmatch(line), helper.FindStringSubmatch(line)
		switch {
		case strings.TrimSpace(line) == "":
		case reachesOthers.MatchString(line), declared != nil && slices.Contains(known, declared[1]):
			return false
		case test != nil || declared != nil || line[0] == '@':
			begun, found = true, found || test != nil
		case importLine.MatchString(line) && !rebinds(line, known):
		case !harmless.MatchString(line), !begun && (line[0] == ' ' || line[0] == '\t'):
			// An indented line would be part of the last old test.
			return false
		}
	}
	return found
}
