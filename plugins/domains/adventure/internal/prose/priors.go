package prose

import (
	_ "embed"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cairn/cairn/internal/userfile"
)

//go:embed priors.yaml
var bundledPriors string

// Priors are what is usual in the genre: commands with their ranks, and the words that suggest them.
// priors.yaml has the bundled ones, and describes the format. They never change once read.
type Priors struct {
	kindNames []string
	kinds     map[string]kindSet // by noun
	verbs     []string
	// stems gives the verb that a word is a form of, for the verbs of the list and of the commands.
	stems    map[string]string
	rules    []rule
	weights  []weight
	remedies []remedy
	ranks    ranks

	// These kinds are also used in reading.
	backdrop, light, person, writing, lockable, holder, opener, equipment kindSet
	// askedHeld are the kinds of which some condition asks whether one is carried, and askedNear
	// whether the room's text speaks of one.
	askedHeld, askedNear kindSet
}

// ranks are those of the offers that no rule makes.
type ranks struct {
	mentionedWay, mainWay, verticalWay, diagonalWay, inOrOut, perilousWay, darkWay, wayBack float32
	answer, told, suggested, completed                                                      float32
}

// weight scales the ranks for things that fit a condition.
type weight struct {
	when   condition
	factor float32
}

// remedy is a command that answers a refusal.
type remedy struct {
	line string
	when phrases
}

// kindSet has a bit for each of the priors' kinds.
type kindSet uint64

const mostKinds = 64

// DefaultPriors returns the bundled priors.
var DefaultPriors = sync.OnceValue(func() *Priors {
	p, err := buildPriors(nil)
	if err != nil {
		panic(err)
	}
	return p
})

// ReadPriors returns the bundled priors as a user's file changes them. An error names the file and the line.
func ReadPriors(path string) (*Priors, error) {
	file, err := userfile.Read(path)
	if err != nil {
		return nil, err
	}
	return buildPriors(file)
}

// sections holds the entries of one file after another.
type sections struct {
	commands                        [scopes][]*userfile.Node
	kinds, weights, ranks, remedies []*userfile.Node
	verbs                           []string
}

func (s *sections) add(file *userfile.Node) error {
	var own sections
	var replace bool
	entries := func(list *[]*userfile.Node) func(*userfile.Node) error {
		return func(n *userfile.Node) (err error) {
			*list, err = n.Entries()
			return err
		}
	}
	err := file.Decode(userfile.Fields{
		"replace": &replace, "commands": entries(&own.commands[inRoom]), "commands_anywhere": entries(&own.commands[anywhere]),
		"commands_in_the_dark": entries(&own.commands[inDark]), "kinds": entries(&own.kinds), "weights": entries(&own.weights),
		"ranks": entries(&own.ranks), "remedies": entries(&own.remedies),
		"verbs": func(n *userfile.Node) (err error) {
			own.verbs, err = wordsIn(n)
			if i := slices.IndexFunc(own.verbs, func(verb string) bool { return Meta(verb) || !slices.Equal(wordsOf(verb), []string{verb}) }); i >= 0 {
				return n.Errorf("%q is no word, or acts on the game and not in it, so it is never typed; take it out", own.verbs[i])
			}
			return err
		},
	})
	if replace {
		*s = sections{}
	}
	for scope := range s.commands {
		s.commands[scope] = overlay(s.commands[scope], own.commands[scope])
	}
	s.weights, s.remedies = overlay(s.weights, own.weights), overlay(s.remedies, own.remedies)
	s.kinds, s.ranks, s.verbs = append(s.kinds, own.kinds...), append(s.ranks, own.ranks...), append(own.verbs, s.verbs...)
	return err
}

// overlay puts new entries before the old ones, and drops the old ones of the same name.
func overlay(old, entries []*userfile.Node) []*userfile.Node {
	return slices.Concat(entries, slices.DeleteFunc(old, func(o *userfile.Node) bool {
		return slices.ContainsFunc(entries, func(n *userfile.Node) bool { return userfile.Fold(n.Key) == userfile.Fold(o.Key) })
	}))
}

// buildPriors reads the bundled file, and then the user's unless that is nil.
func buildPriors(user *userfile.Node) (*Priors, error) {
	bundled, err := userfile.Parse("priors.yaml", bundledPriors)
	if err != nil {
		return nil, err
	}
	var s sections
	if err := s.add(bundled); err != nil {
		return nil, err
	}
	if user != nil {
		if err := s.add(user); err != nil {
			return nil, err
		}
	}
	p := &Priors{kinds: map[string]kindSet{}, stems: map[string]string{}, verbs: s.verbs}
	for _, read := range []func(*sections) error{p.readKinds, p.readRules, p.readWeights, p.readRanks, p.readRemedies} {
		if err := read(&s); err != nil {
			return nil, err
		}
	}
	for _, verb := range p.verbs {
		p.inflect(verb)
	}
	return p, nil
}

// wordsIn reads words that are given as a list, or as a text with spaces or commas between them.
func wordsIn(n *userfile.Node) ([]string, error) {
	var texts []string
	if err := n.Into(&texts); err != nil {
		return nil, err
	}
	var all []string
	for _, text := range texts {
		words := strings.Fields(strings.ToLower(strings.ReplaceAll(text, ",", " ")))
		if n.Kind == userfile.List && len(words) > 1 {
			return nil, n.Errorf("%q is more than one word; give only the verb, or the last word of a name", text)
		}
		all = append(all, words...)
	}
	return all, nil
}

func (p *Priors) readKinds(s *sections) error {
	for _, n := range s.kinds {
		name := strings.ToLower(n.Key)
		if states[name] != 0 || name == anything || strings.HasPrefix(name, negated) || strings.HasPrefix(name, holding) || strings.ContainsAny(name, " |+") {
			return n.Errorf("%q can't name a kind; use one word that isn't a state", n.Key)
		}
		if p.kind(name) == 0 {
			if len(p.kindNames) == mostKinds {
				return n.Errorf("there are more than %d kinds, with the bundled ones; join some", mostKinds)
			}
			p.kindNames = append(p.kindNames, name)
		}
		nouns, err := wordsIn(n)
		if err != nil {
			return err
		}
		for _, noun := range nouns {
			for _, form := range []string{noun, withS(noun)} {
				p.kinds[form] |= p.kind(name)
			}
		}
	}
	p.backdrop, p.light, p.person, p.writing = p.kind("backdrop"), p.kind("light"), p.kind("person"), p.kind("writing")
	p.lockable = p.kind("door") | p.kind("container")
	p.opener = p.kind("opener")
	p.holder = p.kind("container") | p.kind("vessel")
	p.equipment = p.light | p.opener | p.kind("weapon") | p.kind("cord") | p.kind("tool")
	return nil
}

// kind gives the set of one kind, which is empty if there is none of that name.
func (p *Priors) kind(name string) kindSet {
	if i := slices.Index(p.kindNames, name); i >= 0 {
		return 1 << i
	}
	return 0
}

// is reports whether a noun is of one of some kinds.
func (p *Priors) is(noun string, kinds kindSet) bool { return p.kinds[noun]&kinds != 0 }

func (p *Priors) readRules(s *sections) error {
	for in, entries := range s.commands {
		for _, n := range entries {
			r, err := p.parseRule(n, scope(in))
			if err != nil {
				return err
			}
			p.rules = append(p.rules, r)
			if verb, _, _ := strings.Cut(r.pattern, " "); verb[0] != '_' {
				p.inflect(verb)
			}
		}
	}
	return nil
}

func (p *Priors) readWeights(s *sections) error {
	for _, n := range s.weights {
		when, err := p.parseCondition(n, n.Key)
		if err != nil {
			return err
		}
		factor, err := parseRank(n, n.Text)
		if err != nil {
			return err
		}
		p.weights = append(p.weights, weight{when, factor})
	}
	return nil
}

func (p *Priors) readRanks(s *sections) error {
	r := &p.ranks
	byName := map[string]*float32{
		"mentioned_way": &r.mentionedWay, "main_way": &r.mainWay, "vertical_way": &r.verticalWay, "diagonal_way": &r.diagonalWay,
		"in_or_out": &r.inOrOut, "perilous_way": &r.perilousWay, "way_in_the_dark": &r.darkWay, "way_back_from_the_dark": &r.wayBack,
		"answer": &r.answer, "told": &r.told, "suggested": &r.suggested, "completed": &r.completed,
	}
	known := slices.Sorted(maps.Keys(byName))
	for _, n := range s.ranks {
		name, ok := userfile.Match(n.Key, known)
		if !ok {
			return n.Errorf("there is no rank called %q; %s", n.Key, userfile.Hint(n.Key, known))
		}
		rank, err := parseRank(n, n.Text)
		if err != nil {
			return err
		}
		*byName[name] = rank
	}
	return nil
}

func parseRank(n *userfile.Node, text string) (float32, error) {
	rank, err := strconv.ParseFloat(strings.TrimSpace(text), 32)
	if err != nil || !(rank >= 0 && rank <= 1) {
		return 0, n.Errorf("%q has the value %q; give a number from 0 to 1, such as 0.25", n.Key, text)
	}
	return float32(rank), nil
}

func (p *Priors) readRemedies(s *sections) error {
	for _, n := range s.remedies {
		var texts []string
		if err := n.Into(&texts); err != nil {
			return err
		}
		if err := checkLine(n); err != nil {
			return err
		}
		r := remedy{line: n.Key}
		for _, text := range texts {
			if len(wordsOf(text)) == 0 {
				return n.Errorf("%q has a refusal with no words; give some words of the game's reply", n.Key)
			}
			r.when = append(r.when, spaced(wordsOf(text)))
		}
		p.remedies = append(p.remedies, r)
	}
	return nil
}

// checkLine refuses a key that the domain would not type as it stands.
func checkLine(n *userfile.Node) error {
	switch {
	case len(wordsOf(n.Key)) == 0 || Clean(n.Key) != n.Key || strings.ContainsAny(n.Key, "_."):
		return n.Errorf("%q is no command; give one command in plain words, with a blank such as THING for each name", n.Key)
	case Meta(n.Key):
		return n.Errorf("%q acts on the game and not in it, so it is never typed; take it out", n.Key)
	}
	return nil
}

// inflect records a verb's regular forms. Some of them are no English, and are never met.
func (p *Priors) inflect(verb string) {
	for _, base := range []string{strings.TrimSuffix(verb, "e"), verb + verb[len(verb)-1:]} {
		for _, ending := range []string{"ed", "ing", "able"} {
			p.stems[base+ending] = verb
		}
	}
	p.stems[verb], p.stems[withS(verb)] = verb, verb
}
