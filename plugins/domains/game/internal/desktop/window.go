package desktop

import (
	"fmt"
	"image"
	"strings"

	"github.com/jezek/xgb/xproto"
)

// find gives the one window that is shown and has the title, or zero if there is none.
func (d *Desktop) find() (xproto.Window, error) {
	var found []xproto.Window
	var titles []string
	for queue := d.children(d.root); len(queue) > 0; queue = queue[1:] {
		w := queue[0]
		if a, err := xproto.GetWindowAttributes(d.conn, w).Reply(); err != nil || a.MapState != xproto.MapStateViewable {
			continue
		}
		if title := d.title(w); strings.Contains(title, d.Title) {
			found, titles = append(found, w), append(titles, title)
		} else {
			queue = append(queue, d.children(w)...)
		}
	}
	switch {
	case len(found) == 0:
		return 0, nil
	case len(found) > 1 && d.server == nil:
		return 0, fmt.Errorf("%d windows have %q in their titles (%q); give a part that only the game's has", len(found), d.Title, titles)
	}
	return found[len(found)-1], nil
}

func (d *Desktop) children(w xproto.Window) []xproto.Window {
	tree, err := xproto.QueryTree(d.conn, w).Reply()
	if err != nil {
		return nil
	}
	return tree.Children
}

func (d *Desktop) title(w xproto.Window) string {
	for _, name := range []string{"_NET_WM_NAME", "WM_NAME"} {
		atom, err := xproto.InternAtom(d.conn, false, uint16(len(name)), name).Reply()
		if err != nil {
			break
		}
		if p, err := xproto.GetProperty(d.conn, false, w, atom.Atom, xproto.AtomAny, 0, 256).Reply(); err == nil && len(p.Value) > 0 {
			return string(p.Value)
		}
	}
	return ""
}

// focus raises the window, and gives it the keyboard and the pointer.
func (d *Desktop) focus() error {
	size, err := xproto.GetGeometry(d.conn, xproto.Drawable(d.window)).Reply()
	if err != nil {
		return err
	}
	xproto.ConfigureWindow(d.conn, d.window, xproto.ConfigWindowStackMode, []uint32{xproto.StackModeAbove})
	if !d.pointedAt() {
		xproto.WarpPointer(d.conn, 0, d.window, 0, 0, 0, 0, int16(size.Width/2), int16(size.Height/2))
	}
	return xproto.SetInputFocusChecked(d.conn, xproto.InputFocusParent, d.window, xproto.TimeCurrentTime).Check()
}

// focused reports whether keys would go to the game.
func (d *Desktop) focused() bool {
	focus, err := xproto.GetInputFocus(d.conn).Reply()
	if err != nil {
		return false
	}
	for w := focus.Focus; w != d.window; {
		tree, err := xproto.QueryTree(d.conn, w).Reply()
		if err != nil {
			return false
		}
		w = tree.Parent
	}
	return true
}

// pointedAt reports whether a click would go to the game.
func (d *Desktop) pointedAt() bool {
	for w := d.root; w != d.window; {
		pointer, err := xproto.QueryPointer(d.conn, w).Reply()
		if err != nil || pointer.Child == 0 {
			return false
		}
		w = pointer.Child
	}
	return true
}

// Capture gives what the window shows.
func (d *Desktop) Capture() (*image.RGBA, error) {
	size, err := xproto.GetGeometry(d.conn, xproto.Drawable(d.window)).Reply()
	var shot *xproto.GetImageReply
	if err == nil {
		shot, err = xproto.GetImage(d.conn, xproto.ImageFormatZPixmap, xproto.Drawable(d.window), 0, 0, size.Width, size.Height, ^uint32(0)).Reply()
	}
	if err != nil {
		if d.game.ended() {
			return nil, d.game.why()
		}
		return nil, fmt.Errorf("the game's window is gone, hidden or partly off the screen: %w", err)
	}
	frame := image.NewRGBA(image.Rect(0, 0, int(size.Width), int(size.Height)))
	if len(shot.Data) != len(frame.Pix) || shot.Depth == 30 || xproto.Setup(d.conn).ImageByteOrder != xproto.ImageOrderLSBFirst {
		return nil, fmt.Errorf("the display has %d bits a pixel; use one with 24, least significant byte first", shot.Depth)
	}
	for i := 0; i < len(frame.Pix); i += 4 {
		frame.Pix[i], frame.Pix[i+1], frame.Pix[i+2], frame.Pix[i+3] = shot.Data[i+2], shot.Data[i+1], shot.Data[i], 255
	}
	return frame, nil
}
