package zmachine

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// statusLine reads what a story drew at the top of the screen. The line is made
// of fields, which two or more spaces separate.
type statusLine struct {
	title    []byte
	scored   bool
	score    int
	scoreRow int
	source   uint8 // the global variable that the score was printed from, or 0

	spelled []byte // scratch for name
}

// name returns an object's name as UTF-8, good until the next call.
func (l *statusLine) name(m *Machine, object uint16) []byte {
	l.spelled = l.spelled[:0]
	for _, z := range m.objectName(object) {
		if r := m.story.charset.runes[z]; r != 0 {
			l.spelled = utf8.AppendRune(l.spelled, max(r, ' '))
		}
	}
	return bytes.TrimSpace(l.spelled)
}

// parse reads the top rows of the upper window. The title is the first field
// that is neither a count, a time nor an ornament.
func (l *statusLine) parse(m *Machine, rows int) {
	l.title, l.scored = l.title[:0], false
	for row := range min(rows, m.upper.used) {
		cells := cells(m.upper.cells[row][:])
		if at := cells.labelledScore(); at >= 0 && !l.scored {
			l.setScore(cells[at:], row)
		}
		for field, rest := cells.field(); len(field) > 0; field, rest = rest.field() {
			if len(l.title) == 0 {
				l.title = field.title().appendTo(l.title)
			}
			if !l.scored && field.isFraction() {
				// "10/23" could also be a date, so it must agree with the library.
				l.setScore(field, row)
				library := m.story.inform.score
				l.scored = library == 0 || l.score == int(int16(m.vars[library]))
			}
		}
	}
}

func (l *statusLine) setScore(number cells, row int) {
	l.score, _ = number.number()
	l.scored, l.scoreRow, l.source = true, row, number[0].source
}

// cells is a stretch of one row.
type cells []cell

// at returns the character at i, and a space outside the stretch.
func (c cells) at(i int) rune {
	if uint(i) >= uint(len(c)) {
		return ' '
	}
	return c[i].rune()
}

func (c cells) appendTo(text []byte) []byte {
	for _, cell := range c {
		text = utf8.AppendRune(text, cell.rune())
	}
	return text
}

// skip returns the first place from i on that doesn't hold r.
func (c cells) skip(i int, r rune) int {
	for i < len(c) && c[i].rune() == r {
		i++
	}
	return i
}

// field splits off the first field.
func (c cells) field() (field, rest cells) {
	start := c.skip(0, ' ')
	end := start
	for c.at(end) != ' ' || c.at(end+1) != ' ' {
		end++
	}
	return c[start:end], c[end:]
}

// number reads the integer at the start, and says how many cells it takes.
func (c cells) number() (n, size int) {
	const maxDigits = 9
	sign, start := 1, 0
	if c.at(0) == '-' {
		sign, start = -1, 1
	}
	for i := start; c.at(i) >= '0' && c.at(i) <= '9' && i < start+maxDigits; i++ {
		n, size = 10*n+int(c.at(i)-'0'), i+1
	}
	return sign * n, size
}

// word reports whether the word at i is the given lower-case one, in any case.
func (c cells) word(i int, word string) bool {
	for j := range len(word) {
		if c.at(i+j)|0x20 != rune(word[j]) {
			return false
		}
	}
	return !unicode.IsLetter(c.at(i-1)) && !unicode.IsLetter(c.at(i+len(word)))
}

var (
	scoreLabels = []string{"score", "points"}
	countLabels = []string{"score", "points", "moves", "turns", "move", "turn", "time"}
	placeLabels = []string{"location", "room"}
)

// afterLabel returns where the value of one of the labels starts, if the label
// is at i, and otherwise -1.
func (c cells) afterLabel(i int, labels []string) int {
	for _, label := range labels {
		if c.word(i, label) {
			return c.skip(c.skip(c.skip(i+len(label), ' '), ':'), ' ')
		}
	}
	return -1
}

// labelledScore returns where the number in "Score: 10" starts, or -1.
func (c cells) labelledScore() int {
	for i := range c {
		if c.at(i) == ' ' || c.at(i-1) >= 'A' {
			continue
		}
		if at := c.afterLabel(i, scoreLabels); at >= 0 {
			if _, size := c[at:].number(); size > 0 {
				return at
			}
		}
	}
	return -1
}

// isFraction reports whether a field is like "10/23", the short form of score and moves.
func (c cells) isFraction() bool {
	_, size := c.number()
	if size == 0 || c.at(size) != '/' {
		return false
	}
	_, more := c[size+1:].number()
	return more > 0 && size+1+more == len(c)
}

// title returns the part of a field that can be a room's title, if any.
func (c cells) title() cells {
	if at := c.afterLabel(0, placeLabels); at > 0 && (c.at(at-1) == ':' || c.at(at-2) == ':') {
		c = c[at:]
	}
	if _, size := c.number(); size > 0 && c.at(size) == ':' {
		return nil // a time of day
	}
	letters := 0
	for i := range c {
		if c.at(i-1) == ' ' && c.isCount(i) {
			c = c[:max(i-1, 0)]
			break
		}
		if unicode.IsLetter(c.at(i)) {
			letters++
		}
	}
	if letters < 2 { // a number, a frame or a compass point
		return nil
	}
	return c
}

// isCount reports whether something like "Moves: 3" or "Score 10" starts at i.
func (c cells) isCount(i int) bool {
	at := c.afterLabel(i, countLabels)
	if at < 0 {
		return false
	}
	_, size := c[at:].number()
	return size > 0 || at == len(c) && c.at(at-1) == ':'
}
