package grade

import (
	"math"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

func TestDriftIsGradedOnceTheReckoningHasSettled(t *testing.T) {
	var run []*pb.Played
	for n := range uint32(Settled + 11) {
		// Far off at first, and then by 5 metres of 100 and by 4 degrees across the seam.
		reckoned := &sdk.Pose{X: 5, Y: 100, Heading: 178}
		if n < Settled {
			reckoned = &sdk.Pose{}
		}
		run = append(run, &pb.Played{
			Turn:   &sdk.Turn{Number: n, Pose: reckoned, Observation: &sdk.Observation{Field: &sdk.Field{Fell: n == 3 || n == 90, Rested: n == 50}}},
			Unseen: &sdk.Unseen{Pose: &sdk.Pose{Y: 100, Heading: -178}},
		})
	}
	var kept, forgot Play
	kept.Add(run, false)
	forgot.Add(run, true)
	all, rested := Together([]*Play{&kept, &forgot})
	if forgot.Close(); forgot.Median != nil {
		t.Errorf("a run with a reckoning of its own was graded: %+v", forgot.Median)
	}
	if math.Abs(all.Worst.Heading-4) > 0.01 || math.Abs(all.Median.Position-0.05) > 0.001 || rested != 2 || all.FirstRest != 50 || all.Falls != 4 || all.FallsBefore != 2 {
		t.Errorf("got %+v, with the median %+v", all, all.Median)
	}
}
