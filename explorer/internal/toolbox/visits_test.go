package toolbox_test

import (
	"strings"
	"testing"

	"github.com/cairn/cairn/explorer/internal/config/playbook"
	"github.com/cairn/cairn/explorer/internal/session/sessiontest"
	"github.com/cairn/cairn/plugins/helpers/mapkeeper"
	"github.com/cairn/cairn/plugins/sdk"
)

// inGallery has an agent in a corridor whose rooms have long descriptions, and then what extra gives.
func inGallery(t *testing.T, extra func(action string, o *sdk.Observation) string, test func(*testing.T, *agent)) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Plugins.Make["mapkeeper"] = func() any { return mapkeeper.New() }
		a.rig.Use("domain", &retold{rewrite: func(action string, o *sdk.Observation) {
			o.Scene.Description = o.Scene.Title + longWalls
			more := extra(action, o)
			if o.Effect == sdk.EffectMoved {
				o.Text = o.Scene.Title + "\n" + o.Scene.Description + more
			}
		}})
		a.rig.Use("scout", sessiontest.Script("east", "take vase", "east", "east", "stuck"))
		a.open(playbook.Limits{})
		test(t, a)
	})
}

func TestTheMapGivesOnceWhatTheScoutAloneHasSeen(t *testing.T) {
	var carried []string
	vases := func(action string, o *sdk.Observation) string {
		if action == "take vase" {
			carried, o.Effect = []string{"vase"}, sdk.EffectChanged
		}
		if action == "kick vase" {
			o.Effect = sdk.EffectChanged
		}
		o.Carried = carried
		return "\nA vase stands in " + o.Scene.Title + "."
	}
	inGallery(t, vases, func(t *testing.T, a *agent) {
		a.do("scout", `{"turns": 4, "here": true}`, "`map` with `unread`")
		o := a.do("map", `{"unread": true}`, "Room 1: Room 1"+longWalls+"\n  east > Room 2", "Room 2: Room 2 has long")
		equal(t, "it takes a turn", strings.Contains(a.do("act", `{"actions": ["wait"]}`).Said, "moment 1:5"), true)
		equal(t, "it gives a place twice", strings.Count(o.Said, "Room 1 has long"), 1)
		a.do("map", `{"unread": true}`, "You have read what every place shows")
		equal(t, "it is told again on arrival", strings.Contains(a.do("act", `{"actions": ["west"]}`).Said, "has long"), false)
		a.do("act", `{"actions": ["kick vase"]}`)
		things := a.do("map", `{"things": true}`, "Room 2 (since done: kick vase): A vase stands in Room 2.\n").Said
		equal(t, "it has the vase that was taken", strings.Contains(things, "Room 1"), false)
		equal(t, "things come with descriptions", strings.Contains(things, "has long"), false)
		a.do("end_run", `{"outcome": "died"}`)
		a.do("map", `{"place": "Room 2"}`, "Room 2 (seen in another life): Room 2"+longWalls+" A vase stands in Room 2.")
	})
}

func TestAWalkTellsWhatHappensOnTheWay(t *testing.T) {
	whistled := false
	dog := func(action string, o *sdk.Observation) string {
		whistled = whistled || action == "whistle"
		switch {
		case !whistled:
			return "\nThere is a table here."
		case o.Scene.Title == "Room 2":
			return "\nThere is a table here.\nThe dog won't follow."
		}
		return "\nThere is a table here.\nThe dog follows."
	}
	inGallery(t, dog, func(t *testing.T, a *agent) {
		a.do("act", `{"actions": ["east *5", "whistle"]}`)
		o := a.do("go", `{"place": "Room 1"}`, "Passing Room 4: The dog follows.\nPassing Room 2: The dog won't follow.\n")
		equal(t, "places told of", strings.Count(o.Said, "Passing"), 2)
	})
}

func TestAPlaceThatChangesBackIsToldAgain(t *testing.T) {
	state := "shut"
	door := func(action string, o *sdk.Observation) string {
		if action == "open" || action == "shut" {
			state = action
		}
		o.Scene.Description += " Its door is " + state + "."
		return ""
	}
	inGallery(t, door, func(_ *testing.T, a *agent) {
		a.do("act", `{"actions": ["east", "west", "open", "east", "west", "shut"]}`)
		a.do("act", `{"actions": ["east"]}`, "Its door is shut.")
	})
}

func TestAPartOfAPlacesNameIsEnoughInABatch(t *testing.T) {
	named := func(_ string, o *sdk.Observation) string {
		if o.Scene.Title == "Room 1" {
			o.Scene.Title = "East Wing Gallery"
		}
		return ""
	}
	inGallery(t, named, func(t *testing.T, a *agent) {
		a.do("act", `{"actions": ["east *3"]}`)
		equal(t, "a way", a.do("act", `{"actions": ["go East"]}`).actions(t), "go East")
		equal(t, "a name", a.do("act", `{"actions": ["go Wing Gallery"]}`).actions(t), "west, west")
	})
}

func TestManyPointsForMovesAreSummed(t *testing.T) {
	playing(t, func(_ *testing.T, a *agent) {
		a.rig.Use("scout", sessiontest.Script(strings.Fields(strings.Repeat("east ", 9))...))
		a.open(playbook.Limits{})
		a.do("scout", `{"turns": 9, "here": true}`, "Points: +9 in all for reaching 9 places\n")
	})
}

func TestADeathIsToldBrieflyAndSummedUpOnRequest(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.open(playbook.Limits{})
		o := a.do("act", `{"actions": ["east", "jump", "go 1:1", "jump"]}`, "To undo that instead, `go 2:1`")
		equal(t, "hints", strings.Count(o.Said, "`go "), 1)
		a.do("act", `{"actions": ["east", "jump"]}`, "Run 3 is over (died): fell\n`go 3:1` undoes it.")
		a.do("end_run", `{"outcome": "died"}`, "Run 3 is over (died): fell", "Run 4 begins a new life")
	})
}

func TestWhatABriefWalkPassedIsStillUnread(t *testing.T) {
	gem := func(_ string, o *sdk.Observation) string {
		o.Score = nil
		return "\nA gem lies in " + o.Scene.Title + "."
	}
	inGallery(t, gem, func(_ *testing.T, a *agent) {
		a.do("act", `{"actions": ["east *4", "go Room 1", "wait"], "brief": true}`)
		a.do("map", `{"unread": true}`, "A gem lies in Room 2.", "A gem lies in Room 3.")
	})
}

func TestWhatLiesInATwinIsAlwaysTold(t *testing.T) {
	maze := func(_ string, o *sdk.Observation) string {
		marker := "\nA marker lies here, with the words " + o.Scene.Title
		o.Scene.Title, o.Scene.Description = "Maze", "This maze"+longWalls
		return marker
	}
	inGallery(t, maze, func(t *testing.T, a *agent) {
		o := a.do("act", `{"actions": ["east *3", "west", "east", "west", "west"]}`)
		equal(t, "times told", strings.Count(o.Said, "the words Room 2"), 3)
		equal(t, "descriptions of the last three", strings.Count(o.Said[strings.LastIndex(o.Said, "> east"):], "This maze has"), 3)
	})
}

func TestGoIsNotStoppedByAPlaceThatHasChanged(t *testing.T) {
	burnt := false
	fire := func(action string, o *sdk.Observation) string {
		if action == "sleep" {
			burnt, o.Effect = true, sdk.EffectMoved
		}
		if burnt && o.Scene.Title == "Room 3" {
			o.Scene.Description = "Only ashes are left, and a smell of smoke that gets into your clothes."
		}
		return ""
	}
	inGallery(t, fire, func(t *testing.T, a *agent) {
		a.do("act", `{"actions": ["east *3", "west *2", "east *2"]}`)
		equal(t, "the map's name for it", a.do("act", `{"actions": ["sleep"]}`).Place, "Room 3 2")
		o := a.do("go", `{"place": "Room 1"}`)
		equal(t, "the walk", o.Place+o.Stopped, "Room 1")
	})
}

func TestAWayThatHasBeenWorkedOnIsNoLongerCalledShut(t *testing.T) {
	playing(t, func(_ *testing.T, a *agent) {
		a.openTown(&town{replies: map[string]string{"north": "A hat is in the way."}})
		a.do("act", `{"actions": ["north"]}`)
		a.do("map", `{"untried": true}`, "was shut: north (A hat")
		a.do("act", `{"actions": ["take hat"]}`)
		a.do("map", `{"untried": true}`, "untried: north (may now be open)")
	})
}

func TestAPlacesOwnWallsAreLeftOffTheMap(t *testing.T) {
	playing(t, func(t *testing.T, a *agent) {
		a.rig.Use("domain", &house{})
		a.rig.Plugins.Make["mapkeeper"] = func() any { return mapkeeper.New() }
		a.open(playbook.Limits{})
		a.do("act", `{"actions": ["east", "south", "west", "up", "down"]}`)
		equal(t, "the map", a.do("map", `{"untried": true}`).Said, "Yard: was shut: east (It is shut.)")
	})
}

func TestAWayThatLikelyLeadsBackIsStillUntriedUnlessThePlaceDoesNotShowIt(t *testing.T) {
	chute := func(_ string, o *sdk.Observation) string {
		o.Scene.Description += " Ways lead east and west."
		if o.Scene.Title == "Room 9" {
			o.Scene.Description, o.Links = "The only way leads east.", []*sdk.Way{{Action: &sdk.Action{Name: "east"}, Bearing: "east"}}
		}
		return ""
	}
	inGallery(t, chute, func(t *testing.T, a *agent) {
		a.do("act", `{"actions": ["east *9"], "brief": true}`, "It came to 9 new places")
		o := a.do("map", `{"untried": true}`, "Room 9: untried: east", "Room 8: west (likely back to Room 7)")
		equal(t, "a way up the chute", strings.Contains(o.Said, "back to Room 8"), false)
	})
}
