package zmachine

import (
	"bytes"
	"errors"
	"fmt"
)

// Offsets of the header's fields.
const (
	hdrVersion       = 0x00
	hdrFlags1        = 0x01
	hdrEntry         = 0x06
	hdrDictionary    = 0x08
	hdrObjects       = 0x0a
	hdrGlobals       = 0x0c
	hdrStatic        = 0x0e
	hdrFlags2        = 0x11 // the word's low byte
	hdrAbbreviations = 0x18
	hdrLength        = 0x1a
	hdrChecksum      = 0x1c
	hdrInterpreter   = 0x1e
	hdrRows          = 0x20
	hdrColumns       = 0x21
	hdrWidth         = 0x22
	hdrHeight        = 0x24
	hdrFontSize      = 0x26
	hdrColours       = 0x2c
	hdrStandard      = 0x32
	hdrAlphabets     = 0x34
	hdrExtension     = 0x36
	headerSize       = 0x40
)

// maxStorySize is as far as any address can reach.
const maxStorySize = 512 << 10

// A Story is a loaded story file. It is safe for concurrent use.
type Story struct {
	file    []byte
	version int
	packing int // bytes in one unit of a packed address

	static        int // where read-only memory begins
	globals       int
	objects       int
	dictionary    int
	abbreviations int

	intact  bool // the checksum holds
	budget  int  // instructions allowed between two inputs
	charset charset
	inform  informLibrary
	code    codeCache
}

// Load reads a story file, plain or inside a Blorb. It keeps no reference to file.
func Load(file []byte) (*Story, error) {
	if len(file) == 0 {
		return nil, errors.New("the story file is empty")
	}
	if bytes.HasPrefix(file, []byte("FORM")) {
		var err error
		if file, err = unwrapBlorb(file); err != nil {
			return nil, err
		}
	}
	if err := checkKind(file); err != nil {
		return nil, err
	}
	s := &Story{
		file:    bytes.Clone(file[:min(len(file), maxStorySize)]),
		version: int(file[hdrVersion]),
		packing: map[byte]int{3: 2, 4: 4, 5: 4, 8: 8}[file[hdrVersion]],
		budget:  instructionBudget,
	}
	s.static = s.word(hdrStatic)
	s.globals = s.word(hdrGlobals)
	s.objects = s.word(hdrObjects)
	s.dictionary = s.word(hdrDictionary)
	s.abbreviations = s.word(hdrAbbreviations)
	if err := s.checkLayout(); err != nil {
		return nil, err
	}
	s.intact = s.checksum() == s.word(hdrChecksum)
	s.charset.load(s)
	s.inform = findInformLibrary(s)
	return s, nil
}

var errGlulx = errors.New("this is a Glulx story; only Z-machine stories (versions 3, 4, 5 and 8) can be played")

func checkKind(file []byte) error {
	switch {
	case bytes.HasPrefix(file, []byte("Glul")):
		return errGlulx
	case len(file) > 0 && (file[hdrVersion] < 1 || file[hdrVersion] > 8):
		return fmt.Errorf("not a Z-machine story: it begins with %q", file[:min(len(file), 8)])
	case len(file) < headerSize:
		return fmt.Errorf("the story is truncated: it has %d bytes, and the header alone takes %d", len(file), headerSize)
	}
	if v := file[hdrVersion]; v < 3 || v == 6 || v == 7 {
		return fmt.Errorf("this is a version %d story; only versions 3, 4, 5 and 8 can be played", v)
	}
	return nil
}

func (s *Story) checkLayout() error {
	if size := max(s.length(), s.static); size > len(s.file) {
		return fmt.Errorf("the story is truncated: it has %d bytes, and its header promises %d", len(s.file), size)
	}
	for _, part := range []struct {
		name      string
		at, limit int
	}{
		{"static memory", s.static, len(s.file) + 1},
		{"global variables", s.globals, s.static},
		{"object table", s.objects, len(s.file)},
		{"first instruction", s.word(hdrEntry), len(s.file)},
	} {
		if part.at < headerSize || part.at >= part.limit {
			return fmt.Errorf("not a Z-machine story, or a damaged one: its header puts the %s at %#x", part.name, part.at)
		}
	}
	return nil
}

// length is the size that the header declares. Some early stories declare 0.
func (s *Story) length() int { return s.word(hdrLength) * s.packing }

func (s *Story) checksum() int {
	var sum uint16
	for i := headerSize; i < s.length(); i++ {
		sum += uint16(s.file[i])
	}
	return int(sum)
}

// word reads the file as it was loaded. Past its end there are zeros.
func (s *Story) word(addr int) int {
	if addr+1 >= len(s.file) {
		return 0
	}
	return int(s.file[addr])<<8 | int(s.file[addr+1])
}
