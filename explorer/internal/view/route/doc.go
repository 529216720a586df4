// Package route finds routes that work: the map's ways, with the deeds that they need. It learns
// from the journal's cues alone, and knows no domain.
//
// A life lasts from the spawn point until the player is there anew. A fact is a thing that it
// carries or a deed that it has done, and its state is all its facts. A trial gathers the states in
// which an action has worked at a place, and has failed (evidence.go). From those come the action's
// needs (needs.go), and what counts as a light (light.go). A thing whose name grows is still the same (names.go).
//
// A plan first chooses the deeds (choose.go), and then their order and the walks between them
// (order.go). It weighs length against the risk of failing. Where play repeats itself, a route may
// begin with the very actions of a life that got past a risk (replay.go). Open ground has no ways to
// choose from, and fixed inputs drift there: so its routes are waypoints, to which the scout walks
// with its eyes open (ground.go).
package route
