package desktop

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// child is a program that this process has started. A nil one is none.
type child struct {
	name string
	cmd  *exec.Cmd
	log  string
	done chan struct{}
}

// Find gives a program's path. Debian keeps games in a folder that is often not on PATH.
func Find(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil && !strings.Contains(program, "/") {
		path, err = exec.LookPath(filepath.Join("/usr/games", program))
	}
	if err != nil {
		return "", fmt.Errorf("the program %q is not installed, or not on PATH", program)
	}
	return filepath.Abs(path)
}

// start runs a program's command in a folder, where its output is kept.
func start(program string, cmd *exec.Cmd, folder, logName string) (*child, error) {
	c := &child{name: filepath.Base(program), cmd: cmd, log: filepath.Join(folder, logName), done: make(chan struct{})}
	out, err := os.Create(c.log)
	if err != nil {
		return nil, err
	}
	defer out.Close()
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, out, out
	if err := c.cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = c.cmd.Wait()
		close(c.done)
	}()
	return c, nil
}

func (c *child) ended() bool {
	if c == nil {
		return false
	}
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

// why tells how a child that has ended did so.
func (c *child) why() error {
	text, _ := os.ReadFile(c.log)
	lines := strings.Split(strings.TrimSpace(string(text[max(len(text)-400, 0):])), "\n")
	return fmt.Errorf("%s ended (%s): %s; its output is in %s", c.name, c.cmd.ProcessState, lines[len(lines)-1], c.log)
}

// startGame leaves the game in this process's group, so that it dies with the plugin.
func startGame(command []string, folder, display string) (*child, error) {
	path, err := Find(command[0])
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(path, command[1:]...)
	cmd.Env = append(os.Environ(), "DISPLAY="+display, "WAYLAND_DISPLAY=", "SDL_VIDEODRIVER=x11")
	return start(path, cmd, folder, "game.log")
}

// stop asks a child to end, and soon insists: a plugin whose root has died has one second.
func (c *child) stop() {
	if c == nil {
		return
	}
	_ = c.cmd.Process.Signal(syscall.SIGTERM)
	select {
	case <-c.done:
	case <-time.After(300 * time.Millisecond):
		_ = c.cmd.Process.Kill()
		<-c.done
	}
}
