package slot

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/cairn/cairn/explorer/internal/config/host"
	"github.com/cairn/cairn/explorer/internal/config/ledger"
	"github.com/cairn/cairn/explorer/internal/config/plan"
	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/knowledge"
	"github.com/cairn/cairn/internal/launch"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// binder fills a set's slots, and keeps the errors that it meets.
type binder struct {
	plan *plan.Plan
	set  *Set
	env  []string
	errs []error
}

// bind reads the ledger and finds every plugin. It starts none.
func (h *pluginHost) bind(needs Needs) (s *Set, err error) {
	s = &Set{host: h, needs: needs, stamp: stampOf(h.plan.LedgerPath)}
	s.Ledger, err = h.plan.LoadLedger()
	if err != nil {
		return nil, err
	}
	secrets := slices.Concat(s.Ledger.SecretVariables(), h.plan.Playbook.Secrets, h.plan.Player.Secrets, h.plan.Reviewer.Secrets)
	for _, entry := range s.Ledger.Entries {
		secrets = append(secrets, entry.Secrets...)
	}
	b := &binder{plan: h.plan, set: s, env: host.Environment(secrets)}
	for range needs.Lanes {
		s.Lanes = append(s.Lanes, &Lane{b.domain(), b.player()})
	}
	s.Scout = b.slot(pb.Kind_KIND_PLAYER, ledger.Binding{Slot: ledger.Player, Plugin: "scout", Time: scoutTime})
	b.helpers()
	if err := cmp.Or(append(b.errs, b.checkEntries(), b.checkBounded())...); err != nil {
		return nil, err
	}
	return s, nil
}

func (b *binder) domain() *Slot {
	book := b.plan.Playbook
	return b.slot(pb.Kind_KIND_DOMAIN, ledger.Binding{
		Slot: "domain", Plugin: book.Domain, At: book.DomainAt, Time: domainTime, Settings: book.Settings(), Secrets: book.Secrets,
	})
}

// player is the ledger's, unless the user named another for this session.
func (b *binder) player() *Slot {
	if b.plan.Toolbox {
		return nil
	}
	binding, named := b.lookup(ledger.Player), b.plan.Player
	if named.Plugin != "" && (named.Plugin != binding.Plugin || named.Settings != nil) {
		binding.Plugin, binding.At, binding.Settings = named.Plugin, named.At, named.Settings
		binding.Flagged = named.Flagged
		binding.Time = max(binding.Time, named.Time)
		if named.Settings != nil && binding.Model != nil {
			binding.Model, binding.Price = nil, nil
		}
	}
	binding.Secrets = slices.Concat(binding.Secrets, named.Secrets)
	return b.slot(pb.Kind_KIND_PLAYER, binding)
}

func (b *binder) helpers() {
	s := b.set
	s.Recorder = b.helper(ledger.Recorder)
	s.Keeper = b.helper(ledger.MapKeeper)
	s.Reflector = b.helper(ledger.Reflector)
	s.Scorer = b.helper(ledger.Scorer)
	for _, h := range b.plan.Playbook.Helpers {
		binding := b.lookup(h.Slot)
		if !binding.Named {
			binding.Plugin, binding.At = h.Plugin, h.At
		}
		added := b.slot(pb.Kind_KIND_HELPER, binding)
		if h.After {
			s.After = append(s.After, added)
		} else {
			s.Beside = append(s.Beside, added)
		}
	}
	s.Helpers = slices.Concat([]*Slot{s.Recorder, s.Keeper, s.Reflector, s.Scorer}, s.Beside, s.After)
	if s.needs.Reviews {
		s.Planner = b.helper(ledger.Planner)
		s.Evaluator = b.helper(ledger.Evaluator)
		s.Judge = b.helper(ledger.Judge)
		s.reviewer = b.reviewer()
	}
}

func (b *binder) lookup(name string) ledger.Binding { return b.set.Ledger.Lookup(b.plan.Name, name) }

func (b *binder) helper(name string) *Slot { return b.slot(pb.Kind_KIND_HELPER, b.lookup(name)) }

func (b *binder) slot(kind pb.Kind, binding ledger.Binding) *Slot {
	p := b.plan
	if p.Bare && kind == pb.Kind_KIND_HELPER {
		binding.Model = nil
	}
	// The ledger's settings for the scout, if it has any, replace the playbook's.
	if own := p.Playbook.ScoutSettings(); binding.Plugin == "scout" && binding.Settings == nil && own != nil {
		binding.Settings, binding.At = own, p.Playbook.ScoutAt
	}
	command, err := p.Plugins.Find(binding.Plugin)
	b.errs = append(b.errs, at(binding.At, err))
	if binding.Model != nil {
		b.errs = append(b.errs, binding.Model.Key.Check())
		if p.Limits.Cost > 0 && binding.Model.Price == nil {
			b.errs = append(b.errs, at(binding.At, fmt.Errorf(
				"a limit on cost needs a price for the %s's model %q; add `price: {input: N, output: N}`, per million tokens", binding.Slot, binding.Model.Name)))
		}
	}
	for _, name := range binding.Secrets {
		if os.Getenv(name) == "" {
			b.errs = append(b.errs, at(binding.At, fmt.Errorf("the %s is to get the variable %s, which is not set; export it", binding.Slot, name)))
		}
	}
	s := &Slot{
		Binding: binding, host: b.set.host, kind: kind,
		spec:  launch.Spec{Command: command, Env: b.env, Secrets: binding.Secrets, Log: host.LogFile(p.Home, p.Name, binding.Slot)},
		setup: &pb.DescribeRequest{Settings: binding.Settings, Name: p.Name, Folder: filepath.Join(p.Home, "work", p.Name, binding.Slot)},
	}
	s.services = servicesOf(s)
	s.Replica = s.host.known.Replica(knowledge.Author{Kind: kind, Slot: binding.Slot, Plugin: s.Name()})
	b.set.all = append(b.set.all, s)
	return s
}

// checkEntries refuses an entry for a slot that this playbook doesn't have.
func (b *binder) checkEntries() error {
	p := b.plan
	for _, entry := range b.set.Ledger.Entries {
		added := slices.ContainsFunc(p.Playbook.Helpers, func(h playbook.Helper) bool { return h.Slot == entry.Slot })
		if entry.Playbook == p.Name && !added && !slices.Contains(ledger.Slots(), entry.Slot) {
			return at(entry.At, fmt.Errorf("%s has no slot %q; add it under `helpers` in the playbook, or remove this entry", p.Name, entry.Slot))
		}
	}
	return nil
}

// checkBounded refuses a session that nothing would ever stop.
func (b *binder) checkBounded() error {
	p, l := b.plan, b.plan.Limits
	if l.For == 0 && l.Turns == 0 && l.Runs == 0 && l.Decisions == 0 && p.Goals.Max == 0 && !p.Build && !p.Toolbox && !b.set.hasModel() {
		return errors.New("only tokens or cost limit this session, and no slot has a model; add --for, --turns or --runs")
	}
	return nil
}

// at puts before an error where in the user's files its cause lies.
func at(where string, err error) error {
	if err == nil || where == "" {
		return err
	}
	return fmt.Errorf("%s: %w", where, err)
}
