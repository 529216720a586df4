package wire

import (
	"bytes"
	"cmp"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// The numbers of the fields that lead to cues.
const (
	responsePlayed  = 1
	playedTurn      = 1
	chooseTurns     = 2
	observeTurns    = 3
	helpRun         = 2
	helpBest        = 3
	runTurns        = 3
	turnObservation = 4
	cueScene        = 3
	cueCarried      = 4
	cueLinks        = 8
	cueOffers       = 9
)

// A Codec serves one connection, and one call at a time. The zero value shares nothing.
type Codec struct {
	// Share promises that no cue is changed once it has been encoded or decoded, nor a best run.
	Share bool
	// Inspect, if set, is given all that is decoded, piece by piece, with the piece's encoding.
	// It may change a piece. One that is shared comes only the first time.
	Inspect func(piece proto.Message, data []byte) error

	// cues holds observations of one field each, by their encoding.
	cues cache[string, *pb.Observation]
	// newOffers says that the message in hand has only offers that were not sent before.
	newOffers bool
	// best is the latest best run, and bestData its encoding.
	best     *pb.Run
	bestData []byte
	scratch  []byte
}

// Decode fills in an empty message. It keeps no reference to the data.
func (c *Codec) Decode(data []byte, m proto.Message) error {
	parts := c.partsOf(m)
	if !c.Share || parts == 0 {
		return c.unmarshal(data, m)
	}
	var few [8]span
	spans := few[:0]
	c.scratch = c.scratch[:0]
	for at := 0; at < len(data); {
		number, kind, size := protowire.ConsumeField(data[at:])
		switch last := len(spans) - 1; {
		case size < 0:
			return protowire.ParseError(size)
		case kind != protowire.BytesType || parts>>number&1 == 0:
			c.scratch = append(c.scratch, data[at:at+size]...)
		case last >= 0 && spans[last].number == number && spans[last].end == at:
			spans[last].end += size
			spans[last].count++
		default:
			spans = append(spans, span{number: number, start: at, end: at + size, count: 1})
		}
		at += size
	}
	if err := c.unmarshal(c.scratch, m); err != nil {
		return err
	}
	for _, s := range spans {
		if err := c.addSpan(m, s, data[s.start:s.end]); err != nil {
			return err
		}
	}
	return nil
}

// A span is so many fields in a row that have one number.
type span struct {
	number            protowire.Number
	start, end, count int
}

// partsOf has a bit for each field of a message that is a cue, or leads to some.
func (c *Codec) partsOf(m proto.Message) uint64 {
	switch m.(type) {
	case *pb.Observation:
		if c.newOffers {
			return 1<<cueScene | 1<<cueCarried | 1<<cueLinks
		}
		return 1<<cueScene | 1<<cueCarried | 1<<cueLinks | 1<<cueOffers
	case *pb.Turn:
		return 1 << turnObservation
	case *pb.Played:
		return 1 << playedTurn
	case *pb.StartResponse, *pb.ActResponse:
		return 1 << responsePlayed
	case *pb.ChooseRequest:
		return 1 << chooseTurns
	case *pb.ObserveRequest:
		return 1 << observeTurns
	case *pb.HelpRequest:
		return 1<<helpRun | 1<<helpBest
	case *pb.Run:
		return 1 << runTurns
	}
	return 0
}

func (c *Codec) unmarshal(data []byte, m proto.Message) error {
	if len(data) == 0 {
		return nil
	}
	err := proto.UnmarshalOptions{Merge: true, AllowPartial: true}.Unmarshal(data, m)
	if err != nil || c.Inspect == nil {
		return err
	}
	return c.Inspect(m, data)
}

func (c *Codec) addSpan(m proto.Message, s span, data []byte) error {
	o, ok := m.(*pb.Observation)
	if ok && s.number != cueOffers {
		return c.addCue(o, data)
	}
	if ok {
		o.Offers = slices.Grow(o.Offers, s.count)
	}
	for len(data) > 0 {
		_, _, tag := protowire.ConsumeTag(data)
		value, size := protowire.ConsumeBytes(data[tag:])
		if err := c.addPart(m, s.number, data[:tag+size], value); err != nil {
			return err
		}
		data = data[tag+size:]
	}
	return nil
}

// addPart decodes one field, which is given whole and as its value alone.
func (c *Codec) addPart(m proto.Message, number protowire.Number, field, value []byte) error {
	switch m := m.(type) {
	case *pb.Observation:
		return c.addCue(m, field)
	case *pb.Turn:
		return c.Decode(value, made(&m.Observation))
	case *pb.Played:
		return c.Decode(value, made(&m.Turn))
	case *pb.StartResponse:
		return c.Decode(value, added(&m.Played))
	case *pb.ActResponse:
		return c.Decode(value, added(&m.Played))
	case *pb.ChooseRequest:
		return c.Decode(value, added(&m.Turns))
	case *pb.ObserveRequest:
		return c.Decode(value, added(&m.Turns))
	case *pb.Run:
		return c.Decode(value, added(&m.Turns))
	case *pb.HelpRequest:
		if number == helpRun {
			return c.Decode(value, made(&m.Run))
		}
		return c.addBest(m, value)
	}
	return nil
}

func (c *Codec) addCue(o *pb.Observation, data []byte) error {
	cue := c.cues.recent[string(data)]
	if cue == nil {
		key := string(data)
		cue = c.cues.older[key]
		if cue == nil {
			cue = &pb.Observation{}
			if err := c.unmarshal(data, cue); err != nil {
				return err
			}
		}
		c.cues.put(key, cue, len(key))
	}
	o.Scene = merged(o.Scene, cue.Scene)
	o.Carried, o.Links, o.Offers = joined(o.Carried, cue.Carried), joined(o.Links, cue.Links), append(o.Offers, cue.Offers...)
	return nil
}

func (c *Codec) addBest(req *pb.HelpRequest, data []byte) error {
	if c.best == nil || !bytes.Equal(data, c.bestData) {
		best := &pb.Run{}
		if err := c.Decode(data, best); err != nil {
			return err
		}
		c.best, c.bestData = best, bytes.Clone(data)
	}
	req.Best = merged(req.Best, c.best)
	return nil
}

// merged joins the two parts of a message that was sent in parts, and changes neither.
func merged[T interface {
	comparable
	proto.Message
}](first, second T) T {
	var none T
	if first == none || second == none {
		return cmp.Or(first, second)
	}
	whole := proto.CloneOf(first)
	proto.Merge(whole, second)
	return whole
}

// joined shares the second list if there is no first. It leaves no room to append in.
func joined[T any](first, second []T) []T {
	if len(first) == 0 {
		return slices.Clip(second)
	}
	return append(first, second...)
}

func made[T any](field **T) *T {
	if *field == nil {
		*field = new(T)
	}
	return *field
}

func added[T any](list *[]*T) *T {
	item := new(T)
	*list = append(*list, item)
	return item
}
