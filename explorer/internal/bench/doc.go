// Package bench runs a matrix of sessions: subjects × arms × seeds.
//
// A subject is a playbook or a task. An arm is one way of meeting it: a ledger, some flags. A cell
// is one subject, arm and seed, and is one session of the cairn command, in a home of its own.
// What came of each cell is kept in a [Folder], so a benchmark carries on where it stopped.
package bench
