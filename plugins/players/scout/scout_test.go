package scout_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cairn/cairn/plugins/sdk"
)

// row has little to try in its first three rooms, and much in the last.
func row(t *testing.T) *world {
	return newWorld(t, passages("a", "b", "c", "d"), duds("a", 3, 0.3), duds("b", 3, 0.3), duds("c", 3, 0.3), duds("d", 400, 0.45))
}

// vault has points behind a door with a far key, and more down a chute with no way back.
func vault(t *testing.T) *world {
	return newWorld(t, passages("a", "b", "c"), duds("a", 10, 0.3), duds("b", 10, 0.3), duds("vault", 10, 0.3), duds("pit", 10, 0.3), []rule{
		{in: "c", do: "take key", gets: "key", rank: 0.2},
		{in: "a", do: "unlock", needs: "key"},
		{in: "a", do: "door", needs: "unlock", to: "vault"},
		{in: "vault", do: "leave", to: "a"},
		{in: "vault", do: "take gold", gets: "gold", points: 10, rank: 0.1},
		{in: "b", do: "chute", to: "pit", rank: 0.9},
		{in: "pit", do: "take gem", gets: "gem", points: 5},
	})
}

func action(name string) *sdk.Action { return &sdk.Action{Name: name} }

func TestReturnsByAWalkedRoute(t *testing.T) {
	for _, repeatable := range []bool{true, false} {
		w := row(t)
		w.ground.Repeatable = repeatable
		w.play(150, 30)
		straight := 0
		for range 20 {
			// The whole way takes one call, and the run's end another.
			if calls := w.calls; slices.Equal(w.run(3), []string{"a: on", "b: on", "c: on"}) && w.calls == calls+2 {
				straight++
			}
		}
		if straight < 12 {
			t.Errorf("repeatable %v: %d lives of 20 went straight to where there is most to try", repeatable, straight)
		}
	}
}

func TestTriesWhatItHasNotBeforeWhatItHas(t *testing.T) {
	lived, _ := row(t).play(300, 50)
	for _, r := range duds("d", 400, 0) {
		if n := count(lived, "d: "+r.do); n > 1 {
			t.Fatalf("%q was tried %d times, with others untried", r.do, n)
		}
	}
}

func TestRedoesAKeyDeed(t *testing.T) {
	w := newWorld(t, []rule{{in: "a", do: "pull", rank: 0.2}, {in: "a", do: "gate", needs: "pull", to: "b"}}, duds("a", 5, 0.3), duds("b", 400, 0.6))
	w.ground.Repeatable = false
	w.play(100, 25)
	for range 4 {
		if lived := w.run(4); w.room != "b" {
			t.Errorf("it did not get through the gate: %q", lived)
		}
	}
}

func TestWinsInOneLifeWhatItFoundInSeveral(t *testing.T) {
	for seed := range uint64(10) {
		w := vault(t)
		w.seed, w.ground.Repeatable = seed, seed%2 == 0
		if _, best := w.play(1500, 200); best != 15 {
			t.Errorf("seed %d: the best score is %d", seed, best)
		}
	}
}

func TestShunsWhatKilledIt(t *testing.T) {
	w := newWorld(t, []rule{{in: "a", do: "leap", kills: true, rank: 0.9}}, duds("a", 200, 0.3))
	if lived, _ := w.play(150, 50); count(lived, "a: leap") != 1 {
		t.Errorf("it leapt %d times", count(lived, "a: leap"))
	}
}

func TestObeysAVetoUntilItIsRetired(t *testing.T) {
	w := row(t)
	w.play(150, 30)
	veto := func(standing sdk.Standing) int {
		w.state.Apply(sdk.Put(&sdk.Lesson{Id: "1", Place: "b", Standing: standing, Advice: &sdk.Advice{Avoid: true, Actions: []*sdk.Action{action("on")}}}))
		lived, _ := w.play(200, 30)
		return count(lived, "b: on")
	}
	if n := veto(sdk.Confirmed); n != 0 {
		t.Errorf("it went on from b %d times against the notebook", n)
	}
	if veto(sdk.Retired) == 0 {
		t.Error("a retired lesson still binds it")
	}
}

// The action in each case is never offered, so only the word given can lead to it.
func TestDoesAsItIsTold(t *testing.T) {
	for name, tell := range map[string]func(*world){
		"advice": func(w *world) {
			w.state.Apply(sdk.Put(&sdk.Lesson{Id: "1", Place: "c", Advice: &sdk.Advice{Actions: []*sdk.Action{action("chant")}}}))
		},
		"suggestion": func(w *world) { w.state.Apply(sdk.Put(&sdk.Suggestion{Place: "c", Action: action("chant")})) },
		"coach":      func(w *world) { w.coaching = []string{"Go to C", "chant"} },
	} {
		w := row(t)
		w.play(150, 30)
		tell(w)
		if lived := w.run(30); count(lived, "c: chant") != 1 {
			t.Errorf("%s: %q", name, lived)
		}
	}
}

func TestPlaysByTheMap(t *testing.T) {
	w := row(t)
	w.ground.Repeatable = false
	w.play(150, 30)
	before, _ := w.play(100, 10)
	// The short cut is false, so the scout has to find the long way all the same.
	w.chart("a", "ladder", "d")
	after, _ := w.play(100, 10)
	if count(before, "a: ladder") > 0 || count(after, "a: ladder") == 0 || count(after, "c: on") == 0 {
		t.Errorf("with a short cut on the map: %q", after)
	}
}

func TestSurvivesARestart(t *testing.T) {
	stayed, restarted, forgot := vault(t), vault(t), vault(t)
	for _, w := range []*world{stayed, restarted, forgot} {
		w.play(1500, 200)
	}
	restarted.restart(restarted.state)
	forgot.restart(sdk.NewState())
	wins := func(w *world) (n int) {
		for range 20 {
			if w.run(12); w.score == 15 {
				n++
			}
		}
		return n
	}
	if a, b, c := wins(stayed), wins(restarted), wins(forgot); b == 0 || b < a/2 || c >= b {
		t.Errorf("short lives that won: %d with no restart, %d after one, %d with no memory", a, b, c)
	}
}

func TestSurvivesADamagedMemory(t *testing.T) {
	w := vault(t)
	w.play(500, 100)
	for key, value := range w.state.Memory.Under("") {
		w.state.Memory.Set(key, value[:len(value)/2])
	}
	w.restart(w.state)
	if _, best := w.play(1500, 200); best != 15 {
		t.Errorf("the best score is %d", best)
	}
}

func TestASeedDecidesThePlay(t *testing.T) {
	play := func(seed uint64) []string {
		w := vault(t)
		w.seed = seed
		lived, _ := w.play(2000, 200)
		return lived
	}
	if diff := cmp.Diff(play(1), play(1)); diff != "" {
		t.Error(diff)
	}
	if slices.Equal(play(1), play(2)) {
		t.Error("two seeds play alike")
	}
}

func TestExploresABareGround(t *testing.T) {
	var rooms []string
	for i := range 20 {
		rooms = append(rooms, fmt.Sprint("room ", i))
	}
	w := newWorld(t, passages(rooms...), duds(rooms[0], 2, 0))
	w.listActions()
	if w.play(400, 100); w.state.Map.Len() != len(rooms) {
		t.Errorf("it found %d rooms of %d", w.state.Map.Len(), len(rooms))
	}
}

func TestMemoryStopsGrowing(t *testing.T) {
	w := vault(t)
	size := func() (bytes int) {
		w.play(20_000, 200)
		for key, value := range w.state.Memory.Under("") {
			bytes += len(key) + len(value)
		}
		return bytes
	}
	if first, second := size(), size(); second > first*5/4 {
		t.Errorf("twice the turns took the memory from %d bytes to %d", first, second)
	}
}

func TestSaysThatItRestartsByChoice(t *testing.T) {
	w := vault(t)
	w.play(1000, 500)
	if w.endings[sdk.Restarted] == 0 || w.endings[sdk.Stuck] > 0 {
		t.Errorf("its endings were %v", w.endings)
	}
}

func TestARankIsNoSignal(t *testing.T) {
	for _, urgent := range []bool{false, true} {
		w := newWorld(t, passages("a", "b"), duds("b", 400, 0.5), []rule{{in: "a", do: "parry", needs: "never", rank: 0.99}})
		w.ground.Repeatable = false
		w.play(300, 30)
		w.rules[len(w.rules)-1].urgent = urgent
		if lived, _ := w.play(200, 20); count(lived, "a: parry") > 5 != urgent {
			t.Errorf("urgent %v: it parried in %d lives of 10", urgent, count(lived, "a: parry"))
		}
	}
}
