// Package yamlfile is the one reader of the files that users write. It takes them as people save
// them, within fixed limits, and gives a tree whose every node knows its file and line.
// An error reads "FILE:LINE: what is wrong; the mend".
package yamlfile

import (
	"errors"
	"fmt"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

const (
	maxSize  = 256 << 10
	maxDepth = 32
	// maxValues and maxText hold once aliases are written out.
	maxValues = 10_000
	maxText   = 4 * maxSize
)

// Read parses the file at path. The error for a missing file matches [io/fs.ErrNotExist].
func Read(path string) (*Node, error) {
	text, err := ReadText(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse reads one YAML or JSON document. Errors and nodes give name as their file.
func Parse(name, text string) (*Node, error) {
	text, err := tidy(name, text)
	if err != nil {
		return nil, err
	}
	return parse(text, func(line int) string { return fmt.Sprintf("%s:%d", name, line) })
}

// ParseValue reads a value from a command line. Unless it opens with a bracket, a brace or a quote
// it is one scalar, so "#" and ": " need no quotes. Errors and nodes give at as their place.
func ParseValue(at, text string) (*Node, error) {
	text = strings.TrimSpace(text)
	if text == "" || !strings.ContainsAny(text[:1], `[{"'`) {
		return scalar(at, text, false), nil
	}
	return parse(text, func(int) string { return at })
}

// builder turns the library's syntax tree into nodes.
type builder struct {
	at           func(line int) string
	anchors      map[string]*Node
	values, text int
}

func parse(text string, at func(line int) string) (root *Node, err error) {
	defer func() {
		if recover() != nil { // The library indexes past the end of some malformed input.
			root, err = nil, fmt.Errorf("%s: this can't be read as YAML; check its quotes, brackets and indents", at(1))
		}
	}()
	b := &builder{at: at, anchors: map[string]*Node{}}
	tokens := lexer.Tokenize(text)
	if err := b.checkShape(tokens); err != nil {
		return nil, err
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return nil, b.syntaxError(err)
	}
	root = &Node{At: at(1)}
	for _, doc := range file.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
			continue
		}
		if root.Kind != Null {
			return nil, b.errorf(doc.Body.GetToken(), `a second document begins here; remove the "---" above it`)
		}
		if root, err = b.build(doc.Body, 0); err != nil {
			return nil, err
		}
	}
	return root, nil
}

func (b *builder) errorf(t *token.Token, format string, args ...any) error {
	return fmt.Errorf("%s: %s", b.at(t.Position.Line), fmt.Sprintf(format, args...))
}

// checkShape refuses what would keep the parser busy: its time grows with the square of the depth.
func (b *builder) checkShape(tokens token.Tokens) error {
	var brackets, dashes, entries int
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType, token.MappingKeyType:
			if t.Prev == nil || t.Prev.Position.Line != t.Position.Line {
				dashes = 0
			}
			dashes++
			entries++
		case token.MappingValueType:
			entries++
		}
		if err := b.checkLimits(t, max(brackets, dashes), entries); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) checkLimits(t *token.Token, depth, values int) error {
	switch {
	case depth > maxDepth:
		return b.errorf(t, "this is nested more than %d deep; flatten it", maxDepth)
	case values > maxValues || b.text > maxText:
		return b.errorf(t, "the file has more than %d keys and values or %d KiB of text, counting what aliases stand for; make it smaller", maxValues, maxText>>10)
	}
	return nil
}

func (b *builder) syntaxError(err error) error {
	cause, ok := errors.AsType[yaml.Error](err)
	if !ok || cause.GetToken() == nil {
		return fmt.Errorf("%s: this can't be read as YAML; check its quotes, brackets and indents", b.at(1))
	}
	problem := cause.GetMessage()
	mend := `check the indent of this line and the one above, put a space after each key's colon, and put text that holds ": " in quotes`
	switch {
	case strings.Contains(problem, "escape"):
		mend = "put text that holds backslashes in single quotes"
	case strings.Contains(problem, "quote"):
		mend = "close the quote"
	case strings.Contains(problem, "tab"):
		mend = "indent with spaces"
	case strings.Contains(problem, "reserved"), strings.Contains(problem, "header"):
		mend = "put the text in quotes, or remove it if it isn't part of the file"
	case strings.ContainsAny(problem, "]}"), strings.Contains(problem, "flow"):
		mend = "close each bracket and brace, part the items with commas, and put text that holds any of those in quotes"
	}
	return b.errorf(cause.GetToken(), "this is not valid YAML (%s); %s", problem, mend)
}

func (b *builder) build(from ast.Node, depth int) (*Node, error) {
	t := from.GetToken()
	b.values++
	if err := b.checkLimits(t, depth, b.values); err != nil {
		return nil, err
	}
	at := b.at(t.Position.Line)
	switch from := from.(type) {
	case *ast.MappingNode:
		return b.buildMap(from, depth)
	case *ast.MappingValueNode:
		return b.buildMap(ast.Mapping(t, from.IsFlowStyle, from), depth)
	case *ast.SequenceNode:
		list := &Node{Kind: List, At: at}
		for _, value := range from.Values {
			item, err := b.build(value, depth+1)
			if err != nil {
				return nil, err
			}
			list.Items = append(list.Items, item)
		}
		return list, nil
	case *ast.AnchorNode:
		n, err := b.build(from.Value, depth)
		b.anchors[from.Name.GetToken().Value] = n
		return n, err
	case *ast.AliasNode:
		name := from.Value.GetToken().Value
		n := b.anchors[name]
		if n == nil {
			return nil, b.errorf(t, "*%s names no anchor above it; if it is text, put it in quotes", name)
		}
		return b.copy(n, t, depth)
	case *ast.TagNode:
		if t.Value != "!!str" {
			return nil, b.errorf(t, `tags such as %s aren't read; if it is text, put it in quotes`, t.Value)
		}
		n, err := b.build(from.Value, depth)
		if err == nil && n.Kind == Scalar {
			n.quoted = true
		}
		return n, err
	case *ast.LiteralNode:
		return scalar(at, from.Value.Value, true), nil
	case *ast.NullNode:
		return &Node{At: at}, nil
	case ast.ScalarNode:
		quoted := t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType
		if !quoted && curlyQuoted.MatchString(t.Value) {
			return nil, b.errorf(t, `this is in curly quotes, which YAML takes as part of the text; use straight ones (")`)
		}
		return scalar(at, t.Value, quoted), nil
	}
	return nil, b.errorf(t, "this form of YAML isn't read; write it as key: value")
}

// copy writes an alias out, and counts it against the limits.
func (b *builder) copy(n *Node, t *token.Token, depth int) (*Node, error) {
	b.values++
	b.text += len(n.Key) + len(n.text)
	if err := b.checkLimits(t, depth, b.values); err != nil {
		return nil, err
	}
	twin := &Node{Kind: n.Kind, Key: n.Key, At: n.At, text: n.text, quoted: n.quoted}
	for _, item := range n.Items {
		c, err := b.copy(item, t, depth+1)
		if err != nil {
			return nil, err
		}
		twin.Items = append(twin.Items, c)
	}
	return twin, nil
}

func (b *builder) buildMap(from *ast.MappingNode, depth int) (*Node, error) {
	m := &Node{Kind: Map, At: b.at(from.GetToken().Position.Line), block: !from.IsFlowStyle}
	var merged []*Node
	for _, entry := range from.Values {
		t := entry.Key.GetToken()
		value, err := b.build(entry.Value, depth+1)
		if err != nil {
			return nil, err
		}
		if entry.Key.IsMergeKey() {
			if value.Kind == List {
				merged = append(merged, value.Items...)
			} else {
				merged = append(merged, value)
			}
			continue
		}
		key, err := b.build(entry.Key, depth+1)
		if err != nil {
			return nil, err
		}
		if key.Kind != Scalar {
			return nil, b.errorf(t, "this key is not a word; put it in quotes")
		}
		if first := m.Get(key.text); first != nil {
			return nil, b.errorf(t, "%q is already given at %s; keep one of the two", key.text, first.At)
		}
		value.Key, value.At, value.line = key.text, b.at(t.Position.Line), t.Position.Line
		m.Items = append(m.Items, value)
	}
	for _, other := range merged {
		if other.Kind != Map {
			return nil, other.Errorf(`"<<" merges only keys and values; give it the alias of a map`)
		}
		for _, item := range other.Items {
			if m.Get(item.Key) == nil {
				item.line = 0
				m.Items = append(m.Items, item)
			}
		}
	}
	return m, nil
}
