package toolbox

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/explorer/internal/play/briefing"
	"github.com/cairn/cairn/explorer/internal/view/mapview"
	"github.com/cairn/cairn/plugins/sdk"
)

// lightestTold is the least weight of a lesson of the rules' that is told unasked: that of a danger.
// The others guess at causes, and `go` acts on them anyway.
const lightestTold = 0.8

// deedAt is an action's line at a place.
type deedAt struct{ place, line string }

// tellLessons gives those that are needed here, and that the agent hasn't had in this life. Of the
// rules' lessons it leaves out the lightest, and those whose advice this life has carried out.
func (c *call) tellLessons() {
	b, untold := c.box, 0
	var lines []string
	for _, l := range b.run.Needed() {
		own := b.env.Known.Marks().Lessons[l.Id] || l.Author == sdk.AuthorUser || l.Author == sdk.AuthorPlayer
		byRules := l.Author == sdk.AuthorRules && !own
		if b.told[l.Text] || byRules && (l.Weight < lightestTold || b.carriedOut(l)) {
			continue
		}
		b.told[l.Text] = true
		switch {
		case len(lines) >= mostLessonsTold && !own:
			untold++
		case byRules:
			lines = append(lines, briefing.Doubt(l)+withoutPlace(l.Text, b.placeName(b.now.place)))
		default:
			lines = append(lines, briefing.Doubt(l)+l.Text)
		}
	}
	if len(lines) == 1 {
		c.tell("Known here: " + lines[0])
	} else if len(lines) > 1 {
		c.tell("Known here:\n- " + strings.Join(lines, "\n- "))
	}
	if untold > 0 {
		c.say("`notebook` has %d more that bear on this place.", untold)
	}
}

// workedOn reports whether this life has done something at a place to a thing that a refusal there speaks of.
func (b *Box) workedOn(place, refusal string) bool {
	said := wordsOf(refusal)
	for deed := range b.done {
		object := lastWord(try{action: deed.line}.aim().action)
		if b.world().Resolve(deed.place) == b.world().Resolve(place) && object != deed.line && slices.Contains(said, strings.ToLower(object)) {
			return true
		}
	}
	return false
}

// waysFor words the ways of places for the agent. It shortens the refusals that have been quoted.
func (b *Box) waysFor(quoted map[string]bool) mapview.Reader {
	return mapview.Reader{Quoted: quoted, WorkedOn: func(e *sdk.Edge) bool { return b.workedOn(e.From, e.Reply) }}
}

func (b *Box) carriedOut(l *sdk.Lesson) bool {
	actions := l.Advice.GetActions()
	return len(actions) > 0 && !l.Advice.Avoid && b.done[deedAt{l.Place, sdk.Line(actions[len(actions)-1])}]
}

// withoutPlace shortens a sentence for a reader who stands at the place that it names.
func withoutPlace(text, name string) string {
	text = strings.TrimPrefix(text, "At "+name+", ")
	if strings.HasPrefix(text, "Going ") {
		text = strings.Replace(text, " from "+name+" ", " ", 1)
	}
	return text
}
