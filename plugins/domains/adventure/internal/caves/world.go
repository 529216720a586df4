// Package caves generates cave worlds from a number, and plays them as a text adventure.
//
// Rooms grow as a tree of two-way passages, each from an earlier room. A key lies in a room
// earlier than its door, and the lamp before any darkness, so every world can be won. Loops,
// one-way chutes and the maze never cross a locked door, so no step but a fatal one is final.
package caves

import (
	"math/rand/v2"
	"slices"
)

// The sizes that a world can have.
const (
	FewestRooms = 12
	MostRooms   = 100_000
)

type direction int

// Opposite directions differ in their lowest bit.
const (
	north direction = iota
	south
	east
	west
	northeast
	southwest
	northwest
	southeast
	up
	down
	directions
)

func (d direction) opposite() direction { return d ^ 1 }

var (
	directionNames = [directions]string{"north", "south", "east", "west", "northeast", "southwest", "northwest", "southeast", "up", "down"}
	directionShort = [directions]string{"n", "s", "e", "w", "ne", "sw", "nw", "se", "u", "d"}
	offsets        = [directions]point{{0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}, {1, 1, 0}, {-1, -1, 0}, {-1, 1, 0}, {1, -1, 0}, {0, 0, 1}, {0, 0, -1}}
)

type point [3]int

func (p point) toward(d direction) point {
	return point{p[0] + offsets[d][0], p[1] + offsets[d][1], p[2] + offsets[d][2]}
}

type exitKind uint8

const (
	rock exitKind = iota
	passage
	chute // one way
	brink // fatal
)

type exit struct {
	kind exitKind
	door uint8 // one more than its index in World.things, or 0
	to   int32
}

type room struct {
	at         point
	exits      [directions]exit
	zone       int // rooms of one zone are joined without a door
	dark, maze bool
	pastDark   bool // the tree leads to it through darkness
	// These index the tables of words.
	quality, shape, feature, air int
}

type thingKind int

const (
	lamp thingKind = iota
	key
	treasure
	chest
	door
)

type thing struct {
	kind            thingKind
	adjective, noun string
	room            int
	// other is a door's second room, and within the index of the chest that holds a treasure, or 0.
	other, within int
	points        int
}

func (t *thing) name() string { return t.adjective + " " + t.noun }

// World is a generated cave. It never changes.
type World struct {
	rooms  []room
	things []thing // the lamp comes first
	total  int     // the points that all treasure is worth
}

// builder holds what only generation needs.
type builder struct {
	*World
	random *rand.Rand
	grid   map[point]int
}

// safeRooms are the first rooms: lit, and before any door.
const safeRooms = 4

// Generate builds the world of a number, with FewestRooms to MostRooms rooms.
func Generate(number uint64, rooms int) *World {
	b := &builder{World: &World{}, random: rand.New(rand.NewPCG(number, uint64(rooms))), grid: map[point]int{}}
	mazeRooms := min(max(rooms/10, 3), 6)
	open := rooms - mazeRooms
	b.things = []thing{{kind: lamp, adjective: "miner's", noun: "lamp", room: 1 + b.random.IntN(safeRooms-1)}}
	b.grow(open)
	b.digMaze(mazeRooms)
	b.addLoops(open)
	b.addOneWays(open)
	b.addTwins(open)
	b.hideTreasure(open)
	return b.World
}

func (b *builder) addRoom(r room) int {
	r.quality, r.shape = b.random.IntN(len(qualities)), b.random.IntN(len(shapes))
	r.feature, r.air = b.random.IntN(len(features)), b.random.IntN(len(airs))
	b.rooms = append(b.rooms, r)
	return len(b.rooms) - 1
}

func (b *builder) join(from int, d direction, to int, door uint8) {
	b.rooms[from].exits[d] = exit{kind: passage, to: int32(to), door: door}
	b.rooms[to].exits[d.opposite()] = exit{kind: passage, to: int32(from), door: door}
}

// heading picks a direction, the four main ones most often.
func (b *builder) heading() direction {
	if b.random.IntN(2) == 0 {
		return direction(b.random.IntN(4))
	}
	return direction(b.random.IntN(int(directions)))
}

func (b *builder) grow(rooms int) {
	b.grid[point{}] = b.addRoom(room{})
	doors := min(max(rooms/16, 1), len(metals))
	metal := b.random.Perm(len(metals))
	hung := 0
	for len(b.rooms) < rooms {
		n := len(b.rooms)
		from, d := n-1-b.random.IntN(min(n, 4+n/4)), b.heading()
		parent := b.rooms[from]
		at := parent.at.toward(d)
		if _, taken := b.grid[at]; taken {
			continue
		}
		dark := n >= safeRooms && (b.random.IntN(8) == 0 || parent.dark && b.random.IntN(2) == 0 || n == rooms-1)
		b.grid[at] = b.addRoom(room{at: at, zone: parent.zone, dark: dark, pastDark: dark || parent.pastDark})
		var doorway uint8
		// No room has two doors, so "door" is never ambiguous.
		hasDoor := slices.ContainsFunc(parent.exits[:], func(e exit) bool { return e.door != 0 })
		if hung < doors && n >= max(safeRooms, (hung+1)*rooms/(doors+1)) && d < up && !hasDoor {
			name := metals[metal[hung]]
			hung++
			b.things = append(b.things,
				thing{kind: key, adjective: name, noun: "key", room: 1 + b.random.IntN(n-1)},
				thing{kind: door, adjective: name, noun: "door", room: from, other: n})
			b.rooms[n].zone, doorway = hung, uint8(len(b.things))
		}
		b.join(from, d, n, doorway)
	}
}

// freeExit picks a direction in which a room has only rock.
func (b *builder) freeExit(r int) (direction, bool) {
	for range 20 {
		if d := b.heading(); b.rooms[r].exits[d].kind == rock {
			return d, true
		}
	}
	return 0, false
}

// digMaze adds rooms that look alike, joined in a ring by passages that bend.
func (b *builder) digMaze(size int) {
	first := len(b.rooms)
	mouth, d, ok := 0, north, false
	for !ok {
		mouth = safeRooms + b.random.IntN(first-safeRooms)
		d, ok = b.freeExit(mouth)
	}
	for range size {
		b.addRoom(room{maze: true, zone: b.rooms[mouth].zone})
	}
	b.join(mouth, d, first, 0)
	for i := range size {
		for _, to := range []int{(i + 1) % size, (i + 1 + b.random.IntN(size-1)) % size} {
			for ok = false; !ok; {
				d, ok = b.freeExit(first + i)
			}
			b.rooms[first+i].exits[d] = exit{kind: passage, to: int32(first + to)}
		}
	}
}

func (b *builder) addLoops(rooms int) {
	for from := range rooms {
		d := b.heading()
		to, ok := b.grid[b.rooms[from].at.toward(d)]
		if ok && b.rooms[to].zone == b.rooms[from].zone &&
			b.rooms[from].exits[d].kind == rock && b.rooms[to].exits[d.opposite()].kind == rock {
			b.join(from, d, to, 0)
		}
	}
}

// addOneWays adds chutes and fatal brinks. A chute strands nobody who has no lamp.
func (b *builder) addOneWays(rooms int) {
	for _, kind := range []exitKind{chute, brink} {
		for wanted, tries := max(rooms/14, 1), 0; wanted > 0 && tries < 50*rooms; tries++ {
			from := 2 + b.random.IntN(rooms-2)
			to := from - 1 - b.random.IntN(min(from, 30))
			d, ok := b.freeExit(from)
			joined := slices.ContainsFunc(b.rooms[to].exits[:], func(e exit) bool { return e.kind != rock && int(e.to) == from })
			safe := b.rooms[to].zone == b.rooms[from].zone && (b.rooms[from].dark || !b.rooms[to].pastDark)
			if ok && d != up && (kind == brink || safe && !joined) {
				b.rooms[from].exits[d] = exit{kind: kind, to: int32(to)}
				wanted--
			}
		}
	}
}

// addTwins gives some rooms the name and looks of another. Only their ways out may differ.
func (b *builder) addTwins(rooms int) {
	for range max(rooms/20, 1) {
		i := 1 + b.random.IntN(rooms-2)
		model, twin := b.rooms[i], &b.rooms[i+1+b.random.IntN(rooms-i-1)]
		twin.quality, twin.shape, twin.feature, twin.air = model.quality, model.shape, model.feature, model.air
	}
}

func (b *builder) hideTreasure(rooms int) {
	count := min(max(rooms/6, 3), len(treasures))
	spots := b.random.Perm(rooms - 1)
	for i, pick := range b.random.Perm(len(treasures))[:count] {
		t := thing{kind: treasure, adjective: treasures[pick][0], noun: treasures[pick][1], room: 1 + spots[i], points: 5 + 5*b.random.IntN(3)}
		switch {
		case i == 0:
			t.room = len(b.rooms) - 1
		case i%3 == 1:
			t.within = len(b.things)
			b.things = append(b.things, thing{kind: chest, adjective: "wooden", noun: "chest", room: t.room})
		}
		b.things = append(b.things, t)
		b.total += t.points
	}
}

// Rooms is the number of rooms, all of which can be reached.
func (w *World) Rooms() int { return len(w.rooms) }
