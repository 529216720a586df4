package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Walls say what commands may read and write. The system is read-only. The user's home, /tmp and
// /run are replaced, but for toolchains and build caches.
type Walls struct {
	// Private is a folder in which "home" and "tmp" stand in for the user's.
	Private string
	// Caches holds the build caches that the user doesn't have yet.
	Caches string
	// Hidden folders look empty, but for what is Readable or Writable in them.
	Hidden, Readable, Writable []string
	// Toolchains are readable too, unless one is the whole of a hidden folder.
	Toolchains []string
}

// Paths under the user's home.
var (
	toolchains = []string{
		".asdf", ".bun", ".cargo/bin", ".cargo/config.toml", ".config/go/env", ".config/mise", ".deno",
		".local/bin", ".local/lib", ".local/pipx", ".local/share/fnm", ".local/share/mise", ".local/share/pipx",
		".local/share/uv/python", ".local/share/uv/tools", ".nvm", ".pyenv", ".rbenv", ".rustup", ".sdkman",
		".tool-versions", ".volta", "sdk", ".cache/ms-playwright", ".cache/node/corepack",
	}
	caches = []string{
		".cache/go-build", "go/pkg", ".npm/_cacache", ".cache/yarn", ".local/share/pnpm/store", ".cache/pip",
		".cache/uv", ".cargo/registry", ".cargo/git", ".m2/repository", ".gradle/caches",
	}
	cacheVariables = []string{"GOCACHE", "GOMODCACHE", "PIP_CACHE_DIR", "UV_CACHE_DIR"}
)

// Try reports why commands can't be confined here, if they can't.
func Try(ctx context.Context) error {
	if _, err := exec.LookPath("bwrap"); err != nil {
		return errors.New("bubblewrap (bwrap) is not on PATH")
	}
	words := append(opening(), "--unshare-net", "--", "/bin/sh", "-c", ":")
	if out, err := exec.CommandContext(ctx, words[0], words[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("bubblewrap doesn't work here (%s)", cmp.Or(strings.TrimSpace(string(out)), err.Error()))
	}
	return nil
}

func opening() []string {
	bwrap, _ := exec.LookPath("bwrap")
	return []string{
		bwrap, "--die-with-parent", "--new-session", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL",
		"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc",
	}
}

// mounts holds bubblewrap's option for each path in the sandbox, less the path.
type mounts map[string][]string

// bind shows a path as it is, by its own name and by the one that its links lead to.
func (m mounts) bind(option, path string) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return
	}
	m[target] = []string{option, target}
	if m.hides(path) {
		m[path] = m[target]
	}
}

// hides reports whether the nearest mount above a path shows something other than the host's.
func (m mounts) hides(path string) bool {
	for ; path != "/" && path != "."; path = filepath.Dir(path) {
		if option, ok := m[path]; ok {
			return !strings.HasSuffix(option[0], "-try")
		}
	}
	return false
}

// cover puts a mount over a folder, if there is one.
func (m mounts) cover(folder string, option ...string) {
	if target, err := filepath.EvalSymlinks(folder); err == nil && target != "/" && filepath.IsAbs(target) {
		m[target] = option
	}
}

// reveal makes a hidden path readable, unless that would uncover all of a hidden folder.
func (m mounts) reveal(path string) {
	target, err := filepath.EvalSymlinks(path)
	if err == nil && filepath.IsAbs(path) && m[target] == nil && (m.hides(path) || m.hides(target)) {
		m.bind("--ro-bind-try", filepath.Clean(path))
	}
}

var absolutePath = regexp.MustCompile(`'(/[^']+)'|"(/[^"]+)"|(?:^|[\s=])(/[^\s;&|<>()'"]+)`)

// Prefix is the bubblewrap command line for work in a folder, with the network open and without
// the closing "--". It is to be started in that folder. The programs are readable too.
func (w *Walls) Prefix(folder string, programs ...string) []string {
	m := mounts{}
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	for _, hidden := range slices.Concat(w.Hidden, []string{"/run", "/var/tmp"}) {
		m.cover(hidden, "--tmpfs")
	}
	m.cover("/tmp", "--bind", made(w.Private, "tmp"))
	m.cover(home, "--bind", made(w.Private, "home"))
	w.share(m, home)
	m.bind("--bind-try", folder)
	for _, path := range w.Writable {
		m.bind("--bind-try", path)
	}
	for _, path := range w.Readable {
		m.bind("--ro-bind-try", path)
	}
	for _, path := range programs {
		m.reveal(path)
	}
	words := opening()
	for _, path := range slices.Sorted(maps.Keys(m)) {
		words = append(append(words, m[path]...), path)
	}
	for _, entry := range os.Environ() {
		if keyring.MatchString(entry) {
			name, _, _ := strings.Cut(entry, "=")
			words = append(words, "--unsetenv", name)
		}
	}
	return append(words, "--setenv", "TMPDIR", "/tmp")
}

// share lets in the toolchains, what is on PATH, name lookups and the build caches.
func (w *Walls) share(m mounts, home string) {
	for _, path := range toolchains {
		m.reveal(filepath.Join(home, path))
	}
	for _, path := range slices.Concat(w.Toolchains, filepath.SplitList(os.Getenv("PATH")), []string{"/etc/resolv.conf", "/run/current-system"}) {
		m.reveal(path)
	}
	for _, name := range cacheVariables {
		if path := os.Getenv(name); filepath.IsAbs(path) {
			m.bind("--bind-try", path)
		}
	}
	for _, cache := range caches {
		path := filepath.Join(home, cache)
		if _, err := os.Stat(path); err == nil {
			m.bind("--bind-try", path)
		} else if m.hides(path) {
			m[path] = []string{"--bind", made(w.Caches, cache)}
		}
	}
}

// made makes a folder. If that fails, bubblewrap names the missing folder.
func made(parent, name string) string {
	folder := filepath.Join(parent, name)
	_ = os.MkdirAll(folder, 0o700)
	return folder
}

var script = regexp.MustCompile(`\.(sh|bash|py|[cm]?js|ts|rb|pl)$`)

// programsIn lists the executables and scripts that a line names by their whole path.
func programsIn(line string) (paths []string) {
	for _, found := range absolutePath.FindAllStringSubmatch(line, -1) {
		path := cmp.Or(found[1:]...)
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || script.MatchString(path)) {
			paths = append(paths, path)
		}
	}
	return paths
}

var (
	// keyring matches the variables that lead to a holder of the user's keys.
	keyring = regexp.MustCompile(`^(SSH_AUTH_SOCK|GPG_AGENT_INFO|DBUS_SESSION_BUS_ADDRESS)=`)
	// misleading matches those that would point git at the user's index, or that are the root's word to a plugin.
	misleading = regexp.MustCompile(`^(GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|NAMESPACE|PREFIX)|CAIRN_PLUGIN|PLUGIN_\w+)=`)
)

// Environ is the environment that commands start from. The root has already taken the keys out.
func Environ() []string { return slices.DeleteFunc(os.Environ(), misleading.MatchString) }
