package explorer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/cairn/cairn/explorer/internal/ledger"
	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// crew is the domain, and the plugins that one reading of the ledger puts in the slots.
type crew struct {
	needs
	ledger *ledger.Ledger
	// stamp tells when the ledger's file has changed.
	stamp  string
	ground *sdk.Ground

	members []*member
	lanes   []*lane
	// helpers are those of every wrap-up. A playbook's own work beside the reflector, or after it.
	helpers, beside, after              []*member
	recorder, keeper, reflector, scorer *member
	// These are nil unless the crew needs reviews.
	planner, evaluator, judge *member
}

// needs is what a session asks of its crew.
type needs struct {
	width   int
	reviews bool
}

// lane holds one run at a time.
type lane struct{ domain, player *member }

// bindings lists the slots, the player's first.
func (c *crew) bindings() []ledger.Binding {
	bindings := []ledger.Binding{c.lanes[0].player.Binding}
	for _, m := range c.members {
		if m.kind == pb.Kind_KIND_HELPER {
			bindings = append(bindings, m.Binding)
		}
	}
	return bindings
}

// hire starts a session's plugins, and has the domain accept the playbook's settings.
func (s *session) hire(ctx context.Context) (err error) {
	if s.crew, err = s.bind(needs{width: 1}); err != nil {
		return err
	}
	if err := s.start(ctx, s.crew); err != nil {
		return err
	}
	d := s.crew.lanes[0].domain
	if schema := d.about.Ground.GetSettingsSchema(); schema != "" {
		if err := s.Playbook.CheckSettings(schema); err != nil {
			return err
		}
	}
	if bad := d.about.BadSetting; bad != nil {
		return at(s.Playbook.Where(bad.Key), errors.New(bad.Problem))
	}
	s.crew.setGround(cmp.Or(d.about.Ground, &sdk.Ground{}))
	return nil
}

func (c *crew) setGround(g *sdk.Ground) {
	c.ground = g
	for _, lane := range c.lanes {
		lane.domain.Time = max(domainTime, time.Duration(g.CallSeconds)*time.Second)
	}
}

// start runs the members that have no process yet.
func (s *session) start(ctx context.Context, c *crew) error {
	errs := make([]error, len(c.members))
	s.sideBySide(len(c.members), func(i int) {
		m := c.members[i]
		if m.about != nil {
			return
		}
		err := m.start(ctx)
		if bad := m.about.GetBadSetting(); bad != nil && m.kind != pb.Kind_KIND_DOMAIN {
			err = errors.New(bad.Key + ": " + bad.Problem)
		}
		if err != nil {
			errs[i] = at(m.At, m.blame(err))
		}
	})
	return cmp.Or(errs...)
}

// reload has every member given the state afresh before its next call.
func (c *crew) reload() {
	for _, m := range c.members {
		m.loaded = false
	}
}

// tell holds one member's edit for the others that keep a copy of the state.
func (c *crew) tell(author *member, e *sdk.Edit) {
	for _, m := range c.members {
		if m != author && m.kind != pb.Kind_KIND_DOMAIN && m.loaded {
			m.news = append(m.news, e)
		}
	}
}

func (c *crew) dismiss() {
	var stopping sync.WaitGroup
	for _, m := range c.members {
		if m.plugin != nil {
			stopping.Go(m.plugin.Stop)
		}
	}
	stopping.Wait()
}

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
	if err := s.start(ctx, next); err != nil {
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
