package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// echoTime is how soon after a signal another is the same one again: timeout(1), for one, signals
// both the process and its group.
const echoTime = 100 * time.Millisecond

// untilSignal ends the context at the first signal to stop, and the process at the second.
func untilSignal(ctx context.Context, say func(string)) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	// Without this, a closed pipe would kill the session at its next line of progress.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	// A logout brings hangups and a SIGTERM in any order, so a hangup is never counted.
	stops, hangups := make(chan os.Signal, 1), make(chan os.Signal, 1)
	signal.Notify(stops, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(hangups, syscall.SIGHUP)
	}
	go func() {
		<-hangups
		cancel()
	}()
	go func() {
		<-stops
		cancel()
		time.Sleep(echoTime)
		if len(stops) > 0 {
			<-stops
		}
		// Output may be blocked, and a second signal must not wait for it.
		go say("Ending the run and wrapping up. Press Ctrl-C again to leave at once.")
		<-stops
		os.Exit(exitFault)
	}()
	return ctx, cancel
}
