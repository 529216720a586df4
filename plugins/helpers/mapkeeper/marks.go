package mapkeeper

import (
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/internal/mention"
	"github.com/cairn/cairn/plugins/helpers/mapkeeper/internal/maze"
	"github.com/cairn/cairn/plugins/sdk"
)

// mostMarks bounds the things that are watched for.
const mostMarks = 32

// mark is a thing that the player has parted with in this life, and that may lie where that was.
type mark struct {
	id    maze.Mark
	name  mention.Words
	place string
}

// followMarks follows the things that are left and picked up, and looks for them on arriving.
// A loss that the action didn't cause is no mark, as it may have happened anywhere.
func (k *keeper) followMarks(turn *sdk.Turn, cues *sdk.Observation, moved bool) {
	before, now := k.carried, cues.GetCarried()
	k.carried = now
	switch {
	case moved && len(k.marks) > 0 && k.inMaze(k.here()) && !cues.GetScene().GetDark():
		k.lookForMarks(turn.Observation.GetText()+"\n"+cues.GetText(), cues.GetScene())
	case moved:
	case len(now) < len(before) && turn.Observation.GetEffect() == sdk.EffectChanged:
		k.leave(lacking(before, now, turn.Action))
	case len(now) > len(before):
		k.pickUp(lacking(now, before, turn.Action))
	}
}

// lacking lists the names that a shorter list has lost. A thing's name may change with what else is
// carried, so if there are too many, they are the longest that the action has.
func lacking(longer, shorter []string, action *sdk.Action) []mention.Words {
	var names []mention.Words
	for _, name := range longer {
		if !slices.Contains(shorter, name) {
			plain, _, _ := strings.Cut(name, " (")
			names = append(names, mention.Of(plain))
		}
	}
	if len(names) > len(longer)-len(shorter) {
		said := mention.Of(sdk.Line(action))
		names = slices.DeleteFunc(names, func(name mention.Words) bool { return !said.Has(name) })
	}
	return names
}

func (k *keeper) leave(names []mention.Words) {
	var left []maze.Mark
	for _, name := range names[:min(len(names), mostMarks-len(k.marks))] {
		k.marked++
		k.marks, left = append(k.marks, mark{k.marked, name, k.here()}), append(left, k.marked)
	}
	if len(left) > 0 && k.inMaze(k.here()) {
		k.learner.See(left, nil)
	}
}

func (k *keeper) pickUp(names []mention.Words) {
	had := len(k.marks)
	k.marks = slices.DeleteFunc(k.marks, func(m mark) bool {
		return slices.ContainsFunc(names, func(name mention.Words) bool { return name.Has(m.name) || m.name.Has(name) })
	})
	if len(k.marks) == had && k.inMaze(k.here()) {
		k.learner.Gain()
	}
}

// lookForMarks tells the learner which of the things left in mazes a text names, apart from the scene's lasting words.
func (k *keeper) lookForMarks(text string, s *sdk.Scene) {
	words, lasting := mention.Of(text), mention.Of(s.GetTitle()+"\n"+s.GetDescription())
	var present, missed []maze.Mark
	for _, m := range k.marks {
		mistakable := lasting.Has(m.name) || slices.ContainsFunc(k.marks, func(other mark) bool { return other.id != m.id && other.name.Has(m.name) })
		switch {
		case mistakable || !k.inMaze(m.place):
		case k.shows(words, m.name):
			present = append(present, m.id)
		case !words.HasAny(m.name) || !words.Has(m.name) && lasting.HasAny(m.name):
			missed = append(missed, m.id)
		}
	}
	if len(present)+len(missed) > 0 {
		k.learner.See(present, missed)
	}
}

// shows reports whether some words name a thing as they usually do, going by the word before its name.
// So "a thief with a large bag" isn't taken for the leather bag, once that has been seen.
func (k *keeper) shows(words, name mention.Words) bool {
	usual := false
	for _, before := range words.Before(name) {
		if k.wordings[name] == nil {
			k.wordings[name] = map[string]int{}
		}
		counts := k.wordings[name]
		most := slices.Max(append(slices.Collect(maps.Values(counts)), 0))
		usual = usual || counts[before] == most
		counts[before]++
	}
	return usual
}
