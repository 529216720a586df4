package store

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/plugins/sdk"
)

// wellUsed makes records of every kind over many commits, so that free pages hold earlier copies.
func wellUsed(t fataler, home string, runs uint32) *Store {
	random := rand.New(rand.NewPCG(1, 2))
	noise := func(words int) (text string) {
		for range words {
			text += fmt.Sprintf("%x ", random.Uint32())
		}
		return text
	}
	for n := uint32(1); n <= runs; n++ {
		// With a writer for each run, its turns have a block of their own.
		w := begin(t, home)
		w.Open(Origin{Domain: "d", Seed: uint64(n)}, Session{Number: 1 + n/10, Runs: int64(n)})
		run, here, state := &Run{Number: n, Helpers: []Help{}}, fmt.Sprint("p", n), sdk.NewState()
		for i := range 6 {
			played := turn(i, noise(20))
			if run.Turns = uint32(i); i == 0 {
				played[0].Turn.Observation.Images = []*sdk.Image{{Data: []byte(here)}, {Data: []byte("in every run")}}
			}
			if w.Journal(run, played); i == 2 {
				must(t, w.Flush())
			}
		}
		w.Call(n, &Call{Prompt: []Message{{Text: noise(200)}}, Answer: here})
		state.Memory.Set(fmt.Sprint("k", n%20), []byte(noise(30)))
		edits := append(state.Unsent(),
			sdk.Put(&sdk.Place{Id: here, Name: noise(10)}),
			sdk.Put(&sdk.Edge{From: "p1", Action: &sdk.Action{Name: here}, To: here}),
			sdk.Put(&sdk.Lesson{Id: here, Text: noise(10), Place: here, Evidence: []*sdk.Citation{{Run: n, Turn: 5}}}))
		if n%7 == 0 {
			edits = append(edits, sdk.Put(&sdk.Merge{Place: fmt.Sprint("p", n-1), Into: here}))
		}
		run.End = "died"
		w.Finish(run, WrapUp{
			Notes: []*sdk.Note{{Text: noise(5)}}, Changes: []Changes{{Owner: "o", Edits: edits}},
			Goals: map[string]uint32{"run": n}, Review: &sdk.Review{Facts: noise(5)}, Verdict: &sdk.Verdict{Marks: map[string]uint32{"m": n}},
		})
		must(t, w.Close())
	}
	return locate(home, "x")
}

// exported gives an export's lines, but for the first and the last.
func exported(s *Store) ([]string, error) {
	var out strings.Builder
	if err := s.Export(&out); err != nil {
		return nil, err
	}
	lines := slices.Collect(strings.Lines(out.String()))
	return lines[1 : len(lines)-1], nil
}

// harm damages a copy of a file in one way, and says how.
func harm(sound []byte, random *rand.Rand) ([]byte, string) {
	data := slices.Clone(sound)
	used := len(bytes.TrimRight(data, "\x00"))
	at := random.IntN(used)
	switch page := at / pageSize * pageSize; random.IntN(7) {
	case 0:
		return data[:at], "cut short"
	case 1:
		clear(data[page : page+pageSize])
		return data, "a page zeroed"
	case 2:
		clear(data[at:min(at+random.IntN(16*pageSize), used)])
		return data, "a stretch zeroed"
	case 3:
		for range 20 {
			data[random.IntN(used)] ^= 1 << random.IntN(8)
		}
		return data, "20 bits flipped"
	case 4:
		data[at] ^= 1 << random.IntN(8)
		return data, "a bit flipped"
	default:
		data[page+random.IntN(96)] ^= 1 << random.IntN(8)
		return data, "a bit flipped in a page's head"
	}
}

// A damaged store reads as it did or says that it is damaged; no session writes to it; and a rescue
// gives a sound one, with nothing invented and no loss unsaid.
func TestDamageIsNamedNeverOverwrittenAndRescued(t *testing.T) {
	home := t.TempDir()
	s := wellUsed(t, home, 30)
	sound, err := os.ReadFile(s.path)
	must(t, err)
	want, err := exported(s)
	must(t, err)
	type tally struct{ tried, harmful, hopeless, lines int }
	tallies := map[string]*tally{}
	rapid.Check(t, func(rt *rapid.T) {
		damaged, how := harm(sound, rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), rapid.Uint64().Draw(rt, "stream"))))
		if tallies[how] == nil {
			tallies[how] = &tally{}
		}
		tally := tallies[how]
		tally.tried++
		must(rt, os.WriteFile(s.path, damaged, 0o600))
		got, readErr := exported(s)
		if readErr == nil && !slices.Equal(got, want) || readErr != nil && (!errors.Is(readErr, ErrDamaged) || !strings.Contains(readErr.Error(), s.path)) {
			rt.Fatalf("%s: it read as %d lines of %d, with %v", how, len(got), len(want), readErr)
		}
		w, err := Begin(home, "x", Hooks{})
		if err == nil {
			// The damage is in room that isn't used.
			w.Journal(&Run{Number: 31}, turn(0, "more"))
			must(rt, errors.Join(readErr, w.Close(), s.viewAll(func(string, record) error { return nil })))
			return
		} else if !errors.Is(err, ErrDamaged) {
			rt.Fatalf("%s: a session got %v", how, err)
		}
		tally.harmful++
		defer os.RemoveAll(locate(home, "y").dir)
		rescued, err := s.Rescue(home, "y")
		if now, _ := os.ReadFile(s.path); !bytes.Equal(now, damaged) {
			rt.Fatalf("%s: the file was changed", how)
		} else if errors.Is(err, ErrDamaged) && len(damaged) < len(sound)/4 {
			tally.hopeless++
			return
		}
		must(rt, err)
		tally.lines += checkRescued(rt, locate(home, "y"), rescued, want)
	})
	for how, n := range tallies {
		t.Logf("%s: %d tried, %d harmful, %d past rescue; %.1f%% of the records rescued", how, n.tried, n.harmful, n.hopeless, 100*float64(n.lines)/float64(max(n.harmful, 1)*len(want)))
	}
}

// checkRescued counts the lines of the export that are as they were.
func checkRescued(rt *rapid.T, s *Store, rescued *Rescued, want []string) (same int) {
	must(rt, s.viewAll(func(string, record) error { return nil }))
	got, err := exported(s)
	must(rt, err)
	for _, line := range got {
		if slices.Contains(want, line) {
			same++
		} else if strings.Contains(line[:30], `","run":`) && !strings.Contains(line, "lost to damage") {
			rt.Fatalf("this was never stored: %s", line)
		}
	}
	if rescued.Damage == nil || len(rescued.Lost)+len(rescued.Doubted) == 0 && !slices.Equal(got, want) {
		rt.Fatalf("%d lines of %d are as they were, and it says %+v", same, len(want), rescued)
	}
	runs, err := s.Runs()
	must(rt, err)
	for _, run := range runs {
		turns, err := s.Turns(run.Number)
		must(rt, err)
		for n := uint32(0); run.Turns > 0 && n <= run.Turns; n++ {
			if int(n) >= len(turns) || turns[n].Turn.Number != n {
				rt.Fatalf("run %d has no turn %d in its place", run.Number, n)
			}
		}
	}
	// Import refuses runs with a gap, and edges that lead to no place.
	var export bytes.Buffer
	must(rt, s.Export(&export))
	_, err = Import(s.dir, &export, func(name string) (string, error) { return name, nil })
	must(rt, err)
	return same
}

func TestARescueSaysWhichRunsLostWhat(t *testing.T) {
	home := t.TempDir()
	s := wellUsed(t, home, 12)
	data, err := os.ReadFile(s.path)
	must(t, err)
	block, err := s.get(logNames[turnLog], number(4))
	must(t, err)
	data = bytes.ReplaceAll(data, block, make([]byte, len(block)))
	must(t, os.WriteFile(s.path, bytes.ReplaceAll(data, []byte(`{"number":9,`), []byte(`{"number":0,`)), 0o600))
	rescued, err := s.Rescue(home, "y")
	must(t, err)
	if want := []string{"the result of run 9", "turns of run 4"}; !slices.Equal(rescued.Lost, want) || rescued.Runs != 12 || rescued.Turns != 11*5 {
		t.Errorf("it says %+v", rescued)
	}
	if _, err := s.Rescue(home, "y"); !errors.Is(err, ErrTaken) {
		t.Errorf("a second rescue under one name gave %v", err)
	}
}

func TestARescueKeepsTheNumberOfALastRunThatIsWhollyLost(t *testing.T) {
	home := t.TempDir()
	s := wellUsed(t, home, 2)
	w := begin(t, home)
	w.Journal(&Run{Number: 3}, turn(0, "soon lost"))
	must(t, w.Close())
	data, err := os.ReadFile(s.path)
	must(t, err)
	block, err := s.get(logNames[turnLog], number(3))
	must(t, err)
	data = bytes.ReplaceAll(data, block, make([]byte, len(block)))
	must(t, os.WriteFile(s.path, bytes.ReplaceAll(data, []byte(`{"number":3,`), []byte(`{"number":0,`)), 0o600))
	_, err = s.Rescue(home, "y")
	must(t, err)
	runs, err := locate(home, "y").Runs()
	must(t, err)
	if len(runs) != 3 || runs[1].LastCitable() != 5 || runs[2].LastCitable() < 1<<30 {
		t.Errorf("it has %d runs, and the last is %+v", len(runs), runs[len(runs)-1])
	}
}

func TestAFileThatIsNoStoreIsLeftAlone(t *testing.T) {
	home := t.TempDir()
	s := wellUsed(t, home, 1)
	for _, data := range [][]byte{{}, []byte("x"), make([]byte, 1<<16), bytes.Repeat([]byte("text"), 5000)} {
		must(t, os.WriteFile(s.path, data, 0o600))
		_, began := Begin(home, "x", Hooks{})
		_, rescued := s.Rescue(home, "y")
		if now, _ := os.ReadFile(s.path); !errors.Is(began, ErrDamaged) || !errors.Is(rescued, ErrDamaged) || !bytes.Equal(now, data) {
			t.Errorf("%d bytes: %v; %v", len(data), began, rescued)
		}
	}
}
