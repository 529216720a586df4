package reflector

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	findingPrefix = "finding/"
	mostFindings  = 2000
	mostEvidence  = 3
)

type kind string

const (
	death    kind = "death"     // at a lit place
	darkness kind = "darkness"  // moving in it, anywhere
	fate     kind = "fate"      // a death that is told alike, wherever it comes
	darkWay  kind = "dark-way"  // a way into the dark, after which death came
	gain     kind = "gain"      // points for a deed
	arrival  kind = "arrival"   // points for getting somewhere
	loss     kind = "loss"      // points lost
	toll     kind = "toll"      // things lost on a way
	opening  kind = "opening"   // a way that is shut until something is done
	light    kind = "light"     // a deed that ended the dark
	lit      kind = "lit"       // what it takes to find a dark place lit
	tool     kind = "tool"      // where to get what another finding uses
	oneWay   kind = "one-way"   // a way with no way back
	folded   kind = "duplicate" // of no more use: the same as another since their places were merged, or at a lost place
)

type citation struct {
	Run  uint32 `json:"run"`
	Turn uint32 `json:"turn"`
}

// finding is the evidence for what may be one lesson. Each kind uses some of the fields.
type finding struct {
	ID    string `json:"id"`
	Kind  kind   `json:"kind"`
	Place string `json:"place,omitempty"`
	Act   act    `json:"act,omitzero"`
	// Bearing is that of Act, and Other the place at its other end.
	Bearing string `json:"bearing,omitempty"`
	Other   string `json:"other,omitempty"`
	// Evidence cites the first few runs that lived it, and Runs counts them all, for deaths.
	Evidence []citation `json:"evidence,omitempty"`
	Runs     int        `json:"runs,omitempty"`
	// For and Against count the trials that bore it out, and those that didn't.
	For     int      `json:"for,omitempty"`
	Against int      `json:"against,omitempty"`
	Points  int64    `json:"points,omitempty"`
	Things  []string `json:"things,omitempty"`
	Quote   string   `json:"quote,omitempty"`
	// Refused cites a turn that got the refusal that is quoted.
	Refused citation `json:"refused,omitzero"`
	// Second is another action that the lesson names.
	Second act      `json:"second,omitzero"`
	Cause  cause    `json:"cause,omitzero"`
	Perils []*peril `json:"perils,omitempty"`
	// Sites counts a fate's deaths by place, and Stray those of them that no fatal way led to.
	Sites map[string]int `json:"sites,omitempty"`
	Stray int            `json:"stray,omitempty"`
	// Exact says that its place is an exact state, so that it tells nothing of any other.
	Exact bool `json:"exact,omitempty"`
	// Shy holds it back from the notebook until a second run has lived it.
	Shy bool `json:"shy,omitempty"`

	// name is that of Place when the lesson was last worded.
	name string
}

func (f *finding) spot() spot { return spot{f.Place, f.Act} }

func (f *finding) cite(c citation) {
	if len(f.Evidence) < mostEvidence && !slices.ContainsFunc(f.Evidence, func(old citation) bool { return old.Run == c.Run }) {
		f.Evidence = append(f.Evidence, c)
	}
}

// key says which findings are the same.
type key struct {
	kind kind
	spot
}

func (f *finding) key() key {
	switch {
	case f.Kind == death, f.Kind == arrival && f.Place != "":
		return key{f.Kind, spot{place: f.Place}}
	case f.Kind == arrival:
		return key{f.Kind, spot{f.Other, f.Act}}
	case (f.Kind == gain || f.Kind == tool || f.Kind == light) && len(f.Things) > 0:
		// A thing is the same wherever it lies, and whatever words take it.
		return key{f.Kind, spot{act: act{Arguments: f.Things[0]}}}
	case f.Kind == loss && f.Bearing == "" && !f.Exact:
		return key{f.Kind, spot{act: f.Act}}
	}
	return key{f.Kind, f.spot()}
}

// book holds the findings, and keeps the memory and the notebook in step with them.
type book struct {
	state   *sdk.State
	all     []*finding
	byKey   map[key]*finding
	byPlace map[string][]*finding
	touched map[*finding]bool
	serial  int
}

func openBook(state *sdk.State) *book {
	b := &book{state: state, touched: map[*finding]bool{}}
	lost := func(place string) bool { return place != "" && state.Map.Place(place) == nil }
	for _, value := range state.Memory.Under(findingPrefix) {
		f := new(finding)
		if json.Unmarshal(value, f) != nil {
			continue
		}
		// A rescued store may lack a place, whose id the map keeper will then give to another.
		if b.all = append(b.all, f); lost(f.Place) || lost(f.Other) {
			*f, b.touched[f] = finding{ID: f.ID, Kind: folded}, true
		}
	}
	b.index()
	return b
}

// index files the findings, and folds each into any earlier one that is the same.
func (b *book) index() {
	b.byKey, b.byPlace = map[key]*finding{}, map[string][]*finding{}
	for _, f := range b.all {
		if f.Kind == folded {
			continue
		}
		first := b.byKey[f.key()]
		if first == nil {
			b.byKey[f.key()], b.byPlace[f.Place] = f, append(b.byPlace[f.Place], f)
			continue
		}
		if len(first.Evidence) == 0 {
			id := first.ID
			*first = *f
			first.ID = id
		} else {
			first.absorb(f)
		}
		*f = finding{ID: f.ID, Kind: folded}
		b.touched[first], b.touched[f] = true, true
	}
}

func (f *finding) absorb(other *finding) {
	for _, c := range other.Evidence {
		f.cite(c)
	}
	slices.SortFunc(f.Evidence, func(a, b citation) int { return int(a.Run) - int(b.Run) })
	f.Runs += other.Runs
	for _, p := range other.Perils {
		if mine := f.peril(p.Act); mine != nil {
			mine.Deaths, mine.Survived = mine.Deaths+p.Deaths, mine.Survived+p.Survived
		} else if len(f.Perils) < mostPerils {
			f.Perils = append(f.Perils, p)
		}
	}
}

// followMap moves findings to the places that theirs have become.
func (b *book) followMap() {
	m, moved := b.state.Map, false
	for _, f := range b.all {
		place, other := m.Resolve(f.Place), m.Resolve(f.Other)
		if f.Kind == arrival && place == "" {
			place = b.definite(m.Edge(other, f.Act.action()).GetTo())
		}
		for site, n := range f.Sites {
			if now := m.Resolve(site); now != site {
				delete(f.Sites, site)
				f.Sites[now], b.touched[f] = f.Sites[now]+n, true
			}
		}
		name := m.Place(place).GetName()
		if f.Cause.resolve(m.Resolve) || place != f.Place || other != f.Other || name != f.name {
			moved = moved || place != f.Place || other != f.Other
			f.Place, f.Other, f.name, b.touched[f] = place, other, name, true
		}
	}
	if moved {
		b.index()
	}
}

// definite gives a place's id, or "" if it stands for several.
func (b *book) definite(place string) string {
	if p := b.state.Map.Place(place); !p.GetVague() {
		return p.GetId()
	}
	return ""
}

// find gives the finding that is the same as like, or nil.
func (b *book) find(like *finding) *finding { return b.byKey[like.key()] }

// open gives the finding that is the same as like, for changing; like itself if it is new.
// A full book takes no more, and what is changed in like is then lost.
func (b *book) open(like *finding) *finding {
	f := b.find(like)
	if f == nil {
		if f = like; len(b.all) >= mostFindings {
			return f
		}
		for f.ID == "" || b.state.Memory.Get(findingPrefix+f.ID) != nil || b.state.Notebook.Lesson(f.ID) != nil {
			b.serial = max(b.serial, len(b.all)) + 1
			f.ID = fmt.Sprintf("r%04d", b.serial)
		}
		b.all, b.byKey[f.key()], b.byPlace[f.Place] = append(b.all, f), f, append(b.byPlace[f.Place], f)
	}
	b.touched[f] = true
	return f
}

// move files a finding, whose key has no place in it, under another place.
func (b *book) move(f *finding, place string) {
	if f.Place != place && f.ID != "" {
		b.byPlace[f.Place] = without(b.byPlace[f.Place], []*finding{f})
		b.byPlace[place] = append(b.byPlace[place], f)
		f.Place = place
	}
}

// write sends the findings and the lessons that have changed, and no others.
func (b *book) write() changes {
	var written changes
	for _, f := range b.all {
		if !b.touched[f] {
			continue
		}
		if value, _ := json.Marshal(f); !bytes.Equal(value, b.state.Memory.Get(findingPrefix+f.ID)) {
			b.state.Memory.Set(findingPrefix+f.ID, value)
		}
		old, lesson := b.state.Notebook.Lesson(f.ID), b.lesson(f)
		if lesson == nil && old != nil {
			lesson = proto.CloneOf(old)
			lesson.Standing, lesson.Advice = sdk.Retired, nil
		}
		if lesson != nil && !proto.Equal(lesson, old) {
			written.put(b.state, lesson)
		}
	}
	clear(b.touched)
	return written
}
