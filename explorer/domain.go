package explorer

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/cairn/cairn/explorer/internal/briefing"
	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// start asks the domain for the spawn point, or to carry on.
func (r *run) start() error {
	d, began := r.lane.domain, time.Now()
	req := &sdk.StartRequest{Run: r.record.Number, Seed: r.record.Seed, CarryOn: r.carryOn || r.crew.ground.Live, MostTurns: r.turnsLeft()}
	if r.attempt != nil {
		req.Attempt = r.attempt.Attempt
	}
	var resp *pb.StartResponse
	err := d.call(r.calls, r.known, d.Time, func(ctx context.Context) (err error) {
		if d.about.Ground.GetWorld() != r.crew.ground.World {
			return errors.New("its world is no longer the one that the session began in")
		}
		if resp, err = pb.NewDomainServiceClient(d.plugin).Start(ctx, req); err != nil {
			return err
		}
		return checkPlayed(resp.Played, 0, req.MostTurns)
	})
	if err != nil {
		return err
	}
	r.record.CarriedOn, r.workspace, r.lasting = resp.CarriedOn, resp.Workspace, briefing.Lasting(resp.Facts, req.Attempt)
	r.keep(d, resp.Edits)
	return r.live(resp.Played, began)
}

// act sends steps to the domain, and says how many of them it took.
func (r *run) act(steps []*sdk.Step) (taken int, err error) {
	d, began := r.lane.domain, time.Now()
	req := &pb.ActRequest{Turn: r.latest.Number + 1, Steps: steps, MostTurns: r.turnsLeft()}
	var resp *pb.ActResponse
	err = d.callRunning(r.calls, d.Time, func(ctx context.Context) (err error) {
		if resp, err = pb.NewDomainServiceClient(d.plugin).Act(ctx, req); err != nil {
			return err
		}
		return checkPlayed(resp.Played, req.Turn, req.Turn-1+req.MostTurns)
	})
	if err != nil {
		return 0, err
	}
	for _, p := range resp.Played {
		if p.Turn.Actor == sdk.ByPlayer {
			taken++
		}
	}
	r.keep(d, resp.Edits)
	return taken, r.live(resp.Played, began)
}

// finish has the domain let go of all inputs.
func (r *run) finish(end *ending) {
	d := r.lane.domain
	if d.plugin == nil || !d.about.Finishes {
		return
	}
	var resp *pb.FinishResponse
	err := d.callRunning(r.calls, d.Time, func(ctx context.Context) (err error) {
		resp, err = pb.NewDomainServiceClient(d.plugin).Finish(ctx, &pb.FinishRequest{Outcome: end.outcome})
		return err
	})
	if err != nil {
		r.incident(err)
		return
	}
	r.keep(d, resp.Edits)
}

// checkPlayed holds a domain's reply to the contract. Its turns are numbered from first, to last
// at most.
func checkPlayed(played []*pb.Played, first, last uint32) error {
	if len(played) == 0 {
		return errors.New("it replied with no turn")
	}
	for i, p := range played {
		t, n := p.GetTurn(), first+uint32(i)
		switch outcome := t.GetObservation().GetOutcome(); {
		case t.GetObservation() == nil:
			return fmt.Errorf("turn %d has no observation", n)
		case t.Number != n || n > last:
			return fmt.Errorf("it replied with turn %d, where turn %d was due and %d the last allowed", t.Number, n, last)
		case n > 0 && t.Actor != sdk.ByPlayer && t.Actor != sdk.ByDomain:
			return fmt.Errorf("turn %d is neither the player's nor the domain's", n)
		case outcome != sdk.GoesOn && !pluginMayEnd(outcome):
			return fmt.Errorf("it ended the run as %s, which only the root may do", outcome)
		case outcome != sdk.GoesOn && i < len(played)-1:
			return fmt.Errorf("it went on after ending the run at turn %d", n)
		}
	}
	return nil
}

func pluginMayEnd(o sdk.Outcome) bool {
	return o == sdk.Died || o == sdk.Stuck || o == sdk.Lost || o == sdk.Done
}
