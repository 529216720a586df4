package prose

import (
	"slices"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

func TestACarriedThingKeepsItsNameBesideANamesake(t *testing.T) {
	memory := sdk.NewState().Memory
	_, say := inStudy(memory)
	say("inventory", "You are carrying:\n  A brass lantern")
	o := say("inventory", "You are carrying:\n  A broken lantern\n  A brass lantern")
	if !slices.Equal(o.Carried, []string{"broken lantern", "lantern"}) || rankOf(o, "examine brass lantern") == 0 {
		t.Errorf("with both: %v", o)
	}
	_, say = inStudy(memory)
	if o = say("inventory", "You are carrying:\n  A brass lantern"); !slices.Equal(o.Carried, []string{"lantern"}) {
		t.Errorf("in the next game it carries %q", o.Carried)
	}
}

func TestATreasureIsLeftWhereTheTextSpeaksOfAHoard(t *testing.T) {
	_, say := inStudy(sdk.NewState().Memory)
	before := rankOf(say("inventory", "You are carrying:\n  A ruby"), "drop ruby")
	after := rankOf(say("look", study+"\nA sign says to leave your treasures here."), "drop ruby")
	if before >= longShot || after < 0.5 {
		t.Errorf("its rank went from %v to %v", before, after)
	}
}

func TestAWornThingIsRemovedWhenThatIsAskedFor(t *testing.T) {
	_, say := inStudy(sdk.NewState().Memory)
	say("inventory", "You are carrying:\n  A scarf (being worn)")
	for _, c := range []struct{ line, text, want string }{
		{"tie scarf to desk", "You'll have to take it off first.", "remove scarf"},
		{"remove scarf", "You take off the scarf.", "tie scarf to desk"},
	} {
		if best := say(c.line, c.text).Offers[0]; best.Action.Name != c.want || !best.Urgent {
			t.Errorf("after %q the best offer is %v, and not %q", c.line, best, c.want)
		}
	}
}

func TestThirstMakesADrinkUrgentUntilItIsHad(t *testing.T) {
	_, say := inStudy(sdk.NewState().Memory)
	say("inventory", "You are carrying:\n  Some water")
	if best := say("wait", "Time passes.\nYou are becoming thirsty.").Offers[0]; best.Action.Name != "drink water" || !best.Urgent {
		t.Errorf("the best offer is %v", best)
	}
	if best := say("drink water", "That is better.").Offers[0]; best.Urgent {
		t.Errorf("%q is still urgent", best.Action.Name)
	}
}

func TestAThingThatHasRebuffedSomeCarriedThingsSinksForTheRest(t *testing.T) {
	r := NewReader(Dialect{}, DefaultPriors(), sdk.NewState().Memory)
	r.Begin(&Page{Text: study, Title: "Study"}, 1)
	say := func(line, text string) { r.Read(line, &Page{Text: text, Title: "Study"}) }
	say("examine desk", "It is old, and has seen much use.")
	say("examine hatch", "It is small, and set in the wall.")
	say("inventory", "You are carrying:\n  A pen")
	for range 4 {
		r.noteRebuff(&sdk.Offer{Kind: "use _ on _", Things: []string{"cork", "desk"}}, false)
	}
	ranks := map[string]float32{}
	r.gather(&r.ranking, 0)
	for _, c := range r.ranking.all {
		ranks[r.ranking.line(c)] = c.rank
	}
	if desk, hatch := ranks["use pen on desk"], ranks["use pen on hatch"]; desk == 0 || desk > hatch/2 {
		t.Errorf("the desk ranks %v, and the hatch %v", desk, hatch)
	}
}
