package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// What lies in the home's records folder, in a folder for each playbook.
const (
	recordsDir = "records"
	storeFile  = "store.db"
	lockFile   = "session.lock"
	// progressFile is a copy of the stored goals, for other programs to read.
	progressFile = "progress.json"
)

const (
	readPatience = 10 * time.Second
	// bytesARead bounds a read, so that it mostly fits between two commits.
	bytesARead = 1 << 20
)

var (
	// ErrNone says that a playbook has no records yet.
	ErrNone = errors.New("no records")
	// ErrNoRun says that there is no run of that number.
	ErrNoRun = errors.New("no such run")
)

// Store reads one playbook's records. It holds nothing open, and is safe for concurrent use.
type Store struct {
	dir, path string
	lastBlock blockCache
}

func locate(home, name string) *Store {
	dir := filepath.Join(home, recordsDir, name)
	return &Store{dir: dir, path: filepath.Join(dir, storeFile)}
}

// Open finds the records kept under a name, which must be safe as a file's name.
func Open(home, name string) (*Store, error) {
	s := locate(home, name)
	_, err := os.Stat(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w of %q in %s", ErrNone, name, home)
	}
	return s, err
}

// Names lists the names that have records.
func Names(home string) []string {
	entries, _ := os.ReadDir(filepath.Join(home, recordsDir))
	var names []string
	for _, e := range entries {
		if _, err := Open(home, e.Name()); err == nil {
			names = append(names, e.Name())
		}
	}
	return names
}

// Running reports whether a session is writing these records.
func (s *Store) Running() bool {
	file, err := openLocked(filepath.Join(s.dir, lockFile), false, 0)
	if err == nil {
		_ = file.Close()
	}
	return errors.Is(err, errHeld)
}

// Origin reads what the records are of. It is zero until a session has begun.
func (s *Store) Origin() (origin Origin, err error) {
	err = s.readMeta(originKey, &origin)
	return origin, err
}

// Goals decodes the stored goals into v, which it leaves alone if there are none.
func (s *Store) Goals(v any) error { return s.readMeta(goalsKey, v) }

// Marks decodes the record of what is the user's into v, which it leaves alone if there is none.
func (s *Store) Marks(v any) error { return s.readMeta(marksKey, v) }

// Name is what the records are kept under.
func (s *Store) Name() string { return filepath.Base(s.dir) }

// Dir is the folder that holds them.
func (s *Store) Dir() string { return s.dir }

// ProgressFile is where the goals are written out.
func (s *Store) ProgressFile() string { return filepath.Join(s.dir, progressFile) }

const (
	originKey = "origin"
	goalsKey  = "goals"
	marksKey  = "marks"
)

func (s *Store) readMeta(key string, v any) error {
	value, err := s.get(metaBucket, []byte(key))
	if value == nil || err != nil {
		return err
	}
	return s.blame(json.Unmarshal(value, v))
}

func (s *Store) get(bucket string, key []byte) (value []byte, err error) {
	err = s.view(func(snap *snapshot) (err error) {
		value, err = snap.get(bucket, key)
		return err
	})
	return value, err
}

// each gives fn, in order, the records whose keys have a prefix. They may be of several commits.
func (s *Store) each(bucket string, prefix []byte, fn func(record) error) error {
	for from, more := prefix, true; more; {
		var read []record
		var next []byte
		err := s.view(func(snap *snapshot) error {
			size := 0
			read, next = nil, nil
			return snap.scan(bucket, from, func(r record) error {
				if !bytes.HasPrefix(r.key, prefix) {
					return errEnough
				} else if size > bytesARead {
					next = r.key
					return errEnough
				}
				read, size = append(read, r), size+len(r.key)+len(r.value)
				return nil
			})
		})
		for i := 0; err == nil && i < len(read); i++ {
			err = fn(read[i])
		}
		if err != nil {
			return err
		}
		from, more = next, next != nil
	}
	return nil
}

// Runs reads every run's record, oldest first.
func (s *Store) Runs() ([]*Run, error) { return readAll[Run](s, runsBucket) }

// Sessions reads every session's record, oldest first.
func (s *Store) Sessions() ([]*Session, error) { return readAll[Session](s, sessionsBucket) }

func readAll[T any](s *Store, bucket string) ([]*T, error) {
	all := []*T{}
	err := s.each(bucket, nil, func(r record) error {
		all = append(all, new(T))
		return s.blame(json.Unmarshal(r.value, all[len(all)-1]))
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// Run reads one run's record; for 0, the latest.
func (s *Store) Run(n uint32) (run *Run, err error) {
	var value []byte
	err = s.view(func(snap *snapshot) (err error) {
		if n == 0 {
			value, err = snap.last(runsBucket)
		} else {
			value, err = snap.get(runsBucket, number(n))
		}
		return err
	})
	if err != nil {
		return nil, err
	} else if value == nil {
		return nil, ErrNoRun
	}
	err = json.Unmarshal(value, &run)
	return run, s.blame(err)
}

// Turns reads a run's journal, from turn 0, with the unseen truth behind each turn.
func (s *Store) Turns(run uint32) ([]*pb.Played, error) {
	return readMessages[pb.Played](s, turnLog, run)
}

// Notes reads the recorder's notes on a run.
func (s *Store) Notes(run uint32) ([]*sdk.Note, error) {
	return readMessages[sdk.Note](s, noteLog, run)
}

func readMessages[T any, P interface {
	*T
	proto.Message
}](s *Store, l log, run uint32) ([]P, error) {
	var all []P
	err := s.entries(l, run, func(entry []byte) error {
		all = append(all, new(T))
		return proto.Unmarshal(entry, all[len(all)-1])
	})
	return all, err
}

// Evidence reads the last findings on a run's attempt, with its work, and the evaluator's verdict.
// Either may be nil.
func (s *Store) Evidence(run uint32) (review *sdk.Review, verdict *sdk.Verdict, err error) {
	reviews, err1 := readMessages[sdk.Review](s, reviewLog, run)
	verdicts, err2 := readMessages[sdk.Verdict](s, verdictLog, run)
	if len(reviews) > 0 {
		review = reviews[0]
	}
	if len(verdicts) > 0 {
		verdict = verdicts[0]
	}
	return review, verdict, errors.Join(err1, err2)
}

// Calls reads the model calls of a run and its wrap-up.
func (s *Store) Calls(run uint32) ([]*Call, error) {
	calls := []*Call{}
	err := s.entries(callLog, run, func(entry []byte) error {
		calls = append(calls, &Call{})
		return json.Unmarshal(entry, calls[len(calls)-1])
	})
	return calls, err
}

// holdSession keeps other sessions off the records for as long as the file is open.
func (s *Store) holdSession() (*os.File, error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(s.dir, lockFile), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	// Running holds the lock for an instant.
	if err := lock(file, syscall.LOCK_EX, 200*time.Millisecond); err != nil {
		_ = file.Close()
		if errors.Is(err, errHeld) {
			return nil, ErrBusy
		}
		return nil, err
	}
	return file, nil
}
