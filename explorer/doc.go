// Package explorer is Cairn's root. It knows no domain: it divides a session into runs, passes
// turns between plugins, and keeps what they learn.
//
// Read it in this order:
//
//   - session.go: a session is runs, until a breaker (breakers.go) stops it;
//   - run.go: a run is turns, which the player chooses (player.go), the domain answers (domain.go)
//     and helpers follow (observers.go);
//   - wrapup.go: after every run, the helpers turn what was lived into knowledge (knowledge.go);
//   - briefing.go: the next run is told what applies where it stands.
//
// With goals, runs are attempts (attempt.go) taken in iterations, up to a completion gate
// (goals.go), with pauses for the user (checkpoint.go), who can also step in at any time (user.go).
//
// Each slot is filled by a member of the crew (slots.go, crew.go, member.go). Their questions go
// to models through one door (calls.go). One goroutine at a time works on a session (baton.go).
//
// The package serves the command line, which is the way to use it.
package explorer
