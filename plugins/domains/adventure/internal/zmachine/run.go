package zmachine

// run executes instructions until the story waits or ends. The common ones are
// here, in one function for speed; runRare has the others.
//
// A case either leaves a result in v, to be stored, or moves on by itself.
func (m *Machine) run(in *instr) {
	for in != nil {
		m.addr = in.addr
		if m.fuel--; m.fuel < 0 {
			panic(m.endless())
		}
		a := in.constant[0] + m.vars[in.variable[0]]
		b := in.constant[1] + m.vars[in.variable[1]]
		if in.pops != 0 {
			if in.pops&1 != 0 {
				a = m.pop()
			}
			if in.pops&2 != 0 {
				b = m.pop()
			}
		}

		var v uint16
		switch in.op {
		case opJE:
			in = in.branch(a == b)
			continue
		case opJEMany:
			equal := a == b && in.count > 1
			for i := uint8(2); i < in.count; i++ {
				equal = m.operand(in, i) == a || equal
			}
			in = in.branch(equal)
			continue
		case opJL:
			in = in.branch(int16(a) < int16(b))
			continue
		case opJG:
			in = in.branch(int16(a) > int16(b))
			continue
		case opJZ:
			in = in.branch(a == 0)
			continue
		case opTest:
			in = in.branch(a&b == b)
			continue
		case opJump:
			in = in.next
			continue
		case opArgCount:
			in = in.branch(a <= m.argCount())
			continue

		case opOr:
			v = a | b
		case opAnd:
			v = a & b
		case opAdd:
			v = a + b
		case opSub:
			v = a - b
		case opMul:
			v = a * b
		case opDiv:
			v = uint16(int16(a) / divisor(b))
		case opMod:
			v = uint16(int16(a) % divisor(b))

		case opInc:
			m.assign(uint8(a), m.take(uint8(a))+1)
			in = in.next
			continue
		case opDec:
			m.assign(uint8(a), m.take(uint8(a))-1)
			in = in.next
			continue
		case opIncCheck:
			v = m.take(uint8(a)) + 1
			m.assign(uint8(a), v)
			in = in.branch(int16(v) > int16(b))
			continue
		case opDecCheck:
			v = m.take(uint8(a)) - 1
			m.assign(uint8(a), v)
			in = in.branch(int16(v) < int16(b))
			continue
		case opPull:
			b = m.pop()
			fallthrough
		case opStore:
			m.take(uint8(a))
			m.assign(uint8(a), b)
			in = in.next
			continue
		case opPush:
			m.push(a)
			in = in.next
			continue
		case opLoadWord:
			v = m.loadWord(a + 2*b)
		case opLoadByte:
			v = uint16(m.loadByte(a + b))
		case opStoreWord:
			m.storeWord(a+2*b, m.operand(in, 2))
			in = in.next
			continue
		case opStoreByte:
			m.storeByte(a+b, byte(m.operand(in, 2)))
			in = in.next
			continue

		case opCall:
			in = m.call(in, a, b)
			continue
		case opReturn:
			in = m.leave(a)
			continue
		case opReturnTrue:
			in = m.leave(1)
			continue
		case opReturnFalse:
			in = m.leave(0)
			continue
		case opReturnPopped:
			in = m.leave(m.pop())
			continue

		case opJIn:
			in = in.branch(m.relative(a, parent) == b)
			continue
		case opTestAttr:
			in = in.branch(m.hasAttribute(a, b))
			continue
		case opSibling:
			v = m.relative(a, sibling)
			in = m.finish(in, v, v != 0)
			continue
		case opChild:
			v = m.relative(a, child)
			in = m.finish(in, v, v != 0)
			continue
		case opParent:
			v = m.relative(a, parent)
		case opGetProp:
			v = m.property(a, b)
		case opPropAddr:
			v = m.propertyAddr(a, b)
		case opPropLen:
			v = m.propertyLen(a)

		default:
			in = m.runRare(in, a, b)
			continue
		}

		switch {
		case in.result == varStack:
			m.push(v)
		case in.result < firstGlobal:
			m.vars[in.result] = v
		default:
			m.setGlobal(in.result, v)
		}
		in = in.next
	}
}

// operand fetches an operand after the first two. Call it once for each, in order.
func (m *Machine) operand(in *instr, i uint8) uint16 {
	i &= 7
	if in.pops>>i&1 != 0 {
		return m.pop()
	}
	return in.constant[i] + m.vars[in.variable[i]]
}

// finish stores v if the instruction stores, and returns the one that follows.
// The condition must be false for an instruction that doesn't branch.
func (m *Machine) finish(in *instr, v uint16, condition bool) *instr {
	if in.stores {
		m.assign(in.result, v)
	}
	return in.branch(condition)
}

func divisor(w uint16) int16 {
	if w == 0 {
		panic(fault("it divided by zero"))
	}
	return int16(w)
}
