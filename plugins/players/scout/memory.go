package scout

import (
	"encoding/json"
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// saveEvery is how many turns' findings a crash may cost.
	saveEvery = 200
	// mostTries bounds what is remembered of one site.
	mostTries = 3000
	// deathWeighs is how many fruitless tries a death counts as.
	deathWeighs = 10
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

// things is a set of the things that can be carried, a bit each. Past 64, things share bits.
type things uint64

// bit gives a name its bit by chance.
func bit[T ~string](name T) uint64 { return 1 << (crc32.ChecksumIEEE([]byte(name)) % 64) }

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

	// Reply tells its last refusal from others. It has failed with each of the things in Held, after
	// each of the site's deeds in Local, and after a deed first done at Newest.
	Reply  uint32 `json:"y,omitempty"`
	Held   things `json:"c,omitempty"`
	Local  uint64 `json:"l,omitempty"`
	Newest int64  `json:"n,omitempty"`

	Traits traits `json:"t,omitempty"`
	// Key is the fewest deeds, done at the site, after which it has worked.
	Key []act `json:"k,omitempty"`
	// Load is the most things that a move has worked with.
	Load int `json:"o,omitempty"`
}

// traits say what an action has been seen to do.
type traits uint8

const (
	moves traits = 1 << iota
	takes
	regains  // what was left
	parts    // with something carried
	opens    // the way to other actions
	hurts    // the score
	finished // doing it again brings nothing new
	balks    // it has worked, and then been refused
)

func (t *try) is(some traits) bool { return t != nil && t.Traits&some != 0 }

// site is a place, lit or dark; or, with an empty id, anywhere.
type site struct {
	id    string
	tries map[act]*try
	// Look tells sites that look alike.
	Look uint32 `json:"look,omitempty"`
	// Left is the worth of what was left to try when the scout last explored here, holding Last.
	Left promise `json:"left"`
	Last things  `json:"last,omitempty"`
	// It has been explored with each of the things in Held, and after a deed first done at Newest.
	Held   things `json:"held,omitempty"`
	Newest int64  `json:"newest,omitempty"`
	Visits int32  `json:"visits,omitempty"`
	// Sunlit says that it has been seen with no light carried.
	Sunlit bool `json:"sunlit,omitempty"`
	// Shut says that a way out is refused for a reason of its own.
	Shut bool `json:"shut,omitempty"`
	// Pays says that parting with a thing has scored here.
	Pays bool `json:"pays,omitempty"`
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

// chance is how likely the next attempt is to pay.
func (t tally) chance() float64 {
	share := float64(t.Wins+1) / float64(t.Tries+1)
	return share * math.Sqrt(share)
}

type siteAct struct {
	site string
	act  act
}

// totals are what the scout knows of the whole ground.
type totals struct {
	// Clock counts the turns.
	Clock int64 `json:"clock"`
	// Par is the worth that a turn has lately brought, the way there included.
	Par float64 `json:"par"`
	// Best is the highest score.
	Best int64 `json:"best"`
	// Lights are the things that have ended darkness.
	Lights things `json:"lights"`
	// Things names the bits of a set of things.
	Things []string `json:"things"`
}

// memory is what the scout knows of its tries. It is written to the plugin's memory now and then.
type memory struct {
	state *sdk.State
	totals
	sites map[string]*site
	// twins counts the sites that each look has had.
	twins map[uint32]int
	// elsewhere has a tally, for each action, of the sites where it was tried and where it was of use.
	elsewhere map[act]tally
	// errands has a tally for each lesson and suggestion that the scout went out of its way for.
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
		twins: map[uint32]int{}, elsewhere: map[act]tally{},
		dirtySites: map[string]bool{}, dirtyTries: map[siteAct]bool{},
	}
	state.Memory.GetJSON("totals", &m.totals)
	for id, value := range state.Memory.Under("site/") {
		_ = json.Unmarshal(value, m.site(id))
		m.twins[m.site(id).Look]++
	}
	for key, value := range state.Memory.Under("try/") {
		id, a, _ := strings.Cut(key, "\x00")
		t := &try{}
		if json.Unmarshal(value, t) == nil {
			m.site(id).tries[act(a)] = t
			m.weigh(act(a), t, 1)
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
		s = &site{id: id, tries: map[act]*try{}, Left: unexplored}
		m.sites[id] = s
	}
	return s
}

// setOf gives the set of some things, by their names.
func (m *memory) setOf(names []string) (set things) {
	for _, name := range names {
		i := slices.Index(m.Things, name)
		switch {
		case i >= 0:
			set |= 1 << i
		case len(m.Things) < 64:
			set |= 1 << len(m.Things)
			m.Things = append(m.Things, name)
		default:
			set |= things(bit(name))
		}
	}
	return set
}

// tried gives the record of an action at a site, or nil.
func (m *memory) tried(site string, a act) *try {
	if s := m.sites[site]; s != nil {
		return s.tries[a]
	}
	return nil
}

// edit changes the record of an action at a site.
func (m *memory) edit(s *site, a act, change func(*try)) *try {
	t := s.tries[a]
	if t != nil {
		m.weigh(a, t, -1)
	} else {
		if len(s.tries) >= mostTries {
			m.thin(s)
		}
		t = &try{}
		s.tries[a] = t
	}
	change(t)
	m.weigh(a, t, 1)
	m.dirtyTries[siteAct{s.id, a}] = true
	return t
}

// weigh adds a try to the counts over all sites or, with -1, takes it out.
func (m *memory) weigh(a act, t *try, n int32) {
	if m.refusals[t.Reply] += int(n); m.refusals[t.Reply] == 0 {
		delete(m.refusals, t.Reply)
	}
	all := m.elsewhere[a]
	all.Tries += n
	switch {
	case t.Deaths > t.Works:
		all.Tries += n * deathWeighs
	case t.is(moves|opens) || t.is(takes) && !t.is(parts):
		all.Wins += n
	}
	if m.elsewhere[a] = all; all.Tries == 0 {
		delete(m.elsewhere, a)
	}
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
	m.weigh(a, s.tries[a], -1)
	delete(s.tries, a)
	m.dirtyTries[siteAct{s.id, a}] = true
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
				m.edit(into, a, func(kept *try) { *kept = *t })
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
	memory.SetJSON("totals", m.totals)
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

// sortedKeys lists the keys that are wanted, so that nothing hangs on the order of a map.
func sortedKeys[V any](m map[string]V, wanted func(string) bool) (keys []string) {
	for key := range maps.Keys(m) {
		if wanted(key) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}
