// Package host finds plugins, and says what they start with: neither the user's keys nor the
// terminal's input. Package launch runs them, as it does for the contract's checks.
package host

import (
	"path/filepath"

	"github.com/cairn/cairn/plugins/sdk/launch"
)

type (
	// Spec says how to start a plugin.
	Spec = launch.Spec
	// Plugin is a running plugin.
	Plugin = launch.Plugin
)

// ErrDied marks a call during which the plugin's process ended.
var ErrDied = launch.ErrDied

// Start runs a plugin and waits for its handshake.
func Start(spec Spec) (*Plugin, error) { return launch.Start(spec) }

// LogFile is where the plugin in a slot has its output kept.
func LogFile(home, name, slot string) string { return filepath.Join(home, "logs", name, slot+".log") }
