package scout

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

// tuning is the numbers that steer the search. Each is a setting, under the name in its tag. None is
// below zero, and a share is at most 1. A worth is on the scale of an offer's rank.
type tuning struct {
	// Collecting is the share of lives that set out to beat the best score.
	Collecting float64 `share:"collecting"`
	// Bringing is the share of the others that set out to bring new things to a shut way, once cells promise little.
	Bringing float64 `share:"bringing"`
	// Greed is how hard a life may lean to cells with high scores.
	Greed float64 `number:"greed"`
	// Focus is the power of its promise by which a cell is drawn.
	Focus float64 `number:"focus"`
	// Stay is the turns of exploring over which the cost of a return is spread.
	Stay float64 `number:"stay"`
	// Cells is how many a place keeps.
	Cells float64 `number:"cells"`

	// Detour is the turns that a goal may spend on what it needs, beyond twice its walk.
	Detour float64 `number:"detour"`
	// Doubt is the share of lives that do without a far-off need that rests on one failure.
	Doubt float64 `share:"doubt"`
	// Reach is the farthest that an exploring life goes out of its way for known points. It goes half
	// as far for a thing.
	Reach float64 `number:"reach"`

	// Leaving is how many times more another place must promise than this one, and Restarting how
	// many times more another cell.
	Leaving    float64 `number:"leaving"`
	Restarting float64 `number:"restarting"`
	// Patience is the turns that a life goes on with no find, beyond twice those of its return.
	Patience float64 `number:"patience"`

	// Trust is the power of its rank that an untried offer is worth.
	Trust float64 `number:"trust"`
	// Frontier is how many times more it is worth if it is a way out. Those are few, and each may open a region.
	Frontier float64 `number:"frontier"`
	// Shut is how many times more it is worth where a way out is refused for a reason of its own.
	Shut float64 `number:"shut"`
	// Weary is how many tries at a place halve the worth of further long shots and retries there.
	Weary float64 `number:"weary"`
	// Prior is how many finds the ranks count as, against what a kind of try or a thing has yielded.
	Prior float64 `number:"prior"`
	// Stock is how many tries must share a reply before it is taken to say nothing of any one.
	Stock float64 `number:"stock"`

	// In a wholly new context, a try is worth Retry of what it was at first. If it had a reply of its
	// own it is worth RetryOwn more or, for a way out, RetryWay more.
	Retry    float64 `share:"retry"`
	RetryOwn float64 `share:"retry_own"`
	RetryWay float64 `share:"retry_way"`
	// A fact makes a context wholly new to a try if both concern one thing. Otherwise it counts as
	// Local, for a deed at the same place; Held, for a thing; or Remote, for a deed elsewhere. Facts
	// that are new only together count as Together, and no new fact at all as Chance.
	Local    float64 `share:"local"`
	Held     float64 `share:"held"`
	Remote   float64 `share:"remote"`
	Together float64 `share:"together"`
	Chance   float64 `share:"chance"`

	// Persist is the worth of repeating a deed at once, for as long as it is answered in new words.
	Persist float64 `share:"persist"`
	// NewThing is the worth of bringing a new thing to a place.
	NewThing float64 `share:"new_thing"`
	// Redo is the worth of doing a deed in a second life, for what it may change elsewhere.
	Redo float64 `share:"redo"`
	// Revisit is the worth of what may have been missed at a place. Its visits share it.
	Revisit float64 `share:"revisit"`
	// Advice is the worth of following a lesson, or the suggestion, before any has let the scout down.
	Advice float64 `number:"advice"`
}

var defaults = tuning{
	Collecting: 0.25, Bringing: 0.2, Greed: 12, Focus: 3, Stay: 200, Cells: 8,
	Detour: 40, Doubt: 0.5, Reach: 12,
	Leaving: 2.5, Restarting: 2.5, Patience: 150,
	Trust: 1.4, Frontier: 2, Shut: 2, Weary: 250, Prior: 0.6, Stock: 12,
	Retry: 0.15, RetryOwn: 0.25, RetryWay: 0.7,
	Local: 0.5, Held: 0.12, Remote: 0.08, Together: 0.01, Chance: 0.004,
	Persist: 0.4, NewThing: 0.2, Redo: 0.04, Revisit: 0.1, Advice: 3,
}

// setting is one of the numbers, and the most that it may be.
type setting struct {
	value *float64
	most  float64
}

func (t *tuning) settings() map[string]setting {
	const mostOfAny = 10_000
	all := map[string]setting{}
	for field, value := range reflect.ValueOf(t).Elem().Fields() {
		number := value.Addr().Interface().(*float64)
		if name, isShare := field.Tag.Lookup("share"); isShare {
			all[name] = setting{number, 1}
		} else {
			all[field.Tag.Get("number")] = setting{number, mostOfAny}
		}
	}
	return all
}

func (s *scout) Configure(setup sdk.Setup) error {
	var given map[string]any
	if err := sdk.DecodeSettings(setup.Settings, &given); err != nil {
		return err
	}
	known := s.settings()
	for _, key := range slices.Sorted(maps.Keys(given)) {
		setting, exists := known[key]
		if !exists {
			names := strings.Join(slices.Sorted(maps.Keys(known)), ", ")
			return &sdk.SettingError{Key: key, Problem: "the scout has no such setting; it has " + names}
		}
		number, isNumber := given[key].(float64)
		if !isNumber || number < 0 || number > setting.most {
			return &sdk.SettingError{Key: key, Problem: fmt.Sprintf("got %#v; give a number from 0 to %g", given[key], setting.most)}
		}
		*setting.value = number
	}
	return nil
}
