package sdk

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// bearings lie in opposite pairs.
var bearings = []string{"north", "south", "east", "west", "northeast", "southwest", "northwest", "southeast", "up", "down", "in", "out"}

// Offers offers actions that take no arguments.
func Offers(names ...string) []*Offer {
	offers := make([]*Offer, len(names))
	for i, name := range names {
		offers[i] = &Offer{Action: &Action{Name: name}}
	}
	return offers
}

// Ways offers attempts to go somewhere. One that is named for a bearing gets it, and the opposite
// as its reverse.
func Ways(names ...string) []*Offer {
	offers := Offers(names...)
	for i, name := range names {
		offers[i].Way = &Way{}
		if at := slices.Index(bearings, name); at >= 0 {
			offers[i].Way = &Way{Bearing: name, Reverse: &Action{Name: bearings[at^1]}}
		}
	}
	return offers
}

// Take is a player's choice of actions, to be taken in order.
func Take(actions ...*Action) *ChooseResponse {
	resp := &ChooseResponse{}
	for _, a := range actions {
		resp.Steps = append(resp.Steps, &Step{Action: a})
	}
	return resp
}

// Ask makes a question of one message.
func Ask(instructions, text string) *Question {
	return &Question{Instructions: instructions, Messages: []*Message{{Text: text}}}
}

// DecodeArguments checks an action's arguments against a JSON Schema, and fills in the fields of v
// that they name. The error is in words for the player: pass it to [Refuse].
func DecodeArguments(a *Action, schema string, v any) error {
	arguments := cmp.Or(a.GetArguments(), "{}")
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(arguments))
	if _, object := value.(map[string]any); err != nil || !object {
		return fmt.Errorf("the arguments of %s must be a JSON object", a.GetName())
	}
	if err := Fits(schema, value); err != nil {
		return fmt.Errorf("the arguments of %s don't fit: %w", a.GetName(), err)
	}
	return json.Unmarshal([]byte(arguments), v)
}

// ErrBadSchema matches the error for a schema that is none.
var ErrBadSchema = errors.New("the schema can't be used")

// compiled holds the schemas that have been used, by their text.
var compiled sync.Map

// Fits says what keeps a decoded JSON value from fitting a JSON Schema, or returns nil.
// An empty schema accepts all. A schema can't refer to a file or an address.
func Fits(schema string, value any) error {
	s, ok := compiled.Load(schema)
	if !ok {
		var err error
		if s, err = compile(cmp.Or(schema, "true")); err != nil {
			return fmt.Errorf("%w: %w", ErrBadSchema, err)
		}
		compiled.Store(schema, s)
	}
	err := s.(*jsonschema.Schema).Validate(value)
	cause, ok := errors.AsType[*jsonschema.ValidationError](err)
	if !ok {
		return err
	}
	for len(cause.Causes) > 0 {
		cause = cause.Causes[0]
	}
	problem := cause.ErrorKind.LocalizedString(message.NewPrinter(language.English))
	if len(cause.InstanceLocation) > 0 {
		problem = strings.Join(cause.InstanceLocation, ".") + ": " + problem
	}
	return errors.New(problem)
}

func compile(schema string) (*jsonschema.Schema, error) {
	const address = "cairn:///schema.json"
	doc, err := jsonschema.UnmarshalJSON(strings.NewReader(schema))
	if err != nil {
		return nil, err
	}
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	if err := compiler.AddResource(address, doc); err != nil {
		return nil, err
	}
	return compiler.Compile(address)
}
