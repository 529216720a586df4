package explorer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/explorer/internal/goals"
	"github.com/cairn/cairn/explorer/internal/ledger"
	"github.com/cairn/cairn/explorer/internal/plan"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// iterate is one iteration: it attempts the tasks that are ready, side by side. When none is left,
// it tries the completion gate.
func (s *session) iterate(ctx context.Context) *stop {
	b := s.board
	if stop := s.obey(ctx, s.store.Orders()); stop != nil {
		return stop
	}
	if stop := s.breaker(ctx); stop != nil {
		return s.lastChance(ctx, stop)
	}
	began := time.Now()
	planned := s.askPlanner(ctx)
	ready := b.Ready(s.lanesFree())
	switch {
	case len(ready) == 0 && !planned:
		return nil
	case len(ready) == 0:
		return s.completionGate(ctx)
	}
	if b.Mode == plan.Hitl && b.Iteration > 0 && b.Iteration%b.Limits.Interval == 0 && s.reviewed < b.Iteration {
		return s.checkpoint(ctx)
	}
	b.Iteration, b.Unmet = b.Iteration+1, nil
	s.sideBySide(len(ready), func(i int) { s.runOnce(ctx, s.crew.lanes[i], ready[i]) })
	if b.Worked < b.Limits.AtLeastSeconds && s.Goals.Max == 0 && b.Limits.Iterations > 0 {
		// An iteration that the time to be worked calls for doesn't count against the default limit.
		b.Limits.Iterations++
	}
	b.Worked += time.Since(began).Seconds()
	s.saveBoard()
	return nil
}

// lastChance tries the completion gate if a count of iterations, runs or turns ran out just as
// the work did.
func (s *session) lastChance(ctx context.Context, stop *stop) *stop {
	if stop.count && len(s.board.Ready(1)) == 0 {
		if verdict := s.completionGate(ctx); verdict != nil && verdict.reason == plan.Met {
			return verdict
		}
	}
	return stop
}

func (s *session) lanesFree() int {
	if most := s.Limits.Runs; most > 0 {
		return min(len(s.crew.lanes), int(most-s.record.Runs))
	}
	return len(s.crew.lanes)
}

// askPlanner has what remains split into chunks, if that is the planner's to do. It reports whether
// the plan is now sound.
func (s *session) askPlanner(ctx context.Context) bool {
	b := s.board
	if !b.Planned && len(b.Unmet) == 0 {
		return true
	}
	result, help := s.review(ctx, s.crew.planner, b.Review(nil))
	if result != nil {
		if err := b.Plan(result.Goals); err != nil {
			help.Status, help.Reason = store.Unavailable, "its plan can't be used: "+err.Error()
		}
	}
	b.Planner = &help
	s.streaks.countHelp(help)
	s.saveBoard()
	if help.Status != store.Done {
		s.watcher.Say("The planner was unavailable: " + help.Reason)
	}
	return help.Status == store.Done
}

// completionGate ends the session, unless it finds more for the planner to plan.
func (s *session) completionGate(ctx context.Context) *stop {
	b := s.board
	again := len(b.Unmet) > 0
	if b.Unmet = b.Outstanding(); len(b.Unmet) > 0 || again && b.Whole == nil {
		return &stop{reason: plan.Unmet, detail: "goals are unmet"}
	}
	if b.Whole != nil {
		b.Unmet = s.weighWhole(ctx)
	}
	switch {
	case len(b.Unmet) == 0:
		return &stop{reason: plan.Met, detail: "every goal is met"}
	case again || b.Judge != nil && b.Judge.Status != store.Done || !b.Planned && b.Worked >= b.Limits.AtLeastSeconds:
		return &stop{reason: plan.Unmet, detail: "the completion gate is not passed"}
	}
	return nil
}

// weighWhole gathers evidence on all that has landed, asks the judge last, and lists what is unmet.
func (s *session) weighWhole(ctx context.Context) []string {
	b, whole := s.board, s.board.Whole.Goal.Goal
	b.Judge = nil
	if least := b.Limits.AtLeastSeconds; b.Worked < least {
		return []string{fmt.Sprintf("there is time for more: %d tasks have taken %.0f seconds, of at least %.0f to be worked", len(b.Tasks), b.Worked, least)}
	}
	ctx, span := s.tracer.Run(ctx, 0)
	defer span.End("checked", nil)
	var evidence goals.Evidence
	if err := s.check(ctx, s.crew.lanes[0], &pb.CheckRequest{Goal: whole, Landed: true}, &evidence); err != nil {
		evidence.Unfinished = err.Error()
	}
	if evidence.BeforeReview(whole).Passed() {
		result, help := s.review(ctx, s.crew.judge, b.Review(evidence.Checked))
		b.Judge, evidence.Verdict, evidence.NoVerdict = &help, result.GetVerdict(), help.Reason
	}
	c := evidence.Conclude(whole, b.Limits.PassMark)
	if b.Whole.Criteria, b.Whole.Reason = c.Checklist, c.Reason(); c.Passed() {
		b.Whole.Status = goals.Passed
	}
	return c.Unmet()
}

// review asks a helper between runs. Its model call is kept with the nearest run.
func (s *session) review(ctx context.Context, m *member, review *sdk.Review) (*sdk.HelpResponse, store.Help) {
	return s.help(ctx, m, &sdk.HelpRequest{Review: review}, &store.Run{Number: max(s.known.runs(), 1)})
}

// openBoard reads the session's goals, and takes on the slots and lanes that they need.
// With none, the session only explores.
func (s *session) openBoard(ctx context.Context) error {
	if err := s.readGoals(ctx); err != nil {
		return err
	}
	b, asked := s.board, s.Goals
	if b.Whole == nil && len(b.Tasks) == 0 {
		if s.board = nil; s.Build {
			return errors.New("there is nothing to build: give a TASK or --spec")
		}
		return nil
	}
	if b.Whole != nil && s.Forget {
		return errors.New("--forget is for exploring, and this session has work to land")
	}
	b.Session, b.Started, b.Mode, b.Status, b.Iteration = s.record.Number, s.record.Began, asked.Mode, plan.Working, 0
	b.Limits, b.Planner, b.Judge = s.BoardLimits(len(b.Tasks), max(int64(s.crew.ground.Lanes), 1)), nil, nil
	if b.Whole != nil {
		next, err := s.bind(needs{width: int(b.Limits.Parallel), reviews: true})
		if err == nil {
			err = s.handOver(ctx, next)
		}
		if err != nil {
			return err
		}
		b.Concerns = append(b.Concerns, s.crew.concerns()...)
	}
	s.saveBoard()
	return nil
}

// readGoals brings the board in line with the playbook's goals and the domain's.
func (s *session) readGoals(ctx context.Context) error {
	d, resp := s.crew.lanes[0].domain, &pb.GoalsResponse{}
	if d.about.Settles {
		err := d.call(ctx, s.known, d.Time, func(ctx context.Context) (err error) {
			resp, err = pb.NewDomainServiceClient(d.plugin).Goals(ctx, &pb.GoalsRequest{})
			return err
		})
		if err != nil {
			return err
		} else if bad := resp.BadSetting; bad != nil {
			return at(s.Playbook.Where(bad.Key), errors.New(bad.Problem))
		}
	}
	if err := s.board.Read(resp.Whole, slices.Concat(resp.Parts, s.Playbook.Goals), resp.Whole != nil && len(resp.Parts) == 0); err != nil {
		return err
	}
	s.board.Concerns, s.board.Facts = resp.Concerns, resp.Facts
	return nil
}

// concerns warns of an evaluator that would mark its own work.
func (c *crew) concerns() []string {
	player, evaluator := c.lanes[0].player.Model, c.evaluator.Model
	if player != nil && evaluator != nil && strings.EqualFold(player.Name, evaluator.Name) {
		return []string{fmt.Sprintf("The %s and the %s are the same model, %s: it will mark its own work.", ledger.Player, ledger.Evaluator, player.Name)}
	}
	return nil
}

func (s *session) saveBoard() {
	s.board.CallsThisHour, s.board.FailuresInARow = s.callsThisHour(), s.streaks.failures
	s.store.SetGoals(s.board)
}

func (s *session) closeBoard(end *stop) *stop {
	b := s.board
	if b.Whole == nil && len(b.Outstanding()) == 0 && !end.fault {
		end = &stop{reason: plan.Met, detail: "every goal is met"}
	}
	if end.reason != plan.Met && len(b.Unmet) == 0 {
		b.Unmet = b.Outstanding()
	}
	b.Status = end.reason
	s.saveBoard()
	return end
}
