// Package cairnv1 is the wire contract between Cairn's root and its plugins,
// generated from the .proto files beside it by "buf generate" in proto/.
// Plugins written in Go import plugins/sdk instead, which names these types.
package cairnv1
