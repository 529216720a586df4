package model

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	defaultWindow  = 96000
	smallestWindow = 2000
)

// The forms in which a builder's model can answer.
const (
	asTools = "tools"
	asJSON  = "json"
	asText  = "text"
)

// settings bear on building only.
type settings struct {
	// Form is empty until the user, or a reply, has said.
	Form string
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
		case key == "form" && !p.settings.readForm(value):
			problem = fmt.Sprintf("form takes tools, json or text, and not %s", value)
		case key == "window" && (json.Unmarshal(value, &p.settings.Window) != nil || p.settings.Window < smallestWindow):
			problem = fmt.Sprintf("window takes a number of bytes, at least %d, and not %s", smallestWindow, value)
		case key != "form" && key != "window":
			problem = fmt.Sprintf("the model player has no setting %q; it has form and window", key)
		default:
			continue
		}
		return &sdk.SettingError{Key: key, Problem: problem}
	}
	return nil
}

func (s *settings) readForm(value json.RawMessage) bool {
	s.Form = strings.ToLower(strings.Trim(string(value), `"`))
	return slices.Contains([]string{asTools, asJSON, asText}, s.Form)
}
