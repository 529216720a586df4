package explorer

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/plugins/sdk"
)

// clearance says how many of the steps may go to the domain at once. If none, it says why.
func (r *run) clearance(steps []*sdk.Step) (n int, refusal string) {
	for i, step := range steps {
		if name := r.forbidden(step.Action); name != "" && i == 0 {
			r.watcher.Forbidden(name)
			return 0, fmt.Sprintf("%q was not sent: it can't be undone, and the user has not allowed it (--allow %s).", sdk.Line(step.Action), name)
		} else if name != "" {
			steps = steps[:i]
			break
		}
	}
	if r.crew.ground.ActionsPerMinute > 0 {
		steps = steps[:1]
	}
	if r.NoGuard {
		return len(steps), ""
	}
	n, r.directive = r.guard.Check(steps)
	return n, r.directive
}

// forbidden names the irreversible action that this is, unless the user has allowed it.
func (r *run) forbidden(a *sdk.Action) string {
	ground := r.crew.ground
	for _, spec := range ground.Actions {
		if !spec.Irreversible || slices.Contains(r.Allow, spec.Name) || slices.Contains(r.Allow, "all") {
			continue
		}
		line := strings.ToLower(strings.Join(strings.Fields(a.Name), " ")) + " "
		if a.Name == spec.Name || ground.FreeText && strings.HasPrefix(line, strings.ToLower(spec.Name)+" ") {
			return spec.Name
		}
	}
	return ""
}

// keepRate waits until the domain's rate of actions allows another. It is false if ctx ends first.
func (r *run) keepRate(ctx context.Context) bool {
	rate := r.crew.ground.ActionsPerMinute
	if rate <= 0 {
		return true
	}
	if wait := time.Until(r.nextAction); wait > 0 && !r.sleep(ctx, wait) {
		return false
	}
	r.nextAction = time.Now().Add(time.Duration(float64(time.Minute) / float64(rate)))
	return true
}
