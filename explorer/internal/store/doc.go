// Package store keeps a playbook's records in one bbolt file: the journal of turns, the recorder's
// notes, the model calls, each run's result, the map, the notebook and the plugins' memories.
//
// bbolt locks its file, so nobody holds it for longer than one transaction. A [Store] reads a
// bounded page at a time, and can be used while a session runs. The session's one [Writer]
// gathers changes and commits them four times a second; what one call gives it commits whole.
//
// Every value carries a checksum, and the file a format version.
package store
