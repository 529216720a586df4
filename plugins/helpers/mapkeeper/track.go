package mapkeeper

import (
	"hash/crc32"

	"github.com/cairn/cairn/internal/mention"
	"github.com/cairn/cairn/plugins/helpers/mapkeeper/internal/maze"
	"github.com/cairn/cairn/plugins/sdk"
)

// tracker is what the keeper needs to tell the learner of each turn.
type tracker struct {
	learner *maze.Learner
	// at is the place of the learner's last stay, or empty if the player is no longer there.
	at string
	// ways holds those that the learner has been told of, by their lines.
	ways map[string]*sdk.Way
	// digest is that of the look digested, which most turns ask for again.
	digest   maze.Look
	digested look
	// revision is the learner's when the map was last drawn.
	revision int
	// spare counts the unsure places that were added since the last were retired.
	spare int
	// doubted holds the entrances that were drawn as varying on the learner's word, which it may take back.
	doubted map[maze.Entry]bool
	// blocks counts the memos that hold stays.
	blocks int
	// marks are those of this life, and marked is the last id that was given to one.
	marks  []mark
	marked maze.Mark
	// wordings counts the words that have stood before each mark's name.
	wordings map[mention.Words]map[string]int
	carried  []string
}

// Resolve and Wall serve the learner.
func (a *atlas) Resolve(id string) string { return a.Map.Resolve(id) }
func (a *atlas) Wall(reply string) bool   { return a.wall(reply) }

func (a *atlas) Withdrawn(id string) bool {
	p := a.Map.Place(id)
	return p.GetVague() && p.GetUnsure()
}

func (l look) digest() maze.Look {
	if l.dark {
		return maze.Dark
	}
	return maze.Look(crc32.ChecksumIEEE([]byte(l.title+"\n"+l.description)) | 1)
}

// stayAt gives a place's look, and its id if it is a landmark.
func (k *keeper) stayAt(id string) (maze.Look, string) {
	f := face(k.Map.Place(id))
	if f != k.digested || k.digest == maze.Dark {
		k.digested, k.digest = f, f.digest()
	}
	if k.mazes[f] {
		return k.digest, ""
	}
	return k.digest, id
}

// trackOpening follows a run's turn 0.
func (k *keeper) trackOpening(carriedOn bool, o *sdk.Observation) {
	k.carried = o.GetCarried()
	if !carriedOn {
		k.marks, k.at = nil, ""
	}
	if !k.charted() {
		k.at = ""
	} else if len(k.mazes) > 0 && (k.Map.Resolve(k.at) != k.here() || k.inMaze(k.at) == (k.learner.Here().Landmark() != "")) {
		k.learner.Begin(k.stayAt(k.here()))
		k.learner.Return(k.here())
		k.at = k.here()
		k.place(false)
	}
}

// track tells the learner of a turn that the keeper has followed from a place, and corrects the map
// and the player's place by what it finds. Edits is the map's count before the turn.
func (k *keeper) track(turn *sdk.Turn, cues *sdk.Observation, from string, edits int) {
	if cues.GetOutcome() == sdk.Died || !k.charted() {
		k.at, k.carried = "", cues.GetCarried()
		return
	}
	t, here := tryOf(turn, cues), k.here()
	moved := cues.GetEffect() == sdk.EffectMoved && t.way != nil || k.Map.Resolve(from) != here && cues.GetEffect() != sdk.EffectNone
	if len(k.mazes) > 0 {
		k.tell(t, cues.GetEffect(), moved)
	}
	if moved || k.edits != edits {
		k.joinMazes()
	}
	k.followMarks(turn, cues, moved)
	if len(k.mazes) > 0 && (k.inMaze(from) || k.inMaze(here)) {
		k.place(k.edits != edits)
	}
}

// tell gives the learner a move or a refusal.
func (k *keeper) tell(t try, effect sdk.Effect, moved bool) {
	here, by := k.here(), k.cameBy()
	look, landmark := k.stayAt(here)
	e := k.Map.Edge(by.From, by.action())
	switch {
	case moved && k.at != "" && e != nil && (k.inMaze(k.at) && t.way != nil || !k.inMaze(k.at) && k.inMaze(here) && !e.Varies):
		k.learner.Step(k.spell(t), look, landmark)
	case moved || k.at == "" || k.learner.Here().Look() != look || k.Map.Resolve(k.at) != here && !k.inMaze(by.From):
		k.learner.Begin(look, landmark)
		if e != nil && !e.Varies && t.way == nil {
			k.learner.Return(here)
		}
	}
	k.at = here
	if !moved && t.way != nil && effect != sdk.EffectChanged {
		k.learner.Refuse(maze.Refusal{Way: k.spell(t), Reply: t.firstLine()})
	}
}

// spell gives the line by which the learner knows a way.
func (k *keeper) spell(t try) string {
	line := sdk.Line(t.action)
	if k.ways[line] == nil {
		k.ways[line] = &sdk.Way{Action: t.action, Bearing: t.way.GetBearing()}
	}
	return line
}

// place draws what the learner has found, if that or the map has changed, and puts the player there.
func (k *keeper) place(edited bool) {
	k.giveUp()
	room := k.learner.Here()
	if edited || k.learner.Unsaved() || room.Landmark() == "" && k.learner.RoomOf(k.here()) != room {
		k.draw(nil)
	}
	if k.spare > mostTwins {
		k.tidyMazes(true)
	}
	k.at = k.here()
}
