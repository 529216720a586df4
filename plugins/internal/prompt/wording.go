package prompt

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

const ellipsis = "…"

// Valid mends text that is not UTF-8, which would fail the call that carries it.
func Valid(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }

// Clip puts text on one line of at most limit bytes of valid UTF-8, and marks a cut.
func Clip(text string, limit int) string {
	text = strings.Join(strings.Fields(Valid(text)), " ")
	if len(text) <= limit {
		return text
	}
	if limit < len(ellipsis) {
		return ""
	}
	return head(text, limit-len(ellipsis)) + ellipsis
}

// Ends fits text into limit bytes of valid UTF-8 by leaving out its middle. It keeps line breaks.
func Ends(text string, limit int) string {
	const gap = " " + ellipsis + " "
	text = strings.TrimSpace(Valid(text))
	if len(text) <= limit {
		return text
	}
	room := limit - len(gap)
	if room < 0 {
		return ""
	}
	from := len(text) - room/3
	for from < len(text) && !utf8.RuneStart(text[from]) {
		from++
	}
	tail := text[from:]
	if space := strings.IndexAny(tail, " \n"); space >= 0 && space < len(tail)/4 {
		tail = tail[space+1:]
	}
	return head(text, room-room/3) + gap + tail
}

// head is the most whole words, or failing that characters, that fit in n bytes of a longer text.
func head(text string, n int) string {
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	if space := strings.LastIndexAny(text[:n], " \n"); space > n*3/4 {
		n = space
	}
	return text[:n]
}

// Count spells a number of things: "1 note", "3 notes".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// And lists items as a sentence does: "a, b and c".
func And(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Runs names one run or more: "run 3", "runs 3 and 7".
func Runs(numbers []uint32) string {
	if len(numbers) == 1 {
		return fmt.Sprint("run ", numbers[0])
	}
	items := make([]string, len(numbers))
	for i, n := range numbers {
		items[i] = fmt.Sprint(n)
	}
	return "runs " + And(items)
}

// Last is the last n of a list, or all of a shorter one.
func Last[T any](list []T, n int) []T { return list[max(len(list)-n, 0):] }
