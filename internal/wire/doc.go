// Package wire makes the contract's calls cheap, for both the root and the Go SDK. A session of the
// scout makes thousands of calls a second, and most of each message repeats the one before.
//
// A [Codec] reads and writes ordinary protobuf, so either side may be any other program. It
// remembers the cues that it has met by their bytes, and decodes each scene, list of things carried,
// list of links and offer once. What it returns therefore shares those with what it returned before.
//
// A [Client] and a [Server] carry calls over one long stream, which spares each the headers, the stream
// and the goroutine of a unary call. Offers are the bulk of a decision's messages, and few are new. So
// where both ends allow it, a stream carries each offer once, and from then on only its number.
package wire
