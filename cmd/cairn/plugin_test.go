package main

import (
	"bufio"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protodelim"

	"github.com/cairn/cairn/plugins/sdk"
)

type checkJSON struct{ Name, Status, Detail, Mend string }

// passes checks a plugin, which must get as far as the last check.
func (r *rig) passes(args ...string) {
	r.t.Helper()
	checks := decode[[]checkJSON](r.t, r.cairn(append([]string{"plugin", "check", "--json"}, args...)...))
	if last := checks[len(checks)-1]; last.Name != "dies with the root" || last.Status != "passed" {
		r.t.Errorf("%+v", checks)
	}
}

// stubbornPerson stands at the terminal's end of a socket, and always goes east.
func stubbornPerson(r *rig) string {
	dir, err := os.MkdirTemp("/tmp", "cairn-test-") //nolint:usetesting // A socket's path must be short.
	r.must(err)
	listener, err := net.Listen("unix", filepath.Join(dir, "play"))
	r.must(err)
	r.t.Cleanup(func() { _, _ = listener.Close(), os.Remove(dir) })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = protodelim.UnmarshalFrom(bufio.NewReader(conn), &sdk.ChooseRequest{})
			_, _ = protodelim.MarshalTo(conn, sdk.Take(&sdk.Action{Name: "east"}))
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}

func TestEveryBundledPluginPassesTheCheck(t *testing.T) {
	for _, name := range slices.Sorted(maps.Keys(bundled)) {
		t.Run(name, func(t *testing.T) {
			r, args := newRig(t), []string{name}
			switch name {
			case "game":
				args = []string{"ridge", "--set", "realtime=false"}
			case "agent":
				args = []string{name, "--set", "builder='true'"}
			case "person":
				args = append(args, "--set", "socket="+stubbornPerson(r))
			case "codebase":
				needs(t, "git")
				r.write("README.md", "A repository.\n")
				r.shell("git init -q", "git add .", "git -c user.name=Test -c user.email=test@example.com commit -qm First")
				args = []string{r.dir}
			}
			r.passes(args...)
		})
	}
}

func TestCheckSaysWhatIsWrong(t *testing.T) {
	r := newRig(t)
	r.write("chatty", "#!/bin/sh\necho hello\n")
	p := r.start("plugin", "check", "./chatty")
	contains(t, p.finish(1), "FAIL  handshake", `"hello"`, "standard error", "0 passed, 1 failed")
	contains(t, p.stderr.String(), "cairn plugin log plugin-check")
	contains(t, r.cairn("plugin", "log", "plugin-check"), "hello")
	contains(t, r.fails(2, "plugin", "check", "./missing"), "missing", "build it")
	contains(t, r.fails(2, "plugin", "check", "scuot"), `did you mean "scout"?`)
	contains(t, r.fails(2, "plugin", "check", "agent"), "builder", "--set KEY=VALUE")
	contains(t, r.fails(2, "plugin", "check", "game"), "ridge")
	contains(t, r.fails(2, "plugin", "check", "caves", "--set", "rooms=many"), "--set rooms")
}

func TestListSaysWhereEachPluginIsAndLogWhatItPrinted(t *testing.T) {
	r := newRig(t)
	own := r.write("bin/cairn-loud", "#!/bin/sh\necho one >&2\necho two >&2\nexec "+filepath.Join(r.home, "plugins", "cairn-corridor")+"\n")
	hidden := r.write("bin/cairn-scout", "#!/bin/sh\n")
	r.env = []string{"PATH=" + filepath.Dir(own)}
	contains(t, strings.Join(strings.Fields(r.cairn("plugin", "list")), " "),
		"scout bundled", "corridor "+r.home, "loud "+own, "scout "+hidden+" (hidden")

	r.write("hall.yaml", "domain: loud\n")
	r.cairn("run", "hall.yaml", "--turns", "3")
	if got := r.cairn("plugin", "log", "hall", "domain", "--lines", "1"); got != "two\n" {
		t.Errorf("the log's end is %q", got)
	}
	contains(t, r.cairn("plugin", "log", "hall.yaml"), "== domain", "one\ntwo")
	contains(t, r.fails(2, "plugin", "log", "hall", "player"), "domain")
	contains(t, r.fails(2, "plugin", "log", "nowhere"), "no records")
	contains(t, r.fails(2, "run", "minigrid"), "cairn-gymnasium is not on PATH", "pip install")
}

func TestNewRefusesBadInputAndReplacesNothing(t *testing.T) {
	r := newRig(t)
	r.write("house/main.go", "mine")
	contains(t, r.fails(2, "plugin", "new", "house", "--sdk", clone(r)), "there already")
	contains(t, r.fails(2, "plugin", "new", "../house", "--sdk", clone(r)), "can't name a plugin")
	contains(t, r.fails(2, "plugin", "new", "hut", "--lang", "pyton"), `"python"`)
	contains(t, r.fails(2, "plugin", "new", "hut", "--sdk", r.dir), "no clone of Cairn")
	if entries, _ := os.ReadDir(r.path("house")); len(entries) != 1 || r.read("house/main.go") != "mine" {
		t.Errorf("it left %v", entries)
	}
}

func clone(r *rig) string {
	dir, err := filepath.Abs("../..")
	r.must(err)
	return dir
}

// shell runs lines in the working folder, with cairn on PATH, and returns what they printed.
func (r *rig) shell(lines ...string) string {
	r.t.Helper()
	p, bin := r.command(), r.t.TempDir()
	r.must(os.Symlink(p.Path, filepath.Join(bin, "cairn")))
	cmd := exec.Command("sh", "-ec", strings.Join(lines, "\n"))
	cmd.Dir, cmd.Env = r.dir, slices.Concat(p.Env, []string{"PATH=" + bin + ":" + os.Getenv("PATH")})
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%v:\n%s\n%s", err, strings.Join(lines, "\n"), out)
	}
	return string(out)
}

// needsPython skips a test unless the python3 on PATH has these modules, except in CI, where it fails.
func needsPython(t *testing.T, modules string) {
	t.Helper()
	if exec.Command("python3", "-c", "import "+modules).Run() == nil {
		return
	} else if os.Getenv("CI") != "" {
		t.Fatalf("CI must put a python3 on PATH that has %s", modules)
	}
	t.Skipf("python3 lacks one of %s; pip install './plugins/python[dev]' in an active virtual environment", modules)
}

func TestANewPluginWorksByTheCommandsThatArePrinted(t *testing.T) {
	for _, language := range []string{"go", "python"} {
		for kind, want := range map[string][]string{
			"domain": {"Places: 5.", "Going down from Yard was fatal", "scored 10"},
			"player": {"my-own: ", "500 turns"},
			"helper": {"Run 3 wasted"},
		} {
			t.Run(language+" "+kind, func(t *testing.T) {
				r := newRig(t)
				if needs(t, "go"); language == "python" {
					needsPython(t, "cairn, pytest")
				}
				printed := r.cairn("plugin", "new", "my-own", "--kind", kind, "--lang", language, "--dir", "a folder", "--sdk", clone(r))
				_, commands, _ := strings.Cut(printed, "Next:\n")
				// The environment that the tests run in stands for the one that these would make.
				lines := slices.DeleteFunc(strings.Split(commands, "\n"), func(line string) bool {
					return strings.Contains(line, ".venv") || strings.Contains(line, "pip install")
				})
				contains(t, r.shell(lines...), append(want, " 0 failed")...)
				if source := r.read("a folder/main.go") + r.read("a folder/plugin_my_own.py"); strings.Count(source, "\n") > 50 {
					t.Errorf("it has over 50 lines:\n%s", source)
				}
				if kind == "helper" {
					out := r.shell("cd 'a folder'", "cairn run caves --runs 1 --ledger ledger.yaml", "cairn show caves 1")
					contains(t, out, "Scorer: Run 1 wasted")
				}
			})
		}
	}
}

func TestGymnasiumPassesTheCheck(t *testing.T) {
	for _, args := range [][]string{
		{"minigrid"},
		{"mywayhome"},
		{"gymnasium", "--set", "env=FrozenLake-v1"},
		{"gymnasium", "--set", "env=Pendulum-v1", "--set", "frames=false"},
	} {
		t.Run(strings.Join(args, " "), func(t *testing.T) {
			r := newRig(t)
			needsPython(t, "cairn, minigrid, vizdoom")
			r.passes(args...)
			if left, _ := os.ReadDir(r.dir); len(left) > 0 {
				t.Errorf("it left %v in the working folder", left)
			}
		})
	}
}

func TestTheScoutSolvesMiniGrid(t *testing.T) {
	r := newRig(t)
	needsPython(t, "cairn, minigrid")
	s := r.session(0, "run", "minigrid", "--turns", "2000", "--goal", "score=1")
	if s.BestScore < 10 || s.Places < 10 {
		t.Errorf("%+v", s)
	}
	contains(t, r.cairn("map", "minigrid"), "door.")
}
