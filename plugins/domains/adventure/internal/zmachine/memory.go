package zmachine

// memorySize covers every 16-bit address, and the second byte of a word at the
// last one. Higher addresses hold only code and text, read from the story.
const memorySize = 1<<16 + 1

// word reads without a check. Past the story's end there are zeros.
func (m *Machine) word(addr uint16) uint16 {
	return uint16(m.mem[addr])<<8 | uint16(m.mem[int(addr)+1])
}

func (m *Machine) loadByte(addr uint16) byte {
	if int(addr) >= len(m.story.file) {
		panic(errRead)
	}
	return m.mem[addr]
}

func (m *Machine) loadWord(addr uint16) uint16 {
	if int(addr)+1 >= len(m.story.file) {
		panic(errRead)
	}
	return m.word(addr)
}

const (
	errRead      = fault("it read outside its memory")
	errOverflow  = fault("stack overflow")
	errUnderflow = fault("stack underflow")
)

func (m *Machine) storeByte(addr uint16, b byte) {
	if int(addr) >= m.story.static {
		panic(faultf("it wrote to %#x, outside its writable memory", addr))
	}
	if addr == hdrFlags2 {
		b &^= 1 // a transcript never starts
	}
	m.mem[addr] = b
	if i := uint(int(addr)-m.story.globals) / 2; i < 256-firstGlobal {
		m.vars[firstGlobal+i] = m.word(uint16(m.story.globals) + 2*uint16(i))
	}
}

func (m *Machine) storeWord(addr, w uint16) {
	m.storeByte(addr, byte(w>>8))
	m.storeByte(addr+1, byte(w))
}

func (m *Machine) push(w uint16) {
	if m.sp >= stackSize {
		panic(errOverflow)
	}
	m.stack[m.sp] = w
	m.sp++
}

func (m *Machine) pop() uint16 {
	m.sp--
	if m.sp >= stackSize {
		panic(errUnderflow)
	}
	return m.stack[m.sp]
}

// take reads a variable, and pops if it is the stack. An instruction that names
// a variable and then assigns to it so leaves the stack's depth unchanged.
func (m *Machine) take(v uint8) uint16 {
	if v == varStack {
		return m.pop()
	}
	return m.vars[v]
}

// assign writes a variable, and pushes if it is the stack.
func (m *Machine) assign(v uint8, w uint16) {
	switch {
	case v == varStack:
		m.push(w)
	case v < firstGlobal:
		m.vars[v] = w
	default:
		m.setGlobal(v, w)
	}
}

func (m *Machine) setGlobal(v uint8, w uint16) {
	addr := m.story.globals + 2*int(v-firstGlobal)
	if addr+1 >= m.story.static {
		panic(fault("it wrote to a global variable outside its writable memory"))
	}
	m.vars[v] = w
	m.mem[addr], m.mem[addr+1] = byte(w>>8), byte(w)
}

// copyTable zeroes from if to is 0. A negative size forces a forward copy, even
// where that overwrites bytes not yet copied.
func (m *Machine) copyTable(from, to uint16, size int16) {
	n := uint16(max(size, -size))
	m.spend(int(n))
	switch {
	case to == 0:
		for i := range n {
			m.storeByte(from+i, 0)
		}
	case size < 0 || from > to:
		for i := range n {
			m.storeByte(to+i, m.loadByte(from+i))
		}
	default:
		for i := n; i > 0; i-- {
			m.storeByte(to+i-1, m.loadByte(from+i-1))
		}
	}
}

// scanTable returns the address of the first field that begins with want, or 0.
// The top bit of form asks for words, and the rest is a field's length.
func (m *Machine) scanTable(want, addr, fields, form uint16) uint16 {
	for range fields {
		m.spend(1)
		if form&0x80 != 0 && m.loadWord(addr) == want || form&0x80 == 0 && uint16(m.loadByte(addr)) == want {
			return addr
		}
		addr += form & 0x7f
	}
	return 0
}

// bytes returns a view of memory, for reading only.
func (m *Machine) bytes(addr uint16, size int) []byte {
	end := int(addr) + size
	if end > min(len(m.story.file), memorySize) {
		panic(errRead)
	}
	return m.mem[addr:end]
}
