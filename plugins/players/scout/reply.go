package scout

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"unicode"

	"github.com/cairn/cairn/plugins/sdk"
)

func checksum(text string) uint32 { return crc32.ChecksumIEEE([]byte(text)) | 1 }

func lookOf(scene *sdk.Scene) uint32 {
	return checksum(scene.GetTitle() + "\n" + scene.GetDescription() + scene.GetKey())
}

// firstLine is the first that isn't an aside in brackets. What follows it may be about anything.
func firstLine(text string) string {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && (line[0] != '(' || !strings.HasSuffix(line, ")")) {
			return line
		}
	}
	return ""
}

// replyOf stands for a line whatever it is said of: the words of the action and of what is carried
// are left out, each with the word before it.
func replyOf(line string, a act, carried []string) uint32 {
	const mostWords = 12
	named := slices.AppendSeq(make([]string, 0, 32), strings.FieldsSeq(string(a)))
	for _, thing := range carried {
		named = slices.AppendSeq(named, strings.FieldsSeq(thing))
	}
	kept := make([]string, 0, mostWords)
	for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if !slices.ContainsFunc(named, func(name string) bool { return strings.EqualFold(name, word) }) {
			kept = append(kept, word)
		} else if len(kept) > 1 {
			kept = kept[:len(kept)-1]
		}
		if len(kept) == mostWords {
			break
		}
	}
	return checksum(strings.Join(kept, " "))
}

// openingOf stands for the account of a change, which often goes on to name things by words that the
// scout was never given: it is the action's first word, the line's first few, and its rough length.
func openingOf(line string, a act) uint32 {
	const opening, rough = 3, 14
	verb, _, _ := strings.Cut(string(a), " ")
	words := strings.Fields(line)
	return checksum(fmt.Sprint(verb, words[:min(len(words), opening)], len(words)/rough))
}

// leniency is the share of the tries that got a refusal which have since worked.
func (s *scout) leniency(reply uint32) float64 {
	overcome := float64(s.memory.overcome[reply])
	return overcome / (overcome + float64(s.memory.replies[reply]) + 2)
}

// ownness is 1 for a reply that few tries have had, and falls to 0 for a stock one.
func (s *scout) ownness(reply uint32) float64 {
	tries := float64(s.memory.replies[reply])
	if tries > s.Stock {
		return 0
	}
	return min(1, 2/tries)
}
