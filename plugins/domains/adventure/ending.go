package adventure

import (
	"regexp"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

var (
	banner      = regexp.MustCompile(`(?m)^[ \t]*\*{2,}[ \t]*([^*\s][^*\n]*?)[ \t]*\*{2,}[ \t]*$`)
	deathBanner = regexp.MustCompile(`(?i)\b(died|dead|killed|you have (lost|failed)|game over)\b`)
	winBanner   = regexp.MustCompile(`(?i)\b(won|you win|victor(y|ious)|congratulations|succeeded|triumphed)\b`)
	winInWords  = regexp.MustCompile(`(?i)\b(you have won|you win|congratulations|you have (completed|mastered|finished))\b`)
)

// ending tells whether a story's page ends the run. It goes by banners and by the question that
// follows a story's end, neither of which a player can have echoed: no line that reaches a story
// has an asterisk or the word "restart".
func ending(text string, quit bool) (sdk.Outcome, string) {
	said := ""
	if strings.Contains(text, "**") {
		for _, match := range banner.FindAllStringSubmatch(text, -1) {
			switch said = match[1]; {
			case deathBanner.MatchString(said):
				return sdk.Died, said
			case winBanner.MatchString(said):
				return sdk.Done, said
			}
		}
	}
	switch {
	case !quit && !asksToRestart(text):
		return sdk.GoesOn, ""
	case strings.EqualFold(said, "the end"):
		return sdk.Done, said
	case said != "":
		return sdk.Died, said
	case winInWords.MatchString(text) || fullMarks(text):
		return sdk.Done, "the story was won"
	}
	return sdk.Died, "the story ended without a win"
}

var finalScore = regexp.MustCompile(`(?i)score\D{1,12}(\d+)\D{1,30}of\D{1,16}(\d+)`)

// fullMarks reports whether a text gives the score as the highest there is.
func fullMarks(text string) bool {
	match := finalScore.FindStringSubmatch(text)
	return match != nil && match[1] == match[2] && match[1] != "0"
}

func asksToRestart(text string) bool {
	tail := text[max(len(text)-200, 0):]
	if !strings.Contains(tail, "RESTART") && !strings.Contains(tail, "estart") {
		return false
	}
	tail = strings.ToLower(tail)
	return strings.Contains(tail, "quit") && strings.Contains(tail, "restore") &&
		(strings.Contains(tail, "?") || strings.Contains(tail, "type restart"))
}
