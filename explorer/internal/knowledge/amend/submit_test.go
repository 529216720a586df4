package amend_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/cairn/cairn/explorer/internal/knowledge/amend"
	"github.com/cairn/cairn/explorer/internal/store"
)

func session(t *testing.T, home string) *store.Writer {
	t.Helper()
	w, err := store.Begin(home, "caves", store.Hooks{})
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func add(t *testing.T, s *store.Store, text string, wantToWait bool) {
	t.Helper()
	r, err := amend.Submit(s, amend.Amendment{Kind: "add", Text: text})
	if err != nil || r.Waits != wantToWait {
		t.Errorf("%s: waits is %v, with %v", text, r.Waits, err)
	}
}

func lessons(t *testing.T, s *store.Store) (texts []string) {
	t.Helper()
	state, err := s.State()
	if err != nil {
		t.Fatal(err)
	}
	for _, l := range state.Notebook.Lessons() {
		texts = append(texts, l.Text)
	}
	return texts
}

func TestAmendmentsSideBySideAreAllMadeAtOnce(t *testing.T) {
	w := session(t, t.TempDir())
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	var adders sync.WaitGroup
	for i := range 12 {
		adders.Go(func() { add(t, w.Store, fmt.Sprint("lesson ", i), false) })
	}
	adders.Wait()
	if got := lessons(t, w.Store); len(got) != 12 {
		t.Errorf("the notebook has %q", got)
	}
}

func TestWhatASessionLeftWaitingIsMade(t *testing.T) {
	home := t.TempDir()
	w := session(t, home)
	add(t, w.Store, "first", true)
	if err := errors.Join(w.Close(), amend.Settle(w.Store)); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(lessons(t, w.Store)); got != "[first]" {
		t.Errorf("after the session, the notebook has %s", got)
	}

	// A session that is killed settles nothing.
	w = session(t, home)
	add(t, w.Store, "second", true)
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	add(t, w.Store, "third", false)
	if got := fmt.Sprint(lessons(t, w.Store)); got != "[first second third]" {
		t.Errorf("the notebook has %s", got)
	}
}
