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
	coachingFile   = "coaching"
	ordersFile     = "orders"
	controlsFile   = "controls"
	amendmentsFile = "amendments"
)

// What the user can order of a session that has goals.
const (
	Continue = "continue"
	Modify   = "modify"
	Cancel   = "cancel"
	Retry    = "retry"
)

// What the user can order of any session.
const (
	Pause  = "pause"
	Resume = "resume"
	Stop   = "stop"
)

// Order is the user's word to a session.
type Order struct {
	Kind string `json:"kind"`
	Task string `json:"task,omitempty"`
	Text string `json:"text,omitempty"`
}

// Coach leaves a line for the player. A session takes it before the next turn.
func (s *Store) Coach(line string) error {
	return s.leave(coachingFile, strings.Join(strings.Fields(line), " "))
}

// Order leaves an order. A session takes one on its goals at its checkpoint or before its next
// iteration, and any other at once.
func (s *Store) Order(order Order) error {
	if order.Kind == Pause || order.Kind == Resume || order.Kind == Stop {
		return s.leaveJSON(controlsFile, order)
	}
	return s.leaveJSON(ordersFile, order)
}

// Amend leaves a change to the notebook or the map. A session takes it before its next run.
func (s *Store) Amend(amendment any) error { return s.leaveJSON(amendmentsFile, amendment) }

// Amendments takes the changes that were left, each as JSON.
func (w *Writer) Amendments() []string { return w.take(amendmentsFile) }

// Coaching takes the lines that were left for the player.
func (w *Writer) Coaching() []string { return w.take(coachingFile) }

// Orders takes the orders on goals that were left.
func (w *Writer) Orders() []Order { return w.orders(ordersFile) }

// Controls takes the orders to pause, resume or stop.
func (w *Writer) Controls() []Order { return w.orders(controlsFile) }

func (w *Writer) orders(name string) (orders []Order) {
	for _, line := range w.take(name) {
		var order Order
		if json.Unmarshal([]byte(line), &order) == nil {
			orders = append(orders, order)
		}
	}
	return orders
}

func (s *Store) leaveJSON(name string, v any) error {
	line, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return s.leave(name, string(line))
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
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if _, err = file.WriteString(line + "\n"); err != nil {
		_ = file.Truncate(info.Size()) // Half a line would spoil the next.
	}
	return s.explainFull(err)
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
