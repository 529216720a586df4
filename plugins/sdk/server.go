package sdk

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"google.golang.org/grpc"

	"github.com/cairn/cairn/internal/wire"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// server answers the calls that every kind of plugin gets.
type server struct {
	pb.UnimplementedPluginServiceServer
	impl    any
	kind    pb.Kind
	ground  *Ground
	state   *State
	calling sync.Mutex
	closing sync.Once
	// calls is nil where there is no process, and so no stream.
	calls *wire.Server
}

func newServer(impl any) (*server, error) {
	s := &server{impl: impl, state: NewState()}
	switch impl.(type) {
	case Domain:
		s.kind = pb.Kind_KIND_DOMAIN
	case Player:
		s.kind = pb.Kind_KIND_PLAYER
	case Helper:
		s.kind = pb.Kind_KIND_HELPER
	default:
		return nil, fmt.Errorf("sdk.Serve: %T is no Domain, Player or Helper; check its methods' signatures, and pass a pointer if they take one", impl)
	}
	return s, nil
}

// oneAtATime keeps a call from overlapping one that the root has stopped waiting for.
func (s *server) oneAtATime(ctx context.Context, req any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
	if strings.HasPrefix(info.FullMethod, "/cairn.") {
		s.calling.Lock()
		defer s.calling.Unlock()
	}
	return handle(ctx, req)
}

func (s *server) close() {
	s.closing.Do(func() {
		if c, ok := s.impl.(io.Closer); ok {
			if err := c.Close(); err != nil {
				fmt.Fprintln(os.Stderr, "closing:", err)
			}
		}
	})
}

func (s *server) Describe(ctx context.Context, req *pb.DescribeRequest) (*pb.DescribeResponse, error) {
	resp := &pb.DescribeResponse{Kind: s.kind, Streams: s.calls != nil}
	resp.RecallsOffers = s.calls != nil && s.calls.Share && s.kind == pb.Kind_KIND_PLAYER
	_, resp.Loads = s.impl.(Loader)
	_, resp.Observes = s.impl.(Observer)
	_, resp.Finishes = s.impl.(Finisher)
	_, resp.Watches = s.impl.(Watcher)
	_, resp.Settles = s.impl.(Settler)
	var err error
	if c, ok := s.impl.(Configurer); ok {
		err = c.Configure(Setup{Settings: req.Settings, Name: req.Name, Folder: req.Folder})
	}
	if domain, ok := s.impl.(Domain); ok && err == nil {
		s.ground, err = domain.Describe(ctx, req.Settings)
	}
	if m, ok := s.impl.(Meter); ok && err == nil {
		resp.Metering = m.Metering()
	}
	if u, ok := s.impl.(ToolUser); ok && err == nil {
		resp.UsesToolbox = u.UsesToolbox()
	}
	if p, ok := s.impl.(Skimmer); ok && err == nil {
		resp.SkipsBriefingText = p.SkipsBriefingText()
	}
	if c, ok := s.impl.(Consultant); ok && err == nil {
		resp.Consultancy = c.Consultancy()
	}
	if d, ok := s.impl.(Diagnoser); ok && req.Diagnose {
		resp.Needs = d.Diagnose(ctx)
		for _, need := range resp.Needs {
			need.Problem = valid(need.Problem)
		}
	}
	resp.Ground = s.ground
	resp.BadSetting, err = badSetting(err)
	return resp, err
}

// badSetting parts the user's mistakes from faults.
func badSetting(err error) (*pb.BadSetting, error) {
	if bad, ok := errors.AsType[*SettingError](err); ok {
		return &pb.BadSetting{Key: bad.Key, Problem: valid(bad.Problem)}, nil
	}
	return nil, err
}

func (s *server) Call(stream pb.PluginService_CallServer) error { return s.calls.Serve(stream) }

func (s *server) Load(_ context.Context, req *pb.LoadRequest) (*pb.LoadResponse, error) {
	if req.First {
		s.state = NewState()
	}
	s.state.Apply(req.Edits...)
	if loader, ok := s.impl.(Loader); ok && req.Last {
		loader.Load(s.state)
		s.state.Memory.release(maps.Keys(s.state.Memory.values))
	}
	return &pb.LoadResponse{}, nil
}

// withUnsent joins the changes made through the state with those that a response lists itself.
func (s *server) withUnsent(listed []*Edit) []*Edit {
	s.state.Apply(listed...)
	return append(s.unsent(), listed...)
}

// unsent hands over the changes made through the state, for the root to keep.
func (s *server) unsent() []*Edit {
	keys := slices.Collect(maps.Keys(s.state.Memory.changed))
	edits := s.state.Unsent()
	s.state.Memory.release(slices.Values(keys))
	return edits
}

var errNoResponse = errors.New("the plugin returned neither a response nor an error")

type playerServer struct {
	pb.UnimplementedPlayerServiceServer
	server *server
	player Player
}

func (p *playerServer) Choose(ctx context.Context, req *ChooseRequest) (*ChooseResponse, error) {
	p.server.state.Apply(req.News...)
	resp, err := p.player.Choose(ctx, req)
	if err != nil || resp == nil {
		return nil, orNoResponse(err)
	}
	resp.Edits = p.server.withUnsent(resp.Edits)
	return resp, nil
}

func (p *playerServer) Consult(ctx context.Context, req *ConsultRequest) (*ConsultResponse, error) {
	consultant, ok := p.player.(Consultant)
	if !ok {
		return p.UnimplementedPlayerServiceServer.Consult(ctx, req)
	}
	resp, err := consultant.Consult(ctx, req)
	if err != nil || resp == nil {
		return nil, orNoResponse(err)
	}
	resp.Answer, resp.Failure = valid(resp.Answer), valid(resp.Failure)
	return resp, nil
}

type helperServer struct {
	pb.UnimplementedHelperServiceServer
	server *server
	helper Helper
}

func (h *helperServer) Help(ctx context.Context, req *HelpRequest) (*HelpResponse, error) {
	h.server.state.Apply(req.News...)
	resp, err := h.helper.Help(ctx, req)
	if err != nil || resp == nil {
		return nil, orNoResponse(err)
	}
	resp.Edits = h.server.withUnsent(resp.Edits)
	return resp, nil
}

func (h *helperServer) Observe(ctx context.Context, req *ObserveRequest) (*ObserveResponse, error) {
	observer, ok := h.helper.(Observer)
	if !ok {
		return h.UnimplementedHelperServiceServer.Observe(ctx, req)
	}
	h.server.state.Apply(req.News...)
	resp, err := observer.Observe(ctx, req)
	if err != nil || resp == nil {
		return nil, orNoResponse(err)
	}
	resp.Edits = h.server.withUnsent(resp.Edits)
	return resp, nil
}

func orNoResponse(err error) error {
	if err == nil {
		return errNoResponse
	}
	return err
}
