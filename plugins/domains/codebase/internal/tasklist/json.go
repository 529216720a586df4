package tasklist

import (
	"fmt"
	"regexp"
	"sort"
	"strings"

	"github.com/tailscale/hujson"
)

var jsonBracket = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"|//.*|/\*(?s:.*?)\*/|[\[\]{}]`)

// parseJSON also takes comments and trailing commas.
func parseJSON(text string) (*node, error) {
	var starts []int
	offset := 0
	for line := range strings.Lines(text) {
		starts, offset = append(starts, offset), offset+len(line)
	}
	lineAt := func(offset int) int { return sort.SearchInts(starts, offset+1) }
	depth := 0
	for _, at := range jsonBracket.FindAllStringIndex(text, -1) {
		switch text[at[0]] {
		case ']', '}':
			depth--
		case '[', '{':
			if depth++; depth > deepest {
				return nil, tooDeep(lineAt(at[0]))
			}
		}
	}
	value, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		var line, column int
		_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column)
		_, problem, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ": ")
		return nil, mistake(min(line, len(starts)), "this is not valid JSON (%.80s); check that keys and text are in straight double quotes, and the commas and brackets", problem)
	}
	return fromJSON(value, lineAt), nil
}

func tooDeep(line int) error {
	return mistake(line, "this is nested more than %d deep; flatten it", deepest)
}

func fromJSON(v hujson.Value, lineAt func(int) int) *node {
	n := &node{line: lineAt(v.StartOffset)}
	switch value := v.Value.(type) {
	case *hujson.Object:
		n.kind = mapping
		for _, member := range value.Members {
			item := fromJSON(member.Value, lineAt)
			item.key, item.line = fromJSON(member.Name, lineAt).text, lineAt(member.Name.StartOffset)
			n.items = append(n.items, item)
		}
	case *hujson.Array:
		n.kind = sequence
		for _, element := range value.Elements {
			n.items = append(n.items, fromJSON(element, lineAt))
		}
	case hujson.Literal:
		if value.Kind() != 'n' {
			n.kind, n.text = scalar, value.String()
		}
	}
	return n
}
