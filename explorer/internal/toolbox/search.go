package toolbox

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/cairn/cairn/explorer/internal/view"
	"github.com/cairn/cairn/explorer/internal/view/search"
)

const (
	// usualHits and usualTurns are how many a search, and a span of turns, gives unless it is asked for more.
	usualHits, usualTurns = 10, 50
	mostHits              = 1000
)

type searchInput struct {
	Words   string `json:"words,omitempty" jsonschema:"All must be in a turn's action or reply, in any case"`
	Pattern string `json:"pattern,omitempty" jsonschema:"A regular expression, in any case"`
	Place   string `json:"place,omitempty" jsonschema:"Only turns at this place; \"here\" is where you are"`
	Run     int    `json:"run,omitempty" jsonschema:"Only this run. With no words and no pattern, its turns are given in order and in full"`
	Turns   span   `json:"turns,omitempty" jsonschema:"Only these turns of the run, such as 12-30"`
	Limit   int    `json:"limit,omitempty" jsonschema:"The most hits to give; 10 by default"`
	Skip    int    `json:"skip,omitempty" jsonschema:"Hits to pass over first"`
}

// span is a span of turns. One turn may be given as a number.
type span string

// UnmarshalJSON takes a string or a number.
func (s *span) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(s)) != nil {
		*s = span(data)
	}
	return nil
}

func searchTurns(c *call, in searchInput) (*search.Result, error) {
	b := c.box
	q, err := b.query(in)
	if err != nil {
		return nil, err
	}
	if err := b.env.Store.Flush(); err != nil {
		return nil, err
	}
	found, err := search.Find(b.index, b.world(), q)
	if err != nil {
		return nil, err
	}
	found.Fit(longestReply)
	c.tell(found.Text())
	switch {
	case len(found.Hits) > 0:
	case found.Turns > 0:
		c.say("There are no more than %s; skip fewer.", counted(in.Skip, "hit"))
	default:
		c.tell("No turn matches. Try fewer words, or part of one.")
	}
	if cut := found.Cut(); cut != nil {
		c.say("… marks lines left out; run %d with turns %d gives that turn whole.", cut.Run, cut.Turn)
	}
	if found.Partial {
		c.say("Very many more, and only the latest turns were counted; narrow the search, or give skip %d.", in.Skip+len(found.Hits))
	} else if found.More > 0 {
		c.say("%d more; narrow the search, or give skip %d.", found.More, in.Skip+len(found.Hits))
	}
	return found, nil
}

func (b *Box) query(in searchInput) (search.Query, error) {
	q := search.Query{Words: in.Words, Pattern: in.Pattern, Run: uint32(in.Run), Turns: string(in.Turns), Skip: in.Skip}
	if in.Run < 0 || in.Run > int(b.env.Known.Runs()) {
		return q, fmt.Errorf("there is no run %d; the latest is %d", in.Run, b.env.Known.Runs())
	} else if in.Limit > mostHits {
		return q, fmt.Errorf("give a limit of at most %d, and skip to read on", mostHits)
	}
	if q.Turns != "" {
		q.Run = cmp.Or(q.Run, b.env.Known.Runs())
	}
	q.Limit = cmp.Or(in.Limit, usualHits)
	if q.Run != 0 && q.Words == "" && q.Pattern == "" {
		q.Limit = cmp.Or(in.Limit, usualTurns)
	}
	if b.env.Plan.Forget {
		if b.run == nil || q.Run != 0 && q.Run != b.now.run {
			return q, errors.New("in this session each run knows nothing of any other, so only the run in hand can be searched")
		}
		q.Run, q.OwnMap = b.now.run, true
	}
	if strings.EqualFold(in.Place, "here") {
		if b.now.place == "" {
			return q, errors.New("the map has no place for where you are; give a name, or leave place out")
		}
		q.Place = b.now.place
	} else if in.Place != "" {
		place, err := view.FindPlace(b.world(), in.Place)
		if err != nil {
			return q, err
		}
		q.Place = place.Id
	}
	return q, nil
}
