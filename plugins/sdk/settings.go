package sdk

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// SettingError is what Describe returns for a setting that it can't use.
// The user is shown the problem with the file and line where the setting was made.
type SettingError struct {
	// Key is the setting's name; nested ones are joined with dots.
	Key string
	// Problem says what is wrong, and how to mend it.
	Problem string
}

func (e *SettingError) Error() string { return e.Key + ": " + e.Problem }

// DecodeSettings fills in the fields of v that the settings name, as [json.Unmarshal] does.
// To have unknown settings refused, say so in [Ground]'s schema.
func DecodeSettings(s *Settings, v any) error {
	if s.GetJson() == "" {
		return nil
	}
	err := json.Unmarshal([]byte(s.Json), v)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return &SettingError{Key: wrong.Field, Problem: fmt.Sprintf("got %s, want %s", wrong.Value, wrong.Type)}
	}
	return err
}

// SettingPath makes absolute a path that was given in the setting key. A relative one starts from
// the file that set it or, after --set, from where the user stood. It may begin with "~/".
func SettingPath(s *Settings, key, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		path = filepath.Join(os.Getenv("HOME"), rest)
	} else if !filepath.IsAbs(path) {
		path = filepath.Join(s.GetFolders()[key], path)
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}
