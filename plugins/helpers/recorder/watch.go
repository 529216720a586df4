package recorder

import (
	"fmt"
	"strings"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/internal/prompt"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// mostOfAKind bounds a run's notes, and keeps one kind from crowding out another.
	mostOfAKind = 32
	// longSpell is how many actions in a row must have no effect to be worth a note.
	longSpell = 15
)

// watch follows one run's cues.
type watch struct {
	before *sdk.Observation
	score  prompt.Score
	scenes map[look]bool
	noted  map[string]int
	// idle counts the actions since one had an effect; the first of them was turn idleFrom.
	idle     int
	idleFrom uint32
}

type look struct{ title, description string }

func newWatch() *watch { return &watch{scenes: map[look]bool{}, noted: map[string]int{}} }

// follow gives the notes on some more turns: at most one of a kind for each.
func (w *watch) follow(turns []*sdk.Turn, carriedOn bool) []*sdk.Note {
	var notes []*sdk.Note
	for first, last := range sdk.Groups(turns) {
		note := func(kind, text string) {
			if text == "" || w.noted[kind] == mostOfAKind {
				return
			}
			if w.noted[kind]++; w.noted[kind] == mostOfAKind {
				text += " (This run gets no more notes of this kind.)"
			}
			notes = append(notes, &sdk.Note{Turn: first.Number, ElapsedMs: first.ElapsedMs, Kind: kind, Text: text})
		}
		after := last.Observation
		points := w.score.Change(after)
		if len(first.Coaching) > 0 {
			note("coaching", "The coach said: "+display.Line(strings.Join(first.Coaching, " / "), 300))
		}
		fresh := w.firstSight(after.GetScene())
		switch {
		case first.Number == 0 && carriedOn:
			note("start", "Carried on"+at(after.GetScene())+".")
		case first.Number == 0:
			note("start", "Began"+at(after.GetScene())+".")
		case w.before == nil:
		case after.GetOutcome() == sdk.Died:
			// What a death shows is not the ground, but points won with it count.
			note("score", scoreText(first.Action, w.before, after, max(points, 0)))
		default:
			if fresh {
				note("scene", fmt.Sprintf("Came to %s by %s.", name(after.Scene), quote(first.Action)))
			}
			note("score", scoreText(first.Action, w.before, after, points))
			note("carried", carriedText(first.Action, w.before, after))
			note("dark", darkText(first.Action, w.before, after))
			note("idle", w.idleText(first.Number, after))
		}
		w.before = after
	}
	return notes
}

// firstSight reports whether a lit scene is new to this run. One shown by its title alone is new
// only if the title is.
func (w *watch) firstSight(s *sdk.Scene) bool {
	l := look{s.GetTitle(), s.GetDescription()}
	if l == (look{}) || s.GetDark() || w.scenes[l] || w.noted["scene"] == mostOfAKind {
		return false
	}
	w.scenes[l], w.scenes[look{title: l.title}] = true, true
	return true
}

func (w *watch) idleText(turn uint32, o *sdk.Observation) string {
	if o.GetEffect() != sdk.EffectNone && o.GetEffect() != sdk.EffectShown {
		w.idle = 0
		return ""
	}
	if w.idle++; w.idle == 1 {
		w.idleFrom = turn
	}
	if w.idle != longSpell {
		return ""
	}
	return fmt.Sprintf("Nothing has changed%s for %d actions, from turn %d on.", at(o.GetScene()), longSpell, w.idleFrom)
}

func scoreText(a *sdk.Action, before, after *sdk.Observation, change int64) string {
	if change == 0 {
		return ""
	}
	return fmt.Sprintf("Score %+d, to %d, after %s%s.", change, after.GetScore(), quote(a), at(before.GetScene()))
}

func carriedText(a *sdk.Action, before, after *sdk.Observation) string {
	got, gone := prompt.Handled(before, after)
	gained, lost := listed(got), listed(gone)
	switch {
	case gained != "" && lost != "":
		return fmt.Sprintf("Has %s in place of %s after %s.", gained, lost, quote(a))
	case gained != "":
		return fmt.Sprintf("Has %s after %s.", gained, quote(a))
	case lost != "":
		return fmt.Sprintf("No longer has %s after %s.", lost, quote(a))
	}
	return ""
}

func darkText(a *sdk.Action, before, after *sdk.Observation) string {
	switch was, is := before.GetScene().GetDark(), after.GetScene().GetDark(); {
	case is && !was:
		return fmt.Sprintf("In the dark after %s%s.", quote(a), at(before.GetScene()))
	case was && !is && after.GetScene() != nil:
		return fmt.Sprintf("Out of the dark after %s.", quote(a))
	}
	return ""
}

func listed(things []string) string {
	return display.Line(strings.Join(things, ", "), 160)
}

func name(s *sdk.Scene) string {
	if s.GetTitle() != "" {
		return display.Line(s.Title, 80)
	}
	return "“" + display.Line(s.GetDescription(), 80) + "”"
}

func at(s *sdk.Scene) string {
	switch {
	case s.GetDark():
		return " in the dark"
	case s.GetTitle() == "" && s.GetDescription() == "":
		return ""
	}
	return " at " + name(s)
}

func quote(a *sdk.Action) string { return "'" + display.Line(sdk.Line(a), 80) + "'" }
