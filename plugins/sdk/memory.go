package sdk

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

// Memory is a plugin's private store of keys and values. It outlives the plugin's process and
// the session.
type Memory struct {
	values  map[string][]byte
	changed map[string]struct{}
	// readOnce has the prefixes of the keys that are read only while loading.
	readOnce []string
}

func newMemory() *Memory {
	return &Memory{values: map[string][]byte{}, changed: map[string]struct{}{}}
}

// Get returns a key's value, or nil.
func (m *Memory) Get(key string) []byte { return m.values[key] }

// Set stores a value, which the caller must not change afterwards. An empty one deletes the key.
// Keys are UTF-8, of 1 to 1,024 bytes.
func (m *Memory) Set(key string, value []byte) {
	m.put(key, value)
	m.changed[key] = struct{}{}
}

// GetJSON decodes a key's value into v, and reports whether there was one that fits.
func (m *Memory) GetJSON(key string, v any) bool {
	value := m.values[key]
	return value != nil && json.Unmarshal(value, v) == nil
}

// SetJSON stores v as JSON. It panics if v is of a type that JSON can't hold.
func (m *Memory) SetJSON(key string, v any) {
	value, err := json.Marshal(v)
	if err != nil {
		panic(fmt.Sprintf("memory key %q: %v", key, err))
	}
	m.Set(key, value)
}

// Under yields, in order, the keys that begin with prefix, less the prefix, and their values.
// It reads every key: call it when loading, not on every turn.
func (m *Memory) Under(prefix string) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		var keys []string
		for key := range maps.Keys(m.values) {
			if strings.HasPrefix(key, prefix) {
				keys = append(keys, key)
			}
		}
		slices.Sort(keys)
		for _, key := range keys {
			if !yield(key[len(prefix):], m.values[key]) {
				return
			}
		}
	}
}

// ReadOnce is [Memory.Under] for a plugin that keeps what it reads in a form of its own, and calls
// this in Load. It promises not to read those keys afterwards, so a plugin's process holds no second
// copy of their values. They are set and stored as any others.
func (m *Memory) ReadOnce(prefix string) iter.Seq2[string, []byte] {
	m.readOnce = append(m.readOnce, prefix)
	return m.Under(prefix)
}

// release lets go of those of some keys' values that won't be read again, and are not waiting to be sent.
func (m *Memory) release(keys iter.Seq[string]) {
	for key := range keys {
		_, unsent := m.changed[key]
		if !unsent && slices.ContainsFunc(m.readOnce, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) {
			delete(m.values, key)
		}
	}
}

func (m *Memory) put(key string, value []byte) {
	if len(value) == 0 {
		delete(m.values, key)
	} else {
		m.values[key] = value
	}
}
