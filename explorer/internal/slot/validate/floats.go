package validate

import (
	"math"
	"sync"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// floats says where a type of message has floating-point numbers, by the numbers of its fields.
type floats []floatField

// A floatField is itself a number, or a message with some within it, or neither.
type floatField struct {
	isNumber bool
	within   floats
}

// knownFloats holds the results of floatsOf.
var knownFloats sync.Map

// floatsOf is nil for a message that can hold no such number.
func floatsOf(d protoreflect.MessageDescriptor) (all floats) {
	known, ok := knownFloats.Load(d)
	if ok {
		return known.(floats)
	}
	for i := range d.Fields().Len() {
		f := d.Fields().Get(i)
		found := floatField{isNumber: f.Kind() == protoreflect.FloatKind || f.Kind() == protoreflect.DoubleKind}
		if f.Message() != nil {
			found.within = floatsOf(f.Message())
		}
		if found.isNumber || found.within != nil {
			all = append(all, make(floats, max(int(f.Number())+1-len(all), 0))...)
			all[f.Number()] = found
		}
	}
	knownFloats.Store(d, all)
	return all
}

// allFit reports whether an encoded message surely has no number that is out of bounds.
func (fs floats) allFit(data []byte) bool {
	for fs != nil && len(data) > 0 {
		number, kind, tag := protowire.ConsumeTag(data)
		if tag < 0 {
			return false
		}
		size := protowire.ConsumeFieldValue(number, kind, data[tag:])
		if size < 0 || int(number) < len(fs) && !fs[number].fits(kind, data[tag:]) {
			return false
		}
		data = data[tag+size:]
	}
	return true
}

func (f floatField) fits(kind protowire.Type, data []byte) bool {
	switch {
	case f.within != nil && kind == protowire.BytesType:
		message, _ := protowire.ConsumeBytes(data)
		return f.within.allFit(message)
	case f.isNumber && kind == protowire.Fixed32Type:
		bits, _ := protowire.ConsumeFixed32(data)
		return fits(float64(math.Float32frombits(bits)))
	case f.isNumber && kind == protowire.Fixed64Type:
		bits, _ := protowire.ConsumeFixed64(data)
		return fits(math.Float64frombits(bits))
	}
	// A packed list is left to the walk.
	return !f.isNumber
}
