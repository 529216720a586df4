package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// release is set by GoReleaser, through the linker.
var release string

// edition says which Cairn this is. The commit is empty if the build recorded none.
type edition struct {
	Version  string `json:"version"`
	Commit   string `json:"commit"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
}

func thisBuild() edition {
	e := edition{Version: release, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok {
		e.Version = cmp.Or(e.Version, strings.Trim(info.Main.Version, "()"))
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				e.Commit = setting.Value
			}
		}
	}
	e.Version = cmp.Or(e.Version, "devel")
	return e
}

func (e edition) String() string {
	commit := ""
	if e.Commit != "" {
		commit = fmt.Sprintf("commit %.12s, ", e.Commit)
	}
	return fmt.Sprintf("%s (%s%s, %s)", e.Version, commit, e.Go, e.Platform)
}

func versionCommand(a *app) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "version", Short: "Show which version this is", Args: exactly(),
		// It needs no home folder.
		PersistentPreRun: func(*cobra.Command, []string) { a.started = true },
		RunE: func(*cobra.Command, []string) error {
			if asJSON {
				return a.printJSON(thisBuild())
			}
			_, err := fmt.Fprintln(a.stdout, "cairn", thisBuild())
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print it as JSON")
	return cmd
}
