package prose

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

// shelf is one family of keys in the memory.
type shelf int

const (
	words       shelf = iota // a word that the parser lacks
	forms                    // how often a form of command was misunderstood, or that it works
	nouns                    // for a scene, the lasting marks of its things
	stock                    // for a reply's pattern, the commands that got it, or that it is stock
	sights                   // for a paragraph, the description that a look then gave
	inventories              // for a command and its reply, what an inventory then showed
	glances                  // for a command and its reply, what a look then showed to have changed
	outcomes                 // for a long shot in a scene, what came of it
	droughts                 // for a form of command, its run of stock replies, in all and on each thing of a scene
	worths                   // for a noun, what the thing has been good for
	quotes                   // lists of the words that have been read, for the world and for each scene
	aliases                  // for a scene and a reply in it, the name or the command that first brought it
	hints                    // for a scene or a carried thing, the commands that the text put forward
	verbUses                 // for a verb, whether it takes an object
	ambience                 // for a paragraph, that it comes again and again
	hoards                   // for a scene, that dropping a thing there has scored
	quips                    // for a command and its reply in a scene, that it does nothing
	scores                   // for an event, whether it moved a score that has to be asked for
	shelves
)

var prefixes = [shelves]string{
	"word/", "form/", "nouns/", "reply/", "sight/", "carried/", "glance/", "t/", "drought/", "worth/", "quote/", "alias/",
	"hint/", "verb/", "ambient/", "hoard/", "quip/", "score/",
}

// shelfSize bounds each shelf. A full one loses about a quarter of its keys.
const shelfSize = 60_000

// lore is what has been learned of a world.
type lore struct {
	memory *sdk.Memory
	values [shelves]map[digest]string
	// edition rises when the words or forms that can be offered change.
	edition uint64
	// yields and lists are those of the edition cachedAt.
	lists    cache[digest, []string]
	yields   cache[string, float32]
	cachedAt uint64
	// revisions rise, for a scene, when what can be offered there changes.
	revisions map[digest]uint64
	// parsed has the things of the shelf of nouns.
	parsed cache[digest, []thing]
}

func newLore(memory *sdk.Memory) *lore {
	l := &lore{memory: memory, yields: cache[string, float32]{}, lists: cache[digest, []string]{}, revisions: map[digest]uint64{}, parsed: cache[digest, []thing]{}}
	for s, prefix := range prefixes {
		l.values[s] = map[digest]string{}
		for key, value := range memory.ReadOnce(prefix) {
			if d, err := strconv.ParseUint(key, 36, 64); err == nil {
				l.values[s][digest(d)] = string(value)
			}
		}
	}
	return l
}

func (s shelf) key(d digest) string { return prefixes[s] + strconv.FormatUint(uint64(d), 36) }

func (l *lore) get(s shelf, d digest) string { return l.values[s][d] }

func (l *lore) set(s shelf, d digest, value string) {
	if l.values[s][d] == value {
		return
	}
	if len(l.values[s]) >= shelfSize {
		l.thin(s, d)
	}
	l.values[s][d] = value
	l.memory.Set(s.key(d), []byte(value))
}

// thin drops the keys that a digest, as good as a random number, picks.
func (l *lore) thin(s shelf, by digest) {
	for d := range l.values[s] {
		if (d^by)*0x9e3779b97f4a7c15>>62 == 0 {
			delete(l.values[s], d)
			l.memory.Set(s.key(d), nil)
		}
	}
	clear(l.parsed)
	l.edition++
}

func (l *lore) lacks(text string) bool {
	for word := range strings.FieldsSeq(text) {
		if l.get(words, digestOf(word)) != "" {
			return true
		}
	}
	return false
}

func (l *lore) lack(word string) {
	if !l.lacks(word) {
		l.set(words, digestOf(word), word)
		l.edition++
	}
}

const (
	formWorks = "works"
	// formFails has a stroke for each misunderstanding that it takes to give a form up.
	formFails = "|||"
)

func (l *lore) usable(form string) bool {
	return l.get(forms, digestOf(form)) != formFails && !l.lacks(form)
}

// giveUp records that the parser lacks the verb of a form of command. The word may still be a noun.
func (l *lore) giveUp(form string) {
	if d := digestOf(form); l.get(forms, d) != formWorks {
		l.set(forms, d, formFails)
		l.edition++
	}
}

// nounForm stands for a noun in tallies. One that the parser keeps denying is seldom worth a probe.
func nounForm(name string) string { return "_ " + name }

// tally records whether the parser made out a form of command. One success outweighs all failures.
func (l *lore) tally(form string, understood bool) {
	d := digestOf(form)
	old, now := l.get(forms, d), formWorks
	if old == formWorks || old == formFails && !understood {
		return
	}
	if !understood {
		now = old + "|"
	}
	if l.set(forms, d, now); old == formFails || now == formFails {
		l.edition++
	}
}

// refresh drops what was worked out from an earlier edition.
func (l *lore) refresh() {
	if l.cachedAt != l.edition {
		clear(l.yields)
		clear(l.lists)
		l.cachedAt = l.edition
	}
}

// yield is what a form of command is worth after its run of stock replies: from 1 down to 0, if
// it is unusable.
func (l *lore) yield(form string) float32 {
	l.refresh()
	return l.yields.get(form, func() float32 {
		switch run := l.drought(form); {
		case !l.usable(form):
			return 0
		case run < 16:
			return 1
		case run < 64:
			return 0.6
		default:
			return 0.35
		}
	})
}

// drought is a form of command's run of stock replies.
func (l *lore) drought(form string) int {
	run, _ := strconv.Atoi(l.get(droughts, digestOf(form)))
	return run
}

// reap records whether a form of command got a reply of its own.
func (l *lore) reap(form string, own bool) {
	run := min(l.drought(form)+1, 100)
	if own {
		run /= 2
	}
	if run == stockRun {
		l.edition++
	}
	l.set(droughts, digestOf(form), strconv.Itoa(run))
	delete(l.yields, form)
}

const isStock = "*"

// heard records a command's reply in a scene, and reports whether it is stock: said alike of two
// different things or, to a command without one, in two scenes. A long reply takes three, since a
// thing can have two names.
func (l *lore) heard(r *reply, c *command, scene digest) bool {
	pattern, about := r.pattern(c), named(c.object).noun+","+c.second
	if c.object == "" {
		about = strconv.FormatUint(uint64(scene), 36)
	}
	before := l.get(stock, pattern)
	known := strings.Split(before, "\n")
	switch {
	case before != isStock && slices.Contains(known, about):
		return false
	case before == isStock || len(known) > 2 || len(known) == 2 && (len(r.words) <= 10 || r.verdict == refused):
		l.set(stock, pattern, isStock)
		return true
	}
	l.set(stock, pattern, before+"\n"+about)
	return false
}

// mostNouns bounds what is kept for one scene.
const mostNouns = 100

// things lists what is known of the things in a scene. The list is shared.
func (l *lore) things(scene digest) []thing {
	return l.parsed.get(scene, func() []thing { return l.parseThings(scene) })
}

func (l *lore) parseThings(scene digest) []thing {
	var things []thing
	for line := range strings.Lines(l.get(nouns, scene)) {
		number, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if m, err := strconv.ParseUint(number, 16, 64); err == nil && name != "" {
			t := named(name)
			t.marks = marks(m)
			things = append(things, t)
		}
	}
	return things
}

// note keeps the lasting marks of a thing in a scene.
func (l *lore) note(scene digest, t thing) {
	things, marks := slices.Clone(l.things(scene)), t.marks&lasting
	t = named(t.name)
	t.marks = marks
	switch i := slices.IndexFunc(things, func(other thing) bool { return other.name == t.name }); {
	case i >= 0:
		things[i] = t
	case len(things) < mostNouns:
		things = append(things, t)
	case t.is(present):
		if i = slices.IndexFunc(things, func(other thing) bool { return !other.is(present) }); i >= 0 {
			things[i] = t
		}
	}
	var text []byte
	for _, t := range things {
		text = append(strconv.AppendUint(text, uint64(t.marks), 16), ' ')
		text = append(append(text, t.name...), '\n')
	}
	l.set(nouns, scene, string(text))
	l.parsed[scene] = things
}
