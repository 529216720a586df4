package model

import (
	"encoding/json"
	"fmt"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	defaultWindow  = 96000
	smallestWindow = 2000
)

// settings bear on building only.
type settings struct {
	// Tools says whether the model has tool calls. It is nil until the user, or a reply, has said.
	Tools *bool
	// Window is the most bytes of calls and results in a question.
	Window int
}

func (p *player) Configure(setup sdk.Setup) error {
	var given map[string]json.RawMessage
	if err := sdk.DecodeSettings(setup.Settings, &given); err != nil {
		return err
	}
	for key, value := range given {
		var problem string
		switch {
		case key == "tools" && json.Unmarshal(value, &p.settings.Tools) != nil:
			problem = fmt.Sprintf("tools takes true or false, and not %s", value)
		case key == "window" && (json.Unmarshal(value, &p.settings.Window) != nil || p.settings.Window < smallestWindow):
			problem = fmt.Sprintf("window takes a number of bytes, at least %d, and not %s", smallestWindow, value)
		case key != "tools" && key != "window":
			problem = fmt.Sprintf("the model player has no setting %q; it has tools and window", key)
		default:
			continue
		}
		return &sdk.SettingError{Key: key, Problem: problem}
	}
	return nil
}
