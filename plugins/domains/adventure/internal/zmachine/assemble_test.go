package zmachine

import (
	"encoding/binary"
	"slices"
	"testing"
)

// The layout of an assembled story.
const (
	testGlobals    = 0x040
	testObjects    = 0x220
	testText       = 0x300 // a text buffer for 20 characters
	testScratch    = 0x340
	testDictionary = 0x3f0
	testCode       = 0x400
)

type code = []byte

// assemble returns a story that runs the given instructions and then quits.
func assemble(version byte, instructions ...code) []byte {
	file := make([]byte, testCode)
	file[hdrVersion], file[testText], file[testDictionary+1] = version, 20, 7
	for field, addr := range map[int]uint16{
		hdrEntry: testCode, hdrStatic: testCode, hdrGlobals: testGlobals, hdrObjects: testObjects, hdrDictionary: testDictionary,
	} {
		binary.BigEndian.PutUint16(file[field:], addr)
	}
	return slices.Concat(file, slices.Concat(instructions...), quit)
}

// variableForm assembles an instruction with up to four constant operands.
func variableForm(opcode byte, operands ...int) code {
	c := code{opcode, 0xff >> (2 * len(operands))}
	for _, operand := range operands {
		c = binary.BigEndian.AppendUint16(c, uint16(operand))
	}
	return c
}

func extended(number byte, operands ...int) code {
	return append(code{0xbe}, variableForm(number, operands...)...)
}

func say(text string) (c code) {
	for _, ch := range []byte(text) {
		if ch == '\n' {
			ch = zsciiNewline
		}
		c = append(c, 0xe5, 0x7f, ch)
	}
	return c
}

func jump(distance int) code { return code{0x8c, byte((distance + 2) >> 8), byte(distance + 2)} }

// forever repeats instructions.
func forever(instructions ...code) code {
	body := slices.Concat(instructions...)
	return append(body, jump(-len(body)-3)...)
}

func sayVariable(v byte) code        { return code{0xe6, 0xbf, v} }
func setVariable(v, to int) code     { return variableForm(0xcd, v, to) }
func style(s int) code               { return variableForm(0xf1, s) }
func split(rows int) code            { return variableForm(0xea, rows) }
func moveTo(row, column int) code    { return variableForm(0xef, row, column) }
func storeByte(addr, value int) code { return variableForm(0xe2, addr, 0, value) }

// inUpper runs instructions with the upper window selected.
func inUpper(instructions ...code) code {
	return slices.Concat(variableForm(0xeb, 1), slices.Concat(instructions...), variableForm(0xeb, 0))
}

var (
	quit     = code{0xba}
	restart  = code{0xb7}
	toStack  = code{varStack}
	sayTop   = append(sayVariable(varStack), say(" ")...)
	readLine = slices.Concat(storeByte(testText+1, 0), variableForm(0xe4, testText, 0), code{0xff}) // from version 5
	readKey  = append(variableForm(0xf6, 1), varStack)
)

func load(tb testing.TB, file []byte) *Story {
	tb.Helper()
	story, err := Load(file)
	if err != nil {
		tb.Fatal(err)
	}
	return story
}

func start(tb testing.TB, file []byte) (*Machine, Screen) {
	tb.Helper()
	m, screen, err := load(tb, file).Start(1)
	if err != nil {
		tb.Fatalf("%v, after %q", err, screen.Text)
	}
	return m, screen
}

func send(tb testing.TB, m *Machine, line string) Screen {
	tb.Helper()
	screen, err := m.Send(line)
	if err != nil {
		tb.Fatalf("Send(%q): %v, after %q", line, err, screen.Text)
	}
	return screen
}
