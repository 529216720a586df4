// Package desktop plays a real game under X11: it finds the game's window, captures it, and sends
// it key and mouse events through XTEST.
//
// No key is pressed unless the window has the focus, and none stays down: a watchdog process
// lets go of whatever this one held if it dies.
package desktop

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"log"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
)

// Config says where a game is.
type Config struct {
	// Command starts the game. With none, its window must be there already.
	Command []string
	// Display is an X display's name. Empty means a private one, of Size pixels.
	Display string
	Size    image.Point
	// Title is a part of the window's title. On a private display, empty takes any window.
	Title string
	// Folder is where the game runs, and where its output is kept.
	Folder string
	// Patience is how long the window may take to appear.
	Patience time.Duration
}

// Desktop is a display with a game on it. Close may be called while another method is running.
type Desktop struct {
	Config
	conn   *xgb.Conn
	root   xproto.Window
	window xproto.Window
	// keycodes is by keysym.
	keycodes map[xproto.Keysym]xproto.Keycode

	// mu guards what follows, and every event that is sent.
	mu       sync.Mutex
	server   *server
	game     *child
	watchdog *watchdog
	held     []input
	closed   bool
}

// Open connects to the display, which it starts if it is private. Launch comes next.
func Open(ctx context.Context, c Config) (*Desktop, error) {
	d := &Desktop{Config: c}
	var err error
	if d.Display == "" {
		if d.server, d.Display, err = startServer(ctx, c.Folder, c.Size); err != nil {
			return nil, err
		}
	}
	if d.conn, d.root, err = connect(d.Display); err == nil {
		err = d.readKeyboard()
	}
	if err == nil {
		d.watchdog, err = startWatchdog(d.Display)
	}
	if err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

var quiet sync.Once

func connect(display string) (*xgb.Conn, xproto.Window, error) {
	quiet.Do(func() { xgb.Logger = log.New(io.Discard, "", 0) })
	conn, err := xgb.NewConnDisplay(display)
	if err != nil {
		return nil, 0, fmt.Errorf("the display %s can't be opened: %w", display, err)
	}
	if err := xtest.Init(conn); err != nil {
		conn.Close()
		return nil, 0, fmt.Errorf("the display %s lacks the XTEST extension: %w", display, err)
	}
	// Every client is told of changes to the keyboard, and xgb stalls once such events pile up.
	go func() {
		for {
			if event, err := conn.WaitForEvent(); event == nil && err == nil {
				return
			}
		}
	}()
	return conn, xproto.Setup(conn).DefaultScreen(conn).Root, nil
}

// Launch starts the game, afresh if it was running, and attaches to its window.
func (d *Desktop) Launch(ctx context.Context) error {
	if err := d.restart(); err != nil {
		return err
	}
	return d.Attach(ctx)
}

// Attach waits for the game's window, and gives it the focus.
func (d *Desktop) Attach(ctx context.Context) error {
	for deadline := time.Now().Add(d.Patience); ; {
		found, err := d.find()
		switch {
		case err != nil:
			return err
		case found != 0:
			if d.window = found; d.focus() == nil {
				return nil
			}
		case d.game.ended():
			return d.game.why()
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("no window with %q in its title appeared on %s within %s", d.Title, d.Display, d.Patience)
		}
		if err := Sleep(ctx, 50*time.Millisecond); err != nil {
			return err
		}
	}
}

func (d *Desktop) restart() (err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return errClosed
	}
	if len(d.Command) > 0 {
		d.game.stop()
		d.game, err = startGame(d.Command, d.Folder, d.Display)
	}
	return err
}

var errClosed = errors.New("the display has been closed")

// Close lets go of all keys, and ends the game and the display if it started them.
func (d *Desktop) Close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return
	}
	d.closed = true
	d.letGo()
	d.watchdog.dismiss()
	d.game.stop()
	d.server.stop()
}

// Sleep waits for a time, or until the context ends.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
