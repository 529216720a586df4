// Package slottest runs plugins in memory, through the real SDK and the real encoding, and makes
// them fail in every way that a process can.
package slottest

import (
	"context"
	"errors"
	"fmt"
	"path"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/explorer/internal/slot"
	"github.com/cairn/cairn/internal/handshake"
	"github.com/cairn/cairn/internal/launch"
	"github.com/cairn/cairn/internal/wire"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// Fault is a way in which a call goes wrong.
type Fault string

// The faults. A frozen plugin differs from a hung one in that it gives no sign of life.
const (
	Dies    Fault = "dies"
	Errs    Fault = "errs"
	Hangs   Fault = "hangs"
	Freezes Fault = "freezes"
	// Empty replies with a message that has no field set.
	Empty Fault = "empty"
)

// Sabotage says which calls go wrong. The call "Launch" is the plugin's start.
type Sabotage struct {
	Plugin, Call string
	Fault        Fault
	// Skip such calls go well first. Then one goes wrong, or with Always all.
	Skip   int
	Always bool
}

// Plugins are those that a test's session can start. Each start calls Make again.
type Plugins struct {
	Make     map[string]func() any
	Sabotage []Sabotage
	// Tap, if set, is shown every request. Calls of it don't overlap.
	Tap func(plugin string, req proto.Message)

	mu    sync.Mutex
	calls map[[2]string]int
}

// Calls counts those of one kind that a plugin has had, over all its starts.
func (p *Plugins) Calls(plugin, call string) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.calls[[2]string{plugin, call}]
}

// count takes note of a call, and says what is to go wrong with it.
func (p *Plugins) count(plugin, call string, req proto.Message) Fault {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.calls == nil {
		p.calls = map[[2]string]int{}
	}
	if p.Tap != nil && req != nil {
		p.Tap(plugin, req)
	}
	before := p.calls[[2]string{plugin, call}]
	p.calls[[2]string{plugin, call}]++
	for _, s := range p.Sabotage {
		if s.Plugin == plugin && s.Call == call && (before == s.Skip || s.Always && before > s.Skip) {
			return s.Fault
		}
	}
	return ""
}

// Launch is a [slot.Launcher]. The last word of a bundled plugin's command is its name.
func (p *Plugins) Launch(spec launch.Spec) (slot.Conn, error) {
	name := spec.Command[len(spec.Command)-1]
	if p.count(name, "Launch", nil) != "" {
		return nil, errors.New("it did not start")
	}
	c := &conn{plugins: p, name: name, frozen: make(chan struct{})}
	c.codec = wire.Codec{Share: true, Inspect: spec.Inspect}
	c.life, c.end = context.WithCancel(context.Background())
	return c, handshake.Register(p.Make[name](), &c.server)
}

type conn struct {
	plugins  *Plugins
	name     string
	server   wire.Server
	codec    wire.Codec
	decoding sync.Mutex
	life     context.Context
	end      func()
	frozen   chan struct{}
}

func (c *conn) Invoke(ctx context.Context, fullName string, req, resp any, _ ...grpc.CallOption) error {
	name := path.Base(fullName)
	switch c.plugins.count(c.name, name, req.(proto.Message)) {
	case Dies:
		c.end()
	case Errs:
		return errors.New("it failed on purpose")
	case Empty:
		return nil
	case Freezes:
		close(c.frozen)
		fallthrough
	case Hangs:
		select {
		case <-c.life.Done():
		case <-ctx.Done():
			return errors.New("no answer in time")
		}
	}
	if err := c.Died(); err != nil {
		return err
	}
	request, err := proto.Marshal(req.(proto.Message))
	if err != nil {
		return err
	}
	reply, err := c.server.Answer(ctx, &pb.CallRequest{Method: fullName, Request: request})
	if err != nil {
		return errors.New(status.Convert(err).Message())
	}
	c.decoding.Lock()
	defer c.decoding.Unlock()
	return c.codec.Decode(reply, resp.(proto.Message))
}

func (c *conn) Died() error {
	if c.life.Err() != nil {
		return fmt.Errorf("%w (on purpose)", launch.ErrDied)
	}
	return nil
}

func (c *conn) KillIfFrozen() {
	select {
	case <-c.frozen:
		c.end()
	case <-c.life.Done():
	}
}

func (c *conn) Stop() { c.end() }
func (c *conn) Kill() { c.end() }
