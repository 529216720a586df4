package launch

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/cairn/cairn/internal/tether"
)

// process runs a plugin for go-plugin, whose own runner would share the terminal's input and wait
// on grandchildren. It implements runner.Runner.
type process struct {
	cmd      *exec.Cmd
	output   *output
	lifeline *tether.Line
	// handshake gives the first line of standard output.
	handshake io.ReadCloser
	// exited is closed when the process and its group are gone, and their output is read.
	exited chan struct{}
}

func newProcess(command, env []string, out *output) *process {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = env
	return &process{cmd: cmd, output: out, exited: make(chan struct{})}
}

func (p *process) Start(context.Context) error {
	lifeline, err := tether.Hand(p.cmd)
	if err != nil {
		close(p.exited)
		return err
	}
	stdout, stdoutEnd, err1 := os.Pipe()
	stderr, stderrEnd, err2 := os.Pipe()
	defer closeAll(stdoutEnd, stderrEnd)
	p.cmd.Stdout, p.cmd.Stderr = stdoutEnd, stderrEnd
	err = errors.Join(err1, err2)
	if err == nil {
		err = p.cmd.Start()
	}
	if err != nil {
		closeAll(lifeline, stdout, stderr)
		close(p.exited)
		return err
	}
	p.lifeline = lifeline
	var reading sync.WaitGroup
	handshake, first := io.Pipe()
	p.handshake = handshake
	reading.Go(func() { p.readStdout(stdout, first) })
	reading.Go(func() { _, _ = io.Copy(&p.output.inlets[pipedStderr], stderr) })
	go func() {
		_ = p.cmd.Wait()
		p.signal(syscall.SIGKILL)
		// A child that left the group may hold the pipes open for ever.
		cut := time.AfterFunc(200*time.Millisecond, func() { closeAll(stdout, stderr, handshake) })
		reading.Wait()
		cut.Stop()
		closeAll(lifeline, stdout, stderr)
		close(p.exited)
	}()
	return nil
}

// readStdout passes on the handshake, and logs every other line.
func (p *process) readStdout(stdout io.Reader, first io.WriteCloser) {
	r, log := bufio.NewReader(stdout), &p.output.inlets[pipedStdout]
	line, _ := r.ReadSlice('\n')
	if strings.Count(string(line), "|") < 3 {
		_, _ = log.Write(line)
	}
	_, _ = first.Write(line)
	_ = first.Close()
	_, _ = io.Copy(log, r)
}

// signal reaches the whole group, for as long as there is one.
func (p *process) signal(s syscall.Signal) {
	select {
	case <-p.exited:
	default:
		_ = syscall.Kill(-p.cmd.Process.Pid, s)
	}
}

// ended says how the process ended, if it does so within a moment.
func (p *process) ended(moment time.Duration) (string, bool) {
	select {
	case <-p.exited:
		return p.cmd.ProcessState.String(), true
	case <-time.After(moment):
		return "", false
	}
}

func (p *process) Kill(context.Context) error {
	p.signal(syscall.SIGKILL)
	return nil
}

func (p *process) Wait(context.Context) error {
	<-p.exited
	return nil
}

func (p *process) ID() string {
	if p.cmd.Process == nil {
		return ""
	}
	return strconv.Itoa(p.cmd.Process.Pid)
}

func (p *process) Name() string                    { return p.cmd.Path }
func (p *process) Stdout() io.ReadCloser           { return p.handshake }
func (p *process) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (p *process) Diagnose(context.Context) string { return "" }

func (p *process) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (p *process) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}

func closeAll(files ...io.Closer) {
	for _, f := range files {
		_ = f.Close()
	}
}
