package store

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// Other processes speak to a session through files of lines, which it takes and empties.
const (
	coachingFile = "coaching"
	ordersFile   = "orders"
)

// What the user can order of a session that has goals.
const (
	Continue = "continue"
	Modify   = "modify"
	Cancel   = "cancel"
	Retry    = "retry"
)

// Order is the user's word on a session's goals.
type Order struct {
	Kind string `json:"kind"`
	Task string `json:"task,omitempty"`
	Text string `json:"text,omitempty"`
}

// Coach leaves a line for the player. A session takes it before the next turn.
func (s *Store) Coach(line string) error {
	return s.leave(coachingFile, strings.Join(strings.Fields(line), " "))
}

// Order leaves an order. A session takes it at its checkpoint, or before its next iteration.
func (s *Store) Order(order Order) error {
	line, err := json.Marshal(order)
	if err != nil {
		return err
	}
	return s.leave(ordersFile, string(line))
}

// Coaching takes the lines that were left for the player.
func (w *Writer) Coaching() []string { return w.take(coachingFile) }

// Orders takes the orders that were left.
func (w *Writer) Orders() (orders []Order) {
	for _, line := range w.take(ordersFile) {
		var order Order
		if json.Unmarshal([]byte(line), &order) == nil {
			orders = append(orders, order)
		}
	}
	return orders
}

func (s *Store) leave(name, line string) error {
	file, err := os.OpenFile(filepath.Join(s.dir, name), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := lock(file, syscall.LOCK_EX, readPatience); err != nil {
		return err
	}
	_, err = file.WriteString(line + "\n")
	return err
}

// take empties a file of its lines. Those that can't be had now are there next time.
func (s *Store) take(name string) []string {
	path := s.dir + string(filepath.Separator) + name
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return nil
	}
	file, err := openLocked(path, true, 0)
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
