package scout

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// factID numbers facts from 1, in the order of their discovery.
type factID int32

type factSort uint8

const (
	// holding is of a thing. One that is in use, as "lamp (lit)" is, makes two facts: that, and "lamp".
	holding factSort = iota + 1
	deed
	prize
)

// fact is something that a life can make true, with how that is done.
type fact struct {
	ID   factID   `json:"id"`
	Sort factSort `json:"sort"`
	// Name tells it from others of its sort. That of a holding is the thing's.
	Name string `json:"name"`
	// Things are those that it concerns.
	Things []string `json:"things,omitempty"`

	// Action brings it about, at Place or, if that is empty, anywhere. There is none for a thing that
	// is held from the start. Moves says that the action leads elsewhere.
	Place  string `json:"place,omitempty"`
	Action act    `json:"action,omitempty"`
	Moves  bool   `json:"moves,omitempty"`
	Reply  uint32 `json:"reply,omitempty"`
	// Rank is what the action was offered at.
	Rank float32 `json:"rank,omitempty"`
	// Uses is the held things that the action names or spends, and Spends those that it parts with.
	Uses   factSet   `json:"uses,omitempty"`
	Spends factSet   `json:"spends,omitempty"`
	When   condition `json:"when"`
	// Sought counts the times that it was a goal, and Lives those in which it came true.
	Sought tally `json:"sought"`
	Lives  int   `json:"lives"`
	// Votes is how many more of the latest lives have got it at its place than elsewhere.
	Votes int `json:"votes,omitempty"`

	// Shown counts the sites that have been explored with a thing in hand.
	Shown int `json:"shown,omitempty"`
	// Fresh is what there has been to try with a thing, at the last place that it was new to.
	Fresh promise `json:"fresh,omitzero"`
	// Lift is the worth a turn of the tries that a deed opened up, when it was last done.
	Lift float64 `json:"lift,omitempty"`
	// Points are a prize's, or those for taking a thing. Final says that a prize ends the life.
	Points int64 `json:"points,omitempty"`
	Final  bool  `json:"final,omitempty"`
	// Twin is a prize that seems to be the same points, won by another name.
	Twin factID `json:"twin,omitempty"`
	// Light says that it has ended darkness.
	Light bool `json:"light,omitempty"`
	// Haul says that the action takes other things too.
	Haul bool `json:"haul,omitempty"`
}

// plainName is a carried thing's name without its condition.
func plainName(carried string) string {
	name, _, _ := strings.Cut(carried, " (")
	return name
}

func (f *fact) isThing() bool { return f.Sort == holding && f.Name == plainName(f.Name) }
func (f *fact) isInUse() bool { return f.Sort == holding && !f.isThing() }

func (f *fact) concerns(things []string) bool {
	return slices.ContainsFunc(f.Things, func(thing string) bool { return slices.Contains(things, thing) })
}

// tally counts how often something was attempted, and how often that paid.
type tally struct {
	Tries int32 `json:"t"`
	Wins  int32 `json:"w,omitempty"`
}

func (t *tally) count(won bool) {
	t.Tries++
	if won {
		t.Wins++
	}
}

// chance is how likely the next attempt is to pay.
func (t tally) chance() float64 {
	share := float64(t.Wins+1) / float64(t.Tries+1)
	return share * math.Sqrt(share)
}

type factName struct {
	sort factSort
	name string
}

// facts is all that have been discovered.
type facts struct {
	store *store
	// all is indexed by id. It has a blank for 0, and for each that couldn't be read.
	all    []*fact
	named  map[factName]*fact
	at     map[string][]*fact
	lights []*fact
}

func loadFacts(store *store) *facts {
	const mostLost = 1 << 16
	fs := &facts{store: store, all: []*fact{{}}, named: map[factName]*fact{}, at: map[string][]*fact{}}
	for _, f := range records[fact](store, "fact/") {
		if lost := int(f.ID) - len(fs.all); lost >= 0 && lost < mostLost {
			fs.all = append(fs.all, slices.Repeat(fs.all[:1], lost)...)
			fs.index(f)
		}
	}
	return fs
}

func (fs *facts) get(id factID) *fact {
	if id < 0 || int(id) >= len(fs.all) {
		id = 0
	}
	return fs.all[id]
}

func (fs *facts) find(sort factSort, name string) *fact { return fs.named[factName{sort, name}] }

func (fs *facts) add(f *fact) *fact {
	f.ID = factID(len(fs.all))
	fs.index(f)
	fs.save(f)
	return f
}

func (fs *facts) index(f *fact) {
	fs.all = append(fs.all, f)
	fs.named[factName{f.Sort, f.Name}] = f
	fs.at[f.Place] = append(fs.at[f.Place], f)
	if f.Light {
		fs.lights = append(fs.lights, f)
	}
}

func (fs *facts) save(f *fact) { fs.store.put(fmt.Sprintf("fact/%09d", f.ID), f) }

// move files a fact under another place.
func (fs *facts) move(f *fact, place string) {
	fs.at[f.Place] = slices.DeleteFunc(fs.at[f.Place], func(other *fact) bool { return other == f })
	fs.at[place] = append(fs.at[place], f)
	f.Place = place
	fs.save(f)
}

func (fs *facts) markLight(f *fact) {
	if !f.Light {
		f.Light = true
		fs.lights = append(fs.lights, f)
		fs.save(f)
	}
}

func (fs *facts) unmarkLights(isFalse func(*fact) bool) {
	for _, f := range fs.lights {
		if isFalse(f) {
			f.Light = false
			fs.save(f)
		}
	}
	fs.lights = slices.DeleteFunc(fs.lights, func(f *fact) bool { return !f.Light })
}

// holdings gives the facts of carrying some things.
func (fs *facts) holdings(carried []string) (set factSet) {
	for _, full := range carried {
		for _, name := range []string{plainName(full), full} {
			f := fs.find(holding, name)
			if f == nil {
				f = fs.add(&fact{Sort: holding, Name: name, Things: []string{plainName(name)}})
			}
			set = set.with(f.ID)
		}
	}
	return set
}

// followMerges moves the facts of places that the map keeper has found to be others.
func (fs *facts) followMerges(resolve func(string) string) {
	for _, f := range fs.all {
		place := resolve(f.Place)
		if place == f.Place {
			continue
		}
		// The name of a deed begins with its place.
		if rest, cut := strings.CutPrefix(f.Name, f.Place+"\x00"); cut && fs.find(f.Sort, place+"\x00"+rest) == nil {
			f.Name = place + "\x00" + rest
			fs.named[factName{f.Sort, f.Name}] = f
		}
		fs.move(f, place)
	}
}
