package route_test

import (
	"errors"
	"testing"
	"testing/synctest"

	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/session/sessiontest"
	"github.com/cairn/cairn/explorer/internal/view/lived"
	"github.com/cairn/cairn/explorer/internal/view/route"
	"github.com/cairn/cairn/plugins/helpers/mapkeeper"
	"github.com/cairn/cairn/plugins/sdk"
)

func TestAJourneyRemembersARefusalThoughSomeTurnsAreOffTheMap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := sessiontest.New(t)
		rig.Plugins.Make["mapkeeper"] = func() any { return mapkeeper.New() }
		rig.Use("scout", sessiontest.Script("east", "east"))
		rig.Run(playbook.Limits{Turns: 2})
		state := must(rig.Store().State())
		places := state.Map.Places()
		state.Apply(sdk.Put(&sdk.Place{Id: "off", Vague: true, Unsure: true}), sdk.Put(&sdk.Merge{Place: places[2].Id, Into: "off"}))
		trip := route.New(lived.New(rig.Store())).Journey()
		trip.Refused(must(trip.Route(state.Map, 1, places[0], places[1])).Steps[0])
		if r, err := trip.Route(state.Map, 1, places[0], places[1]); !errors.Is(err, route.ErrNone) {
			t.Errorf("got %v and %v, by the way that was refused", r, err)
		}
	})
}
