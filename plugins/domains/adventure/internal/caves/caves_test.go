package caves

import (
	"reflect"
	"strings"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

// solve plays by typed commands, never stepping in the dark. It goes to the nearest room that it
// hasn't visited, or that has a door to which it holds the key.
func solve(t *testing.T, w *World) (g *Game, visited map[int]bool) {
	t.Helper()
	g, _ = w.Start(1)
	visited = map[int]bool{}
	for {
		visited[g.room] = true
		for _, line := range []string{"open chest", "take all", "turn on lamp"} {
			g.Send(line)
		}
		route := routeOnward(g, visited)
		if route == nil {
			return g, visited
		}
		for _, d := range route {
			e := w.rooms[g.room].exits[d]
			if e.door != 0 {
				g.Send("unlock door with " + w.things[e.door-2].name())
			}
			if page := g.Send(directionNames[d]); g.room != int(e.to) || g.dark() {
				t.Fatalf("%s: %s", directionNames[d], page.Text)
			}
		}
	}
}

func routeOnward(g *Game, visited map[int]bool) []direction {
	routes := map[int][]direction{g.room: {}}
	for queue := []int{g.room}; len(queue) > 0; queue = queue[1:] {
		route := routes[queue[0]]
		if !visited[queue[0]] {
			return route
		}
		for d, e := range g.world.rooms[queue[0]].exits {
			to := int(e.to)
			shut := e.door != 0 && g.state[e.door-2].room != carried || g.world.rooms[to].dark && !g.lit
			if (e.kind == passage || e.kind == chute) && !shut && routes[to] == nil {
				routes[to], queue = append(route[:len(route):len(route)], direction(d)), append(queue, to)
			}
		}
	}
	return nil
}

func TestEveryRoomCanBeReachedAndEveryWorldWon(t *testing.T) {
	for rooms, worlds := range map[int]uint64{FewestRooms: 300, 13: 100, 60: 200, 2000: 1} {
		for number := range worlds {
			g, visited := solve(t, Generate(number, rooms))
			if g.outcome != sdk.Done || len(visited) != rooms {
				t.Fatalf("world %d of %d rooms: reached %d, with outcome %v", number, rooms, len(visited), g.outcome)
			}
		}
	}
}

func TestWorldsHaveEveryHazard(t *testing.T) {
	for number := range uint64(100) {
		w, has, titles := Generate(number, 60), map[string]bool{}, map[string]bool{}
		for i, r := range w.rooms {
			has["darkness"] = has["darkness"] || r.dark
			has["maze"] = has["maze"] || strings.HasPrefix((&Game{world: w, room: i}).Room(), "maze-")
			has["namesakes"] = has["namesakes"] || !r.maze && titles[r.title()]
			titles[r.title()] = true
			for _, e := range r.exits {
				has["door"] = has["door"] || e.door != 0
				has["chute"] = has["chute"] || e.kind == chute
				has["brink"] = has["brink"] || e.kind == brink
			}
		}
		for hazard, found := range has {
			if !found {
				t.Errorf("world %d has no %s", number, hazard)
			}
		}
	}
}

func TestTheNumberDecidesTheWorld(t *testing.T) {
	w := Generate(7, 10_000)
	if w.Rooms() != 10_000 || !reflect.DeepEqual(w, Generate(7, 10_000)) || reflect.DeepEqual(w, Generate(8, 10_000)) {
		t.Error("a world should follow from its number, and differ from the next")
	}
}

func TestADoorNeedsItsOwnKey(t *testing.T) {
	w := Generate(1, 60)
	g, _ := w.Start(1)
	const rightKey, theDoor, wrongKey = 1, 2, 3
	g.room, g.lit = w.things[theDoor].room, true
	g.state[0].room, g.state[rightKey].room, g.state[wrongKey].room = carried, carried, carried
	for _, step := range [][2]string{
		{"open door", "is locked"}, {"unlock door", "with?"}, {"unlock door with key", "Which do you mean"},
		{"unlock door with " + w.things[wrongKey].name(), "doesn't fit"}, {"unlock door with " + w.things[rightKey].name(), "swings open"},
	} {
		if text := g.Send(step[0]).Text; !strings.Contains(text, step[1]) {
			t.Errorf("%s: got %q, want %q in it", step[0], text, step[1])
		}
	}
}
