//go:build slow

package toolbox_test

import (
	"math"
	"strings"
	"testing"

	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/plugins/domains/game"
	"github.com/cairn/cairn/plugins/helpers/mapkeeper"
	"github.com/cairn/cairn/plugins/players/scout"
)

func TestGoExploresUntilAPlaceComesIntoView(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.onRidge()
		o := a.do("act", `{"actions": ["turn 90 *4", "go unexplored *60 => beacon"]}`, "Came into view: ", "the beacon")
		equal(t, "why it stopped", o.Stopped, "")
		equal(t, "it went on to the next", strings.Contains(o.Said, "second beacon"), false)
	})
}

func (a *agent) onRidge() {
	a.rig.Plugins.Make["game"] = func() any { return game.New() }
	a.rig.Plugins.Make["scout"] = func() any { return scout.New() }
	a.rig.Plugins.Make["mapkeeper"] = func() any { return mapkeeper.New() }
	a.rig.Playbook("extends: ridge\nsettings: {realtime: false}")
	a.open(playbook.Limits{})
}

func TestGoWalksBackOverOpenGround(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.onRidge()
		a.do("scout", `{"turns": 66, "here": true}`)
		o := a.do("go", `{"place": "start"}`)
		equal(t, "where it ended", o.Place+o.Stopped, "the start")
		o = a.do("act", `{"actions": ["walk to 0,3", "walk to 0.0,0.0"]}`)
		if o.Stopped != "" || len(o.Turns) < 3 {
			t.Errorf("two waypoints took %d turns, and stopped with %q", len(o.Turns), o.Stopped)
		}
		a.do("go", `{"place": "start"}`)
		o = a.do("act", `{"actions": ["go unexplored", "go the start"]}`, "> go unexplored (", "and arrived)", "> go the start")
		equal(t, "it tells of the ground between", strings.Contains(o.Said, "nearest drop") || strings.Contains(o.Said, "meets a drop"), false)
		a.end()
		played, err := a.rig.Store().Turns(1)
		a.rig.Must(err)
		var farthest, last float64
		for _, p := range played {
			last = math.Hypot(float64(p.Unseen.Pose.X), float64(p.Unseen.Pose.Y))
			farthest = max(farthest, last)
		}
		if farthest < 15 || last > 2 {
			t.Errorf("it truly went %.1f m off, and ended %.1f m from the start", farthest, last)
		}
	})
}
