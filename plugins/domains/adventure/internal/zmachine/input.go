package zmachine

import (
	"bytes"
	"unicode"
	"unicode/utf8"
)

// accept completes the read that the machine waits on, and returns the
// instruction that follows it.
func (m *Machine) accept(line string) *instr {
	if m.waiting == WaitKey {
		return m.finish(m.at, uint16(m.key(line)), false)
	}
	text, parse := m.args[0], m.args[1]
	m.storeLine(text, line)
	if parse != 0 {
		m.tokenise(text, parse, 0, false)
	}
	return m.finish(m.at, zsciiNewline, false)
}

func (m *Machine) key(line string) byte {
	switch r, _ := utf8.DecodeRuneInString(line); {
	case line == "" || r == '\n' || r == '\r':
		return zsciiNewline
	case r == zsciiDelete || r == zsciiEscape:
		return byte(r)
	default:
		return m.story.charset.zscii(r)
	}
}

// storeLine puts as much of line as fits into a text buffer, in lower case.
func (m *Machine) storeLine(buffer uint16, line string) {
	counted := m.story.version >= 5
	room, start, n := int(m.loadByte(buffer))-1, buffer+1, 0
	if counted { // the story may have typed the first characters itself
		room, start = room+1, buffer+2
		n = min(int(m.loadByte(buffer+1)), room)
	}
	for _, r := range line {
		if n >= room {
			break
		}
		if unicode.IsSpace(r) {
			r = ' '
		}
		m.storeByte(start+uint16(n), m.story.charset.zscii(unicode.ToLower(r)))
		n++
	}
	if counted {
		m.storeByte(buffer+1, byte(n))
	} else {
		m.storeByte(start+uint16(n), 0)
	}
}

// typed returns what a text buffer holds, and how far into the buffer it starts.
func (m *Machine) typed(buffer uint16) (text []byte, offset int) {
	if m.story.version >= 5 {
		return m.bytes(buffer+2, int(m.loadByte(buffer+1))), 2
	}
	n := 0
	for n < 255 && m.loadByte(buffer+1+uint16(n)) != 0 {
		n++
	}
	return m.bytes(buffer+1, n), 1
}

// tokenise splits a text buffer into words, and lists them in a parse buffer.
// Dictionary 0 is the story's own. With keep, unknown words' slots stay as they are.
func (m *Machine) tokenise(buffer, parse, dictionary uint16, keep bool) {
	if dictionary == 0 {
		dictionary = uint16(m.story.dictionary)
	}
	separators := m.bytes(dictionary+1, int(m.loadByte(dictionary)))
	separates := func(ch byte) bool { return ch == ' ' || bytes.IndexByte(separators, ch) >= 0 }
	text, offset := m.typed(buffer)
	m.spend(4 * len(text))

	count, room := byte(0), m.loadByte(parse)
	for start, end := 0, 0; start < len(text) && count < room; start = end {
		end = start + 1
		if text[start] == ' ' {
			continue
		}
		for !separates(text[start]) && end < len(text) && !separates(text[end]) {
			end++
		}
		if entry := m.findWord(dictionary+1+uint16(len(separators)), text[start:end]); entry != 0 || !keep {
			slot := parse + 2 + 4*uint16(count)
			m.storeWord(slot, entry)
			m.storeByte(slot+2, byte(end-start))
			m.storeByte(slot+3, byte(start+offset))
		}
		count++
	}
	m.storeByte(parse+1, count)
}

// findWord returns the address of a word's entry, or 0. The table is the part
// of a dictionary after its separators.
func (m *Machine) findWord(table uint16, word []byte) uint16 {
	key, size := m.story.encodeWord(word), m.story.keySize()
	stride, count := int(m.loadByte(table)), int(int16(m.loadWord(table+1)))
	compare := func(i int) (uint16, int) {
		m.spend(1)
		entry := table + 3 + uint16(i*stride)
		return entry, bytes.Compare(m.bytes(entry, size), key[:size])
	}
	for i := range -count { // a negative count means unsorted
		if entry, order := compare(i); order == 0 {
			return entry
		}
	}
	for low, high := 0, count-1; low <= high; {
		middle := (low + high) / 2
		switch entry, order := compare(middle); {
		case order == 0:
			return entry
		case order < 0:
			low = middle + 1
		default:
			high = middle - 1
		}
	}
	return 0
}
