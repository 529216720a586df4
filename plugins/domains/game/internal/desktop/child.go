package desktop

import (
	"bufio"
	"context"
	"crypto/rand"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// child is a program in this process's group, so that it dies with the plugin. A nil one is none.
type child struct {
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

func start(command []string, folder, logName string, extra *os.File, env ...string) (*child, error) {
	path, err := Find(command[0])
	if err != nil {
		return nil, err
	}
	c := &child{cmd: exec.Command(path, command[1:]...), log: filepath.Join(folder, logName), done: make(chan struct{})}
	out, err := os.Create(c.log)
	if err != nil {
		return nil, err
	}
	defer out.Close()
	c.cmd.Dir, c.cmd.Env, c.cmd.Stdout, c.cmd.Stderr = folder, append(os.Environ(), env...), out, out
	if extra != nil {
		c.cmd.ExtraFiles = []*os.File{extra}
	}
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
	return fmt.Errorf("%s ended (%s): %s; its output is in %s", filepath.Base(c.cmd.Path), c.cmd.ProcessState, lines[len(lines)-1], c.log)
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

// startServer starts an Xvfb that only this process and its children can use. It points this
// process's XAUTHORITY at the display's key, which is the only way to give xgb one.
func startServer(ctx context.Context, folder string, size image.Point) (*child, string, error) {
	const anyHostAnyDisplay = "\xff\xff\x00\x00\x00\x00"
	authority := filepath.Join(folder, "Xauthority")
	entry := anyHostAnyDisplay + "\x00\x12MIT-MAGIC-COOKIE-1\x00\x10" + rand.Text()[:16]
	if err := os.WriteFile(authority, []byte(entry), 0o600); err != nil {
		return nil, "", err
	}
	if err := os.Setenv("XAUTHORITY", authority); err != nil {
		return nil, "", err
	}
	told, tell, err := os.Pipe()
	if err != nil {
		return nil, "", err
	}
	defer told.Close()
	screen := fmt.Sprintf("%dx%dx24", size.X, size.Y)
	server, err := start([]string{"Xvfb", "-displayfd", "3", "-auth", authority, "-nolisten", "tcp", "-screen", "0", screen}, folder, "Xvfb.log", tell)
	tell.Close()
	if err != nil {
		return nil, "", err
	}
	defer context.AfterFunc(ctx, server.stop)()
	number, err := bufio.NewReader(told).ReadString('\n')
	if err != nil {
		server.stop()
		return nil, "", server.why()
	}
	return server, ":" + strings.TrimSpace(number), nil
}
