package prose

import (
	"math/bits"
	"slices"
	"strings"
)

// candidate is an offer before it is made. There are thousands, so it holds only indexes.
type candidate struct {
	rank float32
	// rule is among the priors' rules, or is one of those below.
	rule int16
	// names are among the ranking's.
	names  [2]uint16
	urgent bool
}

// The rules of candidates whose first name is the whole line.
const (
	literal  = -1
	fromHint = -2
)

// filler is a name that can go in a blank.
type filler struct {
	name uint16
	*fit
}

// ranking gathers candidates, leaving out those that the parser is known not to take.
type ranking struct {
	priors *Priors
	fits   cache[traits, *fit]

	// rebuffs gives how many carried things have been tried in vain on a thing, in a form of command.
	rebuffs func(pattern, thing string) int

	// moment has the traits that hold for every name.
	moment traits
	// floor is the rank below which no candidate is added.
	floor   float32
	names   []string
	fillers [blanks][]filler
	all     []candidate
	// next is byRank's, and patience is apply's.
	next     []int32
	patience []float32
}

func (k *ranking) reset(moment traits) {
	k.moment, k.names, k.all = moment, k.names[:0], k.all[:0]
	for b := range k.fillers {
		k.fillers[b] = k.fillers[b][:0]
	}
	k.fill("", traits{}, noBlank)
}

// fill lets a name go in some blanks.
func (k *ranking) fill(name string, t traits, in ...blank) {
	t.marks, t.held, t.near = t.marks|k.moment.marks, k.moment.held, k.moment.near
	f := filler{uint16(len(k.names)), k.fits.get(t, func() *fit { return k.priors.fit(t) })}
	k.names = append(k.names, name)
	for _, b := range in {
		k.fillers[b] = append(k.fillers[b], f)
	}
}

// fillWords adds the words of a list that the blank doesn't have yet.
func (k *ranking) fillWords(words []string, m marks, in blank) {
	for _, word := range words {
		if !slices.ContainsFunc(k.fillers[in], func(f filler) bool { return k.names[f.name] == word }) {
			k.fill(word, traits{marks: m}, in)
		}
	}
}

func (k *ranking) addLine(line string, c candidate) {
	if c.rank > 0 && c.rank >= k.floor {
		c.names[0] = uint16(len(k.names))
		k.all, k.names = append(k.all, c), append(k.names, line)
	}
}

// apply adds a rule's commands for every way to fill its blanks. The ranks of long shots are scaled by yield.
func (k *ranking) apply(index int, yield float32) {
	r := &k.priors.rules[index]
	k.weary(r)
	for i, a := range k.fillers[r.blanks[0]] {
		first := a.cases[index][0]
		if first == 0 {
			continue
		}
		for j, b := range k.fillers[r.blanks[1]] {
			both := first & b.cases[index][1]
			if both == 0 || a.name == b.name && a.name != 0 {
				continue
			}
			c := &r.cases[bits.TrailingZeros16(uint16(both))]
			rank := c.rank
			if r.blanks[0] == thingBlank && len(c.when[0]) == 0 {
				rank *= a.weight
			}
			if r.blanks[1] == thingBlank && len(c.when[1]) == 0 {
				rank *= b.weight
			}
			if side := r.target(); side >= 0 && len(c.when[1-side]) == 0 && rank < longShot {
				rank *= k.patience[[2]int{i, j}[side]]
			}
			if rank < longShot {
				rank *= yield
			}
			if rank > 0 && rank >= k.floor {
				k.all = append(k.all, candidate{rank, int16(index), [2]uint16{a.name, b.name}, c.urgent})
			}
		}
	}
}

// weary works out the patience that is left with each thing that a rule tries carried things on. If five
// won't go into it, a sixth hardly will, unless the rule asks for a thing of its kind.
func (k *ranking) weary(r *rule) {
	const halving = 2
	k.patience = k.patience[:0]
	if r.target() < 0 {
		return
	}
	for _, thing := range k.fillers[thingBlank] {
		k.patience = append(k.patience, halving/float32(halving+k.rebuffs(r.pattern, k.names[thing.name])))
	}
}

func (k *ranking) pattern(c candidate) string {
	if c.rule < 0 {
		return "_"
	}
	return k.priors.rules[c.rule].pattern
}

func (k *ranking) isAnywhere(c candidate) bool {
	return c.rule >= 0 && k.priors.rules[c.rule].scope == anywhere
}

func (k *ranking) line(c candidate) string {
	return strings.Replace(strings.Replace(k.pattern(c), "_", k.names[c.names[0]], 1), "_", k.names[c.names[1]], 1)
}

// digest is that of the candidate's line.
func (k *ranking) digest(c candidate) digest {
	d, filled, pattern := digestOf(), 0, k.pattern(c)
	for i := range len(pattern) {
		if pattern[i] != '_' {
			d = d.number(uint64(pattern[i]))
			continue
		}
		d = d.letters(k.names[c.names[filled]])
		filled++
	}
	return d.number(0)
}

// byRank yields the candidates in falling order of rank, to within a thousandth.
func (k *ranking) byRank(yield func(candidate) bool) {
	const steps = 1000
	// Each step of rank has a chain of indexes, counted from 1.
	var first [steps + 1]int32
	k.next = slices.Grow(k.next[:0], len(k.all))[:len(k.all)]
	for i, c := range slices.Backward(k.all) {
		step := int((1 - c.rank) * steps)
		k.next[i], first[step] = first[step], int32(i+1)
	}
	for _, i := range &first {
		for ; i > 0; i = k.next[i-1] {
			if !yield(k.all[i-1]) {
				return
			}
		}
	}
}

// mostHandled is how many of the things last taken are tried on everything. Equipment always is.
const mostHandled = 14

// gather lists the candidates for the player's state.
func (r *Reader) gather(k *ranking, floor float32) {
	moment := traits{marks: r.moment(), near: r.view.kinds & r.priors.askedNear}
	for _, t := range r.carried {
		moment.held |= r.priors.kinds[t.noun] & r.priors.askedHeld
	}
	k.reset(moment)
	k.floor = floor
	for answer := range strings.FieldsSeq(r.question.answers) {
		k.addLine(answer, candidate{rank: r.priors.ranks.answer, rule: literal})
	}
	if r.question.insists {
		return
	}
	if r.relief != "" {
		k.addLine(r.relief, candidate{rank: 1, rule: literal, urgent: true})
	}
	if r.otherWay != "" {
		k.addLine(r.otherWay, candidate{rank: r.priors.ranks.mentionedWay, rule: literal})
	}
	dark := r.view.scene.Dark
	r.fillHeld(k)
	if !dark {
		r.fillSeen(k)
	}
	r.fillWords(k)
	r.fillVerbs(k)
	r.addHints(k)
	for i := range r.priors.rules {
		rule := &r.priors.rules[i]
		if dark != (rule.scope == inDark) || rule.highest < floor || len(k.fillers[rule.blanks[0]]) == 0 || len(k.fillers[rule.blanks[1]]) == 0 {
			continue
		}
		if yield := r.lore.yield(rule.form); yield > 0 {
			k.apply(i, yield)
		}
	}
}

// moment gives the states that are of no one thing.
func (r *Reader) moment() marks {
	return r.cravings | whileHindered.when(r.hindered) | whileEventful.when(r.eventful) | whileSeated.when(r.seated || r.posed) |
		whileQuestioned.when(r.questioned) | whilePaying.when(r.lore.get(hoards, r.view.key) != "") |
		whileUnexamining.when(r.lore.yield("examine _") == 0) |
		whileSparing.when(slices.ContainsFunc(r.things, func(t thing) bool { return t.is(spared) && !t.is(absent) }))
}

func (r *Reader) traitsOf(t thing) traits {
	kinds := r.priors.kinds[t.noun]
	switch {
	case t.is(lifeless):
		kinds &^= r.priors.person
	case t.is(alive):
		kinds |= r.priors.person
	}
	return traits{marks: t.marks, kinds: kinds}
}

func (r *Reader) fillHeld(k *ranking) {
	for i, t := range r.carried {
		if t.is(absent) || r.lore.lacks(t.noun) || i < len(r.carried)-mostHandled && !r.priors.is(t.noun, r.priors.equipment) {
			continue
		}
		if slices.ContainsFunc(r.things, func(o thing) bool {
			return o.is(loose|ambiguous) && o.noun == t.noun && (o.is(ambiguous) || !o.same(t))
		}) || t.is(ambiguous) || r.carriesNamesake(t) {
			t.name = t.fullName()
		}
		if r.lore.lacks(t.name) {
			t.name = t.noun
		}
		k.fill(t.name, r.traitsOf(t), heldBlank)
	}
}

func (r *Reader) fillSeen(k *ranking) {
	for _, t := range r.things {
		if t.is(absent|ambiguous) || r.lore.lacks(t.name) {
			continue
		}
		if holdsNoun(r.carried, t.noun) {
			// It is the carried thing, unless it is listed or was asked about under a name of its own.
			if t.modifier == "" || !t.is(loose) && (t.name == t.noun || r.holds(t) >= 0) {
				continue
			}
			t.name = t.fullName()
		}
		t.marks |= doubtful.when(!t.is(present|loose) && r.lore.get(forms, digestOf(nounForm(t.name))) == formFails)
		switch traits := r.traitsOf(t); {
		case !t.is(present) || t.is(dropped|spared):
			k.fill(t.name, traits, seenBlank)
		case traits.kinds&r.priors.person != 0:
			k.fill(t.name, traits, seenBlank, personBlank)
		default:
			k.fill(t.name, traits, seenBlank, thingBlank)
		}
	}
}

func holdsNoun(things []thing, noun string) bool {
	return slices.ContainsFunc(things, func(t thing) bool { return t.noun == noun })
}

// fillWords adds the words, numbers and topics that have been read: those of this scene first.
func (r *Reader) fillWords(k *ranking) {
	for _, list := range []struct {
		key digest
		in  blank
	}{{passwords, wordBlank}, {numbers, numberBlank}, {topics, topicBlank}} {
		k.fillWords(r.lore.usableWords(list.key.number(uint64(r.view.key))), shownHere, list.in)
		k.fillWords(r.lore.usableWords(list.key), 0, list.in)
	}
	k.fillWords(r.lore.usableWords(names), 0, topicBlank)
	if len(k.fillers[personBlank]) > 0 {
		for _, t := range r.things {
			if !t.is(stray|faint) && !r.priors.is(t.noun, r.priors.backdrop) && !r.lore.lacks(t.noun) {
				k.fillWords([]string{t.noun}, 0, topicBlank)
			}
		}
	}
}
