package validate

import (
	"fmt"
	"math"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// What one field may hold. The root hands most of a reply on, with more beside it, to plugins that
// calculate with it and to records that are kept as JSON.
const (
	largestNumber = 1e9
	longestText   = 4 << 20
	mostBytes     = 16 << 20
)

// Bounds finds a number that is NaN or vast, or a text or an image that is too large, in a reply or a
// piece of one, which was decoded from some data.
func Bounds(piece proto.Message, data []byte) error {
	m := piece.ProtoReflect()
	// This is on the path of every turn, and to skim the data is much quicker than to walk the message.
	if len(data) <= longestText && floatsOf(m.Descriptor()).allFit(data) {
		return nil
	}
	return walk(m)
}

func fits(n float64) bool { return math.Abs(n) <= largestNumber }

func walk(m protoreflect.Message) (err error) {
	for fields, n := m.Descriptor().Fields(), 0; n < fields.Len(); n++ {
		f := fields.Get(n)
		switch {
		case !m.Has(f):
		case f.IsList():
			for list, i := m.Get(f).List(), 0; i < list.Len() && err == nil; i++ {
				err = bound(f, list.Get(i))
			}
		case f.IsMap():
			m.Get(f).Map().Range(func(key protoreflect.MapKey, v protoreflect.Value) bool {
				if err = bound(f.MapKey(), key.Value()); err == nil {
					err = bound(f.MapValue(), v)
				}
				return err == nil
			})
		default:
			err = bound(f, m.Get(f))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func bound(f protoreflect.FieldDescriptor, v protoreflect.Value) error {
	tooLong := func(size, most int) error {
		if size <= most {
			return nil
		}
		return fmt.Errorf("its %s.%s has %d bytes, and the most is %d", f.Parent().Name(), f.Name(), size, most)
	}
	switch f.Kind() {
	case protoreflect.FloatKind, protoreflect.DoubleKind:
		if n := v.Float(); !fits(n) {
			return fmt.Errorf("its %s.%s is %.3g, and must be a number within ±%g", f.Parent().Name(), f.Name(), n, largestNumber)
		}
	case protoreflect.StringKind:
		return tooLong(len(v.String()), longestText)
	case protoreflect.BytesKind:
		return tooLong(len(v.Bytes()), mostBytes)
	case protoreflect.MessageKind:
		// How long a question may be is for its model to say.
		if _, question := v.Message().Interface().(*pb.Question); !question {
			return walk(v.Message())
		}
	}
	return nil
}
