// Package launch starts and stops plugin processes, for the root and for the contract's checks.
// A plugin's author has no need of it.
//
// Each plugin leads a process group, and holds a pipe whose closing tells it that the root has
// gone. It doesn't get the terminal's input.
package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/internal/handshake"
	"github.com/cairn/cairn/internal/scratch"
	"github.com/cairn/cairn/internal/wire"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	startPatience = 30 * time.Second
	stopPatience  = 2 * time.Second
	// longestTempDir leaves room, in a socket's path of about 100 bytes, for a folder and a name.
	longestTempDir = 55
)

// ErrDied marks the end of a plugin's process.
var ErrDied = errors.New("the plugin died")

// Spec says how to start a plugin.
type Spec struct {
	Command []string
	Env     []string
	// Secrets name further variables that it gets. Their values are blotted out of all that it
	// returns or prints.
	Secrets []string
	// Log is the file for what it prints. It is made only if needed.
	Log string
	// Inspect, if set, may refuse a reply by any piece of it, as in a [wire.Codec].
	Inspect func(piece proto.Message, data []byte) error
}

// Plugin is a running plugin, and the connection that generated clients take.
// Its calls' errors are fit to show to a user. The cues in its replies are shared, and must not be changed.
type Plugin struct {
	conn    *grpc.ClientConn
	client  *plugin.Client
	process *process
	sockets *scratch.Folder
	secrets *secrets
	// frozen says that it was killed for giving no sign of life.
	frozen atomic.Bool

	// busy is held during a call, which alone uses the rest. The stream is nil for unary calls.
	busy   chan struct{}
	stream *wire.Client
	codec  wire.Codec
}

// Start runs a plugin and waits for its handshake.
func Start(spec Spec) (*Plugin, error) {
	p, env := &Plugin{secrets: secretsIn(spec.Secrets), busy: make(chan struct{}, 1)}, slices.Clone(spec.Env)
	p.codec = wire.Codec{Share: true, Inspect: func(piece proto.Message, data []byte) error {
		if p.secrets != nil {
			redact(p.secrets, piece.ProtoReflect())
		}
		if spec.Inspect == nil {
			return nil
		}
		return spec.Inspect(piece, data)
	}}
	for _, name := range spec.Secrets {
		env = append(env, name+"="+os.Getenv(name))
	}
	env = append(env, handshake.Secrets+"="+strings.Join(spec.Secrets, " "))
	tempDir := os.TempDir()
	if len(tempDir) > longestTempDir || strings.ContainsAny(tempDir, "|\n") { // Those part a handshake.
		tempDir = "/tmp"
	}
	var err error
	if p.sockets, err = scratch.Make(tempDir); err != nil {
		return nil, fmt.Errorf("%s has no folder for its socket: %w", spec.Command[0], err)
	}
	out := newOutput(spec.Log, p.secrets)
	p.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  handshake.Config,
		Plugins:          plugin.PluginSet{},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		SkipHostEnv:      true,
		StartTimeout:     startPatience,
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: p.sockets.Path},
		Logger:           hclog.NewNullLogger(),
		SyncStdout:       &out.inlets[sentStdout],
		SyncStderr:       &out.inlets[sentStderr],
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(sdk.MaxMessage), grpc.MaxCallSendMsgSize(sdk.MaxMessage)),
			grpc.WithStaticStreamWindowSize(handshake.Window), grpc.WithStaticConnWindowSize(handshake.Window),
			grpc.WithIdleTimeout(0), grpc.WithTransportCredentials(wire.Transport()),
		},
		RunnerFunc: func(_ hclog.Logger, cmd *exec.Cmd, inner string) (runner.Runner, error) {
			// The plugin gets the outer folder in place of go-plugin's, to remove if the root dies.
			_ = os.Remove(inner)
			env = slices.Concat(env, cmd.Env, []string{plugin.EnvUnixSocketDir + "=" + p.sockets.Path})
			p.process = newProcess(spec.Command, env, out)
			return p.process, nil
		},
	})
	began := time.Now()
	if err := p.connect(); err != nil {
		if p.process != nil {
			err = p.whyNoStart(err, time.Since(began))
			p.Kill()
		}
		_ = p.sockets.Remove()
		return nil, fmt.Errorf("%s did not start: %w", spec.Command[0], err)
	}
	return p, nil
}

func (p *Plugin) connect() (err error) {
	// go-plugin panics on a handshake that carries a certificate.
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("bad handshake: %v", r)
		}
	}()
	client, err := p.client.Client()
	if err == nil {
		p.conn = client.(*plugin.GRPCClient).Conn
	}
	return err
}

func (p *Plugin) whyNoStart(err error, waited time.Duration) error {
	if p.process.cmd.Process == nil {
		return err
	}
	how := "it gave no handshake"
	if waited >= startPatience {
		how += " in " + startPatience.String()
	}
	mend := ". A plugin's main calls the SDK's Serve, and prints nothing to standard output before that"
	if end, ok := p.process.ended(time.Second); ok && p.process.cmd.ProcessState.Exited() {
		how = "it ended (" + end + ") before its handshake"
		if !p.process.cmd.ProcessState.Success() {
			mend = ". If it lacks a module, activate the virtual environment that has the module, or install it there"
		}
	}
	return errors.New(how + p.process.output.lastWords() + mend)
}

// Died says how the process has ended, with an error that is [ErrDied], or is nil while it runs.
func (p *Plugin) Died() error {
	select {
	case <-p.process.exited:
		if p.frozen.Load() {
			return fmt.Errorf("%w (it was frozen, and was killed)", ErrDied)
		}
		return fmt.Errorf("%w (%s)%s", ErrDied, p.process.cmd.ProcessState, p.process.output.lastWords())
	default:
		return nil
	}
}

// Ended says how the process ended, such as "exit status 1", if it does so within a time.
func (p *Plugin) Ended(within time.Duration) (how string, ended bool) { return p.process.ended(within) }

// Abandon does to the plugin what the root's death would.
func (p *Plugin) Abandon() { _ = p.process.lifeline.Close() }

// Stop asks the plugin to clean up and end, and kills it if it takes too long.
func (p *Plugin) Stop() {
	late := time.AfterFunc(stopPatience, func() { _ = p.process.Kill(context.Background()) })
	defer late.Stop()
	p.client.Kill()
	p.process.output.close()
	_ = p.sockets.Remove()
}

// Kill ends a plugin that can't be trusted to answer. It gets the second that the root's death
// would give it, to let go of what it holds.
func (p *Plugin) Kill() {
	p.Abandon()
	p.process.signal(syscall.SIGCONT)
	p.process.ended(1200 * time.Millisecond)
	_ = p.process.Kill(context.Background())
	p.Stop()
}
