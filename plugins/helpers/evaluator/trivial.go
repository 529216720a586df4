package evaluator

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

var (
	// A goal with one of these words may be met by white space alone, or by comments.
	aboutLayout   = regexp.MustCompile(`format|fmt|white ?space|blank|new ?line|line.end|trailing|lint|style`)
	aboutComments = regexp.MustCompile(`comment|\bdoc|typo|spell|licen[cs]e|copyright|header|todo|fixme|annotat|explain|describe|lint`)

	hashComments  = []string{".py", ".rb", ".sh"}
	slashComments = []string{".go", ".js", ".jsx", ".mjs", ".ts", ".tsx", ".rs", ".java", ".kt", ".swift", ".c", ".h", ".cc", ".cpp", ".cs"}
	// directive is a comment that a tool obeys.
	directive = regexp.MustCompile(`^(?:#!|# *(?:type|noqa|pragma|pylint|ruff|mypy|shellcheck|frozen_string_literal)\b|#.*coding[:=]|//\w+:|//export|// *(?:@|<ref|/ *<ref|eslint|#|\+build|Output:))`)
)

// trivial finds work that exists and amounts to nothing.
func trivial(r *sdk.Review, files []file) *shortfall {
	if r.Goal.Research {
		if len(strings.Fields(r.Work.GetReport())) < fewestWords {
			return &shortfall{"the report is only a few words", target(r), "Say what you found, and where, in full sentences."}
		}
		return nil
	}
	// Of a diff that was cut short, the substance may lie beyond the cut.
	if len(files) == 0 || len(files) < len(r.Work.GetFiles()) {
		return nil
	}
	words := wordsOf(r.Goal)
	if slices.ContainsFunc(files, func(f file) bool { return f.hasSubstance(words) }) {
		return nil
	}
	return &shortfall{
		"the diff has only blank lines, comments or empty files", files[0].path,
		"Nothing here changes what the code does. Make the change that the task asks for.",
	}
}

func (f file) hasSubstance(goal string) bool {
	if f.structural || f.path == "" {
		return true
	}
	if len(f.hunks) == 0 {
		return strings.Contains(goal, "empty") || strings.Contains(goal, strings.ToLower(path.Base(f.path)))
	}
	if aboutLayout.MatchString(goal) {
		return true
	}
	commentsCount := aboutComments.MatchString(goal)
	var before, after []string
	for _, l := range slices.Concat(f.hunks...) {
		text := strings.TrimRight(l.text, " \t")
		if text == "" || !commentsCount && f.isComment(text) {
			continue
		}
		if l.sign != '+' {
			before = append(before, text)
		}
		if l.sign != '-' {
			after = append(after, text)
		}
	}
	return !slices.Equal(before, after)
}

func (f file) isComment(text string) bool {
	text, extension := strings.TrimSpace(text), path.Ext(f.path)
	return !directive.MatchString(text) && (strings.HasPrefix(text, "#") && slices.Contains(hashComments, extension) ||
		strings.HasPrefix(text, "//") && slices.Contains(slashComments, extension))
}
