package prose

import (
	"regexp"
	"slices"
	"strings"
)

// question is what a page ends by asking.
type question struct {
	// answers are the lines that it takes, as words in a string.
	answers string
	// insists says that the game takes nothing else.
	insists bool
}

var (
	yesOrNo     = phrasesOf(`yes or no, y n, y or n, yes no`)
	yesNoOpener = phrasesOf(`do you, would you, are you, will you, have you, shall i, should i, is that, is this`)
	menuTalk    = phrasesOf(`select an option, choose an option, select a number, choose a number, enter a number, type a number,
		select one, choose one, your choice`)
	menuEntry = regexp.MustCompile(`^[\[(]?(\d{1,2}) ?[\]).:-] `)
)

// questionIn reads the question that a page ends with. A menu's prompt may come again without its
// entries, so the question before it is needed.
func questionIn(paragraphs []string, before question) question {
	if len(paragraphs) == 0 {
		return question{}
	}
	last := paragraphs[len(paragraphs)-1]
	prompts := len(last) < 80 && (strings.Contains(last, " option") || strings.Contains(last, " number") ||
		strings.Contains(last, " one") || strings.Contains(last, " choice")) && menuTalk.in(spaced(wordsOf(last)))
	switch entries := menuIn(paragraphs); {
	case prompts && len(entries) > 0:
		return question{answers: strings.Join(entries, " ") + " 0", insists: true}
	case prompts && before.insists:
		return before
	case prompts:
		return question{answers: "1 2 3 0", insists: true}
	case len(entries) > 1:
		return question{answers: strings.Join(entries, " ")}
	}
	if asks, insists := asksYesOrNo(last); asks {
		return question{answers: "yes no", insists: insists}
	}
	return question{}
}

// mostEntries bounds the answers to a menu.
const mostEntries = 20

// menuIn gives the numbers of the entries with which a page ends, before at most two other lines.
func menuIn(paragraphs []string) (entries []string) {
	for i, paragraph := range slices.Backward(paragraphs) {
		if strings.ContainsAny(paragraph[:min(len(paragraph), 2)], "0123456789") {
			if match := menuEntry.FindStringSubmatch(paragraph); match != nil && len(entries) < mostEntries {
				entries = slices.Insert(entries, 0, match[1])
				continue
			}
		}
		if len(entries) > 0 || i < len(paragraphs)-2 {
			break
		}
	}
	return entries
}

// asksYesOrNo reports whether a paragraph ends in such a question, and whether it insists.
func asksYesOrNo(paragraph string) (asks, insists bool) {
	if !strings.Contains(paragraph[max(len(paragraph)-24, 0):], "?") && !strings.Contains(paragraph, " or ") {
		return false, false
	}
	all := sentences(paragraph)
	last := spaced(wordsOf(all[len(all)-1]))
	insists = yesOrNo.in(last)
	return insists || yesNoOpener.begin(last) && !strings.Contains(last, " mean ") && strings.Contains(all[len(all)-1], "?"), insists
}

// choicesIn reads the things of "Which do you mean, the red door, the blue door or the hatch?".
func choicesIn(sentence string) []thing {
	_, list, found := strings.Cut(sentence, ",")
	if _, after, ok := strings.Cut(sentence, " mean"); ok {
		list, found = after, true
	}
	counts := map[string]int{}
	for _, word := range wordsOf(list) {
		counts[word]++
	}
	var things []thing
	for entry := range strings.SplitSeq(strings.ReplaceAll(list, " or ", ","), ",") {
		t, ok := item(entry)
		if !ok || !found {
			continue
		}
		// Of "the red bell pepper", it is "red" that the others lack.
		words := wordsOf(entry)
		if i := slices.IndexFunc(words, func(w string) bool { return counts[w] == 1 && !isClosedClass(w) }); counts[t.modifier] > 1 && i >= 0 && words[i] != t.noun {
			t.modifier = words[i]
		}
		things = append(things, t)
	}
	return things
}

// askedWhich follows the parser's question which thing was meant. From then on each is called by a
// name of its own, and the word that they share is not used.
func (r *Reader) askedWhich() {
	c, choices := r.latest.command, r.latest.reply.things
	shared := c.object
	if holdsNoun(choices, named(c.second).noun) && !holdsNoun(choices, named(c.object).noun) {
		shared = c.second
	}
	if slices.ContainsFunc(choices, func(t thing) bool { return t.fullName() != shared }) {
		r.mark(shared, ambiguous, 0)
	}
	for _, t := range choices {
		t.name = t.fullName()
		if t.name == shared || r.compass.byWord[t.modifier] != nil && r.priors.is(t.noun, r.priors.backdrop) {
			continue
		}
		if held := r.holds(t); held >= 0 && (r.carried[held].modifier != "" || !slices.ContainsFunc(r.things, func(o thing) bool { return o.name == t.name })) {
			r.carried[held].modifier = t.modifier
			r.carried[held].marks |= ambiguous
			continue
		}
		if r.find(t.name) < 0 && len(r.things) < mostThings {
			if i := slices.IndexFunc(r.things, t.same); i >= 0 {
				t.marks = r.things[i].marks & (loose | locked | portable)
			}
			r.things = append(r.things, t)
		}
		r.mark(t.name, present|hinted, absent)
	}
}

// askedWhat follows the parser's question for one more object: "What do you want to tie it to?".
func (r *Reader) askedWhat() {
	c, reply := r.latest.command, r.latest.reply
	if c.object == "" {
		r.lore.tally(c.form, false)
	}
	if c.object == "" || c.second != "" {
		return
	}
	if slices.Contains(reply.words, "with") {
		r.mark(c.object, present|needsTool, 0)
	}
	// The rules may have the whole command already.
	last := reply.words[len(reply.words)-1]
	if prepositions[last] && last != c.object && !slices.ContainsFunc(r.priors.rules, func(u rule) bool { return u.form == c.form+" "+last+" _" }) {
		r.keepHint(hint{c.line + " " + last + " _", completing}, "")
	}
}
