package layout

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
	bolt "go.etcd.io/bbolt"

	"github.com/cairn/cairn/explorer/internal/store/boltfile"
)

// A Log is entries that belong to runs, kept in compressed blocks. A block can span many short
// runs, which is what keeps a turn small; an index leads from a run to its blocks.
type Log int

// The logs, and how many there are.
const (
	TurnLog Log = iota
	NoteLog
	CallLog
	ReviewLog
	VerdictLog
	Logs
)

var logNames = [...]string{TurnLog: "turns", NoteLog: "notes", CallLog: "calls", ReviewLog: "reviews", VerdictLog: "verdicts"}

// Bucket names the bucket of the log's blocks.
func (l Log) Bucket() string { return logNames[l] }

// Index names the bucket whose keys are a run's number and that of a block with entries of it.
func (l Log) Index() string { return logNames[l] + "-index" }

// BlockSize is where a block is closed, so that reading one run unpacks little else.
const BlockSize = 1 << 20

var (
	packer = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false), zstd.WithWindowSize(BlockSize))
		return e
	})
	unpacker = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(256<<20))
		return d
	})
)

// Block is entries, each a run's number, a length and so many bytes.
type Block struct {
	data   []byte
	packed bool
	runs   []uint32
	// replaces says that it takes the place of the log's last block, with whose entries it opens.
	replaces bool
}

// mostFrames is how many commits' entries a block may hold packed apart.
const mostFrames = 8

// Tail is the last block that a session has written to a log.
type Tail struct {
	entries, packed []byte
	frames          int
}

// Extend has the next blocks carry on from the tail while that is short, and packs the last of them.
// A commit adds a Zstandard frame of its own entries. A few entries pack badly by themselves, so
// the block is packed again as one frame every few commits, and at its last.
func (t *Tail) Extend(next []*Block) {
	if len(next) == 0 {
		return
	}
	first, last := next[0], next[len(next)-1]
	if len(t.entries) > 0 && t.short() {
		t.add(first)
		if first == last {
			return
		}
	}
	entries := last.data
	*t = Tail{entries: entries, packed: last.Pack(), frames: 1}
}

func (t *Tail) short() bool { return len(t.entries) < BlockSize/2 }

// add takes in a block's entries, and makes it the whole tail, packed.
func (t *Tail) add(b *Block) {
	t.entries = append(t.entries, b.data...)
	if t.frames < mostFrames && t.short() {
		t.packed = packer().EncodeAll(b.data, t.packed)
		t.frames++
	} else {
		t.packed, t.frames = packer().EncodeAll(t.entries, nil), 1
	}
	b.data, b.packed, b.replaces = t.packed, true, true
}

// AppendEntry adds an entry to the last of some blocks, or begins another if that is full.
func AppendEntry(blocks []*Block, run uint32, entry []byte) []*Block {
	if len(blocks) == 0 || blocks[len(blocks)-1].packed || len(blocks[len(blocks)-1].data) >= BlockSize {
		blocks = append(blocks, &Block{})
	}
	blocks[len(blocks)-1].Add(run, entry)
	return blocks
}

// Add adds an entry to a block that has not been packed.
func (b *Block) Add(run uint32, entry []byte) {
	b.data = binary.AppendUvarint(binary.AppendUvarint(b.data, uint64(run)), uint64(len(entry)))
	b.data = append(b.data, entry...)
	if !slices.Contains(b.runs, run) {
		b.runs = append(b.runs, run)
	}
}

// Pack compresses the block, once, and gives it as it is stored.
func (b *Block) Pack() []byte {
	if !b.packed {
		b.data, b.packed = packer().EncodeAll(b.data, nil), true
	}
	return b.data
}

// Write adds a block to the log.
func (l Log) Write(tx *bolt.Tx, b *Block) error {
	blocks, index := boltfile.TableOf(tx, l.Bucket()), boltfile.TableOf(tx, l.Index())
	blocks.FillPercent, index.FillPercent = 1, 1
	key := Number(1)
	if last, _ := blocks.Cursor().Last(); b.replaces {
		key = bytes.Clone(last)
	} else if last != nil {
		key = Number(NumberOf(last) + 1)
	}
	for _, run := range b.runs {
		if err := index.Put(append(Number(run), key...), nil); err != nil {
			return err
		}
	}
	return blocks.Put(key, b.Pack())
}

// BlockCache spares whoever reads run after run from unpacking a block for each.
type BlockCache struct {
	mu           sync.Mutex
	packed, data []byte
}

func (c *BlockCache) unpack(packed []byte) ([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !bytes.Equal(packed, c.packed) {
		data, err := Unpack(packed, nil)
		if err != nil {
			return nil, err
		}
		c.packed, c.data = packed, data
	}
	return c.data, nil
}

// Each gives fn the entries of a stored block.
func (c *BlockCache) Each(packed []byte, fn func(run uint32, entry []byte) error) error {
	data, err := c.unpack(packed)
	if err != nil {
		return err
	}
	return Entries(data, fn)
}

// Unpack decompresses a stored block, into a buffer if that has room.
func Unpack(packed, buffer []byte) ([]byte, error) {
	data, err := unpacker().DecodeAll(packed, buffer[:0])
	if err != nil {
		return nil, boltfile.Damage("%v", err)
	}
	return data, nil
}

// Entries gives fn the entries of an unpacked block.
func Entries(data []byte, fn func(run uint32, entry []byte) error) (err error) {
	for err == nil && len(data) > 0 {
		of, n := binary.Uvarint(data)
		size, m := binary.Uvarint(data[max(n, 0):])
		if n <= 0 || m <= 0 || size > uint64(len(data)-n-m) {
			return boltfile.Damage("a block ends in mid-entry")
		}
		entry := data[n+m:][:size]
		data = data[n+m+int(size):]
		err = fn(uint32(of), entry)
	}
	return err
}
