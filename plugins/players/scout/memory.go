package scout

import (
	"encoding/json"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// saveEvery is how many turns' findings a crash may cost.
	saveEvery = 200
	// mostTries bounds what is remembered of one site.
	mostTries = 4000
)

// act is an action as a key: its name and, after a zero byte, any arguments.
type act string

func actOf(a *sdk.Action) act {
	if a.GetArguments() == "" {
		return act(a.GetName())
	}
	return act(a.Name + "\x00" + a.Arguments)
}

func (a act) action() *sdk.Action {
	name, arguments, _ := strings.Cut(string(a), "\x00")
	return &sdk.Action{Name: name, Arguments: arguments}
}

// try is what has come of one action at one site. Times are turns on the memory's clock.
type try struct {
	Fails  int32 `json:"f,omitempty"`
	Works  int32 `json:"w,omitempty"`
	Deaths int32 `json:"d,omitempty"`
	// First is when it first worked, and Last when it was last tried.
	First int64 `json:"a,omitempty"`
	Last  int64 `json:"z,omitempty"`
	// Rank is the highest that it was offered at when tried.
	Rank float32 `json:"r,omitempty"`
	// Reply tells its last refusal from others.
	Reply uint32 `json:"y,omitempty"`
	// Again is how often it worked, less how often it failed, when repeated at once.
	Again int32 `json:"g,omitempty"`
	Moves bool  `json:"m,omitempty"`
	Hurts bool  `json:"h,omitempty"`
	// Key is the fewest deeds, done at the site, after which this move has worked.
	Key []act `json:"k,omitempty"`
}

// site is a place, lit or dark; or, with an empty id, anywhere.
type site struct {
	id    string
	tries map[act]*try
	// Had is when each thing was first carried here.
	Had map[string]int64 `json:"had,omitempty"`
	// Left is the worth of what was left to try when the scout was last here.
	Left   promise `json:"left"`
	Visits int32   `json:"visits,omitempty"`
	// Gained says that a deed has scored here.
	Gained bool `json:"gained,omitempty"`
}

// darkMark ends the id of a place's site when it is dark.
const darkMark = "\x01"

func siteID(place string, dark bool) string {
	if dark {
		return place + darkMark
	}
	return place
}

// tally counts how often something was attempted, and how often that paid.
type tally struct {
	Tries int32 `json:"t"`
	Wins  int32 `json:"w,omitempty"`
}

type siteAct struct {
	site string
	act  act
}

// memory is what the scout knows of its tries. It is written to the plugin's memory now and then.
type memory struct {
	state *sdk.State
	clock int64
	sites map[string]*site
	// errands has a tally for each gain, lesson and suggestion that the scout went out of its way for.
	errands map[string]tally
	// refusals counts the tries that last got each refusal.
	refusals map[uint32]int

	unsaved    int
	dirtySites map[string]bool
	dirtyTries map[siteAct]bool
}

func loadMemory(state *sdk.State) *memory {
	m := &memory{
		state: state, sites: map[string]*site{}, errands: map[string]tally{}, refusals: map[uint32]int{},
		dirtySites: map[string]bool{}, dirtyTries: map[siteAct]bool{},
	}
	state.Memory.GetJSON("clock", &m.clock)
	for id, value := range state.Memory.Under("site/") {
		_ = json.Unmarshal(value, m.site(id))
	}
	for key, value := range state.Memory.Under("try/") {
		id, a, _ := strings.Cut(key, "\x00")
		t := &try{}
		if json.Unmarshal(value, t) == nil {
			m.site(id).tries[act(a)] = t
			m.refusals[t.Reply]++
		}
	}
	for key, value := range state.Memory.Under("errand/") {
		var t tally
		_ = json.Unmarshal(value, &t)
		m.errands[key] = t
	}
	return m
}

func (m *memory) site(id string) *site {
	s := m.sites[id]
	if s == nil {
		s = &site{id: id, tries: map[act]*try{}, Had: map[string]int64{}, Left: unexplored}
		m.sites[id] = s
	}
	return s
}

// edit gives the record of an action at a site, to change.
func (m *memory) edit(s *site, a act) *try {
	t := s.tries[a]
	if t == nil {
		if len(s.tries) >= mostTries {
			m.thin(s)
		}
		t = &try{}
		s.tries[a] = t
		m.refusals[0]++
	}
	m.dirtyTries[siteAct{s.id, a}] = true
	return t
}

// thin forgets the older half of a site's fruitless tries.
func (m *memory) thin(s *site) {
	var sum, n int64
	for _, t := range s.tries {
		if t.Works == 0 {
			sum, n = sum+t.Last, n+1
		}
	}
	for a, t := range s.tries {
		if t.Works == 0 && t.Last*n <= sum {
			m.forget(s, a)
		}
	}
}

func (m *memory) forget(s *site, a act) {
	m.refusals[s.tries[a].Reply]--
	delete(s.tries, a)
	m.dirtyTries[siteAct{s.id, a}] = true
}

func (m *memory) refused(t *try, reply uint32) {
	m.refusals[t.Reply]--
	m.refusals[reply]++
	t.Reply = reply
}

func (m *memory) count(errand string, tries, wins int32) {
	t := m.errands[errand]
	t.Tries, t.Wins = t.Tries+tries, t.Wins+wins
	m.errands[errand] = t
	if len(errand) <= longestKey {
		m.state.Memory.SetJSON("errand/"+errand, t)
	}
}

// followMerges folds the sites of places that the map keeper has found to be others.
func (m *memory) followMerges() {
	for _, id := range sortedKeys(m.sites, func(id string) bool {
		place := strings.TrimSuffix(id, darkMark)
		return m.state.Map.Resolve(place) != place
	}) {
		place, dark := strings.CutSuffix(id, darkMark)
		from, into := m.sites[id], m.site(siteID(m.state.Map.Resolve(place), dark))
		for a, t := range from.tries {
			if into.tries[a] == nil {
				kept := m.edit(into, a)
				m.refused(kept, t.Reply)
				*kept = *t
			}
			m.forget(from, a)
		}
		delete(m.sites, id)
		m.dirtySites[id], m.dirtySites[into.id] = true, true
	}
}

// longestKey leaves room, in a key of the plugin's memory, for a prefix.
const longestKey = 1000

func (m *memory) save() {
	memory := m.state.Memory
	memory.SetJSON("clock", m.clock)
	for id := range m.dirtySites {
		if s := m.sites[id]; s != nil {
			memory.SetJSON("site/"+id, s)
		} else {
			memory.Set("site/"+id, nil)
		}
	}
	for k := range m.dirtyTries {
		key := k.site + "\x00" + string(k.act)
		if s := m.sites[k.site]; len(key) > longestKey {
			continue
		} else if s != nil && s.tries[k.act] != nil {
			memory.SetJSON("try/"+key, s.tries[k.act])
		} else {
			memory.Set("try/"+key, nil)
		}
	}
	clear(m.dirtySites)
	clear(m.dirtyTries)
	m.unsaved = 0
}
