package validate

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/cairn/cairn/proto/cairn/v1"
)

func TestAWildNumberIsFoundAtAnyDepth(t *testing.T) {
	acted := func(o *pb.Observation) proto.Message {
		return &pb.ActResponse{Played: []*pb.Played{{}, {Turn: &pb.Turn{Number: 1, Observation: o}}}}
	}
	for _, n := range []float64{0, -1e9, 2e9, math.NaN(), math.Inf(-1)} {
		for field, m := range map[string]proto.Message{
			"Observation.reward": acted(&pb.Observation{Text: "Here.", Reward: &n}),
			"Offer.rank":         acted(&pb.Observation{Offers: []*pb.Offer{{Rank: 1}, {Kind: "dig", Rank: float32(n)}}}),
			"Landmark.distance":  acted(&pb.Observation{Field: &pb.Field{Landmarks: []*pb.Landmark{{Distance: float32(n)}}}}),
			"Lesson.weight":      &pb.HelpResponse{Edits: []*pb.Edit{{Change: &pb.Edit_Lesson{Lesson: &pb.Lesson{Weight: float32(n)}}}}},
		} {
			data, _ := proto.Marshal(m)
			if got, sound := fmt.Sprint(Bounds(m, data)), n == 0 || n == -1e9; strings.Contains(got, field) == sound {
				t.Errorf("%s of %g: got %s", field, n, got)
			}
		}
	}
}
