package zmachine

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func bold(text string) code { return slices.Concat(style(2), say(text), style(0)) }

func TestScreens(t *testing.T) {
	status := slices.Concat(split(1), inUpper(say(" Hall    Score: 3")))
	box := slices.Concat(split(7), inUpper(moveTo(4, 30), say("Roses"), moveTo(5, 32), say("-- Anon")))
	long := strings.Repeat("word ", 50) + "end"
	for name, c := range map[string]struct {
		code []code
		want Screen
	}{
		"prompt":             {[]code{say("\n\n  Hello.\n\n> "), readLine}, Screen{Text: "  Hello."}},
		"question":           {[]code{say("Sure? >"), readLine}, Screen{Text: "Sure?"}},
		"brackets":           {[]code{say("<yes or no>"), readLine}, Screen{Text: "<yes or no>"}},
		"no wrap":            {[]code{say(long), readLine}, Screen{Text: long}},
		"erased":             {[]code{say("one"), variableForm(0xed, -1), say("two")}, Screen{Text: "one\ntwo", Waiting: Ended}},
		"bold prompt":        {[]code{say("Hi\n"), bold(">"), readLine}, Screen{Text: "Hi"}},
		"status line":        {[]code{status, say("Hi"), readLine}, Screen{Text: "Hi", Title: "Hall", Score: 3, Scored: true}},
		"main window":        {[]code{say("Hall    Score: 3"), readLine}, Screen{Text: "Hall    Score: 3"}},
		"quote box":          {[]code{box, status, say("Hi"), readLine}, Screen{Text: "Roses\n  -- Anon\n\nHi", Title: "Hall", Score: 3, Scored: true}},
		"quote box, open":    {[]code{status, box, readKey}, Screen{Text: "Roses\n  -- Anon", Title: "Hall", Score: 3, Scored: true, Waiting: WaitKey}},
		"title page or menu": {[]code{split(2), inUpper(say("Help\n> About")), readKey}, Screen{Text: "Help\n> About", Waiting: WaitKey}},
		"headings": {
			[]code{bold("Hall\n"), say("A "), bold("big"), say(" room.\n "), bold("Bed"), say(" "), bold("Room"), say(" (in bed)"), readLine},
			Screen{Text: "Hall\nA big room.\n Bed Room (in bed)", Headings: []string{"Hall", "Bed Room"}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			_, got := start(t, assemble(5, c.code...))
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestAQuoteBoxIsShownOnce(t *testing.T) {
	m, _ := start(t, assemble(5, split(7), inUpper(moveTo(4, 1), say("Roses")), split(1), readLine, say("Next"), readLine))
	if got := send(t, m, "").Text; got != "Next" {
		t.Errorf("got %q", got)
	}
}

func TestAMenuKeepsTheTitleAndStaysVisible(t *testing.T) {
	m, _ := start(t, assemble(5, split(1), inUpper(say("Hall")), readLine, inUpper(say("Hints")), forever(readKey)))
	for range 2 {
		if diff := cmp.Diff(Screen{Text: "Hints", Title: "Hall", Waiting: WaitKey}, send(t, m, "")); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestStatusLines(t *testing.T) {
	for line, want := range map[string]Screen{
		" Hall        Score: 10   Moves: 23":             {Title: "Hall", Score: 10, Scored: true},
		" Hall        Moves: 23   SCORE:-5":              {Title: "Hall", Score: -5, Scored: true},
		" Hall Score: 10 Moves: 23":                      {Title: "Hall", Score: 10, Scored: true},
		" Hall        10/23":                             {Title: "Hall", Score: 10, Scored: true},
		" Hall        Score: 4/50":                       {Title: "Hall", Score: 4, Scored: true},
		" Hall        Points 7":                          {Title: "Hall", Score: 7, Scored: true},
		" Score: 1    Great Hall    Turns: 2":            {Title: "Great Hall", Score: 1, Scored: true},
		" Attic     Turns: 2\n (upstairs)    Score: 6":   {Title: "Attic", Score: 6, Scored: true},
		"     N\n Location: Yard   Score: 2":             {Title: "Yard", Score: 2, Scored: true},
		" 12-B High Street   Monday   5:00   Score:   8": {Title: "12-B High Street", Score: 8, Scored: true},
		"                    Palace Gate":                {Title: "Palace Gate"},
		" 9:00 am     19th Street":                       {Title: "19th Street"},
		" Hall        Time: 9:05 pm":                     {Title: "Hall"},
		" Hall        1/2/1999":                          {Title: "Hall"},
		" Room 101    Moves: 4":                          {Title: "Room 101"},
		" Score Room  Underscore: 4":                     {Title: "Score Room"},
		" Time Machine":                                  {Title: "Time Machine"},
		"":                                               {},
	} {
		_, got := start(t, assemble(5, split(2), inUpper(say(line)), readLine))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q (-want +got):\n%s", line, diff)
		}
	}
}

func TestTheScoreIsFollowedPastTheStatusLine(t *testing.T) {
	const v = 40
	draw := slices.Concat(setVariable(v, 5), split(1), inUpper(say("Hall  Score: "), sayVariable(v)))
	for name, c := range map[string]struct {
		afterDrawing code
		want         int
	}{
		"from the score variable": {nil, 15},
		"from a scratch variable": {setVariable(v, 99), 5},
	} {
		m, first := start(t, assemble(5, draw, c.afterDrawing, readLine, setVariable(v, 15)))
		if last := send(t, m, "win"); first.Score != 5 || last.Score != c.want {
			t.Errorf("%s: got %d then %d, want 5 then %d", name, first.Score, last.Score, c.want)
		}
	}
}

// withHall makes object 1 "hall".
func withHall(file []byte) []byte {
	table := testObjects + 63*2 + 12
	if file[hdrVersion] == 3 {
		table = testObjects + 31*2 + 7
	}
	return patched(patched(file, table, testScratch>>8, testScratch&0xff), testScratch, 2, 0x34, 0xd1, 0xc4, 0xa5)
}

func TestVersion3Status(t *testing.T) {
	file := withHall(assemble(3, setVariable(v3Location, 1), setVariable(v3Score, -2)))
	for flags, want := range map[byte]Screen{
		0:        {Title: "hall", Score: -2, Scored: true, Waiting: Ended},
		timeGame: {Title: "hall", Waiting: Ended},
	} {
		m, got := start(t, patched(file, hdrFlags1, flags))
		if diff := cmp.Diff(want, got); diff != "" || m.Room() != 1 {
			t.Errorf("flags %d: room %d (-want +got):\n%s", flags, m.Room(), diff)
		}
	}
}

func TestRoomIsTheObjectNamedOnTheStatusLine(t *testing.T) {
	m, _ := start(t, withHall(assemble(5, split(1), inUpper(code{0x9a, 1}), readLine, readLine, inUpper(say("Void")), readLine)))
	for turn, want := range []int{1, 1, 0} {
		if got := m.Room(); got != want {
			t.Errorf("turn %d: got room %d, want %d", turn, got, want)
		}
		send(t, m, "")
	}
}
