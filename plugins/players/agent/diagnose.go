package agent

import (
	"context"
	"maps"
	"os/exec"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// Diagnose runs no CLI, and so can't tell whether one is logged in.
func (*player) Diagnose(context.Context) (needs []*sdk.Need) {
	for _, name := range slices.Sorted(maps.Keys(presets)) {
		need := &sdk.Need{Name: name + ", as a builder", Optional: true}
		if _, err := exec.LookPath(name); err != nil {
			need.Problem = "to get it: " + presets[name].install
		}
		needs = append(needs, need)
	}
	return needs
}
