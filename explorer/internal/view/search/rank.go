package search

import (
	"slices"

	"github.com/cairn/cairn/internal/mention"
	"github.com/cairn/cairn/plugins/sdk"
)

// How closely a hit has the words that were looked for. A refusal comes after the others that are as close.
const (
	asPhrase = 2 * iota
	asWords
	asParts
)

// rank puts the closest hits first.
func (s *search) rank() {
	if len(s.match.words) == 0 {
		return
	}
	phrase, closeness := mention.Of(s.query.Words), map[*group]int{}
	for _, g := range s.found {
		said := mention.Of(sdk.Line(s.index.Action(g.latest.Action)) + "\n" + g.excerpt)
		switch {
		case said.Has(phrase):
			closeness[g] = asPhrase
		case !slices.ContainsFunc(s.match.words, func(word string) bool { return !said.Has(mention.Of(word)) }):
			closeness[g] = asWords
		default:
			closeness[g] = asParts
		}
		if g.latest.Effect() == sdk.EffectNone {
			closeness[g]++
		}
	}
	slices.SortStableFunc(s.found, func(a, b *group) int { return closeness[a] - closeness[b] })
}
