package prose

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

// Reader follows one game after another in the same world.
type Reader struct {
	dialect Dialect
	compass *compass
	priors  *Priors
	lore    *lore

	commands cache[string, *command]
	replies  cache[string, *reply]
	views    cache[digest, *view]
	rankings cache[digest, []*sdk.Offer]
	offered  cache[digest, *sdk.Offer]
	clues    cache[string, *clues]
	ranking  ranking
	// depths has, for each scene, the index of the floor that its last ranking needed.
	depths map[digest]int
	// made has the lines of the offers being made.
	made map[digest]bool
	// heeded has the views whose clues are in the lore.
	heeded map[*view]bool
	// verbs are those of the lore's edition verbsAt.
	verbs   []knownVerb
	verbsAt uint64
	// tries counts the first tries in each scene.
	tries map[digest]uint64

	play
}

// play is what holds for one game only.
type play struct {
	view    *view
	things  []thing // in sight, and not carried
	carried []thing
	listed  []string // carried, as observations give it; nil when out of date
	// alight are the things that give light, and aren't carried.
	alight []thing
	// done holds what the player has opened, unlocked and left: by name, or by scene and name.
	done map[digest]marks
	// ways are those that replies have shown in this room, and back is the guessed way to the last.
	ways []*sdk.Way
	back string
	// otherWay is a direction of no compass that an event here has spoken of.
	otherWay string
	// hindered says that what is carried has barred a way here.
	hindered bool
	// seated says that the player has got into or onto something.
	seated bool
	// posed says that the room's title last had the player in or on something.
	posed bool
	// counted says that an inventory has vouched for what is carried.
	counted bool
	// sparing is set by Spare, and uncounted says that an inventory has been left out for it.
	sparing, uncounted bool
	// unlooked says the same of a look, and unscored of asking for the score.
	unlooked, unscored bool
	// eventful says that something has just happened by itself, and questioned that a reply has asked something.
	eventful, questioned bool
	// cravings are the hunger and thirst that the game has warned of, since the player last ate and drank.
	cravings marks
	// lastDeed stands for the latest command that changed something, with its scene and its reply.
	lastDeed digest
	// told has the paragraphs that have followed replies.
	told map[digest]bool
	// relief is a command that is needed first, and wanted the one that it is needed for.
	relief, wanted string
	shown          []*sdk.Offer // the latest offers
	score          *int64
	status         string // the title on the last status line

	opening bool // the page being read is the game's first
	looked  bool // a room has been seen
	headed  bool // rooms have been seen to come under titles

	asked    bool // the parser waits for a noun
	question question

	latest turn
	chores []chore
	doing  chore
}

// turn is the player's latest command, for the chores that complete its cues.
type turn struct {
	command    *command
	reply      *reply
	repeated   bool // the same command has just had the same reply
	paragraphs []string
	from       *view
	status     string // the status line's title before it
	effect     sdk.Effect
	scored     bool // it raised the score
	answers    bool // the parser was waiting for a noun
	had        int  // how many things were carried before it
	// event is the key under which it is kept whether it moved the score.
	event digest
	// change is the key under which an inventory's findings are kept.
	change digest
	// glanced is the key under which a look's are.
	glanced digest
}

// NewReader returns a reader that knows what the memory holds, and adds to it.
func NewReader(d Dialect, priors *Priors, memory *sdk.Memory) *Reader {
	r := &Reader{
		dialect: d, compass: fixedCompass, priors: priors, made: map[digest]bool{},
		ranking: ranking{priors: priors, fits: cache[traits, *fit]{}}, clues: cache[string, *clues]{},
		commands: cache[string, *command]{}, replies: cache[string, *reply]{}, views: cache[digest, *view]{},
		offered: cache[digest, *sdk.Offer]{},
	}
	r.ranking.rebuffs = r.rebuffs
	if d.Relative {
		r.compass = relativeCompass
	}
	r.Load(memory)
	return r
}

// Load drops all lore for that of another memory. A game that is going on can be read further.
func (r *Reader) Load(memory *sdk.Memory) {
	r.lore, r.rankings, r.tries = newLore(memory), cache[digest, []*sdk.Offer]{}, map[digest]uint64{}
	r.heeded, r.verbs, r.depths = map[*view]bool{}, nil, map[digest]int{}
	if r.view != nil {
		r.enter(r.view)
	}
}

var nowhere = &view{scene: &sdk.Scene{}}

// Begin reads a game's first page.
func (r *Reader) Begin(p *Page, seed uint64) *sdk.Observation {
	r.play = play{view: nowhere, done: map[digest]marks{}, told: map[digest]bool{}, opening: true}
	r.latest = turn{command: &command{}, from: nowhere, change: digestOf("spawn")}
	// Games take 31 bits. The high ones are folded in, as they may be all that tells two runs apart.
	seed = (seed + (seed>>32)*0x9e3779b1) % (1 << 31)
	for _, line := range r.dialect.Setup {
		line = strings.ReplaceAll(line, "{seed}", strconv.FormatUint(seed, 10))
		r.chores = append(r.chores, chore{line, plainChore})
	}
	paragraphs := r.dialect.paragraphs(p)
	if s, ok := r.sight(p, paragraphs); ok {
		r.see(s)
	}
	for _, paragraph := range paragraphs {
		if !isCredit(paragraph) {
			r.lore.keep(names, r.cluesIn(paragraph).names...)
			r.lore.keep(passwords, r.cluesIn(paragraph).words...)
		}
	}
	r.chores = append(r.chores, chore{"look", lookChore})
	if !r.recall() {
		r.askInventory()
	}
	r.askScore()
	if r.dialect.TellsScore {
		r.ask(chore{"score", scoreChore})
	}
	r.opening = false
	return r.observe(p, paragraphs)
}

// BeginSparingly is Begin with nothing typed, so that what the opening doesn't show is left open.
func (r *Reader) BeginSparingly(p *Page, seed uint64) *sdk.Observation {
	o := r.Begin(p, seed)
	r.chores, r.unlooked, r.uncounted = nil, r.view == nowhere, true
	if r.unlooked {
		r.enter(r.viewOf(sighting{}))
	}
	o.CarriedUnsure = true
	return o
}

// isCredit reports whether a paragraph of the opening is about the story's making.
func isCredit(paragraph string) bool {
	return strings.Contains(paragraph, "opyright") || strings.Contains(paragraph, "erial n") || !strings.Contains(paragraph, ".")
}

// Resume gives the cues as they stand, under a text that the game didn't print. Like every
// observation of the reader's, it leaves the offers to [Reader.Offers].
func (r *Reader) Resume(text string, effect sdk.Effect) *sdk.Observation {
	for scene, things := range [][]thing{r.carried, r.things} {
		for i := range things {
			t := &things[i]
			t.marks = t.marks&^(opened|unlocked|dropped|spared) | r.done[digestOf(t.name)] | r.done[r.view.key.text(t.name)]*marks(scene)
		}
	}
	return &sdk.Observation{
		Text: text, Effect: effect, Scene: r.view.scene, Carried: r.carriedNames(), Score: r.score,
		Links: r.view.links, Insists: r.question.insists, CarriedUnsure: r.uncounted, ScoreUnsure: r.unscored,
	}
}

// Spell gives the words to type for a line. A parser that has asked for a noun would take a bare
// direction as the answer.
func (r *Reader) Spell(line string) string {
	c := r.parse(line)
	if c.way == nil || r.dialect.Relative {
		return line
	}
	name := c.way.Action.Name
	if line == name {
		line = cmp.Or(shortWays[name], name)
	}
	if r.asked && !r.dialect.Wrapped {
		return cmp.Or(verbWays[name], "go "+cmp.Or(shortWays[name], name))
	}
	return line
}

var (
	// shortWays are known to parsers that lack the long words.
	shortWays = map[string]string{"northeast": "ne", "northwest": "nw", "southeast": "se", "southwest": "sw"}
	verbWays  = map[string]string{"in": "enter", "out": "exit"}
)

func (r *Reader) parse(line string) *command {
	return r.commands.get(line, func() *command { return parseCommand(line, r.compass) })
}

// shortestScene is the least that is told before a room, in bytes, if it may have cost the player things unremarked.
const shortestScene = 600

// Read reads the page that a player's command brought.
func (r *Reader) Read(line string, p *Page) *sdk.Observation {
	c, paragraphs := r.parse(line), r.dialect.paragraphs(p)
	before := paragraphs
	s, sighted := r.sight(p, paragraphs)
	if !sighted && r.sparing {
		s, sighted = r.surmise(c, p, paragraphs)
	}
	if sighted {
		before = paragraphs[:s.at]
	}
	r.chores = nil
	reply, had := r.replyIn(before), len(r.carried)
	repeated := r.latest.command.line == line && r.latest.reply != nil && r.latest.reply.text == reply.text
	r.latest = turn{command: c, reply: reply, repeated: repeated, status: r.status, paragraphs: paragraphs, from: r.view, answers: r.asked, had: had}
	t := &r.latest
	r.questioned, r.asked = false, false
	switch {
	case c.verb == "inventory" && p.Outcome != sdk.GoesOn:
		t.effect = sdk.EffectShown // "You have died" lists nothing.
	case c.way == nil && (len(before) > 0 || !sighted):
		t.effect = r.act(before)
	default:
		if t.effect = sdk.EffectNone; shiftTalk.begin(reply.text) {
			t.effect = sdk.EffectChanged
		}
		r.learnWords()
	}
	t.scored = p.Score != nil && *p.Score > r.points()
	r.prize(had)
	r.noteTry(t.effect)
	r.weigh(t.effect)
	r.followCravings(paragraphs)
	if !sighted {
		r.follow(paragraphs)
	}
	switch {
	case sighted:
		r.see(s)
		t.effect = r.arrival(len(before) > 0)
	case r.mayHaveMoved(p) && r.spares(chore{"look", lookChore}):
		r.loseSight(p)
	case r.mayHaveMoved(p), r.unlooked && !r.sparing:
		r.ask(chore{"look", lookChore})
	case c.way == nil && (t.effect == sdk.EffectChanged || t.scored):
		r.glance()
	}
	if t.effect == sdk.EffectMoved {
		r.back, r.relief, r.hindered, r.seated = c.way.GetReverse().GetName(), "", false, false
		r.eventful, r.counted = false, false
		if len(r.carried) > 0 && len(strings.Join(before, " ")) >= shortestScene {
			r.recount()
		}
	}
	if r.dialect.Relative && c.way != nil && t.effect == sdk.EffectNone && !vertical(c.way) && c.form != "ahead" && len(r.chores) == 0 {
		r.chores = append(r.chores, chore{"look", lookChore}) // a refused step still turns the player
	}
	if t.effect != sdk.EffectMoved && (p.Outcome == sdk.Died || p.Outcome == sdk.Done || p.Score != nil && *p.Score != r.points() && r.dialect.ScoreCommand == "") {
		t.effect = sdk.EffectChanged
	}
	if q := questionIn(paragraphs, r.question); t.effect != sdk.EffectMoved && (q.insists != r.question.insists || q.answers != "" && !r.question.insists && c.talks()) {
		t.effect = sdk.EffectChanged // a menu has opened or closed
	}
	if t.effect == sdk.EffectChanged {
		r.lastDeed = t.from.key.text(line).text(reply.text)
	}
	if r.uncounted && !r.sparing {
		r.recount()
	}
	r.watchScore(p)
	return r.observe(p, paragraphs)
}

func (r *Reader) points() int64 {
	if r.score == nil {
		return 0
	}
	return *r.score
}

func (r *Reader) see(s sighting) {
	r.unlooked = false
	if s.dark {
		for i := range r.carried {
			r.carried[i].marks &^= lit
		}
		r.listed = nil
	} else {
		r.looked = true
		r.headed = r.headed || s.title != "" && (len(s.body) == 0 || r.lore.get(sights, digestOf(s.title, s.body[0])) == "")
	}
	r.posed = s.posed
	r.enter(r.viewOf(s))
}

func (r *Reader) observe(p *Page, paragraphs []string) *sdk.Observation {
	r.status = p.Title
	if p.Score != nil {
		r.score, r.unscored = p.Score, false
	}
	if p.ScoreShown {
		r.lore.set(scores, wholeWorld, scoreShown)
	}
	if p.Answer != "" {
		r.question = question{}
		r.chores = slices.Insert(r.chores, 0, chore{p.Answer, answerChore})
	} else {
		r.question = questionIn(paragraphs, r.question)
	}
	o := r.Resume(p.Text, r.latest.effect)
	o.Way, o.Outcome, o.Reason = r.latest.command.way, p.Outcome, p.Reason
	if p.Outcome != sdk.GoesOn {
		r.chores = nil
	}
	return o
}

// Surroundings is the text with which the player's room was last described.
func (r *Reader) Surroundings() string { return r.view.text }
