package main

import (
	"google.golang.org/grpc/experimental"
	"google.golang.org/grpc/mem"
)

// gRPC has no size of buffer between 32 KiB and 1 MiB, which is where a run's turns fall. Each of a
// session's processes would hold a few of the larger, and clear one whole for every such message.
func init() {
	experimental.SetDefaultBufferPool(mem.NewTieredBufferPool(256, 4<<10, 16<<10, 32<<10, 64<<10, 128<<10, 256<<10, 512<<10))
}
