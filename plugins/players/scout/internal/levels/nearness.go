package levels

import (
	"fmt"
	"math"
	"strconv"
)

const (
	// A state whose gap is this many half cells above the least is half as near.
	halfway = 6
	// Nearness to one target counts for this much of nearness to all.
	oneTarget = 0.5
	// Where there are targets, a state's novelty counts for this much.
	noveltyShare = 0.25
)

// gap is how far a state is from one target, or from all.
type gap struct {
	size float64
	// earlier counts the states before it that had the same.
	earlier int
}

// record is what the level's states have come to, by one target or by all.
type record struct {
	least float64
	met   map[string]int
}

// nearness is 1 for the first state with the least gap.
func (r *record) nearness(g gap) float64 {
	above := (g.size - r.least) / halfway
	return 1 / (1 + above*above) / float64(1+g.earlier)
}

// compass measures the states of a level against its targets.
type compass struct {
	targets targets
	// records has one for the sum of the gaps, and then one for each target. It is empty if there are none.
	records []record
	// weights has one for each target, and the greatest is 1.
	weights []float64
	trust   trust
	// revision counts the changes that alter the appeal of states that were measured before.
	revision int
}

func (c *compass) forget() {
	c.records = nil
	c.revision++
	if len(c.targets.list) == 0 {
		return
	}
	c.weights = c.trust.weights(c.targets.list)
	for range len(c.targets.list) + 1 {
		c.records = append(c.records, record{least: math.Inf(1), met: map[string]int{}})
	}
}

// enter takes a state's gap into one of the records.
func (c *compass) enter(r *record, size float64, key string) gap {
	if size < r.least {
		r.least = size
		c.revision++
	}
	r.met[key]++
	return gap{size: size, earlier: r.met[key] - 1}
}

// measure gives a state its gaps. A mover may hide as it meets its target, so a target whose mover
// doesn't show is as far as in the state before, and one that is covered is no further.
func (c *compass) measure(n *node, figures []figure) {
	n.gaps = make([]gap, len(c.records))
	if len(c.records) == 0 {
		return
	}
	sizes, covered := c.targets.gaps(figures)
	sum := 0.0
	for i, size := range sizes {
		before := int(n.shown.Width + n.shown.Height)
		if n.origin != nil {
			before = int(n.origin.gaps[i+1].size)
		}
		if size < 0 || covered[i] && before < size {
			size = before
		}
		sizes[i] = size
		n.gaps[i+1] = c.enter(&c.records[i+1], float64(size), strconv.Itoa(size))
		sum += float64(size) * c.weights[i] / float64(c.targets.list[i].among)
	}
	n.gaps[0] = c.enter(&c.records[0], sum, fmt.Sprint(sizes))
}

// appeal is what the tries in a state are worth, from 0 to 1.
func (c *compass) appeal(n *node) float64 {
	if len(c.records) == 0 {
		return n.novelty
	}
	if n.revision != c.revision {
		n.appeal, n.revision = max(n.novelty*noveltyShare, c.records[0].nearness(n.gaps[0])), c.revision
		for i := 1; i < len(c.records); i++ {
			n.appeal = max(n.appeal, oneTarget*c.weights[i-1]*c.records[i].nearness(n.gaps[i]))
		}
	}
	return n.appeal
}

// gain is 1 if a step has narrowed the sum of the gaps, -1 if it has widened it, and otherwise 0.
func gain(from, to *node) float64 {
	if len(from.gaps) == 0 || from.gaps[0].size == to.gaps[0].size {
		return 0
	}
	return math.Copysign(1, from.gaps[0].size-to.gaps[0].size)
}
