package zmachine

// operands fetches into m.args all operands, of which a and b are the first two.
func (m *Machine) operands(in *instr, a, b uint16) {
	m.at, m.args = in, [8]uint16{a, b}
	for i := uint8(2); i < in.count; i++ {
		m.args[i] = m.operand(in, i)
	}
}

// optional returns operand i, or a default if the instruction left it out.
func (m *Machine) optional(i uint8, otherwise uint16) uint16 {
	if i < m.at.count {
		return m.args[i]
	}
	return otherwise
}

// runRare executes an instruction that run leaves out. It returns the one that
// follows, or nil if the story waits or has ended.
func (m *Machine) runRare(in *instr, a, b uint16) *instr {
	m.operands(in, a, b)
	c, d := m.args[2], m.args[3]
	var v uint16
	switch in.op {
	case opIllegal:
		panic(illegal(in.constant[7], m.story.version))
	case opOutside:
		panic(fault("it ran code outside its memory"))
	case opDynamic:
		return m.decodeDynamic(in.addr)
	case opJumpComputed:
		m.spend(20)
		return m.story.instrAt(int(in.addr) + int(in.constant[7]) + int(int16(a)) - 2)
	case opNop, opRefuse:

	case opNot:
		v = ^a
	case opLogShift:
		v = shift(a, int16(b))
	case opArtShift:
		v = uint16(shift(int16(a), int16(b)))
	case opRandom:
		v = m.random.draw(int16(a))

	case opLoad:
		if v = m.take(uint8(a)); uint8(a) == varStack {
			m.push(v)
		}
	case opPop:
		m.pop()
	case opCopyTable:
		m.copyTable(a, b, int16(c))
	case opScanTable:
		v = m.scanTable(a, b, c, m.optional(3, 0x82))
		return m.finish(in, v, v != 0)
	case opCatch:
		v = uint16(len(m.frames))
	case opThrow:
		return m.throw(a, b)

	case opInsert:
		m.insertObject(a, b)
	case opRemove:
		m.removeObject(a)
	case opSetAttr, opClearAttr:
		m.setAttribute(a, b, in.op == opSetAttr)
	case opNextProp:
		v = m.nextProperty(a, b)
	case opPutProp:
		m.putProperty(a, b, c)

	case opPrint:
		m.printText(int(in.addr) + 1)
	case opPrintReturn:
		m.printText(int(in.addr) + 1)
		m.printChar(zsciiNewline)
		return m.leave(1)
	case opPrintAddr:
		m.printText(int(a))
	case opPrintPacked:
		m.printText(int(a) * m.story.packing)
	case opPrintObject:
		m.printObject(a)
	case opPrintChar:
		m.printChar(a)
	case opPrintNum:
		m.printNumber(int16(a), in.variable[0])
	case opPrintUnicode:
		m.printUnicode(rune(a))
	case opPrintTable:
		m.printTable(a, b, m.optional(2, 1), d)
	case opNewLine:
		m.printChar(zsciiNewline)
	case opCheckUnicode:
		v = m.story.charset.abilities(rune(a))
	case opOutputStream:
		m.selectStream(int16(a), b)

	case opSplitWindow:
		m.splitWindow(int(a))
	case opSetWindow:
		m.upper.choose(a == 1)
	case opEraseWindow:
		m.eraseWindow(int16(a))
	case opEraseLine:
		m.upper.eraseLine(a)
	case opSetCursor:
		m.upper.setCursor(int16(a), int16(b))
	case opGetCursor:
		row, column := m.cursorPosition()
		m.storeWord(a, uint16(row))
		m.storeWord(a+2, uint16(column))
	case opSetStyle:
		m.setStyle(a)
	case opSetFont:
		v = m.streams.setFont(a)

	case opRead:
		m.waiting = WaitLine
		return nil
	case opReadChar:
		m.waiting = WaitKey
		return nil
	case opTokenise:
		m.tokenise(a, b, c, d != 0)
	case opEncodeText:
		m.encodeText(a+c, b, d)

	case opNoUndo:
		v = 0xffff
	case opVerify:
		return in.branch(m.story.intact)
	case opPiracy:
		return in.then
	case opRestart:
		return m.reset()
	case opQuit:
		m.waiting = Ended
		return nil
	}
	return m.finish(in, v, false)
}

func illegal(number uint16, version int) fault {
	if number >= opExt {
		return faultf("illegal extended opcode %d", number-opExt)
	}
	return faultf("illegal opcode %d for a version %d story", number, version)
}

// shift shifts left, or right for a negative count.
func shift[T int16 | uint16](w T, places int16) T {
	if places < 0 {
		return w >> -int(places)
	}
	return w << places
}
