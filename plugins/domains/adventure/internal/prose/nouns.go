package prose

import (
	"slices"
	"strings"
)

// marks say what is known of a thing.
type marks uint64

const (
	present marks = 1 << iota // the parser has accepted it
	absent                    // the parser has denied it
	hinted                    // a closer look mentioned it, and the room's description doesn't
	locked
	alive
	hostile
	needsTool // the parser asked "with what?"
	fixed     // it can't be taken
	loose     // it was listed apart from the room's description
	faint     // it may well be no thing at all
	opened
	unlocked
	lit
	dropped
	prized    // taking it has raised the score
	spared    // it was left on purpose: for points, or to make room
	portable  // it has been taken from here
	rewarding // putting a thing in it has raised the score
	worn
	stray     // it is only a word of the description
	plain     // a close look got a stock reply
	inert     // unlike verbs got the same reply
	ambiguous // the parser asked which was meant
	lifeless  // the parser said that it isn't alive
	barring   // it was named when a way was refused
	missed    // the parser has denied it since it last accepted it
	spent     // it won't light
	listed    // a parser's own list named it, so it goes by that name
	doubtful  // the parser has often denied its noun

	// These are of words, and of the moment. priors.yaml says what each means.
	shownHere
	untriedVerb
	loneVerb
	transitiveVerb
	rareVerb
	toldVerb
	whileHindered
	whileEventful
	whileSeated
	whilePaying
	whileSparing
	whileUnexamining
	whileQuestioned
	whileHungry
	whileThirsty
)

// when gives the marks if something is so, and otherwise none.
func (m marks) when(so bool) marks {
	if so {
		return m
	}
	return 0
}

// lasting are the marks that hold in every run.
const lasting = present | absent | hinted | locked | alive | hostile | needsTool | fixed | portable | rewarding | plain |
	inert | ambiguous | lifeless | barring | missed

// thing is something that the text has named.
type thing struct {
	// noun is the head of its phrase, and modifier the word before that, if any.
	noun, modifier string
	// name is what commands call it: the noun alone, unless two things share it.
	name  string
	marks marks
}

func (t thing) is(m marks) bool { return t.marks&m != 0 }

func (t thing) fullName() string { return strings.TrimSpace(t.modifier + " " + t.noun) }

// same reports whether two mentions can be of one thing.
func (t thing) same(other thing) bool {
	return t.noun == other.noun && (t.modifier == other.modifier || t.modifier == "" || other.modifier == "")
}

// named is the thing that a command's words stand for.
func named(name string) thing {
	t := thing{name: name}
	words := strings.Fields(name)
	if n := len(words); n > 0 {
		t.noun = words[n-1]
		if n > 1 {
			t.modifier = words[n-2]
		}
	}
	return t
}

// with adds a thing to a list, or its marks to the mention that the list already has.
func with(things []thing, t thing) []thing {
	if i := slices.IndexFunc(things, t.same); i >= 0 {
		things[i].marks = (things[i].marks|t.marks)&^(faint|stray) | things[i].marks&t.marks&(faint|stray)
		return things
	}
	if t.name = t.noun; slices.ContainsFunc(things, func(other thing) bool { return other.noun == t.noun }) {
		t.name = t.fullName()
	}
	return append(things, t)
}

// mentions lists the things that a sentence names. With apart, the sentence stands apart from the
// room's description, and what it is about is loose.
func (p *Priors) mentions(sentence string, apart bool) []thing {
	words := tokens(sentence)
	var things []thing
	after := "" // the word before the phrase
	for i := 0; i < len(words); {
		determined := determiners[words[i]]
		start := i
		if determined {
			start++
		}
		introduced := after == "see" || after == ":" || i == 2 && words[0] == "there" || apart && (after == "," || after == "and")
		if !determined && !introduced && i > 0 && !prepositions[after] && after != "and" && !inSeries(words, i) && !p.isBare(words, i) {
			after, i = words[i], i+1
			continue
		}
		t, end := p.phraseAt(words, start, singulars[words[i]])
		if t.noun != "" && !abstractions[t.noun] {
			if !determined && !introduced || after == "like" {
				t.marks |= faint
			}
			if apart && !prepositions[after] && !p.is(t.noun, p.backdrop) && (determined || introduced) {
				t.marks |= loose
			}
			things = append(things, t)
		}
		end = max(end, i+1)
		after, i = words[end-1], end
	}
	p.markSubject(things, words)
	return things
}

// isBare reports whether a word is a thing of a known kind, though it has no article.
func (p *Priors) isBare(words []string, i int) bool {
	return p.kinds[words[i]]&^p.backdrop != 0 && !isClosedClass(words[i]) && p.stems[words[i]] == "" && !commonVerbs[words[i]]
}

// inSeries reports whether a word stands by itself in a series, as in "onyx, garnet and opal".
func inSeries(words []string, i int) bool {
	return i+2 < len(words) && (words[i+1] == "," && (words[i-1] == "," || i+3 < len(words) && (words[i+3] == "," || words[i+3] == "and")) ||
		words[i-1] == "," && words[i+1] == "and")
}

// strays lists the words of a text that could be nouns, and that no known thing is called by.
func strays(text string, known []thing) (things []thing) {
	for _, word := range wordsOf(text) {
		closed := isClosedClass(word) || commonVerbs[word] || hasSuffix(word, "ward", "ness", "tion", "ity") || abstractions[word]
		if len(word) < 3 || len(word) > 24 || closed || describes(word) || strings.ContainsAny(word, "'-") || fixedCompass.byWord[word] != nil {
			continue
		}
		if !slices.ContainsFunc(known, func(t thing) bool { return t.noun == word }) && !holdsNoun(things, word) {
			things = append(things, thing{noun: word, name: word, marks: stray})
		}
	}
	return things
}

// markSubject gives the first thing of a sentence what the sentence says of it.
func (p *Priors) markSubject(things []thing, words []string) {
	i := slices.IndexFunc(things, func(t thing) bool { return !t.is(faint) && !p.is(t.noun, p.backdrop) })
	if i < 0 {
		return
	}
	switch {
	case menaces.hasAny(words):
		things[i].marks |= alive | hostile
	case lifeSigns.hasAny(words) && !p.is(things[i].noun, p.writing):
		things[i].marks |= alive
	}
	for j, t := range things {
		if slices.Contains(words, "locked") && p.is(t.noun, p.lockable) {
			things[j].marks |= locked
		}
	}
}

// phraseAt reads the noun phrase that starts at words[start], and says where it ends.
func (p *Priors) phraseAt(words []string, start int, singular bool) (t thing, end int) {
	var phrase []string
	for end = start; end < len(words); end++ {
		word := words[end]
		open := len(phrase) == 0 || describes(phrase[len(phrase)-1]) // no noun yet
		if open && len(phrase) > 0 && (word == "," || word == "and") && end+1 < len(words) && describes(words[end+1]) {
			continue
		}
		if word == "," && len(phrase) == 1 && start > 0 && singulars[words[start-1]] && end+1 < len(words) && !endsPhrase(words[end+1], true, true, false) {
			phrase = nil // "a soggy, rotten mass"
			continue
		}
		if word == "." && len(phrase) == 1 && honorifics[phrase[0]] {
			phrase = nil
			continue
		}
		if word == "of" && len(phrase) > 0 && partitives[phrase[len(phrase)-1]] {
			phrase, singular = nil, false
			continue
		}
		if !open && end+1 < len(words) && isParticiple(word) && (strings.Contains(word, "-") || p.kinds[words[end+1]] != 0 && !isPlural(words[end+1])) {
			phrase = append(phrase, word) // "a tatty dressing gown"
			continue
		}
		if !open && p.isVerbAt(words, end) {
			break
		}
		if endsPhrase(word, open, len(phrase) == 0, singular) || !open && isPlural(phrase[len(phrase)-1]) {
			break
		}
		phrase = append(phrase, word)
	}
	for len(phrase) > 0 && describes(phrase[len(phrase)-1]) {
		phrase = phrase[:len(phrase)-1]
	}
	n := len(phrase)
	if n == 0 || len(phrase[n-1]) < 2 || len(phrase[n-1]) > 24 {
		return thing{}, end
	}
	t.noun = phrase[n-1]
	if n > 1 && !strings.Contains(phrase[n-2], "'") {
		t.modifier = phrase[n-2]
	}
	return t, end
}

// isVerbAt reports whether a word that follows a noun, and looks like a plural, is that noun's verb.
func (p *Priors) isVerbAt(words []string, i int) bool {
	if !isPlural(words[i]) || p.kinds[words[i]] != 0 || i+1 == len(words) {
		return false
	}
	next := words[i+1]
	return determiners[next] || next == "you" || hasSuffix(next, "ly") || prepositions[next] && next != "of" && (p.kinds[words[i-1]] != 0 || p.stems[words[i]] != "")
}

func endsPhrase(word string, open, first, singular bool) bool {
	switch {
	case !isWord(word):
		return word[0] < '0' || word[0] > '9' || !open
	case isClosedClass(word):
		return true
	case commonVerbs[word]:
		return !open || !adjectives[word] && word != "set" && (first || strings.HasSuffix(word, "s"))
	case open:
		return false
	}
	return isParticiple(word) || hasSuffix(word, "ly") || singular && isPlural(word)
}

func isPlural(word string) bool {
	return hasSuffix(word, "s") && !slices.Contains([]string{"ss", "us", "as", "is"}, word[len(word)-2:])
}

func isParticiple(word string) bool {
	return hasSuffix(word, "ed", "ing") && !ingNouns[word] && !strings.HasSuffix(word, "eed")
}

// describes reports whether a word can't be the head of a noun phrase.
func describes(word string) bool {
	return adjectives[word] || isParticiple(word) || strings.HasSuffix(word, "'s") || !isWord(word) ||
		hasSuffix(word, "ous", "ful", "less", "ly", "ish", "ible", "ular", "-like")
}
