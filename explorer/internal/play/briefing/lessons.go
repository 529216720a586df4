package briefing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/explorer/internal/knowledge/travel"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/internal/mention"
	"github.com/cairn/cairn/plugins/sdk"
)

// How many of the rules' lessons are told. No others take this room.
const (
	lessonsHere     = 5
	lessonsAnywhere = 4
	// lessonsAlike are told besides, for having cues in the goal.
	lessonsAlike = 3
)

// usualRoom is the bytes for a model's lessons, and as many again for the player's notes. Lessons
// from other worlds have a third as many.
const usualRoom = 12 << 10

// RoomIn is the room that suits a context of so many tokens: when full, it takes about a sixth of a
// small one. For a context that is not known it is zero, which means the usual.
func RoomIn(context int64) int { return int(min(context/4, usualRoom)) }

// lessons are those that a briefing tells, under their headings.
type lessons struct {
	aims, users, rules, models, notes, foreign []*sdk.Lesson
	// untold counts those that might have been told, and didn't fit.
	untold int
}

// choose takes all of the user's lessons that apply, the heaviest of the rules', and of all others
// the most needed.
func choose(state *sdk.State, o Occasion) *lessons {
	chosen, at := &lessons{}, newSpot(state.Map, o)
	if at.place != nil {
		chosen.takeRules(state.Notebook.At(at.place.Id), o, lessonsHere)
	}
	chosen.takeRules(state.Notebook.At(""), o, lessonsAnywhere)
	chosen.takeAlike(state.Notebook.At(""), o.Lasting)
	room := cmp.Or(o.Room, usualRoom)
	forModels, forNotes, forForeign := newShelf(room), newShelf(room), newShelf(room/3)
	for _, l := range at.rank(state.Notebook.Written()) {
		into, from := &chosen.models, forModels
		switch {
		case travel.OfThisSite(l.Lesson) && l.Author == sdk.AuthorRules:
			continue
		case travel.Foreign(l.Lesson):
			into, from = &chosen.foreign, forForeign
		case o.isUsers(l.Lesson):
			if l.need <= general {
				chosen.users = append(chosen.users, l.Lesson)
			}
			continue
		case l.Author == sdk.AuthorPlayer:
			into, from = &chosen.notes, forNotes
		case l.need == always:
			into = &chosen.aims
		}
		if l.Author == sdk.AuthorUser || from.takes(l) {
			*into = append(*into, l.Lesson)
		} else {
			chosen.untold++
		}
	}
	return chosen
}

// takeRules takes the heaviest few of those that rules wrote, and any that the user has since corrected.
func (c *lessons) takeRules(all []*sdk.Lesson, o Occasion, room int) {
	slices.SortStableFunc(all, heavier)
	for _, l := range all {
		switch {
		case l.Author != sdk.AuthorRules || travel.Foreign(l):
		case o.isUsers(l):
			c.users = append(c.users, l)
		case room > 0:
			c.rules = append(c.rules, l)
			room--
		default:
			c.untold++
		}
	}
}

// takeAlike takes, of the rules' lessons that were left, those with the most cues in the goal: what
// earlier work of the same sort has taught.
func (c *lessons) takeAlike(all []*sdk.Lesson, goal string) {
	all = slices.DeleteFunc(all, func(l *sdk.Lesson) bool {
		return len(l.Cues) == 0 || l.Author != sdk.AuthorRules || travel.Foreign(l) || slices.Contains(c.rules, l) || slices.Contains(c.users, l)
	})
	if len(all) == 0 {
		return
	}
	words, shared := mention.Of(goal), map[*sdk.Lesson]int{}
	for _, l := range all {
		for _, cue := range l.Cues {
			if words.Has(mention.Of(cue)) {
				shared[l]++
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *sdk.Lesson) int { return cmp.Or(shared[b]-shared[a], heavier(a, b)) })
	for _, l := range all[:min(len(shared), lessonsAlike)] {
		c.rules = append(c.rules, l)
		c.untold--
	}
}

func heavier(a, b *sdk.Lesson) int { return cmp.Compare(b.Weight, a.Weight) }

func (o Occasion) isUsers(l *sdk.Lesson) bool {
	return l.Author == sdk.AuthorUser || o.Marks != nil && o.Marks.Lessons[l.Id]
}

// shelf is room for lessons, which are told whole or not at all.
type shelf struct {
	bytes int
	kinds map[string]bool
}

func newShelf(bytes int) *shelf { return &shelf{bytes, map[string]bool{}} }

// takes finds room for a lesson. The first goal and the first plan need none.
func (s *shelf) takes(l ranked) bool {
	const lead = 24
	size, first := len(l.Text)+lead, !s.kinds[l.Kind]
	s.kinds[l.Kind] = true
	if size > s.bytes {
		return l.need == always && first
	}
	s.bytes -= size
	return true
}

// tellAims writes the goals, and then the plan.
func (c *lessons) tellAims(text *strings.Builder) {
	for _, l := range c.aims {
		if l.Kind == sdk.KindGoal {
			whole(text, "Goal: ", Doubt(l)+l.Text)
		}
	}
	for _, l := range c.aims {
		if l.Kind == sdk.KindPlan {
			whole(text, "Plan: ", l.Text)
		}
	}
}

// tell writes all but the aims.
func (c *lessons) tell(text *strings.Builder, m *sdk.Map, works bool) {
	if len(c.users)+len(c.rules)+len(c.models) > 0 {
		text.WriteString("Lessons:\n")
	}
	for _, l := range c.users {
		whole(text, "- ", l.Text)
	}
	for _, l := range c.models {
		whole(text, "- ", Doubt(l)+Placed(m, l))
	}
	for _, l := range c.rules {
		line(text, "- ", l.Text)
	}
	if len(c.notes) > 0 {
		text.WriteString("Your notes:\n")
	}
	for _, l := range c.notes {
		// Later runs may have overtaken a note, and only the player can revise it.
		written := ""
		if len(l.Evidence) > 0 {
			written = fmt.Sprintf(" (written in run %d)", l.Evidence[0].Run)
		}
		whole(text, fmt.Sprintf("- %s (%s): ", l.Id, l.Kind), Placed(m, l)+written)
	}
	if len(c.foreign) > 0 && works {
		text.WriteString("From other projects, and not yet borne out in this one:\n")
	} else if len(c.foreign) > 0 {
		text.WriteString("From other worlds of this playbook, whose maps differ. None has been lived here:\n")
	}
	for _, l := range c.foreign {
		whole(text, "- ", l.Text+" ("+Source(l)+")")
	}
	if c.untold > 0 {
		fmt.Fprintf(text, "The notebook has %d more, of less weight here, among all its lessons and notes.\n", c.untold)
	}
}

// Doubt is the words that go before a lesson which no turn of this world bears out, or empty.
func Doubt(l *sdk.Lesson) string {
	switch {
	case travel.Foreign(l):
		return "(from another world) "
	case l.Standing == sdk.Guessed && l.Kind != sdk.KindPlan:
		return "(a guess) "
	}
	return ""
}

// Source says where a lesson from another world was written, and if it is the user's.
func Source(l *sdk.Lesson) string {
	if l.Author == sdk.AuthorUser {
		return "the user's, in " + l.Origin
	}
	return "in " + l.Origin
}

// Placed is a lesson's text, after the name of its place unless it says that itself.
func Placed(m *sdk.Map, l *sdk.Lesson) string {
	if p := m.Place(l.Place); p != nil && !names(l, p) {
		return "At " + display.Line(p.Name, longestName) + ": " + l.Text
	}
	return l.Text
}
