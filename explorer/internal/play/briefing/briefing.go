package briefing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/explorer/internal/knowledge/amend"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	mostListed = 12
	// The longest name or action, and the longest sentence, in bytes.
	longestName     = 48
	longestSentence = 280

	longestSuggestion = 600
)

// LastRun opens the line that has the scorer's word on the run before.
const LastRun = "Last run: "

// Occasion is what a briefing is for. Any of it may be zero.
type Occasion struct {
	Place string
	Pose  *sdk.Pose
	// Lasting opens the text.
	Lasting string
	// Last is the run before.
	Last *store.Run
	// Marks says which lessons are the user's.
	Marks *amend.Marks
	// Shown is what the player has in sight, in which lessons' cues are looked for.
	Shown string
	// Done is a suggestion that the run has carried out.
	Done *sdk.Suggestion
	// Room, unless zero, replaces the usual bytes for written lessons.
	Room int
	// Works says that the player has a task in a workspace, where it doesn't go from place to place.
	Works bool
}

// At is the briefing for an occasion.
func At(state *sdk.State, o Occasion) *sdk.Briefing {
	b := &sdk.Briefing{Place: o.Place, Suggestion: state.Notebook.Suggestion(), Lasting: o.Lasting}
	var text strings.Builder
	text.WriteString(o.Lasting)
	here, lessons := state.Map.Place(o.Place), choose(state, o)
	lessons.tellAims(&text)
	switch {
	case o.Works:
	case o.Pose != nil:
		text.WriteString(OpenGround(state.Map, o.Pose, false))
	case here != nil:
		describe(&text, state.Map, here)
	case o.Lasting == "":
		text.WriteString("Where you are is not on the map yet.\n")
	}
	lessons.tell(&text, state.Map, o.Works)
	if o.Last != nil {
		recall(&text, o.Last)
	}
	if try := toTry(state, o); try != "" {
		whole(&text, "Try: ", display.Line(try, longestSuggestion))
	}
	b.Text = text.String()
	return b
}

// With adds the coach's lines and the loop guard's directive to a briefing, which it leaves as it is.
func With(b *sdk.Briefing, coaching []string, directive string) *sdk.Briefing {
	if len(coaching) == 0 && directive == "" {
		return b
	}
	var text strings.Builder
	text.WriteString(b.Text)
	for _, said := range coaching {
		whole(&text, "The coach says: ", said)
	}
	line(&text, "", directive)
	return &sdk.Briefing{
		Text: text.String(), Place: b.Place, Suggestion: b.Suggestion,
		Coaching: coaching, Directive: directive, Lasting: b.Lasting,
	}
}

// recall passes on what the helpers said of the last run.
func recall(text *strings.Builder, last *store.Run) {
	if last.Assessment != nil && last.Task == "" {
		line(text, LastRun, last.Assessment.Text)
	}
	for _, h := range last.Helpers {
		line(text, "From the "+h.Slot+" helper: ", h.Briefing)
	}
}

// describe says where the player is, and what is known of the ways from there.
func describe(text *strings.Builder, m *sdk.Map, here *sdk.Place) {
	line(text, "You are at: ", strings.TrimSpace(display.Line(here.Name, longestName)+". "+here.Summary))
	ways := map[sdk.EdgeState][]string{}
	near := []string{here.Id}
	for _, e := range m.Edges(here.Id) {
		way := display.Line(sdk.Line(e.Action), longestName)
		if e.State == sdk.Walked {
			way += " to " + display.Line(m.Place(e.To).GetName(), longestName)
			if e.Varies {
				way += " (" + odds(e) + ")"
			} else if e.Reply != "" {
				way += " (sometimes shut)"
			}
			near = append(near, e.To)
		}
		ways[e.State] = append(ways[e.State], way)
	}
	list(text, "Ways walked: ", ways[sdk.Walked])
	list(text, "Ways not yet tried: ", ways[sdk.Seen])
	list(text, "Blocked when last tried: ", ways[sdk.Blocked])
	list(text, "Fatal: ", ways[sdk.Fatal])
	list(text, "Two steps away: ", beyond(m, near))
}

// odds says how far an edge that varies can be relied on.
func odds(e *sdk.Edge) string {
	var all, arrived, died uint32
	for _, r := range e.Results {
		all += r.Count
		switch r.To {
		case e.To:
			arrived += r.Count
		case "":
			died += r.Count
		}
	}
	switch {
	case arrived == 0:
		return "not always"
	case died > 0:
		return fmt.Sprintf("%d of %d tries, and %d fatal", arrived, all, died)
	}
	return fmt.Sprintf("%d of %d tries", arrived, all)
}

// beyond names the places one step past those that are near.
func beyond(m *sdk.Map, near []string) (names []string) {
	near = near[:min(len(near), mostListed)]
	for _, id := range near[1:] {
		for _, e := range m.Edges(id) {
			if e.State == sdk.Walked && len(names) < mostListed && !slices.Contains(near, e.To) {
				near = append(near, e.To)
				names = append(names, display.Line(m.Place(e.To).GetName(), longestName))
			}
		}
	}
	return names
}

func list(text *strings.Builder, lead string, items []string) {
	if len(items) > mostListed {
		items = append(items[:mostListed], fmt.Sprintf("and %d more", len(items)-mostListed))
	}
	if len(items) > 0 {
		text.WriteString(lead + strings.Join(items, "; ") + ".\n")
	}
}

func line(text *strings.Builder, lead, sentence string) {
	if sentence != "" {
		text.WriteString(lead + display.Line(sentence, longestSentence) + "\n")
	}
}

// whole writes words that are never cut.
func whole(text *strings.Builder, lead, words string) {
	text.WriteString(lead + display.OneLine(words) + "\n")
}
