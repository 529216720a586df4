package scout

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/internal/form"
	"github.com/cairn/cairn/plugins/players/scout/internal/levels"
	"github.com/cairn/cairn/plugins/players/scout/internal/roam"
	"github.com/cairn/cairn/plugins/players/scout/internal/tabular"
	"github.com/cairn/cairn/plugins/sdk"
)

const nothingOffered = "nothing is offered to try"

type scout struct {
	tuning
	state *sdk.State

	// What it knows of the ground. The store saves it; unsaved counts the turns since it did.
	store   *store
	unsaved int
	memory  *memory
	facts   *facts
	yields  *yields
	archive *archive
	// par is the worth that a turn has lately brought, returns included.
	par float64
	// plans counts the returns that were planned, and those that arrived.
	plans tally
	// advised has a tally for each lesson and suggestion that it went out of its way for.
	advised map[string]tally

	surveyor surveyor

	life   *life
	index  factIndex
	ground *sdk.Ground
	random *rand.Rand
	// offers are the latest.
	offers []*sdk.Offer
	// warnings and advice are the notebook's, by place.
	warnings, advice map[string][]*sdk.Lesson
	// turns counts the turns of the run, and stale those since it last met something new to it.
	turns, stale int
	visited      map[string]bool
	// paying says that the latest turn brought a reward.
	paying bool
	// staying says that the scout has been asked to explore from where it stands, and begin no new life.
	staying bool
	// episode is set on a ground with no places, and episodes is what is known of that.
	episode  *episode
	episodes episodes
}

// New returns the scout.
func New() sdk.Player {
	s := &scout{tuning: defaults}
	s.Load(sdk.NewState())
	return form.Player(s, roam.New(), levels.New(), tabular.New())
}

func (s *scout) Load(state *sdk.State) {
	store := newStore(state.Memory)
	*s = scout{
		tuning: s.tuning, state: state, store: store, memory: loadMemory(store), facts: loadFacts(store), yields: loadYields(store),
		archive: loadArchive(store), advised: map[string]tally{},
	}
	for name, t := range records[tally](store, "errand/") {
		s.advised[name] = *t
	}
	state.Memory.GetJSON("par", &s.par)
	state.Memory.GetJSON("plans", &s.plans)
	s.upgrade()
	state.Memory.GetJSON(episodesKey, &s.episodes)
}

func (s *scout) Choose(_ context.Context, req *sdk.ChooseRequest) (*sdk.ChooseResponse, error) {
	if req.Opening != nil {
		s.open(req.Opening)
	}
	if s.episode != nil || placeless(req.Turns) {
		return s.playOut(req), nil
	}
	if n := len(req.Turns); n > 0 {
		s.paying = req.Turns[n-1].Observation.GetReward() > 0
		s.live(req.Turns)
		s.offers = s.offersIn(req.Turns[n-1].Observation)
	}
	if req.Over || s.unsaved >= saveEvery {
		s.save()
	}
	if req.Over {
		return &sdk.ChooseResponse{}, nil
	}
	if req.Handover != nil {
		s.takeOver(req.Handover)
	}
	for _, line := range req.Coaching {
		s.obey(line)
	}
	if steps := s.nextSteps(req.Briefing); len(steps) > 0 {
		return &sdk.ChooseResponse{Steps: steps}, nil
	}
	ending := &sdk.Ending{Outcome: sdk.Restarted, Reason: "somewhere else is more promising"}
	if len(s.offers) == 0 {
		ending = &sdk.Ending{Outcome: sdk.Stuck, Reason: nothingOffered}
	}
	return &sdk.ChooseResponse{Ending: ending, Respawn: true}, nil
}

func (s *scout) open(o *sdk.Opening) {
	s.ground, s.turns, s.stale, s.visited = o.Ground, 0, 0, map[string]bool{}
	s.random = rand.New(rand.NewPCG(o.Seed, uint64(o.Run)))
	s.followMerges()
	s.readNotebook()
	if s.life == nil || !o.CarriedOn {
		s.life, s.staying = newLife(!o.CarriedOn), false
	}
}

// takeOver explores afresh from where another has left the life. Only a life that has done nothing
// yet is planned as the scout's own.
func (s *scout) takeOver(h *sdk.Handover) {
	l := s.life
	s.stale, s.staying = 0, h.Here
	l.outing, l.agenda, l.loan, l.elsewhere = nil, nil, nil, nil
	l.began, l.found = max(l.age(), 1), l.age()
	if h.Here || slices.ContainsFunc(l.trail.steps[1:], func(was step) bool { return was.kind != chore }) {
		s.begin(false)
	}
}

// begin draws a life's temper and, if it is to, selects a cell to return to.
func (s *scout) begin(returning bool) {
	l := s.life
	l.planned = true
	l.whim, l.thirst = s.random.Uint64(), math.Sqrt(s.random.Float64())
	l.reach = s.Reach * s.random.Float64() * s.random.Float64()
	if returning {
		s.setOut()
	}
}

// nextSteps goes on with the return, or with the agenda, or explores. None ends the life.
func (s *scout) nextSteps(b *sdk.Briefing) []*sdk.Step {
	l := s.life
	if !l.planned {
		s.begin(l.fromSpawn && len(l.agenda) == 0)
	}
	if steps := s.replay(); len(steps) > 0 {
		return steps
	}
	// Goals that come to nothing cost no turn, so there can be several before one that does.
	for range placesSurveyed {
		if steps := s.pursue(); len(steps) > 0 {
			return steps
		}
		s.endOuting(false)
		if steps, goOn := s.explore(b); len(steps) > 0 || !goOn {
			return steps
		}
	}
	return s.anything()
}

// offersIn falls back on the actions that the ground lists, if they take no arguments.
func (s *scout) offersIn(o *sdk.Observation) []*sdk.Offer {
	offers := o.GetOffers()
	if len(offers) == 0 {
		for _, spec := range s.ground.GetActions() {
			if spec.Schema == "" {
				offers = append(offers, &sdk.Offer{Action: &sdk.Action{Name: spec.Name}})
			}
		}
	}
	return offers
}

// obey takes a coach's line as a place to go to or, if it names none, as an action.
func (s *scout) obey(line string) {
	told := &goal{action: act(line), coached: true}
	wanted := strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(line), "go to "), "the ")
	for _, p := range s.state.Map.Places() {
		if strings.ToLower(p.Name) == wanted {
			told = &goal{place: p.Id, coached: true}
			break
		}
	}
	// What was planned starts from somewhere that the scout may no longer be.
	l := s.life
	l.outing, l.failure = nil, nil
	l.agenda = append(slices.DeleteFunc(l.agenda, func(g *goal) bool { return !g.coached }), told)
}

func (s *scout) save() {
	s.archive.saveTrails()
	s.store.put("par", s.par)
	s.store.put("plans", s.plans)
	s.store.flush()
	s.unsaved = 0
}
