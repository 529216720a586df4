package sdk

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"sync"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/cairn/cairn/internal/handshake"
	"github.com/cairn/cairn/internal/tether"
	"github.com/cairn/cairn/internal/wire"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// MaxMessage is the size of the largest request or response, in bytes.
const MaxMessage = 64 << 20

// grace is how long a plugin may clean up after the root has gone.
const grace = time.Second

// Serve runs a [Domain], [Player] or [Helper] as a plugin, until the root stops it.
//
// If p is an io.Closer, it is closed at the end, and also when the root dies; in that case
// another method may still be running, and after one second the plugin's process group is killed.
func Serve(p any) { serve(p, false) }

// ServeLean is [Serve] for a plugin that is called thousands of times a second. It runs on one
// thread, and its requests share their equal scenes, offers, links, lists of things carried and best
// runs from call to call, so it must change none of those. Nor may it change an offer that it has
// returned, which is sent only once.
func ServeLean(p any) {
	runtime.GOMAXPROCS(1)
	serve(p, true)
}

func serve(p any, share bool) {
	s, err := newServer(p)
	if err == nil && os.Getenv(handshake.Config.MagicCookieKey) != handshake.Config.MagicCookieValue {
		err = errors.New("this is a Cairn plugin: name it in a playbook or the ledger, and cairn will start it")
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
	regainOutput := keepOutput()
	intercept := func(ctx context.Context, req any, info *grpc.UnaryServerInfo, handle grpc.UnaryHandler) (any, error) {
		regainOutput()
		return s.oneAtATime(ctx, req, info, handle)
	}
	s.calls = &wire.Server{Share: share, Interceptor: intercept}
	s.register(s.calls)
	// Once the root is gone, so is the reader of stderr; a last log line must not cut clean-up short.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	tether.Watch(s.dieWithRoot)
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: handshake.Config,
		Plugins:         plugin.PluginSet{"cairn": &services{server: s}},
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error}),
		GRPCServer: func(opts []grpc.ServerOption) *grpc.Server {
			return grpc.NewServer(append(opts,
				grpc.MaxRecvMsgSize(MaxMessage), grpc.NumStreamWorkers(4), grpc.Creds(wire.Transport()),
				grpc.StaticStreamWindowSize(handshake.Window), grpc.StaticConnWindowSize(handshake.Window),
				grpc.UnaryInterceptor(intercept))...)
		},
	})
	regainOutput()
	s.close()
}

// keepOutput gives a function that puts back the process's own os.Stdout and os.Stderr. As it begins
// to serve, go-plugin swaps them for a gRPC stream, which drops what is under way when the plugin ends.
func keepOutput() (regain func()) {
	stdout, stderr := os.Stdout, os.Stderr
	return sync.OnceFunc(func() { os.Stdout, os.Stderr = stdout, stderr })
}

func (s *server) dieWithRoot() {
	closed := make(chan struct{})
	go func() {
		s.close()
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(grace):
	}
	if dir := os.Getenv(plugin.EnvUnixSocketDir); dir != "" {
		removeSockets(dir)
	}
	_ = syscall.Kill(-os.Getpid(), syscall.SIGKILL)
	os.Exit(1)
}

// removeSockets removes the folder that the root made for this plugin's socket.
func removeSockets(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if e.Type() == os.ModeSocket {
			_ = os.Remove(dir + "/" + e.Name())
		}
	}
	_ = os.Remove(dir)
}

// services registers a server with go-plugin.
type services struct {
	plugin.NetRPCUnsupportedPlugin
	server *server
}

func (p *services) GRPCServer(_ *plugin.GRPCBroker, g *grpc.Server) error {
	p.server.register(g)
	return nil
}

func init() {
	handshake.Register = func(p any, g grpc.ServiceRegistrar) error {
		s, err := newServer(p)
		if err == nil {
			s.register(g)
		}
		return err
	}
}

func (s *server) register(g grpc.ServiceRegistrar) {
	pb.RegisterPluginServiceServer(g, s)
	switch impl := s.impl.(type) {
	case Domain:
		pb.RegisterDomainServiceServer(g, &domainServer{server: s, domain: impl})
	case Player:
		pb.RegisterPlayerServiceServer(g, &playerServer{server: s, player: impl})
	case Helper:
		pb.RegisterHelperServiceServer(g, &helperServer{server: s, helper: impl})
	}
}

func (p *services) GRPCClient(_ context.Context, _ *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return conn, nil
}
