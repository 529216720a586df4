package prose

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

// chore is a command that the reader needs typed.
type chore struct {
	line string
	kind choreKind
}

type choreKind int

const (
	plainChore choreKind = iota + 1
	answerChore
	lookChore
	inventoryChore
	glanceChore
	scoreChore
)

// ask has a chore done, unless it already waits.
func (r *Reader) ask(c chore) {
	if !slices.Contains(r.chores, c) {
		r.chores = append(r.chores, c)
	}
}

// Spare says whether the game's time is to be spared from now on. Then no chore is typed that may take
// any, and a cue that one would have settled is left open.
func (r *Reader) Spare(sparing bool) { r.sparing = sparing }

// spares reports whether a chore is left out, since one turn may be all that a timed puzzle allows. A player
// that only a look can show which way it faces needs that.
func (r *Reader) spares(c chore) bool {
	return r.sparing && r.latest.from != nowhere && (c.kind == glanceChore || c.kind == lookChore && !r.dialect.Relative)
}

// loseSight follows a move whose page shows too little of the room, if no look is to be typed.
func (r *Reader) loseSight(p *Page) {
	t := &r.latest
	if t.command.verb == "look" {
		return
	}
	r.enter(r.viewOf(sighting{title: p.Title}))
	t.effect, r.unlooked = sdk.EffectMoved, true
}

// shortestRoom parts a room's description from its brief name, in bytes.
const shortestRoom = 60

// surmise takes the room from a reply of a game that shows no titles, where a look would make sure of it
// but could cost a life. A room's brief name tells nothing, as only a look ties it to the description.
func (r *Reader) surmise(c *command, p *Page, paragraphs []string) (sighting, bool) {
	if r.headed || p.Title != "" || r.dialect.Relative || p.Outcome != sdk.GoesOn || len(paragraphs) == 0 || c.verb == "inventory" ||
		r.lore.get(sights, digestOf(p.Title, paragraphs[0])) == noRoom {
		return sighting{}, false
	}
	at := slices.IndexFunc(paragraphs, locates)
	if at < 0 && c.way != nil && r.replyIn(paragraphs).verdict < refused {
		at = 0
	}
	if at < 0 || len(paragraphs[at]) < shortestRoom {
		return sighting{}, false
	}
	return sighting{at: at, body: paragraphs[at:]}, true
}

// Chore gives the command that the reader needs typed next, or "". Its page goes to ReadChore.
func (r *Reader) Chore() string {
	if (r.question.insists || r.prompts()) && (len(r.chores) == 0 || r.chores[0].kind != answerChore) && r.latest.from != nowhere {
		r.chores = nil // the game would take one for the answer
	}
	for len(r.chores) > 0 {
		r.doing, r.chores = r.chores[0], r.chores[1:]
		if r.spares(r.doing) {
			r.unlooked = r.unlooked || r.doing.kind == lookChore
			continue
		}
		seen := r.doing.kind == lookChore && r.latest.from == nowhere && r.view != nowhere ||
			r.doing.kind == scoreChore && r.latest.from == nowhere && r.score != nil
		if !seen && (r.doing.kind == answerChore || r.lore.usable(r.doing.line)) {
			return r.doing.line
		}
	}
	return ""
}

// prompts reports whether the last reply ends as a request for a line does: "You reply:".
func (r *Reader) prompts() bool {
	told := r.latest.paragraphs
	return len(told) > 0 && strings.HasSuffix(strings.TrimSpace(told[len(told)-1]), ":")
}

// ReadChore reads the page that the latest chore brought.
func (r *Reader) ReadChore(p *Page) *sdk.Observation {
	paragraphs := r.dialect.paragraphs(p)
	r.asked = false
	switch r.doing.kind {
	case lookChore:
		r.readLook(p, paragraphs)
	case glanceChore:
		r.readGlance(p, paragraphs)
	case scoreChore:
		r.readScore(p)
	case inventoryChore:
		if p.Outcome != sdk.GoesOn {
			if r.latest.from == nowhere {
				r.lore.set(inventories, r.latest.change, noChange) // The next life's first turn is the player's.
			}
			break // "You have died" lists nothing.
		}
		r.readInventory(p, paragraphs)
		// An inventory takes a turn, in which something may carry the player off.
		if r.retitled(p) {
			r.ask(chore{"look", lookChore})
		}
	default:
		r.opening = r.view == nowhere
		if s, ok := r.sight(p, paragraphs); ok {
			if r.see(s); r.latest.from != nowhere && r.view.scene.Title != r.latest.from.scene.Title {
				r.latest.effect = sdk.EffectMoved
			}
		}
		r.opening = false
	}
	return r.observe(p, paragraphs)
}

// readLook takes the room from a look, and remembers what the page before it stood for.
func (r *Reader) readLook(p *Page, paragraphs []string) {
	t := &r.latest
	s, ok := r.sight(p, paragraphs)
	if !ok {
		if len(paragraphs) == 0 || r.headed && p.Title == r.latest.status || !r.replyIn(paragraphs).verdict.parsed() && len(paragraphs[0]) < 50 {
			return
		}
		// What happens during a look may be told before the room.
		s = sighting{title: p.Title, body: paragraphs[max(slices.IndexFunc(paragraphs, locates), 0):]}
		r.lore.set(sights, digestOf(p.Title, s.body[0]), s.body[0])
	}
	r.see(s)
	if t.from == nowhere {
		return
	}
	moved := r.view.key != t.from.key
	if len(t.paragraphs) > 0 && len(s.body) > 0 && !r.dialect.Relative {
		i := slices.Index(t.paragraphs, s.body[0])
		if i < 0 {
			i = slices.IndexFunc(t.paragraphs, locates)
		}
		if i >= 0 || moved {
			r.lore.set(sights, digestOf(p.Title, t.paragraphs[max(i, 0)]), s.body[0])
			moved = moved || i == 0 && t.command.way != nil
		} else {
			r.lore.set(sights, digestOf(p.Title, t.paragraphs[0]), noRoom)
		}
	}
	if moved {
		t.effect = r.arrival(false)
	}
}
