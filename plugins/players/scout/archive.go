package scout

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/cairn/cairn/plugins/sdk"
)

// sort is what a spot is the best of.
type sort uint8

const (
	// Of the ways to a place with one score: the shortest, and the one that carries most.
	shortest sort = iota
	richest
	// The shortest way to the first doing of a deed.
	afterDeed
)

type spotKey struct {
	Sort   sort   `json:"o,omitempty"`
	Place  string `json:"p"`
	Score  int64  `json:"s,omitempty"`
	Action act    `json:"a,omitempty"`
}

// spot is somewhere worth returning to: a trail, as far as one of its steps.
type spot struct {
	Key   spotKey `json:"key"`
	Trail int64   `json:"trail"`
	Step  int     `json:"step"`
	Dark  bool    `json:"dark,omitempty"`
	// Picks counts the lives that began with it, and Fails those since the last that arrived.
	Picks int `json:"picks,omitempty"`
	Fails int `json:"fails,omitempty"`
	// Cuts counts the tries at a shorter way since this one was found, and Misses those that
	// didn't arrive.
	Cuts   int `json:"cuts,omitempty"`
	Misses int `json:"misses,omitempty"`

	name  string
	trail *trail
	index int
}

func (s *spot) steps() []step { return s.trail.steps[:s.Step+1] }
func (s *spot) end() step     { return s.trail.steps[s.Step] }

const (
	// scoresAPlace is how many scores a place keeps spots for: always its lowest and its two highest.
	scoresAPlace = 5
	// longestTrail is how far into a life spots are kept.
	longestTrail = 5000
)

// archive is the spots.
type archive struct {
	state  *sdk.State
	byKey  map[spotKey]*spot
	all    []*spot
	scores map[string][]int64
	// numbered is the highest number that a spot or a trail has had.
	numbered    int64
	dirty       map[*spot]bool
	dirtyTrails map[*trail]bool
}

func loadArchive(state *sdk.State) *archive {
	a := &archive{state: state, byKey: map[spotKey]*spot{}, scores: map[string][]int64{}, dirty: map[*spot]bool{}, dirtyTrails: map[*trail]bool{}}
	state.Memory.GetJSON("numbered", &a.numbered)
	trails := map[int64]*trail{}
	for name, value := range state.Memory.Under("trail/") {
		t := &trail{steps: unpack(value)}
		if t.id, _ = strconv.ParseInt(name, 10, 64); len(t.steps) > 0 {
			t.reach, t.saved, trails[t.id] = len(t.steps)-1, len(t.steps), t
		}
	}
	for name, value := range state.Memory.Under("spot/") {
		s := &spot{name: name}
		if json.Unmarshal(value, s) == nil && trails[s.Trail] != nil && s.Step < len(trails[s.Trail].steps) {
			s.trail = trails[s.Trail]
			s.trail.spots++
			a.add(s)
		}
	}
	return a
}

func (a *archive) number() int64 {
	a.numbered++
	return a.numbered
}

// consider keeps the end of a trail if it is the best way yet to its place and score.
func (a *archive) consider(t *trail, dark bool) {
	end := t.steps[len(t.steps)-1]
	scores := a.scores[end.Place]
	if len(scores) >= scoresAPlace && !slices.Contains(scores, end.Score) {
		if end.Score > scores[0] && end.Score < scores[len(scores)-2] {
			return
		}
		// Room is made where the scores lie closest.
		out := scores[1]
		if scores[3]-scores[1] < scores[2]-scores[0] {
			out = scores[2]
		}
		a.drop(a.byKey[spotKey{Sort: shortest, Place: end.Place, Score: out}])
		a.drop(a.byKey[spotKey{Sort: richest, Place: end.Place, Score: out}])
	}
	for _, sort := range []sort{shortest, richest} {
		key := spotKey{Sort: sort, Place: end.Place, Score: end.Score}
		old := a.byKey[key]
		switch {
		case old != nil && dark && !old.Dark:
		case old != nil && (old.Dark && !dark || sort == richest && end.Load > old.end().Load):
			a.lay(old, t).Dark = dark
		case old == nil || sort == shortest || end.Load == old.end().Load:
			if s := a.put(key, t); s != nil {
				s.Dark = dark
			}
		}
	}
}

// put makes the end of a trail the spot for a key, unless a shorter one that works is known.
func (a *archive) put(key spotKey, t *trail) *spot {
	n := len(t.steps) - 1
	s := a.byKey[key]
	switch {
	case n > longestTrail:
		return nil
	case s == nil:
		s = &spot{Key: key, name: fmt.Sprintf("%09d", a.number())}
		a.add(s)
	case n >= s.Step+s.Fails*(2+s.Step/4):
		return nil
	}
	return a.lay(s, t)
}

// lay moves a spot to the end of a trail.
func (a *archive) lay(s *spot, t *trail) *spot {
	if len(t.steps) > longestTrail+1 {
		return s
	}
	a.lift(s)
	if t.id == 0 {
		t.id = a.number()
	}
	s.trail, s.Trail, s.Step, s.Fails, s.Cuts, s.Misses = t, t.id, len(t.steps)-1, 0, 0, 0
	t.spots, t.reach = t.spots+1, s.Step
	a.dirty[s], a.dirtyTrails[t] = true, true
	return s
}

func (a *archive) lift(s *spot) {
	if s.trail != nil {
		s.trail.spots--
		a.dirtyTrails[s.trail] = true
	}
}

func (a *archive) add(s *spot) {
	s.index = len(a.all)
	a.byKey[s.Key], a.all = s, append(a.all, s)
	scores := a.scores[s.Key.Place]
	if i, found := slices.BinarySearch(scores, s.Key.Score); !found && s.Key.Sort != afterDeed {
		a.scores[s.Key.Place] = slices.Insert(scores, i, s.Key.Score)
	}
}

func (a *archive) drop(s *spot) {
	if s == nil || a.byKey[s.Key] != s {
		return
	}
	a.lift(s)
	last := a.all[len(a.all)-1]
	a.all[s.index], last.index = last, s.index
	a.all = a.all[:len(a.all)-1]
	delete(a.byKey, s.Key)
	a.dirty[s] = true
	if key := s.Key; key.Sort != afterDeed {
		if key.Sort = shortest + richest - key.Sort; a.byKey[key] == nil {
			a.scores[key.Place] = slices.DeleteFunc(a.scores[key.Place], func(score int64) bool { return score == key.Score })
		}
	}
}

// followMerges files the spots of merged places under the place that they have become.
func (a *archive) followMerges() {
	for i := len(a.all) - 1; i >= 0; i-- {
		s := a.all[i]
		key := s.Key
		if key.Place = a.state.Map.Resolve(key.Place); key == s.Key {
			continue
		}
		a.drop(s)
		if other := a.byKey[key]; other == nil {
			s.Key = key
			s.trail.spots++
			a.add(s)
		}
	}
}

func (a *archive) save() {
	memory := a.state.Memory
	memory.SetJSON("numbered", a.numbered)
	for s := range a.dirty {
		if a.byKey[s.Key] == s {
			memory.SetJSON("spot/"+s.name, s)
		} else {
			memory.Set("spot/"+s.name, nil)
		}
	}
	for t := range a.dirtyTrails {
		key := "trail/" + strconv.FormatInt(t.id, 10)
		if t.spots == 0 && t.saved > 0 {
			memory.Set(key, nil)
			t.saved = 0
		} else if t.spots > 0 && t.saved <= t.reach {
			memory.Set(key, pack(t.steps[:t.reach+1]))
			t.saved = t.reach + 1
		}
	}
	clear(a.dirty)
	clear(a.dirtyTrails)
}
