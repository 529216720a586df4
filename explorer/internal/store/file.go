package store

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
)

const (
	// unlockedTries is how often a read may be overtaken by a commit before it takes the lock.
	unlockedTries = 8
	// growBy is how much room a large file takes at a time.
	growBy = 1 << 20
	// largestCommit bounds the bytes that making a store holds in memory.
	largestCommit = 16 << 20
)

var errHeld = errors.New("another process is holding it; is one suspended?")

// view reads from the latest commit. It may call fn more than once, and only the last call counts.
//
// It takes no lock, so a reader that is suspended holds up nobody. That is safe because a commit
// writes only to pages that the commit before it left free: if the headers are the same after a
// read as before it, so is every page that it read.
func (s *Store) view(fn func(*snapshot) error) error { return s.look(false, fn) }

// viewAll is a view that gives fn every record, once, and checks the whole file. It is for the
// holder of the session's lock, whom no commit overtakes.
func (s *Store) viewAll(fn func(bucket string, r record) error) error {
	return s.look(true, func(snap *snapshot) error { return snap.all(fn) })
}

func (s *Store) look(whole bool, fn func(*snapshot) error) error {
	file, err := os.Open(s.path)
	if err != nil {
		return err
	}
	defer file.Close()
	try := func(h headers) error {
		snap := &snapshot{file: file}
		if whole {
			snap.reached = map[uint64]bool{}
		}
		info, err := file.Stat()
		if err == nil {
			err = snap.open(h, info.Size())
		}
		if err != nil {
			return err
		}
		return fn(snap)
	}
	for n := 0; n < unlockedTries && !whole; n++ {
		// A header that is being written can look damaged, so only the lock can confirm damage.
		if h := readHeaders(file); try(h) == nil && h == readHeaders(file) {
			return nil
		}
	}
	if err := lock(file, syscall.LOCK_SH, readPatience); err != nil {
		return s.blame(err)
	}
	return s.blame(try(readHeaders(file)))
}

// blame names the file in an error, and says what to do about damage.
func (s *Store) blame(err error) error {
	if errors.Is(err, ErrDamaged) {
		return fmt.Errorf("%s: %w; `cairn rescue %s` copies what is readable", s.path, err, s.Name())
	} else if err != nil {
		return fmt.Errorf("%s: %w", s.path, err)
	}
	return nil
}

// update opens a file that is known to be sound, commits one transaction and closes it. It waits so
// long for the lock.
func update(path string, patience time.Duration, fn func(*bolt.Tx) error) (err error) {
	file, err := openLocked(path, true, patience)
	if err != nil {
		return err
	}
	defer file.Close()
	// The file may have come to harm since it was checked.
	info, err := file.Stat()
	if err == nil {
		err = (&snapshot{file: file}).open(readHeaders(file), info.Size())
	}
	if err != nil {
		return err
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if p := recover(); p != nil {
			err = damage("%v", p)
		}
	}()
	db, err := bolt.Open(path, 0o600, &bolt.Options{OpenFile: func(string, int, os.FileMode) (*os.File, error) { return file, nil }})
	if err != nil {
		return err
	}
	defer db.Close()
	db.AllocSize = growBy
	return db.Update(fn)
}

// openLocked takes the lock that bbolt would take, polling far more often than bbolt does.
func openLocked(path string, write bool, patience time.Duration) (*os.File, error) {
	flag, how := os.O_RDONLY, syscall.LOCK_SH
	if write {
		flag, how = os.O_RDWR, syscall.LOCK_EX
	}
	file, err := os.OpenFile(path, flag, 0)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if err := lock(file, how, patience); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}

func lock(file *os.File, how int, patience time.Duration) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(time.Millisecond) {
		err := syscall.Flock(int(file.Fd()), how|syscall.LOCK_NB)
		if !errors.Is(err, syscall.EWOULDBLOCK) && !errors.Is(err, syscall.EINTR) {
			return err
		}
		if time.Now().After(deadline) {
			return errHeld
		}
	}
}

// source gives records to put, a bucket at a time and in the order of their keys.
type source func(put func(bucket string, r record) error) error

// create makes a store of a source's records, if it has one, with no room to spare. It is made under
// another name, so that a crash or a full disk leaves whatever was there.
func create(path string, records source) error {
	temp := path + ".new"
	_ = os.Remove(temp)
	defer os.Remove(temp)
	db, err := bolt.Open(temp, 0o600, &bolt.Options{PageSize: pageSize})
	if err != nil {
		return err
	}
	size, err := fill(db, records)
	if err := cmp.Or(err, db.Close()); err != nil {
		return err
	} else if err := os.Truncate(temp, size); err != nil {
		return err
	} else if err := os.Rename(temp, path); err != nil {
		return err
	}
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync() // Not every file system can.
		_ = dir.Close()
	}
	return nil
}

func fill(db *bolt.DB, records source) (size int64, err error) {
	var held []func(*bolt.Tx) error
	commit := func() error {
		defer func() { held, size = nil, 0 }()
		return db.Update(func(tx *bolt.Tx) (err error) {
			for i := 0; err == nil && i < len(held); i++ {
				err = held[i](tx)
			}
			return err
		})
	}
	put := func(bucket string, r record) error {
		held = append(held, func(tx *bolt.Tx) error { return copyRecord(tx, bucket, r) })
		if size += int64(len(r.value)); size > largestCommit {
			return commit()
		}
		return nil
	}
	for _, bucket := range buckets {
		held = append(held, func(tx *bolt.Tx) error {
			_, err := tx.CreateBucket([]byte(bucket))
			return err
		})
	}
	err = put(formatBucket, record{key: []byte(formatBucket), value: []byte(strconv.Itoa(format))})
	if err == nil && records != nil {
		err = records(put)
	}
	if err == nil {
		err = commit()
	}
	if err != nil {
		return 0, err
	}
	err = db.View(func(tx *bolt.Tx) error {
		size = tx.Size()
		return nil
	})
	return size, err
}

func copyRecord(tx *bolt.Tx, bucket string, r record) error {
	b, err := tx.CreateBucketIfNotExists([]byte(bucket))
	if err == nil && bucket == stateBucket {
		err = b.SetSequence(max(b.Sequence(), uint64(numberOf(r.value))))
	}
	if err != nil {
		return err
	}
	b.FillPercent = 1
	return table{b, bucket}.put(r.key, r.value)
}
