// Package plan is a session as the user asked for it, with the limits that are in force.
package plan

import (
	"cmp"
	"time"

	"github.com/cairn/cairn/explorer/internal/config/host"
	"github.com/cairn/cairn/explorer/internal/config/ledger"
	"github.com/cairn/cairn/explorer/internal/config/playbook"
)

// The limits that hold where neither a flag nor the playbook gives one.
const (
	DefaultFor        = 10 * time.Minute
	DefaultRunTime    = 15 * time.Minute
	DefaultRunTurns   = 2000
	DefaultStuckAfter = 200
)

// Plan is a session, as the user asked for it.
type Plan struct {
	// Name is what the records are kept under, in Home.
	Home, Name string
	Playbook   *playbook.Playbook
	// Sets are the --set assignments, which Playbook has already taken.
	Sets    []string
	Plugins host.Finder
	// LoadLedger is called again whenever the file at LedgerPath has changed.
	LedgerPath string
	LoadLedger func() (*ledger.Ledger, error)
	// Limits are those in force. Zero is no limit.
	Limits playbook.Limits
	// Seed, if nil, is that of the last session. With FreshSeeds each run has another.
	Seed       *uint64
	FreshSeeds bool
	Coached    bool
	Forget     bool
	NoGuard    bool
	// Allow names the irreversible actions that may be sent.
	Allow []string
	// Player, if it has a plugin, replaces the ledger's. Its secrets are added either way.
	Player ledger.Binding
	// Reviewer, if it has a plugin, is the player whose own model answers for the planner, the evaluator and
	// the judge. Otherwise the builder's does so where the ledger gives them none, but for NoReviewer.
	Reviewer   ledger.Binding
	NoReviewer bool
	// Unconfined says that the reviewer needs no sandbox.
	Unconfined bool
	// Toolbox says that the player is whoever calls the tools. The session then needs no limit.
	Toolbox bool
	// Sparing says that the player plugin is a person, who keeps count of the world's time.
	Sparing bool
	// Bare leaves the player the world alone: no briefing, no loop guard, and only the tools that act.
	// Without names more tools that it is not to have. Both are for measuring what those add.
	Bare    bool
	Without []string
	// Build says that the session is for its goals: it needs some, and they bound it.
	Build bool
	Goals Goals
}

// Limit works out the limits in force from those that flags gave and the playbook's.
func (p *Plan) Limit(flags playbook.Limits) {
	book := p.Playbook.Limits
	l := flags
	if !flags.Bounded() && p.Goals.Max == 0 {
		l.For, l.Turns, l.Runs, l.Tokens, l.Cost = book.For, book.Turns, book.Runs, book.Tokens, book.Cost
	}
	if !l.Bounded() && p.Goals.Max == 0 && !p.Build && !p.Toolbox {
		l.For = DefaultFor
	}
	l.RunTime = cmp.Or(flags.RunTime, book.RunTime, DefaultRunTime)
	l.RunTurns = cmp.Or(flags.RunTurns, book.RunTurns, DefaultRunTurns)
	l.StuckAfter = cmp.Or(flags.StuckAfter, book.StuckAfter, DefaultStuckAfter)
	l.CallsPerHour = cmp.Or(flags.CallsPerHour, book.CallsPerHour)
	if p.Coached {
		l.RunTime, l.RunTurns = 0, 0
	}
	p.NoGuard = p.NoGuard || p.Bare
	if p.NoGuard {
		l.StuckAfter = 0
	}
	p.Limits = l
}

// NeedsTools reports whether the plan has terms that only a player with tools can be held to.
func (p *Plan) NeedsTools() bool { return p.Bare || len(p.Without) > 0 || p.Limits.Decisions > 0 }

// Refusal is why a session didn't begin, when it is the user's to mend.
type Refusal struct{ Err error }

func (r Refusal) Error() string { return r.Err.Error() }
func (r Refusal) Unwrap() error { return r.Err }
