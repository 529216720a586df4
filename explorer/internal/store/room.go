package store

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"
)

// A session sets room aside in a file. When the disk fills, it gives that up, and so can still store
// the turns in hand, their wrap-up and why it stopped.
const (
	reserveFile = "reserve"
	reserveSize = 2 << 20
)

// ErrFull says that the disk that holds the records has no room left.
var ErrFull = errors.New("the disk is full")

func isFull(err error) bool { return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) }

// explainFull replaces an error that comes of a full disk with one that says what to do.
func (s *Store) explainFull(err error) error {
	if isFull(err) {
		return fmt.Errorf("%s: %w; make room, perhaps with `cairn prune`, and repeat the command", s.dir, ErrFull)
	}
	return err
}

func (s *Store) reserveRoom() error {
	file, err := os.OpenFile(filepath.Join(s.dir, reserveFile), os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// Zeros would take no room on a file system that compresses.
	_, err = io.CopyN(file, rand.Reader, reserveSize)
	if err = errors.Join(err, file.Close()); err != nil {
		s.releaseRoom()
	}
	return err
}

func (s *Store) releaseRoom() { _ = os.Remove(filepath.Join(s.dir, reserveFile)) }

// replaceFile writes a file whole, or leaves it as it was.
func replaceFile(path string, data []byte) error {
	temp := path + ".new"
	err := os.WriteFile(temp, data, 0o600)
	if err == nil {
		return os.Rename(temp, path)
	}
	_ = os.Remove(temp)
	return err
}
