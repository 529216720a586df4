package toolbox

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// A refusal or a sight is telling only if so few actions have had it.
	mostAlike = 3
	gistWords = 5
	// promisingRank is the least that an offer has if it marks a thing as worth working on.
	promisingRank = 0.7
	// shortestSight is the least that a reply must say to be worth reading, in bytes.
	shortestSight = 60
	// shortestTale is the same for the reply to an action that worked, which is seldom more than a nod.
	shortestTale = 200
)

// finding is something that the scout met, as it first met it.
type finding struct {
	at     moment
	place  string
	action string
	// what is the thing, the points or the world's own words.
	what string
	// way says that the action was an attempt to go somewhere.
	way bool
	// after are the last few deeds that its life had done at its place.
	after []string
	// weight puts the more telling of a sort first.
	weight float64
	// keys say what it is, however it is come by and whatever the map calls its place. It is told unless one has been.
	keys []string
}

// findings are those of one sort, in the order that they were met.
type findings struct {
	order []*finding
	byKey map[string]*finding
}

func (f *findings) add(key string, met finding) {
	if f.byKey == nil {
		f.byKey = map[string]*finding{}
	}
	if f.byKey[key] == nil {
		f.byKey[key] = &met
		f.order = append(f.order, &met)
	}
}

// digest gathers what the scout finds.
type digest struct {
	box       *Box
	bestScore *int64
	// known are the places that the map had before, and previous the turn before the one in hand.
	known    []*sdk.Place
	previous *sdk.Turn
	// offers are those that came with it.
	offers []*sdk.Offer

	things, points, endings, refusals, sights, offered, retreats, openings findings
	// alike holds, for the gist of each reply, the actions that got it and where.
	alike map[string]map[string]bool
	// worked holds the tries that changed something or led somewhere.
	worked map[try]bool
	// deeds are those of the life in hand, by place, and walked the ways that the map had before.
	deeds  map[string][]string
	walked map[try]bool
	// anew says that the scout has begun a life of its own.
	anew bool
	// looks are the latest replies of the present stay that only showed something.
	looks []finding
	// taken holds the things that have come to hand. Where one is picked up again is not where it lies.
	taken map[string]bool
}

func newDigest(b *Box) *digest {
	latest := b.run.Latest()
	return &digest{
		box: b, known: b.world().Places(), previous: latest, offers: b.run.Offers(), bestScore: latest.Observation.Score,
		alike: map[string]map[string]bool{}, worked: map[try]bool{}, taken: map[string]bool{},
		deeds: map[string][]string{}, walked: walkedWays(b.world()),
	}
}

// see takes in an action and what came of it.
func (d *digest) see(now moment, e exchange) {
	first, last := e.first, e.last()
	before, offers, o := d.previous, d.offers, last.Observation
	d.previous, d.offers = last, d.box.run.Offers()
	if o.Score != nil && (d.bestScore == nil || *o.Score > *d.bestScore) {
		d.bestScore = o.Score
	}
	if first.Number == 0 && !d.box.run.Record.CarriedOn {
		clear(d.deeds)
		d.looks, d.anew = nil, true
	}
	if first.Actor != sdk.ByPlayer {
		return
	}
	action := sdk.Line(first.Action)
	key, met := before.Place+"\n"+action, finding{at: now, place: before.Place, action: action}
	deeds := d.deeds[met.place]
	met.after = slices.Clone(deeds[max(len(deeds)-mostDeedsNamed, 0):])
	if o.Effect == sdk.EffectMoved && o.Outcome == sdk.GoesOn && o.Field == nil {
		d.seeOpening(met, e)
	}
	gain := o.GetScore() - before.Observation.GetScore()
	for _, thing := range e.gained() {
		// The points tell of a thing that is named in the action that scored.
		if !d.taken[thing] && (gain <= 0 || !strings.Contains(action, thing)) {
			d.things.add(thing, d.found(thing, met))
		}
		d.taken[thing] = true
	}
	if gain > 0 {
		points := finding{at: now, place: met.place, action: action, what: fmt.Sprintf("%+d", gain), weight: float64(gain), keys: gainKeys(e)}
		points.after = met.after
		points.way = o.Effect == sdk.EffectMoved && o.Field == nil && len(e.gained()) == 0
		if o.Field.GetRested() {
			points.place, points.action = "", "for a resting point ("+now.String()+")"
		}
		d.points.add(strings.Join(points.keys, "\n"), points)
	}
	// The agent's own reason comes after the scout's.
	if why := display.OneLine(strings.TrimSuffix(first.Reasons, d.box.why)); why != "" && o.Field != nil {
		d.retreats.add(met.place, finding{at: now, place: met.place, what: why, keys: []string{"retreat " + now.String()}})
	}
	met.what = display.OneLine(first.Observation.Text)
	met.keys = []string{"reply " + met.what}
	switch {
	case o.Outcome == sdk.Done && o.Board != nil:
		// On a board the endings are the losses, and this is among the levels completed.
	case o.Outcome != sdk.GoesOn:
		if o.Field != nil {
			met.what = fieldEvent(first.Observation)
		}
		reason := display.OneLine(o.Reason)
		// What follows the reason is the world's farewell.
		if at := strings.LastIndex(met.what, reason); at >= 0 && reason != "" && o.Outcome != sdk.Done {
			met.what = met.what[:at+len(reason)]
		}
		met.what = store.Word(o.Outcome) + ": " + cmp.Or(met.what, reason)
		met.keys = []string{"ending " + met.place + met.what}
		d.endings.add(display.Clip(met.what, 60), met)
	case o.Field.GetHit():
		met.what, met.keys = "it was hit, and lived", []string{"hit " + now.String()}
		d.endings.add(now.String(), met)
	case o.Field != nil:
	case o.Board != nil:
		d.seeBoard(o.Board, met)
	case met.what == "":
	case o.Effect == sdk.EffectNone:
		d.seeRefusal(key, met, e, offers)
	case o.Effect == sdk.EffectShown && len(met.what) >= shortestSight && !listsAll(met.what, o.Carried):
		d.read(key, met, e)
	case o.Effect == sdk.EffectChanged && len(met.what) >= shortestTale && len(e.gained()) == 0:
		d.read(key, met, e)
	}
	d.followDeeds(met, e)
}

// fieldEvent says how a run on open ground ended, without the view, and even if the game has no words.
func fieldEvent(o *sdk.Observation) string {
	switch {
	case o.Field.GetHit() && o.Field.Fell:
		return "an enemy's blow knocked it over an edge"
	case o.Field.GetHit():
		return "an enemy struck it"
	case o.Field.GetFell():
		return "it went over an edge"
	}
	return display.OneLine(o.Reason)
}

// read keeps a reply that is worth reading, unless it only describes the scene or the agent has had it.
func (d *digest) read(key string, met finding, e exchange) {
	if describes(met.what, e.last().Observation.Scene) || d.box.read.hasRead(e.first.Observation.Text) {
		return
	}
	// What is quoted is written or said, and so likelier to be a clue than how a thing looks.
	met.weight = float64(min(len(met.what), 999))
	if strings.ContainsAny(met.what, "\"“") {
		met.weight += 1000
	}
	// One speech may follow several actions.
	met.keys = append(met.keys, "ends "+met.what[max(len(met.what)-shortestSight, 0):])
	d.sights.add(d.countAlike(key, met), met)
}

// listsAll reports whether a text names nearly all of several things, as an inventory does.
func listsAll(text string, things []string) bool {
	unnamed := slices.DeleteFunc(slices.Clone(things), func(thing string) bool { return has(text, firstWord(thing)) })
	return len(things) > 1 && 4*len(unnamed) < len(things)
}

// seeOffers notes what seems well worth a try where the player stands.
func (d *digest) seeOffers(now moment, offers []*sdk.Offer) {
	for _, o := range offers {
		if o.Rank >= promisingRank && o.Way == nil && !o.Anywhere && o.Motion == nil {
			action := sdk.Line(o.Action)
			d.offered.add(now.place+"\n"+action, finding{place: now.place, action: action})
		}
	}
}

// describes reports whether a text has how a scene's description begins. The rest may have changed.
func describes(text string, scene *sdk.Scene) bool {
	opening, _, _ := strings.Cut(scene.GetDescription(), ". ")
	return opening != "" && has(text, opening)
}

func firstWord(action string) string {
	word, _, _ := strings.Cut(action, " ")
	return word
}

// countAlike notes that an action got a reply, and returns the reply's gist.
func (d *digest) countAlike(key string, f finding) string {
	gist := gistOf(&f)
	if d.alike[gist] == nil {
		d.alike[gist] = map[string]bool{}
	}
	if len(d.alike[gist]) <= mostAlike {
		d.alike[gist][key] = true
	}
	return gist
}

// gistOf is a reply's first few words that aren't the action's own, so that stock replies are all one.
func gistOf(f *finding) string {
	own := wordsOf(f.action)
	words := slices.DeleteFunc(wordsOf(f.what), func(word string) bool { return slices.Contains(own, word) })
	return strings.Join(words[:min(len(words), gistWords)], " ")
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

// telling keeps the findings whose replies are their own, and not stock ones.
func (d *digest) telling(all []*finding) []*finding {
	return slices.DeleteFunc(all, func(f *finding) bool { return len(d.alike[gistOf(f)]) > mostAlike })
}
