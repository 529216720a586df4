package grade

import (
	"math"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// Settled is the number of inputs after which the reckoning is graded.
const Settled = 200

// Drift is how far the reckoned pose was from the true one.
type Drift struct {
	// Heading is in degrees.
	Heading float64 `json:"heading"`
	// Position is a share of the farthest that the player had been from the first spawn point.
	Position float64 `json:"position"`
}

// Play is how a player fared on open ground, and how well its pose was reckoned.
type Play struct {
	Inputs int `json:"inputs"`
	Falls  int `json:"falls"`
	Deaths int `json:"deaths"`
	Rests  int `json:"rests"`
	// FirstRest counts the inputs up to the first resting point, or is zero if none was reached.
	FirstRest int `json:"first_rest"`
	// FallsBefore counts the falls before that, which is all of them if none was reached.
	FallsBefore int `json:"falls_before"`
	// Median and Worst are over the inputs from the [Settled]th on. They are nil if there were
	// fewer, or the domain gives no true pose.
	Median *Drift `json:"median"`
	Worst  *Drift `json:"worst"`

	// Open says that a turn of open ground has been read.
	Open                bool `json:"-"`
	farthest            float64
	headings, positions []float64
}

// Add reads one run. One that began with an empty map has a reckoning of its own, which is not graded.
func (p *Play) Add(run []*pb.Played, forgot bool) {
	for _, played := range run {
		t, truth := played.Turn, played.Unseen.GetPose()
		o := t.Observation
		if p.Open = p.Open || o.GetField() != nil; t.Number == 0 {
			continue
		}
		p.Inputs++
		p.count(o)
		p.farthest = max(p.farthest, math.Hypot(float64(truth.GetX()), float64(truth.GetY())))
		if p.Inputs >= Settled && truth != nil && t.Pose != nil && !forgot && p.farthest > 0 && o.Outcome != sdk.Died {
			_, off := sdk.Toward(t.Pose, float64(truth.X), float64(truth.Y))
			p.headings = append(p.headings, math.Abs(math.Remainder(float64(t.Pose.Heading-truth.Heading), 360)))
			p.positions = append(p.positions, off/p.farthest)
		}
	}
}

func (p *Play) count(o *sdk.Observation) {
	if o.GetField().GetRested() {
		if p.Rests++; p.FirstRest == 0 {
			p.FirstRest = p.Inputs
		}
	}
	if o.GetField().GetFell() {
		if p.Falls++; p.FirstRest == 0 {
			p.FallsBefore++
		}
	}
	if o.GetOutcome() == sdk.Died {
		p.Deaths++
	}
}

// Close works out the drift, once every run has been added.
func (p *Play) Close() {
	if len(p.headings) > 0 {
		p.Median = &Drift{median(p.headings), median(p.positions)}
		p.Worst = &Drift{slices.Max(p.headings), slices.Max(p.positions)}
	}
}

// Together sums the plays of several maps. Its first rest is the median of those reached, and its
// drift is over all their inputs. It also counts the plays that reached a resting point.
func Together(plays []*Play) (all *Play, rested int) {
	all = &Play{}
	var firsts []float64
	for _, p := range plays {
		all.Inputs, all.Falls, all.Deaths = all.Inputs+p.Inputs, all.Falls+p.Falls, all.Deaths+p.Deaths
		all.Rests, all.FallsBefore = all.Rests+p.Rests, all.FallsBefore+p.FallsBefore
		all.headings, all.positions = append(all.headings, p.headings...), append(all.positions, p.positions...)
		if p.FirstRest > 0 {
			firsts = append(firsts, float64(p.FirstRest))
		}
	}
	if all.Close(); len(firsts) > 0 {
		all.FirstRest = int(math.Round(median(firsts)))
	}
	return all, len(firsts)
}

func median(values []float64) float64 {
	values = slices.Sorted(slices.Values(values))
	return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
}
