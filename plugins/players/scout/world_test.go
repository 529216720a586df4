package scout_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/cairn/cairn/plugins/players/scout"
	"github.com/cairn/cairn/plugins/sdk"
)

// rule is what an action does in a room. The actions of a world's rules are all that it offers.
type rule struct {
	in, do string
	// needs is a deed done or a thing carried; without it, the action is refused. So it is without also.
	needs, also string
	// refusal is what is said then, if not "No.".
	refusal string
	to      string
	gets    string
	points  int64
	kills   bool
	rank    float32
	urgent  bool
	// leaves is a thing that "take THING" gets back.
	leaves string
	// or are other rooms that the action may lead to by chance, and strokes how often it must be
	// done before the time that works.
	or      []string
	strokes int
}

// passages joins rooms in a row, by "on" and "back".
func passages(rooms ...string) (rules []rule) {
	for i := 1; i < len(rooms); i++ {
		rules = append(rules, rule{in: rooms[i-1], do: "on", to: rooms[i]}, rule{in: rooms[i], do: "back", to: rooms[i-1]})
	}
	return rules
}

// duds are so many actions that come to nothing in a room.
func duds(room string, n int, rank float32) (rules []rule) {
	for i := range n {
		rules = append(rules, rule{in: room, do: fmt.Sprint("dud ", room, i), needs: "never", rank: rank})
	}
	return rules
}

// world plays rules against the scout, in the place of the root, a domain and a map keeper.
// Its spawn point is the room of the first rule.
type world struct {
	t      *testing.T
	rules  []rule
	ground *sdk.Ground
	// bare leaves out offers, effects and the score, and lists the actions in the ground.
	bare   bool
	seed   uint64
	state  *sdk.State
	player sdk.Player
	runs   uint32
	calls  int
	// endings counts those that the scout has chosen.
	endings map[sdk.Outcome]int
	// coaching is said at the start of the next run.
	coaching []string
	// The room called dark can't be seen without "lamp (lit)". The one called lost is a new, unsure place
	// in each run, which is withdrawn after it.
	dark, lost string

	room    string
	has     map[string]bool
	carried []string
	score   int64
	strokes int
	chance  *rand.Rand
}

func newWorld(t *testing.T, rules ...[]rule) *world {
	w := &world{t: t, rules: slices.Concat(rules...), ground: &sdk.Ground{Repeatable: true}, seed: 1, endings: map[sdk.Outcome]int{}}
	w.chance = rand.New(rand.NewPCG(1, 1))
	w.restart(sdk.NewState())
	return w
}

// restart starts another scout on a copy of a state.
func (w *world) restart(from *sdk.State) {
	w.state, w.player = sdk.NewState(), scout.New()
	w.state.Apply(from.Snapshot()...)
	w.player.(sdk.Loader).Load(w.state)
}

func (w *world) placeOf(room string) string {
	if room == w.lost {
		return fmt.Sprint(room, w.runs)
	}
	return room
}

func (w *world) chart(from, action, to string) {
	for _, room := range []string{from, to} {
		w.state.Apply(sdk.Put(&sdk.Place{Id: w.placeOf(room), Name: room, Scenes: []*sdk.Scene{{Title: room}}, Unsure: room == w.lost}))
	}
	if action != "" {
		varies := slices.ContainsFunc(w.rules, func(r rule) bool { return r.in == from && r.do == action && len(r.or) > 0 })
		w.state.Apply(sdk.Put(&sdk.Edge{From: w.placeOf(from), Action: &sdk.Action{Name: action}, To: w.placeOf(to), State: sdk.Walked, Varies: varies}))
	}
}

// withdraw takes this run's place for the lost room off the map, as a map keeper's wrap-up does.
func (w *world) withdraw() {
	if id := w.placeOf(w.lost); w.state.Map.Place(id) != nil {
		w.state.Apply(sdk.Put(&sdk.Place{Id: "off the map", Vague: true, Unsure: true}), sdk.Put(&sdk.Merge{Place: id, Into: "off the map"}))
	}
}

func (w *world) act(action string) *sdk.Observation {
	i := slices.IndexFunc(w.rules, func(r rule) bool { return r.in == w.room && r.do == action })
	if i < 0 || w.rules[i].to == "" && w.has[action] {
		return w.observe("No.", sdk.EffectNone)
	}
	if r := w.rules[i]; r.needs != "" && !w.has[r.needs] || r.also != "" && !w.has[r.also] {
		return w.observe(cmp.Or(r.refusal, "No."), sdk.EffectNone)
	}
	r, effect := w.rules[i], sdk.EffectChanged
	if w.strokes < r.strokes {
		w.strokes++
		return w.observe(fmt.Sprintf("You %s, and get %d feet further.", action, w.strokes), effect)
	}
	if len(r.or) > 0 {
		r.to = append(slices.Clone(r.or), r.to)[w.chance.IntN(len(r.or)+1)]
	}
	if !w.has[action] {
		w.score += r.points
	}
	if w.has[action] = true; r.gets != "" {
		w.has[r.gets], w.carried = true, append(w.carried, r.gets)
	}
	if r.leaves != "" {
		w.has[r.leaves], w.has["take "+r.leaves] = false, false
		w.carried = slices.DeleteFunc(w.carried, func(thing string) bool { return thing == r.leaves })
	}
	if r.to != "" {
		w.chart(w.room, action, r.to)
		w.room, effect = r.to, sdk.EffectMoved
	}
	o := w.observe("You "+action+".", effect)
	if r.kills {
		o.Outcome = sdk.Died
	}
	return o
}

func (w *world) observe(text string, effect sdk.Effect) *sdk.Observation {
	o := &sdk.Observation{Text: text, Scene: &sdk.Scene{Title: w.room, Dark: w.room == w.dark && !w.has["lamp (lit)"]}}
	if w.bare {
		return o
	}
	o.Effect, o.Score, o.Carried = effect, new(w.score), slices.Clone(w.carried)
	for _, r := range w.rules {
		if offer := (&sdk.Offer{Action: &sdk.Action{Name: r.do}, Rank: r.rank, Urgent: r.urgent}); r.in == w.room && !w.has[r.gets] && (!o.Scene.Dark || r.to != "") {
			if r.to != "" {
				offer.Way = &sdk.Way{Action: offer.Action}
			}
			o.Offers = append(o.Offers, offer)
		}
	}
	return o
}

// run plays a life of at most so many turns, and lists them as "room: action".
func (w *world) run(most int) (lived []string) {
	w.t.Helper()
	w.runs++
	w.room, w.has, w.carried, w.score, w.strokes = w.rules[0].in, map[string]bool{}, nil, 0, 0
	defer w.withdraw()
	w.chart(w.room, "", w.room)
	last := w.observe("", sdk.EffectUnknown)
	req := &sdk.ChooseRequest{
		Opening: &sdk.Opening{Run: w.runs, Seed: w.seed, Ground: w.ground}, Coaching: w.coaching,
		Turns: []*sdk.Turn{{Observation: last, Place: w.room}},
	}
	for w.coaching = nil; ; {
		req.Over = len(lived) >= most || last.Outcome != sdk.GoesOn || req.Over
		req.Briefing = &sdk.Briefing{Place: w.room, Suggestion: w.state.Notebook.Suggestion()}
		w.calls++
		choice, err := w.player.Choose(w.t.Context(), req)
		switch {
		case err != nil:
			w.t.Fatal(err)
		case req.Over:
			return lived
		case len(choice.Steps) == 0 && (choice.Ending == nil || len(lived) == 0):
			w.t.Fatalf("run %d: after %d turns the scout chose %v", w.runs, len(lived), choice)
		}
		w.endings[choice.Ending.GetOutcome()]++
		req = &sdk.ChooseRequest{Over: choice.Ending != nil}
		for _, step := range choice.Steps {
			lived = append(lived, w.room+": "+step.Action.Name)
			last = w.act(step.Action.Name)
			req.Turns = append(req.Turns, &sdk.Turn{Number: uint32(len(lived)), Actor: sdk.ByPlayer, Action: step.Action, Observation: last, Place: w.placeOf(w.room)})
			if len(lived) >= most || last.Outcome != sdk.GoesOn || sdk.Surprised(step, last) {
				break
			}
		}
	}
}

// play plays so many turns, in lives of at most so many. It gives them all, and the best score.
func (w *world) play(turns, each int) (lived []string, best int64) {
	w.t.Helper()
	for len(lived) < turns {
		lived = append(lived, w.run(min(each, turns-len(lived)))...)
		best = max(best, w.score)
	}
	return lived, best
}

// listActions makes the world a bare one.
func (w *world) listActions() {
	names := map[string]bool{}
	for _, r := range w.rules {
		names[r.do] = true
	}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		w.ground.Actions = append(w.ground.Actions, &sdk.ActionSpec{Name: name})
	}
	w.bare = true
}

func count(lived []string, turn string) (n int) {
	for _, other := range lived {
		if other == turn {
			n++
		}
	}
	return n
}
