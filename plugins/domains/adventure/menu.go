package adventure

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/cairn/cairn/plugins/domains/adventure/internal/prose"
	"github.com/cairn/cairn/plugins/domains/adventure/internal/zmachine"
)

// menuHelp follows each page of a menu that is left open.
const menuHelp = "\n\n[This menu takes one key an action, such as n or return. A longer line closes it, and is typed.]"

// legend is how a menu names the key that leaves it: "Q = resume game", "Press Q to return".
var legend = regexp.MustCompile(`(?i)\bq\b["'\])]? *([=:-]|to\b|for\b)`)

func isMenu(screen zmachine.Screen) bool {
	return screen.Waiting == zmachine.WaitKey && legend.MatchString(screen.Text)
}

// openMenu is a menu that waits for the player's key.
type openMenu struct {
	// opener is the command that brought it up.
	opener string
	screen zmachine.Screen
}

// keyOf gives the key that a line stands for in a menu. Return is "".
func keyOf(line string) (key string, ok bool) {
	if strings.EqualFold(line, "return") || strings.EqualFold(line, "enter") {
		return "", true
	}
	return line, utf8.RuneCountInString(line) <= 1
}

// takesAsKey reports whether a line is a key of an open menu, and if so gives the command that opened that.
func (s *storyGame) takesAsKey(line string) (opener string, ok bool) {
	if _, isKey := keyOf(line); !isKey || s.menu == nil {
		return "", false
	}
	return s.menu.opener, true
}

// browse is send for a player that can read a menu, which is then left open.
func (s *storyGame) browse(line string) *prose.Page {
	typed := line
	if opener, ok := s.takesAsKey(line); ok {
		typed, _ = keyOf(line)
		line = opener
	} else {
		s.closeMenu()
	}
	screen, err := s.machine.Send(typed)
	return s.page(line, screen, err, true)
}

func (s *storyGame) closeMenu() {
	if s.menu != nil {
		s.page("", s.menu.screen, nil, false)
	}
}
