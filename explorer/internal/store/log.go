package store

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"
	bolt "go.etcd.io/bbolt"
)

// A log is entries that belong to runs, kept in compressed blocks. A block can span many short
// runs, which is what keeps a turn small; an index leads from a run to its blocks.
type log int

const (
	turnLog log = iota
	noteLog
	callLog
	reviewLog
	verdictLog
)

var logNames = [...]string{turnLog: "turns", noteLog: "notes", callLog: "calls", reviewLog: "reviews", verdictLog: "verdicts"}

// index names the bucket whose keys are a run's number and that of a block with entries of it.
func (l log) index() string { return logNames[l] + "-index" }

// blockSize is where a block is closed, so that reading one run unpacks little else.
const blockSize = 1 << 20

var (
	packer = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderCRC(false), zstd.WithWindowSize(blockSize))
		return e
	})
	unpacker = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(256<<20))
		return d
	})
)

// block is entries, each a run's number, a length and so many bytes.
type block struct {
	data   []byte
	packed bool
	runs   []uint32
	// replaces says that it takes the place of the log's last block, with whose entries it opens.
	replaces bool
}

// tail is the entries of the last block that a session has written to a log.
type tail []byte

// extend has the next blocks carry on from the tail while that is short. One commit's entries pack
// badly by themselves, so slow play would else take several times the room.
func (t *tail) extend(next []*block) {
	if len(next) == 0 {
		return
	}
	if first := next[0]; len(*t) > 0 && len(*t) < blockSize/2 {
		first.data, first.replaces = append(*t, first.data...), true
	}
	*t = next[len(next)-1].data
}

func appendEntry(blocks []*block, run uint32, entry []byte) []*block {
	if len(blocks) == 0 || blocks[len(blocks)-1].packed || len(blocks[len(blocks)-1].data) >= blockSize {
		blocks = append(blocks, &block{})
	}
	blocks[len(blocks)-1].add(run, entry)
	return blocks
}

func (b *block) add(run uint32, entry []byte) {
	b.data = binary.AppendUvarint(binary.AppendUvarint(b.data, uint64(run)), uint64(len(entry)))
	b.data = append(b.data, entry...)
	if !slices.Contains(b.runs, run) {
		b.runs = append(b.runs, run)
	}
}

func (b *block) pack() {
	if !b.packed {
		b.data, b.packed = packer().EncodeAll(b.data, nil), true
	}
}

func (l log) write(tx *bolt.Tx, b *block) error {
	blocks, index := tableOf(tx, logNames[l]), tableOf(tx, l.index())
	blocks.FillPercent, index.FillPercent = 1, 1
	key := number(1)
	if last, _ := blocks.Cursor().Last(); b.replaces {
		key = bytes.Clone(last)
	} else if last != nil {
		key = number(numberOf(last) + 1)
	}
	for _, run := range b.runs {
		if err := index.put(append(number(run), key...), nil); err != nil {
			return err
		}
	}
	return blocks.put(key, b.data)
}

// entries gives fn a run's entries in order.
func (s *Store) entries(l log, run uint32, fn func(entry []byte) error) error {
	return s.each(l.index(), number(run), func(r record) error {
		packed, err := s.get(logNames[l], r.key[4:])
		if err != nil {
			return err
		} else if packed == nil {
			return s.blame(damage("some %s of run %d are missing", logNames[l], run))
		}
		return s.blame(s.lastBlock.each(packed, func(of uint32, entry []byte) error {
			if of != run {
				return nil
			}
			return fn(entry)
		}))
	})
}

// blockCache spares whoever reads run after run from unpacking a block for each.
type blockCache struct {
	mu           sync.Mutex
	packed, data []byte
}

func (c *blockCache) unpack(packed []byte) ([]byte, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !bytes.Equal(packed, c.packed) {
		data, err := unpacker().DecodeAll(packed, nil)
		if err != nil {
			return nil, damage("%v", err)
		}
		c.packed, c.data = packed, data
	}
	return c.data, nil
}

func (c *blockCache) each(packed []byte, fn func(run uint32, entry []byte) error) error {
	data, err := c.unpack(packed)
	for err == nil && len(data) > 0 {
		of, n := binary.Uvarint(data)
		size, m := binary.Uvarint(data[max(n, 0):])
		if n <= 0 || m <= 0 || size > uint64(len(data)-n-m) {
			return damage("a block ends in mid-entry")
		}
		entry := data[n+m:][:size]
		data = data[n+m+int(size):]
		err = fn(uint32(of), entry)
	}
	return err
}
