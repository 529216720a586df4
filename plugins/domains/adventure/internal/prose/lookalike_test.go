package prose

import (
	"slices"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

func TestAThingTakenInADirectionMovesThePlayerBetweenRoomsOfOneTitle(t *testing.T) {
	const (
		bend     = "Corridor\nThe corridor bends here, from the south to the east."
		straight = "Corridor\nThe corridor runs north and south."
	)
	for _, c := range []struct {
		line, reply string
		moved       bool
	}{
		{"push table north", "You push the table along the floor.\n\n" + bend, true},
		{"push table n", "You push the table along the floor.\n\n" + straight, true},
		{"ride mule southeast", bend, true},
		{"push table north", "You can't go that way.\n\n" + straight, false},
		{"push table north", "It is fixed in place.", false},
		{"look north", straight, false},
		{"push lever down", "The wall slides aside.\n\n" + bend, false},
	} {
		r := NewReader(Dialect{}, DefaultPriors(), sdk.NewState().Memory)
		r.Begin(&Page{Text: straight, Title: "Corridor"}, 1)
		if o := r.Read(c.line, &Page{Text: c.reply, Title: "Corridor"}); (o.Effect == sdk.EffectMoved) != c.moved {
			t.Errorf("%q, with the reply %q: got the effect %v", c.line, c.reply, o.Effect)
		}
	}
}

func TestAnInventoryTellsWhichOfSeveralNamesakesAreCarried(t *testing.T) {
	r := NewReader(Dialect{}, DefaultPriors(), sdk.NewState().Memory)
	r.Begin(&Page{Text: study, Title: "Study"}, 1)
	for _, c := range []struct {
		list string
		want []string
	}{
		{"a gold card\n  a brown card", []string{"brown card", "gold card"}},
		{"a brown card", []string{"brown card"}},
		{"a brown card\n  a white card", []string{"brown card", "white card"}},
		{"a white card\n  a blue card", []string{"blue card", "white card"}},
	} {
		o := r.Read("inventory", &Page{Text: "You are carrying:\n  " + c.list, Title: "Study"})
		if !slices.Equal(o.Carried, c.want) {
			t.Errorf("after %q: got %q, want %q", c.list, o.Carried, c.want)
		}
	}
}
