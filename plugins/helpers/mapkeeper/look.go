package mapkeeper

import (
	"strings"
	"unicode"

	"github.com/cairn/cairn/plugins/sdk"
)

// look is a scene as a key. Darkness hides the description.
type look struct {
	title, description string
	dark               bool
}

func lookOf(s *sdk.Scene) look {
	if s.GetDark() {
		return look{title: s.Title, dark: true}
	}
	return look{title: s.GetTitle(), description: s.GetDescription()}
}

// whole reports whether nothing of the look is hidden.
func (l look) whole() bool { return l.description != "" }

func blank(s *sdk.Scene) bool { return lookOf(s) == look{} }

// face is the look that a place is known by: the first whole one, or else the first lit one.
func face(p *sdk.Place) look {
	var best look
	for i, s := range p.GetScenes() {
		l := lookOf(s)
		if l.whole() {
			return l
		}
		if i == 0 || best.dark && !l.dark {
			best = l
		}
	}
	return best
}

// fitness says how a scene compares with what is known of a place. Greater is closer.
type fitness int

const (
	differs fitness = iota
	// reworded is the same title, with another description.
	reworded
	// possible means that one side hides what would tell.
	possible
	same
)

func (a *atlas) fit(p *sdk.Place, s *sdk.Scene) fitness {
	l, f, titled := lookOf(s), face(p), false
	for _, known := range p.Scenes {
		if lookOf(known) == l {
			return same
		}
		// Darkness may have been put down to a lit place before its title was known to be another's.
		titled = titled || known.Title == l.title && (!known.Dark || l.dark || f.dark)
	}
	switch {
	case !titled && a.title(l) != "" && a.title(f) != "":
		return differs
	case !l.whole() || !f.whole() || l.description == f.description:
		return possible
	case titled:
		return reworded
	default:
		return differs
	}
}

// title is the look's title, if it says where the player is. Some domains show a room's own title
// in the dark, and others one title for all darkness; only variety tells which.
func (a *atlas) title(l look) string {
	if l.dark && len(a.darkTitles) < 2 && !a.litTitles[l.title] {
		return ""
	}
	return l.title
}

// resembles reports whether the scene's description shares most of its words with one of the place's.
func resembles(p *sdk.Place, s *sdk.Scene) bool {
	words := wordSet(s.Description)
	for _, known := range p.Scenes {
		others, shared := wordSet(known.Description), 0
		for w := range others {
			if words[w] {
				shared++
			}
		}
		if !known.Dark && shared > 0 && 3*shared >= len(words)+len(others) {
			return true
		}
	}
	return false
}

// extends reports whether the scene's description is one of the place's with more added or cut off.
func extends(p *sdk.Place, s *sdk.Scene) bool {
	for _, known := range p.Scenes {
		if d := lookOf(known).description; d != "" && (strings.HasPrefix(s.Description, d) || strings.HasPrefix(d, s.Description)) {
			return true
		}
	}
	return false
}

func wordSet(text string) map[string]bool {
	words := map[string]bool{}
	for w := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		words[w] = true
	}
	return words
}
