package layout

import (
	"bytes"
	"fmt"
	"testing"
)

func TestATailIsAddedToAndNowAndThenPackedWhole(t *testing.T) {
	var tail Tail
	var all Block
	var before []byte
	for commit := range 2*mostFrames + 1 {
		entry := fmt.Append(nil, "You are standing in an open field, as you were ", commit, " turns ago.")
		all.Add(1, entry)
		next := AppendEntry(nil, 1, entry)
		tail.Extend(next)
		packed := next[0].Pack()
		entries, err := Unpack(packed, nil)
		if err != nil || !bytes.Equal(entries, all.data) {
			t.Fatalf("commit %d: the block holds %q, %v", commit, entries, err)
		}
		switch whole := commit%mostFrames == 0; {
		case whole && !bytes.Equal(packed, (&Block{data: all.data}).Pack()):
			t.Errorf("commit %d: the block is not packed whole", commit)
		case !whole && !bytes.HasPrefix(packed, before):
			t.Errorf("commit %d: the earlier entries were packed again", commit)
		}
		before = packed
	}
}

func TestABlockIsPackedWholeAtItsLastCommit(t *testing.T) {
	var tail Tail
	var all Block
	var next []*Block
	for range 2 {
		entry := bytes.Repeat([]byte("Time passes. "), BlockSize/50)
		all.Add(1, entry)
		next = AppendEntry(nil, 1, entry)
		tail.Extend(next)
	}
	if tail.short() || !bytes.Equal(next[0].Pack(), all.Pack()) {
		t.Error("a block that is long enough was left in two frames")
	}
}
