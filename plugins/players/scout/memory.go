package scout

import (
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

// What is remembered of one site is bounded.
const (
	mostTries = 3000
	mostSeen  = 400
)

// harmWeighs is how many fruitless tries a harmful one counts as.
const harmWeighs = 30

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

// names reports whether an action has a thing's name among its words, after the first.
func (a act) names(thing string) bool { return strings.Contains(string(a)+" ", " "+thing+" ") }

type placeAct struct {
	place string
	act   act
}

// try is what has come of one action at one site.
type try struct {
	// Count is how often it was explored, in the Contexts, and Reply what it got the last time.
	Count    int32   `json:"f,omitempty"`
	Contexts history `json:"h,omitzero"`
	Reply    uint32  `json:"y,omitempty"`
	// Newest is the last discovered of the facts that it has been tried with, which Contexts may leave out.
	Newest factID `json:"x,omitempty"`
	// Load is the fewest things that it has been tried with.
	Load int32 `json:"m,omitempty"`
	// Shows says that the reply only showed something.
	Shows bool `json:"s,omitempty"`
	// Rank is the highest that it was offered at when tried.
	Rank float32 `json:"r,omitempty"`
	// Harms counts the times that it killed or cost points, and Works those that it moved the player
	// or changed something.
	Harms int32 `json:"d,omitempty"`
	Works int32 `json:"w,omitempty"`
	// Fated counts the times that harm followed it for some other reason.
	Fated int32 `json:"fated,omitempty"`
	// Dry counts the times that it was repeated at once, and had nothing more to give.
	Dry int32 `json:"dry,omitempty"`
	// Overcame is the refusal that it got before it first worked.
	Overcame uint32 `json:"v,omitempty"`
	// Deeds are the facts that it has brought about. It has several if its reply varies.
	Deeds []factID `json:"e,omitempty"`
	// Gate is the condition of a move.
	Gate *condition `json:"g,omitempty"`
	// Ends are where a move that varies has led the last few times. The map has only the latest.
	Ends []string `json:"ends,omitempty"`
}

// risk is the harm that it has done, for each time that it worked.
func (t *try) risk() float64 {
	if t == nil {
		return 0
	}
	return float64(t.Harms) / float64(t.Works+1)
}

// site is a place, lit or dark; or, with an empty id, anywhere.
type site struct {
	id    string
	tries map[act]*try
	// Look tells sites that look alike.
	Look uint32 `json:"look,omitempty"`
	// Visits counts the lives that explored it, and Seen is the latest facts that they had.
	Visits int32   `json:"visits,omitempty"`
	Seen   factSet `json:"seen,omitempty"`

	// What was left to try when it was last explored: with nothing, With each thing, and in a wholly
	// new context. Fresh is what there was to try with the last thing that was new to it.
	Left    promise            `json:"promise,omitzero"`
	With    map[factID]promise `json:"with,omitempty"`
	Waiting promise            `json:"waiting,omitzero"`
	Fresh   promise            `json:"fresh,omitzero"`

	// Shortfall is the share of its promise that it has lately failed to keep.
	Shortfall float64 `json:"short,omitempty"`

	// Returns counts the lives that have returned to it since one of them found anything much, or that
	// have come to explore it and found it dark. A long return counts as several.
	Returns int32 `json:"returns,omitempty"`

	// Shut says that a way out is refused for a reason of its own.
	Shut bool `json:"shut,omitempty"`
	// Sunlit says that it has been seen with no light carried.
	Sunlit bool `json:"sunlit,omitempty"`
	// Pays has the kinds of try that have scored here by parting with a thing.
	Pays []string `json:"paying,omitempty"`
	// PaysForPlain says that one such thing had brought no points when it was taken.
	PaysForPlain bool `json:"plain,omitempty"`
}

func (s *site) hasSeen(id factID) bool {
	return s.Seen.has(id) || len(s.Seen) == mostSeen && id < s.Seen[0]
}

func (s *site) see(context factSet) {
	s.Seen = s.Seen.union(context)
	s.Seen = s.Seen[max(len(s.Seen)-mostSeen, 0):]
}

// darkMark ends the id of a place's site when it is dark.
const darkMark = "\x01"

func siteID(place string, dark bool) string {
	if dark {
		return place + darkMark
	}
	return place
}

func placeOfSite(id string) string { return strings.TrimSuffix(id, darkMark) }

// resolveSite is the id that a site goes by now, after any merges.
func resolveSite(id string, resolve func(string) string) string {
	place, dark := strings.CutSuffix(id, darkMark)
	return siteID(resolve(place), dark)
}

// memory is what the scout knows of its tries.
type memory struct {
	store *store
	sites map[string]*site
	// twins counts the sites of each look, and formerTwins those that have been merged into others.
	twins, formerTwins map[uint32]int
	// replies counts the tries that last got each reply, and overcome those that have worked since they did.
	replies, overcome map[uint32]int
	// duds counts the sites where each action has never worked.
	duds map[act]int
}

func loadMemory(store *store) *memory {
	m := &memory{
		store: store, sites: map[string]*site{}, twins: map[uint32]int{}, formerTwins: map[uint32]int{},
		replies: map[uint32]int{}, overcome: map[uint32]int{}, duds: map[act]int{},
	}
	for id, s := range records[site](store, "site/") {
		s.id, s.tries = id, map[act]*try{}
		m.sites[id] = s
		m.twins[s.Look]++
	}
	for key, t := range records[try](store, "try/") {
		id, a, _ := strings.Cut(key, "\x00")
		m.site(id).tries[act(a)] = t
		m.weigh(act(a), t, 1)
	}
	return m
}

func (m *memory) site(id string) *site {
	s := m.sites[id]
	if s == nil {
		s = &site{id: id, tries: map[act]*try{}}
		m.sites[id] = s
	}
	return s
}

func (m *memory) saveSite(s *site) { m.store.put("site/"+s.id, s) }

func tryKey(s *site, a act) string { return "try/" + s.id + "\x00" + string(a) }

// tried gives the record of an action at a site, or nil.
func (m *memory) tried(site string, a act) *try {
	if s := m.sites[site]; s != nil {
		return s.tries[a]
	}
	return nil
}

// edit changes the record of an action at a site.
func (m *memory) edit(s *site, a act, change func(*try)) {
	t := s.tries[a]
	if t == nil {
		m.makeRoom(s)
		t = &try{}
		s.tries[a] = t
	} else {
		m.weigh(a, t, -1)
	}
	change(t)
	m.weigh(a, t, 1)
	m.store.put(tryKey(s, a), t)
}

// weigh adds a try to the counts over all sites or, with -1, takes it out.
func (m *memory) weigh(a act, t *try, n int) {
	addCount(m.replies, t.Reply, n)
	if t.Overcame != 0 {
		addCount(m.overcome, t.Overcame, n)
	}
	if t.Works == 0 {
		addCount(m.duds, a, n*(1+harmWeighs*int(t.Harms)))
	}
}

func addCount[K comparable](counts map[K]int, key K, n int) {
	counts[key] += n
	if counts[key] == 0 {
		delete(counts, key)
	}
}

// makeRoom has a full site forget the fruitless tries that ranked no higher than their mean.
func (m *memory) makeRoom(s *site) {
	if len(s.tries) < mostTries {
		return
	}
	// Whole numbers add up alike in any order.
	rank := func(t *try) int { return int(t.Rank * 1e4) }
	fruitless := func(t *try) bool { return t.Works == 0 && t.Harms == 0 }
	sum, n := 0, 0
	for _, t := range s.tries {
		if fruitless(t) {
			sum += rank(t)
			n++
		}
	}
	for a, t := range s.tries {
		if fruitless(t) && rank(t)*n <= sum {
			m.forget(s, a)
		}
	}
}

func (m *memory) forget(s *site, a act) {
	m.weigh(a, s.tries[a], -1)
	delete(s.tries, a)
	m.store.put(tryKey(s, a), nil)
}

// followMerges folds the sites of places that the map keeper has found to be others.
func (m *memory) followMerges(resolve func(string) string) {
	for _, id := range mergedSites(m.sites, resolve) {
		from, into := m.sites[id], m.site(resolveSite(id, resolve))
		for _, a := range slices.Sorted(maps.Keys(from.tries)) {
			if into.tries[a] == nil {
				m.edit(into, a, func(kept *try) { *kept = *from.tries[a] })
			}
			m.forget(from, a)
		}
		if from.Look != 0 {
			m.twins[from.Look]--
			m.formerTwins[from.Look]++
		}
		into.Returns = max(into.Returns, from.Returns)
		m.saveSite(into)
		delete(m.sites, id)
		m.store.put("site/"+id, nil)
	}
}

// mergedSites lists, in order, the keys that are ids of merged sites.
func mergedSites[V any](bySite map[string]V, resolve func(string) string) (ids []string) {
	for id := range bySite {
		if resolveSite(id, resolve) != id {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}
