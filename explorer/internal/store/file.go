package store

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"runtime/debug"
	"strconv"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// format is the version of the file's layout.
const format = 1

// The buckets. A log that has entries has two more: its name, and that with indexSuffix.
const (
	metaBucket     = "meta"
	runsBucket     = "runs"
	sessionsBucket = "sessions"
	stateBucket    = "state"
	memoryBucket   = "memory"
	indexSuffix    = "-index"
)

var (
	// ErrDamaged marks a file that can't be read as a store. Such a file is never written to.
	ErrDamaged = errors.New("the store is damaged")
	// ErrNewer marks a store that a later release wrote.
	ErrNewer = errors.New("the store was written by a newer Cairn")

	errHeld = errors.New("another process is holding it; is a cairn command suspended?")
)

// transact opens the file, runs one transaction and closes it. It waits so long for the lock.
func transact(path string, write bool, patience time.Duration, fn func(*bolt.Tx) error) (err error) {
	var file *os.File
	// bbolt meets a bad page with a panic or a memory fault.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("%w: %v", ErrDamaged, p)
			_ = file.Close()
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}()
	if file, err = openLocked(path, write, patience); err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil && info.Size() == 0 {
		err = fmt.Errorf("%w: the file is empty", ErrDamaged)
	}
	if err != nil {
		_ = file.Close()
		return err
	}
	db, err := bolt.Open(path, 0o600, &bolt.Options{
		ReadOnly: !write,
		OpenFile: func(string, int, os.FileMode) (*os.File, error) { return file, nil },
	})
	if _, system := errors.AsType[syscall.Errno](err); err != nil && (!system || errors.Is(err, bolterrors.ErrInvalid)) {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	} else if err != nil {
		return err
	}
	defer db.Close()
	checked := func(tx *bolt.Tx) error {
		if tx.Size() > info.Size() {
			return fmt.Errorf("%w: it is cut short, at %d of %d bytes", ErrDamaged, info.Size(), tx.Size())
		}
		if err := checkFormat(tx); err != nil {
			return err
		}
		return fn(tx)
	}
	if write {
		return db.Update(checked)
	}
	return db.View(checked)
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

func checkFormat(tx *bolt.Tx) error {
	meta := tx.Bucket([]byte(metaBucket))
	if meta == nil {
		return fmt.Errorf("%w: Cairn did not write this file", ErrDamaged)
	}
	found, err := strconv.Atoi(string(meta.Get([]byte("format"))))
	switch {
	case err != nil || found < 1:
		return fmt.Errorf("%w: it has no format version", ErrDamaged)
	case found > format:
		return fmt.Errorf("%w: its format is %d and this one reads %d; upgrade Cairn", ErrNewer, found, format)
	}
	return nil
}

// create makes an empty store under another name first, so that a crash leaves no half of one.
func create(path string) error {
	temp := path + ".new"
	_ = os.Remove(temp)
	db, err := bolt.Open(temp, 0o600, nil)
	if err != nil {
		return err
	}
	err = db.Update(func(tx *bolt.Tx) error {
		for _, name := range []string{metaBucket, runsBucket, sessionsBucket, stateBucket, memoryBucket} {
			if _, err := tx.CreateBucket([]byte(name)); err != nil {
				return err
			}
		}
		return bucket(tx, metaBucket).Put([]byte("format"), []byte(strconv.Itoa(format)))
	})
	if err = errors.Join(err, db.Close()); err != nil {
		return err
	}
	return os.Rename(temp, path)
}

func bucket(tx *bolt.Tx, name string) *bolt.Bucket { return tx.Bucket([]byte(name)) }

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(key, value []byte) uint32 {
	return crc32.Update(crc32.Checksum(key, castagnoli), castagnoli, value)
}

// put stores a value behind a checksum of it and its key.
func put(b *bolt.Bucket, key, value []byte) error {
	sealed := binary.BigEndian.AppendUint32(make([]byte, 0, 4+len(value)), checksum(key, value))
	return b.Put(key, append(sealed, value...))
}

// unseal checks what put stored. The result lives as long as the transaction.
func unseal(key, sealed []byte) ([]byte, error) {
	if len(sealed) < 4 || binary.BigEndian.Uint32(sealed) != checksum(key, sealed[4:]) {
		return nil, fmt.Errorf("%w: the record %q fails its checksum", ErrDamaged, key)
	}
	return sealed[4:], nil
}

func putJSON(b *bolt.Bucket, key []byte, v any) error {
	value, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return put(b, key, value)
}

func unsealJSON(key, sealed []byte, v any) error {
	value, err := unseal(key, sealed)
	if err != nil {
		return err
	}
	return json.Unmarshal(value, v)
}

// number is the key of a run, a session or a block; keys sort as their numbers do.
func number(n uint32) []byte { return binary.BigEndian.AppendUint32(nil, n) }
