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
