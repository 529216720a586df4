package zmachine

import "bytes"

// maxStatusRows is the tallest upper window that is taken as all status line.
const maxStatusRows = 4

// In version 3 the interpreter draws the status line, from these.
const (
	v3Location = firstGlobal
	v3Score    = firstGlobal + 1
)

// timeGame is the bit of flags 1 that asks for a clock in place of the score.
// The Standard gives it to version 3, but Inform relies on it in all versions.
const timeGame = 0x02

// status is what is known of the room and the score at an input.
type status struct {
	title  string
	score  int
	scored bool

	rows   int        // of the upper window that are the status line
	source uint8      // the global variable known to hold the score, or 0
	shown  bool       // the status line has shown a score
	line   statusLine // reused

	named uint16 // the last object whose name was printed outside the main window
	room  uint16 // the object whose name is the title, or 0
}

func (s *status) update(m *Machine) {
	if m.story.version == 3 {
		s.setTitle(s.line.name(m, m.vars[v3Location]))
		if s.scored = m.story.file[hdrFlags1]&timeGame == 0; s.scored {
			s.score = int(int16(m.vars[v3Score]))
		}
		return
	}
	s.readUpperWindow(m)
	// A story often ends without drawing its status line again, so the variable
	// behind the line is fresher than the line.
	switch library := m.story.inform.score; {
	case s.source != 0:
		s.score = int(int16(m.vars[s.source]))
	case !s.shown && library != 0:
		s.score = int(int16(m.vars[library]))
	}
	// The library has a score variable even in stories that award nothing.
	s.scored = s.scored || s.shown || s.score != 0
}

func (s *status) setTitle(title []byte) {
	if s.title != string(title) {
		s.title = string(title)
	}
}

func (s *status) readUpperWindow(m *Machine) {
	rows := m.upper.height
	if rows > maxStatusRows { // a quote box or a menu is open
		rows = max(s.rows, 1)
	}
	line := &s.line
	line.parse(m, rows)
	if m.waiting != WaitLine && !line.scored && (s.title == "" || string(line.title) != s.title) {
		s.rows = 0 // a title page or a menu has replaced the status line
		return
	}
	if name := line.name(m, s.named); len(name) > 0 && bytes.EqualFold(name, line.title[:min(len(name), len(line.title))]) {
		s.room = s.named
	} else if s.title != string(line.title) {
		s.room = 0
	}
	s.rows, s.named = rows, 0
	s.setTitle(line.title)
	if line.scored && m.upper.drawn>>line.scoreRow&1 != 0 {
		s.score, s.shown, s.source = line.score, true, s.findSource(m)
	}
}

// findSource returns the global variable behind the score just drawn, or 0.
func (s *status) findSource(m *Machine) uint8 {
	switch from, library := s.line.source, m.story.inform; {
	case from == 0:
		return 0
	case from == library.shown: // a copy, which may be stale
		return library.score
	case int(int16(m.vars[from])) == s.line.score:
		return from
	default: // a scratch variable
		return 0
	}
}

// Room returns the object number of the player's room, or 0 if it is unknown.
// It sees through darkness and tells look-alike rooms apart, so it is for
// grading a map, not for drawing one. Calling it changes nothing.
func (m *Machine) Room() int {
	library := m.story.inform
	switch {
	case library.location != 0 && m.vars[library.location] == library.darkness:
		return int(m.vars[library.realLocation])
	case library.location != 0:
		return int(m.vars[library.location])
	case m.story.version == 3:
		return int(m.vars[v3Location])
	}
	return int(m.status.room)
}
