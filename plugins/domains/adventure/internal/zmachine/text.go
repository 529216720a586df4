package zmachine

import "bytes"

// endOfText marks the last word of a string.
const endOfText = 0x8000

// Z-characters with a meaning of their own. 1 to 3 begin an abbreviation.
const (
	zSpace       = 0
	zUpper       = 4
	zPunctuation = 5
	zFirstLetter = 6
)

// decodeText returns the string at addr as ZSCII, good until the next call.
func (m *Machine) decodeText(addr int) []byte {
	m.zscii = m.appendText(m.zscii[:0], addr, true)
	return m.zscii
}

func (m *Machine) appendText(text []byte, addr int, abbreviate bool) []byte {
	var (
		c        = m.cursor(addr)
		alphabet uint16
		bank     uint16 // of the abbreviation that the next Z-character picks
		halves   int    // of a ten-bit code, still to come
		code     uint16
	)
	for w := uint16(0); w&endOfText == 0; {
		if w = c.word(); c.outside {
			panic(fault("it printed text from outside its memory"))
		}
		if len(text) > maxOutput {
			panic(errOutput)
		}
		m.spend(3)
		for _, z := range [3]uint16{w >> 10 & 31, w >> 5 & 31, w & 31} {
			current := alphabet
			alphabet = 0
			switch {
			case halves > 0:
				code = code<<5 | z
				if halves--; halves == 0 && code < 256 {
					text = append(text, byte(code))
				}
			case bank != 0 && !abbreviate: // abbreviations don't nest
				bank = 0
			case bank != 0:
				entry := uint16(m.story.abbreviations) + 2*(32*(bank-1)+z)
				text, bank = m.appendText(text, 2*int(m.loadWord(entry)), false), 0
			case z == zFirstLetter && current == 2:
				halves, code = 2, 0
			case z >= zFirstLetter:
				text = append(text, m.story.charset.alphabets[current*alphabetSize+z-zFirstLetter])
			case z == zSpace:
				text = append(text, ' ')
			case z < zUpper:
				bank = z
			default:
				alphabet = z - zUpper + 1
			}
		}
	}
	return text
}

// keySize is the number of bytes in a dictionary word.
func (s *Story) keySize() int {
	if s.version == 3 {
		return 4
	}
	return 6
}

// encodeWord returns a word as the dictionary spells it, in the first keySize bytes.
func (s *Story) encodeWord(word []byte) (key [6]byte) {
	size := s.keySize()
	length := size / 2 * 3
	zs := make([]byte, 0, 16)
	for _, ch := range word {
		if len(zs) >= length {
			break
		}
		switch i := bytes.IndexByte(s.charset.alphabets[:], ch); {
		case ch == ' ':
			zs = append(zs, zSpace)
		case i < 0 || ch == 0:
			zs = append(zs, zPunctuation, zFirstLetter, ch>>5, ch&31)
		case i < alphabetSize:
			zs = append(zs, zFirstLetter+byte(i))
		default:
			zs = append(zs, zUpper-1+byte(i/alphabetSize), zFirstLetter+byte(i%alphabetSize))
		}
	}
	for len(zs) < length {
		zs = append(zs, zPunctuation)
	}
	for i := 0; i < size; i, zs = i+2, zs[3:] {
		key[i], key[i+1] = zs[0]<<2|zs[1]>>3, zs[1]<<5|zs[2]
	}
	key[size-2] |= endOfText >> 8
	return key
}

// encodeText writes the dictionary spelling of the ZSCII at from.
func (m *Machine) encodeText(from, length, to uint16) {
	for i, b := range m.story.encodeWord(m.bytes(from, int(length))) {
		m.storeByte(to+uint16(i), b)
	}
}
