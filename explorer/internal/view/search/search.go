// Package search finds turns among all that were lived, and folds those that say the same into one hit.
//
// It reads an index of the journal, which a session keeps saved (package lived), from the latest turn
// back. Each distinct text is matched once. A search that has its page, and has folded very many
// different turns, stops there and says that its counts are partial.
package search

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/explorer/internal/view/lived"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

// ErrQuery marks a query that can't be answered as it stands. The error says what to ask instead.
var ErrQuery = errors.New("bad query")

type queryError struct{ error }

func (queryError) Is(target error) bool { return target == ErrQuery }

func badQuery(format string, args ...any) error { return queryError{fmt.Errorf(format, args...)} }

// Query says which turns are wanted. Each part that is set narrows it.
type Query struct {
	// Words must all be in a turn's action or its text, in any case, whole or as parts of longer words.
	Words string
	// Pattern is a regular expression that must match the action or the text, in any case.
	Pattern string
	// Place is the id of a place where the turn began or ended.
	Place string
	Run   uint32
	// Turns is a span of the run's turns, such as "5", "5-20" or "5-". With no words and no pattern,
	// a run's turns are given in order, whole and unfolded.
	Turns string
	// OwnMap says that the map is the one that the run drew for itself, knowing nothing.
	OwnMap bool
	// Full makes each hit's excerpt its whole text, and folds only turns that are the same throughout.
	Full bool
	// Skip hits are passed over, and then at most Limit are given. A limit of zero is none.
	Skip, Limit int
}

// Hit is a turn, which stands for all that say the same.
type Hit struct {
	// Run and Turn are of the latest such turn.
	Run    uint32 `json:"run"`
	Turn   uint32 `json:"turn"`
	Action string `json:"action"`
	Text   string `json:"text"`
	// Place is the name of the place where it left the player.
	Place string `json:"place,omitempty"`
	// Count is the number of turns that it stands for, and Places of the places that they ended in.
	Count  int `json:"count"`
	Places int `json:"places,omitempty"`
	// Elsewhere names those other than Place.
	Elsewhere []string `json:"elsewhere,omitempty"`
	// Excerpt is the lines of the text that were looked for, or all of it.
	Excerpt string `json:"-"`
}

// Result is a page of hits. Folded hits come closest first, and then latest first.
type Result struct {
	Hits []Hit `json:"hits"`
	// More counts the hits after these, and Turns the turns that all the hits stand for.
	More  int `json:"more"`
	Turns int `json:"turns"`
	// Partial says that the search stopped once it had these hits and very many besides. All counts
	// are then of the latest turns only. A search that skips more hits goes further back.
	Partial bool `json:"partial,omitempty"`
}

// Find brings the index up to date, and answers a query. The map names the places.
func Find(x *lived.Index, m *sdk.Map, q Query) (*Result, error) {
	match, err := newMatcher(q.Words, q.Pattern)
	if err != nil {
		return nil, queryError{err}
	}
	if err := x.Update(); err != nil {
		return nil, err
	}
	s := &search{index: x, world: m, query: q, match: match, groups: map[said]*group{}, byPair: map[pair]*group{}}
	if err := s.narrow(); err != nil {
		return nil, err
	}
	s.texts = make([]terms, len(x.Texts()))
	s.actions = make([]terms, x.Actions())
	for run := s.lastRun; run >= s.firstRun && !s.partial; run-- {
		s.scan(run)
	}
	if s.listing() {
		slices.Reverse(s.found)
	} else if !s.partial && len(s.found) <= plenty {
		s.rank()
	}
	return s.page(), nil
}

// search is a query that is being answered.
type search struct {
	index *lived.Index
	world *sdk.Map
	query Query
	match *matcher

	firstRun, lastRun   uint32
	firstTurn, lastTurn uint32
	// there says, by the index's ids, which places are the query's. It is nil if that names none.
	there []bool
	// forgetful are the runs whose places were those of a map that is gone.
	forgetful map[uint32]bool

	// texts and actions hold, by id, the terms that each has, with the bit "looked" once that is known.
	texts, actions []terms
	groups         map[said]*group
	byPair         map[pair]*group
	found          []*group
	partial        bool
}

// plenty is how many different turns a search folds before it may stop with a full page.
const plenty = 20_000

const looked terms = 1 << (mostWords + 1)

// said is what turns have in common when they are folded. An action counts only where it was looked
// for or had a reply of its own: a room reads the same from whichever side it is entered.
type said struct {
	action  uint32
	excerpt string
}

type pair struct{ action, text uint32 }

type group struct {
	run     uint32
	latest  lived.Turn
	excerpt string
	count   int
	places  []uint32
}

func (s *search) listing() bool { return s.match.all() == 0 && s.query.Run != 0 }

func (s *search) hasEnough() bool {
	return len(s.byPair) >= plenty && s.query.Limit > 0 && len(s.found)-s.query.Skip > s.query.Limit && !s.listing()
}

func (s *search) scan(run uint32) {
	turns, all := s.index.Turns(run), s.match.all()
	if s.there != nil && s.forgetful[run] {
		return
	}
	for i, t := range slices.Backward(turns) {
		if t.Number < s.firstTurn || t.Number > s.lastTurn {
			continue
		}
		if s.there != nil && !s.there[t.Place] && !s.there[turns[max(i-1, 0)].Place] {
			continue
		}
		if s.texts[t.Text] == 0 {
			s.texts[t.Text] = looked | s.match.in(s.index.Texts()[t.Text])
		}
		if s.actions[t.Action] == 0 {
			s.actions[t.Action] = looked | s.match.in(sdk.Line(s.index.Action(t.Action)))
		}
		if (s.texts[t.Text]|s.actions[t.Action])&all != all {
			continue
		}
		if s.hasEnough() {
			s.partial = true
			return
		}
		g := s.groupOf(run, t)
		g.count++
		if t.Place != 0 && !s.forgetful[run] && !slices.Contains(g.places, t.Place) {
			g.places = append(g.places, t.Place)
		}
	}
}

func (s *search) groupOf(run uint32, t lived.Turn) *group {
	key, all := pair{t.Action, t.Text}, s.match.all()
	inAction := s.actions[t.Action]&all != 0
	if !inAction && (t.Effect() == sdk.EffectMoved || t.Actor() == sdk.ByDomain) {
		key.action = 0
	}
	if g := s.byPair[key]; g != nil && !s.listing() {
		return g
	}
	text := s.index.Texts()[t.Text]
	what := said{key.action, strings.TrimSpace(text)}
	if !inAction && !s.query.Full {
		what.excerpt = s.match.excerpt(text, all)
		// What passes by, or is lying about, is told whatever the player does.
		if !strings.HasPrefix(strings.TrimSpace(text), firstLine(what.excerpt)) {
			what.action = 0
		}
	}
	g := s.groups[what]
	if g == nil || s.listing() {
		g = &group{run: run, latest: t, excerpt: what.excerpt}
		s.groups[what] = g
		s.found = append(s.found, g)
	}
	s.byPair[key] = g
	return g
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

func (s *search) page() *Result {
	r := &Result{Hits: []Hit{}, Partial: s.partial}
	for _, g := range s.found {
		r.Turns += g.count
	}
	rest := s.found[min(s.query.Skip, len(s.found)):]
	shown := rest[:min(cmp.Or(s.query.Limit, len(rest)), len(rest))]
	r.More = len(rest) - len(shown)
	for _, g := range shown {
		t := g.latest
		hit := Hit{Run: g.run, Turn: t.Number, Action: sdk.Line(s.index.Action(t.Action)), Text: s.index.Texts()[t.Text], Count: g.count, Excerpt: g.excerpt}
		if !s.forgetful[g.run] {
			hit.Place = s.world.Place(s.index.Places()[t.Place]).GetName()
		}
		places := map[string]bool{}
		for _, id := range g.places {
			places[s.world.Resolve(s.index.Places()[id])] = true
		}
		hit.Places = len(places)
		for id := range places {
			if name := s.world.Place(id).GetName(); name != hit.Place {
				hit.Elsewhere = append(hit.Elsewhere, display.OneLine(name))
			}
		}
		slices.Sort(hit.Elsewhere)
		r.Hits = append(r.Hits, hit)
	}
	return r
}
