// Package explorer is Cairn's root. It knows no domain: it divides a session into runs, passes
// turns between plugins, and keeps what they learn.
//
// Read it in this order:
//
//   - session.go: a session is runs, until a breaker (breakers.go) stops it;
//   - run.go: a run is turns, which the player chooses (player.go), the domain answers (domain.go)
//     and helpers follow (observers.go), up to its ending (ending.go);
//   - wrapup.go: after every run, the helpers (help.go) turn what was lived (transcript.go) into
//     edits (edits.go) to the map and the notebook (knowledge.go);
//   - briefing.go: the next run is told what applies where it stands.
//
// A session begins (opening.go) by finishing what a killed one left undone (recovery.go).
//
// With goals (board.go), runs are attempts (attempt.go) taken in iterations, up to a completion
// gate (goals.go), with pauses for the user (checkpoint.go), who can also step in at any time
// (user.go, coach.go).
//
// Each slot is filled by a member of the crew (slots.go, crew.go, member.go), until the ledger
// changes (handover.go). Every call to a member is timed and vetted (wire.go), and a fault that is
// got over is recorded (incidents.go). Their questions go to models through one door (models.go).
// One goroutine at a time works on a session (baton.go).
//
// The package serves the command line, which is the way to use it.
package explorer
