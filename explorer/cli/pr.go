package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/explorer/internal/build/goals"
)

func prCommand(a *app) *cobra.Command {
	var remote string
	var dry bool
	cmd := &cobra.Command{
		Use:   "pr NAME",
		Short: "Push a build's branch, and open a pull request with gh",
		Long: `Push a build's branch, and open a pull request with GitHub's gh, or renew the text of the open one.

Its text says what changed, what proves that and what doesn't. It is a draft while any work is unproven.`,
		Args: exactly("NAME"),
		RunE: func(cmd *cobra.Command, args []string) error {
			_, b, err := a.openProgress(args[0])
			if err != nil {
				return err
			}
			if b.Branch == nil || !slices.ContainsFunc(b.WithUnlisted(), (*goals.Task).HasCommit) {
				return badInput(fmt.Errorf("no work of %q is known to be on a branch; run `cairn build` first", args[0]))
			}
			title, body := proposal(b)
			if dry {
				fmt.Fprintf(a.stdout, "%s\n\n%s", oneLine(title), plain(body))
				return nil
			}
			if err := a.mayPropose(args[0], b); err != nil {
				return badInput(err)
			}
			address, err := propose(cmd.Context(), b, remote, title, body)
			if err == nil {
				fmt.Fprintln(a.stdout, oneLine(address))
			}
			return err
		},
	}
	cmd.Flags().StringVar(&remote, "remote", "origin", "push to this `remote`")
	cmd.Flags().BoolVar(&dry, "dry-run", false, "print the title and the text, and send nothing")
	return cmd
}

// mayPropose refuses a push that would have CI run files which the user hasn't seen.
func (a *app) mayPropose(name string, b *goals.Progress) error {
	for _, t := range b.WithUnlisted() {
		if t.Unseen() {
			return fmt.Errorf("%s: %s; look at that, and then run `%s`", t.ID, strings.Join(t.Notices, "; "), a.typed("accept "+quote(name)+" "+quote(t.ID)))
		}
	}
	if _, err := exec.LookPath("gh"); err != nil {
		return errors.New("there is no gh on PATH; install GitHub's command line, or copy the text from --dry-run")
	}
	return nil
}

// propose pushes the branch, and gives the address of its pull request.
func propose(ctx context.Context, b *goals.Progress, remote, title, body string) (address string, err error) {
	run := func(input, program string, args ...string) (string, error) {
		cmd := exec.CommandContext(ctx, program, args...)
		var stderr bytes.Buffer
		cmd.Dir, cmd.Stdin, cmd.Stderr = b.Branch.Folder, strings.NewReader(input), &stderr
		out, err := cmd.Output()
		if err != nil {
			return "", fmt.Errorf("%s %s: %s (%w)", program, args[0], strings.TrimSpace(stderr.String()), err)
		}
		return strings.TrimSpace(string(out)), nil
	}
	head, ref := "--head="+b.Branch.Name, "refs/heads/"+b.Branch.Name
	if _, err := run("", "git", "push", "--quiet", "--", remote, ref+":"+ref); err != nil {
		return "", err
	}
	address, err = run("", "gh", "pr", "list", head, "--state=open", "--json=url", "--jq=.[0].url // empty")
	if err != nil {
		return "", err
	}
	if address != "" {
		_, err = run(body, "gh", "pr", "edit", address, "--body-file=-")
		return address, err
	}
	args := []string{"pr", "create", head, "--title=" + title, "--body-file=-"}
	if b.Branch.Base != "" {
		args = append(args, "--base="+b.Branch.Base)
	}
	if slices.ContainsFunc(b.WithUnlisted(), func(t *goals.Task) bool { return t.Status == goals.Unproven }) {
		args = append(args, "--draft")
	}
	return run(body, "gh", args...)
}
