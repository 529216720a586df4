package slot

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/explorer/internal/slot/validate"
	"github.com/cairn/cairn/explorer/internal/store"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// pageSize is roughly how many bytes of state one call loads.
const pageSize = 1 << 20

// Ready starts the process and loads its state, if need be. A death since the last call is an incident.
func (s *Slot) Ready(ctx context.Context, incident func(error)) error {
	if s.conn != nil {
		if death := s.conn.Died(); death != nil {
			incident(s.Blame(death))
			s.Drop()
		}
	}
	if s.conn == nil {
		if err := s.start(ctx); err != nil {
			return err
		}
	}
	if !s.About.Loads || s.Replica.Current() {
		return nil
	}
	return s.load(ctx)
}

// start launches a process, which describes itself.
func (s *Slot) start(ctx context.Context) (err error) {
	var conn Conn
	s.spec.Inspect = validate.Bounds
	s.host.lock.Unlocked(func() { conn, err = s.host.launch(s.spec) })
	if err != nil {
		return s.Blame(err)
	}
	s.conn = conn
	s.unwatch = context.AfterFunc(s.host.hurry, conn.KillIfFrozen)
	about, err := s.Describe(ctx, s.setup)
	if err != nil {
		return err
	}
	if bad := about.BadSetting; bad != nil && bad.Key != "" && bad.Key == s.Binding.Flagged && s.About == nil {
		// The user named a flag, and knows of no slot, plugin or setting behind it.
		s.Drop()
		return errors.New(bad.Problem)
	}
	// A domain's first complaint is left to Open, which knows where the setting was made.
	if bad := about.BadSetting; bad != nil && (s.kind != pb.Kind_KIND_DOMAIN || s.About != nil) {
		err = errors.New(bad.Key + ": " + bad.Problem)
	}
	if about.Kind != s.kind {
		err = fmt.Errorf("it is a %s plugin, and this takes a %s", cmp.Or(store.Word(about.Kind), "nondescript"), store.Word(s.kind))
	}
	if err != nil {
		s.Drop()
		return s.Blame(err)
	}
	s.About = about
	return nil
}

func (s *Slot) load(ctx context.Context) error {
	state, err := s.Replica.Snapshot()
	if err != nil {
		return s.Blame(err)
	}
	for first := true; first || len(state) > 0; first = false {
		n := 0
		for size := 0; n < len(state) && size < pageSize; n++ {
			size += proto.Size(state[n])
		}
		if _, err := s.Load(ctx, &pb.LoadRequest{First: first, Last: n == len(state), Edits: state[:n]}); err != nil {
			return err
		}
		state = state[n:]
	}
	return nil
}

// Drop kills the process, so that no half-made change lives on in it.
func (s *Slot) Drop() {
	conn := s.conn
	s.conn = nil
	s.Replica.Invalidate()
	if conn != nil {
		s.unwatch()
		s.host.lock.Unlocked(conn.Kill)
	}
}
