package caves

import (
	"fmt"
	"strings"

	"github.com/cairn/cairn/plugins/internal/prompt"
)

var (
	qualities = strings.Fields(`Amber Ashen Bleak Broken Chalky Cold Crooked Crystal Damp Dripping Dusty Echoing Flooded Forgotten
		Frosted Glittering Granite Green Hidden Hollow Jagged Lofty Lonely Marble Misty Mossy Narrow Ochre Painted Pale Quiet Red
		Ruined Salt Sandy Silent Slate Sunken Whispering Windy`)
	shapes = strings.Fields(`Alcove Basin Cavern Cellar Chamber Chapel Cleft Crossing Crypt Dome Gallery Gorge Grotto Gulch Hall
		Junction Cistern Cloister Nook Quarry Rift Rotunda Ravine Den Vault`)
	// Each feature is a noun, the sentence that shows it, and what a closer look finds.
	features = [][3]string{
		{"pool", "A still pool mirrors the roof.", "It is clear, and far deeper than it looks."},
		{"pillar", "A pillar of wet limestone holds the roof.", "It grew a drop at a time."},
		{"stalactites", "The stalactites hang as close as organ pipes.", "Each has a bead of water at its tip."},
		{"boulder", "A boulder sits where some flood dropped it.", "It is worn as smooth as an egg."},
		{"cairn", "Someone has built a cairn here, knee high.", "Whoever built it meant to come back."},
		{"carving", "A carving of running deer covers one wall.", "They have been running for a very long time."},
		{"stream", "A thin stream crosses the floor and vanishes.", "It is cold enough to hurt."},
		{"bones", "The bones of a bear lie where it fell asleep.", "They are brown with age."},
		{"cart", "A mine cart rusts on its side.", "It has hauled its last."},
		{"roots", "The roots of some great tree have broken through the roof.", "They are pale, and still growing."},
		{"fossil", "A fossil curls in the wall, as wide as a wheel.", "All this was once under the sea."},
		{"hearth", "An old hearth has blackened the rock.", "It went cold long ago."},
		{"statue", "A headless statue keeps watch.", "It points at the floor, for reasons of its own."},
		{"mushrooms", "Some mushrooms crowd along a crack.", "They smell of aniseed, and are best left alone."},
		{"waterfall", "A waterfall drums on the stones.", "It has been at it for ages."},
		{"timbers", "The timbers of an old working sag overhead.", "They creak, but hold."},
	}
	airs = []string{
		"The air is cold and still.", "Your footsteps come back to you a moment late.", "It smells of wet clay.",
		"A faint draught touches your face.", "Somewhere, water drips.", "The floor is soft with silt.",
		"Your breath hangs before you.", "It is oddly warm.", "Grit crunches underfoot.", "It is so quiet that your ears ring.",
		"The walls sweat.", "Far off, something rumbles and is still.",
	}
	metals    = strings.Fields(`iron brass copper bronze steel pewter`)
	treasures = [][2]string{
		{"gold", "nugget"}, {"silver", "goblet"}, {"jade", "figurine"}, {"ruby", "brooch"}, {"pearl", "necklace"}, {"ivory", "comb"},
		{"amber", "pendant"}, {"opal", "ring"}, {"crystal", "skull"}, {"emerald", "scarab"}, {"garnet", "crown"}, {"onyx", "idol"},
		{"topaz", "bracelet"}, {"coral", "flute"}, {"sapphire", "tiara"}, {"platinum", "medal"}, {"agate", "seal"}, {"enamel", "locket"},
	}
)

const (
	mazeTitle = "Warren"
	mazeText  = "You are in a warren of bending crawlways. Every one of them looks like the last."
	darkText  = "It is pitch dark. One careless step could be your last."
)

func (r *room) title() string {
	if r.maze {
		return mazeTitle
	}
	return qualities[r.quality] + " " + shapes[r.shape]
}

func article(name string) string {
	if strings.ContainsRune("aeiou", rune(name[0])) {
		return "an " + name
	}
	return "a " + name
}

// description is the part of a room's text that never changes.
func (w *World) description(r *room) string {
	if r.maze {
		return mazeText
	}
	parts := []string{"You are in " + article(strings.ToLower(r.title())) + ".", features[r.feature][1], airs[r.air]}
	var passages, others []string
	for d, e := range r.exits {
		switch name := directionNames[d]; {
		case e.door != 0:
			others = append(others, fmt.Sprintf("The way %s is by %s.", name, article(w.things[e.door-1].name())))
		case e.kind == passage:
			passages = append(passages, name)
		case e.kind == chute:
			others = append(others, fmt.Sprintf("A slick chute leads %s.", name))
		case e.kind == brink:
			others = append(others, fmt.Sprintf("A crumbling ledge leads %s, over a long drop.", name))
		}
	}
	if len(passages) == 1 {
		parts = append(parts, "A passage leads "+passages[0]+".")
	} else if len(passages) > 1 {
		parts = append(parts, "Passages lead "+prompt.And(passages)+".")
	}
	return strings.Join(append(parts, others...), " ")
}

// look describes the player's room and what is in it.
func (g *Game) look() string {
	if g.dark() {
		return "Darkness\n" + darkText
	}
	r := &g.world.rooms[g.room]
	lines := []string{r.title(), g.world.description(r)}
	for i := range g.world.things {
		switch t := &g.world.things[i]; {
		case !g.inSight(i) || g.state[i].room == carried:
		case t.kind == door:
			lines = append(lines, fmt.Sprintf("The %s is %s.", t.name(), g.state[i].standing()))
		case t.kind == chest:
			lines = append(lines, fmt.Sprintf("A %s stands against the wall, %s.", t.name(), g.state[i].standing()))
		default:
			lines = append(lines, fmt.Sprintf("There is %s here.", article(t.name())))
		}
	}
	return strings.Join(lines, "\n")
}
