package wire

import (
	"errors"
	"fmt"

	"google.golang.org/protobuf/proto"

	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// mostOffers is the highest number that the contract lets an offer have.
const mostOffers = 4096

// ErrNumbering marks a message whose offers don't fit their numbers.
var ErrNumbering = errors.New("its offers are wrongly numbered")

// offered is the observation that has a message's offers, or nil.
func offered(m proto.Message) *pb.Observation {
	switch m := m.(type) {
	case *pb.ChooseRequest:
		return last(m.Turns).GetObservation()
	case *pb.StartResponse:
		return last(m.Played).GetTurn().GetObservation()
	case *pb.ActResponse:
		return last(m.Played).GetTurn().GetObservation()
	}
	return nil
}

func last[T any](list []*T) *T {
	if len(list) == 0 {
		return nil
	}
	return list[len(list)-1]
}

// sentOffers are those that the other end of a stream has by number. The zero value has none.
type sentOffers struct {
	numbers map[*pb.Offer]int32
	// ring has them from number 1, and a new one takes the number after the latest.
	ring   []*pb.Offer
	latest int32
}

// append encodes a message less the offers that were sent before, and lists all its offers by number.
// Meanwhile no other goroutine may read the observation that has them.
func (s *sentOffers) append(codec *Codec, data []byte, m proto.Message) (_ []byte, list []int32, err error) {
	o := offered(m)
	if offers := o.GetOffers(); len(offers) > 0 {
		list, o.Offers = s.number(offers)
		defer func() { o.Offers = offers }()
	}
	data, err = codec.Append(data, m)
	if err != nil {
		*s = sentOffers{}
		return nil, nil, err
	}
	return data, list, nil
}

func (s *sentOffers) number(offers []*pb.Offer) (list []int32, unsent []*pb.Offer) {
	if s.numbers == nil {
		s.numbers, s.ring = map[*pb.Offer]int32{}, make([]*pb.Offer, 1+mostOffers)
	}
	list = make([]int32, len(offers))
	for i, offer := range offers {
		list[i] = s.numbers[offer]
		if list[i] > 0 {
			continue
		}
		s.latest = s.latest%mostOffers + 1
		if old := s.ring[s.latest]; s.numbers[old] == s.latest {
			delete(s.numbers, old)
		}
		s.numbers[offer], s.ring[s.latest] = s.latest, offer
		list[i], unsent = -s.latest, append(unsent, offer)
	}
	return list, unsent
}

// receivedOffers has a stream's offers at their numbers. The zero value has none.
type receivedOffers []*pb.Offer

// decode fills in an empty message, with the offers that a list gives by number.
func (r *receivedOffers) decode(codec *Codec, data []byte, list []int32, m proto.Message) error {
	codec.newOffers = len(list) > 0
	err := codec.Decode(data, m)
	codec.newOffers = false
	if err != nil || len(list) == 0 {
		return err
	}
	o := offered(m)
	if o == nil {
		return fmt.Errorf("%w: it has no observation for them", ErrNumbering)
	}
	o.Offers, err = r.recall(list, o.Offers)
	return err
}

func (r *receivedOffers) recall(list []int32, sent []*pb.Offer) ([]*pb.Offer, error) {
	if *r == nil {
		*r = make(receivedOffers, 1+mostOffers)
	}
	known, offers := *r, make([]*pb.Offer, len(list))
	for i, n := range list {
		switch {
		case -mostOffers <= n && n < 0 && len(sent) > 0:
			offers[i], known[-n], sent = sent[0], sent[0], sent[1:]
		case 0 < n && n <= mostOffers && known[n] != nil:
			offers[i] = known[n]
		default:
			return nil, fmt.Errorf("%w: none goes with %d", ErrNumbering, n)
		}
	}
	if len(sent) > 0 {
		return nil, fmt.Errorf("%w: %d have no number", ErrNumbering, len(sent))
	}
	return offers, nil
}
