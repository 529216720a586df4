package zmachine

import (
	"errors"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"
)

func TestBrokenStoriesGiveErrors(t *testing.T) {
	const routine = testCode + 8 // after a call and its padding
	call := slices.Concat(variableForm(0xf9, routine/4), make(code, 4))
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"endless loop":        {assemble(5, forever()), "without asking for input"},
		"endless restarts":    {assemble(5, restart), "without asking for input"},
		"endless copying":     {assemble(5, forever(variableForm(0xfd, testScratch, 0, 100))), "without asking for input"},
		"endless output":      {assemble(5, forever(say(strings.Repeat("x", 99)))), "output seems endless"},
		"bad opcode":          {assemble(5, code{0, 0, 0}), "illegal opcode 0"},
		"opcode too new":      {assemble(3, style(2)), "illegal opcode 241 for a version 3"},
		"version 6 opcode":    {assemble(5, extended(5)), "illegal extended opcode 5"},
		"division by zero":    {assemble(5, variableForm(0xd7, 1, 0), toStack), "divided by zero"},
		"remainder of zero":   {assemble(5, variableForm(0xd8, 1, 0), toStack), "divided by zero"},
		"read out of range":   {assemble(5, variableForm(0xcf, 0xfff0, 0), toStack), "read outside"},
		"write to code":       {assemble(5, storeByte(testCode, 0)), "outside its writable memory"},
		"jump before start":   {assemble(5, jump(-0x1000)), "code outside"},
		"jump past end":       {assemble(5, jump(0x1000)), "code outside"},
		"text out of range":   {assemble(5, code{0x8d, 0xff, 0xff}), "text from outside"},
		"call out of range":   {assemble(5, variableForm(0xf9, 0xffff)), "no routine"},
		"endless pushing":     {assemble(5, forever(variableForm(0xe8, 1))), "stack overflow"},
		"endless recursion":   {assemble(5, call, code{0}, call), "stack overflow"},
		"empty stack":         {assemble(5, sayTop), "stack underflow"},
		"return from main":    {assemble(5, code{0xb0}), "main routine"},
		"throw to nowhere":    {assemble(5, variableForm(0xdc, 1, 9)), "already returned"},
		"streams too deep":    {assemble(5, forever(variableForm(0xf3, 3, testScratch))), "nested more than 16"},
		"property not there":  {assemble(5, variableForm(0xe3, 1, 5, 5)), "object 1 lacks"},
		"siblings in a cycle": {assemble(3, storeByte(testObjects+62+4, 2), storeByte(testObjects+71+5, 2), storeByte(testObjects+71+6, 2), code{0x99, 1}), "without asking for input"},
	} {
		story := load(t, c.file)
		story.budget = 2_000_000
		if _, _, err := story.Start(1); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got error %v, want one with %q", name, err, c.want)
		}
	}
}

func TestAnErrorIsFinal(t *testing.T) {
	m, _ := start(t, assemble(5, readLine, say("so far"), code{0, 0, 0}))
	screen, first := m.Send("go")
	if first == nil || screen.Text != "so far" || screen.Waiting != Ended {
		t.Fatalf("got %+v, %v", screen, first)
	}
	if _, err := m.Send("go"); !errors.Is(err, first) {
		t.Errorf("then got %v, want %v", err, first)
	}
}

func TestSendFailsAfterTheEnd(t *testing.T) {
	m, screen := start(t, assemble(5))
	if _, err := m.Send("look"); screen.Waiting != Ended || err == nil {
		t.Errorf("got %+v, then error %v", screen, err)
	}
}

func TestInstructions(t *testing.T) {
	orSkip := func(opcode byte, text string) code { // says text unless the opcode branches
		return append(code{opcode, 0xc0 | byte(len(say(text))+2)}, say(text)...)
	}
	flags := func(addr, mask int) code {
		return slices.Concat(variableForm(0xd0, addr, 0), toStack, code{0x49, varStack, byte(mask), varStack}, sayTop)
	}
	const patch = testScratch + 2 // the character in say, below
	dynamic := slices.Concat(code{0}, say("a"), code{0xb0})
	callDynamic := variableForm(0xf9, testScratch/4)

	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"save and restore, version 3": {assemble(3, orSkip(0xb5, "unsaved "), orSkip(0xb6, "unrestored")), "unsaved unrestored"},
		"save and restore, version 4": {assemble(4, code{0xb5}, toStack, sayTop, code{0xb6}, toStack, sayTop), "0 0"},
		"save and restore, version 5": {assemble(5, extended(0), toStack, sayTop, extended(1), toStack, sayTop), "0 0"},
		"save a table":                {assemble(5, extended(0, testScratch, 4, testText), toStack, sayTop), "0"},
		"undo":                        {assemble(5, extended(9), toStack, sayTop, extended(10), toStack, sayTop), "-1 0"},
		"undo in the header":          {patched(assemble(5, flags(hdrFlags2, 0x10)), hdrFlags2, 0x10), "0"},
		"timed input":                 {patched(assemble(5, flags(hdrFlags1, 0x80)), hdrFlags1, 0x80), "0"},
		"transcript by stream":        {assemble(5, variableForm(0xf3, 2), flags(hdrFlags2, 1)), "0"},
		"transcript by header":        {assemble(5, storeByte(hdrFlags2, 3), flags(hdrFlags2, 3)), "2"},
		"command files":               {assemble(5, variableForm(0xf3, 4), variableForm(0xf4, 1), say("on")), "on"},
		"screen deselected":           {assemble(5, variableForm(0xf3, -1), say("a"), variableForm(0xf3, 1), say("b")), "b"},
		"fonts":                       {assemble(5, extended(4, 4), toStack, sayTop, extended(4, 3), toStack, sayTop, extended(4, 0), toStack, sayTop), "1 0 4"},
		"control codes":               {assemble(5, say("a\x1b\x07"), extended(11, 0x1b), extended(11, 0xd800), extended(11, 0x20ac)), "a??€"},
		"future opcode":               {assemble(5, extended(200, 1), say("on")), "on"},
		"computed jump":               {assemble(5, variableForm(0xe8, 5), code{0xac, varStack}, say("ab")), "b"},
		"code that changes":           {patched(assemble(5, callDynamic, storeByte(patch+1, 'b'), callDynamic), testScratch, dynamic...), "ab"},
		"object 0": {assemble(5,
			code{0x93, 0}, toStack, sayTop, code{0x11, 0, 5}, toStack, sayTop, code{0x13, 0, 0}, toStack, sayTop,
			code{0x0b, 0, 1}, code{0x0e, 0, 1}, code{0x0e, 1, 0}, code{0x99, 0}, code{0x9a, 0}, variableForm(0xe3, 0, 5, 5)), "0 0 0"},
	} {
		t.Run(name, func(t *testing.T) {
			if _, screen := start(t, c.file); screen.Text != c.want {
				t.Errorf("got %q, want %q", screen.Text, c.want)
			}
		})
	}
}

func TestKeys(t *testing.T) {
	m, screen := start(t, assemble(5, forever(readKey, sayTop)))
	if screen.Waiting != WaitKey {
		t.Fatalf("got %+v", screen)
	}
	for line, want := range map[string]string{"": "13", "Yes": "89", " ": "32", "ä": "155", "\x1b": "27", "\xff": "63"} {
		if got := send(t, m, line).Text; got != want {
			t.Errorf("Send(%q) gave key %s, want %s", line, got, want)
		}
	}
}

func TestLinesAreMadeToFit(t *testing.T) {
	echo := slices.Concat(variableForm(0xd0, testText, 1), toStack, code{0xfe, 0x2f, (testText + 2) >> 8, (testText + 2) & 0xff, varStack})
	m, _ := start(t, assemble(5, forever(readLine, echo)))
	for line, want := range map[string]string{
		"Go\tNORTH\nnow":         "go north now",
		"Über 日\x00\xff":         "über ???",
		strings.Repeat("x", 999): strings.Repeat("x", 20),
	} {
		if got := send(t, m, line).Text; got != want {
			t.Errorf("Send(%q) was read as %q, want %q", line, got, want)
		}
	}
}

func TestTheSeedDecidesEverything(t *testing.T) {
	random := func(n int) code { return slices.Concat(variableForm(0xe7, n), toStack, sayTop) }
	roll := random(30000)
	story := load(t, assemble(5, roll, random(0), roll, random(0), roll, random(-5), roll, random(-5), roll, random(1), readLine, restart))
	play := func(seed uint64) []string {
		m, first, err := story.Start(seed)
		if err != nil {
			t.Error(err)
			return nil
		}
		if again, err := m.Send(""); err != nil || again.Text != first.Text {
			t.Errorf("began with %q, and restarted with %q, %v", first.Text, again.Text, err)
		}
		return strings.Fields(first.Text)
	}

	var plays [4][]string
	var wg sync.WaitGroup
	for i := range plays {
		wg.Go(func() { plays[i] = play(7) })
	}
	wg.Wait()
	got := plays[0]
	for _, other := range plays {
		if !slices.Equal(got, other) {
			t.Fatalf("one seed gave %v and %v", got, other)
		}
	}
	if got[2] == got[4] || got[6] != got[8] || got[9] != "1" {
		t.Errorf("got %v: reseeding with 0 should change the numbers, and with -5 repeat them", got)
	}
	if other := play(8); other[0] == got[0] || other[2] == got[2] {
		t.Errorf("two seeds gave %v and %v", got, other)
	}
}

func FuzzStory(f *testing.F) {
	statusLine := slices.Concat(split(1), inUpper(say("Hall  Score: "), sayVariable(20), code{0x9a, 1}))
	f.Add(assemble(5, forever(statusLine, style(2), say("Hall\n>"), readLine, readKey)), "take lamp, go")
	f.Add(assemble(3, forever(variableForm(0xe4, testText, testText), code{0x0e, 1, 2})), "look")
	f.Add(blorb(chunk("ZCOD", assemble(8, variableForm(0xfd, testCode, testScratch, 9), readKey, restart))), "")
	f.Add(assemble(4, variableForm(0xe0, (testCode+8)/4), toStack, make(code, 3), code{1, 0, 9, 0xb2, 0x94, 0xa5, 0xb0}), "é")
	f.Fuzz(func(t *testing.T, file []byte, line string) {
		story, err := Load(file)
		if err != nil {
			return
		}
		story.budget = 20_000
		m, screen, err := story.Start(1)
		for turn := 0; ; turn++ {
			if bug := runtime.Error(nil); errors.As(err, &bug) {
				t.Fatal(err)
			}
			if !utf8.ValidString(screen.Text) || !utf8.ValidString(screen.Title) {
				t.Fatalf("invalid UTF-8 in %+v", screen)
			}
			for _, heading := range screen.Headings {
				if !strings.Contains(screen.Text, heading) {
					t.Fatalf("heading %q is not in %q", heading, screen.Text)
				}
			}
			if err != nil || turn == 3 {
				return
			}
			m.Room()
			screen, err = m.Send(line)
		}
	})
}
