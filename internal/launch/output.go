package launch

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
)

const (
	// logSize is where a log becomes NAME.old, and a new one begins.
	logSize  = 1 << 20
	tailSize = 16 << 10
)

// output keeps what a plugin prints: in a log file of bounded size, and its tail for messages.
type output struct {
	mu   sync.Mutex
	path string
	file *os.File
	size int64
	tail []byte
	// secrets, if any, are blotted out.
	secrets *secrets
	inlets  [4]inlet
}

// The ways by which output comes. A plugin that leaves go-plugin to it sends its own over gRPC.
const (
	pipedStdout = iota
	pipedStderr
	sentStdout
	sentStderr
)

// inlet takes one stream, whose pieces may end in the middle of a secret.
type inlet struct {
	output *output
	held   string
}

func newOutput(path string, s *secrets) *output {
	o := &output{path: path, secrets: s}
	for i := range o.inlets {
		o.inlets[i].output = o
	}
	return o
}

// Write never fails: a plugin must not block, or die, for want of a log.
func (in *inlet) Write(printed []byte) (int, error) {
	o, text := in.output, string(printed)
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.secrets != nil {
		text, in.held = o.secrets.blot(in.held + text)
	}
	o.keep(text)
	return len(printed), nil
}

func (o *output) keep(p string) {
	o.tail = append(o.tail, p...)
	if extra := len(o.tail) - tailSize; extra > 0 {
		o.tail = o.tail[:copy(o.tail, o.tail[extra:])]
	}
	if o.file != nil && o.size >= logSize {
		_ = o.file.Close()
		_ = os.Rename(o.path, o.path+".old")
		o.file = nil
	}
	if o.file == nil && o.path != "" && len(p) > 0 {
		o.open()
	}
	n, _ := o.file.WriteString(p)
	o.size += int64(n)
}

func (o *output) open() {
	_ = os.MkdirAll(filepath.Dir(o.path), 0o700)
	o.file, _ = os.OpenFile(o.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if info, err := o.file.Stat(); err == nil {
		o.size = info.Size()
	}
}

func (o *output) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	for i := range o.inlets {
		o.keep(o.inlets[i].held)
		o.inlets[i].held = ""
	}
	_ = o.file.Close()
	o.file, o.path = nil, ""
}

// lastWords is the line most likely to say why the plugin ended, and where to read on.
func (o *output) lastWords() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	words := ""
	for line := range strings.Lines(string(o.tail)) {
		// A handshake that came after a stray line is not the cause; that line is.
		if line = strings.TrimSpace(line); line != "" && !strings.HasPrefix(line, "1|1|") {
			words = line
		}
		// Go prints the cause first, and then the stacks.
		if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
			break
		}
	}
	if words == "" {
		return ""
	}
	words = "; it printed \"" + strings.ToValidUTF8(words[:min(len(words), 300)], "") + `"`
	if o.file != nil {
		words += " (see " + o.path + ")"
	}
	return words
}
