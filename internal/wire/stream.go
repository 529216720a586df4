package wire

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// Client makes calls over a stream, one at a time.
type Client struct {
	Conn  grpc.ClientConnInterface
	Codec *Codec
	// RecallsOffers says that the other end takes offers by number. None may then change once it is sent.
	RecallsOffers bool

	// stream is nil before the first call, and after one that failed. The offers are those of the stream.
	stream   pb.PluginService_CallClient
	cancel   context.CancelFunc
	sent     sentOffers
	received receivedOffers
	buffer   []byte
}

// Call fills in the response to a request. Its errors are the codec's, or gRPC's as from a unary call.
func (c *Client) Call(ctx context.Context, method string, req, resp proto.Message) (err error) {
	if err := ctx.Err(); err != nil {
		return status.FromContextError(err).Err()
	}
	call, err := c.request(ctx, method, req)
	if err != nil {
		return err
	}
	var life context.Context
	if c.stream == nil {
		life, c.cancel = context.WithCancel(context.Background())
	}
	stop := context.AfterFunc(ctx, c.cancel)
	defer func() {
		// After a failure, the two ends may differ on which offers have been sent.
		if !stop() || err != nil {
			c.cancel()
			c.stream, c.sent, c.received = nil, sentOffers{}, nil
		}
	}()
	if c.stream == nil {
		c.stream, err = pb.NewPluginServiceClient(c.Conn).Call(life)
		if err != nil {
			return err
		}
	}
	return c.exchange(call, resp)
}

func (c *Client) request(ctx context.Context, method string, req proto.Message) (call *pb.CallRequest, err error) {
	call = &pb.CallRequest{Method: method}
	deadline, ok := ctx.Deadline()
	if ok {
		call.TimeoutMs = uint64(max(time.Until(deadline).Milliseconds(), 0) + 1)
	}
	if c.RecallsOffers {
		c.buffer, call.Offers, err = c.sent.append(c.Codec, c.buffer[:0], req)
	} else {
		c.buffer, err = c.Codec.Append(c.buffer[:0], req)
	}
	call.Request = c.buffer
	return call, err
}

func (c *Client) exchange(call *pb.CallRequest, resp proto.Message) error {
	// When the other side has ended the stream, it is Recv that says why.
	if err := c.stream.Send(call); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	reply, err := c.stream.Recv()
	switch {
	case err != nil:
		return status.Convert(err).Err()
	case reply.Code != 0:
		return status.Error(codes.Code(reply.Code), reply.Error)
	}
	return c.received.decode(c.Codec, reply.Response, reply.Offers, resp)
}

// Server answers the calls of streams. It is a [grpc.ServiceRegistrar].
type Server struct {
	// Share is as in a [Codec].
	Share bool
	// Interceptor, if set, surrounds every call.
	Interceptor grpc.UnaryServerInterceptor

	methods map[string]method
}

type method struct {
	server  any
	handler grpc.MethodHandler
}

// RegisterService makes a service's unary methods callable.
func (s *Server) RegisterService(service *grpc.ServiceDesc, server any) {
	if s.methods == nil {
		s.methods = map[string]method{}
	}
	for _, m := range service.Methods {
		s.methods["/"+service.ServiceName+"/"+m.MethodName] = method{server, m.Handler}
	}
}

// Serve answers a stream's calls until it ends.
func (s *Server) Serve(stream pb.PluginService_CallServer) error {
	end := &servingEnd{server: s, codec: Codec{Share: s.Share}}
	for {
		call, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		reply, err := end.answer(stream.Context(), call)
		if err != nil {
			failure := status.Convert(err)
			reply = &pb.CallResponse{Code: uint32(failure.Code()), Error: strings.ToValidUTF8(failure.Message(), "\uFFFD")}
		}
		if err := stream.Send(reply); err != nil {
			return err
		}
	}
}

// Answer makes one call with no stream, and gives its encoded response.
func (s *Server) Answer(ctx context.Context, call *pb.CallRequest) ([]byte, error) {
	reply, err := (&servingEnd{server: s}).answer(ctx, call)
	return reply.GetResponse(), err
}

// servingEnd is what a server keeps for one stream.
type servingEnd struct {
	server   *Server
	codec    Codec
	sent     sentOffers
	received receivedOffers
	buffer   []byte
}

func (e *servingEnd) answer(ctx context.Context, call *pb.CallRequest) (*pb.CallResponse, error) {
	m, ok := e.server.methods[call.Method]
	if !ok {
		return nil, status.Errorf(codes.Unimplemented, "unknown method %s", call.Method)
	}
	var cancel context.CancelFunc
	if call.TimeoutMs > 0 {
		ctx, cancel = context.WithTimeout(ctx, time.Duration(call.TimeoutMs)*time.Millisecond)
	} else {
		ctx, cancel = context.WithCancel(ctx)
	}
	defer cancel()
	decode := func(into any) error {
		return e.received.decode(&e.codec, call.Request, call.Offers, into.(proto.Message))
	}
	resp, err := m.handler(m.server, ctx, decode, e.server.Interceptor)
	if _, coded := status.FromError(err); !coded {
		return nil, status.FromContextError(err).Err()
	} else if err != nil {
		return nil, err
	}
	return e.reply(resp.(proto.Message))
}

func (e *servingEnd) reply(resp proto.Message) (reply *pb.CallResponse, err error) {
	reply = &pb.CallResponse{}
	if e.codec.Share {
		e.buffer, reply.Offers, err = e.sent.append(&e.codec, e.buffer[:0], resp)
	} else {
		e.buffer, err = e.codec.Append(e.buffer[:0], resp)
	}
	reply.Response = e.buffer
	return reply, err
}
