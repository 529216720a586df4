package zmachine

// A frame is a routine call in progress.
type frame struct {
	locals [firstGlobal]uint16 // the caller's
	call   *instr
	sp     uint
}

func (m *Machine) locals() *[firstGlobal]uint16 { return (*[firstGlobal]uint16)(m.vars[:]) }

// call enters the routine at a packed address, and returns its first
// instruction. A call to 0 does nothing and gives false.
func (m *Machine) call(in *instr, packed, first uint16) *instr {
	if packed == 0 {
		m.operands(in, packed, first)
		return m.finish(in, 0, false)
	}
	r := m.story.code.routines[packed].Load()
	if r == nil {
		r = m.decodeRoutine(packed)
	}
	depth := len(m.frames)
	if depth >= maxCallDepth {
		panic(errOverflow)
	}
	if depth == cap(m.frames) {
		m.frames = append(m.frames, frame{})
	}
	m.frames = m.frames[:depth+1]
	m.args[1] = first
	for i := uint8(2); i < in.count; i++ {
		m.args[i&7] = m.operand(in, i)
	}
	f := &m.frames[depth]
	f.locals, f.call, f.sp = *m.locals(), in, m.sp
	*m.locals() = r.locals
	for i := uint8(1); i < in.count && i <= r.count; i++ {
		m.vars[i] = m.args[i&7]
	}
	return r.entry
}

// leave returns v from the current routine, and gives the caller's next instruction.
func (m *Machine) leave(v uint16) *instr {
	if len(m.frames) == 0 {
		panic(fault("it returned from its main routine"))
	}
	f := &m.frames[len(m.frames)-1]
	m.frames = m.frames[:len(m.frames)-1]
	*m.locals(), m.sp = f.locals, f.sp
	if f.call.stores {
		m.assign(f.call.result, v)
	}
	return f.call.next
}

// throw returns v from the routine in which catch gave depth.
func (m *Machine) throw(v, depth uint16) *instr {
	if int(depth) > len(m.frames) {
		panic(fault("it threw to a routine that has already returned"))
	}
	m.frames = m.frames[:depth]
	return m.leave(v)
}

// argCount is the number of arguments that the current routine was given.
func (m *Machine) argCount() uint16 {
	if len(m.frames) == 0 {
		return 0
	}
	return uint16(m.frames[len(m.frames)-1].call.count) - 1
}
