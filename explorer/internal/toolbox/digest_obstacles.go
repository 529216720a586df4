package toolbox

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// obstacleRank is the least that the domain ranks a deed whose refusal is worth telling of.
	obstacleRank = 0.4
	// A refused way weighs wayWeight more than its rank, and thingWeight more again if a thing that
	// is worth working on bars it.
	wayWeight, thingWeight = 0.2, 0.5
	// mostOfAVerb bounds the refusals of one verb, which are much alike.
	mostOfAVerb = 2
)

// seeRefusal weighs an action that did nothing by what was offered before it: it tells of an obstacle
// as far as the domain had thought it worth a try.
func (d *digest) seeRefusal(key string, met finding, e exchange, offers []*sdk.Offer) {
	// Passing events come after the answer, and what is done already is no obstacle.
	answer, rest, _ := strings.Cut(strings.TrimSpace(e.first.Observation.Text), "\n")
	met.way = e.first.Observation.Way != nil
	if !met.way && (rest != "" || slices.Contains(wordsOf(answer), "already")) {
		return
	}
	met.what, met.keys = display.OneLine(answer), refusalKeys(e)
	if i := slices.IndexFunc(offers, func(o *sdk.Offer) bool { return sdk.Line(o.Action) == met.action }); i >= 0 {
		met.weight = float64(cmp.Or(offers[i].Rank, 0.5))
	}
	d.refusals.add(d.countAlike(key, met), met)
}

// obstacles are the refusals that are worth telling of, the weightiest first.
func (d *digest) obstacles() []*finding {
	achieved := d.achieved()
	all := slices.DeleteFunc(d.telling(d.refusals.order), func(f *finding) bool {
		return achieved[d.tryOf(f).aim()] || !f.way && (f.weight < obstacleRank || lastWord(f.action) == "all") || f.way && d.box.workedOn(f.place, f.what)
	})
	taking := d.takingVerb()
	for _, f := range all {
		switch {
		case f.way && d.namesAThing(f, taking):
			f.weight += wayWeight + thingWeight
		case f.way:
			f.weight += wayWeight
		case firstWord(f.action) == taking:
			f.weight /= 2
		}
	}
	// Most of what can't be picked up is scenery, of which the world says little.
	all = slices.DeleteFunc(all, func(f *finding) bool { return firstWord(f.action) == taking && len(f.what) < shortestProse })
	slices.SortStableFunc(all, func(a, b *finding) int { return cmp.Or(cmp.Compare(b.weight, a.weight), len(b.what)-len(a.what)) })
	ofVerb, onThing := map[string]int{}, map[try]bool{}
	return slices.DeleteFunc(all, func(f *finding) bool {
		verb, thing := firstWord(f.action), try{d.tryOf(f).place, lastWord(f.action)}
		if f.way {
			return false
		} else if onThing[thing] || ofVerb[verb] == mostOfAVerb {
			return true
		}
		onThing[thing] = true
		ofVerb[verb]++
		return false
	})
}

// namesAThing reports whether a refusal speaks of something that seemed well worth working on at its place.
func (d *digest) namesAThing(f *finding, taking string) bool {
	said := wordsOf(f.what)
	return slices.ContainsFunc(d.offered.order, func(o *finding) bool {
		return d.tryOf(o).place == d.tryOf(f).place && firstWord(o.action) != taking && slices.Contains(said, lastWord(o.action))
	})
}

// takingVerb is the one that has brought the most things to hand.
func (d *digest) takingVerb() (most string) {
	things := map[string]int{}
	for _, f := range d.things.order {
		verb := firstWord(f.action)
		things[verb]++
		if things[verb] > things[most] {
			most = verb
		}
	}
	return most
}

// refusalKeys are by place, since the same words elsewhere may tell of another obstacle.
func refusalKeys(e exchange) []string {
	answer, _, _ := strings.Cut(strings.TrimSpace(e.first.Observation.Text), "\n")
	return []string{"refusal " + e.before.GetPlace() + " " + display.OneLine(answer)}
}

func lastWord(action string) string { return action[strings.LastIndex(action, " ")+1:] }
