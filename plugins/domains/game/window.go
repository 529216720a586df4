package game

import (
	"cmp"
	"context"
	"image"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/cairn/cairn/plugins/domains/game/internal/desktop"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	windowPatience = 30 * time.Second
	// menuPause follows each key that leads through a menu.
	menuPause = 500 * time.Millisecond
)

// windowGround plays a desktop game.
type windowGround struct {
	*settings
	folder string
	// opened is set by the first run. Close may read it while that is going on.
	opened   atomic.Pointer[desktop.Desktop]
	launched bool
}

// newWindow checks that the game can be played, and names its world.
func newWindow(s *settings, folder string) (g ground, world string, err error) {
	bad := func(key, problem string) (ground, string, error) {
		return nil, "", &sdk.SettingError{Key: "desktop." + key, Problem: problem}
	}
	d := s.Desktop
	switch {
	case len(d.Command) == 0 && d.Window == "":
		return bad("command", `give the "command" that starts the game, or the title of a "window" to attach to`)
	case d.Display != "" && d.Window == "":
		return bad("window", "on a display that other programs share, give a part of the title of the game's window")
	case len(d.Command) == 0:
		if d.Display = cmp.Or(d.Display, os.Getenv("DISPLAY")); d.Display == "" {
			return bad("display", "DISPLAY is not set; name the display that the window is on, such as :0")
		}
	default:
		if _, err := desktop.Find(d.Command[0]); err != nil {
			return bad("command", err.Error())
		}
	}
	if _, err := desktop.Find("Xvfb"); d.Display == "" && err != nil {
		return bad("display", err.Error()+" (Debian's package is xvfb); install it, or name a display")
	}
	for name := range d.Files {
		if name != filepath.Base(name) || !filepath.IsLocal(name) {
			return bad("files."+name, "give a file's name, with no folder")
		}
	}
	for key, list := range map[string][]string{"begin": d.Begin, "respawn": d.Respawn} {
		for _, keys := range list {
			if err := desktop.CheckKeys(keys); err != nil {
				return bad(key, err.Error())
			}
		}
	}
	return &windowGround{settings: s, folder: folder}, cmp.Or(strings.Join(d.Command, " "), "the window "+d.Window), nil
}

func (w *windowGround) open(ctx context.Context) error {
	d := w.Desktop
	if err := os.MkdirAll(w.folder, 0o700); err != nil {
		return err
	}
	opened, err := desktop.Open(ctx, desktop.Config{
		Command: d.Command, Display: d.Display, Title: d.Window, Folder: w.folder, Patience: windowPatience,
		Size: image.Pt(cmp.Or(d.Size[0], 640), cmp.Or(d.Size[1], 480)),
	})
	w.opened.Store(opened)
	return err
}

func (w *windowGround) begin(ctx context.Context, req *sdk.StartRequest) (carriedOn, afresh bool, err error) {
	d, attached := w.Desktop, len(w.Desktop.Command) == 0
	if w.opened.Load() == nil {
		if err := w.open(ctx); err != nil {
			return false, false, err
		}
	}
	if afresh = !w.launched || !req.CarryOn && !attached && len(d.Respawn) == 0; afresh {
		if err := w.launch(ctx); err != nil || !attached {
			return false, true, err
		}
	}
	if req.CarryOn || len(d.Respawn) == 0 {
		return true, afresh, nil
	}
	return false, afresh, w.lead(ctx, d.Respawn)
}

func (w *windowGround) launch(ctx context.Context) error {
	w.launched = false
	for name, text := range w.Desktop.Files {
		if err := os.WriteFile(filepath.Join(w.folder, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	d := w.opened.Load()
	if err := d.Launch(ctx); err != nil {
		return err
	}
	if len(w.Desktop.Command) > 0 {
		if err := desktop.Sleep(ctx, seconds(w.Desktop.Loading)); err != nil {
			return err
		}
		// A game may replace its first window as it loads.
		if err := d.Attach(ctx); err != nil {
			return err
		}
		if err := w.lead(ctx, w.Desktop.Begin); err != nil {
			return err
		}
	}
	// A game takes the mouse's first movement only as its position, so none that counts comes first.
	if w.launched = true; w.Controls.TurnRight == "" {
		return w.do(ctx, &input{counts: 1})
	}
	return nil
}

// lead presses keys one after another, and waits for the game to load.
func (w *windowGround) lead(ctx context.Context, keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	for _, chord := range keys {
		if _, err := w.opened.Load().Hold(ctx, chord, seconds(usualPress)); err != nil {
			return err
		}
		if err := desktop.Sleep(ctx, menuPause); err != nil {
			return err
		}
	}
	return desktop.Sleep(ctx, seconds(w.Desktop.Loading))
}

func (w *windowGround) do(ctx context.Context, in *input) (err error) {
	switch d := w.opened.Load(); {
	case in.keys != "":
		var held time.Duration
		held, err = d.Hold(ctx, in.keys, in.length)
		in.lasted(held)
	case in.counts != 0:
		err = d.Mouse(ctx, in.counts)
	default:
		return desktop.Sleep(ctx, in.length)
	}
	return cmp.Or(desktop.Sleep(ctx, seconds(w.Settle)), err)
}

func (w *windowGround) show() (*image.RGBA, *sdk.Observation, error) {
	frame, err := w.opened.Load().Capture()
	return frame, nil, err
}

func (w *windowGround) runsOn() bool        { return true }
func (w *windowGround) unseen() *sdk.Unseen { return nil }

func (w *windowGround) release() {
	if d := w.opened.Load(); d != nil {
		d.Release()
	}
}

func (w *windowGround) close() {
	if d := w.opened.Load(); d != nil {
		d.Close()
	}
}
