package scout

import (
	"bytes"
	"encoding/binary"
)

// step is a turn of a trail, with how things stood after it.
type step struct {
	Action act
	Kind   kind
	Place  string
	Title  string
	Score  int64
	Held   things
	Load   int
}

// trail is a life as it was lived. It is kept as far as a spot lies on it.
type trail struct {
	steps []step
	id    int64
	// spots counts those that lie on it; the farthest ever was at step reach, and saved is the
	// number of steps in the plugin's memory.
	spots, reach, saved int
}

// pack writes steps as numbers. A text is its place in the order of first use, and is spelled out
// at that use only.
func pack(steps []step) (packed []byte) {
	numbers, held := map[string]int{}, things(0)
	for _, s := range steps {
		for _, text := range []string{string(s.Action), s.Place, s.Title} {
			if n, known := numbers[text]; known {
				packed = binary.AppendUvarint(packed, uint64(n))
				continue
			}
			packed = binary.AppendUvarint(packed, uint64(len(numbers)))
			packed = append(binary.AppendUvarint(packed, uint64(len(text))), text...)
			numbers[text] = len(numbers)
		}
		for _, n := range []uint64{uint64(s.Kind), uint64(s.Score), uint64(s.Held ^ held), uint64(s.Load)} {
			packed = binary.AppendUvarint(packed, n)
		}
		held = s.Held
	}
	return packed
}

// unpack reads what pack wrote. It returns nil for anything else.
func unpack(packed []byte) (steps []step) {
	in, sound := bytes.NewBuffer(packed), true
	number := func() uint64 {
		n, err := binary.ReadUvarint(in)
		sound = sound && err == nil
		return n
	}
	var texts []string
	text := func() string {
		n := number()
		if n == uint64(len(texts)) {
			texts = append(texts, string(in.Next(int(min(number(), uint64(len(packed)))))))
		}
		if sound = sound && n < uint64(len(texts)); !sound {
			return ""
		}
		return texts[n]
	}
	for held := things(0); in.Len() > 0; {
		s := step{Action: act(text()), Place: text(), Title: text(), Kind: kind(number()), Score: int64(number()), Held: held ^ things(number()), Load: int(number())}
		if !sound {
			return nil
		}
		steps, held = append(steps, s), s.Held
	}
	return steps
}
