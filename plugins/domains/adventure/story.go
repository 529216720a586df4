package adventure

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/cairn/cairn/plugins/domains/adventure/internal/prose"
	"github.com/cairn/cairn/plugins/domains/adventure/internal/zmachine"
	"github.com/cairn/cairn/plugins/sdk"
)

// largestStory leaves room for a Blorb's pictures and sounds.
const largestStory = 256 << 20

type storyGame struct {
	story   *zmachine.Story
	machine *zmachine.Machine
	// questions is how many more of the opening's questions the domain will answer.
	questions int
	menu      *openMenu
}

func openStory(path string) (*ground, error) {
	bad := func(format string, args ...any) (*ground, error) {
		return nil, &sdk.SettingError{Key: "story", Problem: path + ": " + fmt.Sprintf(format, args...)}
	}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return bad("there is no such file; check the path")
	case err == nil && info.Size() > largestStory:
		return bad("the file is larger than %d MiB; check that it is the right file", largestStory>>20)
	case err == nil && !info.Mode().IsRegular():
		return bad("this is not a story file; name a .z3, .z4, .z5, .z8 or .zblorb file")
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return bad("%v; check the path and its permissions", errors.Unwrap(err))
	}
	story, err := zmachine.Load(file)
	if err == nil {
		_, _, err = story.Start(0)
	}
	if err != nil {
		return bad("%v; get a fresh copy, or name another story file", err)
	}
	return &ground{
		game:       &storyGame{story: story},
		world:      fmt.Sprintf("story sha256:%x", sha256.Sum256(file)),
		repeatable: true,
		dialect:    prose.Dialect{Setup: []string{"verbose"}, TellsScore: true},
	}, nil
}

func (s *storyGame) start(_ context.Context, seed uint64) (*prose.Page, error) {
	machine, screen, err := s.story.Start(seed)
	s.machine, s.questions = machine, 6
	return s.page("", screen, err, false), nil
}

func (s *storyGame) send(_ context.Context, line string) (*prose.Page, error) {
	s.closeMenu()
	screen, err := s.machine.Send(line)
	return s.page(line, screen, err, false), nil
}

func (s *storyGame) unseen() *sdk.Unseen {
	if s.machine == nil || s.machine.Room() == 0 {
		return nil
	}
	return &sdk.Unseen{Room: strconv.Itoa(s.machine.Room())}
}

func (*storyGame) close() error { return nil }

// keys are pressed in turn at a story that waits for one: to read on, to leave a menu, to answer.
const keys = "    \nq\x1bn1y"

const mostKeys = 6 * len(keys)

var pressReturn = regexp.MustCompile(`(?i)\b(press|hit)\b[^.\n]{0,12}\b(return|enter)\b[^\n]{0,40}$`)

// page presses keys until the story wants a command, or shows a menu to a player who is browsing, and
// gathers all that it showed.
func (s *storyGame) page(typed string, screen zmachine.Screen, err error, browsing bool) *prose.Page {
	s.menu = nil
	p := &prose.Page{Text: screen.Text, Headings: screen.Headings}
	for pressed := 0; err == nil && pauses(screen); pressed++ {
		if browsing && isMenu(screen) {
			s.menu = &openMenu{opener: typed, screen: screen}
			return p
		}
		if pressed == mostKeys {
			if screen.Waiting == zmachine.WaitKey {
				err = errors.New("the story waits for a key, and none that was pressed will do")
			}
			break
		}
		key, last := "", screen.Text
		if screen.Waiting == zmachine.WaitKey {
			key = string(keys[pressed%len(keys)])
		}
		if screen, err = s.machine.Send(key); screen.Text != last && screen.Text != "" {
			p.Text, p.Headings = strings.TrimLeft(p.Text+"\n\n"+screen.Text, "\n"), append(p.Headings, screen.Headings...)
		}
	}
	if p.Title = screen.Title; screen.Scored {
		p.Score, p.ScoreShown = new(int64(screen.Score)), true
	} else {
		p.ScoreMoved = tellsOfPoints(p.Text)
	}
	if err != nil {
		p.Outcome, p.Reason = sdk.Stuck, err.Error()
		return p
	}
	p.Outcome, p.Reason = ending(p.Text, screen.Waiting == zmachine.Ended)
	if p.Outcome == sdk.GoesOn && offersRevival(p.Text, typed) {
		p.Outcome, p.Reason = sdk.Died, "the story offered another life"
	}
	// A story that ends need not draw its status line again, and some have no score there at all.
	if p.Outcome != sdk.GoesOn || p.Score == nil {
		p.Score = cmp.Or(statedScore(p.Text, typed), p.Score)
	}
	if s.questions > 0 {
		if s.questions--; p.Outcome == sdk.GoesOn {
			p.Answer = openingAnswer(lastLine(p.Text))
		}
		if p.Answer == "" {
			s.questions = 0
		}
	}
	return p
}

func pauses(screen zmachine.Screen) bool {
	if screen.Waiting != zmachine.WaitLine {
		return screen.Waiting == zmachine.WaitKey
	}
	tail := screen.Text[max(len(screen.Text)-70, 0):]
	return (strings.Contains(tail, "RETURN") || strings.Contains(tail, "ENTER")) && pressReturn.MatchString(tail)
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

var (
	asksName    = regexp.MustCompile(`(?i)\b(type|enter|what is) your (\w+ )?name\b\W*$`)
	asksYesOrNo = regexp.MustCompile(`(?i)(^|[.!?] +)\W*(would|do|are|have|is|shall|will) [^.?!]*\?(\W*$|.*\by(es)?\b)`)
	offersHelp  = regexp.MustCompile(`(?i)instruction|tutorial|hint|help|restore|saved|colou?r|transcript|intro`)
)

// openingAnswer gets past a question that comes before the game: it declines help, and agrees to the rest.
func openingAnswer(question string) string {
	question = question[max(len(question)-160, 0):]
	switch {
	case asksName.MatchString(question):
		return "Cairn"
	case !strings.Contains(question, "?") || !asksYesOrNo.MatchString(question):
		return ""
	case offersHelp.MatchString(question):
		return "no"
	}
	return "yes"
}
