package mapkeeper

import (
	"context"
	"slices"

	"github.com/cairn/cairn/plugins/helpers/mapkeeper/internal/reckoning"
	"github.com/cairn/cairn/plugins/internal/form"
	"github.com/cairn/cairn/plugins/sdk"
)

// New returns the map keeper. It is also an [sdk.Observer] and an [sdk.Loader].
func New() sdk.Helper {
	k := &keeper{}
	k.Load(sdk.NewState())
	return form.Helper(k, reckoning.New())
}

type keeper struct {
	// links are the ways out that the last scene showed.
	links []*sdk.Way
	*atlas
	// trail is the latest stays, each reached by an edge from the one before. The last is where the
	// player stands. It is empty while that isn't known.
	trail []stay
	// now is the run and turn being followed.
	now moment
	// atSpawn holds from a respawn until the first move.
	atSpawn bool
	// dazed counts down the moves after a slip.
	dazed int
	// arrival is the first line of the reply to the last way that moved the player.
	arrival string
	// changed lists the places where something was changed since the respawn.
	// It is nil if the keeper hasn't seen every turn since then.
	changed map[string]bool
	// folded counts the places that the wrap-up under way has folded into others.
	folded int
	tracker
}

type moment struct{ run, turn uint32 }

// stay is a visit to a place.
type stay struct {
	place string
	// by is the edge that led there, with its way. Both are zero if none did.
	by    hop
	way   *sdk.Way
	scene *sdk.Scene
}

// trailLength bounds how far back a contradiction is traced.
const trailLength = 16

func (k *keeper) Load(state *sdk.State) {
	*k = keeper{atlas: newAtlas(state)}
	k.loadMazes()
}

func (k *keeper) Observe(_ context.Context, req *sdk.ObserveRequest) (*sdk.ObserveResponse, error) {
	places := make([]string, len(req.Turns))
	done := 0
	for first, last := range sdk.Groups(req.Turns) {
		k.now = moment{req.Run, first.Number}
		switch {
		case first.Actor == sdk.ByRoot:
		case k.exact() || last.Observation.GetScene().GetKey() != "":
			k.followExactly(first, last.Observation, req.CarriedOn)
		case first.Number == 0 && first.Action == nil:
			k.open(req.CarriedOn, last.Observation)
			k.trackOpening(req.CarriedOn, last.Observation)
		case k.carriedOff(first, last.Observation):
			k.followCarriedOff(first, last.Observation)
		default:
			from, edits := k.here(), k.edits
			k.follow(first, last.Observation)
			k.track(first, last.Observation, from, edits)
		}
		for more := true; more; done++ {
			places[done] = k.here()
			more = req.Turns[done] != last
		}
	}
	return &sdk.ObserveResponse{Places: places, Settled: done > 0 && k.settled(req.Turns[done-1].Observation)}, nil
}

// settled reports whether turns that try no way and show these cues again would change neither the
// player's place nor the map.
func (k *keeper) settled(o *sdk.Observation) bool {
	if k.exact() || !k.charted() || k.inMaze(k.here()) {
		return false
	}
	p, s := k.Map.Place(k.here()), o.GetScene()
	return (blank(s) || k.fit(p, s) != differs && !wantsScene(p, s)) &&
		!slices.ContainsFunc(o.GetLinks(), func(link *sdk.Way) bool { return k.Map.Edge(p.Id, link.Action) == nil })
}

// here is the place where the player stands, or empty if that isn't known.
func (k *keeper) here() string {
	if len(k.trail) == 0 {
		return ""
	}
	return k.Map.Resolve(k.trail[len(k.trail)-1].place)
}

// cameBy is the edge that led here, or zero.
func (k *keeper) cameBy() hop { return k.trail[len(k.trail)-1].by }

// jump puts the player in a place that no edge led to. An empty id means somewhere unknown.
func (k *keeper) jump(id string) {
	k.trail = k.trail[:0]
	if id != "" {
		k.trail = append(k.trail, stay{place: id})
	}
}

func (k *keeper) enter(s stay) {
	if len(k.trail) == trailLength {
		k.trail = append(k.trail[:0], k.trail[1:]...)
	}
	k.trail = append(k.trail, s)
}

// open follows a run's turn 0.
func (k *keeper) open(carriedOn bool, o *sdk.Observation) {
	k.atSpawn = !carriedOn
	if !carriedOn {
		k.jump("")
		k.changed, k.dazed = map[string]bool{}, 0
	} else if k.here() == "" {
		k.jump(k.leftOff(k.now.run - 1))
	}
	k.stand(o.GetScene())
	k.noteLinks(o)
}

// follow follows a player's turn. The cues are those that hold once the domain has had its own.
func (k *keeper) follow(turn *sdk.Turn, cues *sdk.Observation) {
	t := tryOf(turn, cues)
	effect, scene := cues.GetEffect(), cues.GetScene()
	if cues.GetOutcome() == sdk.Died {
		// What a death shows is not the ground: the player stays where the last step began.
		k.died(t, cues)
		return
	}
	switch {
	case effect == sdk.EffectMoved || effect == sdk.EffectUnknown && k.elsewhere(scene):
		k.atSpawn = false
		k.move(t, scene)
	case k.rode(cues):
		k.atSpawn = false
		k.jump(k.landAt(scene))
	default:
		before := k.here()
		k.stand(scene)
		if before != "" && k.Map.Resolve(before) == k.here() {
			k.stayed(t, effect)
		}
	}
	k.noteLinks(cues)
}

// carriedOff reports whether a way met a wall, and it was something else in the same turn that changed the scene.
// A line that two moves running begin with, or a title, is no wall, however many refusals have begun so too.
func (k *keeper) carriedOff(turn *sdk.Turn, cues *sdk.Observation) bool {
	t := tryOf(turn, cues)
	if t.way == nil || cues.GetEffect() != sdk.EffectMoved || cues.GetOutcome() == sdk.Died {
		return false
	}
	before := k.arrival
	k.arrival = t.opening()
	return k.arrival != before && k.arrival != "" && k.arrival != cues.GetScene().GetTitle() && k.wall(t.firstLine())
}

// followCarriedOff follows the refusal, and then the scene, to which no edge leads.
func (k *keeper) followCarriedOff(turn *sdk.Turn, cues *sdk.Observation) {
	from, edits := k.here(), k.edits
	refusal := &sdk.Observation{Effect: sdk.EffectNone, Way: cues.Way, Carried: k.carried}
	k.follow(turn, refusal)
	k.track(turn, refusal, from, edits)

	from, edits = k.here(), k.edits
	after := &sdk.Observation{Effect: sdk.EffectChanged, Text: cues.Text, Scene: cues.Scene, Carried: cues.Carried}
	k.stand(cues.Scene)
	k.noteLinks(cues)
	k.track(&sdk.Turn{Observation: after}, after, from, edits)
}

// elsewhere reports whether a scene plainly isn't of the place where the player stood.
func (k *keeper) elsewhere(s *sdk.Scene) bool {
	p := k.Map.Place(k.here())
	if p == nil || blank(s) {
		return false
	}
	fit := k.fit(p, s)
	return fit == differs || fit == reworded && s.Title == "" && !resembles(p, s)
}

// rode reports whether a player that made no move has come to another place of the same title, as in
// a lift: the description is new to the place, and has none of the ways out that it has had.
func (k *keeper) rode(o *sdk.Observation) bool {
	if !k.charted() || k.inMaze(k.here()) || k.fit(k.Map.Place(k.here()), o.GetScene()) != reworded {
		return false
	}
	among := func(link *sdk.Way) bool {
		return slices.ContainsFunc(k.links, func(old *sdk.Way) bool { return sdk.Line(old.Action) == sdk.Line(link.Action) })
	}
	return len(k.links) > 0 && len(o.Links) > 0 && !slices.ContainsFunc(o.Links, among)
}

// stand follows a scene that came with no move.
func (k *keeper) stand(s *sdk.Scene) {
	switch {
	case blank(s):
	case k.here() == "" && k.atSpawn:
		k.jump(k.spawnAt(s))
	case k.here() == "":
		k.jump(k.recognise(s))
	case k.fit(k.Map.Place(k.here()), s) == differs:
		k.atSpawn = false
		k.jump(k.landAt(s))
	case k.Map.Place(k.here()).Vague:
		if id := k.recognise(s); id != "" {
			k.jump(id)
		}
	default:
		k.see(k.here(), s)
	}
}

// noteLinks adds the ways out that the scene shows.
func (k *keeper) noteLinks(o *sdk.Observation) {
	k.links = o.GetLinks()
	if len(o.GetLinks()) == 0 || !k.charted() {
		return
	}
	here := k.here()
	for _, link := range o.GetLinks() {
		if link.GetAction().GetName() != "" && k.Map.Edge(here, link.Action) == nil {
			k.putEdge(&sdk.Edge{From: here, Action: link.Action, Bearing: link.Bearing, State: sdk.Seen})
		}
	}
}
