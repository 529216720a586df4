package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

func (r *rig) records(name, file string) string { return filepath.Join(r.home, "records", name, file) }

// pages starts the viewer, and returns what gets a page of it with its status.
func (r *rig) pages() func(path string) (int, string) {
	p := r.start("serve", "--listen", "127.0.0.1:0")
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+`)
	r.eventually("it prints an address", func() bool { return address.MatchString(p.stdout.String() + p.stderr.String()) })
	return func(path string) (int, string) {
		resp, err := http.Get(address.FindString(p.stdout.String()+p.stderr.String()) + path)
		r.must(err)
		defer resp.Body.Close()
		body, err := io.ReadAll(resp.Body)
		r.must(err)
		return resp.StatusCode, string(body)
	}
}

func TestPrunedRunsStillShowAndCarryOn(t *testing.T) {
	r := filming(t, "a b c d", 400)
	r.cairn(shoot...)
	shown, whole := r.cairn("show", "studio", "2"), r.cairn("export", "studio")
	contains(t, r.cairn("prune", "studio"), "no frames or prompts to remove")
	contains(t, r.cairn("prune", "studio", "--keep", "2", "--dry-run"), "would remove 2 frames (321 kB) and 2 prompts")
	equal(t, "after a dry run", r.cairn("export", "studio") == whole, true)
	contains(t, r.cairn("prune", "studio", "--keep", "0"), "Removed 3 frames (482 kB) and 3 prompts")
	frames, _ := os.ReadDir(r.records("studio", "frames"))
	equal(t, "the frames of the best run", len(frames), 1)

	equal(t, "a pruned run", r.cairn("show", "studio", "2"), shown)
	contains(t, r.cairn("calls", "studio", "2"), "the prompt has been pruned", "It went well.", "90 tokens in")
	contains(t, r.cairn("calls", "studio", "4"), "Well?")
	get := r.pages()
	_, pruned := get("/p/studio/runs/2")
	_, kept := get("/p/studio/runs/4")
	contains(t, pruned, "The frame is no longer kept.", "It has been pruned.", "It went well.")
	equal(t, "frames on the pages", []bool{strings.Contains(pruned, "/frames/"), strings.Contains(kept, "/frames/")}, []bool{false, true})
	r.write("pruned.jsonl", r.cairn("export", "studio"))
	r.cairn("import", "pruned.jsonl", "--name", "copy")
	contains(t, r.cairn("calls", "copy", "2"), "the prompt has been pruned")

	r.write("tasks.txt", "a\nb\nc\nd\ne\n")
	r.slots("east, '!await go', fix, '!done'")
	p := r.start(append(shoot, "--json")...)
	r.eventually("it has begun", func() bool { return strings.Contains(p.stderr.String(), "Limits") })
	contains(t, r.fails(2, "prune", "studio")+r.fails(2, "rescue", "studio"), "is running", "cairn stop studio")
	r.write("go", "")
	equal(t, "runs", decode[sessionJSON](t, p.finish(0)).Runs, 1)
}

// smallDisk gives a folder on a file system of 8 MiB. To make one it runs the test again inside
// bubblewrap, and then gives "".
func smallDisk(t *testing.T) string {
	const variable = "CAIRN_SMALL_DISK"
	if dir := os.Getenv(variable); dir != "" {
		return dir
	}
	needs(t, "bwrap")
	t.Parallel()
	self, _ := os.Executable()
	dir := t.TempDir()
	inside := exec.Command("bwrap", "--dev-bind", "/", "/", "--size", fmt.Sprint(8<<20), "--tmpfs", dir, "--die-with-parent", "--setenv", variable, dir,
		self, "-test.v", "-test.run=^"+t.Name()+"$")
	if out, err := inside.CombinedOutput(); err != nil || !bytes.Contains(out, []byte("--- PASS: "+t.Name())) {
		t.Fatalf("%v\n%s", err, out)
	}
	return ""
}

// moveHome puts the home, with its plugins, on another disk.
func (r *rig) moveHome(disk string) {
	r.must(os.Symlink(filepath.Join(r.home, "plugins"), filepath.Join(disk, "plugins")))
	r.home = disk
}

// fillDisk takes all the room that the home's disk has, and returns what gives it back.
func (r *rig) fillDisk() (makeRoom func()) {
	file, err := os.CreateTemp(r.home, "ballast")
	r.must(err)
	for block := make([]byte, 4096); err == nil; {
		_, err = file.Write(block)
	}
	if r.must(file.Close()); !errors.Is(err, syscall.ENOSPC) {
		r.t.Fatal(err)
	}
	return func() { r.must(os.Remove(file.Name())) }
}

func TestAFullDiskStopsASessionAndTheNextCarriesOn(t *testing.T) {
	disk := smallDisk(t)
	if disk == "" {
		return
	}
	r := newRig(t)
	r.moveHome(disk)
	makeRoom := r.fillDisk()
	contains(t, r.fails(1, "run", "caves", "--detach"), "the disk is full")
	makeRoom()

	p := r.start("run", "caves", "--json", "--notify", tell)
	r.eventually("a run is stored", func() bool { return strings.Contains(p.stderr.String(), "Run 1:") })
	makeRoom = r.fillDisk()
	stopped := decode[sessionJSON](t, p.finish(1))
	contains(t, p.stderr.String(), "the disk is full; make room")
	contains(t, r.told("ended"), "CAIRN_STOP_REASON=store\n", "CAIRN_EXIT_STATUS=1\n")
	contains(t, r.cairn("status", "caves"), "stopped (the disk is full)")
	turns := 0
	for _, run := range r.runs("caves") {
		equal(t, "helpers", statuses(run), allDone)
		turns += len(r.turns("caves", fmt.Sprint(run.Number)))
	}
	equal(t, "the turns stored", turns, stopped.Turns)

	makeMore := r.fillDisk()
	before := r.read(r.records("caves", "store.db"))
	for _, command := range []string{"run caves", "lesson add caves Mine.", "coach caves north", "rescue caves"} {
		contains(t, r.fails(1, strings.Fields(command)...), "the disk is full")
	}
	contains(t, r.cairn("map", "caves"), "north")
	equal(t, "the store is as it was", r.read(r.records("caves", "store.db")) == before, true)
	makeRoom()
	makeMore()
	equal(t, "the next session's turns", r.session(0, "run", "caves", "--turns", "50").Turns, 50)
}

func TestFramesThatFillTheDiskArePrunedAndABuildCarriesOn(t *testing.T) {
	disk := smallDisk(t)
	if disk == "" {
		return
	}
	r := newRig(t)
	r.moveHome(disk)
	r.film("a b c d e f g h", 1000)
	first := r.session(1, shoot...)
	equal(t, "stop reason", first.StopReason, "store")
	equal(t, "the progress file", decode[struct{ Status string }](t, r.read(r.records("studio", "progress.json"))).Status, "store")
	makeRoom := r.fillDisk()
	contains(t, r.cairn("prune", "studio", "--keep", "0"), "Removed")
	makeRoom()
	r.film("a b c d e f g h", 10)
	equal(t, "stop reason", r.session(0, shoot...).StopReason, "met")
	equal(t, "landings", strings.Count(r.read("domain.log"), "land "), 8)
}

// Without the room that was set aside, the session still stops, and the store holds its last commit.
func TestADiskThatStaysFullLosesOnlyTheLastCommit(t *testing.T) {
	disk := smallDisk(t)
	if disk == "" {
		return
	}
	r := newRig(t)
	r.moveHome(disk)
	r.film("a b", 10)
	r.slots("east, '!await go', film 10, fix, '!done'")
	p := r.start(append(shoot, "--detach")...)
	pid, _ := strconv.Atoi(regexp.MustCompile(`as process (\d+)`).FindStringSubmatch(p.finish(0))[1])
	r.endAtLatest("studio", pid)
	r.eventually("the turn is stored", func() bool { return r.status("studio").LastRun.Turns == 1 })
	r.must(os.Remove(r.records("studio", "reserve")))
	makeRoom := r.fillDisk()
	r.write("go", "")
	r.eventually("it has stopped", func() bool { return r.status("studio").State != "running" })
	makeRoom()
	equal(t, "the progress file's tasks", len(decode[sessionJSON](t, r.read(r.records("studio", "progress.json"))).Tasks), 2)
	equal(t, "tasks", standing(r.session(0, shoot...)), []string{"a passed 1", "b passed 1", "met"})
	equal(t, "landings", strings.Count(r.read("domain.log"), "land "), 2)
}

// readers are the commands that take records. None of them starts a plugin.
var readers = []string{
	"status NAME", "runs NAME", "show NAME 1", "show NAME best", "calls NAME last", "map NAME", "notebook NAME", "briefing NAME", "export NAME",
	"report NAME", "grade NAME", "review NAME", "retry NAME a", "picture NAME", "prune NAME", "lesson add NAME Mine.", "place rename NAME a b",
}

func TestEveryCommandNamesADamagedStoreAndLeavesItAlone(t *testing.T) {
	r := hall(t, "east, jump")
	r.cairn("run", "hall", "--runs", "2", "--name", "mine")
	store := r.records("mine", "store.db")
	cut := r.read(store)[:3*4096]
	r.write(store, cut)
	for _, command := range append(readers, "run NAME", "run hall --name NAME --detach", "play NAME", "build --playbook hall --name NAME --dry-run") {
		contains(t, r.fails(2, strings.Fields(strings.ReplaceAll(command, "NAME", "mine"))...), store, "damaged: it is cut short", "cairn rescue mine")
	}
	contains(t, r.cairn("playbooks"), "damaged")
	get := r.pages()
	for _, path := range []string{"/", "/p/mine/runs", "/p/mine/runs/1", "/p/mine/notebook"} {
		_, page := get(path)
		contains(t, page, "cairn rescue mine")
	}
	equal(t, "the store is as it was", r.read(store) == cut, true)
}

// CAIRN_DAMAGES says how many to try.
func TestSessionsCarryOnFromRescuedRecords(t *testing.T) {
	r := newRig(t)
	// A new store's pages lie as the timing of its commits had it, and the fixture's always alike.
	r.must(os.CopyFS(r.records("caves", ""), os.DirFS("testdata/format1/caves")))
	store := r.records("caves", "store.db")
	sound := []byte(strings.TrimRight(r.read(store), "\x00"))
	sound = []byte(r.read(store))[:(len(sound)+4095)/4096*4096]
	tries, _ := strconv.Atoi(os.Getenv("CAIRN_DAMAGES"))
	// Seed 8 loses a place that the reflector remembers, and 110 a turn.
	seeds := []int{0, 1, 2, 8, 110}
	if tries > 0 {
		seeds = nil
	}
	for n := range tries {
		seeds = append(seeds, n)
	}
	for _, n := range seeds {
		random, data := rand.New(rand.NewPCG(uint64(n), 0)), bytes.Clone(sound)
		switch at := len(data)/2 + random.IntN(len(data)/2); n % 3 {
		case 0:
			data = data[:at]
		case 1:
			clear(data[random.IntN(at):at])
			clear(data[:4096])
		default:
			for range 200 {
				data[random.IntN(len(data))] ^= 1 << random.IntN(8)
			}
		}
		r.write(store, string(data))
		name := fmt.Sprint("rescued-", n)
		contains(t, r.fails(2, "run", "caves"), "cairn rescue caves")
		rescue := r.start("rescue", "caves", "--name", name)
		if _ = rescue.Wait(); tries > 0 && strings.Contains(rescue.stderr.String(), "no run, place or lesson in it can be read") {
			t.Log(name, "is past rescue")
			continue
		}
		said := rescue.finish(0)
		contains(t, said, "damaged", "Copied to "+name)
		t.Log(said)
		old := len(r.runs(name))
		for _, command := range []string{"status", "map", "notebook", "briefing", "report"} {
			r.cairn(command, name)
		}
		r.cairn("show", name, "best")
		r.cairn("run", "caves", "--name", name, "--turns", "150", "--run-turns", "50")
		for _, run := range r.runs(name)[old:] {
			equal(t, fmt.Sprint(name, ", run ", run.Number), []any{run.End == "fault", statuses(run), run.Incidents}, []any{false, allDone, []string(nil)})
		}
		r.cairn("grade", name)
		equal(t, "the store is as it was", r.read(store) == string(data), true)
	}
}
