package report

import "github.com/cairn/cairn/explorer/internal/bench"

const steps = 20

// Step is a stretch of a learning curve, up to so many turns. It counts the sessions that lasted that long.
type Step struct {
	Turns float64 `json:"turns"`
	Estimate
}

// scoreOver is the mean score of the runs in a stretch of a session, each weighted by its turns there.
// A run that showed no score counts as 0.
func scoreOver(curve []bench.Point, from, to float64) (score float64) {
	began := 0.0
	for _, run := range curve {
		if within := min(float64(run.Turns), to) - max(began, from); within > 0 && run.Score != nil {
			score += float64(*run.Score) * within / (to - from)
		}
		began = float64(run.Turns)
	}
	return score
}

func (g *Group) traceCurves() {
	longest := 0.0
	for _, arm := range g.Arms {
		for _, s := range arm.samples(bestScore) {
			longest = max(longest, float64(s.cell.Turns))
		}
	}
	for _, arm := range g.Arms {
		samples := arm.samples(bestScore)
		for i := range steps {
			from, to := longest*float64(i)/steps, longest*float64(i+1)/steps
			var scores []float64
			for _, s := range samples {
				if turns := float64(s.cell.Turns); turns > from {
					scores = append(scores, scoreOver(s.cell.Curve, from, min(to, turns)))
				}
			}
			if e := mean(scores); e != nil {
				arm.Curve = append(arm.Curve, Step{to, *e})
			}
		}
	}
}
