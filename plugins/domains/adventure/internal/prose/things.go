package prose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

// mostThings bounds what is held to be in sight.
const mostThings = 64

// enter takes the things in sight from a view, with what the lore knows of them.
func (r *Reader) enter(v *view) {
	r.view, r.ways = v, nil
	r.lore.hear(v.key, v.quoted)
	r.things = append(r.things[:0], v.things[:min(len(v.things), mostThings)]...)
	for _, known := range r.lore.things(v.key) {
		if i := r.find(known.name); i >= 0 {
			r.things[i].marks |= known.marks &^ hinted
		} else if known.is(hinted) && !known.is(absent) && len(r.things) < mostThings {
			r.things = append(r.things, known)
		}
	}
}

// find gives the index of the thing in sight that has a name, or -1.
func (r *Reader) find(name string) int {
	return slices.IndexFunc(r.things, func(t thing) bool { return t.name == name })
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

// notice adds the things that a reply names. What a closer look shows will be there in every run.
func (r *Reader) notice(things []thing, lasts bool) {
	known := r.lore.things(r.view.key)
	for _, t := range things {
		if len(r.things) >= mostThings || r.holds(t) >= 0 || t.is(faint) {
			continue
		}
		if i := slices.IndexFunc(r.things, t.same); i >= 0 {
			if r.things[i].marks = r.things[i].marks&^stray | t.marks&^loose; !lasts && !t.is(alive) {
				r.things[i].marks = r.things[i].marks&^absent | t.marks&loose
			}
			continue
		}
		n := len(r.things)
		r.things = with(r.things, t)
		name := r.things[n].name
		if i := slices.IndexFunc(known, func(k thing) bool { return k.name == name }); i >= 0 {
			if r.things[n].marks |= known[i].marks; !lasts {
				r.things[n].marks &^= absent
			}
		} else if lasts {
			r.mark(name, hinted, 0)
		}
	}
}

// noticeThreats adds whatever attacks the player in the course of a turn.
func (r *Reader) noticeThreats(paragraphs []string) {
	for _, paragraph := range paragraphs[:min(len(paragraphs), 4)] {
		for _, t := range r.replyIn([]string{paragraph}).things {
			if t.is(hostile) && !r.latest.command.shows() && !slices.ContainsFunc(r.things, func(o thing) bool { return o.is(hostile) }) {
				r.notice([]thing{t}, false)
			}
		}
	}
}

// learnWords notes what the latest reply says of the parser.
func (r *Reader) learnWords() {
	c, reply := r.latest.command, r.latest.reply
	switch reply.verdict {
	case unknownWord:
		if slices.Contains(c.words, reply.quoted) {
			r.lore.lack(reply.quoted)
		}
	case unknownVerb:
		r.lore.giveUp(c.form)
	case misunderstood:
		if i := r.find(c.object); !r.question.insists && (i < 0 || r.things[i].is(present)) {
			r.lore.tally(c.form, false)
		}
	case unclear, succeeded, refused:
		r.lore.tally(c.form, true)
	default:
	}
}

// act follows a command that is no step in a direction, and tells its effect.
func (r *Reader) act(paragraphs []string) sdk.Effect {
	c, reply := r.latest.command, r.latest.reply
	if c.verb == "inventory" && c.object == "" {
		r.readList(paragraphs)
		return sdk.EffectShown
	}
	if effect, ok := r.actOnMany(paragraphs); ok {
		r.lore.tally(c.form, true)
		return effect
	}
	r.learnWords()
	if !reply.verdict.parsed() {
		r.unparsed()
		return sdk.EffectNone
	}
	if r.mark(c.object, present, absent); r.find(c.object) >= 0 {
		r.lore.tally(nounForm(c.object), true)
	}
	if lockTalk.in(reply.text) && c.verb != "lock" {
		r.mark(c.object, locked, 0)
	}
	if personTalk.in(reply.text) && c.second == "" && !c.shows() || c.verb == "examine" && personOpening.begin(reply.text) {
		r.mark(c.object, alive, 0)
	}
	took := r.impliedTake(paragraphs)
	effect := r.judge()
	switch effect {
	case sdk.EffectShown:
		r.inspect(paragraphs)
	case sdk.EffectChanged:
		for _, paragraph := range paragraphs[:min(len(paragraphs), 3)] {
			r.notice(r.replyIn([]string{paragraph}).things, false)
		}
		r.noticeList(paragraphs)
		r.noticeWays(r.compass.mentioned(reply.words))
		effect = r.changed()
	default:
		if c.verb == "take" && !tooMuch.in(reply.text) && !loadTalk.in(reply.text) {
			r.mark(c.object, fixed, 0)
		}
	}
	if took {
		return sdk.EffectChanged
	}
	return effect
}

// inspect takes in what a closer look or a reading has shown.
func (r *Reader) inspect(paragraphs []string) {
	c, reply := r.latest.command, r.latest.reply
	if c.object == "" {
		return
	}
	text := strings.Join(paragraphs, " ")
	r.lore.hear(r.view.key, quotedIn(text))
	r.lore.quote(names, namesIn(text)...)
	i := r.find(c.object)
	switch {
	case c.verb == "read":
		return
	case c.verb != "examine" || i < 0:
	case r.lore.heard(reply, c, r.view.key) && len(reply.words) < 12:
		r.mark(c.object, plain, 0)
	case len(reply.words) >= 10:
		// Two names that bring the same description are of one thing.
		key := r.view.key.text(reply.text)
		first := cmp.Or(r.lore.get(aliases, key), c.object)
		if r.lore.set(aliases, key, first); first != c.object && !r.things[i].is(loose) && r.find(first) >= 0 {
			r.mark(c.object, absent, present)
			return
		}
	}
	// The parts of a carried thing go where it goes.
	r.notice(reply.things, i >= 0)
	r.noticeList(paragraphs)
}

var (
	personTalk    = phrasesOf(`would care for that, he's not, she's not, he is not, she is not, he isn't, she isn't`)
	personOpening = phrasesOf(`he, she, he's, she's`)
)

var lockTalk = phrasesOf(`locked, padlock, a key`)

var tooMuch = phrasesOf(`already, reach`)

// noticeList adds the things that follow a paragraph such as "The box contains:".
func (r *Reader) noticeList(paragraphs []string) {
	if i := slices.IndexFunc(paragraphs, func(p string) bool { return strings.HasSuffix(p, ":") }); i >= 0 {
		for _, entry := range paragraphs[i+1:] {
			if t, ok := item(entry); ok && !strings.ContainsAny(entry, ".:") {
				t.marks = loose
				r.notice([]thing{t}, false)
			}
		}
	}
}

// unparsed follows a command that the parser didn't carry out.
func (r *Reader) unparsed() {
	c, reply := r.latest.command, r.latest.reply
	switch reply.verdict {
	case askedWhich:
		r.asked = true
		if i := r.find(c.object); i >= 0 && c.second == "" && len(reply.things) > 1 {
			r.things[i].marks |= absent // the name is no use while two things answer to it
		}
		for _, t := range reply.things {
			if t.name, t.marks = t.fullName(), 0; t.modifier != "" && r.holds(t) < 0 && len(r.things) < mostThings {
				if r.find(t.name) < 0 {
					r.things = append(r.things, t)
				}
				r.mark(t.name, present|hinted, 0)
			}
		}
	case askedWhat:
		r.asked = true
		if slices.Contains(reply.words, "with") {
			r.mark(c.object, present|needsTool, 0)
		}
	case notHere, notHeld:
		held := r.holds(named(c.object)) >= 0
		switch i := r.find(c.object); {
		case r.view.scene.Dark:
		case held && c.second == "" && reply.verdict == notHeld && c.verb == "drop":
			r.lose(r.holds(named(c.object)), false)
		case held && c.second == "":
			r.checkHeld(named(c.object))
		case reply.verdict == notHeld && (held || r.holds(named(c.second)) >= 0):
			r.takeStock()
		case reply.verdict == notHeld:
		case c.second != "":
			// Of two things, it is the one that isn't carried that has gone.
			if i = max(i, r.find(c.second)); i >= 0 && (held || r.holds(named(c.second)) >= 0) && c.verb != "ask" {
				r.things[i].marks |= absent
			}
		case i < 0:
		case r.things[i].is(present | loose):
			r.things[i].marks |= absent // gone for now
		default:
			r.lore.tally(nounForm(c.object), false)
			r.mark(c.object, absent, 0)
		}
	case misunderstood:
		if i := r.find(c.object); i >= 0 && !r.things[i].is(present) && r.lore.get(forms, digestOf(c.form)) == formWorks {
			r.mark(c.object, absent, 0)
		}
	default:
	}
}

// judge tells the effect of a command that the parser carried out.
func (r *Reader) judge() sdk.Effect {
	c, reply := r.latest.command, r.latest.reply
	i := r.find(c.object)
	switch {
	case c.shows() && c.verb != "examine" && c.verb != "read" && reply.verdict == succeeded && showsThings.in(reply.text):
		return sdk.EffectChanged
	case c.shows() && c.verb != "examine" && reply.verdict == refused && !reply.idle && len(reply.words) < 16:
		return sdk.EffectNone
	case c.shows():
		return sdk.EffectShown
	case reply.verdict == succeeded:
		return sdk.EffectChanged
	case c.verb == "attack" && i >= 0 && r.things[i].is(hostile) && !futile.in(reply.text):
		return sdk.EffectChanged // a blow that misses is still a round of the fight
	case c.verb == "close" && reply.text == " closed ":
		return sdk.EffectChanged
	case reply.verdict == refused && !reply.idle || r.latest.repeated:
		return sdk.EffectNone
	case r.mayShiftLoad(): // an inventory will tell
		if r.lore.get(stock, reply.pattern(c)) == isStock {
			return sdk.EffectNone
		}
	case reply.idle || r.lore.heard(reply, c, r.view.key):
		return sdk.EffectNone
	}
	return sdk.EffectChanged
}

// mayShiftLoad reports whether the latest command is one that changes what is carried, if it works.
func (r *Reader) mayShiftLoad() bool {
	c := r.latest.command
	return c.verb == "take" || partingVerbs[c.verb] && r.holds(named(c.object)) >= 0
}

var futile = phrasesOf(`you can't, trying to, violence`)

// changed follows a command that seems to have done something, and tells its effect.
func (r *Reader) changed() sdk.Effect {
	c, reply := r.latest.command, r.latest.reply
	object := named(c.object)
	held := r.holds(object)
	terse := len(reply.words) == 1 && reply.verdict == succeeded
	key := r.view.key.text(c.object)
	if held >= 0 {
		key = digestOf(c.object)
	}
	switch {
	case c.verb == "open" && reply.verdict == succeeded:
		r.done[key] = opened | unlocked
	case c.verb == "close":
		r.done[key] &^= opened
	case c.verb == "unlock" && reply.verdict == succeeded:
		r.done[key] |= unlocked
	case (c.verb == "turn on" || c.verb == "turn off") && held >= 0 && (lights[object.noun] || reply.verdict == succeeded):
		if r.carried[held].marks &^= lit; c.verb == "turn on" {
			r.carried[held].marks |= lit
		}
		r.listed = nil
	case (c.verb == "wear" || c.verb == "remove") && held >= 0:
		if r.carried[held].marks &^= worn; c.verb == "wear" && wearingTalk.in(reply.text) {
			r.carried[held].marks |= worn
		}
		r.listed = nil
	case c.verb == "take" && c.object != "all" && (terse || takingTalk.begin(reply.text)) && !r.mayBeAlias(c.object):
		r.take(object)
	case (c.verb == "drop" || c.verb == "put") && held >= 0 && (terse || puttingTalk.begin(reply.text)):
		r.lose(held, true)
	case r.mayShiftLoad() || receivingTalk.in(reply.text):
		if had := r.carriedNames(); r.takeStock() && slices.Equal(had, r.carriedNames()) && r.inVain() {
			return sdk.EffectNone
		}
	}
	return sdk.EffectChanged
}

// mayBeAlias reports whether a name could be another for one of the loose things in sight.
func (r *Reader) mayBeAlias(name string) bool {
	i := r.find(name)
	return i >= 0 && !r.things[i].is(loose|portable) && slices.ContainsFunc(r.things, func(t thing) bool { return t.is(loose) && !t.is(fixed|absent) })
}

// inVain reports whether the latest command did nothing, given that what is carried is as it was.
func (r *Reader) inVain() bool {
	c, reply := r.latest.command, r.latest.reply
	if c.verb == "take" && reply.verdict == unclear || reply.idle && (c.verb == "take" || partingVerbs[c.verb]) {
		r.lore.set(stock, reply.pattern(c), isStock)
		if c.verb == "take" {
			r.mark(c.object, fixed, 0)
		}
		return true
	}
	return false
}

var (
	takingTalk    = phrasesOf(`taken, you take the, you pick up the`)
	wearingTalk   = phrasesOf(`put on, wearing, worn, you wear, you don`)
	puttingTalk   = phrasesOf(`you put the, you drop the`)
	receivingTalk = phrasesOf(`gives you, hands you, you take, you pick up, you pocket, you pick it up`)
	partingVerbs  = setOf(`drop put give throw eat drink tie burn feed pour`)
)
