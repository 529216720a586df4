package cli

import (
	"cmp"
	"fmt"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/cairn/cairn/plugins/sdk"
)

// cuesText gives a turn's cues a line each, under the names that a domain's author sets them by.
func cuesText(o *sdk.Observation) string {
	cues := proto.CloneOf(o)
	cues.Text, cues.Images, cues.Offers = "", nil, nil
	if cues.Board != nil {
		cues.Board.Grids = nil
	}
	return cmp.Or(strings.Join(cueLines(cues.ProtoReflect()), "\n"), "The turn had no cues.")
}

// cueLines indents what a cue holds beneath its name.
func cueLines(m protoreflect.Message) (lines []string) {
	fields := m.Descriptor().Fields()
	for i := range fields.Len() {
		field := fields.Get(i)
		if !m.Has(field) {
			continue
		}
		held := heldLines(field, m.Get(field))
		if len(held) == 1 && isWord(field) {
			lines = append(lines, field.TextName()+": "+held[0])
			continue
		}
		lines = append(lines, field.TextName()+":")
		for _, line := range held {
			lines = append(lines, "  "+line)
		}
	}
	return lines
}

// isWord reports whether a cue has no parts of its own to show.
func isWord(field protoreflect.FieldDescriptor) bool {
	return field.Message() == nil || field.Message() == new(sdk.Action).ProtoReflect().Descriptor()
}

func heldLines(field protoreflect.FieldDescriptor, v protoreflect.Value) (lines []string) {
	if !field.IsList() {
		return valueLines(field, v)
	}
	for i := range v.List().Len() {
		item := valueLines(field, v.List().Get(i))
		lines = append(lines, oneLine(strings.Join(item, ", ")))
	}
	return lines
}

func valueLines(field protoreflect.FieldDescriptor, v protoreflect.Value) []string {
	switch field.Kind() {
	case protoreflect.MessageKind:
		if action, ok := v.Message().Interface().(*sdk.Action); ok {
			return []string{sdk.Line(action)}
		}
		return cueLines(v.Message())
	case protoreflect.EnumKind:
		name := v.String()
		if known := field.Enum().Values().ByNumber(v.Enum()); known != nil {
			_, name, _ = strings.Cut(string(known.Name()), "_")
		}
		return []string{strings.ToLower(name)}
	case protoreflect.StringKind:
		return []string{fmt.Sprintf("%q", v.String())}
	case protoreflect.FloatKind, protoreflect.DoubleKind:
		return []string{fmt.Sprintf("%.4g", v.Float())}
	}
	return []string{v.String()}
}
