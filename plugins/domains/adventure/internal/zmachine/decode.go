package zmachine

import (
	"sync"
	"sync/atomic"
)

// An instr is a decoded instruction. It never changes once a machine can see it.
//
// Operand i is constant[i] + vars[variable[i]], one of which is 0, unless bit i
// of pops says that it comes from the stack. Missing operands are 0.
type instr struct {
	op       op
	pops     uint8
	count    uint8
	result   uint8 // the variable to store in
	stores   bool
	addr     int32
	variable [8]uint8
	constant [8]uint16
	next     *instr // what follows; for a branch, when its condition is false
	then     *instr // what follows when the condition is true
}

func (in *instr) branch(condition bool) *instr {
	if condition {
		return in.then
	}
	return in.next
}

type routine struct {
	locals [firstGlobal]uint16 // first values, by variable number
	count  uint8
	entry  *instr
}

// codeCache holds the code decoded so far from a story's read-only memory.
type codeCache struct {
	routines [1 << 16]atomic.Pointer[routine] // by packed address

	mu     sync.Mutex
	instrs map[int]*instr
	spare  []instr // allocated together, so that neighbours share cache lines
}

// instrAt returns the instruction at addr, linked to all that can follow it.
func (s *Story) instrAt(addr int) *instr {
	c := &s.code
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.instrs == nil {
		c.instrs = map[int]*instr{}
	}
	var undecoded []*instr
	link := func(addr int) *instr {
		in := c.instrs[addr]
		if in != nil {
			return in
		}
		if len(c.spare) == 0 {
			c.spare = make([]instr, 256)
		}
		in, c.spare = &c.spare[0], c.spare[1:]
		in.op, in.addr = opDynamic, int32(addr)
		c.instrs[addr] = in
		if addr < 0 || addr >= s.static {
			undecoded = append(undecoded, in)
		}
		return in
	}
	first := link(addr)
	for len(undecoded) > 0 {
		in := undecoded[len(undecoded)-1]
		undecoded = undecoded[:len(undecoded)-1]
		in.decode(&cursor{story: s, addr: int(in.addr)}, link)
	}
	return first
}

// decodeDynamic decodes an instruction in writable memory as it stands now.
func (m *Machine) decodeDynamic(addr int32) *instr {
	m.spend(20)
	in := &instr{addr: addr}
	in.decode(m.cursor(int(addr)), m.story.instrAt)
	return in
}

// decodeRoutine reads a routine's header, and caches it unless it can change.
func (m *Machine) decodeRoutine(packed uint16) *routine {
	s := m.story
	addr := int(packed) * s.packing
	c := m.cursor(addr)
	r := &routine{count: c.byte()}
	if c.outside || r.count >= firstGlobal {
		panic(faultf("it called %#x, where there is no routine", addr))
	}
	if s.version < 5 {
		for i := range r.count {
			r.locals[i+1] = c.word()
		}
	}
	r.entry = s.instrAt(c.addr)
	if addr >= s.static {
		s.code.routines[packed].Store(r)
	} else {
		m.spend(20)
	}
	return r
}

// A cursor reads code or text. Outside the story it reads zeros and notes that.
type cursor struct {
	story   *Story
	dynamic []byte // writable memory, if there is a machine
	addr    int
	outside bool
}

func (m *Machine) cursor(addr int) *cursor {
	return &cursor{story: m.story, dynamic: m.mem[:m.story.static], addr: addr}
}

func (c *cursor) byte() byte {
	at := uint(c.addr)
	c.addr++
	switch {
	case at < uint(len(c.dynamic)):
		return c.dynamic[at]
	case at < uint(len(c.story.file)):
		return c.story.file[at]
	}
	c.outside = true
	return 0
}

func (c *cursor) word() uint16 { return uint16(c.byte())<<8 | uint16(c.byte()) }

// decode fills in the instruction at c. Bad code becomes an instruction that
// faults, since the story may never run it.
func (in *instr) decode(c *cursor, link func(addr int) *instr) {
	number, types := decodeForm(c)
	code := lookUp(number, c.story.version)
	in.op = code.op
	in.decodeOperands(c, types)
	if code.shape&stores != 0 {
		in.stores, in.result = true, c.byte()
	}
	if code.shape&hasText != 0 {
		for c.word()&endOfText == 0 && !c.outside {
			continue
		}
	}
	switch {
	case code.shape&branches != 0:
		in.decodeBranch(c, link)
	case code.shape&final == 0:
		in.next = link(c.addr)
	}
	switch {
	case c.outside:
		in.op = opOutside
	case in.op == opIllegal:
		in.constant[7] = uint16(number)
	case in.op == opJE && in.count != 2:
		in.op = opJEMany
	case in.op == opJump && in.pops == 0 && in.variable[0] == 0:
		in.next = link(c.addr + int(int16(in.constant[0])) - 2)
	case in.op == opJump:
		in.op, in.constant[7] = opJumpComputed, uint16(c.addr-int(in.addr))
	}
}

// Types of operand, two bits each.
const (
	largeConstant = iota
	smallConstant
	variableOperand
	omitted
)

// decodeForm returns the opcode's number and the types of up to eight operands,
// the first in the top bits.
func decodeForm(c *cursor) (number int, types uint16) {
	b := uint16(c.byte())
	switch {
	case b < 0x80:
		return op2 + int(b&0x1f), (smallConstant+b>>6&1)<<14 | (smallConstant+b>>5&1)<<12 | 0x0fff
	case b < 0xb0:
		return op1 + int(b&0x0f), b>>4&3<<14 | 0x3fff
	case b == 0xbe && c.story.version >= 5:
		number = opExt + int(c.byte())
	case b < 0xc0:
		return int(b), 0xffff
	case b < 0xe0:
		number = op2 + int(b&0x1f)
	case b == opVar+12 || b == opVar+26: // the calls with up to seven arguments
		return int(b), c.word()
	default:
		number = int(b)
	}
	return number, uint16(c.byte())<<8 | 0xff
}

func (in *instr) decodeOperands(c *cursor, types uint16) {
	for ; types>>14 != omitted; types = types<<2 | omitted {
		switch i := in.count; types >> 14 {
		case largeConstant:
			in.constant[i] = c.word()
		case smallConstant:
			in.constant[i] = uint16(c.byte())
		case variableOperand:
			if in.variable[i] = c.byte(); in.variable[i] == varStack {
				in.pops |= 1 << i
			}
		}
		in.count++
	}
}

func (in *instr) decodeBranch(c *cursor, link func(addr int) *instr) {
	const onTrue, short = 0x80, 0x40
	b := c.byte()
	offset := int(b & 0x3f)
	if b&short == 0 {
		offset = int(int16(uint16(offset)<<10|uint16(c.byte())<<2) >> 2)
	}
	switch offset {
	case 0:
		in.then = &instr{op: opReturnFalse, addr: in.addr}
	case 1:
		in.then = &instr{op: opReturnTrue, addr: in.addr}
	default:
		in.then = link(c.addr + offset - 2)
	}
	in.next = link(c.addr)
	if b&onTrue == 0 {
		in.then, in.next = in.next, in.then
	}
}
