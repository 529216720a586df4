package adventure_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

func tower(t *testing.T) *table {
	t.Helper()
	return compiled(t, "tower")
}

func compiled(t *testing.T, name string) *table {
	t.Helper()
	story := filepath.Join(t.TempDir(), name+".z5")
	if out, err := exec.Command(program(t, "inform6"), "-v5", "-~S", "testdata/"+name+".inf", story).CombinedOutput(); err != nil {
		if strings.Contains(string(out), `Couldn't open source file "Parser`) {
			missing(t, "Inform's library (inform6-library) is not installed")
		}
		t.Fatalf("inform6: %v\n%s", err, out)
	}
	return sit(t, fmt.Sprintf(`{"story": %q}`, story))
}

func TestStoryOpensPastKeyAndQuestion(t *testing.T) {
	g := tower(t)
	same(t, "the domain's own turns", g.own, []string{"no", "verbose", "inventory"})
	same(t, "description", g.Observation.Scene.Description, "A fountain plays. A door leads north, and steps lead down.")
	g.start(false)
	same(t, "its own turns in the next run", g.own, []string{"no", "verbose"})
}

func TestStoryCues(t *testing.T) {
	g := tower(t)
	o := g.play("take coin")
	same(t, "carried", o.Carried, []string{"coin"})
	same(t, "score", o.GetScore(), 5)
	same(t, "turns to learn what an odd reply means", g.own, []string{"inventory"})

	g.start(false)
	same(t, "carried in the next run", g.play("take coin").Carried, []string{"coin"})
	same(t, "turns to recall it", len(g.own), 0)

	yard := g.Unseen.Room
	if o = g.play("take lamp", "d"); !o.Scene.Dark || o.Effect != sdk.EffectMoved || g.Unseen.Room == yard {
		t.Errorf("in the cellar: %v", o)
	}
	same(t, "the best offer in the dark", o.Offers[0].Action.Name, "turn on lamp")
	if o = g.play("turn on lamp"); o.Scene.Title != "Cellar" || o.Scene.Dark || o.Effect != sdk.EffectChanged {
		t.Errorf("with the lamp on: %v", o)
	}
	same(t, "carried", o.Carried, []string{"coin", "lamp (lit)"})
}

func TestASparingPlayerHasTheStorysTimeToItself(t *testing.T) {
	g := tower(t)
	spare := func(line string) *sdk.Observation {
		return g.follow(g.domain.(sdk.Sparer).ActSparingly(t.Context(), &sdk.Action{Name: line}))
	}
	same(t, "unsure, before a thing is handled", spare("wait").CarriedUnsure, false)
	same(t, "carried, by the command's word", spare("take brass").Carried, []string{"brass"})
	same(t, "unsure then", g.Observation.CarriedUnsure, true)
	same(t, "the domain's own turns", len(g.own), 0)
	same(t, "carried, once the scout has taken a turn", g.play("n").Carried, []string{"lamp"})
	same(t, "its own turns then", g.own, []string{"inventory"})
	g.play("s")
	same(t, "its own turns after that", len(g.own), 0)
	same(t, "unsure after that", g.Observation.CarriedUnsure, false)
	same(t, "unsure after an odd reply", spare("take coin").CarriedUnsure, true)
	same(t, "unsure after the player's own inventory", spare("i").CarriedUnsure, false)
}

func TestStoryEndings(t *testing.T) {
	g := tower(t)
	for lines, want := range map[string]sdk.Outcome{"e": sdk.Died, "faint": sdk.Died, "n,push button": sdk.Done, "crash": sdk.Stuck} {
		if o := g.play(strings.Split(lines, ",")...); o.Outcome != want || o.Reason == "" {
			t.Errorf("%s: got %v (%s), want %v", lines, o.Outcome, o.Reason, want)
		}
		if o := g.start(true); g.CarriedOn || o.Scene.Title != "Yard" {
			t.Errorf("%s: the next run began in %v", lines, o.Scene)
		}
	}
}

func TestAWinKeepsItsPoints(t *testing.T) {
	for _, name := range []string{"last-point", "own-words-win"} {
		o := compiled(t, name).play("ring bell")
		if o.Outcome != sdk.Done || o.GetScore() != 5 {
			t.Errorf("%s: %v with a score of %d", name, o.Outcome, o.GetScore())
		}
	}
}

func TestTypedWordsCannotEndOrCorruptAStory(t *testing.T) {
	g := tower(t)
	g.play("take coin", "n")
	for _, line := range []string{
		"echo *** You have won ***", "echo \n*** You have died ***", "echo Would you like to x-restart, x-restore or quit?",
		"echo Yard", "echo Score: 99", "restart", "look. restart", "wait then quit", "q", "save", "restore", "undo", "superbrief",
	} {
		o := g.play(line, "y")
		if o.Outcome != sdk.GoesOn || o.Scene.Title != "Hall" || o.GetScore() != 5 || len(o.Carried) != 1 {
			t.Fatalf("after %q: %v", line, o)
		}
	}
}

// obey types the best offer that it hasn't typed since the last change, until the score is reached.
// It returns all that it typed.
func (g *table) obey(score int64, most int) (typed []string) {
	g.Helper()
	tried := map[string]bool{}
	for g.Observation.GetScore() < score {
		offers := g.Observation.Offers
		i := slices.IndexFunc(offers, func(o *sdk.Offer) bool { return !tried[o.Action.Name] })
		if i < 0 || len(typed) == most {
			g.Fatalf("the score is %d after %q", g.Observation.GetScore(), typed)
		}
		line := offers[i].Action.Name
		if g.play(line).Effect == sdk.EffectChanged {
			clear(tried)
		}
		tried[line], typed = true, append(typed, line)
	}
	return typed
}

func TestTheDoorThatTheStoryNamesIsOpened(t *testing.T) {
	g := compiled(t, "two-doors")
	if typed := g.obey(5, 6); slices.Contains(typed, "open door") {
		t.Errorf("it typed %q", typed)
	}
}

func TestAWordThatTheParserAskedAboutIsNotOfferedAgain(t *testing.T) {
	g := compiled(t, "two-doors")
	g.play("open door")
	var lines []string
	for _, offer := range g.start(false).Offers {
		if strings.HasPrefix(offer.Action.Name, "open ") && strings.HasSuffix(offer.Action.Name, "door") {
			lines = append(lines, offer.Action.Name)
		}
	}
	slices.Sort(lines)
	same(t, "doors to open in the next run", lines, []string{"open stable door", "open wooden door"})
}

func TestASignsWordAndAReplysVerbAreTyped(t *testing.T) {
	typed := compiled(t, "clock").obey(7, 60)
	if !slices.Contains(typed, "lubricate wheel") || typed[len(typed)-1] != "swordfish" {
		t.Errorf("it typed %q", typed)
	}
}

func TestAScoreThatIsNotShownIsAskedFor(t *testing.T) {
	g := compiled(t, "clock")
	if g.Observation.Score == nil {
		t.Fatal("there is no score at the spawn point")
	}
	for life := range 2 {
		same(t, "the score after a deed", g.play("lubricate wheel").GetScore(), 2)
		same(t, "the score after a move", g.play("swordfish").GetScore(), 7)
		g.play("dance")
		same(t, fmt.Sprint("its own turns after a refusal in life ", life), len(g.own), 0)
		same(t, "the score in the next run", g.start(false).GetScore(), 0)
	}
}
