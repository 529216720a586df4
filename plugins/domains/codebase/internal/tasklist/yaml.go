package tasklist

import (
	"errors"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

var (
	tabIndent   = regexp.MustCompile(`(?m)^\t+`)
	spaceIndent = regexp.MustCompile(`(?m)^ +[^\s#]`)
	blankLine   = regexp.MustCompile(`(?m)^[ \t]+$`)
)

const yamlMend = `check the indent of this line and the one above, and put text that holds ": " in quotes`

func parseYAML(text string) (root *node, err error) {
	defer func() {
		if recover() != nil { // The library indexes past the end of some malformed input.
			root, err = nil, mistake(0, "this can't be read as YAML; check its quotes, brackets and indents")
		}
	}()
	if text = blankLine.ReplaceAllString(text, ""); !spaceIndent.MatchString(text) {
		text = tabIndent.ReplaceAllStringFunc(text, func(tabs string) string { return strings.Repeat("  ", len(tabs)) })
	} else if at := tabIndent.FindStringIndex(text); at != nil {
		return nil, mistake(strings.Count(text[:at[0]], "\n")+1, "this line is indented with a tab, and others with spaces; use spaces")
	}
	if strings.Count(text, ": ")+strings.Count(text, ":\n")+strings.Count(text, "- ")+strings.Count(text, "-\n") > mostValues {
		return nil, tooMany(0)
	}
	tokens := lexer.Tokenize(text)
	if err := checkShape(tokens); err != nil {
		return nil, err
	}
	parsed, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if cause, ok := errors.AsType[yaml.Error](err); ok && cause.GetToken() != nil {
		return nil, mistake(cause.GetToken().Position.Line, "this is not valid YAML (%s); %s", cause.GetMessage(), yamlMend)
	} else if err != nil {
		return nil, mistake(0, "this is not valid YAML; check its quotes, brackets and indents")
	}
	root = &node{}
	b := yamlTree{anchors: map[string]ast.Node{}}
	for _, doc := range parsed.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
			continue
		}
		if root.kind != null {
			return nil, mistake(doc.Body.GetToken().Position.Line, `a second document begins here; remove the "---" above it`)
		}
		if root, err = b.build(doc.Body, 0); err != nil {
			return nil, err
		}
	}
	return root, nil
}

func tooMany(line int) error {
	return mistake(line, "the list has more than %d values or %d MiB of text, counting what aliases stand for; split it", mostValues, 4*largestFile>>20)
}

// checkShape refuses what would keep the parser busy: its time grows with the square of the depth,
// and of the keys in one map.
func checkShape(tokens token.Tokens) error {
	const mostKeys = 500
	var brackets, dashes int
	keys := map[int]int{}
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.MappingValueType:
			if brackets == 0 && t.Prev != nil {
				column := t.Prev.Position.Column
				if keys[column]++; keys[column] > mostKeys {
					return mistake(t.Position.Line, `there are more than %d keys here; begin each task with "- "`, mostKeys)
				}
			}
		case token.SequenceEntryType, token.MappingKeyType:
			if t.Prev == nil || t.Prev.Position.Line != t.Position.Line {
				dashes = 0
			}
			dashes++
			for column := range keys {
				if column > t.Position.Column {
					delete(keys, column)
				}
			}
		}
		if max(brackets, dashes) > deepest {
			return tooDeep(t.Position.Line)
		}
	}
	return nil
}

// yamlTree writes aliases out, and counts what they stand for against the limits.
type yamlTree struct {
	anchors      map[string]ast.Node
	values, text int
}

func (b *yamlTree) build(from ast.Node, depth int) (*node, error) {
	t := from.GetToken()
	n := &node{line: t.Position.Line}
	if b.values++; depth > deepest {
		return nil, tooDeep(n.line)
	} else if b.values > mostValues || b.text > 4*largestFile {
		return nil, tooMany(n.line)
	}
	switch from := from.(type) {
	case *ast.MappingNode:
		return b.buildMap(n, from.Values, depth)
	case *ast.MappingValueNode:
		return b.buildMap(n, []*ast.MappingValueNode{from}, depth)
	case *ast.SequenceNode:
		n.kind = sequence
		for _, value := range from.Values {
			item, err := b.build(value, depth+1)
			if err != nil {
				return nil, err
			}
			n.items = append(n.items, item)
		}
	case *ast.AnchorNode:
		b.anchors[from.Name.GetToken().Value] = from.Value
		return b.build(from.Value, depth+1)
	case *ast.AliasNode:
		if anchored := b.anchors[from.Value.GetToken().Value]; anchored != nil {
			return b.build(anchored, depth+1)
		}
		return nil, mistake(n.line, "*%s names no anchor above it; if it is text, put it in quotes", from.Value.GetToken().Value)
	case *ast.NullNode:
	case *ast.TagNode:
		return nil, mistake(n.line, `YAML takes %q for a tag; put the text in quotes`, t.Value)
	case *ast.LiteralNode:
		n.kind, n.text = scalar, from.Value.Value
	case ast.ScalarNode:
		n.kind, n.text = scalar, t.Value
	default:
		return nil, mistake(n.line, "this form of YAML isn't read; write it as key: value")
	}
	b.text += len(n.text)
	return n, nil
}

func (b *yamlTree) buildMap(n *node, entries []*ast.MappingValueNode, depth int) (*node, error) {
	n.kind = mapping
	var merged []*node
	for i, entry := range entries {
		value, err := b.build(entry.Value, depth+1)
		if err != nil {
			return nil, err
		}
		key := entry.Key.GetToken()
		if value.key, value.line = key.Value, key.Position.Line; i == 0 {
			n.line = value.line
		}
		if entry.Key.IsMergeKey() && value.kind == mapping {
			merged = append(merged, value.items...)
		} else {
			n.items = append(n.items, value)
		}
	}
	for _, item := range merged {
		if n.get(item.key) == nil {
			n.items = append(n.items, item)
		}
	}
	return n, nil
}
