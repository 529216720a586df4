package zmachine

import (
	"bytes"
	"unicode/utf8"
)

// The screen that stories are told they have. It is wide enough that status
// lines take their long form and don't cut titles short.
const (
	screenRows    = 50
	screenColumns = 100
)

const errOutput = fault("its output seems endless: it printed over a megabyte without asking for input")

// mainWindow collects the text printed since the last input.
type mainWindow struct {
	text   []byte
	bold   bool
	starts []span // the bold starts of lines, in order

	line  int  // where the current line begins
	plain bool // the line has something that isn't bold
}

type span struct{ from, to int }

func (w *mainWindow) clear() {
	w.text, w.starts, w.line, w.plain = w.text[:0], w.starts[:0], 0, false
}

func (w *mainWindow) put(r rune) {
	if r == 0 {
		return
	}
	if len(w.text) >= maxOutput {
		panic(errOutput)
	}
	w.text = utf8.AppendRune(w.text, r)
	switch last := len(w.starts) - 1; {
	case r == '\n':
		w.line, w.plain = len(w.text), false
	case w.plain || r == ' ':
	case !w.bold:
		w.plain = true
	case last >= 0 && w.starts[last].from == w.line:
		w.starts[last].to = len(w.text)
	default:
		w.starts = append(w.starts, span{w.line, len(w.text)})
	}
}

// A cell is one place in the upper window. The zero cell is blank.
type cell struct {
	char   uint16
	source uint8 // for a digit, the global variable that it was printed from
}

func (c cell) rune() rune { return max(rune(c.char), ' ') }

// upperWindow is the grid that holds status lines, quote boxes and menus.
type upperWindow struct {
	cells       [screenRows][screenColumns]cell
	height      int
	used        int    // no row from here on has anything in it
	drawn       uint64 // a bit for each row printed to since the last input
	selected    bool
	row, column int
	source      uint8 // for the cells being printed
}

func (w *upperWindow) put(r rune) {
	switch {
	case r == 0:
	case r == '\n':
		w.row, w.column = w.row+1, 0
	case w.row < screenRows && w.column < screenColumns:
		w.cells[w.row][w.column] = cell{uint16(r), w.source}
		w.column++
		w.drawn |= 1 << w.row
		w.used = max(w.used, w.row+1)
	}
}

func (w *upperWindow) choose(selected bool) {
	if w.selected = selected; selected {
		w.row, w.column = 0, 0
	}
}

func (w *upperWindow) setCursor(row, column int16) {
	if w.selected && row >= 0 {
		w.row, w.column = max(int(row)-1, 0), max(int(column)-1, 0)
	}
}

func (w *upperWindow) eraseLine(how uint16) {
	if how == 1 && w.selected && w.row < screenRows && w.column < screenColumns {
		clear(w.cells[w.row][w.column:])
	}
}

// eraseFrom blanks a row and all below it.
func (w *upperWindow) eraseFrom(row int) {
	if row < w.used {
		clear(w.cells[row:w.used])
		w.used = row
	}
}

func (m *Machine) splitWindow(height int) {
	m.upper.height = min(height, screenRows)
	if m.story.version == 3 {
		m.eraseWindow(1)
	}
}

// eraseWindow clears window 0 or 1, both (-2), or both and the split (-1). The
// main window keeps its text, which nobody has read yet, and starts a new line.
func (m *Machine) eraseWindow(window int16) {
	if window != 0 {
		m.spend(m.upper.used)
		m.upper.eraseFrom(0)
		m.upper.row, m.upper.column = 0, 0
	}
	if window != 1 && m.main.line < len(m.main.text) {
		m.main.put('\n')
	}
	if window == -1 {
		m.upper.height, m.upper.selected = 0, false
	}
}

// cursorPosition counts from 1. The main window's cursor is on the last row.
func (m *Machine) cursorPosition() (row, column int) {
	if m.upper.selected {
		return m.upper.row + 1, m.upper.column + 1
	}
	return screenRows, (len(m.main.text)-m.main.line)%screenColumns + 1
}

// appendRows adds the text of the rows from the given one down, without the
// blank rows around them and the margin that they share.
func (w *upperWindow) appendRows(text []byte, from int) []byte {
	margin := screenColumns
	for row := from; row < w.used; row++ {
		for column, c := range w.cells[row][:margin] {
			if c.rune() != ' ' {
				margin = column
				break
			}
		}
	}
	start := len(text)
	for row := from; row < w.used; row++ {
		for _, c := range w.cells[row][margin:] {
			text = utf8.AppendRune(text, c.rune())
		}
		if text = bytes.TrimRight(text, " "); len(text) > start {
			text = append(text, '\n')
		}
	}
	return bytes.TrimRight(text, "\n")
}
