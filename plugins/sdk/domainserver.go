package sdk

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// mostOwnTurns stops a domain whose own actions never end.
const mostOwnTurns = 16

// domainServer turns the wire's numbered lists of steps into single calls of a [Domain].
type domainServer struct {
	pb.UnimplementedDomainServiceServer
	server *server
	domain Domain

	running bool
	latest  *Observation
	// offers, if set, gives those of the latest observation.
	offers func() []*Offer
	// next is the lowest turn number not yet used.
	next uint32
	// repeat is the response to the request numbered repeatOf.
	repeat   *pb.ActResponse
	repeatOf uint32
}

func (d *domainServer) Start(ctx context.Context, req *StartRequest) (*pb.StartResponse, error) {
	d.running, d.repeat, d.latest, d.next = false, nil, nil, 0
	reply, err := d.domain.Start(ctx, req)
	played, err := d.group(ctx, nil, nil, reply, err, req.MostTurns)
	if err != nil {
		return nil, err
	}
	d.addOffers()
	return &pb.StartResponse{
		Played: played, CarriedOn: reply.CarriedOn, Edits: d.server.unsent(),
		Facts: valid(reply.Facts), Workspace: reply.Workspace,
	}, nil
}

func (d *domainServer) Act(ctx context.Context, req *pb.ActRequest) (*pb.ActResponse, error) {
	switch {
	case d.repeat != nil && req.Turn == d.repeatOf:
		return d.repeat, nil
	case !d.running:
		return nil, status.Error(codes.FailedPrecondition, "no run is going on: call Start first")
	case req.Turn < d.next:
		return nil, status.Errorf(codes.InvalidArgument, "turn %d is past: the next is %d", req.Turn, d.next)
	case len(req.Steps) == 0:
		return nil, status.Error(codes.InvalidArgument, "the request has no steps")
	}
	d.next = req.Turn
	last := req.Turn + max(req.MostTurns, 1) - 1
	var played []*pb.Played
	for _, step := range req.Steps {
		reply, err := d.act(ctx, step)
		if played, err = d.group(ctx, played, step.Action, reply, err, last); err != nil {
			return nil, err
		}
		if !d.running || d.next > last || Surprised(step, d.latest) || ctx.Err() != nil {
			break
		}
	}
	d.addOffers()
	d.repeat, d.repeatOf = &pb.ActResponse{Played: played, Edits: d.server.unsent()}, req.Turn
	return d.repeat, nil //nolint:nilerr // The steps taken before the deadline stand.
}

// addOffers works out the latest observation's offers, if the domain has put that off.
func (d *domainServer) addOffers() {
	if d.offers != nil {
		d.latest.Offers, d.offers = d.offers(), nil
	}
}

func (d *domainServer) Finish(ctx context.Context, req *pb.FinishRequest) (*pb.FinishResponse, error) {
	d.running = false
	if f, ok := d.domain.(Finisher); ok {
		if err := f.Finish(ctx, req.Outcome); err != nil {
			return nil, err
		}
	}
	return &pb.FinishResponse{Edits: d.server.unsent()}, nil
}

// act refuses an action that the domain doesn't list, and otherwise passes it on.
func (d *domainServer) act(ctx context.Context, step *Step) (*Reply, error) {
	ground, a := d.server.ground, step.Action
	listed := func(spec *ActionSpec) bool { return spec.Name == a.GetName() }
	if a != nil && (ground.GetFreeText() || len(ground.GetActions()) == 0 || slices.ContainsFunc(ground.Actions, listed)) {
		if sparer, ok := d.domain.(Sparer); ok && step.Sparing {
			return sparer.ActSparingly(ctx, a)
		}
		return d.domain.Act(ctx, a)
	}
	names := make([]string, len(ground.GetActions()))
	for i, spec := range ground.GetActions() {
		names[i] = spec.Name
	}
	return Refuse(fmt.Sprintf("There is no action %q. The actions are: %s.", a.GetName(), strings.Join(names, ", "))), nil
}

// keepCues gives a refusal the cues of the observation before it.
func keepCues(o, before *Observation) {
	o.Scene, o.Carried, o.Score, o.Links, o.Offers = before.Scene, before.Carried, before.Score, before.Links, before.Offers
	o.Insists, o.CarriedUnsure, o.ScoreUnsure = before.Insists, before.CarriedUnsure, before.ScoreUnsure
	if before.Field != nil {
		o.Field = &Field{}
	}
	if b := before.Board; b != nil {
		o.Board = &Board{Grids: b.Grids[max(len(b.Grids)-1, 0):], Figures: b.Figures, Counters: b.Counters, Player: b.Player, Fresh: b.Fresh, Lost: b.Lost}
	}
}

// group appends a reply to played as the next turn, and then the domain's own turns up to the
// number last. A nil action is the run's opening.
func (d *domainServer) group(ctx context.Context, played []*pb.Played, a *Action, reply *Reply, err error, last uint32) ([]*pb.Played, error) {
	turn := &Turn{Action: a}
	if d.latest != nil {
		turn.Actor = ByPlayer
	}
	for own := 0; ; own++ {
		if err == nil && (reply == nil || reply.Observation == nil) {
			err = errors.New("the domain replied with no observation")
		}
		if err != nil {
			d.running = false
			return nil, err
		}
		if reply.refused && d.latest != nil {
			keepCues(reply.Observation, d.latest)
		} else {
			d.offers = reply.Offers
		}
		turn.Number, turn.Observation = d.next, d.see(turn, reply.Observation)
		played = append(played, &pb.Played{Turn: turn, Unseen: reply.Unseen})
		d.next++
		if reply.Then == nil || !d.running || d.next > last || own == mostOwnTurns {
			return played, nil
		}
		turn = &Turn{Actor: ByDomain, Action: reply.Then}
		reply, err = d.domain.Act(ctx, reply.Then)
	}
}

// see makes o the latest observation: it alone keeps its offers.
func (d *domainServer) see(turn *Turn, o *Observation) *Observation {
	if before := d.latest; before != nil {
		if o.Way == nil && turn.Actor == ByPlayer {
			o.Way = offeredWay(before.Offers, turn.Action)
		}
		if before != o {
			before.Offers = nil
		}
	}
	o.Text, o.Reason = valid(o.Text), valid(o.Reason)
	if s := o.Scene; s != nil && (!utf8.ValidString(s.Title) || !utf8.ValidString(s.Description)) {
		o.Scene = &Scene{Title: valid(s.Title), Description: valid(s.Description), Dark: s.Dark}
	}
	d.latest, d.running = o, o.Outcome == GoesOn
	return o
}

func offeredWay(offers []*Offer, a *Action) *Way {
	for _, offer := range offers {
		if offer.Way != nil && offer.Action.GetName() == a.GetName() && offer.Action.GetArguments() == a.GetArguments() {
			return offer.Way
		}
	}
	return nil
}

// valid mends text that is not UTF-8, which would fail the whole call.
func valid(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }
