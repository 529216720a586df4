package scout_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

// dungeon generates a tree of rooms with a point in each, among many actions that come to nothing. Most
// doors need one or two keys or levers from rooms before them, and some ways have no return.
func dungeon(t *testing.T, seed uint64, rooms int) *world {
	random := rand.New(rand.NewPCG(seed, 0))
	name := func(room int) string { return fmt.Sprint("room", room) }
	var rules []rule
	// hide puts a key or a lever in one of some rooms, and gives what having it is called.
	hide := func(among []int) string {
		r := rule{in: name(among[random.IntN(len(among))]), do: fmt.Sprint("pull lever", len(rules)), rank: 0.1 + 0.3*random.Float32()}
		if random.IntN(2) == 0 {
			r.gets = fmt.Sprint("key", len(rules))
			r.do = "take " + r.gets
		}
		rules = append(rules, r)
		return r.do
	}
	var earlier []int
	for room := range rooms {
		rules = append(rules, rule{in: name(room), do: "loot " + name(room), points: 1, rank: 0.1 + 0.3*random.Float32()})
		rules = append(rules, duds(name(room), 12, 0.3)...)
		if room > 0 {
			from := max(room-1-random.IntN(3), 0)
			oneWay := room%6 == 0
			if oneWay {
				from = room - 1
			}
			from = max(from, (room-1)/6*6)
			door := rule{in: name(from), do: "to " + name(room), to: name(room), rank: 0.9, refusal: fmt.Sprintf("Door%d is shut.", room)}
			if random.IntN(3) > 0 {
				door.needs = hide(earlier)
			}
			if random.IntN(3) == 0 {
				door.also = hide(earlier)
			}
			rules = append(rules, door)
			if !oneWay {
				rules = append(rules, rule{in: name(room), do: "back", to: name(from), rank: 0.9})
			}
		}
		earlier = append(earlier, room)
	}
	w := newWorld(t, rules)
	w.seed, w.ground.Repeatable = seed, seed%2 == 0
	return w
}

func (w *world) configure(settings string) error {
	return w.player.(sdk.Configurer).Configure(sdk.Setup{Settings: &sdk.Settings{Json: settings}})
}

// The bar is on the mean share of the points that the best life wins.
func TestHoldsItsScoreOnGeneratedWorlds(t *testing.T) {
	const worlds, rooms, turns, bar = 8, 18, 1000, 0.85
	share := 0.0
	for seed := range uint64(worlds) {
		_, best := dungeon(t, seed, rooms).play(turns, 400)
		share += float64(best) / (worlds * rooms)
	}
	t.Logf("it won %.3f of the points", share)
	if share < bar {
		t.Errorf("that is under %.2f", bar)
	}
}

func TestASettingChangesThePlay(t *testing.T) {
	w := row(t)
	if err := w.configure(`{"advice": 0}`); err != nil {
		t.Fatal(err)
	}
	w.state.Apply(sdk.Put(&sdk.Suggestion{Action: action("chant")}))
	if lived := w.run(30); count(lived, "a: chant") > 0 {
		t.Errorf("it took advice that is worth nothing: %q", lived)
	}
}

func TestRefusesBadSettings(t *testing.T) {
	for settings, want := range map[string]string{
		`{"gred": 2}`:       "gred: the scout has no such setting; it has advice, bringing,",
		`{"collecting": 2}`: "collecting: got 2; give a number from 0 to 1",
		`{"greed": -1}`:     "greed: got -1; give a number from 0 to 10000",
		`{"greed": "much"}`: `greed: got "much"; give a number`,
	} {
		if err := row(t).configure(settings); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: %v", settings, err)
		}
	}
}
