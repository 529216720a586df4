package toolbox

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/explorer/internal/config/ledger"
	"github.com/cairn/cairn/explorer/internal/knowledge"
	"github.com/cairn/cairn/explorer/internal/knowledge/amend"
	"github.com/cairn/cairn/explorer/internal/knowledge/travel"
	"github.com/cairn/cairn/explorer/internal/play/briefing"
	"github.com/cairn/cairn/explorer/internal/view"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

const (
	// mostLessons is how many of the helpers' the notebook gives unless it is asked for all.
	mostLessons = 30
	longestNote = 2000
	mostCues    = 8
)

var noteKinds = []string{sdk.KindFact, sdk.KindClue, sdk.KindPlan, sdk.KindGuess, sdk.KindGoal, sdk.KindProcedure, sdk.KindStrategy}

type notebookInput struct {
	Words string `json:"words,omitempty" jsonschema:"Only lessons that have all these words"`
	Place string `json:"place,omitempty" jsonschema:"Only the lessons of this place"`
	All   bool   `json:"all,omitempty" jsonschema:"Every lesson, and not only the weightiest"`
}

type notebookReply struct {
	Lessons []view.Lesson `json:"lessons"`
	Try     string        `json:"try"`
}

func notebook(c *call, in notebookInput) (*notebookReply, error) {
	b, state := c.box, c.box.env.Known.State
	lessons := slices.DeleteFunc(view.ByWeight(state, false), func(l *sdk.Lesson) bool {
		text := strings.ToLower(l.Text)
		return slices.ContainsFunc(strings.Fields(strings.ToLower(in.Words)), func(word string) bool { return !strings.Contains(text, word) })
	})
	if in.Place != "" {
		place, err := b.findPlace(in.Place)
		if err != nil {
			return nil, err
		}
		lessons = slices.DeleteFunc(lessons, func(l *sdk.Lesson) bool { return l.Place != place.Id })
	}
	reply := &notebookReply{Lessons: []view.Lesson{}, Try: state.Notebook.Suggestion().GetText()}
	helpers := 0
	for _, l := range lessons {
		shown := view.LessonOf(l, *b.env.Known.Marks())
		reply.Lessons = append(reply.Lessons, shown)
		switch {
		case travel.Foreign(l):
			c.say("- %s, from elsewhere and not borne out here (%s): %s", l.Id, briefing.Source(l), l.Text)
		case shown.User:
			c.say("- The user says%s: %s", b.at(l.Place), l.Text)
		case l.Author == sdk.AuthorPlayer:
			c.say("- Your %s %s%s: %s", l.Kind, l.Id, b.at(l.Place), l.Text)
		case helpers < mostLessons || in.All:
			c.say("- %s%s%s", briefing.Doubt(l), briefing.Placed(state.Map, l), citing(l))
			fallthrough
		default:
			helpers++
		}
	}
	if len(lessons) == 0 {
		c.tell("The notebook has no such lessons; `note` writes one.")
	} else if helpers > mostLessons && !in.All {
		c.say("%d more are of less weight; ask with `all`, or by words or place.", helpers-mostLessons)
	}
	return reply, nil
}

// citing names the first moment that shows a lesson.
func citing(l *sdk.Lesson) string {
	if len(l.Evidence) == 0 {
		return ""
	}
	return fmt.Sprintf(" (%s)", moment{run: l.Evidence[0].Run, turn: l.Evidence[0].Turn})
}

type noteInput struct {
	Text       string   `json:"text,omitempty" jsonschema:"Words that will make sense with no other context"`
	Kind       string   `json:"kind,omitempty" jsonschema:"fact (the default), goal, plan, clue, procedure, strategy or guess"`
	Place      string   `json:"place,omitempty" jsonschema:"Remind me at this place"`
	Cues       []string `json:"cues,omitempty" jsonschema:"Remind me when one of these words is shown"`
	EveryWorld bool     `json:"every_world,omitempty" jsonschema:"It holds on this game's other maps too"`
	ID         string   `json:"id,omitempty" jsonschema:"The note to revise or retire, such as n3"`
	Retire     bool     `json:"retire,omitempty" jsonschema:"Stop telling it"`
}

func note(c *call, in noteInput) (*view.Lesson, error) {
	b, known := c.box, c.box.env.Known
	l, err := b.noteToWrite(in)
	if err != nil {
		return nil, err
	}
	author := known.Replica(knowledge.Author{Kind: pb.Kind_KIND_PLAYER, Slot: ledger.Player, Plugin: Name})
	changes, refused := author.Submit([]*sdk.Edit{sdk.Put(l)})
	b.env.Store.Edit(changes)
	if err := errors.Join(append(refused, b.env.Store.Flush())...); err != nil {
		return nil, err
	}
	// A note that is for a place or a cue is told again there.
	b.told[l.Text] = len(l.Cues) == 0 && (l.Place == "" || l.Place == b.now.place)
	if in.Retire {
		c.say("Retired %s.", l.Id)
	} else {
		c.say("Noted as %s.", l.Id)
	}
	return new(view.LessonOf(l, *known.Marks())), nil
}

// noteToWrite is a new note, or a changed copy of an old one.
func (b *Box) noteToWrite(in noteInput) (*sdk.Lesson, error) {
	book, text := b.env.Known.State.Notebook, display.OneLine(in.Text)
	l := &sdk.Lesson{Id: nextNoteID(book), Author: sdk.AuthorPlayer, Kind: noteKinds[0], Weight: 1}
	switch old := book.Lesson(in.ID); {
	case b.env.Known.Marks().Lessons[in.ID] || old.GetAuthor() == sdk.AuthorUser:
		return nil, fmt.Errorf("the user has written or corrected %s, so it stays as it is; write a new note", in.ID)
	case old.GetOrigin() != "" && in.Retire:
		l = proto.CloneOf(old)
		l.Standing = sdk.Retired
		return l, nil
	case old.GetOrigin() != "":
		return nil, fmt.Errorf("%s was written in %s; retire it if it is false here, and write a new note", in.ID, old.Origin)
	case in.ID != "" && old.GetAuthor() != sdk.AuthorPlayer:
		return nil, fmt.Errorf("you have no note %.40q; `notebook` lists yours with their ids", in.ID)
	case in.ID != "":
		l = proto.CloneOf(old)
	case in.Retire:
		return nil, errors.New("give the id of the note to retire; `notebook` lists them")
	case text == "":
		return nil, errors.New("give the note's text")
	}
	if len(text) > longestNote {
		return nil, fmt.Errorf("the text has %d bytes, and the most is %d; make several notes of it", len(text), longestNote)
	}
	l.Text, l.Kind, l.Standing = cmp.Or(text, l.Text), cmp.Or(strings.ToLower(in.Kind), l.Kind), sdk.LivedOnce
	if !slices.Contains(noteKinds, l.Kind) {
		return nil, fmt.Errorf("%.40q is no kind of note; give one of %s", in.Kind, strings.Join(noteKinds, ", "))
	}
	if len(in.Cues) > mostCues {
		return nil, fmt.Errorf("there are %d cues, and the most is %d", len(in.Cues), mostCues)
	} else if in.Cues != nil {
		l.Cues = in.Cues
	}
	if in.Place != "" {
		place, err := b.findPlace(in.Place)
		if err != nil {
			return nil, err
		}
		l.Place, l.Reach = place.Id, sdk.ThisWorld
	}
	if b.now.run > 0 {
		l.Evidence = []*sdk.Citation{{Run: b.now.run, Turn: b.now.turn}}
	}
	if in.EveryWorld {
		l.Reach = sdk.EveryWorld
	}
	if in.Retire {
		l.Standing = sdk.Retired
		return l, nil
	}
	if l.Kind == sdk.KindGuess {
		l.Standing = sdk.Guessed
	}
	if in.EveryWorld && (l.Kind == sdk.KindGuess || l.Kind == sdk.KindPlan) {
		return nil, fmt.Errorf("a %s stays in its own world; leave out every_world, or give another kind", l.Kind)
	}
	return l, amend.CheckReach(b.world(), l)
}

func nextNoteID(book *sdk.Notebook) string {
	n := 1
	for book.Lesson(fmt.Sprint("n", n)) != nil {
		n++
	}
	return fmt.Sprint("n", n)
}
