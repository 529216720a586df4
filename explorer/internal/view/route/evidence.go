package route

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/explorer/internal/view/lived"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	// mostSamples bounds each half of a set of samples.
	mostSamples = 20
	// mostDoings is how many doings of one deed in a life are told apart.
	mostDoings = 4
	// A reply of tellingWords or more is taken to be its deed's own.
	tellingWords = 4
	// A deed that has had chancyReplies different replies, as a blow in a fight has, may not work at once.
	chancyReplies = 3
)

// samples are some of the states in which something happened: the smallest, which say most about
// what is needed, and the latest.
type samples struct {
	smallest, latest []state
	count            int
}

func (s *samples) add(st state) {
	s.count++
	if len(s.smallest) < mostSamples {
		s.smallest = append(s.smallest, st)
		return
	}
	largest := 0
	for i, other := range s.smallest {
		if len(other) > len(s.smallest[largest]) {
			largest = i
		}
	}
	same := func(other state) bool { return slices.Equal(st, other) }
	switch {
	case len(st) < len(s.smallest[largest]) && !slices.ContainsFunc(s.smallest, same):
		s.smallest[largest] = st
	case len(s.latest) < mostSamples:
		s.latest = append(s.latest, st)
	default:
		s.latest[s.count%mostSamples] = st
	}
}

func (s *samples) all() []state { return slices.Concat(s.smallest, s.latest) }

// weight is how many times each sample stands for.
func (s *samples) weight() float64 {
	return float64(s.count) / float64(max(len(s.smallest)+len(s.latest), 1))
}

// trial is what has come of an action at a place. A life counts until the action first works in it.
type trial struct {
	spot
	// The states before it moved the player, did something else, and failed.
	moved, done, failed samples
	// refusal is the id of the latest failure's text.
	refusal uint32
	// led counts every move, by where it ended.
	led map[place]moves
	// deadly says that a life has ended in it.
	deadly bool
	// isWay says that the domain took it for an attempt to go somewhere.
	isWay bool
	// again says that it has moved the player twice in one life.
	again bool
	// deed is the fact of its first doing. Actions with one telling reply share theirs.
	deed fact
	// gains counts the things that it gave for the first time in a life, and spends are what it took.
	gains  map[fact]int
	spends state
	// replies are the first few different ones, and streak is the most tries in a row that ended in a doing.
	replies []string
	streak  int

	// The lives in which it last worked and last failed, with the size of the state at that failure.
	workedIn, failedIn *life
	failedWith         int
	// needs are kept until there is new evidence. They are of the edge that ends at needsFor.
	needs    []need
	needsFor place
}

// moves counts those of a trial that ended at one place.
type moves struct {
	count int
	// age is that of the life at the first. once says that all were at that age, as those of its replays are.
	age  int
	once bool
}

func (m moves) with(age int) moves {
	if m.count == 0 {
		return moves{count: 1, age: age, once: true}
	}
	return moves{count: m.count + 1, age: m.age, once: m.once && age == m.age}
}

func (t *trial) chancy() bool { return len(t.replies) >= chancyReplies }

// moment is how a life stands.
type moment struct {
	at    place
	facts state
	// lost says where things were last carried, the latest last. It is shared, and only appended to.
	lost []loss
	// trail is the life so far. chores counts the domain's own turns in it, and gropes its moves into the dark.
	trail          []stride
	chores, gropes int
}

type loss struct {
	things state
	at     place
}

// stride is an action and where it left the player.
type stride struct {
	action uint32
	to     place
}

// life follows the runs of one life.
type life struct {
	moment
	start   start
	dark    bool
	carried uint32
	// takers are the trials by which it came by its things.
	takers map[fact]*trial
	// passed holds the actions that have moved it, by where.
	passed map[spot]bool
	// read counts the turns of its latest run that have been taken in.
	read int
	// inARow counts the tries of the latest action since another.
	inARow int
	// shown are the turns of this stay that only showed something, after the one that began it.
	shown []lived.Turn
	// signature stands for the seed and all actions so far.
	signature uint64
}

// follow takes in the turns of a run that are new.
func (g *Guide) follow(run uint32) {
	turns, began := g.index.Turns(run), g.index.Run(run)
	l := g.lives[run]
	ignored := run != g.only && (began.Forget || g.only != 0)
	if ignored || len(turns) == 0 || l != nil && l.read == len(turns) {
		return
	}
	if l == nil {
		l = &life{start: start{began.Seed, opening(turns)}, takers: map[fact]*trial{}, passed: map[spot]bool{}}
		l.signature = began.Seed ^ uint64(l.start.opening)<<56
		if before := g.lives[run-1]; began.CarriedOn && before != nil {
			l.moment, l.start, l.signature, l.carried = before.moment, before.start, before.signature, before.carried
			l.takers, l.passed = before.takers, before.passed
		}
		g.lives[run], g.latest = l, l.start
	}
	for l.read < len(turns) {
		end := l.read + 1
		for end < len(turns) && turns[end].Actor() == sdk.ByDomain {
			end++
		}
		g.live(l, turns[l.read:end])
		l.read = end
	}
}

// opening counts the turns that the domain typed as a run began.
func opening(turns []lived.Turn) (typed int) {
	for typed+1 < len(turns) && turns[typed+1].Actor() == sdk.ByDomain {
		typed++
	}
	return typed
}

// live takes in a turn, with those that the domain typed to complete its cues.
func (g *Guide) live(l *life, group []lived.Turn) {
	first, last := group[0], group[len(group)-1]
	if first.Actor() == sdk.ByRoot {
		return
	}
	before, to := l.moment, g.placeOf[last.Place]
	var gained, lost state
	if last.Carried != l.carried {
		had, has := g.things(l.carried), g.things(last.Carried)
		gained, lost = has.without(had...), had.without(has...)
		l.facts, l.carried = l.facts.without(lost...).with(gained...), last.Carried
		gained, lost = g.lessRenamed(l, gained, lost, first)
	}
	if len(lost.only(g.isPlainThing)) > 0 {
		l.lost = append(slices.Clip(l.lost), loss{lost, to})
	}
	l.at = to
	moved := to != before.at || last.Effect() == sdk.EffectMoved
	if first.Actor() == sdk.ByPlayer {
		l.step(first.Action, to, len(group)-1)
		g.compare(l, group)
		g.learn(l, before, outcome{group: group, moved: moved, gained: gained, lost: lost})
	}
	if last.Died() {
		l.at = 0
		return
	}
	if moved || last.Dark() != l.dark {
		g.seeLight(l, before, last.Dark(), moved)
	}
	if moved && last.Dark() {
		l.gropes++
	}
	if moved {
		l.shown = append(l.shown[:0], first)
		g.arrive(l)
	}
	l.dark = last.Dark()
}

func (l *life) step(action uint32, to place, chores int) {
	if len(l.trail) == 0 || l.trail[len(l.trail)-1] != (stride{action, to}) {
		l.inARow = 0
	}
	l.inARow++
	l.chores += chores
	l.trail = append(l.trail, stride{action, to})
}

// outcome is what came of a player's action.
type outcome struct {
	group        []lived.Turn
	moved        bool
	gained, lost state
}

func (g *Guide) trialAt(s spot) *trial {
	t := g.trials[s]
	if t == nil {
		t = &trial{spot: s}
		g.trials[s] = t
	}
	return t
}

// learn adds an action's outcome to its trial, and any deed to the life's facts.
func (g *Guide) learn(l *life, before moment, o outcome) {
	first, last := o.group[0], o.group[len(o.group)-1]
	s, effect := spot{before.at, first.Action}, last.Effect()
	if first.Way != 0 {
		s.action = first.Way
	}
	changed := effect == sdk.EffectChanged || effect == sdk.EffectUnknown && first.Way == 0 || effect != sdk.EffectNone && len(o.gained) > 0
	switch {
	case before.at == 0:
	case last.Died() || !o.moved && !changed && (effect == sdk.EffectNone || first.Way != 0):
		// What fails in the dark says nothing of what else it needs.
		if !l.dark {
			t := g.trialAt(s)
			t.deadly = t.deadly || last.Died()
			g.fail(l, t, before.facts, first.Text)
		}
	case o.moved:
		t := g.trialAt(s)
		if t.led == nil {
			t.led = map[place]moves{}
		}
		t.led[l.at] = t.led[l.at].with(len(l.trail))
		t.isWay, t.again = first.Way != 0, t.again || l.passed[s]
		l.passed[s] = true
		t.work(l, &t.moved, before.facts)
	case changed:
		g.do(l, before, s, o)
	default:
		l.shown = append(l.shown, first)
	}
}

func (t *trial) work(l *life, as *samples, facts state) {
	if t.workedIn != l {
		t.workedIn, t.needs = l, nil
		as.add(facts)
	}
}

func (g *Guide) fail(l *life, t *trial, facts state, text uint32) {
	if t.workedIn == l || t.failedIn == l && t.failedWith == len(facts) {
		return
	}
	for thing := range t.gains {
		if l.hasHeld(thing) {
			return
		}
	}
	t.failedIn, t.failedWith, t.refusal, t.needs = l, len(facts), text, nil
	t.failed.add(facts)
}

func (m moment) hasHeld(thing fact) bool {
	return m.facts.has(thing) || slices.ContainsFunc(m.lost, func(l loss) bool { return l.things.has(thing) })
}

// do takes in an action that changed something, and left the player in place.
func (g *Guide) do(l *life, before moment, s spot, o outcome) {
	taken, spent := o.gained.only(g.isPlainThing), o.lost.only(g.isPlainThing)
	fresh := taken.only(func(f fact) bool { return !before.hasHeld(f) })
	switch {
	case len(taken) == 0 && len(o.gained) > 0:
		s.place = anywhere
	case len(fresh) > 0:
		before.facts = g.reveal(l, before.facts, fresh)
	case len(taken) > 0:
		// Where a life has put a thing down is not where another will find it.
		return
	}
	reply := g.firstLine(o.group[0].Text)
	if len(spent) > 0 && len(taken) == 0 && !telling(reply) && g.onlyNames(s.action, spent) {
		// It was only put down, which a life that never took it has no need of.
		return
	}
	t := g.trialAt(s)
	if t.workedIn != l {
		g.gain(t, o.gained.with(g.formerNames(t, o.gained)...))
		t.spends = spent
	}
	for _, f := range taken {
		l.takers[f] = t
	}
	t.work(l, &t.done, before.facts)
	if s.place == anywhere || len(taken) > 0 && !telling(reply) {
		return
	}
	g.noteDeed(l, t, reply)
	if len(o.gained)+len(o.lost) == 0 {
		t.streak = max(t.streak, l.inARow)
		if !t.chancy() && !slices.Contains(t.replies, reply) {
			t.replies = append(t.replies, reply)
		}
	}
}

// onlyNames reports whether an action has at most one word beside those that name some things.
func (g *Guide) onlyNames(action uint32, things state) bool {
	others := words(g.line(action))
	for _, f := range things {
		name := words(g.meanings[f].thing)
		others = slices.DeleteFunc(others, func(w string) bool { return slices.Contains(name, w) })
	}
	return len(others) <= 1
}

func (g *Guide) gain(t *trial, things state) {
	for _, f := range things {
		if t.gains == nil {
			t.gains = map[fact]int{}
		}
		if t.gains[f] == 0 {
			g.givers[f] = append(g.givers[f], t)
		}
		t.gains[f]++
	}
}

// noteDeed adds a doing to a life's facts.
func (g *Guide) noteDeed(l *life, t *trial, reply string) {
	if t.deed == 0 {
		key := saying{t.place, reply}
		if g.deeds[key] == 0 || !telling(reply) {
			g.deeds[key] = g.factOf(meaning{deed: t.spot, nth: 1})
		}
		t.deed = g.deeds[key]
		g.givers[t.deed] = append(g.givers[t.deed], t)
	}
	doing := t.deed
	for nth := 2; l.facts.has(doing) && nth <= mostDoings; nth++ {
		doing = g.factOf(meaning{deed: g.meanings[t.deed].deed, nth: nth})
	}
	l.facts = l.facts.with(doing)
}

// reveal counts a look as a deed if it first told of a thing that is now taken, and gives the state with it.
func (g *Guide) reveal(l *life, facts, things state) state {
	for i, turn := range l.shown {
		if len(g.named(things, g.index.Texts()[turn.Text])) == 0 {
			continue
		}
		// The first began the stay, and so the thing was in plain sight.
		if i > 0 && len(g.named(things, g.line(turn.Action))) == 0 {
			t := g.trialAt(spot{l.at, turn.Action})
			t.work(l, &t.done, facts)
			if !l.facts.has(t.deed) {
				g.noteDeed(l, t, "")
			}
			return facts.with(t.deed)
		}
		break
	}
	return facts
}

// saying is a reply's first line at a place.
type saying struct {
	place place
	line  string
}

// firstLine is the part of a text that answers the action; passing events come after it.
func (g *Guide) firstLine(text uint32) string {
	line, _, _ := strings.Cut(strings.TrimSpace(g.index.Texts()[text]), "\n")
	return line
}

func telling(reply string) bool { return strings.Count(reply, " ") >= tellingWords-1 }

func (g *Guide) line(action uint32) string { return sdk.Line(g.index.Action(action)) }
