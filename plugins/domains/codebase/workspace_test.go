package codebase

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

func TestActionsAndTheirEffects(t *testing.T) {
	r := newRig(t, with(project, files{"dos.txt": "a\r\nb\r\n", "long.txt": strings.Repeat("a line of some length\n", 2000)}), nil)
	j := r.attempt()
	for _, c := range []struct {
		action    string
		arguments set
		effect    sdk.Effect
		says      string
	}{
		{"write", set{"path": "src/a.txt", "content": "one\ntwo\ntwo\n"}, sdk.EffectChanged, "Wrote"},
		{"write", set{"path": "src/a.txt", "content": "one\ntwo\ntwo\n"}, sdk.EffectNone, "nothing changed"},
		{"write", set{"path": "src/a.txt", "text": "x"}, sdk.EffectNone, `unknown field "text"`},
		{"edit", set{"path": "src/a.txt", "old": "two", "new": "2"}, sdk.EffectNone, "2 times"},
		{"edit", set{"path": "src/a.txt", "old": "six", "new": "6"}, sdk.EffectNone, "not in src/a.txt"},
		{"edit", set{"path": "src/a.txt", "old": "one\n", "new": ""}, sdk.EffectChanged, "line 1"},
		{"edit", set{"path": "dos.txt", "old": "a\nb", "new": "c\nd"}, sdk.EffectChanged, "Edited"},
		{"read", set{"path": j.reply.Workspace.Folder + "/dos.txt"}, sdk.EffectShown, "c\r\nd"},
		{"read", set{"path": "."}, sdk.EffectShown, "src/\n"},
		{"read", set{"path": "long.txt", "line": 100}, sdk.EffectShown, "It has 2000 lines. Read on from line"},
		{"search", set{"pattern": "tw.", "path": "src"}, sdk.EffectShown, "src/a.txt:2: two"},
		{"search", set{"pattern": "$(cat"}, sdk.EffectShown, "check.sh:1:"},
		{"search", set{"pattern": "line"}, sdk.EffectShown, "There are more"},
		{"shell", set{"command": "yes | head -c 1000000"}, sdk.EffectShown, "bytes left out"},
		{"shell", set{"command": "echo oops >&2; exit 4"}, sdk.EffectNone, "oops\n\n[exit status 4]"},
		{"shell", set{"command": "echo more >> src/a.txt; false"}, sdk.EffectChanged, "exit status 1"},
		{"shell", set{"command": "cat; sleep 100", "seconds": 1}, sdk.EffectNone, "no end after 1s"},
		{"shell", set{"command": "ln -s '" + r.top + "' out; mkfifo pipe"}, sdk.EffectChanged, ""},
		{"read", set{"path": "pipe"}, sdk.EffectNone, "not a plain file"},
		{"read", set{"path": "out/value.txt"}, sdk.EffectNone, "escapes"},
		{"write", set{"path": "out/value.txt", "content": "x"}, sdk.EffectNone, ""},
		{"write", set{"path": "../index", "content": "x"}, sdk.EffectNone, "not among"},
		{"write", set{"path": ".git/config", "content": "x"}, sdk.EffectNone, "not among"},
	} {
		o := j.act(c.action, c.arguments)
		if o.Effect != c.effect || !strings.Contains(o.Text, c.says) || len(o.Text) > 13<<10 {
			t.Errorf("%s %v: %v, %.300q (%d bytes); want %v, %q", c.action, c.arguments, o.Effect, o.Text, len(o.Text), c.effect, c.says)
		}
	}
	equal(t, r.git("status", "--short"), "")
}

func TestTheSandboxKeepsTheUsersFilesAndTheNetworkAway(t *testing.T) {
	r := newRig(t, project, nil)
	r.write(files{".env": "a key"})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	defer listener.Close()
	connect := fmt.Sprintf("exec 3<>/dev/tcp/127.0.0.1/%d", listener.Addr().(*net.TCPAddr).Port)
	r.settings["setup"] = connect
	other, j := r.attempt(), r.attempt()
	before := r.fingerprint()

	for _, command := range []string{
		connect, "cat '" + r.top + "/.env'", "cat '" + r.top + "/.git/config'", "touch '" + r.top + "/.git/objects/x'",
		"ls '" + other.reply.Workspace.Folder + "'", "cat ../index", "cat '" + r.home + "/runs/2.json'",
	} {
		if o := j.act("shell", set{"command": command}); o.Effect != sdk.EffectNone {
			t.Errorf("%s went through: %s", command, o.Text)
		}
	}
	j.sh("echo kept > /tmp/scratch; rm -rf '" + r.top + "/value.txt'")
	equal(t, j.sh("cat /tmp/scratch"), "kept")
	equal(t, r.fingerprint(), before)

	w := j.reply.Workspace
	outside := exec.Command(w.Sandbox[0], slices.Concat(w.Sandbox[1:], []string{"--", "bash", "-c", connect + " && touch made"})...)
	outside.Dir = w.Folder
	r.must(outside.Run())
	equal(t, j.check().Work.Files[0], "made")
}

func TestACopiedVirtualEnvironmentImportsTheWorkAndNotTheUsersCheckout(t *testing.T) {
	const check = "python -c 'import lib, sys; print(sys.executable); sys.exit(lib.VALUE != 1)' && tool"
	r := newRig(t, files{"src/lib.py": "VALUE = 1\n", ".gitignore": ".venv\n"}, set{"gates": []any{check}})
	needs(t, "python3")
	venv := filepath.Join(r.top, ".venv")
	r.must(exec.Command("python3", "-m", "venv", "--without-pip", venv).Run())
	sites, _ := filepath.Glob(filepath.Join(venv, "lib/*/site-packages"))
	r.must(os.WriteFile(filepath.Join(sites[0], "lib.pth"), []byte(r.top+"/src\n"), 0o644))
	r.write(files{".venv/bin/tool": "#!" + venv + "/bin/python\nimport lib\n"})

	j := r.attempt()
	interpreter := j.reply.Workspace.Folder + "/.venv/bin/python"
	contains(t, j.reply.Facts, ": "+interpreter)
	equal(t, j.sh(check), interpreter)
	j.sh("echo 'VALUE = 2' > src/lib.py")
	j.fails(check)
	j.sh("echo 'VALUE = 3 - 2' > src/lib.py")
	equal(t, strings.Join(j.passes().Work.Files, " "), "src/lib.py")
}

func TestExploringEndsAndChangesNothing(t *testing.T) {
	r := newRig(t, with(project, files{"app/main.py": "from lib import x\n", "lib/x.py": ""}), set{"task": "", "gates": []any{"sh check.sh && touch built", "false"}})
	r.write(files{"value.txt": "dirty"})
	before := r.fingerprint()
	d := r.process()
	goals, err := d.Goals(t.Context())
	r.must(err)
	equal(t, goals.Whole, nil)
	reply, err := d.Start(t.Context(), &sdk.StartRequest{Run: 1})
	r.must(err)
	for _, step := range []struct {
		action string
		effect sdk.Effect
		score  int64
	}{
		{"try rm -rf .", sdk.EffectNone, 0}, {"try false", sdk.EffectNone, 0}, {"try sh check.sh && touch built", sdk.EffectChanged, 1},
		{"open lib", sdk.EffectMoved, 1}, {"up", sdk.EffectMoved, 1}, {"open app", sdk.EffectMoved, 1}, {"import lib", sdk.EffectMoved, 1},
	} {
		equal(t, reply.Observation.Outcome, sdk.GoesOn)
		reply, err = d.Act(t.Context(), &sdk.Action{Name: step.action})
		r.must(err)
		equal(t, reply.Observation.Effect, step.effect)
		equal(t, reply.Observation.GetScore(), step.score)
	}
	equal(t, reply.Observation.Outcome, sdk.Done)
	contains(t, reply.Observation.Reason, "packages: 3, imports: 1", "built` works", "`false` fails")
	equal(t, r.fingerprint(), before)
}
