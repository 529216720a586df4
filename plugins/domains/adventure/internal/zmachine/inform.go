package zmachine

import "bytes"

// informLibrary says which global variables play the roles that Inform's
// libraries give them. All fields are 0 for a story built some other way.
//
// Stories may declare globals of their own first, so the roles are recognised
// by code that the libraries share:
//
//	Global location; Global sline1; Global sline2;
//	sline1 = the_time/60; sline2 = the_time%60;  ! Inform 5 and 6 only
//	sline1 = score; sline2 = turns;
//	location = thedark;
//	location = real_location;
type informLibrary struct {
	location     uint8
	shown        uint8 // sline1, the status line's copy of the score
	score        uint8
	realLocation uint8 // the room, while location holds darkness
	darkness     uint16
}

// The first bytes of the instructions sought.
const (
	storeConstant = 0x0d
	storeVariable = 0x2d
	divideByByte  = 0x57
	moduloByByte  = 0x58
)

func findInformLibrary(s *Story) informLibrary {
	code := s.file[s.static:]
	shown := findClock(code)
	if shown == 0 && bytes.Contains(s.file[:s.static], []byte("UUID://")) { // Inform 7
		shown = firstGlobal + 2
	}
	score := findScore(code, shown)
	if score == 0 {
		return informLibrary{}
	}
	location := shown - 1
	return informLibrary{
		location:     location,
		shown:        shown,
		score:        score,
		realLocation: commonestAfter(code, []byte{storeVariable, location}, firstGlobal),
		darkness:     uint16(commonestAfter(code, []byte{storeConstant, location}, 1)),
	}
}

// findClock returns the variable that takes the hours of the time of day, or 0.
func findClock(code []byte) uint8 {
	for ; len(code) >= 8; code = code[1:] {
		if time, hours := code[1], code[3]; code[0] == divideByByte && hours > firstGlobal &&
			bytes.HasPrefix(code, []byte{divideByByte, time, 60, hours, moduloByByte, time, 60, hours + 1}) {
			return hours
		}
	}
	return 0
}

// findScore returns the variable that is copied to shown just before another is
// copied to its neighbour, or 0.
func findScore(code []byte, shown uint8) uint8 {
	for ; shown != 0 && len(code) >= 6; code = code[1:] {
		if score := code[2]; code[0] == storeVariable && score >= firstGlobal &&
			bytes.HasPrefix(code, []byte{storeVariable, shown, score, storeVariable, shown + 1}) {
			return score
		}
	}
	return 0
}

// commonestAfter returns the byte, no less than least, that most often follows prefix.
func commonestAfter(code, prefix []byte, least byte) (best byte) {
	var counts [256]int
	for {
		_, code, _ = bytes.Cut(code, prefix)
		if len(code) == 0 {
			return best
		}
		if b := code[0]; b >= least {
			if counts[b]++; counts[b] > counts[best] {
				best = b
			}
		}
	}
}
