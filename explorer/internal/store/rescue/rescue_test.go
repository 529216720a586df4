package rescue

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	bolt "go.etcd.io/bbolt"
	"pgregory.net/rapid"

	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/explorer/internal/store/boltfile"
	"github.com/cairn/cairn/explorer/internal/store/layout"
	"github.com/cairn/cairn/explorer/internal/store/storetest"
	"github.com/cairn/cairn/plugins/sdk"
)

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t rapid.TB, home, name string) *store.Store {
	s, err := store.Open(home, name)
	must(t, err)
	return s
}

// turnBlock is a block of turns as it lies in the file.
func turnBlock(t *testing.T, s *store.Store, n uint32) (block []byte) {
	must(t, s.File().View(func(snap *boltfile.Snapshot) (err error) {
		block, err = snap.Get(layout.TurnLog.Bucket(), layout.Number(n))
		return err
	}))
	return block
}

func TestARescueSaysWhichRunsLostWhat(t *testing.T) {
	home := t.TempDir()
	s := storetest.WellUsed(t, home, 12)
	data, err := os.ReadFile(s.File().Path)
	must(t, err)
	block := turnBlock(t, s, 4)
	data = bytes.ReplaceAll(data, block, make([]byte, len(block)))
	must(t, os.WriteFile(s.File().Path, bytes.ReplaceAll(data, []byte(`{"number":9,`), []byte(`{"number":0,`)), 0o600))
	rescued, err := Copy(s, home, "y")
	must(t, err)
	if want := []string{"the result of run 9", "turns of run 4"}; !slices.Equal(rescued.Lost, want) || rescued.Runs != 12 || rescued.Turns != 11*5 {
		t.Errorf("it says %+v", rescued)
	}
	if _, err := Copy(s, home, "y"); !errors.Is(err, store.ErrTaken) {
		t.Errorf("a second rescue under one name gave %v", err)
	}
}

func TestARescueKeepsTheNumberOfALastRunThatIsWhollyLost(t *testing.T) {
	home := t.TempDir()
	s := storetest.WellUsed(t, home, 2)
	w, err := store.Begin(home, "x", store.Hooks{})
	must(t, err)
	w.Journal(&store.Run{Number: 3}, storetest.Turn(0, "soon lost"))
	must(t, w.Close())
	data, err := os.ReadFile(s.File().Path)
	must(t, err)
	block := turnBlock(t, s, 3)
	data = bytes.ReplaceAll(data, block, make([]byte, len(block)))
	must(t, os.WriteFile(s.File().Path, bytes.ReplaceAll(data, []byte(`{"number":3,`), []byte(`{"number":0,`)), 0o600))
	_, err = Copy(s, home, "y")
	must(t, err)
	runs, err := open(t, home, "y").Runs()
	must(t, err)
	if len(runs) != 3 || runs[1].LastCitable() != 5 || runs[2].LastCitable() < 1<<30 {
		t.Errorf("it has %d runs, and the last is %+v", len(runs), runs[len(runs)-1])
	}
}

func TestARescueCountsOnlyTheRecordsOwnLessons(t *testing.T) {
	home := t.TempDir()
	s := storetest.WellUsed(t, home, 2)
	w, err := store.Begin(home, "x", store.Hooks{})
	must(t, err)
	copied := sdk.Put(&sdk.Lesson{Id: "far", Text: "Take a lamp.", Origin: "another world"})
	w.Finish(&store.Run{Number: 3}, store.WrapUp{Changes: []store.Changes{{Owner: "o", Edits: []*sdk.Edit{copied}}}})
	must(t, w.Close())
	rescued, err := Copy(s, home, "y")
	must(t, err)
	if rescued.Lessons != 2 {
		t.Errorf("it counts %d lessons, and 2 were learned here", rescued.Lessons)
	}
}

func TestAFileThatIsNoStoreIsLeftAlone(t *testing.T) {
	home := t.TempDir()
	s := storetest.WellUsed(t, home, 1)
	for _, data := range [][]byte{{}, []byte("x"), make([]byte, 1<<16), bytes.Repeat([]byte("text"), 5000)} {
		must(t, os.WriteFile(s.File().Path, data, 0o600))
		_, began := store.Begin(home, "x", store.Hooks{})
		_, rescued := Copy(s, home, "y")
		if now, _ := os.ReadFile(s.File().Path); !errors.Is(began, store.ErrDamaged) || !errors.Is(rescued, store.ErrDamaged) || !bytes.Equal(now, data) {
			t.Errorf("%d bytes: %v; %v", len(data), began, rescued)
		}
	}
}

func TestANewerFormatIsRefusedByName(t *testing.T) {
	home := t.TempDir()
	w, err := store.Begin(home, "x", store.Hooks{})
	must(t, err)
	must(t, w.Close())
	must(t, w.File().Update(0, func(tx *bolt.Tx) error {
		// A later format may lay out all else as it likes.
		return errors.Join(tx.DeleteBucket([]byte(layout.Runs)), boltfile.TableOf(tx, "format").Put([]byte("format"), []byte("7")))
	}))
	_, began := store.Begin(home, "x", store.Hooks{})
	_, read := w.Runs()
	_, rescued := Copy(w.Store, home, "y")
	for _, err := range []error{began, read, rescued} {
		if !errors.Is(err, store.ErrNewer) || !strings.Contains(err.Error(), "format is 7") {
			t.Errorf("got %v", err)
		}
	}
}
