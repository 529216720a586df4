package prose

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cairn/cairn/plugins/sdk"
)

// view is a room as one page described it. It is shared, and never changed.
type view struct {
	text   string
	scene  *sdk.Scene
	key    digest // of the scene
	things []thing
	links  []*sdk.Way
	// perils are the directions that the description warns of. They are no links.
	perils []*sdk.Way
	// body is the paragraphs under the title.
	body []string
	// kinds are those of all its words.
	kinds kindSet
}

// sighting is the part of a page that describes a room.
type sighting struct {
	// at is the number of paragraphs before it.
	at    int
	title string
	// body is the description, and then what follows it.
	body []string
	dark bool
	// posed says that the title has the player in or on something.
	posed bool
}

var darkness = phrasesOf(`it is pitch, it's pitch, it is now pitch, it's now pitch, it is too dark, it's too dark to see anything,
	it is completely dark, it is totally dark, it is dark, it's dark, you are in the dark, you are in total darkness,
	you have moved into a dark place, darkness`)

func tellsOfDark(paragraph string) bool {
	if !strings.Contains(paragraph, "ark") && !strings.Contains(paragraph, "pitch") {
		return false
	}
	return slices.ContainsFunc(sentences(paragraph), func(s string) bool {
		words := wordsOf(s)
		if spaced(words) == " it's too dark to see " {
			return true
		}
		return darkness.begin(spaced(words)) && (words[0] != "darkness" || len(words) == 1) && !placeWords.hasAny(words)
	})
}

// placeWords show that the dark is somewhere else: "It is dark down there."
var placeWords = setOf(`there outside inside beyond below but`)

// sight finds the last room that a page describes.
func (r *Reader) sight(p *Page, paragraphs []string) (sighting, bool) {
	for i, paragraph := range slices.Backward(paragraphs) {
		title, ok := r.heading(p, paragraph)
		if !ok {
			continue
		}
		if strings.EqualFold(title, "darkness") {
			return sighting{at: i, dark: true}, true
		}
		body := paragraphs[i+1:]
		if len(body) > 0 && len(body[0]) < 80 && tellsOfDark(sentences(body[0])[0]) && len(r.compass.mentioned(wordsOf(body[0]))) == 0 {
			return sighting{at: i, title: title, dark: true}, true
		}
		return sighting{at: i, title: title, body: body, posed: len(paragraph) > len(title) && postures.in(spaced(wordsOf(paragraph[len(title):])))}, true
	}
	if !r.headed || p.Title != r.status {
		for i, paragraph := range paragraphs {
			if description := r.lore.get(sights, digestOf(p.Title, paragraph)); description != "" && description != noRoom {
				return sighting{at: i, title: p.Title, body: append([]string{description}, paragraphs[i+1:]...)}, true
			}
		}
	}
	if i := slices.IndexFunc(paragraphs, tellsOfDark); i >= 0 {
		if strings.EqualFold(p.Title, "darkness") {
			return sighting{at: i, dark: true}, true
		}
		return sighting{at: i, title: p.Title, dark: true}, true
	}
	return sighting{}, false
}

// noRoom is recorded for a paragraph that, as a look showed, described no room.
const noRoom = "-"

// heading reports whether a paragraph is a room's title, which only the status line or bold
// print can vouch for. It may go on to say how the player is placed: "Cabin, on the bed".
func (r *Reader) heading(p *Page, paragraph string) (string, bool) {
	titles := p.Headings
	if p.Title != "" {
		if rest, ok := cutFold(paragraph, p.Title); ok && (rest == "" || isPosture(rest)) {
			return p.Title, true
		}
	} else if r.opening || r.looked && !r.headed {
		return "", false
	}
	for _, title := range titles {
		rest, ok := cutFold(paragraph, title)
		if !ok || title == "" || rest != "" && !isPosture(rest) {
			continue
		}
		if p.Title == "" && !strings.ContainsAny(title[len(title)-1:], ".!?:]*") {
			return title, true
		}
		if _, ok := cutFold(p.Title, title); ok {
			return title, true
		}
		if _, ok := cutFold(title, p.Title); ok && p.Title != "" {
			return title, true
		}
	}
	return "", false
}

func cutFold(s, prefix string) (string, bool) {
	if len(s) < len(prefix) || !strings.EqualFold(s[:len(prefix)], prefix) {
		return "", false
	}
	return s[len(prefix):], true
}

var postures = phrasesOf(`in the, on the, in your, on your, in bed, sitting, lying`)

func isPosture(rest string) bool {
	return strings.HasPrefix(rest, " (") || strings.HasPrefix(rest, ", ") && len(rest) < 40 && !strings.HasSuffix(rest, ".")
}

func (r *Reader) viewOf(s sighting) *view {
	// What comes again and again after replies is no part of the room.
	for i := len(s.body) - 1; i > 0 && r.lore.get(ambience, digestOf(s.body[i])) != ""; i-- {
		s.body = s.body[:i]
	}
	key := digestOf(s.body...).text(s.title)
	if s.dark {
		key = key.number(1)
	}
	return r.views.get(key, func() *view { return r.priors.newView(s, r.compass) })
}

func (p *Priors) newView(s sighting, ways *compass) *view {
	v := &view{scene: &sdk.Scene{Title: s.title, Dark: s.dark}}
	if v.text = strings.TrimSpace(s.title + "\n" + strings.Join(s.body, "\n")); s.dark {
		v.text = "It is dark."
	}
	for _, word := range wordsOf(v.text) {
		v.kinds |= p.kinds[word]
	}
	described, listing := false, false
	for _, paragraph := range s.body {
		if isAside(paragraph) {
			continue
		}
		if listing = listing && isEntry(paragraph, ""); listing {
			for _, t := range entries(paragraph) {
				t.marks = loose | listed
				v.things = with(v.things, t)
			}
			continue
		}
		listing = strings.HasSuffix(paragraph, ":")
		if lead, list, ok := strings.Cut(paragraph, ": "); ok && listOpenings.begin(spaced(wordsOf(lead))) && len(lead) < 20 {
			for _, t := range runOn(list) {
				t.marks = loose | listed
				v.things = with(v.things, t)
			}
			continue
		}
		all := sentences(paragraph)
		first := !described && (len(all) > 1 || !listsThings(paragraph))
		if described = true; first {
			v.scene.Description = lastingPart(all)
		}
		for i, sentence := range all {
			for _, t := range p.mentions(sentence, !first && i == 0 || listsThings(sentence)) {
				t.marks |= listed.when(t.is(loose) && listsThings(sentence))
				v.things = with(v.things, t)
			}
			for _, way := range ways.mentioned(wordsOf(sentence)) {
				if perilTalk.in(spaced(wordsOf(sentence))) {
					v.perils = append(v.perils, way)
				} else if !slices.Contains(v.links, way) {
					v.links = append(v.links, way)
				}
			}
		}
	}
	v.things, v.body = append(v.things, strays(v.scene.Description, v.things)...), s.body
	if s.title == "" {
		v.scene.Title = titleFrom(v.scene.Description)
	} else if strings.HasSuffix(s.title, ".") && strings.Count(s.title, " ") > 2 {
		v.scene.Title = titleFrom(s.title)
	}
	if v.key = digestOf(v.scene.Title, v.scene.Description); s.dark {
		v.key = v.key.number(1)
	}
	return v
}

// isAside reports whether a paragraph is all in brackets.
func isAside(paragraph string) bool {
	first, last := paragraph[0], paragraph[len(paragraph)-1]
	return first == '(' && last == ')' || first == '[' && last == ']'
}

var (
	listOpenings = phrasesOf(`you can see, you can also see, i can see, i can also see, you see, there is, there are, there's`)
	perilTalk    = phrasesOf(`long drop, sheer drop, precipice, abyss, bottomless, certain death`)
	passingWords = setOf(`open closed ajar shut locked unlocked`)
)

// listsThings reports whether a sentence is a parser's list of what lies about.
func listsThings(sentence string) bool {
	return strings.HasSuffix(sentence, " here.") && listOpenings.begin(spaced(wordsOf(sentence)))
}

// lastingPart leaves out the sentences that tell how something happens to stand. The first
// always stays: it says where the player is.
func lastingPart(sentences []string) string {
	kept := sentences[:1:1]
	for _, s := range sentences[1:] {
		if !passingWords.hasAny(wordsOf(s)) && !listsThings(s) {
			kept = append(kept, s)
		}
	}
	return strings.Join(kept, " ")
}

var locatives = []string{"you are ", "you're ", "this is ", "i am ", "i'm "}

// titleFrom makes a title of a description's first words.
func titleFrom(description string) string {
	const longest = 60
	title := description
	if end := strings.IndexAny(title, ".!,;"); end >= 0 {
		title = title[:end]
	}
	for _, opening := range locatives {
		if rest, ok := cutFold(title, opening); ok {
			title = rest
		}
	}
	if len(title) > longest {
		title = title[:max(strings.LastIndexByte(title[:longest], ' '), 0)]
	}
	if title == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(title)
	return string(unicode.ToUpper(first)) + title[size:]
}

// locates reports whether a paragraph opens by saying where the player is.
func locates(paragraph string) bool {
	words := wordsOf(paragraph)
	return slices.ContainsFunc(locatives, func(opening string) bool {
		_, ok := cutFold(paragraph, opening)
		return ok && prepositions.hasAny(words[:min(len(words), 4)]) && !negations.hasAny(words[:min(len(words), 4)])
	})
}
