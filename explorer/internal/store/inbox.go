package store

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Coach leaves a line for the player. A session takes it before the next turn.
func (s *Store) Coach(line string) error {
	file, err := os.OpenFile(filepath.Join(s.dir, inboxFile), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := lock(file, syscall.LOCK_EX, readPatience); err != nil {
		return err
	}
	_, err = file.WriteString(strings.Join(strings.Fields(line), " ") + "\n")
	return err
}

// Coaching takes the lines that were left. Those that can't be had now are there next time.
func (w *Writer) Coaching() []string {
	if info, err := os.Stat(w.inbox); err != nil || info.Size() == 0 {
		return nil
	}
	file, err := openLocked(w.inbox, true, 0)
	if err != nil {
		return nil
	}
	defer file.Close()
	text, err := io.ReadAll(file)
	if err != nil || file.Truncate(0) != nil {
		return nil
	}
	return strings.FieldsFunc(strings.ToValidUTF8(string(text), "\uFFFD"), func(r rune) bool { return r == '\n' })
}
