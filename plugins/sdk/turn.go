package sdk

import (
	"iter"
	"slices"
)

// MostSteps is the most steps that a player may choose at once.
const MostSteps = 256

// Line spells an action on one line. Equal lines are the same action.
func Line(a *Action) string {
	if a.GetArguments() == "" {
		return a.GetName()
	}
	return a.Name + " " + a.Arguments
}

// Groups yields each turn that the domain didn't type for itself, with the last of the domain's
// own turns that follow it, or with itself if none does. The first has the action, its way and
// its reply; the last has the cues and the place that hold afterwards.
func Groups(turns []*Turn) iter.Seq2[*Turn, *Turn] {
	return func(yield func(first, last *Turn) bool) {
		for i := 0; i < len(turns); {
			end := i + 1
			for end < len(turns) && turns[end].Actor == ByDomain {
				end++
			}
			if !yield(turns[i], turns[end-1]) {
				return
			}
			i = end
		}
	}
}

// Surprised reports whether an observation differs from what the step expected.
func Surprised(step *Step, o *Observation) bool {
	return step.Title != nil && *step.Title != o.GetScene().GetTitle() ||
		step.Score != nil && *step.Score != o.GetScore() ||
		len(step.Effects) > 0 && !slices.Contains(step.Effects, o.GetEffect())
}
