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
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/plugins/internal/handshake"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	startPatience = 30 * time.Second
	stopPatience  = 2 * time.Second
	// longestTempDir leaves room, in a socket's path of about 100 bytes, for a folder and a name.
	longestTempDir = 55
)

// ErrDied marks a call during which the plugin's process ended.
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
}

// Plugin is a running plugin, and the connection that generated clients take.
// Its calls' errors are fit to show to a user.
type Plugin struct {
	conn    *grpc.ClientConn
	client  *plugin.Client
	process *process
	sockets string
	secrets *strings.Replacer
}

// Start runs a plugin and waits for its handshake.
func Start(spec Spec) (*Plugin, error) {
	p, env := &Plugin{secrets: redactor(spec.Secrets)}, slices.Clone(spec.Env)
	for _, name := range spec.Secrets {
		env = append(env, name+"="+os.Getenv(name))
	}
	tempDir := os.TempDir()
	if len(tempDir) > longestTempDir {
		tempDir = "/tmp"
	}
	p.client = plugin.NewClient(&plugin.ClientConfig{
		HandshakeConfig:  handshake.Config,
		Plugins:          plugin.PluginSet{},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		SkipHostEnv:      true,
		StartTimeout:     startPatience,
		UnixSocketConfig: &plugin.UnixSocketConfig{TempDir: tempDir},
		Logger:           hclog.NewNullLogger(),
		SyncStdout:       forward{p},
		SyncStderr:       forward{p},
		GRPCDialOptions: []grpc.DialOption{
			grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(sdk.MaxMessage), grpc.MaxCallSendMsgSize(sdk.MaxMessage)),
			grpc.WithStaticStreamWindowSize(handshake.Window), grpc.WithStaticConnWindowSize(handshake.Window),
			grpc.WithIdleTimeout(0),
		},
		RunnerFunc: func(_ hclog.Logger, cmd *exec.Cmd, sockets string) (runner.Runner, error) {
			p.process, p.sockets = newProcess(spec.Command, append(env, cmd.Env...), &output{path: spec.Log, secrets: p.secrets}), sockets
			return p.process, nil
		},
	})
	if err := p.connect(); err != nil {
		if p.process != nil {
			err = p.whyNoStart(err)
			p.Kill()
		}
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

func (p *Plugin) whyNoStart(err error) error {
	if p.process.cmd.Process == nil {
		return err
	}
	how := "it gave no handshake"
	if end, ok := p.process.ended(time.Second); ok && p.process.cmd.ProcessState.Exited() {
		how = "it ended (" + end + ") before its handshake"
	}
	words := p.process.output.lastWords()
	mend := ". A plugin's main calls the SDK's Serve, and prints nothing to standard output before that"
	if strings.Contains(words, "ModuleNotFoundError") {
		mend = ". Activate the virtual environment that has the module, or install it there"
	} else if strings.Contains(words, "pip install") {
		mend = ""
	}
	return errors.New(how + words + mend)
}

// forward logs the output that a serving plugin sends over gRPC.
type forward struct{ plugin *Plugin }

func (f forward) Write(b []byte) (int, error) { return f.plugin.process.output.Write(b) }

// Invoke makes one call.
func (p *Plugin) Invoke(ctx context.Context, method string, req, resp any, opts ...grpc.CallOption) error {
	began := time.Now()
	err := p.conn.Invoke(ctx, method, req, resp, opts...)
	if err == nil {
		if p.secrets != nil {
			redact(p.secrets, resp.(proto.Message).ProtoReflect())
		}
		return nil
	}
	switch s := status.Convert(err); s.Code() {
	case codes.DeadlineExceeded, codes.Canceled:
		return fmt.Errorf("no answer in %s", time.Since(began).Round(100*time.Millisecond))
	case codes.ResourceExhausted:
		return errors.New("a message was over the limit of " + strconv.Itoa(sdk.MaxMessage>>20) + " MB")
	case codes.Unavailable, codes.Internal:
		if end, ok := p.process.ended(time.Second); ok {
			return fmt.Errorf("%w (%s)%s", ErrDied, end, p.process.output.lastWords())
		}
		fallthrough
	default:
		if p.secrets != nil {
			return errors.New(p.secrets.Replace(s.Message()))
		}
		return errors.New(s.Message())
	}
}

// NewStream completes [grpc.ClientConnInterface]. The contract has no streams.
func (p *Plugin) NewStream(ctx context.Context, desc *grpc.StreamDesc, method string, opts ...grpc.CallOption) (grpc.ClientStream, error) {
	return p.conn.NewStream(ctx, desc, method, opts...)
}

// Alive reports whether the process still runs.
func (p *Plugin) Alive() bool {
	select {
	case <-p.process.exited:
		return false
	default:
		return true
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
	_ = os.RemoveAll(p.sockets)
}

// Kill ends a plugin that can't be trusted to answer. It gets the second that the root's death
// would give it, to let go of what it holds.
func (p *Plugin) Kill() {
	p.Abandon()
	p.process.ended(1200 * time.Millisecond)
	_ = p.process.Kill(context.Background())
	p.Stop()
}
