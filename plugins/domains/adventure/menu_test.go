package adventure_test

import (
	"strings"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

func TestAMenuIsLeftOpenForAPlayerWhoCanReadIt(t *testing.T) {
	g := compiled(t, "menu")
	for _, step := range []struct {
		sparing     bool
		line, reply string
		open        bool
	}{
		{true, "help", "> The door", true},
		{true, "n", "> The moat", true},
		{true, "return", "Swim.", true},
		{true, "q", "Gatehouse", false},
		{true, "help", "> The door", true},
		{true, "north", "Ward", false},
		{true, "help", "> The door", true},
		{false, "s", "Gatehouse", false},
		{false, "help", "Gatehouse", false},
	} {
		act := g.domain.Act
		if step.sparing {
			act = g.domain.(sdk.Sparer).ActSparingly
		}
		o := g.follow(act(t.Context(), &sdk.Action{Name: step.line}))
		if !strings.Contains(o.Text, step.reply) || strings.Contains(o.Text, "This menu takes one key") != step.open {
			t.Fatalf("%+v: got %s", step, o.Text)
		}
	}
}
