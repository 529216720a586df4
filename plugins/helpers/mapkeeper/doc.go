// Package mapkeeper is the helper that says where the player is, and draws the map.
//
// It knows no domain: it reads an observation's cues, and compares texts without reading them.
// A look is a title with a lasting description. A place is a hypothesis: a look, and the edges
// that lead to it. Places that share a look are twins, and are numbered. A place with no title is
// named from its description.
//
// # Ordinary places
//
// A new edge to a look that one place has is taken to lead to that place (locate.go). A description
// that changes on the spot, or at the end of a known edge, is kept as another look of the place, unless
// it changes on the spot and keeps none of its ways out: that is a ride to another place. A
// refused way that opens, or a walked one that is refused, is taken for a door (edges.go). An action
// that is no way gets an edge if it moves the player, and loses it if it proves to have another use.
// If a way meets a wall and the scene changes all the same, as when a lamp goes out, the way is refused.
// A walk into the dark adds a dark place, which is merged once it is seen lit.
//
// An edge that does something else than before splits its place, if the player came by another edge
// than then (split.go). What was learned after coming that way moves to the twin, which is why each
// edge's source is kept (origin.go). If the player came by the same edge, or came out where another
// exit leads, the edge is marked as varying, or the step passes as a slip. Only a plain wall, which is
// one of the commonest refusals, can split a place.
//
// Once a look has twins, each new edge to it gets a place of its own. The wrap-up folds together those
// whose edges agree (fold.go, evidence.go). Beyond 24 twins, one vague place stands for the rest.
//
// # Mazes
//
// A way that leads from a look with twins to another, or to the look that it left, makes a maze of
// those looks (join.go). A look within a maze joins it once its ways contradict themselves, as those of
// several dead ends do. From then on the rules above only propose. Every move and refusal there is told
// to a learner, package maze (track.go), as are the things that the player leaves lying and sees again
// (marks.go). The map is then drawn from the rooms that the learner finds (draw.go).
//
// A room that the learner can't yet tell from the others has a place that is marked as unsure. The edges
// to such a place are true, so a route through it holds. A wrap-up retires the unsure places that
// nothing needs, and draws the ways to them as untried, but the learner keeps what was lived there.
// Their turns are put down to no room: they go to a place that is both vague and unsure, and so off the map.
// A look whose exits prove to be random becomes one place, with edges that vary.
//
// # Exact states
//
// None of that is needed where scenes have keys: exact.go gives each key a place, and counts.
//
// # Limits
//
// Twins stay one place until something contradicts that, so a teleport between two goes unseen. A room seen
// once in the dark, by an edge that is never walked again, may remain a second place. A room whose
// description changes wholly may be split for a while. Each way walked from dark to dark keeps a place of
// its own, so a maze that was also wandered without light is drawn twice. A room with a random exit that
// sometimes leads back to it may be drawn as several. The turns spent in a retired place stay unplaced,
// even if its room is told later. A mark is known by its name in the text, so one that is described in
// other words says little. If the keeper is restarted in mid-run, it finds the player by the look; in a
// maze or in the dark it gives no place until the player moves.
//
// Outside mazes a turn's cost doesn't depend on the size of the map. But for the counts of exact
// states, a turn that teaches nothing stores nothing.
package mapkeeper
