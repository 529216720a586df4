package scout

import (
	"cmp"
	"math"
	"slices"
)

const (
	// placesMeasured bounds a search for distances, and far is the distance of what lies beyond it.
	placesMeasured = 300
	far            = 100
	// mostAdded bounds the prizes that one life adds to a trail's.
	mostAdded = 24
	// mostBrought bounds the things. A bringing life takes that many more.
	mostBrought = 3
)

// plan is an order of goals while it is being made.
type plan struct {
	scout *scout
	goals []*goal
	// open says that the plan may end anywhere. Otherwise its last goal stays last.
	open bool
	// goalOf has an entry for each fact that is planned or, with nil, is being planned.
	goalOf    map[factID]*goal
	distances map[string]map[string]float64
	ways      routes
}

// planOuting makes goals of what a trail gained, and works in what they need. It leaves out other
// deeds, unless such plans have failed. A collecting life adds points that other lives have won.
func (s *scout) planOuting(o *outing) []*goal {
	p := &plan{scout: s, open: o.collecting, goalOf: map[factID]*goal{}, distances: map[string]map[string]float64{}}
	if len(o.rest) == 1 && !o.collecting {
		return nil
	}
	p.ways = s.spread(s.life.place, s.length, func(string, float64) bool { return true })
	p.keep(o)
	if !p.open {
		p.goals = append(p.goals, &goal{place: s.state.Map.Resolve(o.rest[len(o.rest)-1].place)})
	}
	for _, g := range slices.Clone(p.goals) {
		p.provide(g.fact, g.place, g)
	}
	if o.collecting {
		p.addPrizes(o.cell)
	} else if o.way == planning {
		brought := s.random.IntN(mostBrought + 1)
		if o.bringing {
			brought += mostBrought
		}
		for range brought {
			p.addThing(s.memory.site(o.cell.site))
		}
	}
	return p.goals
}

// keep takes goals from the rest of a trail, in its order.
func (p *plan) keep(o *outing) {
	s, c := p.scout, o.cell
	site := s.memory.site(c.site)
	// doubt is the share of other deeds that are kept, and thrift that of things that are left.
	doubt, thrift := min(float64(max(c.Misses-1, 0))/2, 1), s.random.Float64()
	switch {
	case o.way != planning:
		doubt = 0.5
	case o.collecting:
		doubt, thrift = 0, 1.5*thrift
	case o.bringing:
		thrift = 1
	}
	wanted := func(f *fact) bool {
		switch {
		case f.Sort == prize:
			return true
		case f.Sort == holding:
			_, ofUse := site.With[f.ID]
			ofUse = !o.collecting && (ofUse || !site.hasSeen(f.ID))
			return c.Facts.has(f.ID) && (ofUse || s.random.Float64() >= thrift) || s.random.Float64() < doubt
		case !c.Facts.has(f.ID):
			return false
		}
		fresh := !o.collecting && s.notable(f.ID) && f.Lives < 3 && len(f.Spends) == 0
		return fresh && (f.Place == c.site || !site.hasSeen(f.ID) && s.random.IntN(3) == 0) || s.random.Float64() < doubt*s.interest(f)
	}
	for i, was := range o.rest[1:] {
		from := s.state.Map.Resolve(o.rest[i].place)
		var g *goal
		// A step is one goal, however many facts it gained.
		for _, id := range slices.SortedStableFunc(slices.Values(was.gains), s.prizesFirst) {
			f := s.facts.get(id)
			if f.Sort == 0 || p.goalOf[id] != nil || s.life.facts.has(id) || !wanted(f) {
				continue
			}
			if g == nil {
				g = s.goalFor(f)
				if f.Sort == prize || f.Place != "" && from != f.Place {
					g.place, g.action, g.moves = from, was.action, was.kind == moved
				}
				p.goals = append(p.goals, g)
			}
			p.goalOf[id] = g
		}
	}
}

func (s *scout) prizesFirst(a, b factID) int {
	return int(s.facts.get(b).Sort) - int(s.facts.get(a).Sort)
}

// addPrizes works in some of the prizes that the plan lacks, and last of all one that ends the life.
func (p *plan) addPrizes(c *cell) {
	s := p.scout
	var missing, final []*fact
	for _, f := range s.facts.all {
		switch {
		case f.Sort != prize || p.goalOf[f.ID] != nil || p.goalOf[f.Twin] != nil || s.life.holds(f) || s.random.Float64() > f.Sought.chance():
		case f.Final:
			final = append(final, f)
		default:
			missing = append(missing, f)
		}
	}
	// They are drawn in an order that leans to many points, and to those that have hardly been sought.
	turn := map[*fact]float64{}
	for _, f := range missing {
		turn[f] = s.random.ExpFloat64() * math.Sqrt(float64(1+f.Sought.Tries)) / float64(f.Points)
	}
	slices.SortStableFunc(missing, func(a, b *fact) int { return cmp.Compare(turn[a], turn[b]) })
	// As many lives add one or two as add most.
	most := int(math.Pow(mostAdded, s.random.Float64()) + 0.5)
	for _, f := range missing[:min(len(missing), most)] {
		p.insert(f, nil)
	}
	if len(final) > 0 && c.Score == s.archive.best {
		f := final[s.random.IntN(len(final))]
		g := s.goalFor(f)
		p.goals = append(p.goals, g)
		p.provide(f, f.Place, g)
	}
}

// addThing may work in a thing that has never been brought to a site. It leans to those that few lives
// have held.
func (p *plan) addThing(site *site) {
	s := p.scout
	var rare *fact
	total := 0.1
	for _, f := range s.facts.all {
		if f.isThing() && f.Action != "" && p.goalOf[f.ID] == nil && !s.life.had(f.ID) && !site.hasSeen(f.ID) {
			weight := f.Sought.chance() * (0.2/math.Sqrt(float64(max(f.Lives, 1))) + 10*f.Fresh.rate(usualWalk))
			total += weight
			if s.random.Float64()*total < weight {
				rare = f
			}
		}
	}
	if rare != nil {
		p.insert(rare, p.goals[len(p.goals)-1])
	}
}

// provide works in what a fact needs, and what the way to its place does, before a goal. It returns
// the first position that comes after them all. The fact and the goal may be nil.
func (p *plan) provide(f *fact, place string, before *goal) (after int) {
	s := p.scout
	way := p.ways.to(place)
	needs := s.needsOfWay(way)
	if f != nil {
		needs = append(needs, s.needsOfFact(f)...)
	}
	if light := p.light(); light != nil && s.goesIntoDark(way) {
		needs = append(needs, light.ID)
	}
	var goals []*goal
	for _, id := range needs {
		goals = append(goals, p.insert(s.facts.get(id), before))
	}
	for _, g := range goals {
		after = max(after, slices.Index(p.goals, g)+1)
	}
	return after
}

// light is the one that the plan goes by, or nil if there is none or the scout has one.
func (p *plan) light() *fact {
	s := p.scout
	if s.hasLight(s.life.facts) || len(s.facts.lights) == 0 {
		return nil
	}
	return slices.MaxFunc(s.facts.lights, func(a, b *fact) int { return a.Lives - b.Lives })
}

// insert works a fact into the plan where it adds the least walking: after what it needs, and before a
// goal if one is given. It returns the fact's goal, or nil if it takes none.
func (p *plan) insert(f *fact, before *goal) *goal {
	s := p.scout
	if g, planned := p.goalOf[f.ID]; planned || f.Action == "" || s.life.facts.has(f.ID) {
		return g
	}
	p.goalOf[f.ID] = nil
	g := s.goalFor(f)
	first, last := p.provide(f, g.place, before), len(p.goals)
	if before != nil {
		last = slices.Index(p.goals, before)
	}
	at, least := min(first, last), math.Inf(1)
	for i := at; i <= last && g.place != ""; i++ {
		if detour := p.detour(i, g.place) + 2*s.random.Float64(); detour < least {
			at, least = i, detour
		}
	}
	p.goals = slices.Insert(p.goals, at, g)
	p.goalOf[f.ID] = g
	return g
}

// detour is the walking that a visit to a place would add, before the goal at a position.
func (p *plan) detour(at int, place string) float64 {
	from := p.scout.life.place
	for _, g := range slices.Backward(p.goals[:at]) {
		if g.place != "" {
			from = g.place
			break
		}
	}
	for _, g := range p.goals[at:] {
		if g.place != "" {
			return p.distance(from, place) + p.distance(place, g.place) - p.distance(from, g.place)
		}
	}
	// A plan that ends here has a walk back still to make.
	return 1.5 * p.distance(from, place)
}

func (p *plan) distance(from, to string) float64 {
	if p.distances[from] == nil {
		measured := map[string]float64{}
		p.scout.spread(from, p.scout.length, func(place string, distance float64) bool {
			measured[place] = distance
			return len(measured) < placesMeasured
		})
		p.distances[from] = measured
	}
	if distance, near := p.distances[from][to]; near {
		return distance
	}
	return far
}
