// Package roam is the scout on open ground. It knows no game: it has the map keeper's pose and
// map, the cues of the latest look, and offers that say how they move it.
//
// On each turn it charts the cheapest way to every known spot (chart.go), and makes for a resting
// point, or else for the most promising unknown ground or untried wall (goal.go). It takes a step
// only if the latest look allows it (steer.go). At the edge of an enemy's reach it waits for a blow,
// and passes just after. It takes that reach from its own longest step, until a hit shows it to be
// longer (enemy.go). It doesn't fight. When it turns back, it reports why.
//
// It can also be sent to a place or a waypoint (errand.go). Where no known ground reaches that, it makes
// for the nearest that it can, since more comes in sight on the way, and then says what lies between.
package roam

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	triedKey = "tried walls"
	// mostRemembered bounds each list of spots.
	mostRemembered = 512
)

type scout struct {
	state *sdk.State
	// These hold for the latest turn.
	pose    *sdk.Pose
	field   *sdk.Field
	hands   hands
	places  []*sdk.Place
	enemies []point
	chart   *chart

	goal *goal
	// errand, if set, is the only goal.
	errand *errand
	// turnedBack says why it has just left the ground where it was, until that has been reported.
	turnedBack string
	// due are inputs already decided on.
	due []*sdk.Offer
	// rested are the resting points reached in this game, which has this score.
	rested []restingPoint
	score  int64
	// tried are the walls that didn't open, givenUp the goals not reached in this run, and shunned
	// the spots that it couldn't enter.
	tried, givenUp, shunned []point
	// sighted says that this ground shows itself to a player that stands still.
	sighted bool
	threat  threat
	watch   watch
	// pushed says that what is ahead has just been tried.
	pushed bool
	// These count inputs of one sort in a row.
	waits, spins, asides int
}

// New returns the scout of open ground. It is also an [sdk.Loader].
func New() sdk.Player {
	s := &scout{}
	s.Load(sdk.NewState())
	return s
}

func (s *scout) Load(state *sdk.State) {
	*s = scout{state: state}
	state.Memory.GetJSON(threatKey, &s.threat)
	var tried [][2]float32
	state.Memory.GetJSON(triedKey, &tried)
	for _, p := range tried {
		s.tried = append(s.tried, point{float64(p[0]), float64(p[1])})
	}
}

func (s *scout) save() {
	if s.threat != (threat{}) {
		s.state.Memory.SetJSON(threatKey, s.threat)
	}
	var tried [][2]float32
	for _, p := range s.tried {
		tried = append(tried, [2]float32{float32(p.x), float32(p.y)})
	}
	if len(tried) > 0 || s.state.Memory.Get(triedKey) != nil {
		s.state.Memory.SetJSON(triedKey, tried)
	}
}

func remember(spots []point, p point) []point {
	return append(spots[max(len(spots)-mostRemembered+1, 0):], p)
}

func (s *scout) at() point { return positionOf(s.pose) }

func (s *scout) Choose(_ context.Context, req *sdk.ChooseRequest) (*sdk.ChooseResponse, error) {
	if req.Opening != nil {
		s.errand = nil
		s.goal, s.due, s.givenUp, s.shunned, s.watch = nil, nil, nil, nil, watch{}
	}
	for _, t := range req.Turns {
		s.live(t)
	}
	if req.Over {
		s.save()
		return &sdk.ChooseResponse{}, nil
	}
	end := func(outcome sdk.Outcome, reason string) (*sdk.ChooseResponse, error) {
		return &sdk.ChooseResponse{Ending: &sdk.Ending{Outcome: outcome, Reason: reason}, Respawn: true}, nil
	}
	switch {
	case s.pose == nil:
		return end(sdk.Lost, "the map keeper gave no pose")
	case len(s.hands.walks) == 0 || len(s.hands.turns) == 0:
		return end(sdk.Stuck, "no walk or no turn is offered")
	}
	s.places = s.state.Map.Places()
	if req.Handover != nil {
		s.takeOver(req.Handover)
	}
	if s.errand != nil {
		next, ending := s.runErrand()
		if ending != nil {
			s.errand, s.goal = nil, nil
			return &sdk.ChooseResponse{Ending: ending}, nil
		}
		return sdk.Take(next.Action), nil
	}
	for _, line := range req.Coaching {
		s.obey(line)
	}
	next := s.next()
	if next == nil {
		s.tried = nil
		return end(sdk.Stuck, "nowhere in reach is left to explore")
	}
	choice := sdk.Take(next.Action)
	if s.turnedBack != "" {
		choice.Report, s.turnedBack = &sdk.Report{Reasons: s.turnedBack}, ""
	}
	return choice, nil
}

// live takes in a turn.
func (s *scout) live(t *sdk.Turn) {
	o := t.Observation
	if s.pose = t.Pose; len(o.GetOffers()) > 0 {
		s.hands = handsFor(o.Offers)
	}
	if s.goal != nil {
		s.goal.idle++
	}
	if o.GetField() == nil {
		// The loop guard barred the action.
		s.due = []*sdk.Offer{s.hands.turnBy(5)}
		if s.waits == 0 {
			s.shunned, s.due = remember(s.shunned, along(s.pose, 0, tuning.justAhead)), []*sdk.Offer{s.hands.turnBy(45)}
		}
		return
	}
	m := o.Field.Meant
	if m == nil && t.Action != nil && o.Effect == sdk.EffectNone {
		// Nothing has changed, so the last look still holds.
		return
	}
	s.field = o.Field
	s.sighted = s.sighted || m.GetAhead() == 0 && m.GetRight() == 0 && len(s.field.Sightlines) > 0
	s.spins, s.asides = streak(s.spins, m.GetTurn() != 0), streak(s.asides, m.GetRight() != 0)
	if o.GetScore() < s.score {
		s.rested = nil
	}
	if s.score = o.GetScore(); s.field.Rested {
		s.rested, s.goal = append(s.rested, restingPoint{t.Place, s.at()}), nil
	}
	s.watchEnemies()
	if m.GetAhead() > 0 {
		s.waits = 0
	}
	switch shown := o.Field.Shown; {
	case m.GetAhead() > 0 && (o.Effect == sdk.EffectNone || shown != nil && shown.Ahead < m.Ahead/4):
		s.shunned, s.due = remember(s.shunned, along(s.pose, 0, 1)), nil
		if !s.pushed {
			s.tried, s.due = remember(s.tried, along(s.pose, 0, tuning.justAhead)), []*sdk.Offer{s.hands.use}
		}
	case shown != nil && o.Field.Hindered && shown.Ahead < 0.6*m.GetAhead():
		s.shunned = remember(s.shunned, along(s.pose, -math.Copysign(40, float64(shown.Right)), 1.1))
	case m == nil && o.Effect == sdk.EffectChanged && len(s.hands.walks) > 0:
		// Something has opened: give it time, and go through.
		s.shunned = slices.DeleteFunc(s.shunned, func(p point) bool { return p.to(s.at()) < tuning.triedReach+tuning.useReach })
		s.due, s.goal = []*sdk.Offer{s.hands.wait, s.hands.walks[0]}, nil
	}
	s.pushed = m == nil && t.Action != nil || s.pushed && m.GetAhead() == 0 && m.GetTurn() == 0
}

func streak(n int, goesOn bool) int {
	if goesOn {
		return n + 1
	}
	return 0
}

// next chooses an input, or returns nil if there is nowhere to go.
func (s *scout) next() *sdk.Offer {
	for len(s.due) > 0 {
		o := s.due[0]
		if s.due = s.due[1:]; o != nil && (o.Motion.GetAhead() <= 0 || s.safe(float64(o.Motion.Ahead))) {
			return o
		}
	}
	s.enemies = s.enemies[:0]
	for _, p := range s.places {
		if p.Site.GetFeature() == sdk.FeatureEnemy {
			s.enemies = append(s.enemies, siteOf(p))
		}
	}
	// A player that sees the ground only by walking can't tell just where a wall is.
	shyness, girth := float32(1.5), 0.8
	if s.sighted {
		shyness, girth = 0.5, 0.4
	}
	// A way that proves unsafe costs no turn, so several can be tried before one is taken.
	for range 4 {
		s.chart = newChart(s.places, s.at(), shyness)
		for _, p := range s.enemies {
			s.chart.charge(p, s.enemyReach()-tuning.leeway, tuning.enemyToll)
		}
		for _, p := range s.shunned {
			s.chart.charge(p, girth, tuning.shunToll)
		}
		s.chart.spread(s.at())
		cell, ok := s.pursue()
		if !ok || s.atKnownEnd(cell) {
			return nil
		}
		if o := s.steer(cell); o != nil {
			return o
		}
		s.spins = 0
	}
	return s.hands.turnBy(60)
}

// obey takes a coach's line as a place to go to or, if it names none, as an action.
func (s *scout) obey(line string) {
	wanted := strings.ToLower(strings.TrimSpace(line))
	for _, lead := range []string{"go to ", "head for ", "the "} {
		wanted = strings.TrimPrefix(wanted, lead)
	}
	for _, p := range s.places {
		if p.Site != nil && strings.TrimPrefix(strings.ToLower(p.Name), "the ") == wanted {
			s.goal, s.due = &goal{purpose: toVisit, at: siteOf(p), nearest: math.MaxFloat32}, nil
			return
		}
	}
	name, arguments, _ := strings.Cut(strings.TrimSpace(line), " ")
	s.due = append(s.due, &sdk.Offer{Action: &sdk.Action{Name: name, Arguments: arguments}})
}
