package lived

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/cairn/cairn/explorer/internal/store"
)

// A long journal's index is saved beside the store, so that the next process need not unpack it all
// again. The file is a heading and then parts, each of which adds turns and values to those before.
// A part is its length and its checksum, numbers as varints, and the tables' new values.
const (
	indexFile = "turns.index"
	heading   = "cairn turns index 2\n"
	// partHeader is the size of a part's length and checksum.
	partHeader = 8
	// saveEvery is how many turns may have to be read from the journal before the index is saved.
	saveEvery = 50_000
)

func (x *Index) tables() []*table { return []*table{&x.actions, &x.texts, &x.places, &x.carried} }

// saved is an index's file, which stays as it is though another process replaces it.
type saved struct {
	// file is nil if there is none. Its sound parts, as far as they have been read, end at end.
	file *os.File
	end  int64
}

func openSaved(s *store.Store) *saved {
	file, _ := os.Open(filepath.Join(s.Dir(), indexFile))
	return &saved{file: file}
}

func (s *saved) close() { _ = s.file.Close() }

// parts yields those that come before the first that is unsound. Each holds until the next.
func (s *saved) parts() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		info, err := s.file.Stat()
		var data []byte
		read := func(at, size int64) bool {
			if at+size > info.Size() {
				return false
			}
			data = slices.Grow(data[:0], int(size))[:size]
			_, err := s.file.ReadAt(data, at)
			return err == nil
		}
		at := int64(len(heading))
		if err != nil || !read(0, at) || string(data) != heading {
			return
		}
		for read(at, partHeader) {
			size, sum := int64(binary.BigEndian.Uint32(data)), binary.BigEndian.Uint32(data[4:])
			if size == 0 || !read(at+partHeader, size) || crc32.ChecksumIEEE(data) != sum {
				return
			}
			at += partHeader + size
			s.end = at
			if !yield(data) {
				return
			}
		}
	}
}

// varints is what is left to read of a part.
type varints []byte

func (v *varints) next() uint32 {
	n, size := binary.Uvarint(*v)
	*v = (*v)[size:]
	return uint32(n)
}

func (v *varints) mark() store.Bookmark {
	return store.Bookmark{Block: v.next(), Entries: v.next(), Checksum: v.next()}
}

// savedMark says how far the saved index goes. It is zero if there is none.
func savedMark(s *store.Store) (mark store.Bookmark) {
	file := openSaved(s)
	defer file.close()
	for part := range file.parts() {
		mark = (*varints)(&part).mark()
	}
	return mark
}

// takeIn adds a part to the index.
func (x *Index) takeIn(part varints) {
	x.mark, x.began = part.mark(), x.began[:0]
	for run := range int(part.next()) {
		x.began = append(x.began, Run{Seed: uint64(part.next())<<32 | uint64(part.next()), CarriedOn: part.next() == 1, Forget: part.next() == 1})
		if run == len(x.runs) {
			x.runs = append(x.runs, nil)
		}
		count := int(part.next())
		turns := slices.Grow(x.runs[run], count)
		for range count {
			turns = append(turns, Turn{
				Number: part.next(), Action: part.next(), Way: part.next(), Text: part.next(),
				Place: part.next(), Carried: part.next(), Cues: Cues(part.next()),
			})
		}
		x.runs[run] = turns
	}
	all := string(part)
	for _, t := range x.tables() {
		for range part.next() {
			size := part.next()
			t.values = append(t.values, all[len(all)-len(part):][:size])
			part = part[size:]
		}
	}
}

// part encodes the turns that the index holds, and the values that are not left out.
func (x *Index) part() []byte {
	data := make([]byte, partHeader)
	put := func(numbers ...uint32) {
		for _, n := range numbers {
			data = binary.AppendUvarint(data, uint64(n))
		}
	}
	put(x.mark.Block, x.mark.Entries, x.mark.Checksum, x.Runs())
	for run, turns := range x.runs {
		began := x.began[run]
		put(uint32(began.Seed>>32), uint32(began.Seed), bit(began.CarriedOn), bit(began.Forget), uint32(len(turns)))
		for _, t := range turns {
			put(t.Number, t.Action, t.Way, t.Text, t.Place, t.Carried, uint32(t.Cues))
		}
	}
	for _, t := range x.tables() {
		values := t.values[t.leftOut:]
		put(uint32(len(values)))
		for _, value := range values {
			put(uint32(len(value)))
			data = append(data, value...)
		}
	}
	binary.BigEndian.PutUint32(data, uint32(len(data)-partHeader))
	binary.BigEndian.PutUint32(data[4:], crc32.ChecksumIEEE(data[partHeader:]))
	return data
}

// save replaces the file with some parts that come before the index's own, which may be none.
// That only saves time, so records that can't be written to are read as well without it.
func (x *Index) save(before *saved) {
	x.unsaved = 0
	dir := x.store.Dir()
	draft, err := renameio.NewPendingFile(filepath.Join(dir, indexFile), renameio.WithTempDir(dir), renameio.WithPermissions(0o600))
	if err != nil {
		return
	}
	defer func() { _ = draft.Cleanup() }()
	opening := io.Reader(bytes.NewReader([]byte(heading)))
	if before.end > 0 {
		opening = io.NewSectionReader(before.file, 0, before.end)
	}
	if _, err := io.Copy(draft, io.MultiReader(opening, bytes.NewReader(x.part()))); err == nil {
		_ = draft.CloseAtomicallyReplace()
	}
}

func bit(set bool) uint32 {
	if set {
		return 1
	}
	return 0
}
