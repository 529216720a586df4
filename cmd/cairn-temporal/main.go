// Cairn-temporal runs the cells of a benchmark on many machines, through Temporal.
//
// It holds no part of Cairn. The one who asks has `cairn bench` list the cells and write the
// report (ask.go); a workflow hands the cells out (matrix.go); each worker has `cairn bench` run
// one (worker.go). Files travel through the Temporal server, as parcels (parcel.go).
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"
)

// Exit statuses, as cairn's.
const (
	exitFault    = 1
	exitBadInput = 2
)

// common is what both commands are given.
type common struct {
	address, namespace, queue string
	cairn                     cairn
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	c, status := &common{}, exitBadInput
	root := &cobra.Command{
		Use: "cairn-temporal", Short: "Run a Cairn benchmark on many machines, through Temporal",
		SilenceUsage: true, SilenceErrors: true,
		PersistentPreRun: func(*cobra.Command, []string) { status = exitFault },
	}
	flags := root.PersistentFlags()
	flags.StringVar(&c.address, "address", "", "the Temporal server's `HOST:PORT` (default $TEMPORAL_ADDRESS, or localhost:7233)")
	flags.StringVar(&c.namespace, "namespace", "", "its `namespace` (default $TEMPORAL_NAMESPACE, or default)")
	flags.StringVar(&c.queue, "queue", "cairn", "the task `queue` that the workers poll")
	flags.StringVar(&c.cairn.program, "cairn", "", "the cairn `program` (default: the one beside this, or on PATH)")
	flags.StringVar(&c.cairn.home, "home", "", "cairn's home `folder` on this machine")
	root.AddCommand(benchCommand(c), workerCommand(c))
	err := root.ExecuteContext(ctx)
	if told, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(max(told.ExitCode(), exitFault))
	} else if err != nil {
		fmt.Fprintln(os.Stderr, "cairn-temporal:", err)
		os.Exit(status)
	}
}

// dial takes TLS and keys from where Temporal's own command does.
func (c *common) dial(ctx context.Context) (client.Client, error) {
	options, err := envconfig.LoadDefaultClientOptions()
	if err != nil {
		return nil, err
	}
	if c.address != "" {
		options.HostPort = c.address
	}
	if c.namespace != "" {
		options.Namespace = c.namespace
	}
	options.Logger = log.NewStructuredLogger(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn})))
	server, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("%w; give --address, or start a server with `temporal server start-dev`", err)
	}
	return server, nil
}
