package prose

import (
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/internal/userfile"
)

// scope says where a rule's commands are offered.
type scope int

const (
	inRoom   scope = iota
	anywhere       // with light, and a try in one room counts for all
	inDark
	scopes
)

// blank is a sort of name that a command takes.
type blank int

const (
	noBlank blank = iota
	seenBlank
	thingBlank
	personBlank
	heldBlank
	topicBlank
	wordBlank
	numberBlank
	verbBlank
	blanks
)

var blankNames = []string{"SEEN", "THING", "PERSON", "HELD", "TOPIC", "WORD", "NUMBER", "VERB"}

// states are the marks that a condition can name.
var states = map[string]marks{
	"confirmed": present, "loose": loose, "portable": portable, "fixed": fixed, "dropped": dropped, "spared": spared,
	"open": opened, "locked": locked, "unlocked": unlocked, "lit": lit, "spent": spent, "worn": worn, "hostile": hostile,
	"barring": barring, "needs-tool": needsTool, "prized": prized, "rewarding": rewarding, "plain": plain, "inert": inert,
	"lifeless": lifeless, "hinted": hinted, "faint": faint, "stray": stray, "doubtful": doubtful, "here": shownHere,
	"untried": untriedVerb, "alone": loneVerb, "transitive": transitiveVerb, "rare": rareVerb, "told": toldVerb,
	"hindered": whileHindered, "eventful": whileEventful, "seated": whileSeated, "paying": whilePaying,
	"sparing": whileSparing, "unexamining": whileUnexamining, "questioned": whileQuestioned,
	"hungry": whileHungry, "thirsty": whileThirsty,
}

// The words of a condition that are neither kinds nor states.
const (
	anything = "any"
	negated  = "not-"
	holding  = "holding-"
	nearby   = "near-"
)

// traits are all that a condition can ask of a name.
type traits struct {
	marks marks
	kinds kindSet
	// held are the kinds of what the player carries, and near those that the room's text speaks of.
	held, near kindSet
}

// condition holds if all of its terms do.
type condition []term

// term holds for a name with one of its traits or, with not, with none.
type term struct {
	traits
	not bool
}

func (c condition) holds(t traits) bool {
	for _, term := range c {
		if (term.marks&t.marks != 0 || term.kinds&t.kinds != 0 || term.held&t.held != 0 || term.near&t.near != 0) == term.not {
			return false
		}
	}
	return true
}

// rule is a form of command with its ranks.
type rule struct {
	// pattern has "_" for each blank, and form is as the parser's tallies know it.
	pattern, form string
	blanks        [2]blank
	scope         scope
	cases         []ruleCase
	highest       float32 // of its ranks
}

// target is the side of the THING on which a rule tries what is HELD, or -1 if it is no such rule.
func (r *rule) target() int {
	switch r.blanks {
	case [2]blank{thingBlank, heldBlank}:
		return 0
	case [2]blank{heldBlank, thingBlank}:
		return 1
	}
	return -1
}

type ruleCase struct {
	when   [2]condition
	rank   float32
	urgent bool
}

// caseSet has a bit for each of a rule's cases.
type caseSet uint16

const mostCases = 16

// fit is how a name with certain traits suits the rules.
type fit struct {
	// cases has, for each rule and blank, the cases whose condition holds.
	cases  [][2]caseSet
	weight float32
}

func (p *Priors) fit(t traits) *fit {
	f := &fit{cases: make([][2]caseSet, len(p.rules)), weight: 1}
	for i, r := range p.rules {
		for j, c := range r.cases {
			for side, when := range c.when {
				if when.holds(t) {
					f.cases[i][side] |= 1 << j
				}
			}
		}
	}
	if i := slices.IndexFunc(p.weights, func(w weight) bool { return w.when.holds(t) }); i >= 0 {
		f.weight = p.weights[i].factor
	}
	return f
}

func (p *Priors) parseRule(n *userfile.Node, in scope) (rule, error) {
	r := rule{scope: in}
	if err := checkLine(n); err != nil {
		return r, err
	}
	words, count := strings.Fields(n.Key), 0
	for i, word := range words {
		name := strings.TrimSuffix(word, ",")
		b := blank(slices.Index(blankNames, name) + 1)
		switch {
		case b == noBlank && len(name) > 1 && name == strings.ToUpper(name) && name != strings.ToLower(name):
			return r, n.Errorf("there is no blank called %s; %s", name, userfile.Hint(name, blankNames))
		case b == noBlank && slices.Contains(blankNames, strings.ToUpper(name)):
			return r, n.Errorf("%q would be typed as it stands; write a blank in capitals, as %s", name, strings.ToUpper(name))
		case b == noBlank:
			words[i] = strings.ToLower(word)
		case count == len(r.blanks):
			return r, n.Errorf("%q has more than two blanks; take one out", n.Key)
		default:
			words[i], r.blanks[count] = "_"+word[len(name):], b
			count++
		}
	}
	r.pattern = strings.Join(words, " ")
	r.form = parseCommand(strings.ReplaceAll(r.pattern, "_", "it"), fixedCompass).form
	cases := n.Items
	if n.Kind != userfile.Map {
		cases = []*userfile.Node{n}
	}
	if len(cases) > mostCases {
		return r, n.Errorf("%q has more than %d cases; join some with \"|\"", n.Key, mostCases)
	}
	for _, entry := range cases {
		conditions := []string{}
		if entry != n {
			conditions = strings.Split(entry.Key, "+")
		}
		if len(conditions) > max(count, 1) {
			return r, entry.Errorf("%q has more conditions than %q has blanks; put a space, and no \"+\", between what must hold of one", entry.Key, n.Key)
		}
		c, err := p.parseCase(entry, conditions)
		if err != nil {
			return r, err
		}
		r.cases, r.highest = append(r.cases, c), max(r.highest, c.rank)
	}
	return r, nil
}

func (p *Priors) parseCase(n *userfile.Node, conditions []string) (c ruleCase, err error) {
	for side, text := range conditions {
		if c.when[side], err = p.parseCondition(n, text); err != nil {
			return c, err
		}
	}
	number, urgent := strings.CutSuffix(strings.ToLower(n.Text), " urgent")
	c.urgent = urgent
	c.rank, err = parseRank(n, number)
	return c, err
}

func (p *Priors) parseCondition(n *userfile.Node, text string) (condition, error) {
	var c condition
	choices := strings.Split(strings.ToLower(text), "|")
	for i, choice := range choices {
		choices[i] = strings.TrimSpace(choice)
	}
	for word := range strings.FieldsSeq(strings.Join(choices, "|")) {
		if word == anything {
			continue
		}
		names, not := strings.CutPrefix(word, negated)
		t := term{not: not}
		for name := range strings.SplitSeq(names, "|") {
			if kind, ok := strings.CutPrefix(name, holding); ok && p.kind(kind) != 0 {
				t.held |= p.kind(kind)
				p.askedHeld |= t.held
				continue
			}
			if kind, ok := strings.CutPrefix(name, nearby); ok && p.kind(kind) != 0 {
				t.near |= p.kind(kind)
				p.askedNear |= t.near
				continue
			}
			if states[name] == 0 && p.kind(name) == 0 {
				known := slices.Concat(p.kindNames, slices.Sorted(maps.Keys(states)))
				return nil, n.Errorf("%q is neither a kind nor a state; %s", name, userfile.Hint(name, known))
			}
			t.marks |= states[name]
			t.kinds |= p.kind(name)
		}
		c = append(c, t)
	}
	return c, nil
}
