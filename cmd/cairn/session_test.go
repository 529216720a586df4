package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// hall makes a rig whose playbook "hall" is the corridor, played by a puppet with these lines.
// Further slots of the ledger may follow.
func hall(t *testing.T, lines string, slots ...string) *rig {
	r := newRig(t)
	r.write(filepath.Join(r.home, "playbooks", "hall.yaml"), "domain: corridor\nsettings: {log: domain.log}\nrules: [Mind the gap.]\n")
	r.slots(lines, slots...)
	return r
}

func (r *rig) slots(lines string, slots ...string) {
	r.ledger(fmt.Sprintf("retry: {wait: 10ms}\nslots:\n  player: {plugin: puppet, settings: {log: player.log, lines: [%s]}}\n  %s\n", lines, strings.Join(slots, "\n  ")))
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func statuses(run runJSON) (list []string) {
	for _, h := range run.Helpers {
		list = append(list, h.Slot+" "+h.Status)
	}
	return list
}

var allDone = []string{"recorder done", "map_keeper done", "reflector done", "scorer done"}

func TestASessionOfCavesLearnsAndTheNextCarriesOn(t *testing.T) {
	r := newRig(t)
	first := r.session(0, "run", "caves", "--turns", "600")
	if first.Playbook != "caves" || first.Turns != 600 || first.StopReason != "turns" || first.Places < 5 {
		t.Fatalf("the session went %+v", first)
	}
	turns := 0
	for _, run := range r.runs("caves") {
		equal(t, "helpers", statuses(run), allDone)
		equal(t, "incidents", run.Incidents, nil)
		turns += run.Turns
	}
	equal(t, "the runs' turns", turns, 600)
	world := decode[struct {
		Places []struct{ ID, Name string }
		Edges  []struct{ From, To, Action, State string }
	}](t, r.cairn("map", "caves", "--format", "json"))
	equal(t, "places", len(world.Places), first.Places)
	book := decode[struct {
		Lessons []struct {
			Text     string
			Evidence []struct{ Run, Turn int }
		}
		Try string
	}](t, r.cairn("notebook", "caves", "--json"))
	if len(book.Lessons) == 0 || book.Try == "" {
		t.Fatalf("the notebook is %+v", book)
	}
	cited := book.Lessons[0].Evidence[0]
	if lived := r.turns("caves", strconv.Itoa(cited.Run)); cited.Turn > len(lived) {
		t.Errorf("a lesson cites turn %d of %d", cited.Turn, len(lived))
	}
	contains(t, r.cairn("briefing", "caves"), "Rule: ", "You are at: "+world.Places[0].Name, book.Try[:20])

	second := r.start("run", "caves", "--runs", "1")
	contains(t, second.finish(0), "cairn map caves", "cairn notebook caves")
	contains(t, second.stderr.String(), fmt.Sprintf("with %d places", first.Places), "the session ends after 1 run;")
	equal(t, "runs", len(r.runs("caves")), first.Runs+1)
	contains(t, r.cairn("map", "caves", "--format", "svg"), "<svg", strings.Fields(world.Places[0].Name)[0])
	contains(t, r.cairn("playbooks"), "caves", "advent")
	contains(t, r.cairn("run", "caves", "--turns", "1"), "The record is still ")
}

func TestOneSeedPlaysTheSameTwice(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"a", "b"} {
		r.cairn("run", "caves", "--turns", "400", "--seed", "5", "--name", name)
	}
	equal(t, "the last run", r.turns("a", "last"), r.turns("b", "last"))
}

func TestUnseenDataReachesNoPlugin(t *testing.T) {
	r := hall(t, "east, 'east,poke', jump",
		"recorder: {plugin: probe, settings: {log: recorder.log}}", "scorer: {plugin: probe, settings: {log: scorer.log}}")
	r.cairn("run", "hall", "--runs", "2")
	r.slots("east, jump", "map_keeper: {plugin: probe, settings: {log: keeper.log}}", "reflector: {plugin: probe, settings: {log: reflector.log}}")
	r.cairn("run", "hall", "--runs", "1")
	seen := r.cairn("notebook", "hall", "--json") + r.cairn("map", "hall", "--json") + r.cairn("briefing", "hall") + r.cairn("show", "hall", "1", "--json")
	for _, log := range []string{"player", "recorder", "scorer", "keeper", "reflector"} {
		contains(t, r.read(log+".log"), "You walk east.")
		seen += r.read(log + ".log")
	}
	if strings.Contains(seen, marker) {
		t.Error("the marker got through")
	}
	contains(t, r.cairn("grade", "hall", "--json"), `"edges"`)
	contains(t, r.read("reflector.log"), `"best"`)
}

func TestTheLedgerSwapsAHelperForAnotherExecutable(t *testing.T) {
	r := hall(t, "east, jump")
	r.must(os.Rename(filepath.Join(r.home, "plugins", "cairn-probe"), filepath.Join(r.home, "cairn-probe")))
	r.cairn("run", "hall", "--runs", "1")
	r.slots("east, jump", "hall/scorer: {plugin: ./cairn-probe}")
	r.cairn("run", "hall", "--runs", "1")
	runs := r.runs("hall")
	equal(t, "before", runs[0].Helpers[3].Plugin, "scorer")
	equal(t, "after", runs[1].Helpers[3], helpJSON{Slot: "scorer", Plugin: filepath.Join(r.home, "cairn-probe"), Status: "done", Summary: "probed"})
}

func TestAChangeToTheLedgerTakesEffectAtTheNextRun(t *testing.T) {
	const lines = "east, '!await go', jump"
	r := hall(t, lines)
	p := r.start("run", "hall", "--runs", "2")
	r.eventually("the first run is under way", func() bool { return strings.Contains(r.read("domain.log"), "act east") })
	r.slots(lines, "scorer: {plugin: probe}")
	r.write("go", "")
	p.finish(0)
	runs := r.runs("hall")
	equal(t, "the scorers", []string{runs[0].Helpers[3].Plugin, runs[1].Helpers[3].Plugin}, []string{"scorer", "probe"})
}

func TestABrokenLedgerDoesNotEndARunningSession(t *testing.T) {
	r := hall(t, "east, '!await go', jump")
	p := r.start("run", "hall", "--runs", "2")
	r.eventually("the first run is under way", func() bool { return strings.Contains(r.read("domain.log"), "act east") })
	r.ledger("slots: {scorer: {plugin: nobody}}")
	r.write("go", "")
	p.finish(0)
	contains(t, p.stderr.String(), "the slots stay as they were", "ledger.yaml:1", "nobody")
	equal(t, "helpers", statuses(r.runs("hall")[1]), allDone)
}

func TestHowARunEndsDecidesWhereTheNextBegins(t *testing.T) {
	for lines, want := range map[string]runJSON{
		"east, jump":       {End: "died"},
		"east, '!stuck'":   {End: "stuck", CarriedOn: true},
		"east, '!respawn'": {End: "stuck"},
		"'east,east,east'": {End: "limit", CarriedOn: true},
		"east, crash":      {End: "fault"},
		"east, '!nothing'": {End: "fault", CarriedOn: true},
	} {
		t.Run(lines, func(t *testing.T) {
			r := hall(t, lines)
			r.cairn("run", "hall", "--runs", "2", "--run-turns", "2")
			runs := r.runs("hall")
			equal(t, "end and carrying on", runJSON{End: runs[0].End, CarriedOn: runs[1].CarriedOn}, want)
			equal(t, "helpers", statuses(runs[0]), allDone)
			if runs[0].Turns > 2 {
				t.Errorf("the run took %d turns", runs[0].Turns)
			}
		})
	}
}

func TestTimersEndRunsAndSessions(t *testing.T) {
	r := hall(t, "doze")
	equal(t, "stop reason", r.session(0, "run", "hall", "--for", "300ms").StopReason, "time")
	r.cairn("run", "hall", "--runs", "1", "--run-time", "100ms")
	runs := r.runs("hall")
	equal(t, "ends", []string{runs[0].End, runs[1].End}, []string{"stopped", "limit"})
	equal(t, "helpers", statuses(runs[0]), allDone)
}

func TestCtrlCWrapsUpAndASecondTerminalCanLookOn(t *testing.T) {
	r := hall(t, "east, '!await never'")
	p := r.start("run", "hall", "--json")
	r.eventually("the map is stored", func() bool {
		out, _ := r.command("map", "hall").withoutBuffers().Output()
		return strings.Contains(string(out), "Room 1")
	})
	equal(t, "the open run", r.runs("hall")[0].End, "running")
	equal(t, "its turns", len(r.turns("hall", "1")), 1)
	contains(t, r.fails(2, "run", "hall"), "already running", "--name")
	r.must(p.Process.Signal(os.Interrupt))
	equal(t, "stop reason", decode[sessionJSON](t, p.finish(0)).StopReason, "interrupt")
	contains(t, p.stderr.String(), "the session ends after 10m")
	equal(t, "helpers", statuses(r.runs("hall")[0]), allDone)
	contains(t, r.read("domain.log"), "finish OUTCOME_STOPPED")
}

func (p *process) withoutBuffers() *process {
	p.Stdout, p.Stderr = nil, nil
	return p
}

func TestAKilledSessionLeavesNoProcessAndTheNextWrapsItUp(t *testing.T) {
	r := hall(t, "east, '!await never'")
	p := r.start("run", "hall")
	r.eventually("a turn is stored", func() bool {
		out, _ := r.command("show", "hall", "1").withoutBuffers().Output()
		return strings.Contains(string(out), "You walk east.")
	})
	r.must(p.Process.Kill())
	p.finish(-1)
	pid, _ := strconv.Atoi(regexp.MustCompile(`pid (\d+)`).FindStringSubmatch(r.read("player.log"))[1])
	r.eventually("the player is gone", func() bool {
		return syscall.Kill(pid, 0) != nil || strings.Contains(r.read(fmt.Sprintf("/proc/%d/stat", pid)), ") Z ")
	})
	r.slots("jump")
	r.cairn("run", "hall", "--runs", "1")
	r.cairn("run", "hall", "--runs", "1")
	runs := r.runs("hall")
	equal(t, "the cut run", runJSON{End: runs[0].End, Turns: runs[0].Turns, Number: len(runs)}, runJSON{End: "interrupted", Turns: 1, Number: 3})
	equal(t, "helpers", statuses(runs[0]), allDone)
}

func TestWithoutTheRecorderTheOthersAreToldAndStillWork(t *testing.T) {
	for does, reason := range map[string]string{"fail": "out of ink", "crash": "the nib broke", "hang": "no answer in", "fail to observe": "", "nothing": ""} {
		t.Run(does, func(t *testing.T) {
			allowance := map[bool]string{true: "2s", false: "1m"}[does == "hang"]
			r := hall(t, "east, jump", fmt.Sprintf("recorder: {plugin: probe, time: %s, settings: {does: %s}}", allowance, does),
				"scorer: {plugin: probe, settings: {log: scorer.log}}")
			r.cairn("run", "hall", "--runs", "1")
			run := r.runs("hall")[0]
			equal(t, "the other helpers", statuses(run)[1:], allDone[1:])
			contains(t, r.read("scorer.log"), "the recorder's notes: it")
			contains(t, r.cairn("notebook", "hall"), "jump")
			if reason != "" {
				contains(t, run.Helpers[0].Status+" "+run.Helpers[0].Reason, "unavailable", reason)
			} else if does == "fail to observe" {
				contains(t, strings.Join(run.Incidents, "\n"), "its eyes are shut")
			}
		})
	}
}

func TestTheRootRefusesEditsThatAreNotAHelpersToMake(t *testing.T) {
	r := hall(t, "east, jump", "reflector: {plugin: probe, settings: {does: overreach}}")
	r.cairn("run", "hall", "--runs", "1")
	known := r.cairn("notebook", "hall") + r.cairn("map", "hall")
	if contains(t, known, "Lesson true"); strings.Contains(known, "invented") || strings.Contains(known, "Atlantis") {
		t.Errorf("a refused edit was kept:\n%s", known)
	}
	contains(t, strings.Join(r.runs("hall")[0].Incidents, "\n"), "turn 9999, which was never lived", "only the map keeper")
}

func TestMemoryOutlivesSessionsAndForgetHidesIt(t *testing.T) {
	r := hall(t, "east, jump", "scorer: {plugin: probe, settings: {does: remember}}")
	r.cairn("run", "hall", "--runs", "2")
	known, grade := r.cairn("map", "hall")+r.cairn("notebook", "hall"), r.cairn("grade", "hall")
	r.slots("'east,east,east', jump", "scorer: {plugin: probe, settings: {does: remember}}")
	r.must(os.Remove(r.path("player.log")))
	r.cairn("run", "hall", "--runs", "2", "--forget")
	equal(t, "map and notebook", r.cairn("map", "hall")+r.cairn("notebook", "hall"), known)
	equal(t, "the map's grade", r.cairn("grade", "hall"), grade)
	equal(t, "loads of the spawn point alone", strings.Count(r.read("player.log"), "loaded 1 places"), 2)
	r.cairn("run", "hall", "--runs", "1")
	var strokes []string
	for _, run := range r.runs("hall") {
		strokes = append(strokes, run.Helpers[3].Summary)
	}
	equal(t, "what the scorer remembered", strokes, []string{"|", "||", "|", "|", "|||"})
}

func TestAPlaybookAddsHelpersThatSpeakInTheBriefing(t *testing.T) {
	r := hall(t, "east, jump")
	r.write("wide.yaml", "extends: hall\nhelpers:\n  poet: {plugin: probe, stage: after}\n  critic: {plugin: probe}\n")
	r.slots("east, jump", "wide/poet: {settings: {briefing: Look up.}}")
	r.cairn("run", "wide.yaml", "--runs", "2")
	equal(t, "helpers", statuses(r.runs("wide")[0]), slices.Insert(slices.Clone(allDone), 3, "critic done", "poet done"))
	contains(t, r.read("player.log"), "From the poet helper: Look up.")
}

func TestLiveGroundSpeaksBetweenTurnsAndGuardsWhatCantBeUndone(t *testing.T) {
	r := hall(t, "'!hold go', 'east,BURN  the boats', secret, '!respawn'")
	r.env = []string{"DOOR_WORD=swordfish"}
	r.write("mud.yaml", "extends: hall\nsecrets: [DOOR_WORD]\nsettings: {live: true, rate: 6000, whisper: Somebody coughs.}\n")
	p := r.start("run", "mud.yaml", "--runs", "2")
	r.eventually("the domain has spoken", func() bool { return strings.Contains(r.read("domain.log"), "whispered") })
	r.write("go", "")
	p.finish(0)
	turns := r.turns("mud", "1")
	equal(t, "the first turn", turns[0].Text, "Somebody coughs.\nYou walk east.")
	contains(t, turns[1].Text, "can't be undone", "--allow burn")
	equal(t, "the secret", turns[2].Text, "The word is [$DOOR_WORD]")
	if strings.Contains(r.read("player.log"), "swordfish") || strings.Contains(r.read("domain.log"), "act BURN") || !r.runs("mud")[1].CarriedOn {
		t.Error("the secret got out, the boats were burnt, or live ground was reset")
	}
	r.cairn("run", "mud.yaml", "--runs", "1", "--allow", "burn")
	contains(t, r.read("domain.log"), "act BURN")
}

func TestTextFromADomainCantDriveTheTerminal(t *testing.T) {
	r := hall(t, "shout, jump")
	p := r.start("run", "hall", "--runs", "1", "--verbose")
	shown := p.finish(0) + p.stderr.String() + r.cairn("show", "hall", "1")
	if contains(t, shown, "red"); strings.ContainsAny(shown, "\x1b\a") {
		t.Errorf("an escape got through: %q", shown)
	}
}

func TestBadInputIsNamedAndHarmsNothing(t *testing.T) {
	r := hall(t, "east, jump")
	r.cairn("run", "hall", "--runs", "1")
	store := filepath.Join(r.home, "records", "hall", "store.db")
	before := r.read(store)
	r.write("junk.z3", "this is no story")
	r.write("typo.yaml", "domain: adventure\nsetings: {}\n")
	r.write("lost.yaml", "about: x\ndomain: adventur\n")
	r.write("chatty", "#!/bin/sh\necho hello there\nexit 3\n")
	r.write("chatty.yaml", "slots:\n  scorer: {plugin: ./chatty}\n")
	r.write("kind.yaml", "slots:\n  scorer: {plugin: scout}\n")
	for command, parts := range map[string][]string{
		"run missing.z3":                {"missing.z3", "missing"},
		"run junk.z3":                   {"junk.z3"},
		"run cavs":                      {`"caves"`},
		"run typo.yaml":                 {"typo.yaml:2", `"settings"`},
		"run lost.yaml":                 {"lost.yaml:2", `"adventure"`},
		"run hall --ledger none.yaml":   {"none.yaml"},
		"run hall --ledger chatty.yaml": {"chatty.yaml:2", "hello there", "handshake"},
		"run hall --ledger kind.yaml":   {"kind.yaml:2", "it is a player plugin"},
		"run hall --set world=two":      {"another world", "--name"},
		"run caves --set wrld=2":        {"--set wrld", `"world"`},
		"run hall --turns 0":            {"--turns", "above zero"},
		"run hall --truns 5":            {"--truns"},
		"run hall --name ../out":        {"--name"},
		"run hall --max-tokens 5":       {"no slot has a model"},
		"run":                           {"TARGET is missing"},
		"show hall 7":                   {"from 1 to 1"},
		"map hal":                       {`did you mean "hall"`},
		"notebook caves":                {"cairn run caves"},
	} {
		contains(t, r.fails(2, strings.Fields(command)...), parts...)
	}
	if records, _ := os.ReadDir(filepath.Join(r.home, "records")); len(records) != 1 || r.read(store) != before {
		t.Errorf("the records were touched: %v", records)
	}
	r.write(store, before[:len(before)/4])
	contains(t, r.fails(2, "run", "hall")+r.fails(2, "runs", "hall"), "damaged", store)
	equal(t, "the damaged store's size", len(r.read(store)), len(before)/4)
}
