package wire

import (
	"errors"
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// ErrUnwritable marks a message that has no encoding, as one with a text that is not UTF-8.
var ErrUnwritable = errors.New("can't be written")

// The contract has no required fields to look for.
var encoder = proto.MarshalOptions{AllowPartial: true}

// Append adds a message's encoding to data. Meanwhile no other goroutine may read the message itself.
func (c *Codec) Append(data []byte, m proto.Message) (_ []byte, err error) {
	req, ok := m.(*pb.HelpRequest)
	if ok && c.Share && req.Best != nil {
		data, err = c.appendWithBest(data, req)
	} else {
		data, err = encoder.MarshalAppend(data, m)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnwritable, err)
	}
	return data, nil
}

func (c *Codec) appendWithBest(data []byte, req *pb.HelpRequest) ([]byte, error) {
	if req.Best != c.best {
		encoded, err := encoder.Marshal(req.Best)
		if err != nil {
			return nil, err
		}
		c.best, c.bestData = req.Best, encoded
	}
	req.Best = nil
	data, err := encoder.MarshalAppend(data, req)
	req.Best = c.best
	return appendField(data, helpBest, c.bestData), err
}

func appendField(data []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(data, number, protowire.BytesType), value)
}
