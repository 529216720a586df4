package adventure

import (
	"fmt"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

func TestEndings(t *testing.T) {
	const question = "\n\nWould you like to RESTART, RESTORE a saved game or QUIT?"
	last := func(banner string, score, most int) string {
		text := "It is over.\n\n    *** " + banner + " ***"
		if most > 0 {
			text += fmt.Sprintf("\n\nIn that game you scored %d out of a possible %d, in 9 turns.", score, most)
		}
		return text + question
	}
	for text, want := range map[string]sdk.Outcome{
		last("Supper is served", 5, 5):                    sdk.Done,
		last("Supper is served", 9, 10):                   sdk.Done,
		last("Supper is served", 1, 10):                   sdk.Died,
		last("You have folded", 115, 150):                 sdk.Died,
		last("You have sailed away", 0, 0):                sdk.Done,
		last("You have killed the dragon", 5, 5):          sdk.Done,
		last("You have lost your hat, but you win", 1, 5): sdk.Done,
		last("You are victorious", 1, 5):                  sdk.Done,
		last("You are the new king", 5, 5):                sdk.Done,
		last("You are soup", 9, 10):                       sdk.Died,
		last("You have been arrested", 0, 0):              sdk.Died,
		last("You won't be back", 0, 0):                   sdk.Died,
		last("The dragon has won", 0, 0):                  sdk.Died,
		last("Bob is dead", 5, 5):                         sdk.Died,
		last("You have died", 5, 5):                       sdk.Died,
		last("The End", 0, 5):                             sdk.Died,
		last("You have met\n  a sorry fate", 1, 5):        sdk.Died,

		"*** You are home ***\n\nWould you like to RESTART, see some AMUSING things or QUIT?": sdk.Done,
		"*** The End ***\n\nYou scored 2 out of a possible 2, in 5 turns.":                    sdk.Done,
		"*** You lost! ***\n\nYou scored 1 out of a possible 2, in 5 turns.":                  sdk.Died,
		"*** Supper is served ***\n\nWould you like to QUIT?":                                 sdk.Done,
		"Your rank is 7 of a possible 7, in 9 moves." + question:                              sdk.Done,
		"Your score is 6 (total of 7 points), in 9 moves." + question:                         sdk.Died,

		"You drown.\nYou have scored 0 points out of a maximum of 30.\nWould you like another game?": sdk.Died,
		"You scored 9 out of 9.\nDo you want to play again? (Y/N) ":                                  sdk.Done,
		"You scored 0 points out of a maximum of 250.\nAnother game, your Grace?":                    sdk.Died,
		"You trip.\nYou have scored 5 points out of 40!\nThink you can do better?":                   sdk.Died,
		"*** You come home, and the town celebrates ***\n\nYou scored 2 out of 4." + question:        sdk.Done,
		"The dealer rakes in your chips. Would you like another game?":                               sdk.GoesOn,

		"*** Part Two: The Day of the Dead ***\n\nYou wake.": sdk.GoesOn,
		"*** Victory Square ***\n\nPigeons strut here.":      sdk.GoesOn,
		"The last page says:\n\n*** THE END ***":             sdk.GoesOn,
		"Do you really want to quit your job?":               sdk.GoesOn,
	} {
		got, _ := ending(text, false)
		if got != want {
			t.Errorf("got %v, want %v, for %q", got, want, text)
		}
	}
}

func TestStatedScores(t *testing.T) {
	for text, want := range map[string]string{
		"You scored 5 out of a possible 5, in 2 turns.":                        "5",
		"You scored a total of -3 points, in 2 turns.":                         "-3",
		"Your score is 1,200 (total of 2,000 points).":                         "1200",
		"[Your score just went up by 5 points. The total is now 6 out of 90.]": "6",
		"Your score has just gone up by 5 points.":                             "none",
		"You scored 3 goals that day.":                                         "none",
		"You say: your score is 99 out of 99":                                  "none",
	} {
		got := "none"
		if score := statedScore(text, "say your score is 99 out of 99"); score != nil {
			got = fmt.Sprint(*score)
		}
		if got != want {
			t.Errorf("got %s, want %s, for %q", got, want, text)
		}
	}
}
