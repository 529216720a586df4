package store

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"maps"
	"slices"
)

// deepest is far more levels than any tree has.
const deepest = 32

// errEnough ends a scan early.
var errEnough = errors.New("enough")

// snapshot reads the file as one commit left it. bbolt's own reader needs the file's lock, and
// trusts every page: one wrong bit can hide records from it, or crash it past recovering.
type snapshot struct {
	file io.ReaderAt
	root
	free      []uint64
	directory map[string][]byte
	// met, if set, is told of damage, and the reading goes on past it.
	met func(error)
	// reached, if set, collects the pages that have been read.
	reached map[uint64]bool
}

// headers are both of a file's. They change with every commit.
type headers [2][headerSize]byte

func readHeaders(file io.ReaderAt) (h headers) {
	for i := range h {
		_, _ = file.ReadAt(h[i][:], int64(i*pageSize+pageHead)) // What can't be read fails its checksum.
	}
	return h
}

func (s *snapshot) damaged(err error) error {
	if s.met == nil || !errors.Is(err, ErrDamaged) {
		return err
	}
	s.met(err)
	return nil
}

// open finds the latest commit in a file of so many bytes.
func (s *snapshot) open(h headers, size int64) error {
	a, soundA := parseHeader(h[0][:])
	b, soundB := parseHeader(h[1][:])
	if soundA && (!soundB || a.commit > b.commit) {
		s.root = a
	} else if soundB {
		s.root = b
	}
	var err error
	switch {
	case size == 0:
		err = damage("the file is empty")
	case !soundA && !soundB:
		err = damage("it doesn't begin as a store does")
	case uint64(size) < s.pages*pageSize:
		err = damage("it is cut short, at %d of %d bytes", size, s.pages*pageSize)
	case !soundA || !soundB:
		err = damage("one of its two headers fails its checksum")
	}
	if err := s.damaged(err); err != nil {
		return err
	} else if err := cmp.Or(s.damaged(s.readFreelist()), s.readDirectory()); err != nil {
		return err
	}
	version, err := s.get(formatBucket, []byte(formatBucket))
	return s.damaged(cmp.Or(err, checkFormat(version)))
}

func (s *snapshot) readFreelist() error {
	p, err := s.page(s.freelist)
	if err != nil {
		return err
	}
	var ok bool
	if s.free, ok = p.freePages(); !ok {
		return damage("its list of free pages is garbled")
	}
	return nil
}

func (s *snapshot) readDirectory() error {
	s.directory = map[string][]byte{}
	return s.descend(s.root.directory, nil, nil, 0, func(e element) error {
		if !e.isBucket || len(e.value) < bucketHead {
			return damage("its list of buckets is garbled")
		}
		s.directory[string(e.key)] = e.value
		return nil
	})
}

func (s *snapshot) isFree(n uint64) bool {
	_, free := slices.BinarySearch(s.free, n)
	return free
}

// page reads a page that is in use, with those that it runs over.
func (s *snapshot) page(n uint64) (page, error) {
	if n < 2 || n >= s.pages || s.isFree(n) {
		return nil, damage("it points to page %d, which is not in use", n)
	}
	p := make(page, pageSize)
	_, err := s.file.ReadAt(p, int64(n*pageSize))
	if err == nil && (p.number() != n || n+p.overflow() >= s.pages) {
		return nil, damage("page %d is garbled", n)
	} else if err == nil && p.overflow() > 0 {
		p = append(p, make(page, p.overflow()*pageSize)...)
		_, err = s.file.ReadAt(p[pageSize:], int64((n+1)*pageSize))
	}
	if err != nil {
		return nil, damage("page %d can't be read (%v)", n, err)
	}
	for i := n; s.reached != nil && i <= n+p.overflow(); i++ {
		if s.reached[i] || s.isFree(i) {
			return nil, damage("page %d is used twice", i)
		}
		s.reached[i] = true
	}
	return p, nil
}

// descend visits the leaves under a page in order, from the one that would hold a key. The page
// must begin with the key that its parent has for it.
func (s *snapshot) descend(n uint64, first, from []byte, depth int, visit func(element) error) error {
	p, err := s.page(n)
	if err != nil {
		return s.damaged(err)
	}
	elements, ok := p.elements()
	if !ok || depth > deepest || first != nil && !bytes.Equal(first, elements[0].key) {
		return s.damaged(damage("page %d is garbled", n))
	}
	for i, e := range elements {
		switch {
		case p.kind() == leafPage:
			err = s.damaged(visit(e))
		case i+1 == len(elements) || bytes.Compare(elements[i+1].key, from) > 0:
			err = s.descend(e.child, e.key, from, depth+1, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// scan gives fn a bucket's records in order, from a key on, until it returns an error or errEnough.
func (s *snapshot) scan(bucket string, from []byte, fn func(record) error) (err error) {
	// Records before the first that is wanted are checked too: a damaged key may be among them.
	visit := func(e element) error {
		if r, sound := unseal(bucket, e.key, e.value); !sound || e.isBucket {
			return damage("a record in %q fails its checksum", bucket)
		} else if bytes.Compare(r.key, from) >= 0 {
			return fn(r)
		}
		return nil
	}
	switch head := s.directory[bucket]; {
	case len(head) == bucketHead:
		err = s.descend(native.Uint64(head), nil, from, 0, visit)
	case len(head) >= bucketHead+pageHead && native.Uint64(head) == 0:
		err = s.visitInline(bucket, head[bucketHead:], visit)
	default:
		err = s.damaged(damage("the bucket %q is missing", bucket))
	}
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}

func (s *snapshot) visitInline(bucket string, p page, visit func(element) error) error {
	elements, ok := p.elements()
	if !ok || p.kind() != leafPage || p.number() != 0 {
		return s.damaged(damage("the bucket %q is garbled", bucket))
	}
	for _, e := range elements {
		if err := s.damaged(visit(e)); err != nil {
			return err
		}
	}
	return nil
}

// get reads one value. It is nil if there is none.
func (s *snapshot) get(bucket string, key []byte) (value []byte, err error) {
	err = s.scan(bucket, key, func(r record) error {
		if bytes.Equal(r.key, key) {
			value = r.value
		}
		return errEnough
	})
	return value, err
}

// last reads the value of a bucket's greatest number. It is nil if there is none.
func (s *snapshot) last(bucket string) (value []byte, err error) {
	var from []byte
	if head := s.directory[bucket]; len(head) == bucketHead {
		// The last leaf is the one that would hold the greatest number there can be.
		err = s.descend(native.Uint64(head), nil, number(^uint32(0)), 0, func(e element) error {
			from = e.key
			return errEnough
		})
	}
	if err == nil || errors.Is(err, errEnough) {
		err = s.scan(bucket, from, func(r record) error {
			value = r.value
			return nil
		})
	}
	return value, err
}

// all gives fn every record, those in the buckets of a later release too, and then makes sure that
// each page is either in use or free. The snapshot must have collected what it reached.
func (s *snapshot) all(fn func(bucket string, r record) error) error {
	names := slices.Concat(buckets, slices.Collect(maps.Keys(s.directory)))
	slices.Sort(names)
	for _, bucket := range slices.Compact(names) {
		if err := s.scan(bucket, nil, func(r record) error { return fn(bucket, r) }); err != nil {
			return err
		}
	}
	return s.account()
}

func (s *snapshot) account() error {
	if n := len(s.free); uint64(2+len(s.reached)+n) != s.pages || n > 0 && (s.free[0] < 2 || s.free[n-1] >= s.pages) ||
		slices.ContainsFunc(s.free, func(n uint64) bool { return s.reached[n] }) {
		return damage("its pages don't add up")
	}
	return nil
}
