// Package lived holds every turn of every run in little memory, for those who read them all. Each
// distinct text is kept once, and a turn is a few numbers. The unseen part of the journal is never
// decoded, so nothing that is built on an [Index] can give it away.
package lived

import (
	"errors"

	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/plugins/sdk"
)

// Turn is what was lived in one turn. Its ids are the index's, and zero is none.
type Turn struct {
	Number uint32
	// Action is as it was sent, and Way is its one spelling if it was an attempt to go somewhere.
	Action, Way uint32
	Text        uint32
	// Place is the one that the map keeper gave at the time.
	Place   uint32
	Carried uint32
	Cues
}

// Run is how a run began, as in its record.
type Run struct {
	Seed              uint64
	CarriedOn, Forget bool
}

// Cues are a turn's small facts.
type Cues uint32

const (
	effectShift = 4

	actorMask  Cues = 1<<effectShift - 1
	dark       Cues = 1 << 8
	died       Cues = 1 << 9
	effectMask      = dark - 1 - actorMask
)

// Actor says who chose the action.
func (c Cues) Actor() sdk.Actor { return sdk.Actor(c & actorMask) }

// Effect is what the action was seen to do.
func (c Cues) Effect() sdk.Effect { return sdk.Effect((c & effectMask) >> effectShift) }

// Dark reports whether it was too dark to see after the turn.
func (c Cues) Dark() bool { return c&dark != 0 }

// Died reports whether the player died in the turn.
func (c Cues) Died() bool { return c&died != 0 }

// Index is one store's journal, as far as the last [Index.Update]. It is not for concurrent use.
type Index struct {
	store *store.Store
	mark  store.Bookmark
	runs  [][]Turn
	// began holds how each run began, as far as that has been read.
	began []Run
	// Actions and carried are kept as they are encoded in the journal.
	actions, texts, places, carried table
	// unsaved counts the turns that the saved index lacks.
	unsaved int
	opened  bool
}

// New returns an index that has read nothing yet.
func New(s *store.Store) *Index {
	return &Index{store: s, actions: newTable(), texts: newTable(), places: newTable(), carried: newTable()}
}

// Store is the records that are indexed.
func (x *Index) Store() *store.Store { return x.store }

// Update reads the turns that have been stored since the last call.
func (x *Index) Update() error {
	var err error
	if x.opened {
		err = x.store.ReadJournal(&x.mark, x.add)
	} else {
		err = x.open()
	}
	if err == nil {
		err = x.readRuns()
	}
	if err == nil && x.unsaved >= saveEvery {
		x.save(&saved{})
	}
	return err
}

// open begins from the saved index, if there is one of this journal.
func (x *Index) open() error {
	file := openSaved(x.store)
	defer file.close()
	*x = *New(x.store)
	for part := range file.parts() {
		x.takeIn(part)
	}
	err := x.store.ReadJournal(&x.mark, x.add)
	if errors.Is(err, store.ErrBookmark) {
		*x = *New(x.store)
		err = x.store.ReadJournal(&x.mark, x.add)
	}
	x.opened = err == nil
	return err
}

// readRuns reads the records of the runs that are new to the index.
func (x *Index) readRuns() error {
	if len(x.began) == len(x.runs) {
		return nil
	}
	records, err := x.store.RunsFrom(uint32(len(x.began)) + 1)
	if err != nil {
		return err
	}
	x.began = append(x.began, make([]Run, len(x.runs)-len(x.began))...)
	for _, r := range records {
		if r.Number <= x.Runs() {
			x.began[r.Number-1] = Run{Seed: r.Seed, CarriedOn: r.CarriedOn, Forget: r.Forget}
		}
	}
	return nil
}

// Run says how a run began. Its number must be from 1 to [Index.Runs].
func (x *Index) Run(run uint32) Run { return x.began[run-1] }

// Runs is the number of the latest run that has turns.
func (x *Index) Runs() uint32 { return uint32(len(x.runs)) }

// Turns are those of a run, in order.
func (x *Index) Turns(run uint32) []Turn {
	if run < 1 || run > x.Runs() {
		return nil
	}
	return x.runs[run-1]
}

// Texts lists the distinct texts, by id.
func (x *Index) Texts() []string { return x.texts.values }

// Places lists the places' ids on the map, by their ids here.
func (x *Index) Places() []string { return x.places.values }

// Actions is the number of ids that actions and ways have.
func (x *Index) Actions() int { return len(x.actions.values) }

// Action is the action or the way with an id.
func (x *Index) Action(id uint32) *sdk.Action {
	a := &sdk.Action{}
	_ = proto.Unmarshal([]byte(x.actions.values[id]), a) // The root encoded it.
	return a
}

// ActionID is the id of an action, or zero if it was never taken.
func (x *Index) ActionID(a *sdk.Action) uint32 {
	encoded, _ := proto.Marshal(a)
	return x.actions.lookup()[string(encoded)]
}

// Carried lists the things that have an id.
func (x *Index) Carried(id uint32) []string {
	o := &sdk.Observation{}
	_ = proto.Unmarshal([]byte(x.carried.values[id]), o) // The root encoded it.
	return o.Carried
}

// table numbers distinct values. The empty one is zero.
type table struct {
	values []string
	// ids is made when it is first needed: a search of a saved index never does.
	ids map[string]uint32
	// last is the id last given, which is often wanted again.
	last uint32
	// leftOut counts the first values, which a save need not write.
	leftOut int
}

func newTable() table { return table{values: []string{""}, leftOut: 1} }

func (t *table) lookup() map[string]uint32 {
	if t.ids == nil {
		t.ids = make(map[string]uint32, len(t.values))
		for id, value := range t.values {
			t.ids[value] = uint32(id)
		}
	}
	return t.ids
}

func (t *table) id(value []byte) uint32 {
	if len(value) == 0 {
		return 0
	} else if t.values[t.last] == string(value) {
		return t.last
	}
	id, known := t.lookup()[string(value)]
	if !known {
		id = uint32(len(t.values))
		t.values = append(t.values, string(value))
		t.ids[t.values[id]] = id
	}
	t.last = id
	return id
}
