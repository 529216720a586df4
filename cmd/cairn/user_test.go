//go:build slow

package main

import (
	"slices"
	"strings"
	"testing"
)

func TestTheUsersAmendmentsOutlastTheHelpers(t *testing.T) {
	r := hall(t, "east, east, jump")
	r.cairn("run", "hall", "--runs", "1")
	contains(t, r.cairn("lesson", "add", "hall", "Never <b>sing</b> here.", "--at", "room 0", "--avoid", "sing"),
		"Added lesson user-1 at Room 0: Never <b>sing</b> here.")
	r.cairn("lesson", "correct", "hall", "'jump'", "The floor is rotten.")
	contains(t, r.cairn("place", "rename", "hall", "room 1", "The Landing"), `Renamed "Room 1" to "The Landing".`)
	contains(t, r.fails(2, "lesson", "retire", "hall", "unicorns"), "no lesson says")
	contains(t, r.fails(2, "place", "merge", "hall", "Room 0", "Room 9"), `no place "Room 9"`)
	r.slots("east, poke, west, east, east, jump")
	r.cairn("run", "hall", "--runs", "3")
	contains(t, r.cairn("notebook", "hall"), "Never <b>sing</b> here. [yours]", "The floor is rotten. [yours 1:3]")
	contains(t, r.fails(2, "notebook", "hall", "--format", "markdown", "--json"), "different things")
	contains(t, r.fails(2, "notebook", "hall", "--format", "pdf", "--json"), "text, markdown, json")
	contains(t, r.cairn("notebook", "hall", "--format", "markdown"), "## Room 0", `- Never \<b\>sing\</b\> here. *(yours)*`)
	contains(t, r.cairn("briefing", "hall"), "Never <b>sing</b> here.", "east to The Landing")
	contains(t, r.read("player.log"), "The floor is rotten.")

	contains(t, r.cairn("lesson", "retire", "hall", "rotten"), "Retired lesson ", ": The floor is rotten.")
	contains(t, r.cairn("place", "merge", "hall", "Room 2", "The Landing"), `Merged "Room 2" into "The Landing".`)
	r.cairn("run", "hall", "--runs", "2")
	if known := r.cairn("notebook", "hall") + r.cairn("map", "hall"); strings.Contains(known, "rotten") {
		t.Errorf("a retired lesson came back:\n%s", known)
	}
	equal(t, "places", len(decode[struct{ Places []any }](t, r.cairn("map", "hall", "--json")).Places), 2)
	for _, run := range r.runs("hall") {
		equal(t, "helpers", statuses(run), allDone)
		equal(t, "incidents", run.Incidents, nil)
	}
}

func TestASessionIsPausedAmendedResumedAndStoppedFromOutside(t *testing.T) {
	r := hall(t, "doze, doze, jump")
	p := r.start("run", "hall", "--json")
	r.eventually("it has begun", func() bool { return strings.Contains(p.stderr.String(), "Run 1:") })
	contains(t, r.cairn("status"), "hall: running")
	r.cairn("pause", "hall")
	r.eventually("it is paused", func() bool { return strings.Contains(r.cairn("status", "hall"), "hall: paused") })
	acts := r.read("domain.log")
	contains(t, r.cairn("lesson", "add", "hall", "Stay awake."), "To add a lesson: Stay awake.", "before its next run")
	equal(t, "what the domain did meanwhile", r.read("domain.log"), acts)
	r.cairn("resume", "hall")
	r.eventually("the player is told", func() bool { return strings.Contains(r.read("player.log"), "- Stay awake.") })
	r.cairn("stop", "hall")
	equal(t, "stop reason", decode[sessionJSON](t, p.finish(0)).StopReason, "stopped")
	contains(t, r.cairn("status"), "hall: stopped (the user stopped it)")
	contains(t, r.fails(2, "stop", "hall"), "no session")
}

func TestTheBannerNamesTheSettingsThatTheRecordsRemember(t *testing.T) {
	r := newRig(t)
	r.cairn("run", "caves", "--turns", "1", "--name", "seven", "--set", "world=7")
	p := r.start("run", "seven", "--turns", "1")
	p.finish(0)
	contains(t, p.stderr.String(), "Exploring seven (--set world=7) with seed 1")
}

func TestExportedRecordsCarryOnElsewhere(t *testing.T) {
	r := newRig(t)
	r.cairn("run", "caves", "--turns", "300", "--name", "here")
	r.cairn("lesson", "add", "here", "Mine.")
	exported := r.cairn("export", "here")
	r.write("saved.jsonl", "\ufeff"+strings.ReplaceAll(exported, "\n", "\r\n"))
	r.cairn("import", "saved.jsonl", "--name", "there")
	equal(t, "exported again", strings.Replace(r.cairn("export", "there"), `"there"`, `"here"`, 1), exported)
	for _, name := range []string{"here", "there"} {
		r.cairn("run", name, "--turns", "200")
	}
	equal(t, "the next session", r.turns("there", "last"), r.turns("here", "last"))

	contains(t, r.fails(2, "import", "saved.jsonl"), "has records already")
	r.write("cut.jsonl", exported[:strings.LastIndex(exported, `{"type":"run"`)])
	contains(t, r.fails(2, "import", "cut.jsonl", "--name", "cut"), "cut short")
	r.write("thin.jsonl", strings.Join(slices.Delete(strings.Split(exported, "\n"), 1, 2), "\n"))
	contains(t, r.fails(2, "import", "thin.jsonl", "--name", "cut"), "its last line counts")
	r.write("out.jsonl", strings.Replace(exported, `"here"`, `"../out"`, 1))
	contains(t, r.fails(2, "import", "out.jsonl"), "slash")
	contains(t, r.fails(2, "runs", "cut"), "no records")
}
