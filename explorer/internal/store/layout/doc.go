// Package layout says where in a store's file each record lies, and how it is packed. Every later
// release reads all of that as it stands.
//
// # Format 1
//
//	format                  the version, in decimal, under the key "format"
//	meta                    JSON, under "origin", "goals" and "marks"
//	sessions, runs          JSON, by number
//	state                   by a kind of edit and the id of what it changes: when that was first added, and the latest Edit
//	memory                  by slot, plugin and the memo's key: the plugin's bytes
//	turns, notes, calls,    by a block's number: Zstandard frames, of entries that each have a run's number and a length.
//	reviews, verdicts       Calls are JSON, and the others are the contract's messages.
//	the same with -index    by a run's number and a block's: nothing
//
// Pages have 4 KiB, and numbers in keys have four bytes, big-endian. Every value follows a CRC-32C and the
// number of the commit that wrote it. The checksum covers the bucket's name and the key, so a rescue can place
// a record that it finds on any page, and take the latest copy.
//
// A release may add fields and buckets. Anything that an earlier release would misread raises the version, and
// that release then refuses the store, naming both versions.
//
// cmd/cairn/testdata holds stores that earlier releases made. Tests read them whole and carry on from them, and
// they are never made again. The release that raises the version adds its own:
//
//	CAIRN_FIXTURE=testdata/format2 go test -tags slow ./cmd/cairn -run TestMakeFixture
package layout
