package explorer

// linesBriefed is how many of the coach's latest lines stay in the briefing.
const linesBriefed = 5

// coach holds what the coach has said in this session.
type coach struct {
	latest []string
	// pending are the lines that no turn has followed yet.
	pending []string
}

func (c *coach) hear(lines []string) []string {
	c.pending = append(c.pending, lines...)
	c.latest = append(c.latest, lines...)
	c.latest = c.latest[max(len(c.latest)-linesBriefed, 0):]
	return lines
}

// followed hands over the lines to record with a turn.
func (c *coach) followed() (lines []string) {
	lines, c.pending = c.pending, nil
	return lines
}
