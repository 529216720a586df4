package prose

import (
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

// mostParagraphs is how many of a reply's paragraphs are read for what they name.
const mostParagraphs = 6

var (
	theftTalk   = phrasesOf(`snatches, grabs, takes your, takes the, you drop, slips from`)
	robberyTalk = phrasesOf(`steals, stole, robs you, robbed, relieves you, relieved you`)
	fadingTalk  = phrasesOf(`goes out, gone out, went out, burned out, burnt out, burns out, run out, runs out, dies, more light than`)
)

// follow takes in what a page tells besides the room: the reply, and whatever happened after it.
func (r *Reader) follow(paragraphs []string) {
	t := &r.latest
	r.eventful = false
	after := false
	for _, paragraph := range paragraphs[:min(len(paragraphs), mostParagraphs)] {
		switch part := r.replyIn([]string{paragraph}); {
		case !after && part.text != t.reply.text:
		case !after:
			after = true
			r.followReply(paragraph)
		case !isAside(paragraph):
			r.followEvent(paragraph, part)
		}
	}
	if t.command.verb == "wait" {
		if t.effect = sdk.EffectNone; r.eventful || t.reply.verdict == unclear && len(t.reply.words) > 8 && !r.isAmbient(t.reply.text) {
			t.effect = sdk.EffectChanged
		}
	}
}

// followReply heeds the first paragraph of a reply.
func (r *Reader) followReply(paragraph string) {
	t := &r.latest
	c := t.command
	if !t.reply.verdict.parsed() || c.verb == "inventory" || c.verb == "score" {
		return
	}
	if c.way == nil && r.lore.get(stock, t.reply.pattern(c)) == isStock {
		return
	}
	r.heed(paragraph, c.object)
	r.noteSpeech(paragraph, t.reply)
	r.questioned = t.reply.question
	switch {
	case t.effect != sdk.EffectNone:
	case c.way != nil:
		r.notice(t.reply.things, revealed)
		for _, thing := range t.reply.things {
			if i := slices.IndexFunc(r.things, thing.same); i >= 0 && !r.priors.is(thing.noun, r.priors.backdrop) {
				r.mark(r.things[i].name, barring|locked.when(lockTalk.in(t.reply.text)), 0)
			}
		}
	case !t.reply.question:
		r.notice(t.reply.things, described)
	}
}

// followEvent heeds a later paragraph, which may go on with the reply or tell of something else.
func (r *Reader) followEvent(paragraph string, event *reply) {
	t := &r.latest
	for _, foe := range event.things {
		if foe.is(hostile) && !t.command.shows() && !slices.ContainsFunc(r.things, func(o thing) bool { return o.is(hostile) && !o.is(absent) }) {
			r.notice([]thing{foe}, revealed)
		}
	}
	r.followLoad(event)
	if r.isAmbient(paragraph) {
		return
	}
	r.eventful = r.eventful || t.effect == sdk.EffectNone
	if t.command.shows() {
		r.heed(paragraph, t.command.object)
	} else {
		r.heed(paragraph, "")
	}
	r.noteSpeech(paragraph, event)
	if t.effect == sdk.EffectNone {
		// Most of what passes by can't be handled.
		r.notice(slices.DeleteFunc(slices.Clone(event.things), func(t thing) bool { return !t.is(alive|loose) && r.priors.kinds[t.noun]&^r.priors.backdrop == 0 }), mentioned)
	} else {
		r.notice(event.things, mentioned)
	}
	if event.verdict != refused || event.idle {
		r.noticeWays(r.compass.mentioned(event.words))
		if ways := r.cluesIn(paragraph).otherWays; len(ways) > 0 && r.lore.usable(ways[0]) {
			r.otherWay = ways[0]
		}
	}
}

// followLoad notices an event that puts out a carried light, or that takes or gives something.
func (r *Reader) followLoad(event *reply) {
	r.alight = slices.DeleteFunc(r.alight, func(t thing) bool { return slices.Contains(event.words, t.noun) && fadingTalk.in(event.text) })
	for i, held := range r.carried {
		spokenOf := slices.Contains(event.words, held.noun)
		if held.is(lit) && fadingTalk.in(event.text) && (spokenOf || slices.ContainsFunc(event.words, func(w string) bool { return r.priors.is(w, r.priors.light) })) {
			r.carried[i].marks, r.listed = held.marks&^lit, nil
			r.ask(chore{"look", lookChore})
		}
		if spokenOf && theftTalk.in(event.text) {
			r.recount()
		}
	}
	if receivingTalk.in(event.text) || robberyTalk.in(event.text) && len(r.carried) > 0 {
		r.recount()
	}
}

var (
	hungerTalk = setOf(`hungry hunger starving famished`)
	thirstTalk = setOf(`thirsty thirst parched`)
	playerTalk = setOf(`you your you're you'll i i'm my`)
)

// followCravings notices a page that ends by warning of hunger or thirst, and a meal or a drink that ends those.
func (r *Reader) followCravings(paragraphs []string) {
	const longest = 160
	t := &r.latest
	if t.reply.verdict.parsed() {
		r.cravings &^= whileHungry.when(t.command.verb == "eat") | whileThirsty.when(t.command.verb == "drink")
	}
	n := len(paragraphs)
	if n < 2 || len(paragraphs[n-1]) > longest {
		return
	}
	if words := r.replyIn(paragraphs[n-1:]).words; playerTalk.hasAny(words[:min(len(words), 3)]) {
		r.cravings |= whileHungry.when(hungerTalk.hasAny(words)) | whileThirsty.when(thirstTalk.hasAny(words))
	}
}

// isAmbient reports whether a paragraph has come twice in one game, as the weather does.
func (r *Reader) isAmbient(paragraph string) bool {
	key := digestOf(paragraph)
	if r.told[key] {
		r.lore.set(ambience, key, "+")
	}
	r.told[key] = true
	return r.lore.get(ambience, key) != ""
}

// noteSpeech keeps, as topics to ask about, the names in what is read and the things in what is said.
func (r *Reader) noteSpeech(paragraph string, part *reply) {
	c := r.latest.command
	if c.shows() || part.speech {
		r.lore.keep(names, r.cluesIn(paragraph).names...)
	}
	if !part.speech && c.verb != "read" {
		return
	}
	for _, t := range part.things {
		if !t.is(faint) && !r.priors.is(t.noun, r.priors.backdrop) {
			r.keepHere(topics, t.noun)
		}
	}
}
