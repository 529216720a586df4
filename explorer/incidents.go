package explorer

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// mostIncidents bounds those of a run, and the board's concerns.
	mostIncidents = 20
	longestReason = 1000
)

// incident records a fault that the run survives.
func (r *run) incident(err error) {
	if len(r.record.Incidents) < mostIncidents {
		r.record.Incidents = append(r.record.Incidents, fmt.Sprintf("turn %d: %s", r.record.Turns, clip(err.Error(), longestReason)))
	}
}

// concern records a fault between runs that the session survives.
func (s *session) concern(err error) {
	b, line := s.board, "Between runs, "+clip(err.Error(), longestReason)
	if len(b.Concerns) < mostIncidents && !slices.Contains(b.Concerns, line) {
		b.Concerns = append(b.Concerns, line)
	}
	// A preview has none.
	if s.watcher != nil {
		s.watcher.Say(line)
	}
}

// clip bounds text that a plugin wrote.
func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}
