package desktop

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"syscall"

	"github.com/jezek/xgb/xproto"
)

// watchdogVariable holds a display's name in a process that is to be its watchdog.
const watchdogVariable = "CAIRN_KEY_WATCHDOG"

// An X server keeps a key down after the client that pressed it has gone, and a process that is
// killed can't let go. So this executable is started again, in a session of its own, to be told of
// every press and release, and to release what is still down once the telling stops.
func init() {
	if display := os.Getenv(watchdogVariable); display != "" {
		os.Exit(keepWatch(display))
	}
}

func keepWatch(display string) int {
	conn, _, err := connect(display)
	if err != nil {
		return 1
	}
	fmt.Println()
	down := map[input]bool{}
	for event := make([]byte, 2); ; {
		if _, err := io.ReadFull(os.Stdin, event); err != nil {
			break
		}
		if event[0] == xproto.KeyPress || event[0] == xproto.ButtonPress {
			down[input{event[0], event[1]}] = true
		} else {
			delete(down, input{event[0] - 1, event[1]})
		}
	}
	for in := range down {
		in.release(conn)
	}
	return 0
}

// watchdog is the way to such a process. A nil one is none.
type watchdog struct{ tell io.WriteCloser }

func startWatchdog(display string) (*watchdog, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(self)
	cmd.Env, cmd.SysProcAttr = append(os.Environ(), watchdogVariable+"="+display), &syscall.SysProcAttr{Setsid: true}
	tell, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	ready, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		_, err = ready.Read(make([]byte, 1))
		go func() { _ = cmd.Wait() }()
	}
	if err != nil {
		return nil, fmt.Errorf("the watchdog that lets go of keys could not start: %w", err)
	}
	return &watchdog{tell}, nil
}

func (w *watchdog) note(event, code byte) { _, _ = w.tell.Write([]byte{event, code}) }

func (w *watchdog) dismiss() {
	if w != nil {
		w.tell.Close()
	}
}
