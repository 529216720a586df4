package grade

import (
	"maps"

	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// Truth gathers what the journal says of the true rooms. It grows with the world, not with the turns.
type Truth struct {
	m *sdk.Map
	// stays counts, for each place, the turns that ended in each room.
	stays map[string]tally
	// upheld is stays, less the visits that came by an edge which the map now draws elsewhere.
	upheld map[string]tally
	// untold lists the places that have turns with no room id.
	untold map[string]bool
	// moves counts the rooms that an action led to from a room.
	moves map[move]tally
	// looks holds how each room has looked, and titles what it was called in the light.
	looks     map[string]map[look]bool
	titles    map[string]string
	reachable int
}

type move struct{ from, action string }

type look struct {
	title, description string
	dark               bool
}

// New returns a truth that has read no runs, for a map that must not change while it is in use.
func New(m *sdk.Map) *Truth {
	return &Truth{
		m: m, stays: map[string]tally{}, upheld: map[string]tally{}, moves: map[move]tally{},
		untold: map[string]bool{}, looks: map[string]map[look]bool{}, titles: map[string]string{},
	}
}

// Add reads one run. It leaves out the turns that have no room id, those that never reached the
// domain, and a death, after which a game may put the player anywhere.
func (t *Truth) Add(run []*pb.Played) {
	turns := make([]*sdk.Turn, len(run))
	rooms := make(map[*sdk.Turn]string, len(run))
	for i, p := range run {
		turns[i], rooms[p.Turn] = p.Turn, p.Unseen.GetRoom()
		t.reachable = max(t.reachable, int(p.Unseen.GetReachableRooms()))
	}
	from, fromPlace, upheld := "", "", true
	for first, last := range sdk.Groups(turns) {
		if first.Actor == sdk.ByRoot {
			continue
		}
		room, cues := rooms[last], last.Observation
		place := t.m.Resolve(last.Place)
		if room == "" {
			t.untold[place] = true
		}
		if room == "" || cues.GetOutcome() == sdk.Died {
			from = ""
			continue
		}
		if from != "" && (room != from || cues.GetEffect() == sdk.EffectMoved) {
			action := spelling(first, last)
			count(t.moves, move{from, sdk.Line(action)}, room)
			e := t.m.Edge(fromPlace, action)
			upheld = e.GetState() != sdk.Walked || e.Varies || e.To == place
		}
		count(t.stays, place, room)
		if upheld {
			count(t.upheld, place, room)
		}
		t.see(room, cues.GetScene())
		from, fromPlace = room, place
	}
}

// spelling is the action as an edge has it.
func spelling(first, last *sdk.Turn) *sdk.Action {
	for _, t := range []*sdk.Turn{first, last} {
		if a := t.Observation.GetWay().GetAction(); a.GetName() != "" {
			return a
		}
	}
	return first.Action
}

func (t *Truth) see(room string, s *sdk.Scene) {
	if t.looks[room] == nil {
		t.looks[room] = map[look]bool{}
	}
	t.looks[room][look{s.GetTitle(), s.GetDescription(), s.GetDark()}] = true
	if s.GetTitle() != "" && (!s.Dark || t.titles[room] == "") {
		t.titles[room] = s.Title
	}
}

// mazeRooms finds the rooms that share their whole look with another. A look in the dark, or with
// no description, counts only for a room that never showed more.
func (t *Truth) mazeRooms() map[string]bool {
	sharing := map[look][]string{}
	for room, looks := range t.looks {
		best := 0
		for l := range looks {
			best = max(best, l.detail())
		}
		for l := range looks {
			if l.detail() == best {
				sharing[l] = append(sharing[l], room)
			}
		}
	}
	mazes := map[string]bool{}
	for _, rooms := range sharing {
		for _, room := range rooms {
			mazes[room] = mazes[room] || len(rooms) > 1
		}
	}
	return mazes
}

func (l look) detail() int {
	switch {
	case l.dark:
		return 1
	case l.description != "":
		return 3
	case l.title != "":
		return 2
	default:
		return 0
	}
}

// label names a room for people.
func (t *Truth) label(room string) string {
	if room == "" {
		return "any room"
	}
	if title := t.titles[room]; title != "" {
		return "room " + room + " (" + title + ")"
	}
	return "room " + room
}

// tally counts by room.
type tally map[string]int

func count[K comparable](tallies map[K]tally, key K, room string) {
	if tallies[key] == nil {
		tallies[key] = tally{}
	}
	tallies[key][room]++
}

// most is the room with the highest count; of equals, the first by id. It is empty if there is none.
func (t tally) most() string {
	best := ""
	for room, n := range t {
		if n > t[best] || n == t[best] && room < best {
			best = room
		}
	}
	return best
}

func (t tally) total() int {
	sum := 0
	for _, n := range t {
		sum += n
	}
	return sum
}

func (t tally) without(room string) tally {
	rest := maps.Clone(t)
	delete(rest, room)
	return rest
}
