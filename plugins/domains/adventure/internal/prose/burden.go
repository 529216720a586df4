package prose

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

// What a thing has been good for, in rising order. One that was never held may be good for anything.
const (
	wasHeld   = "1"
	wasUsed   = "2"
	neverHeld = "3"
	hasScored = "4"
)

var (
	loadTalk     = phrasesOf(`too many, your load, carrying too, holding too, hands are full, hands full, carry any more, carry anything`)
	seatingTalk  = phrasesOf(`you get into, you get onto, you get in, you get on, you sit, you climb into, you climb onto, you are now in`)
	hinderedTalk = phrasesOf(`carrying, holding, with that, with all, your load, drop, won't fit, doesn't fit`)
)

func (r *Reader) worthOf(t thing) string {
	switch worth := r.lore.get(worths, digestOf(t.noun)); {
	case worth == "":
		return neverHeld
	case r.priors.is(t.noun, r.priors.equipment):
		return max(worth, wasUsed)
	default:
		return worth
	}
}

func (r *Reader) value(t thing, worth string) {
	if d := digestOf(t.noun); t.noun != "" && r.lore.get(worths, d) < worth {
		r.lore.set(worths, d, worth)
	}
}

// weigh follows the latest command for what hinders the player. When a thing is too much to
// carry, the relief is to drop a lesser one, and then to take it.
func (r *Reader) weigh(effect sdk.Effect) {
	c, reply := r.latest.command, r.latest.reply
	relieved := c.line == r.relief
	if relieved || effect == sdk.EffectChanged {
		r.relief = ""
	}
	if c.way != nil && hinderedTalk.in(reply.text) {
		r.hindered = true
	}
	switch {
	case seatingTalk.begin(reply.text) || shiftTalk.begin(reply.text):
		r.seated = seatingTalk.begin(reply.text)
	case effect == sdk.EffectNone && !relieved && r.remedy() != "":
		r.relief, r.wanted = r.remedy(), c.line
	case c.verb == "take" && c.object != "all" && effect == sdk.EffectNone && loadTalk.in(reply.text):
		r.wanted = c.line
		least := r.worthOf(named(c.object))
		for _, t := range r.carried {
			if worth := r.worthOf(t); worth < least && !t.is(lit|absent) && !r.priors.is(t.noun, r.priors.light) {
				least, r.relief = worth, "drop "+t.name
			}
		}
	case c.verb == "drop" && effect == sdk.EffectChanged && relieved:
		r.relief, r.done[digestOf(c.object)] = r.wanted, spared
	case relieved && effect == sdk.EffectChanged && c.line != r.wanted:
		if r.seated = false; r.parse(r.wanted).way == nil {
			r.relief = r.wanted
		}
	case c.second != "" && effect == sdk.EffectChanged && !partingVerbs[c.verb]:
		if i := slices.IndexFunc(r.carried, named(c.second).same); i >= 0 {
			r.value(r.carried[i], wasUsed)
		}
	}
}

// remedy gives the command that the priors have for the latest refusal, or "".
func (r *Reader) remedy() string {
	c := r.latest.command
	for _, remedy := range r.priors.remedies {
		if remedy.when.in(r.latest.reply.text) && len(c.words) > 0 {
			line := strings.NewReplacer("VERB", c.words[0], "HELD", c.object).Replace(remedy.line)
			if strings.Contains(remedy.line, "HELD") && r.holds(named(c.object)) < 0 {
				continue
			}
			if r.lore.usable(r.parse(line).form) && line != c.line {
				return line
			}
		}
	}
	return ""
}

// isRemedy reports whether a command is the relief, or a remedy for some verb: "learn VERB". Such a
// one gets the same reply whatever it is for, which is no stock refusal.
func (r *Reader) isRemedy(c *command) bool {
	return c.line == r.relief || slices.ContainsFunc(r.priors.remedies, func(remedy remedy) bool {
		return strings.Replace(remedy.line, "VERB", "_", 1) == c.form && c.object != ""
	})
}

// prize marks what a turn that scored has gained, which is the carried things from an index on,
// or what it has put a thing into.
func (r *Reader) prize(from int) {
	if !r.latest.scored {
		return
	}
	for i := from; i < len(r.carried); i++ {
		r.carried[i].marks |= prized
		if i == from && len(r.carried) == from+1 {
			r.value(r.carried[i], hasScored)
		}
	}
	if c := r.latest.command; partingVerbs[c.verb] {
		r.mark(c.second, rewarding, 0)
		if c.verb == "drop" {
			r.lore.set(hoards, r.view.key, "+")
		}
		r.value(named(c.object), hasScored)
		r.done[digestOf(c.object)] = spared
	}
}
