package adventure

import (
	"regexp"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

var (
	banner = regexp.MustCompile(`(?m)^[ \t]*\*{2,}[ \t]*([^*\s][^*\n]*?(?:\n[^*\n]+?)?)[ \t]*\*{2,}[ \t]*$`)

	// These banners end a run even where the story would go on. Others may be a chapter's heading.
	deathBanner = regexp.MustCompile(`(?i)^(you|i|we)( have|'ve| are|'re| am|'m| were| was)?( been)? (died|dead|lost|lose|failed)\b|\b(been|are|were|was) killed\b|^game over\b`)
	winBanner   = regexp.MustCompile(`(?i)\b(you|i|we)( have|'ve)? (won|win)([^\w'’]|$)`)

	endBanner = regexp.MustCompile(`(?i)^the end\W*$`)

	// These tell the sense of a banner in the author's own words.
	winWords  = regexp.MustCompile(`(?i)\b(victor(y|ious)|congratulations|succe(ss|eded)|triumph\w*|celebrat\w*|rejoic\w*|happily|are (free|rich|safe))\b`)
	lossWords = regexp.MustCompile(`(?i)\b(died?|dead|death|lost|lose|fail\w*|missed|defeat|perished|drowned|starved|` +
		`(given|gave) up|not|never|has won|wins|too late|game over)\b|n['’]t\b`)
	// befell matches a banner that tells what has become of the player, and not what the player did.
	befell = regexp.MustCompile(`(?i)^((you|i|we)( are|'re| am|'m| were| was| got| have been|'ve been| have become)|your|my)\b`)

	winInWords = regexp.MustCompile(`(?i)\b(you win|congratulations|you( have|'ve) (won|completed|mastered|finished))\b`)
)

// goodShare is the part of the highest score with which a story may end well, where its words don't say.
const goodShare = 0.9

// ending tells whether a story's page ends the run. It goes by banners and by the question that
// follows a story's end, neither of which a player can have echoed: no line that reaches a story
// has an asterisk or the word "restart".
func ending(text string, quit bool) (sdk.Outcome, string) {
	said := ""
	if strings.Contains(text, "**") {
		for _, match := range banner.FindAllStringSubmatch(text, -1) {
			said = strings.Join(strings.Fields(match[1]), " ")
			switch {
			case winBanner.MatchString(said):
				return sdk.Done, said
			case deathBanner.MatchString(said):
				return sdk.Died, said
			}
		}
	}
	question := strings.ToLower(text[max(len(text)-300, 0):])
	// With no score after it, "The End" may be that of a book in the story.
	closed := said != "" && (offersToQuit(question) || endBanner.MatchString(said) && statedScore(text, "") != nil)
	if !quit && !closed && !asksToRestart(question) && !offersAnotherGame(text) {
		return sdk.GoesOn, ""
	}
	share, told := shareOfScore(text)
	switch {
	case said != "" && endsWell(said, question, share, told):
		return sdk.Done, said
	case said != "":
		return sdk.Died, said
	case told && share >= 1 || winInWords.MatchString(text):
		return sdk.Done, "the story was won"
	}
	return sdk.Died, "the story ended without a win"
}

// endsWell weighs a last banner in the author's own words, from the surest sign to the weakest.
func endsWell(said, question string, share float64, told bool) bool {
	switch {
	case strings.Contains(question, "amusing"): // Inform offers these to a winner alone.
		return true
	case lossWords.MatchString(said):
		return false
	case winWords.MatchString(said) || told && share >= 1:
		return true
	}
	return !befell.MatchString(said) && (!told || share >= goodShare)
}

// asksToRestart reports whether the end of a page, in small letters, is a story's last question.
func asksToRestart(tail string) bool {
	tail = tail[max(len(tail)-200, 0):]
	return strings.Contains(tail, "restart") && strings.Contains(tail, "quit") && strings.Contains(tail, "restore") &&
		(strings.Contains(tail, "?") || strings.Contains(tail, "type restart"))
}

var anotherGame = regexp.MustCompile(`(?i)\b(another (game|go|try)|(play|try|start) again|do better)(, [^.?!\n]{1,30})?\?[ ()\[\]/YN]*\z`)

// offersAnotherGame reports whether a page sums up the score and asks about another game. Without the
// score, that may be a game within the story.
func offersAnotherGame(text string) bool {
	tail := strings.TrimSpace(text[max(len(text)-200, 0):])
	return strings.Contains(tail, "?") && statedScore(tail, "") != nil && anotherGame.MatchString(tail)
}

var revival = regexp.MustCompile(`(?i)\b(do you|would you|shall i|should i)\b[^.?!]*\b(reincarnat|resurrect|revive you|be revived|back to life)[^.?!]*\?\W*\z`)

// offersRevival reports whether a page ends by asking a dead player whether to live again.
func offersRevival(text, typed string) bool {
	tail := text[max(len(text)-160, 0):]
	return strings.Contains(text[max(len(text)-8, 0):], "?") && !strings.Contains(typed, "?") && revival.MatchString(tail)
}

// offersToQuit is enough after a banner, as an author may have cut the last question down.
func offersToQuit(tail string) bool {
	line := lastLine(tail)
	return strings.Contains(line, "?") && (strings.Contains(line, "quit") || strings.Contains(line, "restart"))
}
