package scout

import (
	"iter"
	"math"
	"slices"
)

const (
	// sitesSampled bounds those whose cells are weighed for a life.
	sitesSampled = 200
	// usualWalk is the turns that a cell's promise is taken to lie away, besides its trail.
	usualWalk = 6
	// mostStrikes is how many a cell may have before it is given up.
	mostStrikes = 4
	// A cell is struck if the scout dies within soon turns of returning to it.
	soon = 6
	// A trail is tight if it has at most so many turns of no use.
	tight = 8
	// leeway is how many more turns of a trail than its useful start a first skim may keep as they are.
	leeway = 12
)

// way is how a cell is returned to.
type way uint8

const (
	planning way = iota
	skimming
	repeating
)

// outing is a life's return to a cell.
type outing struct {
	cell *cell
	// replay is what is left to repeat, from the step that was last repeated. The way along rest,
	// which begins with the last of those, is planned.
	replay, rest []step
	// collecting says that the life is out for points, and bringing that it takes new things to the
	// cell's site. Wasteful says that the trail isn't tight.
	collecting, bringing, wasteful bool
	way                            way
	planned                        bool
	// ended is the age at which the return was over, or 0.
	ended int
}

// setOut chooses a cell, and how much of its trail to repeat.
func (s *scout) setOut() {
	l := s.life
	o := &outing{collecting: s.archive.best > l.score && s.random.Float64() < s.collectingShare()}
	o.cell = s.selectCell(o.collecting)
	if o.cell != nil && !o.collecting && s.prospectOf(o.cell) < s.NewThing/4 && s.random.Float64() < s.Bringing {
		if shut := s.selectShut(); shut != nil {
			o.cell, o.bringing = shut, true
		}
	}
	if o.cell == nil {
		return
	}
	steps := s.archive.stepsTo(o.cell)
	if steps == nil {
		s.archive.drop(o.cell)
		return
	}
	o.cell.Picks++
	s.archive.save(o.cell.site)
	l.base = s.memory.site(o.cell.site)
	l.base.Returns += 1 + int32(float64(o.cell.Step)/(s.Stay/3+1))
	s.memory.saveSite(l.base)
	s.chooseWay(o, steps)
	for _, typed := range l.trail.steps[1:] {
		o.skipChore(typed.action)
	}
	if o.collecting {
		l.reach = farReach * s.Reach
	}
	l.outing = o
}

// collectingShare is how likely a life is to set out to beat the best score. It is likelier while there
// are points that the best life lacks, and that have hardly been sought.
func (s *scout) collectingShare() float64 {
	const hardly, eagerness = 2, 3
	best := s.archive.bestCell()
	if best != nil && slices.ContainsFunc(s.facts.all, func(f *fact) bool {
		return f.Sort == prize && f.Sought.Tries < hardly && !f.Final && !best.Facts.has(f.ID) && !best.Facts.has(f.Twin) && !s.withdrawn(f.Place)
	}) {
		return 1 - math.Pow(1-s.Collecting, eagerness)
	}
	return s.Collecting
}

// cells yields the archive's, or those of a sample of its sites.
func (s *scout) cells() iter.Seq[*cell] {
	return func(yield func(*cell) bool) {
		sites := s.archive.sites
		for i := range min(len(sites), sitesSampled) {
			if len(sites) > sitesSampled {
				i = s.random.IntN(len(sites))
			}
			for _, c := range s.archive.cells[sites[i]] {
				if !yield(c) {
					return
				}
			}
		}
	}
}

// selectCell draws a cell by its appeal, with a lean to high scores that varies from life to life. A
// collecting life cares for little but the score.
func (s *scout) selectCell(collecting bool) (selected *cell) {
	greed := s.Greed * s.random.Float64()
	if collecting {
		greed = s.Greed * (1 + 2*s.random.Float64())
	}
	total := 0.0
	for c := range s.cells() {
		weight := 1 / math.Sqrt(float64((1+c.Picks)*(20+c.cost())))
		if !collecting {
			weight = math.Pow(s.prospectOf(c)+1e-6, s.Focus)
		}
		weight *= s.lean(c, greed)
		total += weight
		if s.random.Float64()*total < weight {
			selected = c
		}
	}
	return selected
}

// selectShut draws a site where a way is shut, and which lacks known things. It leans to those that few
// lives have explored. It gives the cell with the shortest trail there, or nil.
func (s *scout) selectShut() (selected *cell) {
	var things []*fact
	for _, f := range s.facts.all {
		if f.isThing() && f.Action != "" {
			things = append(things, f)
		}
	}
	total := 0.0
	for _, id := range s.archive.sites {
		site, cells := s.memory.sites[id], s.archive.cells[id]
		if site == nil || !site.Shut || len(cells) == 0 || id != placeOfSite(id) {
			continue
		}
		lacked := 0.0
		for _, f := range things {
			if !site.hasSeen(f.ID) {
				lacked += f.Sought.chance()
			}
		}
		weight := lacked * s.likeness(id) / float64((1+site.Visits)*(1+site.Returns))
		total += weight
		if s.random.Float64()*total < weight {
			selected = slices.MinFunc(cells, func(a, b *cell) int { return a.cost() - b.cost() })
		}
	}
	return selected
}

// behind is how far a cell's score falls short of the best, as a share of all that has been won.
func (s *scout) behind(c *cell) float64 {
	var start int64
	if s.life != nil && len(s.life.trail.steps) > 0 {
		start = s.life.trail.steps[0].score
	}
	return float64(s.archive.best-c.Score) / float64(max(s.archive.best-start, 1))
}

// prospectOf is the worth a turn that a life at a cell promises, its return included.
func (s *scout) prospectOf(c *cell) float64 {
	site := s.memory.site(c.site)
	p := s.promiseAt(site, c.Facts)
	rate := p.rate(usualWalk) * (1 - site.Shortfall) / math.Sqrt(1+float64(site.Returns)/2)
	return rate * (s.Stay + 1) / (s.Stay + 1 + float64(c.cost())) / (1 + float64(c.Picks)/3)
}

func (s *scout) appeal(c *cell) float64 {
	return (s.prospectOf(c) + 1e-3/float64(1+c.cost())) * math.Exp(-s.behind(c)) * float64(4+c.Load)
}

func (s *scout) room() int { return max(int(s.Cells), 1) }

func (s *scout) notable(id factID) bool {
	f := s.facts.get(id)
	return f.Sort != deed || s.ownness(f.Reply) == 1 && f.Lives < 6
}

// prospectAfresh is the mean of what a new life promises, over the cells that it may select.
func (s *scout) prospectAfresh() float64 {
	sum, total := 0.0, 1e-300
	for c := range s.cells() {
		prospect := s.prospectOf(c)
		weight := math.Pow(prospect, s.Focus) * s.lean(c, s.Greed/2)
		sum += weight * prospect
		total += weight
	}
	return sum / total
}

// lean is the part of a cell's weight that is owed to its score and its strikes.
func (s *scout) lean(c *cell, greed float64) float64 {
	return math.Exp(-greed*s.behind(c)) / float64(1+c.Strikes*c.Strikes)
}
