package scout

import (
	"cmp"
	"math"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// rankLeap is a rise in an offer's rank that makes it as good as untried.
	rankLeap = 0.25
	// longShot is the rank below which an offer is one.
	longShot = 0.15
	// payingWorth is the least worth of an untried offer of a kind that has scored at its place, unless
	// it is a long shot.
	payingWorth = 0.5
	// frontierWorth is the most that a way out is raised to, for being untried.
	frontierWorth = 0.6
	// showingShare discounts the reply of a look, which is nearly always its own.
	showingShare = 0.1
	// workedShare discounts that of a deed, which has done what it does.
	workedShare = 0.3
	// leastYield is the share of its worth that an untried offer keeps, however its like have done.
	leastYield = 0.3
	// harmDeters is how many times less a try is worth that has done harm once, and never worked.
	harmDeters = 4
)

// choice is something to do here, with its worth: the chance, roughly, that it finds something out.
type choice struct {
	action act
	// It is an offer or else a deed to do again, for the sake of what that makes possible.
	offer *sdk.Offer
	redo  *fact
	worth float64
	// expected is its worth before the yields are heeded.
	expected float64
	// tried is set for a retry. In a wholly new context that would be worth own for the sake of its
	// reply alone.
	tried *try
	own   float64
}

func rankOf(o *sdk.Offer) float32 {
	if o.GetRank() <= 0 {
		return 0.5
	}
	return min(o.Rank, 1)
}

func kindOfOffer(o *sdk.Offer) string { return cmp.Or(o.Kind, o.Action.GetName()) }

// weigh lists all the choices here, best first, those that have just been refused among them.
func (s *scout) weigh() []choice {
	l, here, anywhere := s.life, s.here(), s.memory.site("")
	likeness := s.likeness(here.id)
	weariness := (s.Weary + 1) / (s.Weary + 1 + float64(len(here.tries)))
	choices := make([]choice, 0, len(s.offers))
	for _, o := range s.offers {
		if s.vetoed(l.place, l.dark, o.Action, o.Way != nil) {
			continue
		}
		c := choice{action: actOf(o.Action), offer: o}
		t, share := here.tries[c.action], likeness
		if o.Anywhere {
			t, share = anywhere.tries[c.action], 1
		} else if t == nil && o.Way == nil && s.memory.duds[c.action] == 0 {
			share = 1 // it has failed at no place that looks like this one
		}
		if t == nil || rankOf(o) >= t.Rank+rankLeap && t.Works == 0 {
			s.weighFirst(&c)
		} else {
			c.tried = t
			s.weighRetry(&c)
		}
		if o.Way == nil && !o.Anywhere && (c.tried != nil || rankOf(o) < 2*longShot) {
			share *= weariness
		}
		risk := t.risk()
		share /= 1 + harmDeters*risk*math.Sqrt(risk)
		c.worth *= share * (1 + 0.1*s.random.Float64())
		c.own *= share
		choices = append(choices, c)
	}
	here.Shut = slices.ContainsFunc(choices, s.isShut)
	if here.Shut {
		for i, c := range choices {
			if c.tried == nil && c.offer.Way == nil && !c.offer.Anywhere {
				choices[i].worth = min(c.worth*s.Shut, max(c.worth, 0.5))
			}
		}
	}
	offered := choices
	for _, f := range slices.Concat(s.facts.at[l.place], s.facts.at[""]) {
		if worth := s.redoWorth(f, l.facts); worth > 0 && l.sought[f.ID] == 0 && !l.had(f.ID) && !l.dark {
			choices = append(choices, choice{action: f.Action, redo: f, worth: max(worth, s.groundwork(f, offered))})
		}
	}
	slices.SortFunc(choices, func(a, b choice) int { return cmp.Compare(b.worth, a.worth) })
	return choices
}

// isShut reports whether a choice is a way out that is refused for a reason of its own.
func (s *scout) isShut(c choice) bool {
	return c.offer.Way != nil && c.tried != nil && c.tried.Works == 0 && s.ownness(c.tried.Reply) >= 0.5
}

// groundwork is the worth of doing a deed again for the sake of some choices: those that have never
// failed after it, and untried ones that would use its thing with another.
func (s *scout) groundwork(f *fact, choices []choice) (worth float64) {
	if len(f.Spends) > 0 {
		return 0
	}
	var retries promise
	for _, c := range choices {
		same := f.concerns(c.offer.Things)
		switch {
		case c.tried == nil && same && len(c.offer.Things) > 1:
			worth = max(worth, c.worth*min(4*float64(f.Rank), 1.2))
		case c.tried == nil || c.tried.Works > 0 || c.own == 0 || c.tried.Contexts.has(f.ID):
		case same:
			retries.addTry(c.own * s.interest(f))
		case f.Place != "" && c.offer.Way != nil:
			retries.addTry(c.own * s.Local * s.interest(f))
		}
	}
	return max(worth, retries.rate(1)) * f.Sought.chance()
}

// weighFirst weighs an offer that the scout has not tried here.
func (s *scout) weighFirst(c *choice) {
	o := c.offer
	c.expected = math.Pow(float64(rankOf(o)), s.Trust)
	if o.Way != nil {
		c.worth = s.wayWorth(o, c.expected)
		return
	}
	things := 1.0
	for _, thing := range o.Things {
		things *= s.yields.factor(ofThing(thing), s.Prior)
	}
	// What came to nothing elsewhere is less likely to work here.
	elsewhere := 3 / float64(3+s.memory.duds[c.action])
	yield := max(s.yields.factor(ofKind(kindOfOffer(o)), s.Prior)*math.Sqrt(things), leastYield)
	c.worth = min(c.expected*yield*math.Pow(elsewhere, 0.75), 1)
	if rankOf(o) >= longShot && slices.Contains(s.here().Pays, o.Kind) {
		c.worth = max(c.worth, payingWorth*math.Sqrt(float64(rankOf(o))))
	}
}

// wayWorth is the worth of an untried way out, which the map may know from other players.
func (s *scout) wayWorth(o *sdk.Offer, expected float64) float64 {
	// What the map says may have been lived in the dark.
	if t := s.memory.tried(s.life.place+darkMark, actOf(o.Action)); t != nil && t.Works == 0 {
		return expected
	}
	switch s.state.Map.Edge(s.life.place, cmp.Or(o.Way.Action, o.Action)).GetState() {
	case sdk.Seen:
		return max(expected, min(2*s.Frontier*expected, frontierWorth))
	case sdk.Walked:
		return expected * 0.01
	case sdk.Blocked:
		return expected * 0.05
	case sdk.Fatal:
		return expected * 0.002
	}
	return max(expected, min(s.Frontier*expected, frontierWorth))
}

// weighRetry weighs an offer that has been tried.
func (s *scout) weighRetry(c *choice) {
	o, t := c.offer, c.tried
	rank, count := float64(rankOf(o)), float64(max(t.Count, 1))
	if t.Gate != nil {
		c.worth = rank * s.Retry / count
		// A move that the map is sure of is worth little.
		if e := s.state.Map.Edge(s.life.place, cmp.Or(o.Way.GetAction(), o.Action)); o.Way == nil || e.GetState() == sdk.Walked && !e.Varies {
			c.worth *= s.novelty(t, o, s.closeFacts(o)) / 4
		}
		return
	}
	own, context := s.ownness(t.Reply), s.life.facts
	if own == 0 {
		context = s.closeFacts(o)
	}
	leniency := 0.0
	switch {
	case t.Shows:
		own *= showingShare
	case t.Works > 0:
		own *= workedShare
	default:
		leniency = s.leniency(t.Reply)
		own = max(own, leniency)
	}
	yield := s.yields.factor(ofReply(t.Reply), s.Prior/4)
	if o.Way != nil {
		own *= s.RetryWay
	} else {
		own *= s.RetryOwn * math.Sqrt(rank)
		yield *= min(s.yields.factor(ofRetries(kindOfOffer(o)), s.Prior/2), 1)
	}
	first, fading := math.Pow(rank, s.Trust), 1/math.Sqrt(count)
	if own == 0 {
		fading *= fading
	}
	c.own = own * fading * yield
	c.expected = (own + s.Retry*first) * fading * s.novelty(t, o, context)
	// A refusal that has often given way may do so for a reason that no fact shows, such as a lighter load.
	c.worth = max(c.expected*yield, first*first*leniency/count)
	if streak := s.life.streak; streak.action == c.action {
		c.worth = max(c.worth, s.Persist*streak.promise*min(yield, 1)/float64(1+4*t.Dry*t.Dry))
	}
}

// novelty is how new a context is to a try, from 0 to 1.
func (s *scout) novelty(t *try, o *sdk.Offer, context factSet) (novelty float64) {
	count := float64(max(t.Count, 1))
	// What is carried may be in the way.
	if l := s.life; o.Way != nil && t.Works == 0 && int32(len(l.carried)) < t.Load && l.loan != nil && s.ownness(t.Reply) > 0 {
		return 1
	}
	least := s.Chance / count
	if s.life.facts.newest() > t.Newest {
		least = max(least, s.Remote/(2*count))
	}
	if t.Contexts.covers(context) {
		return least
	}
	bears := s.bearingOn(s.life.place, o.Things)
	for _, id := range context {
		if !t.Contexts.has(id) {
			novelty += bears(id) * (1 - novelty)
		}
	}
	return max(novelty, s.Together/count, least)
}

// closeFacts is those of the context that concern an offer's things, or were done at its place.
func (s *scout) closeFacts(o *sdk.Offer) factSet {
	l := s.life
	if !slices.Equal(s.index.of, l.facts) || s.index.place != l.place {
		s.index = factIndex{of: l.facts, place: l.place, about: map[string]factSet{}}
		for _, id := range l.facts {
			f := s.facts.get(id)
			if f.Sort != holding && f.Place == l.place {
				s.index.local = append(s.index.local, id)
			}
			for _, thing := range f.Things {
				s.index.about[thing] = s.index.about[thing].with(id)
			}
		}
	}
	var set factSet
	if !o.GetAnywhere() {
		set = s.index.local
	}
	for _, thing := range o.GetThings() {
		set = set.union(s.index.about[thing])
	}
	return set
}

// factIndex sorts a context by what its facts bear on.
type factIndex struct {
	of    factSet
	place string
	local factSet
	about map[string]factSet
}

// bearingOn says how likely facts are to matter to an action at a place, on some things.
func (s *scout) bearingOn(place string, things []string) bearing {
	return func(id factID) float64 {
		switch f := s.facts.get(id); {
		case f.Sort == 0:
			return 0
		case f.Sort == prize:
			return s.Remote / 4 // what won the points is mostly a fact of its own
		case f.concerns(things):
			return s.interest(f)
		case f.Sort == holding:
			return s.Held
		case f.Place == place && s.isLeaving(f.Action):
			return s.Held
		case f.Place == place:
			return s.Local * s.interest(f)
		default:
			return s.Remote * s.interest(f) * s.interest(f)
		}
	}
}

// interest is how likely a fact is to matter to anything. It is less for a deed with a stock reply,
// and least if all that such a deed did was to part with a thing.
func (s *scout) interest(f *fact) float64 {
	switch {
	case f.Sort != deed:
		return 1
	case len(f.Spends) > 0:
		return max(s.ownness(f.Reply), 0.2)
	}
	return max(s.ownness(f.Reply), 0.6)
}

// redoWorth is the worth of doing a known deed, in a context that lacks it.
func (s *scout) redoWorth(f *fact, context factSet) float64 {
	if f.Sort != deed || context.has(f.ID) || !f.Uses.within(context) {
		return 0
	}
	if len(f.Spends) > 0 && (f.Place == "" || s.ownness(f.Reply) < 1) {
		return 0
	}
	interest, lives := s.interest(f), float64(max(f.Lives, 1))
	chance := f.Sought.chance()
	return max(s.Redo*interest*interest/(lives*lives*lives), f.Lift/lives) * chance * chance
}
