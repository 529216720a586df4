package route

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/explorer/internal/view/lived"
	"github.com/cairn/cairn/plugins/sdk"
)

// ErrNone says that nothing that was lived makes a route.
var ErrNone = errors.New("no route is known")

// ErrNoOther is the cause of an [ErrNone] once a journey has given up a way.
var ErrNoOther = errors.New("no other way has been walked")

// Guide learns from one store's journal, and finds routes. Each call first reads what is new, so one
// guide can serve a whole session. It is not for concurrent use.
type Guide struct {
	index *lived.Index
	world *sdk.Map
	// only, unless it is zero, is the one run that is learned from.
	only uint32
	// latest is how the latest life started.
	latest start
	// relearned counts the times that it has begun again.
	relearned int

	// places are ids on the map. placeOf gives the place of each of the index's.
	places   []string
	placeIDs map[string]place
	placeOf  []place

	meanings []meaning
	facts    map[meaning]fact
	carried  map[uint32]state
	deeds    map[saying]fact

	lives  map[uint32]*life
	trials map[spot]*trial
	// givers lists the trials that have given each fact.
	givers map[fact][]*trial
	sights map[place]*sight
	// kindlers are the facts whose coming has lit a dark place.
	kindlers state
	arrivals map[arrival][]moment
	repeats  repeats
}

// New returns a guide that has learned nothing yet.
func New(index *lived.Index) *Guide {
	return &Guide{
		index: index, places: []string{""}, placeIDs: map[string]place{"": 0},
		meanings: []meaning{{}}, facts: map[meaning]fact{}, carried: map[uint32]state{}, deeds: map[saying]fact{},
		lives: map[uint32]*life{}, trials: map[spot]*trial{}, givers: map[fact][]*trial{}, sights: map[place]*sight{},
		arrivals: map[arrival][]moment{}, repeats: repeats{replies: map[uint64]uint32{}},
	}
}

// Only has the guide learn from one run alone, which knew nothing and has drawn a map of its own.
func (g *Guide) Only(run uint32) {
	if g.only != run {
		g.restart(run)
	}
}

func (g *Guide) restart(only uint32) {
	relearned := g.relearned + 1
	*g = *New(g.index)
	g.only, g.relearned = only, relearned
}

// update learns from the turns that are new or, if places have been merged, from all of them again.
func (g *Guide) update(world *sdk.Map) error {
	if err := g.index.Update(); err != nil {
		return err
	}
	ids := g.index.Places()
	for i, p := range g.placeOf {
		if p != g.placeIDs[world.Place(ids[i]).GetId()] {
			g.restart(g.only)
			break
		}
	}
	g.world = world
	for _, p := range world.Places() {
		if g.placeIDs[p.Id] == 0 {
			g.placeIDs[p.Id] = place(len(g.places))
			g.places = append(g.places, p.Id)
		}
	}
	for _, id := range ids[len(g.placeOf):] {
		g.placeOf = append(g.placeOf, g.placeIDs[world.Place(id).GetId()])
	}
	for run := uint32(1); run <= g.index.Runs(); run++ {
		g.follow(run)
	}
	return nil
}

// Route is the actions that lead to a place.
type Route struct {
	Steps []Step
	// Doubts say, a sentence each, why it may fail.
	Doubts []string
}

// Step is an action of a route.
type Step struct {
	Action *sdk.Action
	// Place is the id of the place where it should leave the player. It is empty if that isn't known.
	Place string
	// Spare marks a further try at a deed that needs luck, which the earlier ones may have made needless.
	Spare bool

	move move
}

// Moves reports whether the step is to go somewhere, and not a deed.
func (s Step) Moves() bool { return s.move.way != nil }

// Hopeful reports whether the step tries a way without all that it has needed.
func (s Step) Hopeful() bool { return s.Moves() && s.move.way.trimmed }

// Actions spells the route's actions.
func (r *Route) Actions() []string {
	lines := make([]string, len(r.Steps))
	for i, s := range r.Steps {
		lines[i] = sdk.Line(s.Action)
	}
	return lines
}

// Between finds a route for a new life at one place, which has nothing and has done nothing, to
// another. Both must be on the map.
func (g *Guide) Between(world *sdk.Map, from, to *sdk.Place) (*Route, error) {
	if err := g.update(world); err != nil {
		return nil, err
	} else if from.Site != nil {
		return g.overGround(from, to)
	}
	gr, life, end := g.graph(nil), g.newLife(), g.placeIDs[to.Id]
	spawn := life.at
	life.at = g.placeIDs[from.Id]
	best := gr.plan(life, end)
	var brought state
	if life.at == spawn {
		best = gr.surest(best, end)
	} else if best == nil && spawn != 0 {
		best, brought = gr.havingCome(life.at, end)
	}
	if best == nil {
		best = gr.gamble().plan(life, end)
	}
	r, err := gr.route(best, life.at, end)
	if err == nil && len(brought) > 0 {
		r.Doubts = append(r.Doubts, "It counts on what a life would have by then: "+strings.Join(gr.phrases(brought, 0), ", ")+".")
	}
	return r, err
}

// newLife is how the latest life stood at its beginning.
func (g *Guide) newLife() moment {
	for run := g.index.Runs(); run > 0; run-- {
		turns := g.index.Turns(run)
		if g.lives[run] == nil || g.index.Run(run).CarriedOn {
			continue
		}
		last := opening(turns)
		return moment{at: g.placeOf[turns[last].Place], facts: g.things(turns[last].Carried)}
	}
	return moment{}
}

// havingCome finds a route that no empty-handed life can take. It is for one that has come from the
// spawn point, and has brought what a route from there would use.
func (gr *graph) havingCome(from, to place) (onward *plan, brought state) {
	come, whole := gr.plan(gr.newLife(), from), gr.plan(gr.newLife(), to)
	if come == nil || whole == nil {
		return nil, nil
	}
	for _, brought := range []state{come.facts, come.facts.with(whole.facts.only(gr.isThing)...)} {
		if onward := gr.plan(moment{at: from, facts: brought}, to); onward != nil {
			return onward, brought
		}
	}
	return nil, nil
}

func (g *Guide) name(p place) string { return g.world.Place(g.places[p]).GetName() }

func (gr *graph) route(p *plan, from, to place) (*Route, error) {
	if p == nil {
		why := errors.New("the ways that have been walked don't join them")
		if len(gr.barred) > 0 {
			why = ErrNoOther
		}
		return nil, fmt.Errorf("%w from %s to %s: %w", ErrNone, gr.name(from), gr.name(to), why)
	}
	r := &Route{}
	for _, m := range p.moves {
		step := Step{Action: gr.index.Action(m.action), Place: gr.places[m.to], Spare: m.spare, move: m}
		if m.way != nil {
			step.Action = m.way.edge.Action
		}
		r.Steps = append(r.Steps, step)
		if doubt := gr.doubt(step); doubt != "" && !slices.Contains(r.Doubts, doubt) {
			r.Doubts = append(r.Doubts, doubt)
		}
	}
	return r, nil
}

// toldRisk is the least that a route tells of.
const toldRisk = 0.15

func (gr *graph) doubt(s Step) string {
	m := s.move
	switch {
	case m.risk < toldRisk:
		return ""
	case m.way == nil:
		return fmt.Sprintf("%q at %s doesn't always work.", sdk.Line(s.Action), gr.name(m.to))
	case gr.dim[m.to] && m.risk >= darkRisk:
		return "It may lead through the dark."
	case m.way.astray >= toldRisk:
		return fmt.Sprintf("%q from %s may not lead to %s.", sdk.Line(s.Action), gr.name(m.place), gr.name(m.to))
	}
	return fmt.Sprintf("%q from %s may be shut.", sdk.Line(s.Action), gr.name(m.place))
}

// Light is the need of a way into the dark.
const Light = "a light"

// Needs says what a walked way out needs, in phrases such as `"open window"`, `the iron key` and
// `a light`. Of several means it gives the surest. It is empty if nothing is known to be needed.
func (g *Guide) Needs(world *sdk.Map, e *sdk.Edge) ([]string, error) {
	if err := g.update(world); err != nil || e.GetState() != sdk.Walked || world.Place(e.To) == nil {
		return nil, err
	}
	gr := &graph{Guide: g, lights: g.lights()}
	w := gr.wayOf(g.placeIDs[world.Resolve(e.From)], e)
	phrases := g.phrases(w.surest().facts, w.place)
	if g.needsLight(w.to, gr.lights) {
		phrases = append(phrases, Light)
	}
	return phrases, nil
}

// phrases tells facts to a reader who stands at a place.
func (g *Guide) phrases(facts state, at place) (phrases []string) {
	for _, f := range facts {
		switch m := g.meanings[f]; {
		case m.thing != "":
			phrases = append(phrases, "the "+m.thing)
		case m.nth > 1:
		case m.deed.place == at:
			phrases = append(phrases, fmt.Sprintf("%q", g.line(m.deed.action)))
		default:
			phrases = append(phrases, fmt.Sprintf("%q at %s", g.line(m.deed.action), g.name(m.deed.place)))
		}
	}
	return phrases
}
