package zmachine

import "strconv"

// maxTables is how deep the Standard lets printing to memory nest.
const maxTables = 16

// streams says where printed text goes. Transcripts and command files go nowhere.
type streams struct {
	muted  bool // the screen is deselected
	depth  int
	tables [maxTables]struct{ addr, length uint16 }
	font   uint16
}

func (m *Machine) selectStream(stream int16, table uint16) {
	const screen, memory = 1, 3
	switch s := &m.streams; {
	case stream == screen || stream == -screen:
		s.muted = stream < 0
	case stream == memory && s.depth == maxTables:
		panic(faultf("it nested more than %d prints to memory", maxTables))
	case stream == memory:
		s.tables[s.depth].addr, s.tables[s.depth].length = table, 0
		s.depth++
		m.storeWord(table, 0)
	case stream == -memory && s.depth > 0:
		s.depth--
	}
}

// setFont returns the previous font, or 0 if the new one is unavailable.
func (s *streams) setFont(font uint16) uint16 {
	const query, normal, fixed = 0, 1, 4
	previous := s.font
	switch font {
	case query:
	case normal, fixed:
		s.font = font
	default:
		return 0
	}
	return previous
}

func (m *Machine) print(zscii []byte) {
	switch s, runes := &m.streams, &m.story.charset.runes; {
	case s.depth > 0:
		t := &s.tables[s.depth-1]
		for _, z := range zscii {
			if z != 0 {
				m.storeByte(t.addr+2+t.length, z)
				t.length++
			}
		}
		m.storeWord(t.addr, t.length)
	case s.muted:
	case m.upper.selected:
		for _, z := range zscii {
			m.upper.put(runes[z])
		}
	default:
		for _, z := range zscii {
			m.main.put(runes[z])
		}
	}
}

func (m *Machine) printText(addr int) { m.print(m.decodeText(addr)) }

func (m *Machine) printChar(z uint16) {
	if z < 256 {
		m.print([]byte{byte(z)})
	}
}

// printNumber prints n, which was read from the given variable.
func (m *Machine) printNumber(n int16, variable uint8) {
	if variable >= firstGlobal {
		m.upper.source = variable
	}
	m.print(strconv.AppendInt(make([]byte, 0, 8), int64(n), 10))
	m.upper.source = 0
}

func (m *Machine) printObject(object uint16) {
	if m.upper.selected || m.streams.depth > 0 {
		m.status.named = object
	}
	m.print(m.objectName(object))
}

func (m *Machine) printUnicode(r rune) {
	switch {
	case m.streams.depth > 0 || !printable(r):
		m.printChar(uint16(m.story.charset.zscii(r)))
	case m.streams.muted:
	case m.upper.selected:
		m.upper.put(r)
	default:
		m.main.put(r)
	}
}

// printTable prints a rectangle of ZSCII, skipping some bytes after each row.
func (m *Machine) printTable(addr, width, height, skip uint16) {
	column := m.upper.column
	for row := range height {
		m.spend(int(width) + 1)
		if row > 0 {
			m.printChar(zsciiNewline)
			m.upper.column = column
		}
		m.print(m.bytes(addr, int(width)))
		addr += width + skip
	}
}

// setStyle adds a style, or with 0 clears all. Only bold leaves a trace.
func (m *Machine) setStyle(style uint16) {
	const roman, bold = 0, 2
	if style == roman || style&bold != 0 {
		m.main.bold = style != roman
	}
}
