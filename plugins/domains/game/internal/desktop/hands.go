package desktop

import (
	"context"
	"errors"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
)

// ErrUnfocused says that an input was withheld, or cut short, because another window would have
// got it.
var ErrUnfocused = errors.New("the game's window doesn't have the focus")

const (
	// glance is how often the focus is checked while a key is down. It is well under the delay
	// after which a key repeats.
	glance = 20 * time.Millisecond
	// A mouse movement is sent in nudges, so that the pointer stays in a game that recentres it.
	nudge      = 80
	nudgeEvery = 4 * time.Millisecond
)

// Hold holds a chord of keys or mouse buttons down for a time, and says how long they really were
// down, which on a busy machine is longer. They are up again when it returns.
func (d *Desktop) Hold(ctx context.Context, keys string, length time.Duration) (time.Duration, error) {
	inputs, err := d.inputs(keys)
	if err != nil {
		return 0, err
	}
	defer d.Release()
	for _, in := range inputs {
		err := d.send(in.press == xproto.ButtonPress, func() {
			d.watchdog.note(in.press, in.code)
			d.held = append(d.held, in)
			_ = xtest.FakeInputChecked(d.conn, in.press, in.code, 0, 0, 0, 0, 0).Check()
		})
		if err != nil {
			return 0, err
		}
	}
	began := time.Now()
	for left := length; left > 0 && err == nil; left = length - time.Since(began) {
		if err = Sleep(ctx, min(glance, left)); err == nil && left > glance && !d.focused() {
			err = ErrUnfocused
		}
	}
	d.Release()
	return time.Since(began), err
}

// Mouse moves the mouse so many counts to the right.
func (d *Desktop) Mouse(ctx context.Context, counts int) error {
	const relative = 1
	for counts != 0 {
		step := min(max(counts, -nudge), nudge)
		counts -= step
		if err := d.send(false, func() { xtest.FakeInput(d.conn, xproto.MotionNotify, relative, 0, 0, int16(step), 0, 0) }); err != nil {
			return err
		}
		if err := Sleep(ctx, nudgeEvery); err != nil {
			return err
		}
	}
	return nil
}

// send sends an event if the game will get it. The server serves nobody else meanwhile, so the
// focus can't move between the check and the event.
func (d *Desktop) send(click bool, event func()) error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return errClosed
	}
	xproto.GrabServer(d.conn)
	defer xproto.UngrabServer(d.conn)
	if !d.focused() || click && !d.pointedAt() {
		return ErrUnfocused
	}
	event()
	return nil
}

// Release lets go of all that is held.
func (d *Desktop) Release() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.letGo()
}

func (d *Desktop) letGo() {
	for _, in := range d.held {
		in.release(d.conn)
		d.watchdog.note(in.press+1, in.code)
	}
	d.held = nil
}

func (in input) release(conn *xgb.Conn) {
	_ = xtest.FakeInputChecked(conn, in.press+1, in.code, 0, 0, 0, 0, 0).Check()
}
