package zmachine

import (
	"errors"
	"fmt"
	"runtime"
)

// Limits that only a broken story meets.
const (
	instructionBudget = 200_000_000 // between two inputs; a turn of Inform 7 takes about 150,000
	maxOutput         = 1 << 20     // bytes of text between two inputs
	stackSize         = 1 << 14     // words
	maxCallDepth      = 1 << 12
)

// Variables are numbered as instructions number them.
const (
	varStack    = 0
	firstGlobal = 16
)

// A Machine is one play of a story. It is not safe for concurrent use.
type Machine struct {
	// vars holds the current routine's locals and a copy of the globals, which
	// every write keeps equal to memory. vars[varStack] is always 0.
	vars   [256]uint16
	fuel   int // what is left of the budget
	sp     uint
	frames []frame

	story *Story
	mem   *[memorySize]byte
	stack *[stackSize]uint16

	addr    int32     // of the instruction being run, for errors
	at      *instr    // the last instruction given to operands: at an input, the read
	args    [8]uint16 // its operands
	waiting Wait
	err     error

	seed    uint64
	random  random
	streams streams
	main    mainWindow
	upper   upperWindow
	status  status
	zscii   []byte // scratch for decoded text and for input
}

// Start returns a fresh machine, run up to its first input. The same seed and
// input always give the same output, even if the story reseeds or restarts.
func (s *Story) Start(seed uint64) (*Machine, Screen, error) {
	m := &Machine{story: s, seed: seed, mem: new([memorySize]byte), stack: new([stackSize]uint16)}
	copy(m.mem[:], s.file)
	screen, err := m.advance(m.reset)
	if err != nil {
		return nil, screen, err
	}
	return m, screen, nil
}

// Send types a line and runs the story up to its next input. If the story waits
// for a key, it gets the line's first character, or Return for an empty line.
//
// With an error comes the text printed before it, and Waiting is Ended. After
// an error, or once the story has ended, every Send fails.
func (m *Machine) Send(line string) (Screen, error) {
	switch {
	case m.err != nil:
		return Screen{Waiting: Ended}, m.err
	case m.waiting == Ended:
		return Screen{Waiting: Ended}, errors.New("the story has ended; start it again")
	}
	return m.advance(func() *instr { return m.accept(line) })
}

// advance runs from the instruction that resume returns up to the next input.
func (m *Machine) advance(resume func() *instr) (screen Screen, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
			return
		case fault:
			err = cause
		case runtime.Error:
			err = fmt.Errorf("a bug in the interpreter: %w", cause)
		default:
			panic(cause)
		}
		err = fmt.Errorf("the story stopped at %#x: %w", m.addr, err)
		m.err, m.waiting = err, Ended
		screen = m.screen()
	}()
	m.fuel = m.story.budget
	m.main.clear()
	m.upper.drawn = 0
	m.run(resume())
	m.status.update(m)
	return m.screen(), nil
}

// A fault is a story's breach of the machine's rules. It travels as a panic,
// which advance turns into an error.
type fault string

func (f fault) Error() string { return string(f) }

func faultf(format string, args ...any) fault { return fault(fmt.Sprintf(format, args...)) }

// spend charges work that takes longer than one instruction to the budget.
func (m *Machine) spend(work int) {
	if m.fuel -= work; m.fuel < 0 {
		panic(m.endless())
	}
}

func (m *Machine) endless() fault {
	return faultf("it seems endless: it ran %d instructions without asking for input", m.story.budget)
}

// reset puts the machine in its first state, and returns the first instruction.
// Text already printed stays.
func (m *Machine) reset() *instr {
	s := m.story
	m.spend(s.static / 16)
	copy(m.mem[:], s.file[:s.static])
	m.vars = [256]uint16{}
	for v := firstGlobal; v < len(m.vars); v++ {
		m.vars[v] = uint16(s.word(s.globals + 2*(v-firstGlobal)))
	}
	m.sp, m.frames = 0, m.frames[:0]
	m.random = newRandom(m.seed)
	m.streams = streams{font: 1}
	m.main.bold = false
	m.eraseWindow(-1)
	m.status = status{}
	m.announce()
	return s.instrAt(s.word(hdrEntry))
}

// announce tells the story, through its header, what this interpreter offers.
func (m *Machine) announce() {
	const (
		v3Kept, v3Split     = 0x87, 0x20
		boldItalicFixed     = 0x1c
		fixedPitch          = 0x02
		ibmPC, black, white = 6, 2, 9
	)
	h := m.mem[:headerSize]
	h[hdrFlags2] &= fixedPitch
	h[hdrStandard], h[hdrStandard+1] = 1, 1
	if m.story.version == 3 {
		h[hdrFlags1] = h[hdrFlags1]&v3Kept | v3Split
		return
	}
	h[hdrFlags1] = h[hdrFlags1]&timeGame | boldItalicFixed
	h[hdrInterpreter], h[hdrInterpreter+1] = ibmPC, 'F'
	h[hdrRows], h[hdrColumns] = screenRows, screenColumns
	if m.story.version >= 5 {
		h[hdrWidth], h[hdrWidth+1] = 0, screenColumns
		h[hdrHeight], h[hdrHeight+1] = 0, screenRows
		h[hdrFontSize], h[hdrFontSize+1] = 1, 1
		h[hdrColours], h[hdrColours+1] = black, white
	}
}
