package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/explorer/internal/build"
	"github.com/cairn/cairn/explorer/internal/build/goals"
	"github.com/cairn/cairn/explorer/internal/config/ledger"
	"github.com/cairn/cairn/explorer/internal/config/plan"
	"github.com/cairn/cairn/explorer/internal/config/playbook"
)

// settingFlags are the flags of `cairn build` that only set a setting of the domain.
var settingFlags = []struct{ flag, setting, kind, usage string }{
	{"spec", "spec", "text", "take the tasks from this `file`"},
	{"gate", "gates", "list", "a `command` that must pass; repeat for more (default: those that the repository suggests)"},
	{"setup", "setup", "text", "a `command` that prepares each worktree, with network"},
	{"copy", "copy", "list", "an ignored file or folder to copy into each worktree, by `path`"},
	{"allow-failing", "allow_failing", "switch", "let whatever already fails stand or, with =false, nothing (default: failures stand, by name)"},
	{"audit-ticks", "audit_ticks", "switch", "have the tasks that the list marks as done proven too"},
	{"no-sandbox", "no_sandbox", "switch", "go on where there is no sandbox"},
	{"env", "env", "list", "pass this `variable` on to the gates and the builder"},
	{"push", "push", "text", "push the branch to this `remote` after each landing"},
	{"after-push", "after_push", "text", "a `command` to run after each push"},
	{"dry-run", "dry_run", "switch", "show how the tasks were read, and do nothing"},
}

// builders are the names that --builder takes.
var builders = []string{"model", "codex", "claude", "aider", "opencode", "gemini"}

type buildFlags struct {
	sessionFlags
	repo, playbook, builder string
	review                  reviewerFlags
}

func buildCommand(a *app) *cobra.Command {
	var f buildFlags
	cmd := &cobra.Command{
		Use:   "build [TASK]",
		Short: "Work through tasks in a repository; green work lands, with its evidence",
		Long: `Work through a task in plain words, or a list of tasks, in a git repository.

Each attempt has a private worktree. Work that passes the gates lands as one commit on the branch
cairn/NAME: as passed if a test, a command or a reviewer shows it done, and otherwise as unproven. Each
list has a NAME of its own. Your checkout is never touched. The same command carries on later.`,
		Example: `  cairn build --spec tasks.yaml --dry-run
  cairn build --spec tasks.yaml --builder codex --mode autonomous
  cairn build "Add a --json flag" --gate "go test ./..."`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return fmt.Errorf("TASK is one argument, and %q is a second; put it all in quotes", args[1])
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.completeBuild(cmd, &f, args); err != nil {
				return badInput(err)
			}
			if dry, _ := cmd.Flags().GetBool("dry-run"); dry {
				return a.preview(cmd, &f)
			}
			return a.explore(cmd, &f.sessionFlags)
		},
	}
	f.add(cmd)
	return cmd
}

func (f *buildFlags) add(cmd *cobra.Command) {
	flags, g := cmd.Flags(), &f.plan.Goals
	flags.SortFlags = false
	flags.StringVar(&f.repo, "repo", "", "the repository's `folder` (default: the one that you are in)")
	flags.StringVar(&f.playbook, "playbook", "", "take settings, rules and limits from this `playbook`")
	for _, s := range settingFlags {
		switch s.kind {
		case "list":
			flags.StringArray(s.flag, nil, s.usage)
		case "switch":
			flags.Bool(s.flag, false, s.usage)
		default:
			flags.String(s.flag, "", s.usage)
		}
	}
	flags.StringVar(&f.builder, "builder", "", "who builds: "+strings.Join(builders, ", ")+", or a command given the prompt on stdin, as `NAME|CMD` (default: the ledger's player)")
	flags.StringArrayVar(&f.plan.Player.Secrets, "builder-env", nil, "pass this `variable`, such as its login, on to the builder")
	f.review.add(cmd)
	f.addGoals(cmd, plan.Hitl)
	flags.Var(positive[int64]{&g.Max}, "max", "end the session after `N` iterations (default: 10, or enough for every try at every task)")
	flags.Var(positive[int64]{&g.Parallel}, "parallel", "attempt up to `N` ready tasks side by side (default 1)")
	flags.Var(positive[int64]{&g.Tries}, "tries", fmt.Sprintf("skip a task after `N` tries (default %d)", g.Tries))
	flags.BoolVar(&g.Afresh, "afresh", false, "start each try from the branch, and not from the work of the one that failed")
	flags.Var(positive[int64]{&g.PassMark}, "pass-mark", fmt.Sprintf("the `mark` out of 10 that work needs from the evaluator (default %d)", g.PassMark))
	flags.Var(duration{&g.AtLeast}, "at-least", "have the planner find more to do until this much `time` has been worked")
	f.addLimits(cmd)
	f.addOutput(cmd)
}

// completeBuild turns the flags into settings of the playbook that claims the repository.
func (a *app) completeBuild(cmd *cobra.Command, f *buildFlags, task []string) error {
	p := &f.plan
	p.Build = true
	if p.Goals.PassMark > 10 {
		return errors.New("--pass-mark is out of 10")
	} else if len(task) > 0 && strings.TrimSpace(task[0]) == "" {
		return errors.New("TASK is empty")
	}
	repo, noRepo := a.findRepo(f.repo)
	if noRepo != nil && (f.playbook == "" || f.repo != "") {
		return noRepo
	}
	if err := a.complete(cmd, &f.sessionFlags, cmp.Or(f.playbook, repo)); err != nil {
		return err
	}
	var set map[string]any
	_ = json.Unmarshal([]byte(p.Playbook.Settings().Json), &set)
	if f.playbook != "" && (f.repo != "" || set["repo"] == "") {
		p.Playbook.SetValue("repo", "--repo", false, repo)
	}
	if len(task) > 0 {
		p.Playbook.SetValue("task", "TASK", false, task[0])
	}
	var err error
	for _, s := range settingFlags {
		switch flag := cmd.Flag(s.flag); {
		case !flag.Changed:
		case s.kind == "list":
			list, _ := cmd.Flags().GetStringArray(s.flag)
			p.Playbook.SetValue(s.setting, "--"+s.flag, true, list...)
		case s.kind == "switch":
			err = errors.Join(err, p.Playbook.Set(s.setting+"="+flag.Value.String()))
		default:
			p.Playbook.SetValue(s.setting, "--"+s.flag, false, flag.Value.String())
		}
	}
	if err == nil && !cmd.Flags().Changed("name") {
		err = a.nameBuild(cmd.Context(), p)
	}
	if err != nil {
		return err
	}
	if dry, _ := cmd.Flags().GetBool("dry-run"); dry {
		// A dry run needs no builder, and no key.
		p.LoadLedger = noLedger
		return nil
	}
	if err := a.chooseBuilder(f); err != nil {
		return err
	}
	return f.review.choose(p)
}

// findRepo gives the folder, or the nearest around it, that a playbook claims.
func (a *app) findRepo(given string) (string, error) {
	start, err := filepath.Abs(given)
	if err != nil {
		return "", err
	} else if info, err := os.Stat(start); err != nil || !info.IsDir() {
		return "", fmt.Errorf("--repo: %s is not a folder", given)
	}
	for dir := start; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := playbook.Find(a.home, dir); !errors.Is(err, playbook.ErrUnknown) {
			return dir, err
		}
	}
	return "", fmt.Errorf("%s is not in a git repository; go to one, or give --repo", start)
}

func (a *app) chooseBuilder(f *buildFlags) error {
	l, err := f.plan.LoadLedger()
	if err != nil {
		return err
	}
	player, bound := &f.plan.Player, l.Lookup(f.plan.Name, ledger.Player)
	switch {
	case f.builder == "model" && bound.Model == nil:
		return errors.New("--builder model: the ledger gives the player no model; give it one with `cairn ledger init`")
	case f.builder == "model":
		player.Plugin, player.At = f.builder, "--builder"
	case f.builder != "":
		bindAgent(player, bound, "--builder", map[string]any{builderSetting: f.builder})
	case !bound.Named && bound.Model == nil:
		return errors.New("nobody is there to build: give --builder (codex, claude, aider, opencode, gemini or a command), or give the player a model with `cairn ledger init`")
	}
	return nil
}

// preview shows how the tasks were read.
func (a *app) preview(cmd *cobra.Command, f *buildFlags) error {
	b, err := build.Preview(cmd.Context(), &f.plan)
	switch {
	case err != nil:
		return badInput(err)
	case b.Whole == nil:
		return badInput(errors.New("there is nothing to build: give a TASK or --spec"))
	case b.Planned && len(b.Tasks) == 0:
		b.Tasks = []*goals.Task{b.Whole}
	}
	if f.json {
		return a.printJSON(map[string]any{"tasks": b.Tasks, "concerns": append([]string{}, b.Concerns...)})
	}
	for _, t := range b.Tasks {
		a.printTask(t)
	}
	if !b.Planned {
		a.printWhole(b.Whole)
	}
	for _, concern := range b.Concerns {
		a.hang(a.stdout, "Note: ", concern)
	}
	if b.Planned {
		fmt.Fprintln(a.stdout, "The planner splits it into chunks once the session begins. Nothing was run.")
	} else {
		fmt.Fprintf(a.stdout, "%s. Nothing was run.\n", count(len(b.Tasks), "task"))
	}
	return nil
}
