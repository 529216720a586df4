//go:build slow

package main

import (
	"bufio"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// arcRig has the toolkit's address lead to a server that must never be called.
func arcRig(t *testing.T) *rig {
	r := newRig(t)
	needs(t, "cairn-arc")
	if said, _ := exec.Command("cairn-arc").CombinedOutput(); strings.Contains(string(said), "pip install") && os.Getenv("CI") == "" {
		t.Skipf("%s", said)
	}
	api := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, req *http.Request) {
		t.Errorf("the toolkit went online, for %s", req.URL)
	}))
	t.Cleanup(api.Close)
	r.env = append(r.env, "ARC_BASE_URL="+api.URL, "OPERATION_MODE=competition")
	return r
}

type arcSession struct {
	Turns         int
	BestScore     int     `json:"best_score"`
	OfficialScore float64 `json:"official_score"`
	FirstPlay     float64 `json:"first_play_score"`
}

func TestTheScoutWinsTheBundledGridGameAndThenWinsItSooner(t *testing.T) {
	r := arcRig(t)
	first := decode[arcSession](t, r.cairn("run", "arc", "--turns", "2000", "--json"))
	second := decode[arcSession](t, r.cairn("run", "arc", "--turns", "2000", "--json"))
	if first.BestScore != 3 || second.BestScore != 3 || second.Turns > first.Turns/3 || second.OfficialScore <= first.OfficialScore {
		t.Errorf("first %+v, and then %+v", first, second)
	}
	contains(t, r.cairn("notebook", "arc"), "moves blue 8x8 right by 8", "Level 3 was completed")
	if frames, _ := filepath.Glob(filepath.Join(r.home, "records", "arc", "frames", "*")); len(frames) > 0 {
		t.Errorf("%d frames were kept as files", len(frames))
	}
}

// writeShutGame makes one whose second level has no switch, and so can't be completed.
func writeShutGame(r *rig) {
	source, err := os.ReadFile("../../plugins/python/src/cairn_arc/games/pebble/pebble.py")
	r.must(err)
	r.write("games/shut/pebble.py", strings.Replace(string(source), "###s####", "########", 1))
	r.write("games/shut/metadata.json", `{"game_id": "shut", "class_name": "Pebble", "baseline_actions": [8, 14, 20]}`)
}

func TestTheScoutSpendsItsLastTurnsOnAPlayThatScoresMore(t *testing.T) {
	r := arcRig(t)
	writeShutGame(r)
	got := decode[arcSession](t, r.cairn("run", "arc", "--set", "games=games", "--turns", "300", "--seed", "1", "--json"))
	if got.Turns != 300 || got.BestScore != 1 || got.FirstPlay <= 0 || got.OfficialScore <= got.FirstPlay {
		t.Errorf("%+v; want the first level twice, and sooner the second time", got)
	}
}

func TestTheScoutKeepsBackNoTurnsInTheLastRunOfAGridGame(t *testing.T) {
	r := arcRig(t)
	writeShutGame(r)
	got := decode[arcSession](t, r.cairn("run", "arc", "--set", "games=games", "--runs", "1", "--turns", "200", "--seed", "1", "--json"))
	if got.Turns != 200 || got.BestScore != 1 {
		t.Errorf("%+v; want the first level, and all 200 turns taken", got)
	}
}

// competitionServer is the toolkit's own, for the folder of games. It prints its address.
const competitionServer = `
import sys
sys.modules["matplotlib"] = None
address, sys.stdout = sys.stdout, sys.stderr
from arc_agi import Arcade, OperationMode
from arc_agi.server import create_app
from werkzeug.serving import make_server
arcade = Arcade(operation_mode=OperationMode.OFFLINE, environments_dir="games")
server = make_server("127.0.0.1", 0, create_app(arcade, competition_mode=True)[0])
print(f"http://127.0.0.1:{server.port}", file=address, flush=True)
server.serve_forever()
`

func TestAGridGameIsPlayedOnceWhereTheServerAllowsNoMore(t *testing.T) {
	r := arcRig(t)
	writeShutGame(r)
	plugin, err := exec.LookPath("cairn-arc")
	r.must(err)
	plugin, err = filepath.EvalSymlinks(plugin)
	r.must(err)
	server := exec.CommandContext(t.Context(), filepath.Join(filepath.Dir(plugin), "python"), "-c", competitionServer)
	server.Dir, server.Env = r.dir, append(os.Environ(), "OPERATION_MODE=offline")
	out, err := server.StdoutPipe()
	r.must(err)
	r.must(server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	address, err := bufio.NewReader(out).ReadString('\n')
	r.must(err)
	r.env = append(r.env, "ARC_BASE_URL="+strings.TrimSpace(address), "ARC_API_KEY=a-key-for-the-test")
	r.write("online.yaml", "extends: arc\nsecrets: [ARC_API_KEY]\nsettings: {online: true}")
	got := decode[arcSession](t, r.cairn("run", "online.yaml", "--turns", "200", "--seed", "1", "--json"))
	if got.Turns != 200 || got.BestScore != 1 || got.OfficialScore != got.FirstPlay {
		t.Errorf("%+v; want one play of 200 turns", got)
	}
}

func TestAnAgentsActionsOnAGridGameAreAllCharged(t *testing.T) {
	r := arcRig(t)
	r.cairn("open", "arc")
	contains(t, r.cairn("tool", "arc", "act", "click 1 9", "reset", "reset"), `click {"x":1,"y":9}`, "at its start already")
	r.cairn("tool", "arc", "act", "left", "left", "left", "left", "right", "right", "right", "right")
	contains(t, r.cairn("tool", "arc", "act", "down", "down", "down => 40,32=99", "left"), "Level 1 is complete")
	r.cairn("stop", "arc")
	// The first of three levels has a sixth of the weight. It took 14 actions, against 6.
	want := 100.0 / 6 * (6.0 / 14) * (6.0 / 14)
	got := decode[[]struct{ Session arcSession }](t, r.cairn("status", "arc", "--json"))[0].Session.OfficialScore
	if math.Abs(got-want) > 1e-9 {
		t.Errorf("the official score is %g, want %g", got, want)
	}
}

func TestBenchRunsAFolderOfGridGames(t *testing.T) {
	r := arcRig(t)
	source, err := os.ReadFile("../../plugins/python/src/cairn_arc/games/pebble/pebble.py")
	r.must(err)
	for _, id := range []string{"one", "two"} {
		r.write("games/"+id+"/pebble.py", string(source))
		r.write("games/"+id+"/metadata.json", `{"game_id": "`+id+`-1", "class_name": "Pebble", "baseline_actions": [6, 14, 20]}`)
	}
	r.write("grids.yaml", `playbooks: {target: arc, each: games, flags: "--set games=games --set game={each} --turns 150"}`)
	contains(t, r.cairn("bench", "grids.yaml", "--parallel", "2"), "Official score", "2 done")
	contains(t, r.fails(2, "run", "arc", "--set", "games=games", "--set", "game=three"), "no game 'three', only one-1, two-1")
}
