package zmachine

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// ZSCII codes that differ from ASCII.
const (
	zsciiDelete  = 8
	zsciiNewline = 13
	zsciiEscape  = 27
	zsciiExtra   = 155 // the first of the extra characters
	extraCount   = 97
)

const (
	alphabetSize = 26
	// The third alphabet's first two places are the ten-bit escape and newline.
	defaultAlphabets = "abcdefghijklmnopqrstuvwxyz" + "ABCDEFGHIJKLMNOPQRSTUVWXYZ" + "\x00\r0123456789.,!?_#'\"/\\-:()"
	defaultExtras    = "äöüÄÖÜß»«ëïÿËÏáéíóúýÁÉÍÓÚÝàèìòùÀÈÌÒÙâêîôûÂÊÎÔÛåÅøØãñõÃÑÕæÆçÇþðÞÐ£œŒ¡¿"
)

// A charset is a story's mapping from Z-characters to ZSCII to Unicode.
type charset struct {
	alphabets [3 * alphabetSize]byte
	runes     [256]rune // 0 where a code prints nothing
}

func (c *charset) load(s *Story) {
	copy(c.alphabets[:], defaultAlphabets)
	c.runes['\t'], c.runes['\v'], c.runes[zsciiNewline] = ' ', ' ', '\n'
	for z := ' '; z <= '~'; z++ {
		c.runes[z] = z
	}
	extras := []rune(defaultExtras)
	if s.version >= 5 {
		if table := s.word(hdrAlphabets); table != 0 && table < len(s.file) {
			copy(c.alphabets[:], s.file[table:])
			copy(c.alphabets[2*alphabetSize:], "\x00\r")
		}
		if table := unicodeTable(s); table != 0 {
			extras = make([]rune, s.word(table)>>8)
			for i := range extras {
				extras[i] = rune(s.word(table + 1 + 2*i))
			}
		}
	}
	for i := range extraCount {
		c.runes[zsciiExtra+i] = '?'
		if i < len(extras) && printable(extras[i]) {
			c.runes[zsciiExtra+i] = extras[i]
		}
	}
}

func unicodeTable(s *Story) int {
	const field = 3
	if extension := s.word(hdrExtension); extension != 0 && s.word(extension) >= field {
		return s.word(extension + 2*field)
	}
	return 0
}

// printable keeps control codes, which could drive a terminal, out of the output.
func printable(r rune) bool { return utf8.ValidRune(r) && !unicode.IsControl(r) }

// zscii returns the code for r, or that of '?' if the story has none.
func (c *charset) zscii(r rune) byte {
	if r >= ' ' && r <= '~' {
		return byte(r)
	}
	if i := slices.Index(c.runes[zsciiExtra:zsciiExtra+extraCount], r); i >= 0 {
		return byte(zsciiExtra + i)
	}
	return '?'
}

// abilities answers check_unicode: bit 0 if r can be printed, bit 1 if typed.
func (c *charset) abilities(r rune) uint16 {
	switch {
	case !printable(r):
		return 0
	case r != '?' && c.zscii(r) == '?':
		return 1
	default:
		return 3
	}
}
