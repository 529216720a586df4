package cli

import (
	"io"
	"os"
	"syscall"

	"github.com/cairn/cairn/explorer/internal/bench"
)

// holdLifeline has the process stop, as at a SIGTERM, once whoever started it is gone; if they asked for that.
func holdLifeline() {
	if os.Getenv(bench.Lifeline) == "" {
		return
	}
	_ = os.Unsetenv(bench.Lifeline)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		_ = syscall.Kill(os.Getpid(), syscall.SIGTERM)
	}()
}
