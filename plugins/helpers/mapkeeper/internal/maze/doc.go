// Package maze infers the rooms of a maze from the walks that were lived in it. It learns a
// deterministic automaton from traces, by evidence-driven state merging.
//
// A stay is one visit to a room, and a walk is a chain of stays. A stay outside the maze is at a
// landmark, which is known by its look. Every other stay begins as a room of its own, and rooms are
// then merged. To merge two is also to merge the rooms that one way leads to from both, and so on.
// The merge is scored as a log-likelihood ratio: each thing on which the two agree counts for how
// unlikely that is in unrelated rooms, and each conflict counts heavily against. So a wall in common
// says little, an exit in common more, and the same way to the same landmark most. In a maze whose
// rooms all have every exit, agreement says nothing, and only marks tell.
//
// A mark is a thing that was left lying. Seeing it again speaks for the same room, and missing it
// against. No evidence is final, since doors open, exits can be random and thieves move things:
// a conflict is outweighed by enough agreement, and a missed mark counts for less unless it turns
// up later.
//
// A room is sure once it conflicts with every sure room of its look (verdict.go). One of which far
// less is known doesn't stand in its way, but gives up its own standing. Any other room is merged into
// a sure one when the odds for that one, against all the others and against its being new, are high
// enough. Until then it stays unsure, and only a mark or a landmark merges it with another such room.
// The strongest merges are made first. Two rooms may have the same way to a third, and all that is
// agreed beyond it then says little of the two. So where the evidence is mostly of that kind, only
// the rooms beyond are merged.
//
// One wrong merge makes right ones conflict, and whole rows of known rooms then seem new. So before
// another sure room or accident is accepted, the evidence is weighed again in three other orders, and
// the result with the shortest description is kept (approach.go). In two of them marks count last,
// as a thing may have been moved, or mistaken for another.
//
// One room with ways back to itself would never be told by those odds, since each stay might be in
// a further room just like it. So once many different paths have led to a look, and neither its ways
// nor its marks differ from stay to stay, it is held to be one room until they do (single.go).
// A rare fluke, such as a turn in which the player was misplaced, doesn't count as a difference.
//
// While all goes as foreseen a turn takes constant time, and the walk is not kept. After a surprise
// everything is worked out again from the walks, which undoes any merge that they no longer bear.
//
// Rooms that no walk and no mark can tell apart are one room here. Nothing is assumed of geometry,
// not even that the opposite bearing leads back.
package maze
