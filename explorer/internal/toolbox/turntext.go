package toolbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// longestReply bounds the turns' text in one reply, in bytes.
	longestReply = 24 << 10
	// shortestProse parts a line that tells something from a title or an item of a list, in bytes.
	shortestProse = 40
	// shortestPassage is the least that is worth leaving out of a line that has been read, in bytes.
	shortestPassage = 80
)

// exchange is an action's turn, with those that the domain then typed for itself.
type exchange struct {
	first  *sdk.Turn
	chores []*sdk.Turn
	// before is the turn that it followed. It is nil at a run's opening.
	before *sdk.Turn
}

func (e exchange) turns() []*sdk.Turn { return append([]*sdk.Turn{e.first}, e.chores...) }

func (e exchange) last() *sdk.Turn {
	if len(e.chores) == 0 {
		return e.first
	}
	return e.chores[len(e.chores)-1]
}

func (e exchange) text() string {
	var texts []string
	for _, t := range e.turns() {
		texts = append(texts, t.Observation.Text)
	}
	return strings.Join(texts, "\n")
}

func (e exchange) moved() bool {
	return e.last().Observation.Effect == sdk.EffectMoved || e.before != nil && e.before.Place != e.last().Place
}

// gained lists what came to hand. What an inventory adds to an unsure list was there before.
func (e exchange) gained() []string {
	before, after := e.before.GetObservation(), e.last().Observation
	if before.GetCarriedUnsure() && !after.CarriedUnsure {
		return nil
	}
	if slices.Equal(before.GetCarried(), after.Carried) {
		return nil
	}
	// A thing whose name has only grown or changed its condition was there before.
	now := plainNames(after.Carried)
	renamed := slices.DeleteFunc(plainNames(before.GetCarried()), func(thing string) bool { return slices.Contains(now, thing) })
	return slices.DeleteFunc(lacking(before.GetCarried(), after.Carried), func(thing string) bool {
		return slices.ContainsFunc(renamed, func(old string) bool { return strings.HasSuffix(thing, " "+old) })
	})
}

// toldWhole says that nothing is left out for having been read: it was asked for, or ended the run.
func (e exchange) toldWhole() bool {
	o := e.last().Observation
	return o.Effect == sdk.EffectShown || o.Outcome != sdk.GoesOn
}

// exchange gives the latest.
func (b *Box) exchange() exchange {
	return exchange{first: b.latest, chores: b.chores, before: b.prior}
}

func linesOf(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if display.OneLine(line) != "" {
			lines = append(lines, strings.TrimRight(line, " \n"))
		}
	}
	return lines
}

// latestText is the latest action and its reply.
func (b *Box) latestText() string { return headed(b.latest.Action, b.replyText(b.exchange(), false)) }

func headed(action *sdk.Action, text string) string {
	if action == nil {
		return text
	}
	return strings.TrimSuffix("> "+sdk.Line(action)+"\n"+text, "\n")
}

// replyText words a reply, and counts it as read. A bare agent has no map to tell it what lies at a
// place, so it gets the world's words whole.
func (b *Box) replyText(e exchange, passing bool) string {
	lines := linesOf(e.first.Observation.Text)
	if !b.bare() {
		lines = b.abridged(e, lines, passing)
	}
	if !b.bare() && passing && !e.moved() {
		lines = b.read.withoutRepeats(lines)
	}
	whole := linesOf(e.first.Observation.Text)
	b.read.give(whole)
	if describes(e.first.Observation.Text, e.last().Observation.Scene) {
		b.read.there[e.last().Place] = whole
	}
	for _, t := range e.chores {
		lines = append(lines, b.read.chore(t, e.last().Observation)...)
	}
	return strings.Join(lines, "\n")
}

// abridged leaves out the description of a place that the agent has come back to and, if it is only
// passing, what else lies there as before. The title stands for it, so a reply without one keeps it, as does one in a maze.
func (b *Box) abridged(e exchange, lines []string, passing bool) []string {
	r, o := &b.read, e.last().Observation
	stale := func(line string) bool {
		if o.Effect == sdk.EffectMoved && r.there[e.last().Place] != nil {
			// Words that it showed only before its last showing tell of a change back.
			return !e.toldWhole() && r.shownThere(e.last().Place, line)
		}
		return !e.toldWhole() && r.lines[display.OneLine(line)] == r.call
	}
	described, rest := partDescription(lines, o.Scene)
	read := len(described) > 0 && !slices.ContainsFunc(described, func(line string) bool { return !stale(line) })
	// What a place that looks like another shows may be all that tells which it is.
	short := (read || len(described) == 0) && titleIn(rest, o.Scene) >= 0 && !b.hasTwin(e.last().Place)
	if short {
		lines = rest
	}
	lines = b.placed(e, lines, passing, short)
	for i, line := range lines {
		if stale(line) && o.Field == nil {
			lines[i] = inShort(line)
		}
	}
	return lines
}

// titleIn gives the index of the line that is a scene's title, or -1.
func titleIn(lines []string, scene *sdk.Scene) int {
	title := display.OneLine(scene.GetTitle())
	return slices.IndexFunc(lines, func(line string) bool { return display.OneLine(line) == title })
}

// partDescription parts the lines that describe a scene from the rest. A game that breaks its own
// lines may end a paragraph with a short one.
func partDescription(lines []string, scene *sdk.Scene) (described, rest []string) {
	description, within := display.OneLine(scene.GetDescription()), false
	for _, line := range lines {
		words := display.OneLine(line)
		within = (within || len(words) > shortestProse) && strings.Contains(description, words)
		if within {
			described = append(described, line)
		} else {
			rest = append(rest, line)
		}
	}
	return described, rest
}

// placed gives a reply's title as the map has it, which tells twins apart, and may shorten what follows it.
func (b *Box) placed(e exchange, lines []string, passing, shorten bool) []string {
	scene, name := e.last().Observation.Scene, b.placeName(e.last().Place)
	title := display.OneLine(scene.GetTitle())
	if title == "" || e.last().Observation.Board != nil {
		return lines
	}
	if at := titleIn(lines, scene); at >= 0 {
		if strings.HasPrefix(name, title) {
			lines[at], title = name, name
		}
		if !e.toldWhole() {
			short := b.read.shorten(name+"\n"+title, scene, slices.Clone(lines[at:]), passing)
			if shorten {
				lines = append(lines[:at], short...)
			}
		}
	}
	// After the last reply, the status line has the name.
	if passing && name != "" && name != title && e.moved() {
		lines = append(lines, "["+name+"]")
	}
	return lines
}

const asBefore = " (as before)"

// inShort gives a passage that has been read by its first sentence, if that saves much.
func inShort(line string) string {
	first, rest, _ := strings.Cut(display.OneLine(line), ". ")
	if len(rest) < shortestPassage {
		return line
	}
	return first + "…" + asBefore
}

// tellTurns gives as many of the latest of some replies as fit. word is called for each that is given,
// in order, and the agent counts as having read no other.
func (c *call) tellTurns(replies int, word func(i int) string) {
	b := c.box
	unread := b.read
	for first := 0; first < replies; {
		b.read = unread.clone()
		var texts []string
		size := 0
		for i := first; i < replies; i++ {
			texts = append(texts, word(i))
			size += len(texts[i-first])
		}
		switch {
		case size > longestReply && len(texts) > 1:
			for _, text := range texts[:len(texts)-1] {
				if size > longestReply {
					first, size = first+1, size-len(text)
				}
			}
			continue
		case size > longestReply:
			texts[0] = display.Ends(texts[0], longestReply)
			c.say("All but the ends of the last reply is left out%s.", b.howToReadAll())
		case first > 0:
			c.say("What came before reply %d is left out%s.", first+1, b.howToReadAll())
		}
		for _, text := range texts {
			c.tell(text)
		}
		return
	}
}

// howToReadAll follows word that replies were left out, if the agent has a way to them.
func (b *Box) howToReadAll() string {
	if b.bare() || slices.Contains(b.env.Plan.Without, "search") {
		return ""
	}
	return fmt.Sprintf("; `search` with run %d and its turns gives any in full", b.now.run)
}
