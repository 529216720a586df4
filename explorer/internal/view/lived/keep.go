package lived

import (
	"errors"
	"time"

	"github.com/cairn/cairn/explorer/internal/store"
)

const keepEvery = 2 * time.Second

// Keep saves the index of some records as they grow, so that no search has much of the journal to
// read, even during a session or after a killed one. Stop brings it up to date a last time. What goes
// wrong is left for the next search to say.
func Keep(home, name string) (stop func()) {
	k, stopping, stopped := &keeper{home: home, name: name}, make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-time.After(keepEvery):
				k.check()
			case <-stopping:
				k.check()
				return
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

// Prepare saves the index of some records once, if they need it.
func Prepare(home, name string) { (&keeper{home: home, name: name}).check() }

// keeper counts the turns that the saved index lacks. Between saves it holds no index in memory, and
// during one only the distinct values and the new turns.
type keeper struct {
	home, name     string
	store          *store.Store
	mark           store.Bookmark
	saved, unsaved int
}

var errEnough = errors.New("enough turns have been counted")

func (k *keeper) check() {
	if k.store == nil {
		s, err := store.Open(k.home, k.name)
		if err != nil {
			return
		}
		k.store, k.mark = s, savedMark(s)
	}
	err := k.store.ReadJournal(&k.mark, func(uint32, []byte) error {
		k.unsaved++
		// A save copies the whole file, so a longer one is saved more seldom.
		if k.unsaved >= max(saveEvery, k.saved/10) {
			return errEnough
		}
		return nil
	})
	if errors.Is(err, errEnough) {
		err = k.extend()
	}
	if errors.Is(err, store.ErrBookmark) {
		k.rebuild()
	}
}

// extend adds the turns that it lacks to the saved index.
func (k *keeper) extend() error {
	file, x, count := openSaved(k.store), New(k.store), 0
	defer file.close()
	for part := range file.parts() {
		x.takeIn(part)
		count += x.countTurns()
		clear(x.runs)
	}
	for _, t := range x.tables() {
		t.leftOut = len(t.values)
	}
	if err := k.store.ReadJournal(&x.mark, x.add); err != nil {
		return err
	}
	if err := x.readRuns(); err != nil {
		return err
	}
	k.mark, k.saved, k.unsaved = x.mark, count+x.unsaved, 0
	x.save(file)
	return nil
}

// rebuild reads all of a journal that the saved index is not of.
func (k *keeper) rebuild() {
	x := New(k.store)
	if x.Update() == nil {
		k.mark, k.saved, k.unsaved = x.mark, x.countTurns(), x.unsaved
	}
}

func (x *Index) countTurns() (n int) {
	for _, turns := range x.runs {
		n += len(turns)
	}
	return n
}
