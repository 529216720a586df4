package zmachine

import (
	"bytes"
	"strings"
)

// Wait says what a story wants next.
type Wait int

// What a story can wait for.
const (
	WaitLine Wait = iota // a line of input
	WaitKey              // a single key
	Ended                // nothing: it has quit
)

// A Screen is what a story showed between two inputs. It belongs to the caller.
type Screen struct {
	// Text is what the main window received: valid UTF-8, with no word wrap, no
	// echo of the input, no ">" prompt and no blank lines around it. Quote boxes
	// and menus from the upper window come first.
	Text string
	// Headings are the lines of Text printed wholly in bold, as room titles are
	// in most stories after version 3, and the bold starts of other lines.
	Headings []string
	// Title is the room's title on the status line, or "" if there is none.
	Title string
	// Score is the story's own score. It is 0 unless Scored.
	Score int
	// Scored is false if the story has no score that can be read. It may turn
	// true later: when the status line first shows a score or, in an Inform
	// story that keeps its score off the status line, with the first points.
	Scored bool
	// Waiting says what the story wants next.
	Waiting Wait
}

// screen gathers what was shown since the last input.
func (m *Machine) screen() Screen {
	text := bytes.TrimRight(m.main.text, " \n")
	if m.waiting == WaitLine {
		text = trimPrompt(text)
	}
	all := string(text)
	s := Screen{Text: trimBlankLines(all), Title: m.status.title, Score: m.status.score, Scored: m.status.scored, Waiting: m.waiting}
	for _, bold := range m.main.starts {
		if bold.from < len(all) {
			s.Headings = append(s.Headings, strings.TrimSpace(all[bold.from:min(bold.to, len(all))]))
		}
	}
	// A menu that ignored a key is shown again.
	if m.upper.drawn>>m.status.rows != 0 || m.waiting == WaitKey && s.Text == "" {
		if overlay := m.upper.appendRows(nil, m.status.rows); len(overlay) > 0 {
			s.Text = strings.TrimRight(string(overlay)+"\n\n"+s.Text, "\n")
		}
	}
	m.upper.eraseFrom(max(m.upper.height, m.status.rows)) // the main window scrolls over these
	return s
}

// trimPrompt drops a final ">", unless it closes a "<" on its line.
func trimPrompt(text []byte) []byte {
	line := text[bytes.LastIndexByte(text, '\n')+1:]
	if bytes.Count(line, []byte("<")) >= bytes.Count(line, []byte(">")) {
		return text
	}
	return bytes.TrimRight(bytes.TrimRight(text, ">"), " \n")
}

// trimBlankLines drops leading blank lines, but not the first line's indent.
func trimBlankLines(text string) string {
	blank := len(text) - len(strings.TrimLeft(text, " \n"))
	return text[strings.LastIndexByte(text[:blank], '\n')+1:]
}
