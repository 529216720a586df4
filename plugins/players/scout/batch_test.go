package scout_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

// overheard is a player whose choices are kept, each as its actions with commas between.
type overheard struct {
	sdk.Player
	choices []string
}

func (o *overheard) Choose(ctx context.Context, req *sdk.ChooseRequest) (*sdk.ChooseResponse, error) {
	choice, err := o.Player.Choose(ctx, req)
	var actions []string
	for _, step := range choice.GetSteps() {
		actions = append(actions, step.Action.Name)
	}
	o.choices = append(o.choices, strings.Join(actions, ", "))
	return choice, err
}

func choicesIn(w *world, turns int) []string {
	player := &overheard{Player: w.player}
	w.player = player
	w.run(turns)
	return player.choices
}

func TestSendsAtOnceAllThatIsWorthStayingFor(t *testing.T) {
	w := newWorld(t, []rule{
		{in: "a", do: "pull", needs: "never", rank: 0.8},
		{in: "a", do: "push", needs: "never", rank: 0.4},
		{in: "a", do: "rub", needs: "never", rank: 0.25},
		{in: "a", do: "lick", needs: "never", rank: 0.01},
	})
	if got := choicesIn(w, 4)[0]; got != "pull, push, rub" {
		t.Errorf("its first choice was %q", got)
	}
}

func TestRetriesAndTakesBackInOneCall(t *testing.T) {
	w := newWorld(t, []rule{
		{in: "a", do: "take bag", gets: "bag", rank: 0.9},
		{in: "a", do: "squeeze", needs: "never", refusal: "The gap is too narrow.", to: "b", rank: 0.8},
		{in: "a", do: "toss bag", needs: "bag", leaves: "bag", rank: 0.02},
	})
	w.ground.Handling = &sdk.Handling{Leave: "drop _", Take: "take _"}
	choices := choicesIn(w, 12)
	next := choices[slices.Index(choices, "toss bag")+1]
	if !strings.HasPrefix(next, "squeeze, ") || !strings.HasSuffix(next, ", take bag") {
		t.Errorf("it chose %q", choices)
	}
}
