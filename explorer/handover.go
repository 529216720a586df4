package explorer

import (
	"context"
	"fmt"
	"os"
	"slices"

	"google.golang.org/protobuf/proto"
)

// followLedger takes up a change to the ledger. One that can't be used is reported and left aside.
func (s *session) followLedger(ctx context.Context) {
	stamp := stampOf(s.LedgerPath)
	if stamp == s.crew.stamp {
		return
	}
	s.crew.stamp = stamp
	next, err := s.bind(s.crew.needs)
	if err == nil {
		err = s.handOver(context.WithoutCancel(ctx), next)
	}
	if err != nil {
		s.watcher.Say("The ledger has changed, but the slots stay as they were: " + err.Error())
	} else {
		s.watcher.Say("The ledger has changed; the next run follows it.")
	}
}

// handOver replaces the crew. A process that the new one would start too is kept.
func (s *session) handOver(ctx context.Context, next *crew) error {
	kept, free := map[*member]*member{}, slices.Clone(s.crew.members)
	for _, m := range next.members {
		if i := slices.IndexFunc(free, m.startsLike); i >= 0 {
			kept[m], m.about = free[i], free[i].about
			free = slices.Delete(free, i, i+1)
		}
	}
	if err := s.launch(ctx, next); err != nil {
		next.dismiss()
		return err
	}
	for m, old := range kept {
		m.plugin, old.plugin = old.plugin, nil
	}
	s.crew.dismiss()
	next.setGround(s.crew.ground)
	s.crew = next
	return nil
}

func stampOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.ModTime().UnixNano(), info.Size())
}

// startsLike reports whether another member's process would do for this one.
func (m *member) startsLike(other *member) bool {
	a, b := m.spec, other.spec
	return slices.Equal(a.Command, b.Command) && slices.Equal(a.Env, b.Env) && slices.Equal(a.Secrets, b.Secrets) &&
		proto.Equal(m.setup, other.setup)
}
