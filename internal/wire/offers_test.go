package wire

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/cairn/cairn/proto/cairn/v1"
)

func offering(offers ...*pb.Offer) *pb.ChooseRequest {
	return &pb.ChooseRequest{Turns: []*pb.Turn{turnAt(0), {Observation: &pb.Observation{Text: "Here.", Offers: offers}}}}
}

func TestAnOfferIsSentOnceUntilItsNumberIsTaken(t *testing.T) {
	all := make([]*pb.Offer, mostOffers+10)
	for i := range all {
		all[i] = &pb.Offer{Action: &pb.Action{Name: fmt.Sprint("try ", i)}}
	}
	var sent sentOffers
	var received receivedOffers
	for i, c := range []struct {
		offers []*pb.Offer
		unsent int
	}{
		{all[:3], 3},
		{[]*pb.Offer{all[2], all[3], all[0], all[3]}, 1},
		{nil, 0},
		// The numbers run out within the list, and those of its first offers are taken again.
		{all, len(all) - 4},
		{all[10:], 0},
		{slices.Concat(all[10:11], all[:1], all[10:11]), 2},
	} {
		req, bare, got := offering(c.offers...), &pb.ChooseRequest{}, &pb.ChooseRequest{}
		data, list, err := sent.append(&Codec{}, nil, req)
		err = errors.Join(err, proto.Unmarshal(data, bare), received.decode(&Codec{Share: true}, data, list, got))
		want := offering(c.offers...)
		if err != nil || !proto.Equal(got, want) || !proto.Equal(req, want) {
			t.Fatalf("message %d didn't arrive as it was, or was changed: %v", i, err)
		}
		if n := len(offered(bare).Offers); n != c.unsent {
			t.Errorf("message %d held %d offers, want %d", i, n, c.unsent)
		}
	}
}

func TestNumbersThatDontFitTheOffersAreRefused(t *testing.T) {
	one, _ := proto.Marshal(offering(&pb.Offer{}))
	for _, list := range [][]int32{{1}, {-1, 2}, {-1, -2}, {-1, 0}, {-mostOffers - 1}, {-1, mostOffers + 1}, {math.MinInt32}} {
		if err := new(receivedOffers).decode(&Codec{}, one, list, &pb.ChooseRequest{}); !errors.Is(err, ErrNumbering) {
			t.Errorf("%v: got %v", list, err)
		}
	}
	known := receivedOffers{1: {}, mostOffers: nil}
	for name, data := range map[string][]byte{"an offer with no number": one, "no turn": nil} {
		if err := known.decode(&Codec{}, data, []int32{1}, &pb.ChooseRequest{}); !errors.Is(err, ErrNumbering) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
