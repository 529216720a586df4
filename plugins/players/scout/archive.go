package scout

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

// longestTrail is how far into a life cells are kept.
const longestTrail = 5000

// cell is a state worth returning to: a trail, as far as one of its steps.
type cell struct {
	site  string
	Score int64   `json:"score,omitempty"`
	Facts factSet `json:"facts,omitempty"`
	Load  int     `json:"load,omitempty"`
	Trail int64   `json:"trail"`
	Step  int     `json:"step"`
	// Picks counts the lives that began with it, and Plans those that planned their way there.
	Picks int `json:"picks,omitempty"`
	Plans int `json:"plans,omitempty"`
	// Misses counts the plans in a row that didn't arrive. Strikes counts the replays that didn't,
	// and the returns after which the scout soon died.
	Misses  int `json:"misses,omitempty"`
	Strikes int `json:"strikes,omitempty"`
}

// cost is the turns that a return is likely to take.
func (c *cell) cost() int { return c.Step + c.Strikes*(10+c.Step/2) }

// rivals reports whether a cell is as good as another, but for their facts. A higher score is worth
// a somewhat longer trail.
func (c *cell) rivals(other *cell) bool {
	if c.Score > other.Score {
		return c.cost() <= 5+other.cost()*5/4
	}
	return c.Score == other.Score && c.cost() <= other.cost()
}

// trail is a life as it was lived.
type trail struct {
	steps []step
	// id is 0 until a cell lies on it, and reach is the farthest step where one has.
	id    int64
	reach int
}

// appraiser is what the archive asks of the rest of the scout.
type appraiser interface {
	// notable reports whether a fact is enough to tell two cells apart.
	notable(factID) bool
	// appeal is how much a return to a cell promises.
	appeal(*cell) float64
	// room is how many cells a site keeps.
	room() int
}

// archive is the cells of each site. Their trails stay packed in the plugin's memory.
type archive struct {
	store *store
	cells map[string][]*cell
	// sites lists the keys of cells, in a set order.
	sites []string
	// users counts the cells on each trail.
	users     map[int64]int
	unsaved   map[int64]*trail
	lastTrail int64
	// best is the highest score of any cell.
	best int64
}

func loadArchive(store *store) *archive {
	a := &archive{store: store, cells: map[string][]*cell{}, users: map[int64]int{}, unsaved: map[int64]*trail{}}
	for site, cells := range records[[]*cell](store, "cells/") {
		for _, c := range *cells {
			c.site = site
			a.add(c)
		}
	}
	return a
}

func trailKey(id int64) string { return "path/" + strconv.FormatInt(id, 10) }

// stepsTo gives a cell's trail, or nil if that is damaged.
func (a *archive) stepsTo(c *cell) []step {
	a.saveTrails()
	steps := unpack(a.store.memory.Get(trailKey(c.Trail)), (*unpacker).gains)
	if c.Step < 0 || c.Step >= len(steps) {
		return nil
	}
	return steps[:c.Step+1]
}

// consider keeps a cell that lies on a trail, if it adds something to those of its site.
func (a *archive) consider(c *cell, t *trail, judge appraiser) {
	if c.Step > longestTrail || !adds(c, a.cells[c.site], judge) {
		return
	}
	if t.id == 0 {
		t.id = a.lastTrail + 1
	}
	c.Trail = t.id
	a.add(c)
	a.prune(c.site, c, judge)
	if slices.Contains(a.cells[c.site], c) {
		t.reach = max(t.reach, c.Step)
		a.unsaved[t.id] = t
	}
	a.save(c.site)
}

// prune drops a site's cells that add nothing, but for one that may be nil, and then those that it has no room for.
func (a *archive) prune(site string, newest *cell, judge appraiser) {
	for _, old := range slices.Clone(a.cells[site]) {
		if old != newest && !adds(old, a.cells[site], judge) {
			a.drop(old)
		}
	}
	for len(a.cells[site]) > judge.room() {
		a.drop(weakest(a.cells[site], judge))
	}
}

// adds reports whether a cell has a notable fact that none of its rivals has, or more things than any.
func adds(c *cell, cells []*cell, judge appraiser) bool {
	var rivals []*cell
	for _, other := range cells {
		if other != c && other.rivals(c) {
			rivals = append(rivals, other)
		}
	}
	if !slices.ContainsFunc(rivals, func(r *cell) bool { return r.Load >= c.Load }) {
		return true
	}
	return slices.ContainsFunc(c.Facts, func(id factID) bool {
		return !slices.ContainsFunc(rivals, func(r *cell) bool { return r.Facts.has(id) }) && judge.notable(id)
	})
}

// weakest is the cell of least appeal, sparing the shortest way to the highest score.
func weakest(cells []*cell, judge appraiser) (found *cell) {
	top := slices.MaxFunc(cells, byMerit)
	least := 0.0
	for _, c := range cells {
		if appeal := judge.appeal(c); c != top && (found == nil || appeal < least) {
			found, least = c, appeal
		}
	}
	return found
}

// bestCell is the one with the shortest way to the highest score, or nil if there are none.
func (a *archive) bestCell() (best *cell) {
	for _, site := range a.sites {
		for _, c := range a.cells[site] {
			if best == nil || byMerit(c, best) > 0 {
				best = c
			}
		}
	}
	return best
}

func byMerit(a, b *cell) int {
	return cmp.Or(cmp.Compare(a.Score, b.Score), cmp.Compare(b.cost(), a.cost()))
}

func (a *archive) add(c *cell) {
	if i, found := slices.BinarySearch(a.sites, c.site); !found {
		a.sites = slices.Insert(a.sites, i, c.site)
	}
	a.cells[c.site] = append(a.cells[c.site], c)
	a.users[c.Trail]++
	a.lastTrail = max(a.lastTrail, c.Trail)
	a.best = max(a.best, c.Score)
}

func (a *archive) drop(c *cell) {
	i := slices.Index(a.cells[c.site], c)
	if i < 0 {
		return
	}
	a.cells[c.site] = slices.Delete(a.cells[c.site], i, i+1)
	a.save(c.site)
	addCount(a.users, c.Trail, -1)
	if a.users[c.Trail] == 0 {
		a.unsaved[c.Trail] = nil
	}
}

func (a *archive) save(site string) {
	if cells := a.cells[site]; len(cells) > 0 {
		a.store.put("cells/"+site, cells)
	} else {
		a.store.put("cells/"+site, nil)
	}
}

func (a *archive) saveTrails() {
	for _, id := range slices.Sorted(maps.Keys(a.unsaved)) {
		if t := a.unsaved[id]; t != nil {
			a.store.memory.Set(trailKey(id), pack(t.steps[:t.reach+1]))
		} else if a.store.memory.Get(trailKey(id)) != nil {
			a.store.memory.Set(trailKey(id), nil)
		}
	}
	clear(a.unsaved)
}

// followMerges files the cells of merged places under the place that they have become.
func (a *archive) followMerges(resolve func(string) string, judge appraiser) {
	for _, site := range mergedSites(a.cells, resolve) {
		for _, c := range a.cells[site] {
			a.users[c.Trail]--
			c.site = resolveSite(site, resolve)
			a.add(c)
			a.save(c.site)
		}
		delete(a.cells, site)
		a.sites = slices.DeleteFunc(a.sites, func(other string) bool { return other == site })
		a.save(site)
		a.prune(resolveSite(site, resolve), nil, judge)
	}
}
