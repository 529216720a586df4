package toolbox

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"
)

// Tool is one of the tools.
type Tool struct {
	Name, Description string
	// Schema is that of its arguments, which are an object.
	Schema *jsonschema.Schema
	// Positional names the argument that a command line's bare words go to, if any does.
	Positional string
	// ReadOnly says that it takes no turn, and changes nothing.
	ReadOnly bool

	run func(*call, json.RawMessage) (any, error)
}

// Tools lists them all.
var Tools = sync.OnceValue(func() []Tool {
	return []Tool{
		define(look, Tool{
			Name: "look", ReadOnly: true,
			Description: "The world's rules, the latest turn, and the briefing: the ways from here, your notes and the lessons that apply. Costs no turn.",
		}),
		define(act, Tool{
			Name: "act", Positional: "actions",
			Description: "Take up to 256 actions, in order. Add what you expect, as in \"north => Kitchen\", and it stops at the first miss. " +
				"What a place has shown is given once; the tool look gives it again.",
		}),
		define(goTo, Tool{
			Name: "go", Positional: "place",
			Description: "Walk to a place on the map, doing what the way needs. Or replay a past life up to a moment, to have all that you had then. " +
				"It can also be one of act's lines, as in \"go Kitchen\".",
		}),
		define(showMap, Tool{
			Name: "map", Positional: "place", ReadOnly: true,
			Description: "The map that is kept for you: the whole, around a place, a route, or what is still untried. Costs no turn.",
		}),
		define(searchTurns, Tool{
			Name: "search", Positional: "words", ReadOnly: true,
			Description: "Search every turn of every run, the scout's too, or read some turns in full. " +
				"Turns that say the same come once, with a count and the latest moment. Costs no turn.",
		}),
		define(notebook, Tool{
			Name: "notebook", Positional: "words", ReadOnly: true,
			Description: "Your notes, and the lessons that the helpers and the user have written. Costs no turn.",
		}),
		define(note, Tool{
			Name: "note", Positional: "text",
			Description: "Write, revise or retire a note. Notes outlive your context, the run and the session. Costs no turn.",
		}),
		define(scout, Tool{
			Name: "scout",
			Description: "Lend play to an explorer that tries everything, at thousands of turns a second and no tokens, and understands nothing. " +
				"It returns a digest, and where the world repeats itself and its turns allow, it leaves you at the best score that it reached, or else back where you were.",
		}),
		define(endRun, Tool{
			Name: "end_run", Positional: "outcome",
			Description: "End this run. The helpers turn it into lessons; you get their summary and the next run's opening.",
		}),
	}
})

// define completes a tool with its function, whose argument's fields are its schema.
func define[In, Out any](run func(*call, In) (Out, error), t Tool) Tool {
	var err error
	t.Schema, err = jsonschema.For[In](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[[]plannedAction](): plannedActionsSchema(),
	}})
	if err != nil {
		panic(err)
	}
	t.run = func(c *call, arguments json.RawMessage) (any, error) {
		var in In
		if err := decode(arguments, &in); err != nil {
			return nil, fmt.Errorf("%w; %s takes %s", err, t.Name, cmp.Or(strings.Join(t.Schema.PropertyOrder, ", "), "no arguments"))
		}
		return run(c, in)
	}
	return t
}

func decode(arguments json.RawMessage, into any) error {
	if len(arguments) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s can't be a JSON %s", cmp.Or(mismatch.Field, "the arguments"), mismatch.Value)
	}
	return err
}

func (c *call) dispatch(req Request) (any, error) {
	t, err := c.box.kit.Find(req.Tool)
	if err != nil {
		return nil, err
	}
	return t.run(c, req.Arguments)
}
