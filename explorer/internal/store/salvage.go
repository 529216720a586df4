package store

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"slices"
)

// salvage is the records that a damaged file still has. Its tree gives those that it leads to. For
// the gaps, every page is searched, free ones too, and the latest copy of each record is taken.
type salvage struct {
	records map[string]map[string]record
	gaps    map[string][]gap
	// doubtful holds the keys of the records that came from pages no longer known to be in use.
	doubtful map[string]map[string]bool
	// first is the first damage met, or nil.
	first error
}

// gap is the keys between two records that were read. A nil key is the bucket's end.
type gap struct{ after, before []byte }

func (g gap) holds(key []byte) bool {
	return bytes.Compare(key, g.after) > 0 && (g.before == nil || bytes.Compare(key, g.before) < 0)
}

func salvageFile(path string) (*salvage, error) {
	data, err := readPastErrors(path)
	if err != nil {
		return nil, err
	}
	v := &salvage{records: map[string]map[string]record{}, gaps: map[string][]gap{}, doubtful: map[string]map[string]bool{}}
	file := bytes.NewReader(data)
	snap := &snapshot{file: file, reached: map[uint64]bool{}, met: v.meet}
	h := readHeaders(file)
	if err := snap.open(h, file.Size()); err != nil {
		return nil, err
	}
	for _, bucket := range buckets {
		v.walk(snap, bucket)
	}
	if v.meet(snap.account()); v.first != nil {
		v.search(snap, h, data)
	}
	if r, found := v.records[formatBucket][formatBucket]; found {
		if err := checkFormat(r.value); errors.Is(err, ErrNewer) {
			return nil, err
		}
	}
	return v, nil
}

// readPastErrors leaves zeros for the pages that a failing disk won't give.
func readPastErrors(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data := make([]byte, info.Size())
	for at := 0; at < len(data); at += pageSize {
		_, _ = file.ReadAt(data[at:min(at+pageSize, len(data))], int64(at))
	}
	return data, nil
}

func (v *salvage) meet(damage error) { v.first = cmp.Or(v.first, damage) }

// walk takes a bucket's records from the tree, and notes the gaps.
func (v *salvage) walk(snap *snapshot, bucket string) {
	v.records[bucket], v.doubtful[bucket] = map[string]record{}, map[string]bool{}
	var last []byte
	inGap := false
	snap.met = func(damage error) {
		if v.meet(damage); !inGap {
			v.gaps[bucket], inGap = append(v.gaps[bucket], gap{after: last}), true
		}
	}
	_ = snap.scan(bucket, nil, func(r record) error { // Its only errors are damage, which has been met.
		if inGap {
			v.gaps[bucket][len(v.gaps[bucket])-1].before = r.key
		}
		v.records[bucket][string(r.key)], last, inGap = r, r.key, false
		return nil
	})
}

func (v *salvage) search(snap *snapshot, h headers, data []byte) {
	_, soundA := parseHeader(h[0][:])
	_, soundB := parseHeader(h[1][:])
	for n := uint64(2); n*pageSize+pageHead <= uint64(len(data)); n++ {
		p := page(data[n*pageSize:])
		if p.number() != n && p.kind() != leafPage {
			continue
		}
		inUse := snap.free != nil && n < snap.pages && !snap.isFree(n)
		p.looseRecords(true, func(bucket string, r record) {
			old, known := v.records[bucket][string(r.key)]
			// A commit beyond the header's never finished, unless the lost header was its own.
			later := r.commit > snap.commit
			if known && old.commit >= r.commit || later && soundA && soundB {
				return
			}
			if inUse || later || slices.ContainsFunc(v.gaps[bucket], func(g gap) bool { return g.holds(r.key) }) {
				v.records[bucket][string(r.key)], v.doubtful[bucket][string(r.key)] = r, !inUse
			}
		})
	}
}

// looseRecords finds the sound records in what may have been a leaf, whatever its head now says.
func (p page) looseRecords(nested bool, found func(bucket string, r record)) {
	for i, end := 0, uint64(min(pageSize*2, len(p))); uint64(pageHead+(i+1)*elementSize) <= end; i++ {
		e, ok := p.element(i, true)
		if !ok {
			continue
		}
		if e.isBucket && nested && len(e.value) >= bucketHead+pageHead {
			page(e.value[bucketHead:]).looseRecords(false, found)
		}
		for _, bucket := range buckets {
			if r, sound := unseal(bucket, e.key, e.value); sound {
				// The table of elements ends before any element's key.
				end = min(end, e.start)
				found(bucket, r)
				break
			}
		}
	}
}
