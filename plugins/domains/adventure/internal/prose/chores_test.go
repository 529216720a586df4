package prose

import (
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
