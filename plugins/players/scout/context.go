package scout

import "slices"

// factSet is a sorted set of facts. It is never changed, so it can be shared.
type factSet []factID

func (s factSet) has(id factID) bool {
	_, found := slices.BinarySearch(s, id)
	return found
}

// newest is the last discovered, or 0.
func (s factSet) newest() factID {
	if len(s) == 0 {
		return 0
	}
	return s[len(s)-1]
}

func (s factSet) with(id factID) factSet {
	i, found := slices.BinarySearch(s, id)
	if found {
		return s
	}
	return slices.Concat(s[:i], factSet{id}, s[i:])
}

func (s factSet) without(id factID) factSet {
	return s.only(func(other factID) bool { return other != id })
}

func (s factSet) only(wanted func(factID) bool) (kept factSet) {
	for _, id := range s {
		if wanted(id) {
			kept = append(kept, id)
		}
	}
	return kept
}

func (s factSet) minus(other factSet) factSet {
	return s.only(func(id factID) bool { return !other.has(id) })
}

func (s factSet) union(other factSet) factSet {
	if other.within(s) {
		return s
	}
	all := slices.Concat(s, other)
	slices.Sort(all)
	return slices.Compact(all)
}

func (s factSet) within(other factSet) bool {
	if len(s) > len(other) {
		return false
	}
	for _, id := range s {
		i := 0
		for i < len(other) && other[i] < id {
			i++
		}
		if i == len(other) || other[i] != id {
			return false
		}
		other = other[i+1:]
	}
	return true
}

// contextsKept is how many contexts a history keeps apart.
const contextsKept = 4

// history is the contexts in which something was attempted. They are kept apart, so that after
// attempts with A and with B, one with both is still new.
type history struct {
	// Latest has none that is within another. Earlier is the union of those that it had no room for.
	Latest  []factSet `json:"l,omitempty"`
	Earlier factSet   `json:"e,omitempty"`
}

func (h *history) add(context factSet) {
	if h.covers(context) {
		return
	}
	h.forget(func(old factSet) bool { return old.within(context) })
	if len(h.Latest) == contextsKept {
		h.Earlier = h.Earlier.union(h.Latest[0])
		h.Latest = h.Latest[1:]
	}
	h.Latest = append(h.Latest, context)
}

// forget leaves any copy of the history as it was.
func (h *history) forget(unwanted func(factSet) bool) {
	h.Latest = slices.DeleteFunc(slices.Clone(h.Latest), unwanted)
}

// covers reports whether one attempt had all of a context.
func (h *history) covers(context factSet) bool { return slices.ContainsFunc(h.Latest, context.within) }

// has reports whether any attempt had a fact.
func (h *history) has(id factID) bool {
	for _, context := range slices.Backward(h.Latest) {
		if context.has(id) {
			return true
		}
	}
	return h.Earlier.has(id)
}
