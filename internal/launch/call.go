package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/mem"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/internal/wire"
	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// longestError bounds what a plugin says of a failed call.
const longestError = 8 << 10

// A call may be allowed hours. So once it has taken pulseEvery, and as often after that, the plugin
// is asked for a sign of life, which even a busy one gives within pulsePatience.
var (
	pulseEvery    = 10 * time.Second
	pulsePatience = time.Minute
)

// Once a session's time is over, a plugin is asked sooner, and waited for less.
const (
	hurriedEvery    = time.Second
	hurriedPatience = 5 * time.Second
)

var errFrozen = errors.New("it is frozen: its process gives no sign of life")

// Invoke makes one call, once any that is under way has ended.
func (p *Plugin) Invoke(ctx context.Context, method string, req, resp any, _ ...grpc.CallOption) error {
	began := time.Now()
	select {
	case p.busy <- struct{}{}:
		defer func() { <-p.busy }()
	case <-ctx.Done():
		return p.explain(status.FromContextError(ctx.Err()), time.Since(began))
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer time.AfterFunc(pulseEvery, func() {
		if p.freezes(ctx, pulseEvery, pulsePatience) {
			cancel(errFrozen)
		}
	}).Stop()
	err := p.exchange(ctx, method, req.(proto.Message), resp.(proto.Message))
	failure, fromPlugin := status.FromError(err)
	switch {
	case err == nil:
		p.heed(resp)
	case errors.Is(context.Cause(ctx), errFrozen):
		return errFrozen
	case fromPlugin:
		return p.explain(failure, time.Since(began))
	case errors.Is(err, wire.ErrUnwritable):
		return fmt.Errorf("its request %w", err)
	case errors.Is(err, proto.Error) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, wire.ErrNumbering):
		return fmt.Errorf("its reply can't be read: %w", err)
	}
	return err
}

// heed has later calls go over a stream, if a response offers one.
func (p *Plugin) heed(resp any) {
	about, ok := resp.(*pb.DescribeResponse)
	if ok && about.Streams {
		p.stream = &wire.Client{Conn: p.conn, Codec: &p.codec, RecallsOffers: about.RecallsOffers}
	}
}

func (p *Plugin) exchange(ctx context.Context, method string, req, resp proto.Message) error {
	// The stream carries only the contract's own calls, and not go-plugin's.
	if p.stream != nil && strings.HasPrefix(method, "/cairn.") {
		return p.stream.Call(ctx, method, req, resp)
	}
	request, err := p.codec.Append(nil, req)
	if err != nil {
		return err
	}
	var reply []byte
	if err := p.conn.Invoke(ctx, method, request, &reply, grpc.ForceCodecV2(encoded{})); err != nil {
		return err
	}
	return p.codec.Decode(reply, resp)
}

// KillIfFrozen returns once the process has ended, and kills it if it gives no sign of life for a few seconds.
func (p *Plugin) KillIfFrozen() {
	if p.freezes(context.Background(), hurriedEvery, hurriedPatience) {
		p.frozen.Store(true)
		_ = p.process.Kill(context.Background())
	}
}

// freezes reports whether the plugin freezes before it or ctx ends. Any answer will do, even a refusal.
func (p *Plugin) freezes(ctx context.Context, every, patience time.Duration) bool {
	for {
		asking, cancel := context.WithTimeoutCause(ctx, patience, errFrozen)
		_, _ = grpc_health_v1.NewHealthClient(p.conn).Check(asking, &grpc_health_v1.HealthCheckRequest{})
		frozen := errors.Is(context.Cause(asking), errFrozen)
		cancel()
		if frozen {
			return true
		}
		select {
		case <-time.After(every):
		case <-p.process.exited:
			return false
		case <-ctx.Done():
			return false
		}
	}
}

func (p *Plugin) explain(s *status.Status, took time.Duration) error {
	text := s.Message()
	switch s.Code() {
	case codes.DeadlineExceeded, codes.Canceled:
		return fmt.Errorf("no answer in %s", took.Round(100*time.Millisecond))
	case codes.ResourceExhausted:
		return fmt.Errorf("a message was over the limit of %d MB", sdk.MaxMessage>>20)
	case codes.Unavailable, codes.Internal:
		if _, ended := p.process.ended(time.Second); ended {
			return p.Died()
		}
	}
	if p.secrets != nil {
		text = p.secrets.Replace(text)
	}
	return errors.New(strings.ToValidUTF8(text[:min(len(text), longestError)], ""))
}

// encoded is gRPC's codec for messages that are bytes already.
type encoded struct{}

func (encoded) Name() string { return "proto" }

func (encoded) Marshal(v any) (mem.BufferSlice, error) {
	return mem.BufferSlice{mem.SliceBuffer(v.([]byte))}, nil
}

func (encoded) Unmarshal(data mem.BufferSlice, v any) error {
	*v.(*[]byte) = data.Materialize()
	return nil
}

// NewStream completes [grpc.ClientConnInterface].
func (p *Plugin) NewStream(ctx context.Context, desc *grpc.StreamDesc, method string, opts ...grpc.CallOption) (grpc.ClientStream, error) {
	return p.conn.NewStream(ctx, desc, method, opts...)
}
