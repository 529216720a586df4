package prose

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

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
	if r.latest.answers && reply.verdict >= misunderstood && r.lore.get(forms, digestOf(c.form)) != formWorks && reply.verdict < askedWhich {
		// The parser has taken a verb that it lacks for the noun that it had asked for.
		r.lore.tally(c.form, false)
		r.learnVerb()
		return sdk.EffectNone
	}
	r.learnWords()
	r.learnVerb()
	if !reply.verdict.parsed() {
		r.unparsed()
		return sdk.EffectNone
	}
	if r.mark(c.object, present, absent|missed); r.find(c.object) >= 0 {
		r.lore.tally(nounForm(c.object), true)
		r.noteInert()
	}
	if lockTalk.in(reply.text) && c.verb != "lock" {
		r.mark(c.object, locked, 0)
	}
	r.noteLife()
	took := r.impliedTake(paragraphs)
	effect := r.judge()
	switch effect {
	case sdk.EffectShown:
		r.inspect(paragraphs)
	case sdk.EffectChanged:
		r.notice(reply.things, revealed)
		r.noticeList(paragraphs)
		r.noticeWays(r.compass.mentioned(reply.words))
		effect = r.changed()
	default:
		r.refused()
	}
	if took {
		return sdk.EffectChanged
	}
	return effect
}

var lockTalk = phrasesOf(`locked, padlock, a key`)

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

// unparsed follows a command that the parser didn't carry out.
func (r *Reader) unparsed() {
	c, reply := r.latest.command, r.latest.reply
	switch reply.verdict {
	case askedWhich:
		r.asked = true
		r.askedWhich()
	case askedWhat:
		r.asked = true
		r.askedWhat()
	case notHere, notHeld:
		held := r.holds(named(c.object)) >= 0
		switch {
		case r.view.scene.Dark:
		case held && c.second == "" && reply.verdict == notHeld && c.verb == "drop":
			r.lose(r.holds(named(c.object)), false)
		case held && c.second == "":
			r.carried[r.holds(named(c.object))].marks |= absent // it is gone, or goes by another name
			r.doubtLoad()
		case reply.verdict == notHeld && (held || r.holds(named(c.second)) >= 0):
			r.doubtLoad()
		case reply.verdict == notHeld:
		case held && r.holds(named(c.second)) >= 0:
			r.doubtLoad()
		case c.second != "" && held:
			r.miss(c.second)
		case c.second == "" || c.verb == "ask" || c.verb == "tell" || r.holds(named(c.second)) >= 0:
			r.miss(c.object)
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
	case c.verb == "wait":
		return sdk.EffectNone
	case reply.verdict == succeeded, (r.isRemedy(c) || c.verb == "stand" && r.posed) && (reply.verdict == unclear || reply.idle):
		return sdk.EffectChanged
	case reply.speech && c.talks() && !r.latest.repeated && !r.lore.heard(reply, c, r.view.key):
		return sdk.EffectChanged
	case c.verb == "attack" && i >= 0 && r.things[i].is(hostile) && !futile.in(reply.text) && !reply.question:
		return sdk.EffectChanged // a blow that misses is still a round of the fight
	case c.verb == "close" && reply.text == " closed ":
		return sdk.EffectChanged
	case reply.verdict == refused && !reply.idle || r.isQuip():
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

var futile = phrasesOf(`you can't, trying to, violence`)

var hiddenTalk = phrasesOf(`hear, somewhere, distance, distant, click, clicks, noise, sound`)

// isQuip reports whether the latest reply is one that comes again when its command is repeated, and
// so tells of no change. One that speaks of something out of sight may still have worked the first time.
func (r *Reader) isQuip() bool {
	t := &r.latest
	key := r.view.key.text(t.command.line).text(t.reply.text)
	if key == r.lastDeed && !hiddenTalk.in(t.reply.text) && !t.command.talks() && r.lore.get(glances, key) == noChange {
		r.lore.set(quips, key, "+")
	}
	return t.repeated || key == r.lastDeed || r.lore.get(quips, key) != ""
}

// refused follows a command that was understood, and did nothing.
func (r *Reader) refused() {
	c, reply := r.latest.command, r.latest.reply
	i, held := r.find(c.object), r.holds(named(c.object))
	switch {
	case c.verb == "attack" && reply.question:
		r.mark(c.object, lifeless, hostile|alive) // the parser mocks the idea
	case c.verb == "take" && ownedTalk.in(reply.text) && i >= 0 && !r.things[i].is(portable|loose):
		r.mark(c.object, absent, present) // another name for something carried
	case c.verb == "take" && !tooMuch.in(reply.text) && !loadTalk.in(reply.text):
		r.mark(c.object, fixed, 0)
	case c.verb == "turn on" && held >= 0 && spentTalk.in(reply.text):
		r.carried[held].marks |= spent
	}
}

var (
	ownedTalk = phrasesOf(`already have, already carrying, already holding, already got, already wearing`)
	spentTalk = phrasesOf(`burned-out, burnt-out, burned out, burnt out, run out, dead, won't light`)
	tooMuch   = phrasesOf(`already, reach`)
)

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
	case c.verb == "stand":
		r.posed = false
	case c.verb == "close":
		r.done[key] &^= opened
	case c.verb == "unlock" && reply.verdict == succeeded:
		r.done[key] |= unlocked
	case (c.verb == "turn on" || c.verb == "turn off") && held >= 0 && (r.priors.is(object.noun, r.priors.light) || reply.verdict == succeeded):
		if r.carried[held].marks &^= lit; c.verb == "turn on" {
			r.carried[held].marks |= lit
		}
		r.listed = nil
	case c.verb == "turn off" && slices.ContainsFunc(r.alight, object.same):
		r.noteLight(object, false)
	case (c.verb == "wear" || c.verb == "remove") && held >= 0:
		if r.carried[held].marks &^= worn; c.verb == "wear" && wearingTalk.in(reply.text) {
			r.carried[held].marks |= worn
		}
		r.listed = nil
	case c.verb == "take" && c.object != "all" && (terse || takingTalk.begin(reply.text)) && !r.mayBeAlias(c.object):
		r.take(object)
	case (c.verb == "drop" || c.verb == "put") && held >= 0 && (terse || puttingTalk.begin(reply.text)):
		if holder := r.carried[held]; holder.is(opened) || r.priors.is(holder.noun, r.priors.holder) {
			r.recount() // what is in it has gone with it
		}
		r.lose(held, true)
	case r.mayShiftLoad() || receivingTalk.in(reply.text) || r.touchesLoad():
		if had := r.carriedNames(); r.takeStock() && slices.Equal(had, r.carriedNames()) && r.inVain() {
			return sdk.EffectNone
		}
	}
	return sdk.EffectChanged
}

// mayShiftLoad reports whether the latest command is one that changes what is carried, if it works.
func (r *Reader) mayShiftLoad() bool {
	c := r.latest.command
	return c.verb == "take" || partingVerbs[c.verb] && (r.holds(named(c.object)) >= 0 || r.find(c.object) < 0)
}

// touchesLoad reports whether the latest deed was done to a carried thing, or is told with one.
func (r *Reader) touchesLoad() bool {
	c, reply := r.latest.command, r.latest.reply
	return !c.talks() && c.verb != "attack" && (r.holds(named(c.object)) >= 0 || c.verb == "buy" ||
		slices.ContainsFunc(r.carried, func(t thing) bool { return slices.Contains(reply.words, t.noun) }))
}

// mayBeAlias reports whether the game may list a thing under another name than this.
func (r *Reader) mayBeAlias(name string) bool {
	i := r.find(name)
	return i < 0 || !r.things[i].is(listed)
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

// mayHaveMoved reports whether it takes a look to tell where a page without a room left the player.
func (r *Reader) mayHaveMoved(p *Page) bool {
	t := &r.latest
	if r.retitled(p) {
		return true
	}
	if r.headed || p.Title != "" || len(t.paragraphs) == 0 || !t.reply.verdict.parsed() || r.lore.get(sights, digestOf(p.Title, t.paragraphs[0])) == noRoom {
		return false
	}
	if r.sparing && t.reply.verdict == refused && len(t.paragraphs[0]) < shortestRoom && !slices.ContainsFunc(t.paragraphs, locates) {
		return false
	}
	return t.command.way != nil || t.command.verb == "look" && t.command.object == "" ||
		t.command.verb != "inventory" && slices.ContainsFunc(t.paragraphs, locates)
}

// retitled reports whether the status line names another room than it did.
func (r *Reader) retitled(p *Page) bool {
	return p.Title != r.status && !strings.EqualFold(p.Title, "darkness")
}

// arrival tells the effect of a command after which a room was described.
func (r *Reader) arrival(prefaced bool) sdk.Effect {
	t := &r.latest
	from, to := t.from.scene, r.view.scene
	// A long preface tells of the journey, whatever its wording.
	refusal := prefaced && t.reply.verdict >= refused && !t.reply.idle && len(t.reply.words) < 20
	switch {
	case t.command.steers && t.from.key == r.view.key && refusal:
		return t.effect
	case t.command.way != nil && t.from.key == r.view.key && (refusal || t.effect == sdk.EffectChanged):
		return t.effect
	case t.command.way != nil || t.command.steers || from.Title != to.Title && from.Title != "" && to.Title != "":
		return sdk.EffectMoved
	case from.Dark != to.Dark && (t.command.verb == "turn on" || t.command.verb == "turn off" || t.command.shows()):
		return sdk.EffectChanged
	case from.Dark != to.Dark && (from.Title == to.Title || !goes(t.command)):
		return sdk.EffectChanged
	case from.Title != to.Title || t.from.key != r.view.key && goes(t.command) || t.command.verb == "follow" && t.reply.verdict != refused:
		return sdk.EffectMoved
	case prefaced:
		return t.effect
	case t.command.shows() || to.Dark:
		return sdk.EffectShown
	case t.from.key == r.view.key && !goes(t.command):
		return sdk.EffectNone
	}
	return sdk.EffectChanged
}

// shiftTalk tells of a step that only gets the player off a bed or out of a chair.
var shiftTalk = phrasesOf(`you get out, you get off, you get up, you stand, you are on your own feet, you are now standing, you're now standing`)

var travelVerbs = setOf(`go enter climb jump cross board exit leave walk follow swim crawl`)

func goes(c *command) bool { return len(c.words) > 0 && travelVerbs[c.words[0]] }
