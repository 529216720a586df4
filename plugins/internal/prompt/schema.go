package prompt

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Field is a property of a JSON object, with its JSON Schema.
type Field struct{ Name, Schema string }

// Object is the JSON Schema of an object with just these fields. It keeps their order, which is
// the order in which a constrained model writes them.
func Object(fields ...Field) string {
	names, properties := make([]string, len(fields)), make([]string, len(fields))
	for i, f := range fields {
		names[i], properties[i] = fmt.Sprintf("%q", f.Name), fmt.Sprintf("%q:%s", f.Name, f.Schema)
	}
	return fmt.Sprintf(`{"type":"object","properties":{%s},"required":[%s],"additionalProperties":false}`,
		strings.Join(properties, ","), strings.Join(names, ","))
}

// List is the JSON Schema of a list of at most so many items.
func List(item string, most int) string {
	return fmt.Sprintf(`{"type":"array","items":%s,"maxItems":%d}`, item, most)
}

// Text is the JSON Schema of a string of at most so many characters.
func Text(most int) string { return fmt.Sprintf(`{"type":"string","maxLength":%d}`, most) }

// Sentence is the JSON Schema of a string that is too long to be a word or two, which is all that
// a small model writes if it may.
func Sentence(most int) string {
	return fmt.Sprintf(`{"type":"string","minLength":24,"maxLength":%d}`, most)
}

// OneOf is the JSON Schema of one of these numbers or, given none, of any.
func OneOf(numbers []uint32) string {
	if len(numbers) == 0 {
		return `{"type":"integer"}`
	}
	list, _ := json.Marshal(numbers)
	return fmt.Sprintf(`{"type":"integer","enum":%s}`, list)
}
