package zmachine

// An op is what an instruction does, whatever its form and the story's version.
type op uint8

const (
	opIllegal op = iota
	opOutside    // the instruction does not lie within the story
	opDynamic    // the instruction is in writable memory: decode it each time
	opNop

	opJE
	opJEMany
	opJL
	opJG
	opJZ
	opTest
	opJump
	opJumpComputed
	opArgCount

	opOr
	opAnd
	opNot
	opAdd
	opSub
	opMul
	opDiv
	opMod
	opLogShift
	opArtShift
	opRandom

	opInc
	opDec
	opIncCheck
	opDecCheck
	opStore
	opLoad
	opPush
	opPull
	opPop
	opLoadWord
	opLoadByte
	opStoreWord
	opStoreByte
	opCopyTable
	opScanTable

	opCall
	opReturn
	opReturnTrue
	opReturnFalse
	opReturnPopped
	opCatch
	opThrow

	opJIn
	opParent
	opSibling
	opChild
	opInsert
	opRemove
	opTestAttr
	opSetAttr
	opClearAttr
	opGetProp
	opPropAddr
	opPropLen
	opNextProp
	opPutProp

	opPrint
	opPrintReturn
	opPrintAddr
	opPrintPacked
	opPrintObject
	opPrintChar
	opPrintNum
	opPrintUnicode
	opPrintTable
	opNewLine
	opCheckUnicode
	opOutputStream

	opSplitWindow
	opSetWindow
	opEraseWindow
	opEraseLine
	opSetCursor
	opGetCursor
	opSetStyle
	opSetFont

	opRead
	opReadChar
	opTokenise
	opEncodeText

	opRefuse // save and restore, which store 0 or don't branch
	opNoUndo
	opVerify
	opPiracy
	opRestart
	opQuit
)

// A shape says what follows an instruction's operands.
type shape uint8

const (
	stores   shape = 1 << iota // a variable for the result
	branches                   // a branch offset
	hasText                    // a string
	final                      // nothing that runs next
)

type opcode struct {
	op    op
	shape shape
	since int // the first version that has it; 0 means all
}

// The Standard's opcode numbers start here for each count of operands. Extended
// opcodes come after all others.
const (
	op2   = 0
	op1   = 128
	op0   = 176
	opVar = 224
	opExt = 256
)

// opcodes is the table for versions 5 and 8. lookUp knows where 3 and 4 differ.
var opcodes = [opExt + 256]opcode{
	op2 + 1:  {opJE, branches, 0},
	op2 + 2:  {opJL, branches, 0},
	op2 + 3:  {opJG, branches, 0},
	op2 + 4:  {opDecCheck, branches, 0},
	op2 + 5:  {opIncCheck, branches, 0},
	op2 + 6:  {opJIn, branches, 0},
	op2 + 7:  {opTest, branches, 0},
	op2 + 8:  {opOr, stores, 0},
	op2 + 9:  {opAnd, stores, 0},
	op2 + 10: {opTestAttr, branches, 0},
	op2 + 11: {opSetAttr, 0, 0},
	op2 + 12: {opClearAttr, 0, 0},
	op2 + 13: {opStore, 0, 0},
	op2 + 14: {opInsert, 0, 0},
	op2 + 15: {opLoadWord, stores, 0},
	op2 + 16: {opLoadByte, stores, 0},
	op2 + 17: {opGetProp, stores, 0},
	op2 + 18: {opPropAddr, stores, 0},
	op2 + 19: {opNextProp, stores, 0},
	op2 + 20: {opAdd, stores, 0},
	op2 + 21: {opSub, stores, 0},
	op2 + 22: {opMul, stores, 0},
	op2 + 23: {opDiv, stores, 0},
	op2 + 24: {opMod, stores, 0},
	op2 + 25: {opCall, stores, 4},
	op2 + 26: {opCall, 0, 5},
	op2 + 27: {opNop, 0, 5}, // set_colour
	op2 + 28: {opThrow, final, 5},

	op1 + 0:  {opJZ, branches, 0},
	op1 + 1:  {opSibling, stores | branches, 0},
	op1 + 2:  {opChild, stores | branches, 0},
	op1 + 3:  {opParent, stores, 0},
	op1 + 4:  {opPropLen, stores, 0},
	op1 + 5:  {opInc, 0, 0},
	op1 + 6:  {opDec, 0, 0},
	op1 + 7:  {opPrintAddr, 0, 0},
	op1 + 8:  {opCall, stores, 4},
	op1 + 9:  {opRemove, 0, 0},
	op1 + 10: {opPrintObject, 0, 0},
	op1 + 11: {opReturn, final, 0},
	op1 + 12: {opJump, final, 0},
	op1 + 13: {opPrintPacked, 0, 0},
	op1 + 14: {opLoad, stores, 0},
	op1 + 15: {opCall, 0, 5},

	op0 + 0:  {opReturnTrue, final, 0},
	op0 + 1:  {opReturnFalse, final, 0},
	op0 + 2:  {opPrint, hasText, 0},
	op0 + 3:  {opPrintReturn, hasText | final, 0},
	op0 + 4:  {opNop, 0, 0},
	op0 + 7:  {opRestart, final, 0},
	op0 + 8:  {opReturnPopped, final, 0},
	op0 + 9:  {opCatch, stores, 5},
	op0 + 10: {opQuit, final, 0},
	op0 + 11: {opNewLine, 0, 0},
	op0 + 12: {opNop, 0, 0}, // show_status
	op0 + 13: {opVerify, branches, 0},
	op0 + 15: {opPiracy, branches, 5},

	opVar + 0:  {opCall, stores, 0},
	opVar + 1:  {opStoreWord, 0, 0},
	opVar + 2:  {opStoreByte, 0, 0},
	opVar + 3:  {opPutProp, 0, 0},
	opVar + 4:  {opRead, stores, 0},
	opVar + 5:  {opPrintChar, 0, 0},
	opVar + 6:  {opPrintNum, 0, 0},
	opVar + 7:  {opRandom, stores, 0},
	opVar + 8:  {opPush, 0, 0},
	opVar + 9:  {opPull, 0, 0},
	opVar + 10: {opSplitWindow, 0, 0},
	opVar + 11: {opSetWindow, 0, 0},
	opVar + 12: {opCall, stores, 4},
	opVar + 13: {opEraseWindow, 0, 4},
	opVar + 14: {opEraseLine, 0, 4},
	opVar + 15: {opSetCursor, 0, 4},
	opVar + 16: {opGetCursor, 0, 4},
	opVar + 17: {opSetStyle, 0, 4},
	opVar + 18: {opNop, 0, 4}, // buffer_mode
	opVar + 19: {opOutputStream, 0, 0},
	opVar + 20: {opNop, 0, 0}, // input_stream
	opVar + 21: {opNop, 0, 0}, // sound_effect
	opVar + 22: {opReadChar, stores, 4},
	opVar + 23: {opScanTable, stores | branches, 4},
	opVar + 24: {opNot, stores, 5},
	opVar + 25: {opCall, 0, 5},
	opVar + 26: {opCall, 0, 5},
	opVar + 27: {opTokenise, 0, 5},
	opVar + 28: {opEncodeText, 0, 5},
	opVar + 29: {opCopyTable, 0, 5},
	opVar + 30: {opPrintTable, 0, 5},
	opVar + 31: {opArgCount, branches, 5},

	opExt + 0:  {opRefuse, stores, 5}, // save
	opExt + 1:  {opRefuse, stores, 5}, // restore
	opExt + 2:  {opLogShift, stores, 5},
	opExt + 3:  {opArtShift, stores, 5},
	opExt + 4:  {opSetFont, stores, 5},
	opExt + 9:  {opNoUndo, stores, 5},
	opExt + 10: {opRefuse, stores, 5}, // restore_undo
	opExt + 11: {opPrintUnicode, 0, 5},
	opExt + 12: {opCheckUnicode, stores, 5},
	opExt + 13: {opNop, 0, 5}, // set_true_colour
}

func lookUp(number, version int) opcode {
	if version < 5 {
		switch number {
		case op1 + 15:
			return opcode{op: opNot, shape: stores}
		case op0 + 9:
			return opcode{op: opPop}
		case opVar + 4:
			return opcode{op: opRead}
		case op0 + 5, op0 + 6: // save, restore
			if version == 3 {
				return opcode{op: opRefuse, shape: branches}
			}
			return opcode{op: opRefuse, shape: stores}
		}
	}
	if number >= opExt+30 { // reserved for later standards, and to be ignored
		return opcode{op: opNop}
	}
	if o := opcodes[number]; o.op != opIllegal && version >= o.since {
		return o
	}
	return opcode{op: opIllegal, shape: final}
}
