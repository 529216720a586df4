// Package scout is the player that needs no model. It knows no domain: it works from the cues of
// what it is shown, the map, the notebook and its own memory. It compares texts without reading
// them, and it can't save or restore, so every step back to somewhere is a turn. With the same seed,
// ground and stored state it plays the same turns.
//
// The method is Go-Explore (Ecoffet and others, "First return, then explore"): keep an archive of
// states worth returning to, return to one, explore from it, and archive what that finds. What
// counts as new is taken from width-based search (Lipovetzky and Geffner): a pair that hasn't been
// seen, of a place or an action with a fact.
//
// # Facts
//
// A fact is a thing held, a deed done, or points won (facts.go). A deed is an action that changed
// something, and is known by its reply, so two wordings of it are one fact. The facts that hold at a
// moment are its context.
//
// Each fact, and each way between places, has a condition (condition.go): the contexts in which
// it has worked and failed. Its needs are the fewest facts that would explain the failures. What has
// never failed is taken to need nothing, so the scout finds out what matters by leaving things out.
//
// # A life
//
// A life lasts from the spawn point to a death, or until the scout restarts.
//
//  1. Select (select.go). Each place keeps a few cells (archive.go): states that no other beats in
//     score, length and facts together, each with the trail of turns that led to it. One is drawn,
//     with a lean to much left to try, a short trail and a high score. Returns to a place that find
//     nothing count against it, so no false promise holds the scout for long.
//  2. Return (select.go, plan.go, pursue.go). Replaying the trail is sure, where the ground repeats.
//     A wasteful trail may be skimmed first (skim.go). Or the scout replays only its start, and
//     plans the rest: it keeps what the trail gained, works in what that needs, and walks between
//     them by the map. A collecting life also works in points that other lives won, which is how
//     finds add up. A bringing life works in things that have never been at a place where a way is shut.
//     When a step of a plan fails, its condition names a suspect, and the scout goes and gets that
//     (mend.go).
//  3. Explore (explore.go). It tries the offers of most worth, many in a call, until another place
//     promises more for each turn, counting the walk. It picks up known points and things nearby, and
//     takes things to a place that has paid for others (pickup.go).
//  4. Restart, when going on promises much less than both recent lives and other cells, or nothing
//     has been found for long. It first goes for known points, the farther the longer it has lived.
//
// # Worth
//
// An untried offer is worth its rank, scaled by what tries of its kind and with its things have
// found on this ground (worth.go, yields.go). A tried one is worth trying again so far as the context
// has facts that it was never tried with. A fact counts for more if it concerns the same thing or
// place, and a reply that few other tries got counts for more than a stock one.
//
// An untried way out counts for more than its rank, since those find the most for their turns. Long
// shots and retries count for less where much has been tried, which spreads them over the map. A deed
// is repeated at once for as long as its answer changes (streak.go). A death is not held against an
// action that was answered as usual, since a clock or a creature is then the likelier cause.
//
// # Places
//
// A place in the dark is kept apart from the same place lit. One that has only been dark is unexplored
// to a life that has a light, can get one, or has something in use that was never there (light.go).
//
// What is left to try counts for less where many places look alike, but for an action that has failed
// at none (twins.go). A place that the map keeper withdraws promises nothing. Its points can still be
// won, by repeating a trail as far as it was off the map.
//
// A way that varies is taken to lead to every place that it has lately led to. The scout tries it again
// until it comes out right (paths.go).
//
// All the numbers are in [tuning].
//
// # Limits
//
// The scout finds what takes one new action at a time, from what is offered. It understands no
// clue. A condition is a set of facts that must hold, so it can't say that something must not have
// been done, or must be done at a certain time; only a replay gets past those. A lamp that runs out
// shows only as lives that fail.
//
// Open ground, grids, scenes with keys and grounds with no places are each played another way: see
// the packages under internal, and placeless.go.
package scout
