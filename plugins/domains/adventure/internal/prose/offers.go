package prose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	mostOffers = 150
	// longShot is the rank below which there are too many commands to offer them all. So many are
	// offered of those not yet tried in the scene, and of those that got a reply of their own.
	longShot      = 0.3
	untriedShots  = 32
	answeredShots = 24
	// triesARanking is how many first tries it takes for the long shots to be chosen again.
	triesARanking = 8
)

// Offers lists what is worth trying now, best first. The list and its offers are shared, and never changed.
func (r *Reader) Offers() []*sdk.Offer {
	key := r.view.key.number(r.lore.edition).number(r.tries[r.view.key] / triesARanking).number(r.lore.revisions[r.view.key])
	for _, ways := range [][]*sdk.Way{r.view.links, r.ways} {
		for _, way := range ways {
			key = key.text(way.Action.Name)
		}
	}
	for _, things := range [][]thing{r.carried, r.things} {
		for _, t := range things {
			key = key.text(t.name).text(t.modifier).number(uint64(t.marks))
		}
		key = key.number(1)
	}
	key = key.text(r.question.answers).text(r.relief).text(r.otherWay).flag(r.question.insists).number(uint64(r.moment()))
	key = key.number(uint64(r.view.kinds & r.priors.askedNear))
	if r.view.scene.Dark {
		key = key.text(r.back)
	}
	r.shown = r.rankings.get(key, r.rank)
	return r.shown
}

// floors are the lowest ranks to gather, each tried if the one before gave too few untried commands.
// They change no offer, but spare the gathering of thousands of long shots in a scene that is still new.
var floors = [...]float32{0.1, 0.03, 0.01, 0}

func (r *Reader) rank() []*sdk.Offer {
	k := &r.ranking
	var chosen []candidate
	for full, depth := false, r.depths[r.view.key]; !full && depth < len(floors); depth++ {
		r.gather(k, floors[depth])
		chosen, full = r.best(k)
		r.depths[r.view.key] = depth
	}
	if !r.question.insists {
		k.all, k.floor = k.all[:0], 0
		r.addWays(k)
		chosen = append(chosen, k.all...)
	}
	slices.SortStableFunc(chosen, func(a, b candidate) int { return cmp.Compare(b.rank, a.rank) })
	offers := make([]*sdk.Offer, 0, min(len(chosen), mostOffers))
	clear(r.made)
	for _, c := range chosen {
		if d := k.digest(c); !r.made[d] && len(offers) < mostOffers {
			r.made[d] = true
			d = d.number(uint64(c.rank * 1e6)).flag(k.isAnywhere(c)).flag(c.urgent)
			offers = append(offers, r.offered.get(d, func() *sdk.Offer { return r.offer(k, c) }))
		}
	}
	return offers
}

func (r *Reader) offer(k *ranking, c candidate) *sdk.Offer {
	typed := r.parse(k.line(c))
	o := &sdk.Offer{Action: &sdk.Action{Name: typed.line}, Rank: c.rank, Anywhere: k.isAnywhere(c), Way: typed.way, Urgent: c.urgent}
	switch c.rule {
	case fromHint:
		o.Kind = "what the text suggests"
	case literal:
		o.Kind = typed.line
	default:
		rule := &r.priors.rules[c.rule]
		o.Kind = rule.pattern
		for side, b := range rule.blanks {
			switch name := k.names[c.names[side]]; {
			case b == verbBlank:
				o.Kind = typed.form
			case b != noBlank:
				o.Things = append(o.Things, name)
			}
		}
	}
	return o
}

// best chooses all but the long shots, and the best of those. One that has had a stock reply is
// chosen only when the untried ones run out. It reports whether they sufficed.
func (r *Reader) best(k *ranking) (chosen []candidate, full bool) {
	chosen = make([]candidate, 0, mostOffers)
	spare := make([]candidate, 0, untriedShots)
	untried, tried := 0, 0
	for c := range k.byRank {
		switch outcome := r.lore.get(outcomes, r.triedKey(k.digest(c), k.isAnywhere(c))); {
		case outcome == twin && !c.urgent:
		case c.rank >= longShot:
			chosen = append(chosen, c)
		case outcome == "":
			chosen, untried = append(chosen, c), untried+1
		case outcome == answered && tried < answeredShots:
			chosen, tried = append(chosen, c), tried+1
		case len(spare) < untriedShots:
			spare = append(spare, c)
		}
		if untried == untriedShots {
			break
		}
	}
	return append(chosen, spare[:min(len(spare), untriedShots-untried)]...), untried == untriedShots
}

// What came of a command in a scene.
const (
	answered = "+"
	dull     = "-"
	// twin is a command that did just what another verb does to the same thing.
	twin = "="
)

func (r *Reader) triedKey(line digest, anywhere bool) digest {
	if anywhere {
		return line
	}
	return line.number(uint64(r.view.key))
}

// passingTalk is in refusals that may not hold later.
var passingTalk = phrasesOf(`closed, first, reach, yet, right now, at the moment`)

// noteTry remembers what came of the latest command, if it was offered.
func (r *Reader) noteTry(effect sdk.Effect) {
	c, reply := r.latest.command, r.latest.reply
	i := slices.IndexFunc(r.shown, func(o *sdk.Offer) bool { return o.Action.Name == c.line })
	if i < 0 || c.way != nil {
		return
	}
	key := r.triedKey(digestOf(c.line), r.shown[i].Anywhere)
	if effect == sdk.EffectChanged && r.isTwin() {
		r.lore.set(outcomes, key, twin)
		r.lore.revisions[r.view.key]++
		return
	}
	if r.shown[i].Rank >= longShot {
		return
	}
	own := effect == sdk.EffectChanged || reply.verdict.parsed() && !r.lore.heard(reply, c, r.view.key)
	if r.lore.get(outcomes, key) == "" {
		r.tries[r.view.key]++
		r.lore.reap(c.form, own)
		r.noteRebuff(r.shown[i], own)
	}
	outcome := dull
	if own || reply.verdict.parsed() && passingTalk.in(reply.text) {
		outcome = answered
	}
	r.lore.set(outcomes, key, outcome)
	// The same line may later be offered for this scene alone.
	r.lore.set(outcomes, r.triedKey(digestOf(c.line), false), outcome)
}

// noteRebuff counts a first try of a carried thing on another against that one, unless it got a reply of its own.
func (r *Reader) noteRebuff(o *sdk.Offer, own bool) {
	const most = 20
	if own || len(o.Things) != 2 {
		return
	}
	for _, name := range o.Things {
		if n := r.rebuffs(o.Kind, name); n < most && r.find(name) >= 0 {
			r.lore.set(droughts, r.view.key.text(o.Kind).text(name), strings.Repeat("|", n+1))
		}
	}
}

func (r *Reader) rebuffs(pattern, thing string) int {
	return len(r.lore.get(droughts, r.view.key.text(pattern).text(thing)))
}

// isTwin reports whether another verb has brought the latest reply from the same things before.
func (r *Reader) isTwin() bool {
	c, reply := r.latest.command, r.latest.reply
	if c.object == "" || len(reply.words) < 5 || c.verb == "take" {
		return false
	}
	key := r.view.key.text(c.object).text(c.second).text(reply.text)
	first := cmp.Or(r.lore.get(aliases, key), c.line)
	r.lore.set(aliases, key, first)
	return first != c.line
}

func (r *Reader) addWays(k *ranking) {
	ranks := &r.priors.ranks
	for i, way := range r.compass.ways {
		rank := ranks.mainWay
		switch {
		case r.view.scene.Dark && way.Action.Name == r.back:
			rank = ranks.wayBack
		case r.view.scene.Dark:
			rank = ranks.darkWay
		case slices.Contains(r.view.perils, way) && !slices.Contains(r.view.links, way):
			rank = ranks.perilousWay
		case slices.Contains(r.view.links, way) || slices.Contains(r.ways, way):
			rank = ranks.mentionedWay
		case vertical(way):
			rank = ranks.verticalWay
		case way.Bearing == "in" || way.Bearing == "out":
			rank = ranks.inOrOut
		case i >= 4:
			rank = ranks.diagonalWay
		}
		if r.seated && way.Bearing != "out" {
			rank /= 20
		}
		if r.lore.yield(way.Action.Name) > 0 {
			k.addLine(way.Action.Name, candidate{rank: rank, rule: literal})
		}
	}
}
