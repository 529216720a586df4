package explorer

import (
	"slices"

	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/plugins/sdk"
)

// transcriptSize bounds the bytes of a run that helpers are given. A quarter is for its beginning.
const transcriptSize = 8 << 20

// transcript is a run as it was lived or, of a very long one, the first turns and the last.
type transcript struct {
	head, tail         []*sdk.Turn
	headSize, tailSize int
}

func (t *transcript) add(turns []*sdk.Turn) {
	for _, turn := range turns {
		if len(t.tail) == 0 && (t.headSize < transcriptSize/4 || turn.Actor == sdk.ByDomain) {
			t.head, t.headSize = append(t.head, turn), t.headSize+sizeOf(turn)
		} else {
			t.tail, t.tailSize = append(t.tail, turn), t.tailSize+sizeOf(turn)
		}
	}
	for len(t.tail) > 1 && (t.headSize+t.tailSize > transcriptSize || t.tail[0].Actor == sdk.ByDomain) {
		t.tailSize -= sizeOf(t.tail[0])
		t.tail[0], t.tail = nil, t.tail[1:]
	}
}

// sizeOf is a turn's size on the wire, roughly.
func sizeOf(t *sdk.Turn) int {
	o := t.Observation
	size := 200 + len(o.Text) + len(o.Scene.GetDescription()) + 20*(len(o.Carried)+len(o.Links))
	for _, image := range o.Images {
		size += len(image.Data)
	}
	return size
}

// of is the run for helpers.
func (t *transcript) of(record *store.Run) *sdk.Run {
	return &sdk.Run{
		Number: record.Number, CarriedOn: record.CarriedOn, Turns: slices.Concat(t.head, t.tail),
		Outcome: record.Outcome(), Reason: record.Reason, Score: record.Score,
	}
}

// readTranscript reads back what was lived in a stored run.
func readTranscript(s *store.Writer, run uint32) (transcript, error) {
	var t transcript
	played, err := s.Turns(run)
	for _, p := range played {
		p.Turn.Observation.Images = s.Frames(p.Turn.Observation.Images)
		t.add([]*sdk.Turn{p.Turn})
	}
	return t, err
}

// best is the run with the highest score or, among equals, the farthest reach.
type best struct {
	record *store.Run
	lived  *sdk.Run
}

// consider makes a run the best if it beats the one that is.
func (b *best) consider(record *store.Run, lived *sdk.Run) {
	merit := func(r *store.Run) []int64 {
		m := make([]int64, 2)
		if r.Score != nil {
			m[0] = *r.Score
		}
		if r.Assessment != nil {
			m[1] = int64(r.Assessment.Reach)
		}
		return m
	}
	if record.Turns > 0 && (b.record == nil || slices.Compare(merit(record), merit(b.record)) > 0) {
		b.record, b.lived = record, lived
	}
}

func (b *best) load(s *store.Writer) error {
	if b.record == nil {
		return nil
	}
	t, err := readTranscript(s, b.record.Number)
	b.lived = t.of(b.record)
	return err
}
