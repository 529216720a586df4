package prose

import (
	"cmp"
	"slices"
	"strings"
)

// mostThings bounds what is held to be in sight.
const mostThings = 64

// enter takes the things in sight from a view, with what the lore knows of them.
func (r *Reader) enter(v *view) {
	r.view, r.ways, r.otherWay = v, nil, ""
	if !r.heeded[v] {
		if len(r.heeded) >= cacheSize {
			clear(r.heeded)
		}
		r.heeded[v] = true
		for _, paragraph := range v.body {
			r.heed(paragraph, "")
		}
	}
	r.things = append(r.things[:0], v.things[:min(len(v.things), mostThings)]...)
	for _, known := range r.lore.things(v.key) {
		if i := r.find(known.name); i >= 0 {
			r.things[i].marks |= known.marks &^ hinted
			r.things[i].marks &^= hostile.when(known.is(lifeless))
		} else if known.is(hinted) && !known.is(absent) && len(r.things) < mostThings {
			r.things = append(r.things, known)
		}
	}
}

// find gives the index of the thing in sight that has a name, or -1.
func (r *Reader) find(name string) int {
	i := slices.IndexFunc(r.things, func(t thing) bool { return t.name == name })
	if modifier, noun, two := strings.Cut(name, " "); i < 0 && two {
		i = slices.IndexFunc(r.things, func(t thing) bool { return t.noun == noun && t.modifier == modifier && !t.is(ambiguous) })
	}
	return i
}

// mark changes what is known of a thing in sight. Nothing is learned in the dark.
func (r *Reader) mark(name string, set, unset marks) {
	i := r.find(name)
	if i < 0 || r.view.scene.Dark {
		return
	}
	t := &r.things[i]
	old := t.marks
	if t.marks = old&^unset | set; t.marks&lasting != old&lasting {
		kept := *t
		kept.marks &^= absent &^ set // a thing that has gone for now will be back in the next run
		r.lore.note(r.view.key, kept)
	}
}

// source says how a reply came to name a thing.
type source int

const (
	revealed  source = iota // a deed brought it to light, for this game
	described               // a closer look showed it, and will in every game
	mentioned               // an event spoke of it
)

// notice adds the things that a reply names.
func (r *Reader) notice(things []thing, how source) {
	for _, t := range things {
		if len(r.things) >= mostThings || r.holds(t) >= 0 || t.is(faint) && how != described {
			continue
		}
		i := slices.IndexFunc(r.things, t.same)
		if i < 0 {
			i = len(r.things)
			r.things = with(r.things, t)
			known := r.lore.things(r.view.key)
			if k := slices.IndexFunc(known, func(k thing) bool { return k.name == r.things[i].name }); k >= 0 {
				r.things[i].marks |= known[k].marks
			} else if how == described {
				r.mark(r.things[i].name, hinted, 0)
			} else if how == mentioned {
				r.things[i].marks |= hinted
			}
		}
		now := &r.things[i]
		now.marks = now.marks&^stray | t.marks&^(loose|faint|listed)
		if how == revealed && !t.is(alive) {
			now.marks |= t.marks & loose
		}
		if how == revealed || now.is(portable|missed) {
			now.marks &^= absent
		}
	}
}

// noticeList adds the things that follow a paragraph such as "The box contains:".
func (r *Reader) noticeList(paragraphs []string) {
	if i := slices.IndexFunc(paragraphs, func(p string) bool { return strings.HasSuffix(p, ":") }); i >= 0 {
		for _, entry := range paragraphs[i+1:] {
			if strings.HasSuffix(entry, ":") {
				continue
			}
			if !isEntry(entry, "") {
				break
			}
			for _, t := range entries(entry) {
				t.marks = loose | listed
				r.notice([]thing{t}, revealed)
			}
		}
	}
}

// noteLife marks what the latest reply shows to be a person or a creature, or to be none.
func (r *Reader) noteLife() {
	c, reply := r.latest.command, r.latest.reply
	// A parser that refuses to ask lifeless things tells the living by not refusing.
	const discerns = "ask the living"
	switch {
	case lifelessTalk.in(reply.text):
		r.mark(cmp.Or(recipient(c), c.object), lifeless, alive|hostile)
		if c.verb == "ask" {
			r.lore.tally(discerns, true)
		}
	case personTalk.in(reply.text) && c.second == "" && !c.shows(),
		c.verb == "examine" && personWords.hasAny(reply.words[:min(len(reply.words), 30)]),
		c.verb == "ask" && (reply.speech || noReplyTalk.in(reply.text) && r.lore.get(forms, digestOf(discerns)) == formWorks):
		r.mark(c.object, alive, 0)
	}
}

var (
	lifelessTalk = phrasesOf(`something animate, to a person, talk to that, talk to a, talk to an, talk to the, inanimate`)
	personTalk   = phrasesOf(`would care for that, he's not, she's not, he is not, she is not, he isn't, she isn't`)
	personWords  = setOf(`he she he's she's his her`)
	noReplyTalk  = phrasesOf(`reply, answer, respond, response, ignores, shrugs`)
)

// recipient gives the name of the one who is given or shown something, or "".
func recipient(c *command) string {
	if c.verb == "give" || c.verb == "show" || c.verb == "say" || c.verb == "throw" {
		return c.second
	}
	return ""
}

// verbFamilies groups the verbs to which a parser may well give one stock reply.
var verbFamilies = map[string]string{
	"examine": "look", "search": "look", "look in": "look", "look under": "look", "look behind": "look", "read": "look",
	"take": "move", "move": "move", "push": "move", "pull": "move", "turn": "move",
	"open": "open", "close": "open", "enter": "enter", "climb": "enter",
}

// noteInert marks a thing that gives one refusal to verbs of different families, as mere scenery does.
func (r *Reader) noteInert() {
	c, reply := r.latest.command, r.latest.reply
	family := verbFamilies[c.verb]
	if family == "" || c.second != "" || reply.verdict != refused || len(reply.words) > 14 || passingTalk.in(reply.text) || r.things[r.find(c.object)].is(inert) {
		return
	}
	key := r.view.key.text(c.object).text(reply.text).text("family")
	first := cmp.Or(r.lore.get(aliases, key), family)
	if r.lore.set(aliases, key, first); first != family {
		r.mark(c.object, inert, 0)
	}
}

// miss follows the parser's denial of a thing that was thought to be in sight.
func (r *Reader) miss(name string) {
	switch i := r.find(name); {
	case i < 0:
	case r.things[i].is(portable) || r.things[i].is(loose) && r.things[i].is(present):
		r.things[i].marks |= absent // gone for now
	case r.things[i].is(present|loose) && !r.things[i].is(missed):
		r.mark(name, missed, 0)
		r.things[i].marks |= absent
	case r.things[i].is(present):
		r.mark(name, 0, present) // it has to be found again before it is handled
		r.things[i].marks |= absent
	default:
		r.lore.tally(nounForm(name), false)
		r.mark(name, absent, 0)
	}
}

// isAlias reports whether a close look at a thing in sight has shown it to be another that is known.
// It brings that one's description, or a stock reply that ends in that one's name.
func (r *Reader) isAlias(i int) bool {
	t, reply := r.things[i], r.latest.reply
	if t.is(loose|portable) || len(reply.words) == 0 {
		return false
	}
	if other := r.lore.get(aliases, digestOf(reply.text)); other != "" && r.holds(named(other)) >= 0 {
		return true
	}
	last := reply.words[len(reply.words)-1]
	if last == t.noun || len(reply.words) > 12 || !slices.Contains(reply.words, "about") || !negations.hasAny(reply.words) {
		return false
	}
	return holdsNoun(r.carried, last) || slices.ContainsFunc(r.things, func(o thing) bool { return o.noun == last && o.is(present|loose) && !o.is(absent) })
}

// inspect takes in what a closer look or a reading has shown.
func (r *Reader) inspect(paragraphs []string) {
	c, reply := r.latest.command, r.latest.reply
	if c.object == "" {
		return
	}
	i := r.find(c.object)
	if n := len(reply.words); (c.verb == "read" || r.priors.is(named(c.object).noun, r.priors.writing)) && n > 0 && n <= 12 && !negations.hasAny(reply.words) {
		// A sign that says little may say it for its last word.
		if last := reply.words[n-1]; isWord(last) && !isClosedClass(last) && !Meta(last) && !aboutTheGame[last] && last != c.object && r.compass.byWord[last] == nil {
			r.keepHere(passwords, last)
		}
	}
	switch {
	case c.verb == "read":
		return
	case c.verb != "examine":
	case i < 0:
		if r.holds(named(c.object)) >= 0 && len(reply.words) >= 7 {
			r.lore.set(aliases, digestOf(reply.text), c.object)
		}
	case r.isAlias(i):
		r.mark(c.object, absent, present)
		return
	case r.lore.heard(reply, c, r.view.key) && len(reply.words) < 12:
		r.mark(c.object, plain, 0)
	case len(reply.words) >= 7:
		// Two names that bring the same description are of one thing.
		key := r.view.key.text(reply.text)
		first := cmp.Or(r.lore.get(aliases, key), c.object)
		if r.lore.set(aliases, key, first); first != c.object && !r.things[i].is(loose) && r.find(first) >= 0 {
			r.mark(c.object, absent, present)
			return
		}
	}
	// The parts of a carried thing go where it goes.
	if i >= 0 {
		r.notice(reply.things, described)
	} else {
		r.notice(reply.things, mentioned)
	}
	r.noticeList(paragraphs)
}
