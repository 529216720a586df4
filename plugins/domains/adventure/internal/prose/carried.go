package prose

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

// mostCarried bounds what is held to be carried.
const mostCarried = 64

// holds gives the index of a thing among those carried, or -1.
func (r *Reader) holds(t thing) int { return slices.IndexFunc(r.carried, t.same) }

// carriedNames lists what is carried, in order. A thing that gives light, or was put on, says so.
func (r *Reader) carriedNames() []string {
	if r.listed == nil {
		r.listed = make([]string, len(r.carried))
		for i, t := range r.carried {
			r.listed[i] = t.name
			if r.priors.is(t.noun, r.priors.opener) {
				// There is seldom only one key.
				r.listed[i] = t.fullName()
			}
			if t.is(lit) {
				r.listed[i] += " (lit)"
			} else if t.is(worn) {
				r.listed[i] += " (worn)"
			}
		}
		slices.Sort(r.listed)
	}
	return r.listed
}

// rename calls each carried thing by its noun. If two were ever carried that share one, the first ever
// held keeps that name, so that what a player has learned of it still holds. Others go by two words.
func (r *Reader) rename() {
	for i := range r.carried {
		t := &r.carried[i]
		t.name = t.noun
		first, shared := digestOf("first", t.noun), digestOf("shared", t.noun)
		if r.lore.get(aliases, first) == "" {
			r.lore.set(aliases, first, t.modifier)
		}
		if r.carriesNamesake(*t) {
			r.lore.set(aliases, shared, "+")
		}
		if r.lore.get(aliases, shared) != "" && r.lore.get(aliases, first) != t.modifier {
			t.name = t.fullName()
		}
	}
	r.listed, r.counted = nil, false
}

// carriesNamesake reports whether another thing with the noun of this one is carried.
func (r *Reader) carriesNamesake(t thing) bool {
	return slices.ContainsFunc(r.carried, func(o thing) bool { return o.noun == t.noun && o.modifier != t.modifier })
}

func (r *Reader) take(t thing) {
	i := slices.IndexFunc(r.things, t.same)
	if i < 0 { // the list may describe it by another word
		i = r.find(t.noun)
	}
	if i >= 0 {
		if t.modifier == "" {
			t.modifier = r.things[i].modifier
		}
		if !r.things[i].is(dropped|spared|hinted) && r.latest.command.verb == "take" {
			r.mark(r.things[i].name, portable, fixed)
		}
		alias := r.find(r.latest.command.object)
		if alias >= 0 && alias != i && r.latest.command.verb == "take" && r.things[i].is(loose) && !r.things[alias].is(loose) {
			r.mark(r.latest.command.object, absent, present)
		}
		r.things = slices.Delete(r.things, i, i+1)
	}
	if t.noun != "" && r.holds(t) < 0 && len(r.carried) < mostCarried {
		if t.marks = t.marks&(lit|worn) | present; r.worthOf(t) == hasScored {
			t.marks |= prized
		}
		t.marks |= lit.when(slices.ContainsFunc(r.alight, t.same))
		r.noteLight(t, false)
		r.value(t, wasHeld)
		r.done[digestOf(t.noun)] &^= dropped | spared
		r.carried = append(r.carried, t)
		r.rename()
		r.askScore()
	}
}

func (r *Reader) lose(held int, inSight bool) {
	t := r.carried[held]
	r.carried = slices.Delete(r.carried, held, held+1)
	r.noteLight(t, t.is(lit))
	if t.marks = present | loose; inSight {
		r.done[digestOf(t.name)] |= dropped
		r.things = with(r.things, t)
	}
	r.rename()
	r.askScore()
}

// noteLight records whether a thing that isn't carried gives light.
func (r *Reader) noteLight(t thing, shines bool) {
	r.alight = slices.DeleteFunc(r.alight, t.same)
	if shines {
		r.alight = append(r.alight, t)
	}
}

// carry makes a list all that is carried. What was lit stays so.
func (r *Reader) carry(things []thing) {
	had := slices.Clone(r.carried)
	for i, t := range slices.Backward(had) {
		// The only thing of its noun may be listed under another of its words.
		alone := countNoun(had, t.noun) == 1 && countNoun(things, t.noun) == 1
		if !alone && !slices.ContainsFunc(things, t.same) {
			r.lose(i, false)
		}
	}
	for _, t := range things {
		if i := r.holds(t); i >= 0 && t.is(lit|worn) && !r.carried[i].is(lit|worn) {
			r.carried[i].marks, r.listed = r.carried[i].marks|t.marks&(lit|worn), nil
		}
		if countNoun(r.carried, t.noun) < countNoun(things, t.noun) {
			r.take(t)
		}
	}
}

func countNoun(things []thing, noun string) (n int) {
	for _, t := range things {
		if t.noun == noun {
			n++
		}
	}
	return n
}

// actOnMany follows a reply with a line for each thing: "brass lamp: Taken."
func (r *Reader) actOnMany(paragraphs []string) (effect sdk.Effect, ok bool) {
	c := r.latest.command
	if c.verb != "take" && c.verb != "drop" && c.verb != "put" {
		return 0, false
	}
	effect = sdk.EffectNone
	unsure := false
	for _, paragraph := range paragraphs {
		name, text, found := strings.Cut(paragraph, ": ")
		t, isItem := item(name)
		if !found || !isItem || len(name) > 70 || strings.ContainsAny(name, "!?[") || name[0] == '(' || strings.Contains(name, ". ") {
			continue
		}
		reply := r.replyIn([]string{text})
		if !reply.verdict.parsed() {
			continue
		}
		ok = true
		switch held := r.holds(t); {
		case reply.verdict == succeeded && c.verb == "take":
			r.take(t)
			r.notice(reply.things, revealed)
			effect = sdk.EffectChanged
		case reply.verdict == succeeded && held < 0:
			unsure = true
		case reply.verdict == succeeded:
			r.lose(held, true)
			effect = sdk.EffectChanged
		case c.verb == "take" && loadTalk.in(reply.text):
			t.marks = loose
			r.notice([]thing{t}, revealed)
		case c.verb == "take":
			r.notice([]thing{t}, revealed)
			if personTalk.in(reply.text) {
				r.mark(t.noun, alive, 0)
			}
			if r.mark(t.noun, present, absent); reply.verdict == unclear || reply.idle {
				unsure = unsure || r.lore.get(stock, reply.pattern(c)) != isStock
			} else if !tooMuch.in(reply.text) {
				r.mark(t.noun, fixed, 0)
			}
		}
	}
	if c.verb != "take" && c.object != "" && effect == sdk.EffectChanged && len(r.carried) > 0 {
		r.recount() // what was in those things has gone with them
	} else if ok {
		if had := r.carriedNames(); unsure && r.takeStock() && !slices.Equal(had, r.carriedNames()) {
			effect = sdk.EffectChanged
		}
	}
	if !ok && c.object == "all" && r.latest.reply.verdict == succeeded {
		// With one thing to take, a parser names it in brackets or not at all.
		if t, isItem := item(paragraphs[0]); isItem && c.verb == "take" && isAside(paragraphs[0]) {
			r.take(t)
		} else {
			r.takeStock()
		}
		return sdk.EffectChanged, true
	}
	return effect, ok
}

// impliedTake follows a parser that took something in order to carry out the command.
func (r *Reader) impliedTake(paragraphs []string) bool {
	if len(paragraphs) < 2 || !isAside(paragraphs[0]) || r.latest.command.verb == "take" {
		return false
	}
	if strings.EqualFold(paragraphs[0], "(Taken)") {
		r.take(named(r.latest.command.object))
		return true
	}
	if strings.Contains(paragraphs[0], "taking ") {
		had := r.carriedNames()
		return r.takeStock() && !slices.Equal(had, r.carriedNames())
	}
	return false
}

// takeStock finds out what the latest command did to what is carried. It reports true if the
// lore knew; otherwise it asks for an inventory.
func (r *Reader) takeStock() bool {
	t := &r.latest
	t.change = digestOf(t.command.line, t.reply.text).number(uint64(t.from.key))
	if r.recall() {
		return true
	}
	r.askInventory()
	if r.sparing {
		r.guessLoad()
	}
	return false
}

// guessLoad takes the latest command at its word, if its reply tells of success.
func (r *Reader) guessLoad() {
	c, reply := r.latest.command, r.latest.reply
	object := named(c.object)
	switch held := r.holds(object); {
	case reply.verdict != succeeded:
	case c.verb == "take" && !slices.Contains([]string{"all", "it", "them"}, c.object):
		r.take(object)
	case partingVerbs[c.verb] && held >= 0:
		r.lose(held, c.verb == "drop")
	}
}

// doubtLoad follows the parser's denial of a carried thing, unless an inventory has just vouched for it.
func (r *Reader) doubtLoad() {
	if !r.counted {
		r.recount()
	}
}

func (r *Reader) askInventory() {
	if r.sparing {
		r.uncounted = true
		return
	}
	c := chore{"inventory", inventoryChore}
	if r.lore.lacks(c.line) {
		c.line = "i"
	}
	r.ask(c)
}

// recount asks for an inventory whose findings are not kept, as the event that calls for it may be one of chance.
func (r *Reader) recount() {
	r.latest.change = 0
	r.askInventory()
}

// recall repeats the change that an inventory once showed. Each line of it begins with "+" for a
// thing gained, "*" for one gained alight, "^" for one gained and worn, or "-" for one lost.
func (r *Reader) recall() bool {
	change := r.lore.get(inventories, r.latest.change)
	for line := range strings.Lines(change) {
		t := named(line[1:])
		switch held := r.holds(t); {
		case line[0] == '+' || line[0] == '*' || line[0] == '^':
			t.marks = lit.when(line[0] == '*') | worn.when(line[0] == '^')
			r.take(t)
		case line[0] == '-' && held >= 0:
			r.lose(held, false)
		}
	}
	return change != ""
}

func (r *Reader) readInventory(p *Page, paragraphs []string) {
	t := &r.latest
	change := noChange
	r.uncounted = false
	had, leftLit := slices.Clone(r.carried), slices.Clone(r.alight)
	if s, ok := r.sight(p, paragraphs); ok {
		paragraphs = paragraphs[:s.at]
	}
	if v := r.replyIn(paragraphs).verdict; v.parsed() || v == notHeld {
		r.readList(paragraphs)
	} else if v == unknownWord || v == unknownVerb || v == misunderstood {
		r.lore.lack(r.doing.line)
		r.askInventory()
		return
	}
	// What the command and its reply don't speak of has changed for some other reason.
	told := wordsOf(t.command.line + " " + strings.Join(t.paragraphs, " "))
	due := func(o thing) bool {
		return t.from == nowhere || slices.Contains(told, o.noun) ||
			len(r.carried) == len(had)+1 && (t.reply.verdict == succeeded || t.command.verb == "take")
	}
	for _, old := range had {
		if r.holds(old) < 0 && due(old) {
			change += "-" + old.fullName() + "\n"
		}
	}
	for _, now := range r.carried {
		if sign := "+"; !slices.ContainsFunc(had, now.same) && due(now) {
			if now.is(lit) && !slices.ContainsFunc(leftLit, now.same) {
				sign = "*"
			} else if now.is(worn) {
				sign = "^"
			}
			change += sign + now.fullName() + "\n"
		}
	}
	if t.change != 0 {
		r.lore.set(inventories, t.change, change)
	}
	r.prize(len(had))
	switch {
	case t.from == nowhere || t.change == 0 || t.effect == sdk.EffectMoved || !t.reply.verdict.parsed():
	case change != noChange || len(r.carried) > len(had):
		t.effect = sdk.EffectChanged
	case t.command.object != "all" && !t.scored && r.inVain():
		t.effect = sdk.EffectNone
	}
}

var emptyTalk = phrasesOf(`nothing, empty-handed, empty handed, anything, empty, no possessions`)

// readList takes an inventory's reply as all that is carried, unless it is no such list.
func (r *Reader) readList(paragraphs []string) {
	if things := inventory(paragraphs); len(things) > 0 || emptyTalk.in(r.replyIn(paragraphs).text) {
		r.carry(things)
		r.counted, r.uncounted = true, false
	}
}
