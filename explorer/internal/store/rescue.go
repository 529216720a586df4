package store

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// Rescued says what a rescue copied, and what it could not.
type Rescued struct {
	// Damage is the first that was found, or nil.
	Damage                       error
	Runs, Turns, Places, Lessons int
	// Lost has a phrase for each loss. Doubted names what may be missing or out of date, when
	// nothing tells what there was.
	Lost, Doubted []string
}

const resultLost = "its result was lost to damage"

// LastCitable is the last turn of the run that a lesson may cite. Where a rescue found no result,
// nothing tells how long the run was, and plugins may remember turns beyond those that are left.
func (r *Run) LastCitable() uint32 {
	if r.End == Word(sdk.Interrupted) && r.Reason == resultLost {
		return math.MaxUint32
	}
	return r.Turns
}

// Rescue copies what is readable of the records to another name in a home, and changes nothing in
// them. The copy is sound: a session can carry on from it. It holds the whole file in memory.
func (s *Store) Rescue(home, name string) (*Rescued, error) {
	if s.Running() {
		return nil, ErrBusy
	}
	v, err := salvageFile(s.path)
	if err != nil {
		return nil, s.blame(err)
	}
	r := &rescue{salvage: v, Rescued: Rescued{Damage: v.first}}
	r.mendMeta(s.ProgressFile())
	r.mendRuns(r.mendJournal(), r.mendState())
	r.mendIndexes()
	r.mendSessions()
	if r.Runs+r.Places+r.Lessons == 0 && v.first != nil {
		return nil, fmt.Errorf("%s: %w, and no run, place or lesson in it can be read", s.path, v.first)
	}
	r.doubtTheRest()
	return &r.Rescued, adopt(home, name, func(temp string) error {
		to := locate(temp, name)
		if err := os.MkdirAll(to.dir, 0o700); err != nil {
			return err
		} else if err := create(to.path, r.source); err != nil {
			return err
		}
		return shareFrames(s, to)
	})
}

// rescue makes salvaged records fit together again.
type rescue struct {
	*salvage
	Rescued
}

func (r *rescue) lose(what string, args ...any) { r.Lost = append(r.Lost, fmt.Sprintf(what, args...)) }

func (r *rescue) doubt(what string) { r.Doubted = append(r.Doubted, what) }

func (r *rescue) set(bucket string, key []byte, v any) {
	value, _ := json.Marshal(v)
	r.records[bucket][string(key)] = record{key: key, value: value}
}

func (r *rescue) source(put func(string, record) error) error {
	for _, bucket := range buckets {
		for _, key := range slices.Sorted(maps.Keys(r.records[bucket])) {
			if err := put(bucket, r.records[bucket][key]); err != nil {
				return err
			}
		}
	}
	return nil
}

// mendMeta takes the goals from the progress file, if those in the store are in doubt.
func (r *rescue) mendMeta(progressFile string) {
	unsure := func(key string) bool {
		_, found := r.records[metaBucket][key]
		return r.doubtful[metaBucket][key] || !found && slices.ContainsFunc(r.gaps[metaBucket], func(g gap) bool { return g.holds([]byte(key)) })
	}
	if goals, _ := os.ReadFile(progressFile); unsure(goalsKey) && json.Valid(goals) {
		r.set(metaBucket, []byte(goalsKey), json.RawMessage(goals))
	} else if unsure(goalsKey) {
		r.doubt("goals")
	}
	if unsure(marksKey) {
		r.doubt("which lessons and names are your own")
	}
	if _, found := r.records[metaBucket][originKey]; !found && unsure(originKey) {
		r.lose("what the records are of: give the target again, with --name")
	} else if unsure(originKey) {
		r.doubt("the last seed and settings")
	}
}

// journal is how far each run's turns go, and how many of those only stand in for lost ones.
type journal struct{ next, lost map[uint32]uint32 }

// fill adds stand-ins to a block for the run's turns before one, so that every turn keeps its number.
func (j journal) fill(b *block, run, before uint32) {
	for ; j.next[run] < before; j.next[run]++ {
		turn := &sdk.Turn{Number: j.next[run], Observation: &sdk.Observation{Text: "(This turn was lost to damage.)"}}
		if turn.Number > 0 {
			turn.Actor = sdk.ByRoot
		}
		entry, _ := proto.Marshal(&pb.Played{Turn: turn})
		b.add(run, entry)
		j.lost[run]++
	}
}

func (r *rescue) setBlock(key []byte, b *block) {
	b.pack()
	r.records[logNames[turnLog]][string(key)] = record{key: key, value: b.data}
}

// mendJournal fills the holes in runs' turns.
func (r *rescue) mendJournal() journal {
	j, blocks := journal{map[uint32]uint32{}, map[uint32]uint32{}}, r.records[logNames[turnLog]]
	var cache blockCache
	for _, key := range slices.Sorted(maps.Keys(blocks)) {
		mended, changed := &block{}, false
		_ = cache.each(blocks[key].value, func(run uint32, entry []byte) error { // It has passed its checksum.
			var played pb.Played
			_ = proto.Unmarshal(entry, &played)
			n := played.Turn.GetNumber()
			changed = changed || n > j.next[run]
			j.fill(mended, run, n)
			mended.add(run, entry)
			j.next[run], r.Turns = n+1, r.Turns+int(min(n, 1))
			return nil
		})
		if changed {
			r.setBlock([]byte(key), mended)
		}
	}
	return j
}

// mendIndexes makes each anew from its blocks, and says what the old one shows to be lost.
func (r *rescue) mendIndexes() {
	var cache blockCache
	for l := range log(len(logNames)) {
		blocks, index := r.records[logNames[l]], map[string]record{}
		var bereft []uint32
		for key := range r.records[l.index()] {
			if _, found := blocks[key[4:]]; !found {
				bereft = append(bereft, numberOf([]byte(key)))
			}
		}
		for _, b := range blocks {
			_ = cache.each(b.value, func(run uint32, _ []byte) error {
				key := append(number(run), b.key...)
				index[string(key)] = record{key: key}
				return nil
			})
		}
		if r.records[l.index()] = index; l == turnLog {
			continue
		}
		if len(bereft) > 0 {
			r.lose("%s of %s", logNames[l], spellRuns(bereft))
		}
		if len(r.gaps[logNames[l]]) > 0 && len(r.gaps[l.index()]) > 0 {
			r.doubt(logNames[l])
		}
	}
}

// mendState drops what hangs on a lost place, and gives the last turn that lessons cite of each run.
func (r *rescue) mendState() (cited map[uint32]uint32) {
	records, state, edits := r.records[stateBucket], sdk.NewState(), map[string]*sdk.Edit{}
	for _, key := range slices.Sorted(maps.Keys(records)) {
		e, _ := editOf(records[key])
		if id := e.GetPlace().GetId(); state.Map.Resolve(id) != id {
			delete(records, key) // A copy from before it was merged.
		} else if edits[key] = e; e.GetMerge() != nil || e.GetPlace() != nil {
			state.Apply(e)
		}
	}
	cited = map[uint32]uint32{}
	gone := func(id string) bool { return id != "" && state.Map.Place(id) == nil }
	dropped := 0
	for key, e := range edits {
		switch edge, lesson := e.GetEdge(), e.GetLesson(); {
		case state.Map.Resolve(edge.GetFrom()) != edge.GetFrom():
			delete(records, key)
		case slices.ContainsFunc([]string{edge.GetFrom(), edge.GetTo(), lesson.GetPlace(), e.GetMerge().GetInto(), e.GetSuggestion().GetPlace()}, gone):
			delete(records, key)
			dropped++
		case lesson != nil:
			for _, c := range lesson.Evidence {
				cited[c.Run] = max(cited[c.Run], c.Turn)
			}
			if lesson.Standing != sdk.Retired {
				r.Lessons++
			}
		}
	}
	if r.Places = state.Map.Len(); dropped > 0 {
		r.lose("edges and lessons at lost places (%d)", dropped)
	}
	return cited
}

// mendRuns leaves no number without a run, and none that a lesson cites without its turn.
func (r *rescue) mendRuns(j journal, cited map[uint32]uint32) {
	last := r.lastNumber(runsBucket)
	for _, n := range slices.Concat(slices.Collect(maps.Keys(j.next)), slices.Collect(maps.Keys(cited))) {
		last = max(last, n)
	}
	// Plugins may remember a run of which only the indexes know, so its number is not given out again.
	last = max(last, r.lastNumber(turnLog.index()), r.lastNumber(noteLog.index()))
	lastBlock := r.lastNumber(logNames[turnLog])
	var noResult, fewerTurns []uint32
	// A run with no record is dated by the one before it, or else by the first that has one.
	var near Run
	if keys := slices.Sorted(maps.Keys(r.records[runsBucket])); len(keys) > 0 {
		_ = json.Unmarshal(r.records[runsBucket][keys[0]].value, &near)
	}
	for n := uint32(1); n <= last; n++ {
		run := Run{Number: n, Session: near.Session, Began: near.Began, Helpers: []Help{}}
		stored, found := r.records[runsBucket][string(number(n))]
		_ = json.Unmarshal(stored.value, &run)
		// An earlier copy of a record must not earn its run a second wrap-up.
		if !found || run.End == "" && r.doubtful[runsBucket][string(stored.key)] {
			run.End, run.Reason, run.Turns = Word(sdk.Interrupted), resultLost, max(run.Turns, max(j.next[n], 1)-1, cited[n])
			r.set(runsBucket, number(n), run)
			noResult = append(noResult, n)
		}
		if ending := (&block{}); run.Turns > 0 && j.next[n] <= run.Turns {
			j.fill(ending, n, run.Turns+1)
			lastBlock++
			r.setBlock(number(lastBlock), ending)
		}
		if j.lost[n] > 0 {
			fewerTurns = append(fewerTurns, n)
		}
		r.Runs, near = r.Runs+1, run
	}
	if len(noResult) > 0 {
		r.lose("the result of %s", spellRuns(noResult))
	}
	if len(fewerTurns) > 0 {
		r.lose("turns of %s", spellRuns(fewerTurns))
	}
	if gaps := r.gaps[runsBucket]; len(gaps) > 0 && gaps[len(gaps)-1].before == nil {
		r.doubt(fmt.Sprint("runs after run ", last))
	}
}

// mendSessions leaves no number without a session.
func (r *rescue) mendSessions() {
	for n := range r.lastNumber(sessionsBucket) {
		if _, found := r.records[sessionsBucket][string(number(n+1))]; !found {
			r.set(sessionsBucket, number(n+1), Session{Number: n + 1})
		}
	}
}

func (r *rescue) lastNumber(bucket string) (last uint32) {
	for _, record := range r.records[bucket] {
		last = max(last, numberOf(record.key))
	}
	return last
}

// doubtTheRest covers the buckets where nothing tells what there was.
func (r *rescue) doubtTheRest() {
	for _, part := range [][2]string{
		{stateBucket, "the map and the notebook"}, {memoryBucket, "plugins' memories"}, {sessionsBucket, "sessions' summaries"},
	} {
		if len(r.gaps[part[0]]) > 0 {
			r.doubt(part[1])
		}
	}
}

// spellRuns gives "run 3", or "runs 3, 7-9".
func spellRuns(runs []uint32) string {
	slices.Sort(runs)
	if runs = slices.Compact(runs); len(runs) == 1 {
		return fmt.Sprint("run ", runs[0])
	}
	var ranges []string
	for i := 0; i < len(runs); i++ {
		first := runs[i]
		for i+1 < len(runs) && runs[i+1] == runs[i]+1 {
			i++
		}
		ranges = append(ranges, strings.TrimSuffix(fmt.Sprint(first, "-", runs[i]), fmt.Sprint("-", first)))
	}
	return "runs " + strings.Join(ranges, ", ")
}

// shareFrames links each frame, which takes no room, or else copies it.
func shareFrames(from, to *Store) error {
	source, target := filepath.Join(from.dir, framesDir), filepath.Join(to.dir, framesDir)
	files, _ := os.ReadDir(source)
	for _, file := range files {
		old, shared := filepath.Join(source, file.Name()), filepath.Join(target, file.Name())
		err := os.MkdirAll(target, 0o700)
		if err == nil && os.Link(old, shared) != nil {
			if data, unread := os.ReadFile(old); unread == nil {
				err = os.WriteFile(shared, data, 0o600)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
