// Package store keeps a playbook's records in one bbolt file: the journal of turns, the recorder's
// notes, the model calls, each run's result, the map, the notebook and the plugins' memories.
//
// The session's one [Writer] gathers changes and commits them through bbolt five times a second;
// what one call gives it commits whole. A [Store] reads the file's pages itself, checking each and
// taking no lock, so it can be used while a session runs, and on a file in any condition.
//
// format.go has the buckets and how a record is sealed; log.go, state.go and records.go have what
// the records hold. Every later release reads all of that as it stands.
package store
