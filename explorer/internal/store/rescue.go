package store

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

// Rescued says what a rescue copied, and what it could not.
type Rescued struct {
	// Damage is the first that was found, or nil.
	Damage                       error
	Runs, Turns, Places, Lessons int
	// Lost has a phrase for each loss.
	Lost []string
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
	r.mendRuns(r.mendLogs(), r.mendState())
	r.mendSessions()
	if r.Runs+r.Places+r.Lessons == 0 && v.first != nil {
		return nil, fmt.Errorf("%s: %w, and no run, place or lesson in it can be read", s.path, v.first)
	}
	r.sayWhatElseIsLost()
	return &r.Rescued, s.explainFull(adopt(home, name, func(temp string) error {
		to := locate(temp, name)
		if err := os.MkdirAll(to.dir, 0o700); err != nil {
			return err
		} else if err := create(to.path, r.source); err != nil {
			return err
		}
		return shareFrames(s, to)
	}))
}

// rescue makes salvaged records fit together again.
type rescue struct {
	*salvage
	Rescued
}

func (r *rescue) lose(what string, args ...any) { r.Lost = append(r.Lost, fmt.Sprintf(what, args...)) }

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
		r.lose("perhaps the latest standing of any goals")
	}
	if unsure(marksKey) {
		r.lose("perhaps the marks that keep helpers off your own lessons and names")
	}
	if _, found := r.records[metaBucket][originKey]; !found && unsure(originKey) {
		r.lose("what the records are of: give the target again, with --name")
	} else if unsure(originKey) {
		r.lose("perhaps the last session's seed and settings")
	}
}

// mendLogs makes each index anew from the blocks, and counts each run's entries in the journal.
func (r *rescue) mendLogs() (journaled map[uint32]uint32) {
	journaled = map[uint32]uint32{}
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
			_ = cache.each(b.value, func(run uint32, _ []byte) error { // It has passed its checksum.
				key := append(number(run), b.key...)
				if index[string(key)] = (record{key: key}); l == turnLog {
					journaled[run]++
				}
				return nil
			})
		}
		r.records[l.index()] = index
		if len(bereft) > 0 && l != turnLog {
			r.lose("%s of %s", logNames[l], spellRuns(bereft))
		} else if len(r.gaps[logNames[l]]) > 0 && len(r.gaps[l.index()]) > 0 && l != turnLog {
			r.lose("perhaps some %s", logNames[l])
		}
	}
	return journaled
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
		edge, lesson := e.GetEdge(), e.GetLesson()
		if state.Map.Resolve(edge.GetFrom()) != edge.GetFrom() {
			delete(records, key)
		} else if slices.ContainsFunc([]string{edge.GetFrom(), edge.GetTo(), lesson.GetPlace(), e.GetMerge().GetInto(), e.GetSuggestion().GetPlace()}, gone) {
			delete(records, key)
			dropped++
		} else if lesson != nil {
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
func (r *rescue) mendRuns(journaled, cited map[uint32]uint32) {
	last := r.lastNumber(runsBucket)
	for _, n := range slices.Concat(slices.Collect(maps.Keys(journaled)), slices.Collect(maps.Keys(cited))) {
		last = max(last, n)
	}
	var noResult, fewerTurns []uint32
	for n := uint32(1); n <= last; n++ {
		run, turns := Run{Number: n, Helpers: []Help{}}, max(journaled[n], 1)-1
		stored, found := r.records[runsBucket][string(number(n))]
		_ = json.Unmarshal(stored.value, &run)
		// An earlier copy of a record must not earn its run a second wrap-up.
		if !found || run.End == "" && r.doubtful[runsBucket][string(stored.key)] {
			run.End, run.Reason, run.Turns = Word(sdk.Interrupted), "its result was lost to damage", max(run.Turns, turns, cited[n])
			r.set(runsBucket, number(n), run)
			noResult = append(noResult, n)
		}
		if run.Turns > 0 && journaled[n] <= run.Turns {
			fewerTurns = append(fewerTurns, n)
		}
		r.Runs, r.Turns = r.Runs+1, r.Turns+int(turns)
	}
	if len(noResult) > 0 {
		r.lose("the result of %s", spellRuns(noResult))
	}
	if len(fewerTurns) > 0 {
		r.lose("turns of %s", spellRuns(fewerTurns))
	}
	if gaps := r.gaps[runsBucket]; len(gaps) > 0 && gaps[len(gaps)-1].before == nil {
		r.lose("any run after run %d", last)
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

// sayWhatElseIsLost covers the buckets where nothing tells what there was.
func (r *rescue) sayWhatElseIsLost() {
	for _, part := range [][2]string{
		{stateBucket, "the map and the notebook"}, {memoryBucket, "what the plugins remember"}, {sessionsBucket, "the sessions' summaries"},
	} {
		if len(r.gaps[part[0]]) > 0 {
			r.lose("perhaps part of %s, or its latest changes", part[1])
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
