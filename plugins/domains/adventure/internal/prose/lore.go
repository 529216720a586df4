package prose

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

// shelf is one family of keys in the memory.
type shelf string

const (
	words       shelf = "word/"    // a word that the parser lacks
	forms       shelf = "form/"    // how often a form of command was misunderstood, or that it works
	nouns       shelf = "nouns/"   // for a scene, the lasting marks of its things
	stock       shelf = "reply/"   // for a reply's pattern, the commands that got it, or that it is stock
	sights      shelf = "sight/"   // for a paragraph, the description that a look then gave
	inventories shelf = "carried/" // for a command and its reply, what an inventory then showed
)

// shelfSize bounds each shelf. A full one loses a quarter of its keys.
const shelfSize = 30_000

// lore is what has been learned of a world.
type lore struct {
	memory *sdk.Memory
	counts map[shelf]int
	// edition rises when the words or forms that can be offered change.
	edition uint64
}

func newLore(memory *sdk.Memory) *lore {
	l := &lore{memory: memory, counts: map[shelf]int{}}
	for _, s := range []shelf{words, forms, nouns, stock, sights, inventories} {
		for range memory.Under(string(s)) {
			l.counts[s]++
		}
	}
	return l
}

func (s shelf) key(d digest) string { return string(s) + strconv.FormatUint(uint64(d), 36) }

func (l *lore) get(s shelf, d digest) string { return string(l.memory.Get(s.key(d))) }

func (l *lore) set(s shelf, d digest, value string) {
	key := s.key(d)
	old := l.memory.Get(key)
	if string(old) == value {
		return
	}
	if old == nil {
		if l.counts[s] >= shelfSize {
			l.thin(s)
		}
		l.counts[s]++
	}
	l.memory.Set(key, []byte(value))
}

func (l *lore) thin(s shelf) {
	n := 0
	for key := range l.memory.Under(string(s)) {
		if n++; n%4 == 0 {
			l.memory.Set(string(s)+key, nil)
			l.counts[s]--
		}
	}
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

const isStock = "*"

// heard records a reply, and reports whether it is stock: said alike to one verb with two
// different things, or to three different commands.
func (l *lore) heard(pattern digest, c *command) bool {
	before := l.get(stock, pattern)
	entry := c.verb + "," + c.object + "\n"
	switch {
	case strings.Contains(before, "\n"+entry):
		return false
	case before == isStock || strings.Contains(before, "\n"+c.verb+",") || strings.Count(before, ",") == 2:
		l.set(stock, pattern, isStock)
		return true
	}
	l.set(stock, pattern, cmp.Or(before, "\n")+entry)
	return false
}

// mostNouns bounds what is kept for one scene.
const mostNouns = 48

// things lists what is known of the things in a scene.
func (l *lore) things(scene digest) []thing {
	var things []thing
	for line := range strings.Lines(l.get(nouns, scene)) {
		number, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if m, err := strconv.ParseUint(number, 16, 16); err == nil && name != "" {
			t := named(name)
			t.marks = marks(m)
			things = append(things, t)
		}
	}
	return things
}

// note keeps the lasting marks of a thing in a scene.
func (l *lore) note(scene digest, t thing) {
	things := l.things(scene)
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
	var text strings.Builder
	for _, t := range things {
		fmt.Fprintf(&text, "%x %s\n", t.marks&lasting, t.name)
	}
	l.set(nouns, scene, text.String())
}
