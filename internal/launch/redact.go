package launch

import (
	"os"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// shortestSecret keeps a placeholder such as "x" from being blotted out of every word.
const shortestSecret = 4

// secrets blots out some values.
type secrets struct {
	*strings.Replacer
	values []string
}

// secretsIn gives the values of some variables. It is nil if none has one.
func secretsIn(variables []string) *secrets {
	var pairs, values []string
	for _, name := range variables {
		if value := os.Getenv(name); len(value) >= shortestSecret {
			pairs = append(pairs, value, "[$"+name+"]")
			values = append(values, value)
		}
	}
	if len(pairs) == 0 {
		return nil
	}
	return &secrets{strings.NewReplacer(pairs...), values}
}

// blot takes the latest of a stream, and holds back an end that may turn out to be a secret's start.
func (s *secrets) blot(text string) (safe, held string) {
	text = s.Replace(text)
	cut := len(text)
	for _, value := range s.values {
		for i := max(0, len(text)-len(value)+1); i < cut; i++ {
			if strings.HasPrefix(value, text[i:]) {
				cut = i
			}
		}
	}
	return text[:cut], text[cut:]
}

// redact goes through every string of a message.
func redact(r *secrets, m protoreflect.Message) {
	one := func(field protoreflect.FieldDescriptor, v protoreflect.Value) protoreflect.Value {
		switch field.Kind() {
		case protoreflect.StringKind:
			return protoreflect.ValueOfString(r.Replace(v.String()))
		case protoreflect.BytesKind:
			return protoreflect.ValueOfBytes([]byte(r.Replace(string(v.Bytes()))))
		case protoreflect.MessageKind:
			redact(r, v.Message())
		}
		return v
	}
	m.Range(func(field protoreflect.FieldDescriptor, v protoreflect.Value) bool {
		switch {
		case field.IsList():
			for i := range v.List().Len() {
				v.List().Set(i, one(field, v.List().Get(i)))
			}
		case !field.IsMap():
			m.Set(field, one(field, v))
		}
		return true
	})
}
