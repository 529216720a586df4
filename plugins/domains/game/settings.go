package game

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"

	"github.com/cairn/cairn/plugins/domains/game/internal/desktop"
	"github.com/cairn/cairn/plugins/domains/game/internal/sight"
	"github.com/cairn/cairn/plugins/sdk"
)

//go:embed settings.schema.json
var settingsSchema string

// settings are described in the schema, which the root holds them to.
type settings struct {
	World    *uint64          `json:"world"`
	Words    bool             `json:"words"`
	Realtime bool             `json:"realtime"`
	Width    int              `json:"width"`
	Desktop  *desktopSettings `json:"desktop"`

	Controls controls `json:"controls"`
	TurnRate float64  `json:"turn_rate"`
	Speed    float64  `json:"speed"`
	Settle   float64  `json:"settle"`

	Camera   sight.Camera  `json:"camera"`
	Still    float64       `json:"still"`
	Parallax bool          `json:"parallax"`
	Colours  []sight.Paint `json:"colours"`
	Signs    signs         `json:"signs"`

	Rests     int64 `json:"rests"`
	Calibrate bool  `json:"calibrate"`
}

type desktopSettings struct {
	Command []string          `json:"command"`
	Files   map[string]string `json:"files"`
	Display string            `json:"display"`
	Window  string            `json:"window"`
	Size    [2]int            `json:"size"`
	Loading float64           `json:"loading"`
	Begin   []string          `json:"begin"`
	Respawn []string          `json:"respawn"`
}

type controls struct {
	Forward   string            `json:"forward"`
	Back      string            `json:"back"`
	Left      string            `json:"left"`
	Right     string            `json:"right"`
	TurnLeft  string            `json:"turn_left"`
	TurnRight string            `json:"turn_right"`
	Use       string            `json:"use"`
	Buttons   map[string]string `json:"buttons"`
}

type signs struct {
	Death sight.Sign `json:"death"`
	Fall  sight.Sign `json:"fall"`
	Hit   sight.Sign `json:"hit"`
	Rest  sight.Sign `json:"rest"`
}

func readSettings(raw *sdk.Settings) (*settings, error) {
	s := &settings{
		Words: true, Realtime: true, Width: 320, Still: 0.02,
		Camera: sight.Camera{FOV: 90, Horizon: 0.5, Height: 1.6},
	}
	if err := sdk.DecodeSettings(raw, s); err != nil {
		return nil, err
	}
	bad := func(key, problem string) (*settings, error) {
		return nil, &sdk.SettingError{Key: key, Problem: problem}
	}
	c := s.Controls
	switch {
	case s.World == nil && s.Desktop == nil:
		return bad("desktop", `no game is named: give "desktop" for a real one, or "world" for a level of ridge`)
	case s.World != nil && s.Desktop != nil:
		return bad("world", `a playbook plays either a "world" of ridge or a "desktop" game; remove one`)
	case c.Forward == "":
		return bad("controls.forward", "name the key that walks forward")
	case (c.TurnLeft == "") != (c.TurnRight == ""):
		return bad("controls", "give both turn_left and turn_right to turn by keys, or neither to turn by the mouse")
	case s.TurnRate == 0 && !s.Calibrate:
		return bad("turn_rate", "the game's turn rate is needed; `cairn calibrate` measures it")
	case s.Speed <= 0:
		return bad("speed", "give the walking speed in metres a second, taking the player to be 1.75 m tall")
	}
	for name := range c.Buttons {
		if _, walks := walkBearings[name]; walks || name == turnAction || name == waitAction || name == useAction {
			return bad("controls.buttons."+name, "that is the name of another action; choose a new one")
		}
	}
	keys := c.keys()
	keys["turn_left"], keys["turn_right"] = c.TurnLeft, c.TurnRight
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		if err := desktop.CheckKeys(keys[name]); keys[name] != "" && err != nil {
			if c.Buttons[name] != "" {
				name = "buttons." + name
			}
			return bad("controls."+name, err.Error())
		}
	}
	for i, paint := range s.Colours {
		if paint.Name == "" && paint.IsLandmark() {
			return bad("colours", fmt.Sprintf("colour %d is a %s, and needs a name", i+1, paint.Is))
		}
	}
	return s, nil
}

// keys gives the keys of each action that holds some down, other than a turn.
func (c controls) keys() map[string]string {
	keys := map[string]string{"forward": c.Forward, "back": c.Back, "left": c.Left, "right": c.Right, useAction: c.Use}
	maps.Copy(keys, c.Buttons)
	maps.DeleteFunc(keys, func(_, key string) bool { return key == "" })
	return keys
}
