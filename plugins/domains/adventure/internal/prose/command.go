package prose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cairn/cairn/plugins/sdk"
)

// command is a typed line, taken apart.
type command struct {
	line  string
	words []string
	// verb has its particle, as in "turn on", and is the usual one of its synonyms.
	verb string
	// object and second are the names before and after the preposition.
	object, second string
	// form is the line without its names, as in "unlock _ with _".
	form string
	way  *sdk.Way
	// steers says that it takes something towards a point of the compass, as "push cart north" does.
	steers bool
}

var (
	particles = setOf(`on off up down under behind in at to out through inside`)
	synonyms  = map[string]string{
		"get": "take", "pick up": "take", "grab": "take", "carry": "take", "put down": "drop",
		"x": "examine", "look at": "examine", "l": "look", "i": "inventory", "inv": "inventory",
		"switch on": "turn on", "light": "turn on", "switch off": "turn off", "extinguish": "turn off",
		"kill": "attack", "hit": "attack", "fight": "attack", "insert": "put", "put on": "wear", "shut": "close", "z": "wait", "douse": "turn off",
		"take off": "remove", "get out": "stand", "get off": "stand", "press": "push",
	}
	compassPoints = setOf(`north northeast east southeast south southwest west northwest`)
	risingWords   = setOf(`up out off down`)
	showingVerbs  = setOf(`examine read look search inventory listen smell score diagnose help verbose`)
)

func parseCommand(line string, ways *compass) *command {
	c := &command{line: line, words: wordsOf(line)}
	words := slices.DeleteFunc(slices.Clone(c.words), func(w string) bool { return w == "the" || w == "a" || w == "an" })
	if len(words) == 0 {
		return c
	}
	if c.way = ways.of(words); c.way != nil {
		c.verb, c.form = "go", c.way.Action.Name
		return c
	}
	if len(words) == 2 && (words[0] == "get" || words[0] == "stand") && risingWords[words[1]] {
		c.verb, c.form = "stand", words[0]+" "+words[1]
		return c
	}
	c.verb, words = words[0], words[1:]
	if len(words) > 1 && particles[words[0]] {
		c.verb, words = c.verb+" "+words[0], words[1:]
	} else if n := len(words) - 1; n > 0 && particles[words[n]] {
		c.verb, words = c.verb+" "+words[n], words[:n]
	}
	c.form = c.verb
	if usual, ok := synonyms[c.verb]; ok {
		c.verb = usual
	}
	switch i := slices.IndexFunc(words, func(w string) bool { return prepositions[w] && w != "of" }); {
	case i > 0:
		c.object, c.second = strings.Join(words[:i], " "), strings.Join(words[i+1:], " ")
		c.form += " _ " + words[i] + " _"
	case len(words) == 1 && (words[0] == "all" || words[0] == "everything"):
		c.object, c.form = "all", c.form+" all"
	case len(words) > 0:
		c.object, c.form = strings.Join(words, " "), c.form+" _"
	}
	towards := ways.byWord[c.words[len(c.words)-1]].GetBearing()
	c.steers = compassPoints[towards] && !c.shows() && !c.talks()
	return c
}

// shows reports whether the command is meant only to show something.
func (c *command) shows() bool {
	first, _, _ := strings.Cut(c.verb, " ")
	return showingVerbs[first]
}

var talkingVerbs = setOf(`ask tell talk say show answer`)

func (c *command) talks() bool { return len(c.words) > 0 && talkingVerbs[c.words[0]] }

// compass is the directions that a game has.
type compass struct {
	ways   []*sdk.Way
	byWord map[string]*sdk.Way
}

// Each row has a direction, its reverse, and its other spellings.
var (
	fixedCompass = newCompass(true,
		"north south n", "south north s", "east west e", "west east w",
		"northeast southwest ne", "northwest southeast nw", "southeast northwest se", "southwest northeast sw",
		"up down u upward upwards upstairs", "down up d downward downwards downstairs",
		"in out inside enter", "out in outside exit leave")
	relativeCompass = newCompass(false,
		"ahead back a forward", "back back b behind", "left back l", "right back r", "up down u", "down up d")
)

func newCompass(bearings bool, rows ...string) *compass {
	c := &compass{byWord: map[string]*sdk.Way{}}
	for _, row := range rows {
		words := strings.Fields(row)
		way := &sdk.Way{Action: &sdk.Action{Name: words[0]}, Reverse: &sdk.Action{Name: words[1]}}
		if bearings || vertical(way) {
			way.Bearing = words[0]
		}
		c.ways = append(c.ways, way)
		for _, word := range append(words[2:], words[0]) {
			c.byWord[word] = way
		}
	}
	return c
}

func vertical(way *sdk.Way) bool { return way.Action.Name == "up" || way.Action.Name == "down" }

var goingVerbs = setOf(`go walk run head climb`)

func (c *compass) of(words []string) *sdk.Way {
	if len(words) > 1 && goingVerbs[words[0]] {
		words = words[1:]
	}
	if len(words) != 1 {
		return nil
	}
	return c.byWord[words[0]]
}

var passageWords = setOf(`lead leads leading go goes going exit exits climb climbs climbing slopes sloping continues winds runs
	stairs stairway staircase steps ladder passage shaft hole chute path`)

// mentioned lists the directions that a sentence speaks of as ways to go.
func (c *compass) mentioned(words []string) []*sdk.Way {
	var ways []*sdk.Way
	for i, word := range words {
		parts := []string{strings.ReplaceAll(word, "-", "")}
		if c.byWord[parts[0]] == nil {
			parts = strings.Split(word, "-") // "east-west"
		}
		for _, part := range parts {
			way := c.byWord[part]
			switch {
			case strings.HasPrefix(part, "descend"):
				way = c.byWord["down"]
			case strings.HasPrefix(part, "ascend"):
				way = c.byWord["up"]
			case way == nil:
				way = c.byWord[strings.TrimSuffix(strings.TrimSuffix(part, "s"), "ward")]
				if !strings.Contains(part, "ward") {
					way = nil
				}
			case len(part) == 1 || way.Bearing == "in" || way.Bearing == "out",
				(part == "up" || part == "down") && !passageWords.hasAny(words),
				i+1 < len(words) && words[i+1] == "side":
				way = nil
			}
			if way != nil {
				ways = append(ways, way)
			}
		}
	}
	return ways
}

const longestLine = 200

// Clean makes a line safe to type: one line, of bounded length, without control characters, and
// without the asterisks that a story's banners are drawn with.
func Clean(line string) string {
	line = strings.Map(func(r rune) rune {
		if r == '*' || unicode.IsControl(r) {
			return ' '
		}
		return r
	}, line)
	if len(line) > longestLine {
		line = strings.ToValidUTF8(line[:longestLine], "")
	}
	return strings.TrimSpace(line)
}

var (
	// metaVerbs act on the game and not in it. "oops" can turn an earlier line into any of them.
	metaVerbs = strings.Fields(`quit q undo oops o script unscript transcript brief superbrief suspend`)
	// metaAlone are ordinary verbs when they have an object.
	metaAlone = setOf(`save load pause resume normal short super`)
)

// Meta reports whether a line would restart, restore, save, undo or quit the game, or change how
// it describes rooms. Parsers read only a word's first letters, and take several commands a line.
func Meta(line string) bool {
	words := tokens(line)
	ends := func(i int) bool {
		return i < 0 || i >= len(words) || !isWord(words[i]) || words[i] == "then" || words[i] == "and"
	}
	for i, word := range words {
		is := func(verb string) bool {
			return word == verb || len(word) >= 5 && strings.HasPrefix(verb, word[:min(len(word), 6)])
		}
		if is("restart") || strings.Contains(word, "restart") || is("restore") ||
			ends(i-1) && (slices.ContainsFunc(metaVerbs, is) || metaAlone[word] && (ends(i+1) || words[i+1] == "game")) {
			return true
		}
	}
	return false
}
