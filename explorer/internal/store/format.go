package store

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"strconv"

	bolt "go.etcd.io/bbolt"
)

// format is the version of the layout, of a store and of an export. It rises only with a change
// that an earlier release would misread; a new bucket or field is none.
const format = 1

// The buckets, beside two for each log. The format's bucket has one record, under the same name,
// which every later format keeps as it is.
const (
	formatBucket   = "format"
	metaBucket     = "meta"
	runsBucket     = "runs"
	sessionsBucket = "sessions"
	stateBucket    = "state"
	memoryBucket   = "memory"
)

// buckets are all there from the start, so that one that is missing is known to be lost.
var buckets = func() []string {
	names := []string{formatBucket, metaBucket, runsBucket, sessionsBucket, stateBucket, memoryBucket}
	for l := range log(len(logNames)) {
		names = append(names, logNames[l], l.index())
	}
	return names
}()

var (
	// ErrDamaged marks a file that can't be read as a store. Such a file is never written to.
	ErrDamaged = errors.New("the store is damaged")
	// ErrNewer marks a store that a later release wrote.
	ErrNewer = errors.New("the store was written by a newer Cairn")
)

func damage(how string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(how, args...))
}

func refuseNewer(found int) error {
	if found > format {
		return fmt.Errorf("%w: its format is %d and this one reads %d; upgrade Cairn", ErrNewer, found, format)
	}
	return nil
}

func checkFormat(value []byte) error {
	found, err := strconv.Atoi(string(value))
	if err != nil {
		return damage("it has no format version")
	}
	return refuseNewer(found)
}

// A record is stored as a checksum, the number of the commit that wrote it, and its value. The
// checksum covers the bucket's name and the key too. So a record that is found in the ruins of a
// file tells where it belongs, and which of two copies is the later.
type record struct {
	key, value []byte
	commit     uint64
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(bucket string, key, rest []byte) uint32 {
	where := binary.BigEndian.AppendUint16([]byte(bucket), uint16(len(key)))
	return crc32.Update(crc32.Checksum(append(where, key...), castagnoli), castagnoli, rest)
}

func seal(bucket string, r record) []byte {
	sealed := append(binary.AppendUvarint(make([]byte, 4, 16+len(r.value)), r.commit), r.value...)
	binary.BigEndian.PutUint32(sealed, checksum(bucket, r.key, sealed[4:]))
	return sealed
}

func unseal(bucket string, key, sealed []byte) (r record, sound bool) {
	if len(sealed) < 5 || binary.BigEndian.Uint32(sealed) != checksum(bucket, key, sealed[4:]) {
		return r, false
	}
	commit, n := binary.Uvarint(sealed[4:])
	return record{key, sealed[4+max(n, 0):], commit}, n > 0
}

// table is a bucket that is being written.
type table struct {
	*bolt.Bucket
	name string
}

func tableOf(tx *bolt.Tx, name string) table { return table{tx.Bucket([]byte(name)), name} }

func (t table) put(key, value []byte) error {
	return t.Put(key, seal(t.name, record{key, value, uint64(t.Tx().ID())}))
}

func (t table) putJSON(key []byte, v any) error {
	value, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return t.put(key, value)
}

// number is the key of a run, a session or a block; keys sort as their numbers do.
func number(n uint32) []byte { return binary.BigEndian.AppendUint32(nil, n) }

func numberOf(key []byte) uint32 { return binary.BigEndian.Uint32(key) }
