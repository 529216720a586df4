package scout

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// mostNeeds bounds the deeds that a prize is thought to need.
	mostNeeds = 64
	// prizesAPlace bounds the prizes of one place.
	prizesAPlace = 40
	// keenShare of lives go far for known points, which are worth keenWorth to them. To the others
	// they are worth up to mildWorth times the par. A known thing is worth at most thingWorth times it.
	keenShare  = 0.45
	keenWorth  = 4
	mildWorth  = 10
	thingWorth = 6
)

// need is a deed or, if it got something, a taking.
type need struct {
	Place  string `json:"p"`
	Action act    `json:"a"`
	Got    things `json:"g,omitempty"`
}

// prize is points or a thing that the scout has won, and can win again in another life.
// With no action, it is won by arriving.
type prize struct {
	need
	Points int64 `json:"points,omitempty"`
	// Costs is what is given up for it.
	Costs things `json:"costs,omitempty"`
	// Final says that winning it ends the life.
	Final bool `json:"final,omitempty"`
	// Needs is what had been done every time that it was won, in order.
	Needs []need `json:"needs,omitempty"`
	// The tallies are of going for it with all its needs met, with some unmet, and as part of a plan.
	Ready   tally `json:"ready"`
	Unready tally `json:"unready"`
	Planned tally `json:"planned"`

	name string
}

// prizes are filed by place.
type prizes struct {
	state *sdk.State
	all   []*prize
	at    map[string][]*prize
	dirty map[*prize]bool
	// things are all that they get.
	things things
}

func loadPrizes(state *sdk.State) *prizes {
	ps := &prizes{state: state, at: map[string][]*prize{}, dirty: map[*prize]bool{}}
	for name, value := range state.Memory.Under("prize/") {
		if p := (&prize{name: name}); json.Unmarshal(value, p) == nil {
			ps.add(p)
		}
	}
	return ps
}

func (ps *prizes) add(p *prize) {
	ps.all, ps.at[p.Place] = append(ps.all, p), append(ps.at[p.Place], p)
	ps.things |= p.Got
}

func (ps *prizes) find(place string, a act) *prize {
	if i := slices.IndexFunc(ps.at[place], func(p *prize) bool { return p.Action == a }); i >= 0 {
		return ps.at[place][i]
	}
	return nil
}

func (ps *prizes) followMerges() {
	for _, p := range ps.all {
		if place := ps.state.Map.Resolve(p.Place); place != p.Place {
			delete(ps.at, p.Place)
			p.Place, ps.at[place] = place, append(ps.at[place], p)
		}
	}
}

func (ps *prizes) save() {
	for p := range ps.dirty {
		ps.state.Memory.SetJSON("prize/"+p.name, p)
	}
	clear(ps.dirty)
}

// goal names what a step wins its prize by.
func goal(from string, now step) (place string, a act) {
	if now.Kind == moved {
		return now.Place, ""
	}
	return from, now.Action
}

// notePrizes takes in a step that may have won points, or a thing that this life hasn't had.
func (s *scout) notePrizes(now step, final bool) {
	l, ps := s.life, s.prizes
	points, got := max(now.Score-l.peak, 0), now.Held&^l.had
	if points == 0 && (got == 0 || now.Kind != did || final) {
		return
	}
	place, a := goal(l.place, now)
	if final {
		place, a = l.place, now.Action
	}
	p := ps.find(place, a)
	if p == nil {
		// A thing that is a prize elsewhere has only been left here.
		if len(ps.at[place]) >= prizesAPlace || points == 0 && got&^ps.things == 0 {
			return
		}
		p = &prize{need: need{place, a, got}, name: fmt.Sprintf("%09d", len(ps.all)), Costs: l.held &^ now.Held, Final: final}
		p.Needs = slices.Clone(l.deeds[max(len(l.deeds)-mostNeeds, 0):])
		ps.add(p)
		ps.dirty[p], l.progress = true, l.age()
	}
	n := len(p.Needs)
	p.Needs = slices.DeleteFunc(p.Needs, func(n need) bool { return !s.met(n) })
	for i, n := range p.Needs {
		if n.Got&^l.had != 0 {
			p.Needs[i].Got, ps.dirty[p] = n.Got&l.had, true
		}
	}
	if costs := p.Costs & l.held &^ now.Held; len(p.Needs) != n || points > p.Points || costs != p.Costs {
		p.Points, p.Costs, ps.dirty[p] = max(p.Points, points), costs, true
	}
	if l.attempted[p.name] = true; points > 0 {
		l.progress = l.age()
		s.here().Pays = s.here().Pays || now.Kind == did && now.Load < l.load
	}
}

// met reports whether this life has done a deed or, for a taking, has had the thing.
func (s *scout) met(n need) bool {
	return s.life.had&n.Got != 0 || s.life.done[siteAct{s.state.Map.Resolve(n.Place), n.Action}] > 0
}

func (s *scout) unmet(p *prize) (points []waypoint) {
	for _, n := range p.Needs {
		if !s.met(n) {
			points = append(points, waypoint{place: n.Place, action: n.Action, sure: true})
		}
	}
	return points
}

func (s *scout) isReady(p *prize) bool {
	return !slices.ContainsFunc(p.Needs, func(n need) bool { return !s.met(n) })
}

// drawAppetite decides what known prizes are worth to a life. If every life went for them, one that
// lies beyond a way with no return would end all exploring elsewhere.
func (s *scout) drawAppetite() float64 {
	if s.random.Float64() < keenShare {
		return keenWorth
	}
	return mildWorth * s.memory.Par * s.random.Float64() * s.random.Float64()
}

// prizeRate is what going for a prize promises for each turn.
func (s *scout) prizeRate(p *prize, distance float64) float64 {
	l := s.life
	worth := l.appetite
	switch {
	case l.attempted[p.name] || p.Costs&^l.held != 0 || p.Got != 0 && p.Got&^l.had == 0:
		return 0
	case p.Final && l.score+p.Points <= s.memory.Best:
		return 0
	case p.Action == "" && l.place == p.Place:
		return 0
	case p.Points == 0:
		worth = min(worth, thingWorth*s.memory.Par)
	}
	if s.isReady(p) {
		return worth * p.Ready.chance() / (distance + 3)
	}
	if l.attempted["unready "+p.name] {
		return 0
	}
	return worth * p.Unready.chance() / (distance + 8)
}

// errandFor is to win a prize from where the scout stands. Not all that it is thought to need is
// needed, so the scout often does only what lies at the prize's own place.
func (s *scout) errandFor(p *prize) *errand {
	e := &errand{name: p.name, prize: p, tally: &p.Ready, points: s.unmet(p)}
	if len(e.points) > 0 {
		e.name, e.tally = "unready "+p.name, &p.Unready
		if p.Unready.Tries%2 == 0 {
			e.points = slices.DeleteFunc(e.points, func(w waypoint) bool { return s.state.Map.Resolve(w.place) != p.Place })
		}
	}
	e.points = append(e.points, waypoint{place: p.Place, action: p.Action, sure: true})
	return e
}
