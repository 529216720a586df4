package tasklist

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

var lineEnds = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "", "\u200b", "", "\x1a", "", "\u00a0", " ")

var (
	colours = regexp.MustCompile("\x1b\\[[0-9;]*m")
	// wrapped matches a file that is all one fenced block, as pasted from a chat.
	wrapped = regexp.MustCompile("(?s)\\A(\\s*)```\\w*(\n.*)\n```\\s*\\z")
)

// decode gives a file's text as UTF-8 with plain line ends, however it was saved.
func decode(data []byte) (string, error) {
	var unmarked transform.Transformer = transform.Nop
	if len(data) >= 2 && data[0] != 0 && data[1] == 0 {
		unmarked = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder()
	} else if len(data) >= 2 && data[0] == 0 && data[1] != 0 {
		unmarked = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(unmarked), data)
	if err != nil {
		return "", mistake(0, "%v; save the file as UTF-8", err)
	}
	text := colours.ReplaceAllString(lineEnds.Replace(string(decoded)), "")
	if found := wrapped.FindStringSubmatch(text); found != nil && !strings.Contains(found[2], "\n```") {
		text = found[1] + found[2]
	}
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return "", mistake(i+1, "this is not UTF-8 or UTF-16 text; save the file as UTF-8")
		}
	}
	return norm.NFC.String(text), nil
}

var wordBreaks = strings.NewReplacer("_", "", "-", "", " ", "")

// fold makes "dependsOn", "depends_on" and "Depends On" one key.
func fold(key string) string { return wordBreaks.Replace(strings.ToLower(key)) }

// suggest asks whether a word was meant to be a known one, or is empty if none is near.
func suggest(word string, known []string) string {
	typed := []rune(fold(word))
	best, least := "", min(2, len(typed)/3)+1
	for _, k := range known {
		if other := []rune(fold(k)); len(typed) < min(len(other)+least, longestTitle) && len(other) < len(typed)+least {
			if d := distance(typed, other); d < least {
				best, least = fmt.Sprintf("did you mean %q?", k), d
			}
		}
	}
	return best
}

// distance counts the letters added, dropped, changed or swapped between a and b.
func distance(a, b []rune) int {
	var twoBack, oneBack []int
	for i := range len(a) + 1 {
		row := make([]int, len(b)+1)
		for j := range row {
			switch {
			case i == 0 || j == 0:
				row[j] = i + j
			case a[i-1] == b[j-1]:
				row[j] = oneBack[j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				row[j] = 1 + min(twoBack[j-2], oneBack[j], row[j-1])
			default:
				row[j] = 1 + min(oneBack[j-1], oneBack[j], row[j-1])
			}
		}
		twoBack, oneBack = oneBack, row
	}
	return oneBack[len(b)]
}

var timeUnit = regexp.MustCompile(`(h)(?:ours?|rs?)|(m)in(?:ute)?s?|(s)ec(?:ond)?s?|\s+`)

// duration reads a length of time as people write it: "1h30m", "90 min".
func duration(text string) (time.Duration, error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return 0, fmt.Errorf("the duration %s has no unit; write %[1]ss or %[1]sm", text)
	}
	d, err := time.ParseDuration(timeUnit.ReplaceAllString(strings.ToLower(text), "$1$2$3"))
	if err != nil || d <= 0 {
		return 0, fmt.Errorf(`%q is not a duration; write it like 90s, "30 min" or 1h30m`, text)
	}
	return d, nil
}
