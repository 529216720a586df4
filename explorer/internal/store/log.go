package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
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
}

func appendEntry(blocks []*block, run uint32, entry []byte) []*block {
	if len(blocks) == 0 || blocks[len(blocks)-1].packed || len(blocks[len(blocks)-1].data) >= blockSize {
		blocks = append(blocks, &block{})
	}
	b := blocks[len(blocks)-1]
	b.data = binary.AppendUvarint(binary.AppendUvarint(b.data, uint64(run)), uint64(len(entry)))
	b.data = append(b.data, entry...)
	if !slices.Contains(b.runs, run) {
		b.runs = append(b.runs, run)
	}
	return blocks
}

func (b *block) pack() {
	if !b.packed {
		b.data, b.packed = packer().EncodeAll(b.data, nil), true
	}
}

func (l log) write(tx *bolt.Tx, b *block) error {
	blocks, err1 := tx.CreateBucketIfNotExists([]byte(logNames[l]))
	index, err2 := tx.CreateBucketIfNotExists([]byte(logNames[l] + indexSuffix))
	if err := cmp.Or(err1, err2); err != nil {
		return err
	}
	blocks.FillPercent, index.FillPercent = 1, 1
	n, err := blocks.NextSequence()
	if err != nil {
		return err
	}
	key := number(uint32(n))
	for _, run := range b.runs {
		if err := put(index, append(number(run), key...), nil); err != nil {
			return err
		}
	}
	return put(blocks, key, b.data)
}

// entries gives fn a run's entries in order. It holds the file only to copy a few blocks at a time.
func (s *Store) entries(l log, run uint32, fn func(entry []byte) error) error {
	for from := number(run); from != nil; {
		var page [][]byte
		err := s.view(func(tx *bolt.Tx) (err error) {
			page, from, err = l.page(tx, number(run), from)
			return err
		})
		if err != nil {
			return err
		}
		for _, packed := range page {
			if err := s.lastBlock.each(packed, run, fn); err != nil {
				return fmt.Errorf("%s: run %d: %w", s.path, run, err)
			}
		}
	}
	return nil
}

// page copies blocks whose index keys have a prefix, and gives the key to go on from, or nil.
func (l log) page(tx *bolt.Tx, prefix, from []byte) (page [][]byte, next []byte, err error) {
	blocks := bucket(tx, logNames[l])
	if blocks == nil {
		return nil, nil, nil
	}
	c, size := bucket(tx, logNames[l]+indexSuffix).Cursor(), 0
	for k, v := c.Seek(from); bytes.HasPrefix(k, prefix); k, v = c.Next() {
		if size >= blockSize {
			return page, bytes.Clone(k), nil
		}
		if _, err := unseal(k, v); err != nil {
			return nil, nil, err
		}
		key := k[len(prefix):]
		packed, err := unseal(key, blocks.Get(key))
		if err != nil {
			return nil, nil, err
		}
		page, size = append(page, bytes.Clone(packed)), size+len(packed)
	}
	return page, nil, nil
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
			return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
		}
		c.packed, c.data = packed, data
	}
	return c.data, nil
}

func (c *blockCache) each(packed []byte, run uint32, fn func(entry []byte) error) error {
	data, err := c.unpack(packed)
	for err == nil && len(data) > 0 {
		of, n := binary.Uvarint(data)
		size, m := binary.Uvarint(data[max(n, 0):])
		if n <= 0 || m <= 0 || size > uint64(len(data)-n-m) {
			return fmt.Errorf("%w: a block ends in mid-entry", ErrDamaged)
		}
		entry := data[n+m:][:size]
		data = data[n+m+int(size):]
		if of == uint64(run) {
			err = fn(entry)
		}
	}
	return err
}
