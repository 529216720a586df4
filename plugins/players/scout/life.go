package scout

import (
	"maps"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// life is all that holds from one spawn to the next.
type life struct {
	// fromSpawn is false if the scout woke in the middle of a life, and knows no way to it.
	fromSpawn bool
	trail     *trail

	// How things stand. The context is facts, and held is its holdings.
	place       string
	dark        bool
	score, peak int64
	carried     []string
	facts, held factSet
	// gained has the age at which each fact last came true, and left the place where each thing was.
	gained map[factID]int
	left   map[factID]string
	// blind says that a place was dark, and no light has been seen to work since.
	blind   bool
	lastLit string
	// looks are the latest actions that showed something at this place.
	looks []act

	// What it is about.
	planned bool
	outing  *outing
	agenda  []*goal
	// base is the site that it returned to, until it finds something.
	base *site
	// reach is how far it goes out of its way for known points.
	reach float64
	// parting says that it has been found spent, and goes on only for the points within reach.
	parting bool
	// thirst is the share of known things that it picks up, and whim decides which. With full, it has
	// found that it can carry no more.
	thirst float64
	whim   uint64
	full   bool

	// What has gone wrong. A failure waits to be mended.
	failure *failure
	// setbacks counts the times in a row that a known way has not led where it should.
	setbacks map[placeAct]int
	// passed has the gates that it has got through, and blamed the conditions that have failed it.
	passed, blamed map[*condition]bool
	// loads has how many things were carried when each action last failed.
	loads map[placeAct]int
	// burden is the things that were left to get through a narrow way.
	burden factSet
	// sought counts the times that each fact has been a goal.
	sought map[factID]int
	// refusals has the age at which each action last failed, since the last change.
	refusals map[placeAct]int
	// reflexes counts the times that each urgent offer was taken.
	reflexes map[placeAct]int
	// shunned has the places that it set out to explore, and couldn't.
	shunned map[string]bool
	// heeded has the advice that it has followed.
	heeded map[string]bool

	// Exploring began at the age began, and last found something at the age found.
	began, found int
	// weighed is the choices as they were last weighed, and chosen those that are under way.
	weighed, chosen []choice
	// surveyed has the sites that it has explored.
	surveyed map[string]bool
	// lifting is a deed that has just been done, and loan what a try has just parted with.
	lifting *fact
	loan    *loan
	// streak is the deed that it has just done, once or more.
	streak streak
	// elsewhere is the most that another place promised, which holds until something happens, and
	// afresh the most that another life did.
	elsewhere, afresh *float64
}

func newLife(fromSpawn bool) *life {
	return &life{
		fromSpawn: fromSpawn, trail: &trail{}, gained: map[factID]int{}, left: map[factID]string{},
		setbacks: map[placeAct]int{}, sought: map[factID]int{}, refusals: map[placeAct]int{}, reflexes: map[placeAct]int{},
		passed: map[*condition]bool{}, blamed: map[*condition]bool{}, loads: map[placeAct]int{},
		shunned: map[string]bool{}, heeded: map[string]bool{}, surveyed: map[string]bool{},
	}
}

// age counts the life's turns. The trail begins with a step that has no action.
func (l *life) age() int { return len(l.trail.steps) - 1 }

// had reports whether a fact has been true in this life.
func (l *life) had(id factID) bool {
	_, had := l.gained[id]
	return had
}

// refused reports whether an action has lately failed at a place, with nothing changed since. The
// loop guard remembers about as long.
func (l *life) refused(place string, a act) bool {
	const lately = 70
	age, failed := l.refusals[placeAct{place, a}]
	return failed && l.age()-age < lately
}

// leftHere reports whether a thing that this life has parted with lies where it stands.
func (l *life) leftHere() bool {
	return slices.Contains(slices.Collect(maps.Values(l.left)), l.place)
}

func (s *scout) here() *site { return s.memory.site(siteID(s.life.place, s.life.dark)) }

// placeOf is where a turn left the player. Without a map keeper, the title has to do.
func (s *scout) placeOf(t *sdk.Turn) string {
	if t.Place == "" {
		return "?" + t.Observation.GetScene().GetTitle()
	}
	return s.state.Map.Resolve(t.Place)
}

// live learns from turns.
func (s *scout) live(turns []*sdk.Turn) {
	l, next := s.life, 0
	for first, last := range sdk.Groups(turns) {
		l.place = s.state.Map.Resolve(l.place)
		o := last.Observation
		now := step{action: actOf(first.Action), place: s.placeOf(last), title: o.GetScene().GetTitle(), score: o.GetScore()}
		switch {
		case len(l.trail.steps) == 0:
			l.fromSpawn = l.fromSpawn && first.Number == 0
			s.wake(now, o)
		case first.Number == 0:
			s.stand(now, o)
		case first.Actor == sdk.ByRoot:
			s.turns++
			s.barred(now.action)
		default:
			s.turns++
			s.learn(now, first.Observation.GetText(), o)
		}
		// The domain's own turns take time too, so a replay needs them.
		for next++; next < len(turns) && turns[next].Actor == sdk.ByDomain; next++ {
			now.action, now.kind = actOf(turns[next].Action), chore
			l.trail.steps = append(l.trail.steps, now)
			l.outing.skipChore(now.action)
		}
	}
	l.chosen = nil
}

// wake takes in the first that a life is shown.
func (s *scout) wake(now step, o *sdk.Observation) {
	l := s.life
	now.action = ""
	l.trail.steps = append(l.trail.steps, now)
	l.peak = now.score
	l.held = s.facts.holdings(o.GetCarried())
	l.facts = l.held
	for _, id := range l.held {
		l.gained[id] = 0
	}
	s.stand(now, o)
	s.archiveState()
}

// stand takes in how things are after a step.
func (s *scout) stand(now step, o *sdk.Observation) {
	l, dark := s.life, o.GetScene().GetDark()
	s.followLight(now, dark)
	l.place, l.dark, l.carried = now.place, dark, o.GetCarried()
	l.score, l.peak = now.score, max(l.peak, now.score)
	if !s.visited[l.place] {
		s.visited[l.place] = true
		s.stale = 0
	}
	if here := s.here(); here.Look == 0 && o.GetOutcome() == sdk.GoesOn {
		here.Look = lookOf(o.GetScene())
		s.memory.twins[here.Look]++
		s.memory.saveSite(here)
	}
}

// archiveState offers the archive the state that the life is in.
func (s *scout) archiveState() {
	if l := s.life; l.fromSpawn {
		c := &cell{site: s.here().id, Score: l.score, Facts: l.facts, Load: len(l.carried), Step: l.age()}
		s.archive.consider(c, l.trail, s)
	}
}

// barred keeps the scout from choosing again what the loop guard has refused.
func (s *scout) barred(a act) {
	l := s.life
	l.refusals[placeAct{l.place, a}] = l.age()
	l.setbacks[placeAct{l.place, a}] = mostSetbacks
	s.stray()
	if len(l.agenda) > 0 && l.agenda[0].action == a {
		s.conclude(false)
	}
}
