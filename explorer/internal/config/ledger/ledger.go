// Package ledger reads and edits the user's file that binds each slot to a plugin and, optionally,
// a model. The file names the variables that hold keys; it never holds a key.
package ledger

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/cairn/cairn/internal/userfile"
	"github.com/cairn/cairn/plugins/sdk"
)

// The slots that every session fills.
const (
	Player    = "player"
	Recorder  = "recorder"
	MapKeeper = "map_keeper"
	Reflector = "reflector"
	Scorer    = "scorer"
)

// The slots that a session fills when its domain has goals.
const (
	Planner   = "planner"
	Evaluator = "evaluator"
	Judge     = "judge"
)

// Slots returns every slot that a ledger or a playbook may name.
func Slots() []string {
	return []string{Player, Recorder, MapKeeper, Reflector, Scorer, Planner, Evaluator, Judge}
}

// Essential returns the slots whose work a session can't go on without.
func Essential() []string { return []string{Player, Planner, Evaluator, Judge} }

// The allowance of a slot that gives no time.
const (
	timeByRules   = time.Minute
	timeWithModel = 3 * time.Minute
	// timeToReflect is for a model that reads a whole run, thinks, and writes at length.
	timeToReflect = 10 * time.Minute
)

//go:embed default.yaml
var defaultText string

// Ledger is the file as it was when it was loaded. It is safe for concurrent use.
type Ledger struct {
	Path string
	// Exists is false when the embedded default stands in for a missing file.
	Exists    bool
	Retry     Retry
	Providers []Provider
	// Entries are the slots that the file names, in its order.
	Entries []Binding
	Traces  Traces
}

// Retry says how often a dropped call is tried again, and how long to wait before each try.
type Retry struct {
	Times int
	Wait  time.Duration
}

// Binding is what fills a slot.
type Binding struct {
	// Playbook is empty unless the entry is for one playbook only.
	Playbook string
	Slot     string
	// Plugin is a name or an absolute path.
	Plugin string
	// At is the entry's FILE:LINE, or empty for a default.
	At string
	// Flagged names the setting that a flag gave, if At is that flag.
	Flagged string
	// Time is the allowance for a helper's work at a wrap-up, or for one choice of a player.
	Time time.Duration
	// Model is nil when the slot works by rules.
	Model *Model
	// Price is that of the slot's model or, with none, of the model that its plugin uses by itself.
	// It is nil when the ledger gives none.
	Price *Price
	// Named says that the entry gave the plugin, which is otherwise the slot's default.
	Named bool
	// Settings are for the plugin, or nil.
	Settings *sdk.Settings
	// Secrets name the variables that the plugin gets though they hold secrets, such as a login.
	Secrets []string
}

// Load reads the ledger at path. Unless it must exist, a missing file is the embedded default.
func Load(path string, mustExist bool) (*Ledger, error) {
	text, exists, err := read(path)
	if err != nil {
		return nil, err
	}
	if mustExist && !exists {
		return nil, fmt.Errorf("%s: there is no such ledger; check the path, or make one with `cairn ledger init`", path)
	}
	l, err := parse(path, text)
	if err != nil {
		return nil, err
	}
	l.Exists = exists
	return l, nil
}

func read(path string) (text string, exists bool, err error) {
	text, err = userfile.ReadText(path, userfile.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return defaultText, false, nil
	}
	return text, true, err
}

// Lookup returns what fills a slot in a playbook's sessions.
// An entry for the playbook replaces the general one.
func (l *Ledger) Lookup(playbook, slot string) Binding {
	found := Binding{Slot: slot}.withDefaults()
	for _, b := range l.Entries {
		switch {
		case b.Slot != slot:
		case b.Playbook == playbook:
			return b
		case b.Playbook == "":
			found = b
		}
	}
	return found
}

// Name is the entry's key in the file: "reflector" or "zork1/reflector".
func (b Binding) Name() string {
	if b.Playbook == "" {
		return b.Slot
	}
	return b.Playbook + "/" + b.Slot
}

// modelPlayer is the bundled player that needs a model.
const modelPlayer = "model"

func (b Binding) withDefaults() Binding {
	switch {
	case b.Plugin != "":
	case b.Slot == Player && b.Model != nil:
		b.Plugin = modelPlayer
	case b.Slot == Player:
		b.Plugin = "scout"
	case b.Slot == MapKeeper:
		b.Plugin = "mapkeeper"
	default:
		b.Plugin = b.Slot
	}
	switch {
	case b.Time != 0:
	case b.Model != nil && b.Slot == Reflector:
		b.Time = timeToReflect
	case b.Model != nil:
		b.Time = timeWithModel
	default:
		b.Time = timeByRules
	}
	return b
}

// SecretVariables names every variable that keys are read from. No plugin may inherit them.
func (l *Ledger) SecretVariables() []string {
	var names []string
	for _, key := range l.Keys() {
		names = append(names, key.Variable)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Keys returns the keys of all providers and collectors, OpenTelemetry's own headers among them.
func (l *Ledger) Keys() []Key {
	keys := []Key{{Variable: "OTEL_EXPORTER_OTLP_HEADERS"}, {Variable: "OTEL_EXPORTER_OTLP_TRACES_HEADERS"}}
	for _, p := range l.Providers {
		keys = append(keys, p.Key)
	}
	for _, c := range l.Traces.Collectors {
		keys = append(keys, c.Key, c.PublicKey)
	}
	return slices.DeleteFunc(keys, func(k Key) bool { return k.Variable == "" })
}
