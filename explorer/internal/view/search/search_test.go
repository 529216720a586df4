package search_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/explorer/internal/view/lived"
	"github.com/cairn/cairn/explorer/internal/view/route"
	"github.com/cairn/cairn/explorer/internal/view/search"
	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// journal stores a run whose turns are each "place|action|text".
func journal(w *store.Writer, run *store.Run, first int, turns ...string) {
	for i, turn := range turns {
		parts := strings.Split(turn, "|")
		t := &sdk.Turn{Number: uint32(first + i), Actor: sdk.ByPlayer, Place: parts[0], Action: &sdk.Action{Name: parts[1]}, Observation: &sdk.Observation{Text: parts[2]}}
		w.Journal(run, []*pb.Played{{Turn: t, Unseen: &sdk.Unseen{Room: "secret"}}})
	}
	must(0, w.Flush())
}

func begin(t testing.TB) *store.Writer {
	w := must(store.Begin(t.TempDir(), "x", store.Hooks{}))
	t.Cleanup(func() { must(0, w.Close()) })
	return w
}

func found(x *lived.Index, m *sdk.Map, q search.Query) string {
	var hits []string
	for _, h := range must(search.Find(x, m, q)).Hits {
		hits = append(hits, fmt.Sprintf("%d:%d×%d", h.Run, h.Turn, h.Count))
	}
	return strings.Join(hits, " ")
}

func TestTheClosestHitsComeFirst(t *testing.T) {
	w := begin(t)
	journal(w, &store.Run{Number: 1}, 0, "a||A red key.", "a|read|The key is red.", "a|wait|A tired monkey.", "a|look|One red key.")
	if got := found(lived.New(w.Store), sdk.NewState().Map, search.Query{Words: "red key"}); got != "1:3×1 1:0×1 1:1×1 1:2×1" {
		t.Errorf("got %s", got)
	}
}

func TestFind(t *testing.T) {
	w, state := begin(t), sdk.NewState()
	state.Apply(sdk.Put(&sdk.Place{Id: "a", Name: "Yard"}), sdk.Put(&sdk.Place{Id: "b", Name: "Hall"}), sdk.Put(&sdk.Merge{Place: "old", Into: "b"}))
	journal(w, &store.Run{Number: 1}, 0, "a||You wake.", "a|open door|The DOOR is locked.", "old|east|A hall.\nAn owl hoots.", "old|open door|The DOOR is locked.")
	journal(w, &store.Run{Number: 2}, 0, "a||You wake.", "a|open door|The DOOR is locked.", "a|wait|Time passes.\nAn owl hoots.", "a|read|ÉCLAIR")
	journal(w, &store.Run{Number: 3, Forget: true}, 0, "b||You wake.")
	x := lived.New(w.Store)
	for want, queries := range map[string][]search.Query{
		"2:1×3":       {{Words: "locked Door"}, {Words: "open lock"}, {Pattern: `^the \w+ is (locked|shut)`}, {Words: "open", Pattern: "is"}},
		"2:2×2":       {{Words: "owl"}, {Pattern: "^an owl"}, {Pattern: "o.l|zebra"}, {Pattern: `(zebra)?\bh..ts`}},
		"2:2×1 1:2×1": {{Words: "owl", Full: true}},
		"1:3×1":       {{Words: "locked", Place: "b"}},
		"1:3×2":       {{Words: "locked", Run: 1}},
		"1:2×1":       {{Pattern: `hall\.\nan`}, {Words: "owl", Full: true, Skip: 1}, {Run: 1, Turns: "2"}},
		"2:3×1":       {{Words: "éclair"}, {Pattern: "éclair"}},
		"1:1×1 1:2×1": {{Run: 1, Turns: "1-2"}, {Run: 1, Turns: "1-", Limit: 2}},
		"":            {{Words: "locked owl"}, {Words: "secret"}, {Pattern: "s.cret"}, {Words: "wake", Place: "b"}},
	} {
		for _, q := range queries {
			if got := found(x, state.Map, q); got != want {
				t.Errorf("%+v: got %q, want %q", q, got, want)
			}
		}
	}
	want := "2:2 > wait [Yard; also Hall] ×2\n  An owl hoots. …\n"
	if got := must(search.Find(x, state.Map, search.Query{Words: "owl"})).Text(); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, q := range []search.Query{{}, {Pattern: "("}, {Run: 4}, {Turns: "1"}, {Run: 1, Turns: "3-2"}, {Run: 1, Turns: "9"}, {Words: "a", Skip: -1}} {
		if _, err := search.Find(x, state.Map, q); !errors.Is(err, search.ErrQuery) {
			t.Errorf("%+v: got %v, want a bad query", q, err)
		}
	}
	journal(w, &store.Run{Number: 3, Forget: true}, 1, "b|open door|The DOOR is locked.")
	if got := found(x, state.Map, search.Query{Words: "locked"}); got != "3:1×4" {
		t.Errorf("after one more turn: got %q", got)
	}
}

func TestASavedIndexIsUsedOnlyForItsOwnJournal(t *testing.T) {
	const long = 50_000
	w, other, m := begin(t), begin(t), sdk.NewState().Map
	turns := make([]string, long)
	for i := range turns {
		turns[i] = fmt.Sprint("a|wait|Bell ", i%7)
	}
	journal(w, &store.Run{Number: 1}, 0, turns...)
	journal(other, &store.Run{Number: 1}, 0, "a|wait|Bell 5")
	check := func(when string, s *store.Store, want string) {
		if got := found(lived.New(s), m, search.Query{Words: "bell 5"}); got != want {
			t.Errorf("%s: got %q, want %q", when, got, want)
		}
	}
	check("at first", w.Store, "1:49999×7143")
	file := filepath.Join(w.Dir(), "turns.index")
	saved := must(os.ReadFile(file))
	journal(w, &store.Run{Number: 2}, 0, "a|wait|Bell 5")
	check("from the file", w.Store, "2:0×7144")
	if string(must(os.ReadFile(file))) != string(saved) {
		t.Error("the whole journal was read again")
	}
	must(0, os.WriteFile(filepath.Join(other.Dir(), "turns.index"), saved, 0o600))
	check("with another journal's", other.Store, "1:0×1")
	must(0, os.WriteFile(file, saved[:len(saved)/2], 0o600))
	check("with one that is cut short", w.Store, "2:0×7144")
}

// BenchmarkMillion searches a million turns: those of the records in the folder that CAIRN_RECORDS
// names, over and over. Every tenth text is made one of a kind, as no copy of real play would be.
func BenchmarkMillion(b *testing.B) {
	dir := os.Getenv("CAIRN_RECORDS")
	if dir == "" {
		b.Skip("set CAIRN_RECORDS to a folder such as ~/.cairn/records/zork1")
	}
	source, w := must(store.Open(filepath.Dir(filepath.Dir(dir)), filepath.Base(dir))), begin(b)
	var runs [][]*pb.Played
	for _, run := range must(source.Runs()) {
		runs = append(runs, must(source.Turns(run.Number)))
	}
	for n, turns := uint32(1), 0; turns < 1_000_000; n++ {
		played := runs[int(n)%len(runs)]
		for i := 0; i < len(played); i += 10 {
			text, _, _ := strings.Cut(played[i].Turn.Observation.Text, "\n#")
			played[i].Turn.Observation.Text = fmt.Sprint(text, "\n#", turns+i)
		}
		w.Journal(&store.Run{Number: n}, played)
		turns += len(played)
	}
	must(0, w.Flush())
	m, held := must(source.State()).Map, lived.New(w.Store)
	words, pattern := search.Query{Words: "open door", Limit: 10}, search.Query{Pattern: `(lamp|lantern) is \w+`, Limit: 10}
	measure(b, "first", func() {
		must(0, os.RemoveAll(filepath.Join(w.Dir(), "turns.index")))
		must(search.Find(lived.New(w.Store), m, words))
	})
	measure(b, "new-process", func() { must(search.Find(lived.New(w.Store), m, words)) })
	must(0, held.Update())
	measure(b, "words", func() { must(search.Find(held, m, words)) })
	measure(b, "commonest-word", func() { must(search.Find(held, m, search.Query{Words: "the", Limit: 10})) })
	measure(b, "pattern", func() { must(search.Find(held, m, pattern)) })
	measure(b, "route", func() {
		must(route.New(lived.New(w.Store)).Between(m, m.Spawn(), m.Places()[m.Len()/2]))
	})
}

// measure reports processor time, which other work on the machine changes less than the clock's.
func measure(b *testing.B, name string, work func()) {
	used := func() float64 {
		var usage syscall.Rusage
		must(0, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e6
	}
	b.Run(name, func(b *testing.B) {
		before := used()
		for b.Loop() {
			work()
		}
		b.ReportMetric((used()-before)/float64(b.N), "cpu-ms/op")
	})
}

func TestASearchThatVeryManyTurnsMatchStopsEarlyAndPagesOn(t *testing.T) {
	w, m := begin(t), sdk.NewState().Map
	turns := make([]string, 25_000)
	for i := range turns {
		turns[i] = fmt.Sprint("a|wait|Bell ", i, "\nAn owl hoots.")
	}
	journal(w, &store.Run{Number: 1}, 0, turns...)
	x := lived.New(w.Store)
	for q, want := range map[search.Query]string{
		{Words: "bell", Limit: 2}:               "24999 of 20000, partial true",
		{Words: "bell", Limit: 2, Skip: 22_000}: "2999 of 22003, partial true",
		{Words: "bell", Limit: 2, Skip: 24_999}: "0 of 25000, partial false",
		{Words: "bell"}:                         "24999 of 25000, partial false",
		{Words: "owl", Limit: 2}:                "24999 of 25000, partial false",
	} {
		r := must(search.Find(x, m, q))
		if got := fmt.Sprintf("%d of %d, partial %t", r.Hits[0].Turn, r.Turns, r.Partial); got != want {
			t.Errorf("%+v: got %s, want %s", q, got, want)
		}
	}
}

func TestShortSessionsLeaveAnIndexOnceTheyAddUp(t *testing.T) {
	w := begin(t)
	home, file := filepath.Dir(filepath.Dir(w.Dir())), filepath.Join(w.Dir(), "turns.index")
	var sizes []int
	for run := range uint32(3) {
		stop := lived.Keep(home, "x")
		journal(w, &store.Run{Number: run + 1}, 0, slices.Repeat([]string{"a|wait|Bell"}, 26_000)...)
		stop()
		saved, _ := os.ReadFile(file)
		sizes = append(sizes, len(saved))
	}
	if sizes[0] != 0 || sizes[1] == 0 || sizes[2] != sizes[1] {
		t.Errorf("the index had %v bytes, and should be saved by the second session only", sizes)
	}
}

func TestAnIndexThatIsAddedToReadsAsOne(t *testing.T) {
	w, m := begin(t), sdk.NewState().Map
	home, file := filepath.Dir(filepath.Dir(w.Dir())), filepath.Join(w.Dir(), "turns.index")
	journal(w, &store.Run{Number: 1}, 0, slices.Repeat([]string{"a|wait|Bell", "a|listen|Owl"}, 25_000)...)
	lived.Prepare(home, "x")
	first := must(os.ReadFile(file))
	journal(w, &store.Run{Number: 1}, 50_000, "b|dig|Mole")
	journal(w, &store.Run{Number: 2}, 0, slices.Repeat([]string{"b|wait|Gong", "a|listen|Owl"}, 25_000)...)
	lived.Prepare(home, "x")
	both := must(os.ReadFile(file))
	if len(both) <= len(first) || !bytes.HasPrefix(both, first) {
		t.Fatalf("an index of %d bytes became one of %d, which doesn't begin with it", len(first), len(both))
	}
	for _, index := range [][]byte{both, both[:len(both)-1]} {
		must(0, os.WriteFile(file, index, 0o600))
		x := lived.New(w.Store)
		for words, want := range map[string]string{"bell": "1:49998×25000", "mole": "1:50000×1", "gong": "2:49998×25000", "owl": "2:49999×50000"} {
			if got := found(x, m, search.Query{Words: words}); got != want {
				t.Errorf("%s: got %q, want %q", words, got, want)
			}
		}
		if whole := len(index) == len(both); bytes.Equal(must(os.ReadFile(file)), index) != whole {
			t.Errorf("the index should be saved again only if its last part is cut short; whole: %t", whole)
		}
	}
}
