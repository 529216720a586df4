package scout

import (
	"encoding/json"
	"iter"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// saveEvery is how many turns' findings a crash may cost.
	saveEvery = 500
	// longestKey is the most that the plugin's memory takes.
	longestKey = 1024
)

// store gathers changes to the plugin's memory, so that a record that changes often is encoded once.
type store struct {
	memory  *sdk.Memory
	changed map[string]any
}

func newStore(memory *sdk.Memory) *store { return &store{memory: memory, changed: map[string]any{}} }

// put has a record saved as it stands at the next flush. Nil deletes it.
func (s *store) put(key string, record any) {
	if len(key) <= longestKey {
		s.changed[key] = record
	}
}

func (s *store) flush() {
	for key, record := range s.changed {
		if record == nil {
			s.memory.Set(key, nil)
		} else {
			s.memory.SetJSON(key, record)
		}
	}
	clear(s.changed)
}

// records yields those under a prefix that can be read, each with the rest of its key. It is for loading only.
func records[T any](s *store, prefix string) iter.Seq2[string, *T] {
	return func(yield func(string, *T) bool) {
		for key, value := range s.memory.ReadOnce(prefix) {
			record := new(T)
			if json.Unmarshal(value, record) == nil && !yield(key, record) {
				return
			}
		}
	}
}
