// Package levels is the scout on a board. It knows no game: it has the grids, the counters that are no
// part of the state, and offers that say what kind of try they are.
//
// # Exploring
//
// It keeps a graph of the level's states (graph.go), and takes the untried action that promises most
// for the turns that it costs to get there (search.go). Promise is how often tries of that kind, such
// as "click on red 3x3" or "up into grey", have led somewhere new (kinds.go). That is carried to the
// next level and the next session, and kinds that have completed a level are favoured. An action that
// is guessed to lead to a known state is not worth a try (guess.go). The scout learns how many actions
// a level allows, and begins it again when a try is out of reach. The graph of an unfinished level
// lasts only as long as the scout stays in that level.
//
// # Which states appeal
//
// Promise is multiplied by the appeal of the state. A state appeals if it shows something new
// (novelty.go), and more so if it is near a guess at the goal. The guess is that things which move
// are to be brought to things like them which don't. So a figure of the level's start that has never
// moved is a target if it has the colour of a mover, or its width and height (figures.go, targets.go).
// Where there is no such figure, movers of one colour are each other's targets.
//
// A state's gap is the way from a target to the nearest such mover, with no regard to walls. States
// appeal by how close they come to the least gap so far, for one target or for the sum of all, and
// less if others have had the same gaps (nearness.go, survey.go). An action that has just narrowed the
// gaps is tried first. A wrong guess costs turns but hides nothing, since a state's tries run out and
// every state keeps some appeal. Groups of targets whose gaps had closed when a level was completed
// weigh more in later levels, and the others less (trust.go).
//
// The scout forms no other idea of a goal. It seldom completes a level that asks for a pattern to be
// copied, a rule to be read from the picture, or a long plan.
//
// # Routes
//
// A completed level leaves two routes: the shortest through the graph, and the one that was lived,
// in case the grid doesn't show all that matters. Later plays of the game follow them (routes.go). A
// session with a limit on turns keeps back enough for one such play, because a game may be scored by
// its best play and by the actions that this took (replay.go). It keeps back none in the
// session's last run, or on live ground, where no such play could begin.
package levels
