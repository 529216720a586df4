package amend

import (
	"cmp"
	"encoding/json"
	"errors"

	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/plugins/sdk"
)

// Receipt says what an amendment was taken to mean.
type Receipt struct {
	// Waits says that a session has yet to make it. A new lesson's id is then not settled.
	Waits bool
	// Lesson is as the amendment leaves it, or nil.
	Lesson *sdk.Lesson
	// Place and Into are the names that its places had.
	Place, Into string
}

// Submit makes an amendment. If a session is running, the amendment is only checked, and waits for
// that session's next run or its end.
func Submit(s *store.Store, a Amendment) (Receipt, error) {
	visit, err := s.Visit()
	if err != nil {
		return Receipt{}, err
	}
	defer visit.Close()
	r, err := write(visit, &a)
	if !errors.Is(err, store.ErrBusy) {
		return r, err
	}
	state, marks, err := load(s)
	if err != nil {
		return Receipt{}, err
	}
	r, _, err = marks.makeWithReceipt(state, &a)
	if err != nil {
		return Receipt{}, err
	}
	r.Waits = true
	return r, s.Amend(a)
}

func (m Marks) makeWithReceipt(state *sdk.State, a *Amendment) (Receipt, []*sdk.Edit, error) {
	name := func(idOrName string) string {
		id, _ := PlaceID(state.Map, idOrName) // Make reports it.
		return state.Map.Place(id).GetName()
	}
	r := Receipt{Place: name(a.Place), Into: name(a.Into)}
	edits, err := m.Make(state, a)
	if len(edits) == 1 {
		r.Lesson = edits[0].GetLesson()
	}
	return r, edits, err
}

// Settle makes the amendments that a session has left waiting, once it has let go of the records.
func Settle(s *store.Store) error {
	visit, err := s.Visit()
	if err != nil {
		return err
	}
	defer visit.Close()
	if !visit.AmendmentsWait() {
		return nil
	}
	if _, err := write(visit, nil); !errors.Is(err, store.ErrBusy) {
		return err
	}
	return nil // The next session has begun, and takes them.
}

// write makes the amendments that wait, and then another, if there is one.
func write(visit *store.Visit, last *Amendment) (_ Receipt, err error) {
	w, err := visit.Write()
	if err != nil {
		return Receipt{}, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	state, marks, err := load(w.Store)
	if err != nil {
		return Receipt{}, err
	}
	apply := func(a *Amendment) (Receipt, error) {
		r, edits, err := marks.makeWithReceipt(state, a)
		if err == nil {
			w.Amended(edits, marks)
		}
		return r, err
	}
	for _, a := range Waiting(w) {
		// It passed its check when it was left, so it fails only if another has overtaken it.
		_, _ = apply(a)
	}
	if last == nil {
		return Receipt{}, nil
	}
	return apply(last)
}

// Waiting takes the amendments that were left for a session, oldest first.
func Waiting(w *store.Writer) (waiting []*Amendment) {
	for _, line := range w.Amendments() {
		a := &Amendment{}
		if json.Unmarshal([]byte(line), a) == nil {
			waiting = append(waiting, a)
		}
	}
	return waiting
}

func load(s *store.Store) (*sdk.State, Marks, error) {
	state, err1 := s.State()
	marks, err2 := Read(s)
	return state, marks, cmp.Or(err1, err2)
}
