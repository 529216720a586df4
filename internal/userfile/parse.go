package userfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
	"go.yaml.in/yaml/v4/plugin/tabindent"
)

// Read parses the file at path. The error for a missing file matches [io/fs.ErrNotExist].
func Read(path string) (*Node, error) {
	text, err := ReadText(path, MaxSize)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// ReadPart parses a part of a larger file, as [Read] would if it stood alone.
func ReadPart(name string, data []byte) (*Node, error) {
	text, err := decodeText(name, data)
	if err != nil {
		return nil, err
	}
	return Parse(name, text)
}

// Parse reads one YAML or JSON document. Errors and nodes give name as their file. Every error holds
// an [*Error].
func Parse(name, text string) (*Node, error) { return inFile(name).parse(text) }

// ParseValue reads a value from a command line. Unless it opens with a bracket, a brace or a quote
// it is one scalar, so "#" and ": " need no quotes. Errors and nodes give at as their place.
func ParseValue(at, text string) (*Node, error) {
	text = strings.TrimSpace(text)
	if text == "" || !strings.ContainsAny(text[:1], `[{"'`) {
		return scalar(at, text, false), nil
	}
	return (&reader{at: func(int) string { return at }}).parse(text)
}

// Error is a mistake in a text. Line is 0 if it is of the whole.
type Error struct {
	Line    int
	Problem string
}

// Error leaves the line out, for the caller to put beside the file's name.
func (e *Error) Error() string { return e.Problem }

// reader reads one text.
type reader struct {
	// at says where a line is, for a message.
	at func(line int) string
	// values and bytes count what has been read, with aliases written out.
	values, bytes int
}

func inFile(name string) *reader {
	return &reader{at: func(line int) string { return fmt.Sprintf("%s:%d", name, line) }}
}

func (r *reader) errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s: %w", r.at(line), &Error{line, fmt.Sprintf(format, args...)})
}

var escapes = regexp.MustCompile(`\\\\|(?i:\\ud[89ab]..\\ud[c-f]..)`)

// joinSurrogates writes out the characters, such as emoji, that JSON spells as two escapes. That is
// the one part of JSON which the YAML library refuses.
func joinSurrogates(text string) string {
	if !json.Valid([]byte(text)) {
		return text
	}
	return escapes.ReplaceAllStringFunc(text, func(escape string) string {
		if escape != `\\` {
			_ = json.Unmarshal([]byte(`"`+escape+`"`), &escape) // It is part of valid JSON.
		}
		return escape
	})
}

func (r *reader) parse(text string) (*Node, error) {
	var documents []yaml.Node
	err := yaml.Load([]byte(joinSurrogates(text)), &documents, yaml.WithAllDocuments(), yaml.WithPlugin(tabindent.New()))
	if err != nil {
		return nil, r.syntaxError(text, err)
	}
	root := &Node{At: r.at(1), Line: 1}
	for _, document := range documents {
		next, err := r.node(document.Content[0], place{})
		switch {
		case err != nil:
			return nil, err
		case next.Kind == Null:
		case root.Kind != Null:
			return nil, r.errorf(next.Line, `a second document begins here; remove the "---" above it`)
		default:
			root = next
		}
	}
	return root, nil
}

func (r *reader) syntaxError(text string, err error) error {
	cause, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return r.errorf(1, "this is not valid YAML or JSON (%.120s); check its quotes, brackets and indents", err)
	}
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	line, begun := min(max(cause.Mark.Line, 1), len(lines)), cause.ContextMark.Line
	problem := fmt.Sprintf("%.120s", cause.Message)
	switch {
	case begun == 0 || begun >= line:
	case cause.Stage == yaml.ScannerStage && !tabbedYAML.MatchString(lines[line-1]):
		line = begun // A quote or a key is found to be unfinished only further down.
	default:
		problem += fmt.Sprintf(", %s from line %d", cause.ContextMsg, begun)
	}
	return r.errorf(line, "this is not valid YAML or JSON (%s); %s", problem, mendFor(lines[:line]))
}

var (
	slashComment = regexp.MustCompile(`(^|\s)/[/*]`)
	tabbedYAML   = regexp.MustCompile(`^ *\t\s*[\w-]`)
)

const slashMend = `begin a comment with "#", not with a slash`

// mendFor is the likeliest mend for the last of some lines.
func mendFor(lines []string) string {
	tabbed := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "\t") && tabbedYAML.MatchString(line) })
	switch last := lines[len(lines)-1]; {
	case strings.HasPrefix(last, "```"):
		return "remove the code fence"
	case strings.HasPrefix(last, "%YAML"):
		return "remove this line"
	case slices.ContainsFunc([]string{lines[0], lines[max(len(lines)-2, 0)], last}, slashComment.MatchString):
		return slashMend
	case tabbedYAML.MatchString(last):
		return "indent with spaces"
	case tabbed >= 0 && strings.HasPrefix(last, " "):
		return fmt.Sprintf("line %d is indented with a tab, and this one with spaces; indent with spaces", tabbed+1)
	case strings.Contains(last, `\`):
		return "put text that holds backslashes in single quotes"
	}
	return `check the indents, quotes, commas and brackets, put a space after each key's colon, and put text that holds ": " in quotes`
}
