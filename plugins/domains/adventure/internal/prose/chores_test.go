package prose

import (
	"strings"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

func TestAMoveDuringAnInventoryIsFollowed(t *testing.T) {
	r := NewReader(Dialect{}, DefaultPriors(), sdk.NewState().Memory)
	o := r.Begin(&Page{Text: "A GAME\n\n" + study, Title: "Study"}, 1)
	const cellar = "Cellar\nThe walls are damp."
	pages := map[string]*Page{
		"inventory": {Text: "You are empty-handed.\n\nThe floor gives way.\n\n" + cellar, Title: "Cellar"},
		"look":      {Text: cellar, Title: "Cellar"},
	}
	for r.Chore() != "" {
		r.ReadChore(&Page{Text: "You are empty-handed.", Title: "Study"})
	}
	r.Read("take sword", &Page{Text: "The sword slips from your grasp.", Title: "Study"})
	r.askInventory()
	for line := r.Chore(); pages[line] != nil; line = r.Chore() {
		o = r.ReadChore(pages[line])
	}
	if o.Scene.Title != "Cellar" || o.Effect != sdk.EffectMoved {
		t.Errorf("got the scene %v and the effect %v, want a move to the cellar", o.Scene, o.Effect)
	}
}

func TestADeathDuringAnInventoryIsNoThing(t *testing.T) {
	r := NewReader(Dialect{}, DefaultPriors(), sdk.NewState().Memory)
	r.Begin(&Page{Text: study, Title: "Study"}, 1)
	r.doing = chore{"inventory", inventoryChore}
	death := &Page{Text: "You are carrying:\n\nThe roof falls in.\n\n    *** You have died ***", Title: "Study", Outcome: sdk.Died}
	for _, o := range []*sdk.Observation{r.ReadChore(death), r.Read("inventory", death)} {
		if len(o.Carried) > 0 {
			t.Errorf("it carries %q", o.Carried)
		}
	}
}

func TestAQuestionThatTakesNothingElseIsACue(t *testing.T) {
	r := NewReader(Dialect{}, DefaultPriors(), sdk.NewState().Memory)
	r.Begin(&Page{Text: study, Title: "Study"}, 1)
	for _, c := range []struct {
		line, reply string
		insists     bool
	}{
		{"knock", "Who would answer?", false},
		{"north", "Please answer the question (Y or N):", true},
		{"north", "Please answer yes or no.", true},
		{"no", "Very well.", false},
	} {
		if o := r.Read(c.line, &Page{Text: c.reply, Title: "Study"}); o.Insists != c.insists {
			t.Errorf("%q: got %v, want %v", c.reply, o.Insists, c.insists)
		}
	}
}

func TestASparingPlayerOfAGameWithNoTitlesIsNeverLookedFor(t *testing.T) {
	const (
		yard  = "You are in a yard behind a mill, from which a path leads down to the race."
		race  = "You are on the bank of a mill race. A punt is tied up here, and a path leads up."
		swept = "The current seizes the punt, and sweeps it towards the wheel at a great pace."
	)
	r := NewReader(Dialect{}, DefaultPriors(), sdk.NewState().Memory)
	r.Begin(&Page{Text: yard}, 1)
	for line := r.Chore(); line != ""; line = r.Chore() {
		r.ReadChore(&Page{Text: map[string]string{"look": yard, "inventory": "You are empty-handed."}[line]})
	}
	r.Spare(true)
	for _, c := range []struct{ line, reply, scene string }{
		{"down", race, race},
		{"east", "You can't go that way.", race},
		{"south", swept, swept},
		{"north", "You're in the yard.", ""},
	} {
		o := r.Read(c.line, &Page{Text: c.reply})
		seen := o.Scene.Description
		if chore := r.Chore(); chore != "" || !strings.HasPrefix(c.scene, strings.Split(seen, ". ")[0]) || (seen == "") != (c.scene == "") {
			t.Errorf("%s: got the chore %q at %q, want none at %q", c.line, chore, seen, c.scene)
		}
	}
	r.Spare(false)
	r.Read("sing", &Page{Text: "Nothing happens."})
	if chore := r.Chore(); chore != "look" {
		t.Errorf("once time is no longer spared it typed %q, want a look", chore)
	}
}

func TestAnEventBeforeALookIsNoRoom(t *testing.T) {
	const hall = "You are in a hall with a high roof."
	r := NewReader(Dialect{}, DefaultPriors(), sdk.NewState().Memory)
	r.Begin(&Page{Text: "Welcome."}, 1)
	r.doing = chore{"look", lookChore}
	o := r.ReadChore(&Page{Text: "There is a goblin glaring at you from a corner of the room!\n\n" + hall})
	if o.Scene.GetDescription() != hall {
		t.Errorf("got the scene %v, want the hall", o.Scene)
	}
}

func TestAnOpeningInventoryThatEndedTheStoryIsNotTypedAgain(t *testing.T) {
	r := NewReader(Dialect{}, DefaultPriors(), sdk.NewState().Memory)
	for _, want := range []string{"inventory", ""} {
		r.Begin(&Page{Text: study, Title: "Study"}, 1)
		if got := r.Chore(); got != want {
			t.Fatalf("got the chore %q, want %q", got, want)
		}
		r.ReadChore(&Page{Text: "Time is up.", Title: "Study", Outcome: sdk.Died})
	}
}

func TestALongSceneBeforeARoomMayHaveCostThings(t *testing.T) {
	for sentences, want := range map[int]string{1: "", 30: "inventory"} {
		r := NewReader(Dialect{}, DefaultPriors(), sdk.NewState().Memory)
		r.Begin(&Page{Text: study, Title: "Study"}, 1)
		for r.Chore() != "" {
			r.ReadChore(&Page{Text: "You are carrying:\n  a lamp", Title: "Study"})
		}
		r.Read("down", &Page{Text: strings.Repeat("The river sweeps you on. ", sentences) + "\n\nCellar\nThe walls are damp.", Title: "Cellar"})
		if got := r.Chore(); got != want {
			t.Errorf("after %d sentences it typed %q, want %q", sentences, got, want)
		}
	}
}

func TestASparingBeginningTypesNothingUntilTheScoutPlays(t *testing.T) {
	r := NewReader(Dialect{Setup: []string{"verbose"}, TellsScore: true}, DefaultPriors(), sdk.NewState().Memory)
	o := r.BeginSparingly(&Page{Text: "Welcome.\n\nYou are by a hut."}, 1)
	if chore := r.Chore(); chore != "" || !o.CarriedUnsure {
		t.Errorf("it typed %q, and is unsure of the load: %v", chore, o.CarriedUnsure)
	}
	r.Read("sing", &Page{Text: "Nothing happens."})
	if chores := r.Chore() + " " + r.Chore(); chores != "look inventory" {
		t.Errorf("for the scout it typed %q", chores)
	}
}

func TestAScoreThatWasNotAskedForIsUnsureUntilItIsTold(t *testing.T) {
	r := NewReader(Dialect{TellsScore: true}, DefaultPriors(), sdk.NewState().Memory)
	r.BeginSparingly(&Page{Text: "Welcome."}, 1)
	r.Spare(true)
	for _, c := range []struct {
		line   string
		page   Page
		unsure bool
	}{
		{"score", Page{Text: "You have 10 points.", Score: new(int64(10))}, false},
		{"take gem", Page{Text: "Taken."}, true},
		{"score", Page{Text: "You have 15 points.", Score: new(int64(15))}, false},
	} {
		if o := r.Read(c.line, &c.page); o.ScoreUnsure != c.unsure || r.Chore() != "" {
			t.Errorf("after %q the score is unsure: %v", c.line, o.ScoreUnsure)
		}
	}
}
