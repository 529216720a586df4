package prose

import "slices"

// What typing a verb by itself has shown of it. One that the parser lacks is among the forms given up.
const (
	standsAlone = "alone"
	takesObject = "object"
)

const (
	// verbsAtOnce is how many untried verbs are offered.
	verbsAtOnce = 8
	// fewVerbs is the most of the listed verbs that a parser can know for each to be a sign that it
	// is needed. One that knows more comes with them in its library.
	fewVerbs = 30
	// stockRun is how many stock replies show that a verb is only the library's.
	stockRun = 12
)

// knownVerb is a verb that may be offered, with its states.
type knownVerb struct {
	word  string
	marks marks
}

func (r *Reader) fillVerbs(k *ranking) {
	if r.verbs == nil || r.verbsAt != r.lore.edition {
		r.verbs, r.verbsAt = r.listVerbs(), r.lore.edition
	}
	for _, v := range r.verbs {
		k.fill(v.word, traits{marks: v.marks}, verbBlank)
	}
}

// listVerbs gives the verbs that the game has shown, those of the priors that the parser knows, and
// the next few to try.
func (r *Reader) listVerbs() []knownVerb {
	verbs := []knownVerb{}
	told := r.lore.list(shownVerbs)
	for _, word := range told {
		if r.lore.usable(word + " _") {
			verbs = append(verbs, knownVerb{word, toldVerb | transitiveVerb})
		}
	}
	untried, known := 0, 0
	for _, word := range r.priors.verbs {
		switch use := r.lore.get(verbUses, digestOf(word)); {
		case slices.Contains(told, word) || use == "" && untried == verbsAtOnce || !r.lore.usable(word) && use == "":
		case use == standsAlone:
			verbs, known = append(verbs, knownVerb{word, loneVerb}), known+1
		case use == takesObject && r.lore.usable(word+" _"):
			verbs, known = append(verbs, knownVerb{word, transitiveVerb}), known+1
		case use == "":
			verbs, untried = append(verbs, knownVerb{word, untriedVerb}), untried+1
		}
	}
	for i := range verbs {
		verbs[i].marks |= rareVerb.when(known <= fewVerbs)
		if r.lore.drought(verbs[i].word+" _")+r.lore.drought(verbs[i].word) >= stockRun {
			verbs[i].marks &^= rareVerb
		}
	}
	return verbs
}

// learnVerb notes what the reply to a single word shows of it as a verb.
func (r *Reader) learnVerb() {
	c, reply := r.latest.command, r.latest.reply
	if len(c.words) != 1 || c.way != nil || !isWord(c.words[0]) || r.question.answers != "" {
		return
	}
	word, use := c.words[0], standsAlone
	listed := slices.Contains(r.priors.verbs, word)
	// A parser that finds only one thing to use the verb on names it in brackets.
	guessed := len(r.latest.paragraphs) > 1 && r.latest.paragraphs[0][0] == '('
	switch {
	case reply.verdict == askedWhat && verbWanted.in(reply.text):
		return
	case reply.verdict == askedWhat || reply.verdict == askedWhich || guessed || nounTalk.in(reply.text):
		use = takesObject
	case !reply.verdict.parsed():
		if listed {
			r.lore.giveUp(word)
		}
		return
	}
	switch {
	case listed && r.lore.get(verbUses, digestOf(word)) == "":
		r.lore.set(verbUses, digestOf(word), use)
		r.lore.edition++
	case use == takesObject && r.priors.stems[word] == "" && slices.Contains(r.lore.list(passwords), word):
		r.lore.keep(shownVerbs, word)
	}
}

var (
	nounTalk = phrasesOf(`noun missing, missing noun, supply a noun, no noun`)
	// verbWanted is in the question of a parser that took the word for a noun.
	verbWanted = phrasesOf(`to do with`)
)
