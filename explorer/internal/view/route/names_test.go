package route_test

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/session/sessiontest"
	"github.com/cairn/cairn/explorer/internal/view/lived"
	"github.com/cairn/cairn/explorer/internal/view/route"
	"github.com/cairn/cairn/plugins/helpers/mapkeeper"
	"github.com/cairn/cairn/plugins/sdk"
)

// keyed is a corridor with two keys. The first is only "key" until the second is taken.
type keyed struct {
	sessiontest.Corridor
	carried []string
}

func (k *keyed) Act(ctx context.Context, a *sdk.Action) (*sdk.Reply, error) {
	reply, err := k.Corridor.Act(ctx, a)
	o := reply.Observation
	switch a.Name {
	case "take key":
		k.carried = []string{"key"}
	case "take iron key":
		k.carried = []string{"brass key", "iron key"}
	}
	if o.Effect == sdk.EffectNone && a.Name != "wait" {
		o.Text, o.Effect = "Done.", sdk.EffectChanged
	}
	o.Carried = k.carried
	return reply, err
}

func TestAThingWhoseNameGrowsIsFetchedFromWhereItWasTaken(t *testing.T) {
	for key, want := range map[string]string{
		"brass": "take key, east, east, unlock door with brass key, east",
		"iron":  "east, take iron key, east, unlock door with iron key, east",
	} {
		synctest.Test(t, func(t *testing.T) {
			rig := sessiontest.New(t)
			rig.Use("domain", &keyed{})
			rig.Plugins.Make["mapkeeper"] = func() any { return mapkeeper.New() }
			script := []string{"wait", "take key", "east", "take iron key", "east", "unlock door with " + key + " key", "east"}
			rig.Use("scout", sessiontest.Script(script...))
			rig.Run(playbook.Limits{Turns: int64(len(script))})
			world := must(rig.Store().State()).Map
			places := world.Places()
			r := must(route.New(lived.New(rig.Store())).Between(world, world.Spawn(), places[len(places)-1]))
			if got := strings.Join(r.Actions(), ", "); got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}
