package cli

import "github.com/spf13/cobra"

// addWeb gives a session's command the flag --web.
func addWeb(*cobra.Command) {}

// serveSession serves the pages of the records kept under a name, if --web asks for that, until
// stop is called. It is called before the session begins.
func (a *app) serveSession(_ *cobra.Command, _ string, _ func(string)) (stop func(), err error) {
	return func() {}, nil
}
