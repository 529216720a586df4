package desktop

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jezek/xgb/xproto"
)

var (
	keysyms = map[string]xproto.Keysym{
		"space": ' ', "backspace": 0xff08, "tab": 0xff09, "enter": 0xff0d, "escape": 0xff1b,
		"left": 0xff51, "up": 0xff52, "right": 0xff53, "down": 0xff54,
		"shift": 0xffe1, "right-shift": 0xffe2, "ctrl": 0xffe3, "right-ctrl": 0xffe4, "alt": 0xffe9,
	}
	buttons = map[string]byte{"mouse-left": 1, "mouse-middle": 2, "mouse-right": 3}
)

func keysym(name string) (xproto.Keysym, bool) {
	if len(name) == 1 && name[0] > ' ' && name[0] <= '~' {
		return xproto.Keysym(strings.ToLower(name)[0]), true
	}
	for n := range 12 {
		if name == fmt.Sprint("f", n+1) {
			return xproto.Keysym(0xffbe + n), true
		}
	}
	sym, ok := keysyms[name]
	return sym, ok
}

// chord splits keys that are held together, such as "shift+w".
func chord(keys string) []string { return strings.Split(keys, "+") }

// CheckKeys says what is wrong with the names in a chord, if anything.
func CheckKeys(keys string) error {
	for _, name := range chord(keys) {
		if _, ok := keysym(name); !ok && buttons[name] == 0 {
			names := slices.Concat(slices.Sorted(maps.Keys(keysyms)), slices.Sorted(maps.Keys(buttons)))
			return fmt.Errorf("there is no key %q; give one character, f1 to f12, or one of %s", name, strings.Join(names, ", "))
		}
	}
	return nil
}

func (d *Desktop) readKeyboard() error {
	setup := xproto.Setup(d.conn)
	mapping, err := xproto.GetKeyboardMapping(d.conn, setup.MinKeycode, byte(setup.MaxKeycode-setup.MinKeycode+1)).Reply()
	if err != nil {
		return err
	}
	d.keycodes = map[xproto.Keysym]xproto.Keycode{}
	for i, sym := range slices.Backward(mapping.Keysyms) {
		// A key that gives the symbol unshifted comes before any other.
		if each := int(mapping.KeysymsPerKeycode); i%each == 0 || d.keycodes[sym] == 0 {
			d.keycodes[sym] = setup.MinKeycode + xproto.Keycode(i/each)
		}
	}
	return nil
}

// input is a key or a mouse button.
type input struct {
	// press is the type of the event that presses it. The one that releases it is the next.
	press, code byte
}

func (d *Desktop) inputs(keys string) (inputs []input, err error) {
	for _, name := range chord(keys) {
		sym, _ := keysym(name)
		switch {
		case buttons[name] != 0:
			inputs = append(inputs, input{xproto.ButtonPress, buttons[name]})
		case sym != 0 && d.keycodes[sym] != 0:
			inputs = append(inputs, input{xproto.KeyPress, byte(d.keycodes[sym])})
		default:
			return nil, fmt.Errorf("the display's keyboard has no key %q", name)
		}
	}
	return inputs, nil
}
