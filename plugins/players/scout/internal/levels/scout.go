package levels

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

type scout struct {
	state   *sdk.State
	kinds   *kinds
	routes  *routes
	guesser *guesser
	trust   trust
	plays   plays
	random  *rand.Rand
	// click names the action that takes any cell, if there is one.
	click string
	// restart is the action that begins a level again, once one has been offered.
	restart *sdk.Action
	// onePlay says that the game can't be begun again.
	onePlay bool

	level int64
	graph *graph
	// here is nil when the level is lost, and before the first turn.
	here *node
	// trail is all that has been done since the level last began, if whole says that its start was seen.
	trail []*sdk.Action
	whole bool
	// route is the known way through the level that is being followed.
	route []*sdk.Action
	// age counts the actions since the player was last put at the level's start. lastLoss is how many actions the level had lasted when it was last lost. limit is how many it
	// allows, as far as is known, or zero.
	age, lastLoss, limit int
	restarts             int
}

// New returns the scout of boards. It is also an [sdk.Loader].
func New() sdk.Player {
	s := &scout{}
	s.Load(sdk.NewState())
	return s
}

func (s *scout) Load(state *sdk.State) {
	*s = scout{state: state, kinds: loadKinds(state.Memory), routes: newRoutes(state.Memory), guesser: newGuesser(), trust: loadTrust(state.Memory)}
}

func (s *scout) Choose(_ context.Context, req *sdk.ChooseRequest) (*sdk.ChooseResponse, error) {
	if o := req.Opening; o != nil {
		s.random, s.click = rand.New(rand.NewPCG(o.Seed, uint64(o.Run))), clickIn(o.Ground)
		s.onePlay = o.Ground.GetLive()
		if !o.CarriedOn {
			s.here, s.plays.actions = nil, 0
		}
	}
	for first, last := range sdk.Groups(req.Turns) {
		s.live(first, last.Observation)
	}
	if req.Over {
		s.kinds.save(s.state.Memory)
		return &sdk.ChooseResponse{}, nil
	}
	most := sdk.MostSteps
	if req.TurnsLeft > 0 && !s.onePlay {
		most = min(most, s.beforeReplay(int(min(req.TurnsLeft, math.MaxInt32))))
	}
	if most == 0 {
		return newPlay(sdk.Restarted, "the turns that are left are for a play by the shortest known routes"), nil
	}
	if steps := s.nextSteps(); len(steps) > 0 {
		return &sdk.ChooseResponse{Steps: steps[:min(len(steps), most)]}, nil
	}
	return newPlay(sdk.Stuck, "nothing is offered to try"), nil
}

func newPlay(outcome sdk.Outcome, reason string) *sdk.ChooseResponse {
	return &sdk.ChooseResponse{Ending: &sdk.Ending{Outcome: outcome, Reason: reason}, Respawn: true}
}

// live learns from a turn, whoever chose it.
func (s *scout) live(turn *sdk.Turn, o *sdk.Observation) {
	for _, offer := range o.Offers {
		if offer.Restarts {
			s.restart = offer.Action
		}
	}
	if o.Board == nil {
		return
	}
	if turn.Actor == sdk.ByRoot {
		if s.here != nil && turn.Action != nil {
			s.try(turn.Action, "").bar()
		}
		return
	}
	if turn.Action != nil {
		s.plays.actions++
	}
	if s.graph != nil && o.GetScore() == s.level {
		s.here = s.graph.hide(o.Board.Counters, s.here)
	}
	var tried *edge
	if turn.Action != nil && s.here != nil && (!o.Board.Fresh || o.GetScore() > s.level) {
		tried = s.try(turn.Action, o.Board.Kind)
		s.trail = append(s.trail, turn.Action)
		s.age++
	}
	if s.graph == nil || o.GetScore() != s.level {
		if tried != nil && o.GetScore() > s.level {
			s.complete(tried)
		}
		s.level, s.graph, s.lastLoss, s.limit = o.GetScore(), newGraph(o.Board.Counters, s.trust), 0, 0
		s.here, s.whole, s.route, tried = nil, false, nil, nil
		s.kinds.nextLevel()
	}
	if o.Board.Lost {
		s.lose(tried)
		return
	}
	s.arrive(tried, o)
}

// try gives the edge for an action where the scout stands.
func (s *scout) try(action *sdk.Action, kind string) *edge {
	if e := s.here.edge(action); e != nil {
		return e
	}
	e := &edge{action: action, odds: s.kinds.of(kind, action, usualRank)}
	s.here.edges = append(s.here.edges, e)
	return e
}

func (s *scout) arrive(by *edge, o *sdk.Observation) {
	to, fresh := s.graph.node(o.Board)
	if to == nil {
		return
	}
	to.title = o.Scene.GetTitle()
	s.graph.place(to, o.Board.Player)
	if fresh && by != nil && len(s.graph.nodes) > 1 {
		to.origin, to.originLine = s.here, by.odds.line
	}
	if fresh {
		s.graph.survey(to)
	}
	switch {
	case by == nil:
	case s.sentBack(by, to):
		s.lose(by)
	default:
		if !by.tried && (by.to == nil || fresh) {
			by.odds.count(worth(s.here, to, fresh))
		}
		if len(s.here.gaps) == len(to.gaps) {
			by.odds.drift = (by.odds.drift + gain(s.here, to)) / 2
		}
		s.guesser.learn(s.here, by, to)
		s.here.lead(by, to)
	}
	s.here = to
	s.offer(o.Offers)
	if o.Board.Fresh {
		s.graph.start, s.trail, s.whole, s.route = to, nil, true, nil
		s.age = 0
		s.restarts++
	}
	if s.age >= s.limit || o.Board.Fresh && s.restarts%limitLasts == 0 {
		s.limit = 0
	}
}

// sentBack reports whether an action has put the player back at the start from afar, as the loss of a life does.
func (s *scout) sentBack(by *edge, to *node) bool {
	if to != s.graph.start || to == s.here || by.to == to || s.age < shortestLimit {
		return false
	}
	return !slices.ContainsFunc(to.edges, func(e *edge) bool { return e.to == s.here })
}

// worth is what a first try came to, from 0 to 1.
func worth(from, to *node, fresh bool) float64 {
	switch {
	case fresh:
		return 0.5 + to.novelty/2
	case to != from:
		return 0.1
	}
	return 0
}

// lose tells a fatal action from a level that has run out of actions, after which any would have been.
func (s *scout) lose(by *edge) {
	lasted := s.age
	s.here, s.age = nil, 0
	if by == nil {
		return
	}
	if lasted == s.lastLoss && lasted >= shortestLimit {
		s.limit = lasted
	}
	ranOut := lasted >= max(s.lastLoss*3/4, shortestLimit)
	s.lastLoss = max(lasted, s.lastLoss*3/4)
	if lasted == s.limit && by.tried {
		return
	}
	by.losses++
	if by.losses > 1 || !ranOut && !by.tried {
		by.odds.count(0)
		by.bar()
	}
}

func (s *scout) complete(by *edge) {
	by.odds.win()
	s.plays.complete(s.level + 1)
	if len(s.routes.of(s.level).Lived) == 0 && s.graph.start != nil {
		s.trust.learn(s.graph.compass.targets.list, s.graph.start, s.here)
		s.trust.save(s.state.Memory)
	}
	if s.whole {
		s.routes.keep(s.level, s.trail, s.graph.route(s.here), by.action)
	}
	s.kinds.save(s.state.Memory)
}
