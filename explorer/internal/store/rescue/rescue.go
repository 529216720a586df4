package rescue

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/explorer/internal/store/boltfile"
	"github.com/cairn/cairn/explorer/internal/store/layout"
	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// Report says what a rescue copied, and what it could not.
type Report struct {
	// Damage is the first that was found, or nil.
	Damage                       error
	Runs, Turns, Places, Lessons int
	// Lost has a phrase for each loss. Doubted names what may be missing or out of date, when
	// nothing tells what there was.
	Lost, Doubted []string
}

// Copy copies what is readable of records to another name in a home, and changes nothing in
// them. The copy is sound: a session can carry on from it. It holds the whole file in memory.
func Copy(s *store.Store, home, name string) (*Report, error) {
	if s.Running() {
		return nil, store.ErrBusy
	}
	v, err := s.File().Salvage()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.File().Path, err)
	}
	r := &rescue{Salvage: v, Report: Report{Damage: v.First}}
	r.mendMeta(s.ProgressFile())
	r.mendRuns(r.mendJournal(), r.mendState())
	r.mendIndexes()
	r.mendSessions()
	if r.Runs+r.Places+r.Lessons == 0 && v.First != nil {
		return nil, fmt.Errorf("%s: %w, and no run, place or lesson in it can be read", s.File().Path, v.First)
	}
	r.doubtTheRest()
	return &r.Report, s.Copy(home, name, r.source)
}

// rescue makes salvaged records fit together again.
type rescue struct {
	*boltfile.Salvage
	Report
}

func (r *rescue) lose(what string, args ...any) { r.Lost = append(r.Lost, fmt.Sprintf(what, args...)) }

func (r *rescue) doubt(what string) { r.Doubted = append(r.Doubted, what) }

func (r *rescue) set(bucket string, key []byte, v any) {
	value, _ := json.Marshal(v)
	r.Records[bucket][string(key)] = boltfile.Record{Key: key, Value: value}
}

func (r *rescue) source(put func(string, boltfile.Record) error) error {
	for _, bucket := range layout.Schema.Buckets {
		for _, key := range slices.Sorted(maps.Keys(r.Records[bucket])) {
			if err := put(bucket, r.Records[bucket][key]); err != nil {
				return err
			}
		}
	}
	return nil
}

// mendMeta takes the goals from the progress file, if those in the store are in doubt.
func (r *rescue) mendMeta(progressFile string) {
	unsure := func(key string) bool {
		_, found := r.Records[layout.Meta][key]
		return r.Doubtful[layout.Meta][key] || !found && slices.ContainsFunc(r.Gaps[layout.Meta], func(g boltfile.Gap) bool { return g.Holds([]byte(key)) })
	}
	if goals, _ := os.ReadFile(progressFile); unsure(layout.GoalsKey) && json.Valid(goals) {
		r.set(layout.Meta, []byte(layout.GoalsKey), json.RawMessage(goals))
	} else if unsure(layout.GoalsKey) {
		r.doubt("goals")
	}
	if unsure(layout.MarksKey) {
		r.doubt("which lessons and names are your own")
	}
	if _, found := r.Records[layout.Meta][layout.OriginKey]; !found && unsure(layout.OriginKey) {
		r.lose("what the records are of: give the target again, with --name")
	} else if unsure(layout.OriginKey) {
		r.doubt("the last seed and settings")
	}
}

// journal is how far each run's turns go, and how many of those only stand in for lost ones.
type journal struct{ next, lost map[uint32]uint32 }

// fill adds stand-ins to a block for the run's turns before one, so that every turn keeps its number.
func (j journal) fill(b *layout.Block, run, before uint32) {
	for ; j.next[run] < before; j.next[run]++ {
		turn := &sdk.Turn{Number: j.next[run], Observation: &sdk.Observation{Text: "(This turn was lost to damage.)"}}
		if turn.Number > 0 {
			turn.Actor = sdk.ByRoot
		}
		entry, _ := proto.Marshal(&pb.Played{Turn: turn})
		b.Add(run, entry)
		j.lost[run]++
	}
}

func (r *rescue) setBlock(key []byte, b *layout.Block) {
	r.Records[layout.TurnLog.Bucket()][string(key)] = boltfile.Record{Key: key, Value: b.Pack()}
}

// mendJournal fills the holes in runs' turns.
func (r *rescue) mendJournal() journal {
	j, blocks := journal{map[uint32]uint32{}, map[uint32]uint32{}}, r.Records[layout.TurnLog.Bucket()]
	var cache layout.BlockCache
	for _, key := range slices.Sorted(maps.Keys(blocks)) {
		mended, changed := &layout.Block{}, false
		_ = cache.Each(blocks[key].Value, func(run uint32, entry []byte) error { // It has passed its checksum.
			var played pb.Played
			_ = proto.Unmarshal(entry, &played)
			n := played.Turn.GetNumber()
			changed = changed || n > j.next[run]
			j.fill(mended, run, n)
			mended.Add(run, entry)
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
	var cache layout.BlockCache
	for l := range layout.Logs {
		blocks, index := r.Records[l.Bucket()], map[string]boltfile.Record{}
		var bereft []uint32
		for key := range r.Records[l.Index()] {
			if _, found := blocks[key[4:]]; !found {
				bereft = append(bereft, layout.NumberOf([]byte(key)))
			}
		}
		for _, b := range blocks {
			_ = cache.Each(b.Value, func(run uint32, _ []byte) error {
				key := append(layout.Number(run), b.Key...)
				index[string(key)] = boltfile.Record{Key: key}
				return nil
			})
		}
		if r.Records[l.Index()] = index; l == layout.TurnLog {
			continue
		}
		if len(bereft) > 0 {
			r.lose("%s of %s", l.Bucket(), spellRuns(bereft))
		}
		if len(r.Gaps[l.Bucket()]) > 0 && len(r.Gaps[l.Index()]) > 0 {
			r.doubt(l.Bucket())
		}
	}
}

// mendState drops what hangs on a lost place, and gives the last turn that lessons cite of each run.
func (r *rescue) mendState() (cited map[uint32]uint32) {
	records, state, edits := r.Records[layout.State], sdk.NewState(), map[string]*sdk.Edit{}
	for _, key := range slices.Sorted(maps.Keys(records)) {
		e, _ := layout.EditOf(records[key])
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
			if lesson.Standing != sdk.Retired && lesson.Origin == "" {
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
	last := r.lastNumber(layout.Runs)
	for _, n := range slices.Concat(slices.Collect(maps.Keys(j.next)), slices.Collect(maps.Keys(cited))) {
		last = max(last, n)
	}
	// Plugins may remember a run of which only the indexes know, so its number is not given out again.
	last = max(last, r.lastNumber(layout.TurnLog.Index()), r.lastNumber(layout.NoteLog.Index()))
	lastBlock := r.lastNumber(layout.TurnLog.Bucket())
	var noResult, fewerTurns []uint32
	// A run with no record is dated by the one before it, or else by the first that has one.
	var near store.Run
	if keys := slices.Sorted(maps.Keys(r.Records[layout.Runs])); len(keys) > 0 {
		_ = json.Unmarshal(r.Records[layout.Runs][keys[0]].Value, &near)
	}
	for n := uint32(1); n <= last; n++ {
		run := store.Run{Number: n, Session: near.Session, Began: near.Began, Helpers: []store.Help{}}
		stored, found := r.Records[layout.Runs][string(layout.Number(n))]
		_ = json.Unmarshal(stored.Value, &run)
		// An earlier copy of a record must not earn its run a second wrap-up.
		if !found || run.End == "" && r.Doubtful[layout.Runs][string(stored.Key)] {
			run.End, run.Reason, run.Turns = store.Word(sdk.Interrupted), store.ResultLost, max(run.Turns, max(j.next[n], 1)-1, cited[n])
			r.set(layout.Runs, layout.Number(n), run)
			noResult = append(noResult, n)
		}
		if ending := (&layout.Block{}); run.Turns > 0 && j.next[n] <= run.Turns {
			j.fill(ending, n, run.Turns+1)
			lastBlock++
			r.setBlock(layout.Number(lastBlock), ending)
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
	if gaps := r.Gaps[layout.Runs]; len(gaps) > 0 && gaps[len(gaps)-1].Before == nil {
		r.doubt(fmt.Sprint("runs after run ", last))
	}
}

// mendSessions leaves no number without a session.
func (r *rescue) mendSessions() {
	for n := range r.lastNumber(layout.Sessions) {
		if _, found := r.Records[layout.Sessions][string(layout.Number(n+1))]; !found {
			r.set(layout.Sessions, layout.Number(n+1), store.Session{Number: n + 1})
		}
	}
}

func (r *rescue) lastNumber(bucket string) (last uint32) {
	for _, record := range r.Records[bucket] {
		last = max(last, layout.NumberOf(record.Key))
	}
	return last
}

// doubtTheRest covers the buckets where nothing tells what there was.
func (r *rescue) doubtTheRest() {
	for _, part := range [][2]string{
		{layout.State, "the map and the notebook"}, {layout.Memory, "plugins' memories"}, {layout.Sessions, "sessions' summaries"},
	} {
		if len(r.Gaps[part[0]]) > 0 {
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
