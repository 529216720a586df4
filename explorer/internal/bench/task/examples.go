package task

import (
	"regexp"
	"strings"
)

// example is a call and its result, both in Python.
type example struct{ call, result string }

var (
	// gives stands between a call and its result: an arrow or some words, or a doctest's new line.
	gives    = regexp.MustCompile(`^(?:[ \t]*#?[ \t]*(?:=+>|-+>|➞|==?|(?:should )?returns?)[ \t]*|[ \t]*\n[ \t]*)`)
	plain    = regexp.MustCompile(`^(?:-?\d+(?:\.\d+)?|True|False|None|'[^'\n]*'|"[^"\n]*")`)
	fraction = regexp.MustCompile(`^-?\d+\.\d+$`)
	// ended is what may follow a result on its line.
	ended = regexp.MustCompile(`^[ \t.,]*(?:#.*|#?)(?:\n|$)`)
)

// examplesIn finds the calls of a function, with literal arguments and results, that a docstring spells out.
func examplesIn(source, function string) (examples []example) {
	for _, at := range regexp.MustCompile(`\b`+function+`\(`).FindAllStringIndex(source, -1) {
		arguments := literal(source[at[1]-1:])
		rest := source[at[1]-1+len(arguments):]
		between := gives.FindString(rest)
		result := literal(rest[len(between):])
		if arguments != "" && between != "" && result != "" && ended.MatchString(rest[len(between)+len(result):]) {
			examples = append(examples, example{function + arguments, result})
		}
	}
	return examples
}

// literal returns the Python literal that text opens with, or "".
func literal(text string) string {
	depth, n := 0, 0
	for n < len(text) {
		switch word := plain.FindString(text[n:]); {
		case word != "":
			n += len(word)
		case strings.IndexByte("([{", text[n]) >= 0:
			depth, n = depth+1, n+1
		case depth > 0 && strings.IndexByte(")]}", text[n]) >= 0:
			depth, n = depth-1, n+1
		case depth > 0 && strings.IndexByte(" ,:", text[n]) >= 0:
			n++
		default:
			return ""
		}
		if depth == 0 {
			return text[:n]
		}
	}
	return ""
}
