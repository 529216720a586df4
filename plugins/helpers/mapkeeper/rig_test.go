package mapkeeper

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

const noWay = "You can't go that way."

var bearings = []string{"north", "south", "east", "west", "northeast", "southwest", "northwest", "southeast", "up", "down"}

// room is part of a world whose truth the test knows.
type room struct {
	title, description string
	dark               bool
	exits              map[string]int
	// shut holds the replies of the exits that can't be used now.
	shut map[string]string
}

type world []*room

// build makes a world from lines such as "Hall|A long hall.|north 1|down 2".
func build(lines ...string) world {
	var w world
	for _, line := range lines {
		fields := strings.Split(line, "|")
		r := &room{title: fields[0], description: fields[1], exits: map[string]int{}, shut: map[string]string{}}
		for _, exit := range fields[2:] {
			var way string
			var to int
			if _, err := fmt.Sscan(exit, &way, &to); err != nil {
				panic(err)
			}
			r.exits[way] = to
		}
		w = append(w, r)
	}
	return w
}

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// rig plays the root and the domain to a keeper. It keeps its own state from the edits alone.
type rig struct {
	t      failer
	world  world
	at     int
	lit    bool
	keeper *keeper
	root   *sdk.State
	run    *sdk.Run
	// carried is what the player holds, and lying the room of each thing that it has left.
	carried []string
	lying   map[string]int
	random  *rand.Rand
	// place is where the keeper last put the player, and edits how many it sent with that.
	place string
	edits int
	// settled is what it last said of that.
	settled bool
}

func newRig(t failer, w world) *rig {
	r := &rig{t: t, world: w, root: sdk.NewState(), lying: map[string]int{}, random: rand.New(rand.NewPCG(1, 0))}
	r.restart()
	r.start(false)
	return r
}

// restart replaces the keeper with one that knows only what the root has kept.
func (r *rig) restart() {
	state := sdk.NewState()
	state.Apply(r.root.Snapshot()...)
	r.keeper = &keeper{}
	r.keeper.Load(state)
}

func (r *rig) start(carriedOn bool) {
	r.run = &sdk.Run{Number: r.run.GetNumber() + 1, CarriedOn: carriedOn}
	if !carriedOn {
		r.at = 0
	}
	r.observe(&sdk.Turn{Observation: &sdk.Observation{Scene: r.scene()}})
}

func (r *rig) respawn() {
	r.wrapUp()
	r.start(false)
}

func (r *rig) wrapUp() *sdk.HelpResponse {
	resp, err := r.keeper.Help(context.Background(), &sdk.HelpRequest{Run: r.run})
	if err != nil {
		r.t.Fatalf("Help: %v", err)
	}
	r.keep()
	return resp
}

func (r *rig) keep() {
	edits := r.keeper.Unsent()
	r.edits = len(edits)
	for _, edit := range edits {
		if e := edit.GetEdge(); e != nil && (r.root.Map.Place(e.From).GetId() != e.From || e.To != "" && r.root.Map.Place(e.To) == nil) {
			r.t.Fatalf("edge %v names a place that the root doesn't have", e)
		}
		if p := edit.GetPlace(); p != nil && r.root.Map.Resolve(p.Id) != p.Id {
			r.t.Fatalf("id %s is used again", p.Id)
		}
		r.root.Apply(edit)
	}
}

func (r *rig) scene() *sdk.Scene {
	if here := r.world[r.at]; !here.dark || r.lit {
		return &sdk.Scene{Title: here.title, Description: here.description}
	}
	return &sdk.Scene{Dark: true}
}

func (r *rig) observe(turns ...*sdk.Turn) []string {
	for _, turn := range turns {
		if turn.Observation != nil {
			turn.Observation.Carried = r.carried
		}
		turn.Number = uint32(len(r.run.Turns))
		r.run.Turns = append(r.run.Turns, turn)
	}
	resp, err := r.keeper.Observe(context.Background(), &sdk.ObserveRequest{Run: r.run.Number, CarriedOn: r.run.CarriedOn, Turns: turns})
	if err != nil || len(resp.Places) != len(turns) {
		r.t.Fatalf("Observe of %d turns gave %v, %v", len(turns), resp, err)
	}
	r.keep()
	for i, place := range resp.Places {
		if place != "" && r.root.Map.Place(place) == nil {
			r.t.Fatalf("the player was put in %s, which isn't on the map", place)
		}
		turns[i].Place, r.place = place, place
	}
	r.settled = resp.Settled
	if r.settled {
		r.wantIdle(turns[len(turns)-1].Observation)
	}
	return resp.Places
}

// wantIdle holds a keeper that is settled to its word.
func (r *rig) wantIdle(cues *sdk.Observation) {
	idle := playerTurn("hum", &sdk.Observation{Effect: sdk.EffectNone, Scene: cues.GetScene(), Links: cues.GetLinks(), Carried: r.carried})
	resp, _ := r.keeper.Observe(context.Background(), &sdk.ObserveRequest{Run: r.run.Number, Turns: []*sdk.Turn{idle}})
	if edits := r.keeper.Unsent(); resp.Places[0] != r.place || len(edits) > 0 {
		r.t.Fatalf("settled at %s, an idle turn led to %s with the edits %v", r.place, resp.Places[0], edits)
	}
}

func wayOf(bearing string) *sdk.Way {
	return &sdk.Way{Action: &sdk.Action{Name: bearing}, Bearing: bearing, Reverse: &sdk.Action{Name: opposite[bearing]}}
}

func playerTurn(action string, o *sdk.Observation) *sdk.Turn {
	return &sdk.Turn{Actor: sdk.ByPlayer, Action: &sdk.Action{Name: action}, Observation: o}
}

// walk tries ways in order, and returns the place after the last.
func (r *rig) walk(ways ...string) string {
	for _, way := range ways {
		o := &sdk.Observation{Way: wayOf(way), Effect: sdk.EffectNone, Text: noWay}
		if reply, shut := r.world[r.at].shut[way]; shut {
			o.Text = reply
		} else if to, ok := r.world[r.at].exits[way]; ok {
			r.at, o.Effect, o.Text = to, sdk.EffectMoved, r.thingsIn(to)
		}
		o.Scene = r.scene()
		r.observe(playerTurn("go "+way, o))
	}
	return r.place
}

// do takes an action that isn't a way, in a world that the test has already changed to suit.
func (r *rig) do(action string, effect sdk.Effect) string {
	r.observe(playerTurn(action, &sdk.Observation{Effect: effect, Scene: r.scene()}))
	return r.place
}

func (r *rig) thingsIn(room int) (text string) {
	for thing, at := range r.lying {
		if at == room {
			text += "There is a " + thing + " here.\n"
		}
	}
	return text
}

func (r *rig) drop(thing string) {
	r.carried = slices.DeleteFunc(slices.Clone(r.carried), func(held string) bool { return held == thing })
	r.lying[thing] = r.at
	r.do("drop "+thing, sdk.EffectChanged)
}

func (r *rig) take(thing string) {
	r.carried = append(slices.Clip(r.carried), thing)
	delete(r.lying, thing)
	r.do("take "+thing, sdk.EffectChanged)
}

// feelWalls tries every way from here that is no exit.
func (r *rig) feelWalls() {
	for _, way := range bearings {
		if _, ok := r.world[r.at].exits[way]; !ok {
			r.walk(way)
		}
	}
}

// explore plays as a scout does: each run replays a walked route from the spawn point, and tries
// the ways that the map lacks. It reports whether it ran out of them within so many runs.
func (r *rig) explore(runs int) bool {
	for range runs {
		r.respawn()
		route, ok := r.routeToUntried()
		if !ok {
			return true
		}
		r.walk(route...)
		for way := r.untried(r.place); way != "" && len(r.run.Turns) < 200; way = r.untried(r.place) {
			r.walk(way)
		}
	}
	return false
}

func (r *rig) untried(place string) string {
	ways := bearings
	if r.keeper.inMaze(place) {
		// In a fixed order, a loop of look-alikes would hold the player for ever.
		ways = slices.Clone(ways)
		r.random.Shuffle(len(ways), func(i, j int) { ways[i], ways[j] = ways[j], ways[i] })
	}
	for _, way := range ways {
		if e := r.edge(place, way); !r.root.Map.Place(place).Vague && (e == nil || e.State == sdk.Seen) {
			return way
		}
	}
	return ""
}

func (r *rig) routeToUntried() ([]string, bool) {
	routes := map[string][]string{r.place: nil}
	for queue := []string{r.place}; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		if r.untried(from) != "" {
			return routes[from], true
		}
		for _, e := range r.root.Map.Edges(from) {
			if _, known := routes[e.To]; e.State == sdk.Walked && !known {
				routes[e.To] = append(slices.Clone(routes[from]), e.Action.Name)
				queue = append(queue, e.To)
			}
		}
	}
	return nil, false
}

func (r *rig) edge(from, action string) *sdk.Edge {
	return r.root.Map.Edge(from, &sdk.Action{Name: action})
}

func (r *rig) wantNames(want ...string) {
	r.t.Helper()
	var names []string
	for _, p := range r.root.Map.Places() {
		names = append(names, p.Name)
	}
	if !slices.Equal(names, want) {
		r.t.Fatalf("the places are %q, want %q", names, want)
	}
}

// mismatch walks the map and the world side by side from the spawn point. It says where they first
// differ, or returns empty if each reachable room is exactly one place with the same exits.
func (r *rig) mismatch() string {
	m := r.root.Map
	places, rooms := map[int]string{0: m.Spawn().Id}, map[string]int{m.Spawn().Id: 0}
	for queue := []int{0}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		for _, way := range bearings {
			e := r.edge(places[at], way)
			to, open := r.world[at].exits[way]
			if open != (e.GetState() == sdk.Walked) {
				return fmt.Sprintf("%s from room %d: open is %t, and the edge is %v", way, at, open, e)
			}
			if !open {
				continue
			}
			if _, known := places[to]; !known {
				if other, taken := rooms[e.To]; taken {
					return fmt.Sprintf("rooms %d and %d are both %s", other, to, e.To)
				}
				places[to], rooms[e.To], queue = e.To, to, append(queue, to)
			}
			if places[to] != e.To {
				return fmt.Sprintf("room %d is both %s and %s", to, places[to], e.To)
			}
		}
	}
	for _, p := range m.Places() {
		if _, reached := rooms[p.Id]; !reached && !p.Vague {
			return fmt.Sprintf("%s is no room", p.Id)
		}
	}
	return ""
}
