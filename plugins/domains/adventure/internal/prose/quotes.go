package prose

import (
	"regexp"
	"slices"
	"strings"
)

// Beside a list for each scene, the shelf of quotes has these two.
var (
	// passwords are the quoted words of all scenes that the parser may take as commands.
	passwords = digestOf("passwords")
	// names are the proper names that have been read, to ask about.
	names = digestOf("names")
)

const mostQuotes = 12

var (
	quotation  = regexp.MustCompile(`(?:^|[ (])["'“]((?:[A-Z]+ ){0,3}[A-Za-z]{3,14})[.,!]?["'”]`)
	properName = regexp.MustCompile(`[a-z,] (?:[A-Z][a-z]+ )?([A-Z][a-z]{3,14})\b`)
	// aboutTheGame are words that a story tells its reader to type.
	aboutTheGame = setOf(`about help hint hints info credits menu score verbose version license instructions look inventory notify`)
)

// quotedIn lists the words that a text shows in quotation marks, alone or at the end of a few capitals.
func quotedIn(text string) (words []string) {
	if !strings.ContainsAny(text, `"'“`) {
		return nil
	}
	for _, match := range quotation.FindAllStringSubmatch(text, mostQuotes) {
		word := strings.ToLower(match[1][strings.LastIndexByte(match[1], ' ')+1:])
		if !aboutTheGame[word] && !functionWords[word] && !Meta(word) && fixedCompass.byWord[word] == nil {
			words = append(words, word)
		}
	}
	return words
}

// namesIn lists the capitalised words that don't begin a sentence.
func namesIn(text string) (words []string) {
	for _, match := range properName.FindAllStringSubmatch(text, mostQuotes) {
		if word := strings.ToLower(match[1]); !abstractions[word] && !terrain[word] && !adjectives[word] && !functionWords[word] {
			words = append(words, word)
		}
	}
	return words
}

// hear keeps the words that a scene quotes. Those that are no commands make room for others.
func (l *lore) hear(scene digest, words []string) {
	if len(words) == 0 {
		return
	}
	unusable := func(word string) bool { return !l.usable(word) }
	l.quote(scene, words...)
	l.set(quotes, passwords, strings.Join(slices.DeleteFunc(strings.Fields(l.get(quotes, passwords)), unusable), " "))
	l.quote(passwords, slices.DeleteFunc(slices.Clone(words), unusable)...)
}

// quote adds words to a list, as far as it has room.
func (l *lore) quote(list digest, words ...string) {
	for _, word := range words {
		if known := strings.Fields(l.get(quotes, list)); len(known) < mostQuotes && !slices.Contains(known, word) {
			l.set(quotes, list, strings.Join(append(known, word), " "))
			l.edition++
		}
	}
}
