package mapkeeper

import (
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

func TestASecretDoorIsAnEdgeTheFirstTimeThatItIsWalked(t *testing.T) {
	r := newRig(t, build("Yard|Grass grows here.|north 1|east 2", "Hall|A long hall.|south 0|southeast 2|down 3", "Shed|Tools hang on nails.|west 0|northwest 1", "Crypt|Bones.|up 1"))
	r.world[1].shut["down"] = noWay
	r.feelWalls()
	hall := r.walk("east", "northwest", "down", "southeast", "west", "north")
	delete(r.world[1].shut, "down")
	r.walk("southeast", "northwest", "south", "north")
	r.wantEdge(hall, "down", sdk.Walked, r.walk("down"), noWay)
}

func TestAPlaceThatWasChangedWhollyIsFoundAgainByTheWayBack(t *testing.T) {
	r := newRig(t, house())
	hall := r.walk("north")
	r.observe(playerTurn("light fire", &sdk.Observation{Effect: sdk.EffectChanged, Scene: r.scene()}))
	r.world[1].description = "Only ashes remain."
	if back := r.walk("down", "up"); back != hall {
		t.Errorf("it came back to %s, want %s", back, hall)
	}
}

func TestARideBetweenPlacesOfOneTitleIsAMove(t *testing.T) {
	for way, moved := range map[string]bool{"west": true, "east": false} {
		r := newRig(t, build("Station|The hall lies east."))
		look := func(ways ...*sdk.Way) string {
			r.observe(playerTurn("look", &sdk.Observation{Effect: sdk.EffectShown, Scene: r.scene(), Links: ways}))
			return r.place
		}
		before := look(wayOf("east"))
		r.world[0].description = "A ramp leads " + way + ", and a ladder up."
		if after := look(wayOf(way), wayOf("up")); (after != before) != moved {
			t.Errorf("with a way %s it went from %s to %s", way, before, after)
		}
	}
}

func TestAWalkedWayIsFollowedWhereNothingIsShown(t *testing.T) {
	r := newRig(t, house())
	hall := r.walk("north")
	r.walk("south")
	for _, step := range [][2]string{{"north", hall}, {"down", ""}} {
		r.observe(playerTurn(step[0], &sdk.Observation{Way: wayOf(step[0]), Effect: sdk.EffectMoved}))
		if r.place != step[1] {
			t.Errorf("%s led to %q, want %q", step[0], r.place, step[1])
		}
	}
}
