package explorer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/explorer/internal/door"
	"github.com/cairn/cairn/explorer/internal/host"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// wrapUp is the pause after a run.
type wrapUp struct {
	*run
	lived   *sdk.Run
	notes   []*sdk.Note
	missing []string
	// changes commit together with the run's result.
	changes []store.Changes
}

// wrapUp gives the run to every helper, even if ctx has ended, and stores the result.
func (r *run) wrapUp(ctx context.Context, end *ending) {
	r.record.End, r.record.Reason = store.Word(end.outcome), end.reason
	crew := r.crew
	for _, m := range crew.helpers() {
		r.catchUp(m)
	}
	w := &wrapUp{run: r, lived: r.lived.of(&r.record)}

	w.collectNotes(w.stage(ctx, crew.recorder)[0])
	w.stage(ctx, crew.keeper, crew.reflector)
	w.assess(w.stage(ctx, crew.scorer)[0])

	r.store.Finish(&r.record, w.notes, w.changes)
	r.last = new(r.record)
	r.best.consider(r.last, w.lived)
}

// closeCutRun gives its wrap-up to the run that a killed session left open.
func (s *session) closeCutRun(ctx context.Context, record *store.Run) (err error) {
	s.watcher.Say(fmt.Sprintf("Run %d was cut short; it gets its wrap-up now.", record.Number))
	r := &run{session: s, record: *record, calls: context.WithoutCancel(ctx)}
	if r.lived, err = readTranscript(s.store, record.Number); err != nil {
		return err
	}
	if record.Forget {
		s.forget()
	}
	r.record.Respawn = true
	r.wrapUp(ctx, &ending{sdk.Interrupted, "the session was killed"})
	if err := s.store.Flush(); err != nil || !record.Forget {
		return err
	}
	_, err = s.recall()
	return err
}

// stage lets helpers work side by side, and then takes in their edits in order.
// The result of one that was unavailable is nil.
func (w *wrapUp) stage(ctx context.Context, helpers ...*member) []*sdk.HelpResponse {
	results, errs := make([]*sdk.HelpResponse, len(helpers)), make([]error, len(helpers))
	var working sync.WaitGroup
	for i, m := range helpers {
		working.Go(func() { results[i], errs[i] = w.help(ctx, m) })
	}
	working.Wait()
	for i, m := range helpers {
		help := store.Help{Slot: m.Slot, Filler: m.filler(), Status: store.Done, Summary: clip(results[i].GetSummary(), 500)}
		if errs[i] != nil {
			help.Status, help.Reason = store.Unavailable, clip(errs[i].Error(), 1000)
		} else {
			w.changes = append(w.changes, w.admit(m, results[i].Edits))
		}
		w.record.Helpers = append(w.record.Helpers, help)
	}
	return results
}

// help gets one helper's result within its time allowance.
func (w *wrapUp) help(ctx context.Context, m *member) (result *sdk.HelpResponse, err error) {
	ctx, span := w.tracer.Helper(ctx, m.Slot, m.name())
	defer func() {
		if err == nil {
			span.End(store.Done, nil)
			return
		}
		// Whatever it changed in its own copy of the state is not kept.
		result, m.loaded = nil, false
		span.End(store.Unavailable, err)
	}()
	if m.shift.lapses == mostLapses {
		return nil, fmt.Errorf("it failed %d times during the run; the last: %w", mostLapses, errors.Unwrap(m.shift.lapse))
	}
	if m.Model != nil {
		if err := w.door.pace(ctx); err != nil {
			return nil, err
		}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), m.Time)
	defer cancel()
	tries := door.NewTries(w.crew.ledger.Retry)
	for {
		result, err = w.consult(ctx, m, tries)
		if !errors.Is(err, host.ErrDied) || !tries.Again(ctx, &door.Failure{Kind: door.Dropped, Err: err}) {
			return result, err
		}
	}
}

// consult calls a helper and, if it has a question, its model and then the helper again.
func (w *wrapUp) consult(ctx context.Context, m *member, tries *door.Tries) (*sdk.HelpResponse, error) {
	req := &sdk.HelpRequest{
		Slot: m.Slot, Run: w.lived, Notes: w.notes, Missing: w.missing,
		HasModel: m.Model != nil, Prompt: w.Playbook.Prompts[m.Slot],
	}
	if m == w.crew.reflector {
		req.Best = w.best.lived
	}
	if m.Model == nil {
		req.Prompt = ""
	}
	first, err := w.callHelper(ctx, m, req)
	if err != nil || first.Question == nil {
		return first, err
	}
	if err := checkQuestion(first.Question, req.HasModel); err != nil {
		return nil, err
	}
	req.Answer, err = w.door.ask(ctx, m, &w.record, first.Question)
	for err != nil && tries.Again(ctx, err) && w.door.pace(ctx) == nil {
		req.Answer, err = w.door.ask(ctx, m, &w.record, first.Question)
	}
	if err != nil {
		return nil, fmt.Errorf("its model: %w", err)
	}
	second, err := w.callHelper(ctx, m, req)
	if err != nil {
		return nil, err
	} else if second.Question != nil {
		return nil, errors.New("it asked a second question; a helper may ask one")
	}
	second.Edits, second.Notes = append(first.Edits, second.Edits...), append(first.Notes, second.Notes...)
	return second, nil
}

func (w *wrapUp) callHelper(ctx context.Context, m *member, req *sdk.HelpRequest) (resp *sdk.HelpResponse, err error) {
	err = m.call(ctx, w.known, m.Time, func(ctx context.Context) (err error) {
		req.News = m.takeNews()
		resp, err = pb.NewHelperServiceClient(m.plugin).Help(ctx, req)
		return err
	})
	return resp, errors.Unwrap(err)
}

// checkQuestion keeps a helper's call single and stateless.
func checkQuestion(q *sdk.Question, hasModel bool) error {
	switch {
	case !hasModel:
		return errNoModel
	case len(q.Tools) > 0 || len(q.Messages) != 1 || q.Messages[0].Role != sdk.RoleUser:
		return errors.New("its question must be one message from the user, with no tools")
	}
	return nil
}

// collectNotes gathers the recorder's notes, and tells the other helpers if any are missing.
func (w *wrapUp) collectNotes(result *sdk.HelpResponse) {
	notes := slices.Concat(w.crew.recorder.shift.notes, result.GetNotes())
	// A recorder that was restarted may say a thing twice.
	slices.SortStableFunc(notes, func(a, b *sdk.Note) int { return cmp.Compare(a.Turn, b.Turn) })
	notes = slices.CompactFunc(notes, func(a, b *sdk.Note) bool { return a.Turn == b.Turn && proto.Equal(a, b) })
	w.notes = notes[:min(len(notes), 2*mostNotes)]
	switch reason := w.record.Helpers[0].Reason; {
	case result == nil && len(notes) > 0:
		w.missing = []string{"some of the recorder's notes: it was unavailable at the wrap-up (" + reason + ")"}
	case result == nil:
		w.missing = []string{"the recorder's notes: it was unavailable (" + reason + ")"}
	case len(notes) == 0:
		w.missing = []string{"the recorder's notes: it produced none"}
	}
}

func (w *wrapUp) assess(result *sdk.HelpResponse) {
	if a := result.GetAssessment(); a != nil {
		w.record.Assessment = &store.Assessment{
			Text: clip(a.Text, 1000), Reach: a.Reach, BeyondPrevious: a.BeyondPrevious, BeyondRecord: a.BeyondRecord,
			Places: a.Places, NewPlaces: a.NewPlaces, DiedHereBefore: a.DiedHereBefore,
		}
	}
}
