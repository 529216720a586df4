package explorer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/cairn/cairn/explorer/internal/host"
	"github.com/cairn/cairn/explorer/internal/ledger"
	"github.com/cairn/cairn/explorer/internal/plan"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// domainTime is how long a domain may take over one call.
const domainTime = 2 * time.Minute

// crew is the domain, and the plugins that one reading of the ledger puts in the slots.
type crew struct {
	ledger *ledger.Ledger
	// stamp tells when the ledger's file has changed.
	stamp  string
	ground *sdk.Ground

	domain, player, recorder, keeper, reflector, scorer *member
}

func (c *crew) helpers() []*member { return []*member{c.recorder, c.keeper, c.reflector, c.scorer} }

func (c *crew) members() []*member { return append(c.helpers(), c.player, c.domain) }

func (c *crew) bindings() []ledger.Binding {
	bindings := []ledger.Binding{c.player.Binding}
	for _, m := range c.helpers() {
		bindings = append(bindings, m.Binding)
	}
	return bindings
}

// hire starts a session's plugins, and has the domain accept the playbook's settings.
func hire(ctx context.Context, p *plan.Plan) (*crew, error) {
	c, err := bind(p)
	if err != nil {
		return nil, err
	}
	if err = c.start(ctx); err == nil {
		err = c.checkSettings(p)
	}
	if err != nil {
		c.dismiss()
		return nil, err
	}
	return c, nil
}

// bind reads the ledger and finds every plugin. It starts none.
func bind(p *plan.Plan) (c *crew, err error) {
	c = &crew{stamp: stampOf(p.LedgerPath)}
	if c.ledger, err = p.LoadLedger(); err != nil {
		return nil, err
	}
	env := host.Environment(c.ledger.SecretVariables())
	var errs []error
	find := func(b ledger.Binding, kind pb.Kind) *member {
		command, err := p.Plugins.Find(b.Plugin)
		errs = append(errs, at(b.At, err))
		log := filepath.Join(p.Home, "logs", p.Name, b.Slot+".log")
		return &member{Binding: b, kind: kind, spec: host.Spec{Command: command, Env: env, Log: log}}
	}
	fill := func(slot string, kind pb.Kind) *member {
		b, err := c.ledger.Bind(p.Name, slot)
		if err == nil && p.Limits.Cost > 0 && b.Model != nil && b.Model.Price == nil {
			err = at(b.At, fmt.Errorf("a limit on cost needs a price for the %s's model %q; add `price: {input: N, output: N}`, per million tokens", slot, b.Model.Name))
		}
		errs = append(errs, err)
		return find(b, kind)
	}
	c.domain = find(ledger.Binding{Slot: "domain", Plugin: p.Playbook.Domain, At: p.Playbook.DomainAt, Time: domainTime}, pb.Kind_KIND_DOMAIN)
	c.domain.settings = p.Playbook.Settings()
	c.player = fill(ledger.Player, pb.Kind_KIND_PLAYER)
	c.recorder, c.keeper = fill(ledger.Recorder, pb.Kind_KIND_HELPER), fill(ledger.MapKeeper, pb.Kind_KIND_HELPER)
	c.reflector, c.scorer = fill(ledger.Reflector, pb.Kind_KIND_HELPER), fill(ledger.Scorer, pb.Kind_KIND_HELPER)
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return c, checkBounded(p, c)
}

// checkBounded refuses a session that nothing would ever stop.
func checkBounded(p *plan.Plan, c *crew) error {
	l := p.Limits
	if l.For == 0 && l.Turns == 0 && l.Runs == 0 && !slices.ContainsFunc(c.members(), func(m *member) bool { return m.Model != nil }) {
		return errors.New("only tokens or cost limit this session, and no slot has a model; add --for, --turns or --runs")
	}
	return nil
}

// start runs the members that have no process yet.
func (c *crew) start(ctx context.Context) error {
	members := c.members()
	errs := make([]error, len(members))
	var starting sync.WaitGroup
	for i, m := range members {
		if m.about == nil {
			starting.Go(func() {
				if err := m.start(ctx); err != nil {
					errs[i] = at(m.At, m.blame(err))
				}
			})
		}
	}
	starting.Wait()
	return cmp.Or(errs...)
}

func (c *crew) checkSettings(p *plan.Plan) error {
	about := c.domain.about
	if schema := about.Ground.GetSettingsSchema(); schema != "" {
		if err := p.Playbook.CheckSettings(schema); err != nil {
			return err
		}
	}
	if bad := about.BadSetting; bad != nil {
		return at(p.Playbook.Where(bad.Key), errors.New(bad.Problem))
	}
	c.ground = cmp.Or(about.Ground, &sdk.Ground{})
	return nil
}

// recall reads every member's memory.
func (c *crew) recall(s *store.Writer) (err error) {
	for _, m := range c.members() {
		if m.memory, err = s.Memory(m.owner()); err != nil {
			return err
		}
		m.loaded = false
	}
	return nil
}

// tell holds one member's edit for the others that keep a copy of the state.
func (c *crew) tell(author *member, e *sdk.Edit) {
	for _, m := range c.members() {
		if m != author && m != c.domain && m.loaded && m.about.Loads {
			m.news = append(m.news, e)
		}
	}
}

func (c *crew) dismiss() {
	var stopping sync.WaitGroup
	for _, m := range c.members() {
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
	next, err := bind(s.Plan)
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
	old, members := s.crew.members(), next.members()
	for i, m := range members {
		if m.spec.Equal(old[i].spec) {
			m.about = old[i].about
		}
	}
	if err := cmp.Or(s.store.Flush(), next.recall(s.store), next.start(ctx)); err != nil {
		next.dismiss()
		return err
	}
	for i, m := range members {
		if m.plugin == nil {
			m.plugin, old[i].plugin = old[i].plugin, nil
		}
	}
	s.crew.dismiss()
	next.ground, s.crew = s.crew.ground, next
	return nil
}

func stampOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.ModTime().UnixNano(), info.Size())
}

// at puts before an error where in the user's files its cause lies.
func at(where string, err error) error {
	if err == nil || where == "" {
		return err
	}
	return fmt.Errorf("%s: %w", where, err)
}
