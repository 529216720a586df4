// Package preview works out, from the records alone, what the next run will be told.
package preview

import (
	"cmp"
	"errors"
	"strings"

	"github.com/cairn/cairn/explorer/internal/build/goals"
	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/knowledge/amend"
	"github.com/cairn/cairn/explorer/internal/play/briefing"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/plugins/sdk"
)

// Briefing is what the next run will be told, standing rules first: where it begins or, if one is
// named, at a place. If the playbook can't be read now, the rules are those of the last session.
func Briefing(home string, s *store.Store, place string) (string, error) {
	state, err1 := s.State()
	origin, err2 := s.Origin()
	last, err3 := lastWrappedUp(s)
	marks, err4 := amend.Read(s)
	var progress goals.Progress
	if err := cmp.Or(err1, err2, err3, err4, s.Goals(&progress)); err != nil {
		return "", err
	}
	id, err := amend.PlaceID(state.Map, place)
	o := briefing.Occasion{Place: cmp.Or(id, state.Map.Spawn().GetId()), Last: last, Marks: &marks, Works: progress.Branch != nil}
	if site := state.Map.Place(o.Place).GetSite(); site != nil {
		o.Pose = &sdk.Pose{X: site.X, Y: site.Y}
	}
	if id == "" && last != nil && !last.Respawn && s.Running() {
		o.Place, o.Pose = state.Map.Resolve(last.Place), last.Pose
	}
	if ready := progress.Ready(1); len(ready) > 0 {
		o.Lasting = briefing.Lasting(progress.Facts, progress.Attempt(ready[0]))
	} else if o.Works {
		o.Lasting = "No task is ready to be attempted.\n\n"
	}
	rules := origin.Rules
	if book, err := playbook.Find(home, origin.Target); err == nil {
		rules, o.Room = book.Rules, int(book.Limits.LessonBytes)
	}
	for _, scene := range state.Map.Place(o.Place).GetScenes() {
		o.Shown += scene.Title + "\n" + scene.Description + "\n"
	}
	var text strings.Builder
	for _, rule := range rules {
		text.WriteString("Rule: " + rule + "\n")
	}
	return text.String() + briefing.At(state, o).Text, err
}

// lastWrappedUp is the latest run that added to the map and the notebook, or nil.
func lastWrappedUp(s *store.Store) (*store.Run, error) {
	run, err := s.Run(0)
	for err == nil && (run.End == "" || run.Forget) {
		if run.Number == 1 {
			return nil, nil
		}
		run, err = s.Run(run.Number - 1)
	}
	if errors.Is(err, store.ErrNoRun) {
		return nil, nil
	}
	return run, err
}
