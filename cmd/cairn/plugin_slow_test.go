//go:build slow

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
			"domain": {"Places: 5.", "Death came on going down from Yard, in run 1", "scored 10"},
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
