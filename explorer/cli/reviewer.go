package cli

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/explorer/internal/config/ledger"
	"github.com/cairn/cairn/explorer/internal/config/plan"
)

// noReviewer is what --reviewer takes to leave the planner, the evaluator and the judge as the ledger has them.
const noReviewer = "none"

// reviewerFlags say who answers for the planner, the evaluator and the judge.
type reviewerFlags struct {
	reviewer string
	secrets  []string
}

func (f *reviewerFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.reviewer, "reviewer", "", "who plans and reviews: a coding CLI, a command given the prompt on stdin, or none, "+
		"as `NAME|CMD` (default: the ledger's models, or else the builder's CLI)")
	flags.StringArrayVar(&f.secrets, "reviewer-env", nil, "pass this `variable`, such as its login, on to the --reviewer")
}

// suitReviewer follows the playbook's settings: a reviewer is as confined as the builder, and work
// that is left unchecked is neither planned nor reviewed by the builder's CLI.
func suitReviewer(p *plan.Plan) {
	var set struct {
		NoSandbox bool `json:"no_sandbox"`
		Unchecked bool
	}
	_ = json.Unmarshal([]byte(p.Playbook.Settings().Json), &set) // The domain reports one of the wrong type.
	p.Unconfined, p.NoReviewer = set.NoSandbox, set.Unchecked
}

// choose binds the reviewer that the flags name. The plan's player must have been chosen.
func (f *reviewerFlags) choose(p *plan.Plan) error {
	suitReviewer(p)
	p.NoReviewer = f.reviewer == noReviewer || f.reviewer == "" && p.NoReviewer
	switch {
	case f.reviewer == "model":
		return errors.New("--reviewer takes a coding CLI or a command; for a model, give the planner, the evaluator and the judge one in the ledger")
	case f.reviewer != "" && !p.NoReviewer:
		return f.bind(p)
	case len(f.secrets) > 0:
		return errors.New("--reviewer-env is for a --reviewer; the builder's own CLI gets what --builder-env names")
	}
	return nil
}

// bind gives the builder's own CLI the builder's settings, login and price. Another gets none of them.
func (f *reviewerFlags) bind(p *plan.Plan) error {
	l, err := p.LoadLedger()
	if err != nil {
		return err
	}
	bound := l.Lookup(p.Name, ledger.Player)
	builder := bound
	if p.Player.Plugin != "" {
		builder.Plugin, builder.Settings = p.Player.Plugin, p.Player.Settings
	}
	var set struct{ Builder string }
	_ = json.Unmarshal([]byte(builder.Settings.GetJson()), &set) // The player reports one of the wrong type.
	if builder.Plugin == agentPlugin && set.Builder == f.reviewer {
		p.Reviewer = builder
		p.Reviewer.Secrets = slices.Concat(bound.Secrets, p.Player.Secrets)
	} else {
		bindAgent(&p.Reviewer, ledger.Binding{}, "--reviewer", map[string]any{builderSetting: f.reviewer})
	}
	p.Reviewer.Secrets = append(p.Reviewer.Secrets, f.secrets...)
	return nil
}
