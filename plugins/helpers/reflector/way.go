package reflector

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/plugins/internal/route"
	"github.com/cairn/cairn/plugins/sdk"
)

// shortWayBack is the most steps that a way back can take and not be worth a warning.
const shortWayBack = 2

// mostAlike is the most ways that can share a refusal which is still their own.
const mostAlike = 2

func (b *book) noteWay(s *step, l *life) {
	if s.way == nil && !s.moved() || s.exact() || b.definite(s.from) == "" {
		return
	}
	like := &finding{Kind: opening, Place: s.from, Act: s.act, Bearing: s.way.GetBearing()}
	switch {
	case s.moved():
		b.notePassage(like, s, l)
		b.noteToll(s)
	case s.refused() && !l.refusesAll(s.reply):
		l.shut[like.spot()] = l.clock
		// Ways that have never been walked are the map's business.
		if b.state.Map.Edge(s.from, s.act.action()).GetState() == sdk.Walked {
			f := b.open(like)
			f.Cause.fail(l, f.spot(), f.Cause.Always)
		}
	}
}

// notePassage takes in a move along a way that may once have been shut.
func (b *book) notePassage(like *finding, s *step, l *life) {
	when, wasShut := l.shut[like.spot()]
	delete(l.shut, like.spot())
	f, reply := b.find(like), b.state.Map.Edge(s.from, s.act.action()).GetReply()
	switch {
	case f != nil && len(f.Cause.Lacks) > 0:
		b.touched[f] = true
		if !wasShut || len(l.since(when)) > 0 {
			b.passAgain(f, s, l)
		} else if len(f.Evidence) < mostEvidence {
			f.Cause = cause{} // It opened with nothing done, so the first time may have been chance too.
		}
		if wasShut {
			f.Cause.lacked(l.since(when))
		}
	case wasShut:
		if f = b.open(like); f.Against < enough {
			f.Cause, f.Evidence, f.Quote = newCause(l, f.Place), []citation{s.cite}, quote(reply)
			f.Cause.Refusal = f.Quote
			f.Cause.lacked(l.since(when))
			f.Against++
		}
	case f == nil && l.whole:
		// All that is known of an earlier life's refusal is the map's word: credit only deeds done here.
		if dead := b.byKey[key{death, spot{place: s.from}}]; reply == "" || l.refusesAll(reply) || dead != nil && dead.peril(s.act) != nil {
			return
		}
		f = b.open(like)
		f.Cause, f.Evidence, f.Quote = newCause(l, f.Place), []citation{s.cite}, quote(reply)
		f.Cause.Refusal = f.Quote
		f.Cause.lacked(only(l.deeds, func(d deed) bool { return d.Place == s.from && d.Took == "" || f.Cause.named(d) }))
	default:
		return
	}
	// A wall that gives way is more often two places taken for one than a secret door.
	if f.Other = s.to; len(f.Evidence) == 1 && (!b.rare(reply) || f.Bearing == "") {
		if f.Shy = true; b.hasTwin(s.from) {
			f.Cause = cause{}
		}
	}
	if needs, sure := f.Cause.needs(f.spot()); sure && len(f.Evidence) > 1 && b.openingLesson(f) != nil {
		for _, d := range needs {
			// An action on one thing says by itself what it needs.
			if d.Act.joinsThings() {
				b.noteTools(l, d.Act)
			}
		}
	}
}

// passAgain narrows down what opens a way, unless the player only used other words for it.
func (b *book) passAgain(f *finding, s *step, l *life) {
	needs, _ := f.Cause.needs(f.spot())
	for _, need := range needs {
		reworded := func(d deed) bool {
			return d.Place == f.Place && d.onGround() && (d.Act.concerns(need.Act) || need.Act.concerns(d.Act)) && !slices.Contains(f.Cause.Always, d)
		}
		if !l.has(need, f.Place) && slices.ContainsFunc(l.deeds, reworded) {
			return
		}
	}
	f.Cause.succeed(l, f.Place)
	// The deeds that are left once the likeliest are ruled out only happened to come first.
	if len(without(needs, f.Cause.Always)) == len(needs) {
		f.Cause = cause{}
	}
	if len(f.Cause.Lacks) > 0 {
		f.cite(s.cite)
	}
}

func (b *book) openingLesson(f *finding) *sdk.Lesson {
	needs, _ := f.Cause.needs(f.spot())
	isolated, linked := f.Cause.isolated(f.spot())
	afar := slices.ContainsFunc(needs, func(d deed) bool { return d.Place != f.Place })
	if len(needs) == 0 || afar && (len(needs) > 2 || len(f.Evidence) < 2 || !isolated) {
		return nil
	}
	// Of several ways through one door, the first to be found speaks for all.
	for _, other := range b.byPlace[f.Place] {
		if theirs, _ := other.Cause.needs(other.spot()); other.Kind == opening && other.ID < f.ID && other.Other == f.Other && slices.Equal(theirs, needs) {
			return nil
		}
	}
	way := f.Bearing
	if way == "" {
		way = f.Act.quoted()
	}
	l := &sdk.Lesson{Weight: 0.7}
	switch deeds := b.deeds(needs, f.Place); {
	case !isolated || !linked && len(f.Evidence) < 2:
		l.Text = fmt.Sprintf("At %s, %s was shut%s, and open after %s, which may not be why.", b.name(f.Place), way, f.quoted(), deeds)
	case len(f.Evidence) < 2 || slices.ContainsFunc(needs, func(d deed) bool { return d.Shed && !d.worksOnGround() }):
		l.Text = fmt.Sprintf("At %s, %s was shut until %s%s.", b.name(f.Place), way, deeds, f.quoted())
	default:
		l.Text = fmt.Sprintf("At %s, %s is shut in each new life until %s%s.", b.name(f.Place), way, deeds, f.quoted())
	}
	if deeds := f.Cause.preparation(f.spot()); len(deeds) > 0 {
		if others := without(deeds, needs); len(others) > 0 {
			l.Text += " So far, " + b.deeds(others, f.Place) + " always came first."
		}
		l.Advice = &sdk.Advice{Actions: actions(deeds)}
	}
	return l
}

// noteToll takes in what a move cost of the things carried. One such loss may be a theft.
func (b *book) noteToll(s *step) {
	like := &finding{Kind: toll, Place: s.from, Act: s.act, Bearing: s.way.GetBearing(), Things: s.lost(), Shy: true}
	if b.find(like) == nil && len(like.Things) == 0 {
		return
	}
	f := b.open(like)
	switch {
	case len(without(f.Things, s.lost())) < len(f.Things):
		f.cite(s.cite)
	case len(without(f.Things, held(s.after))) < len(f.Things):
		f.Against = enough
	}
}

// noteOneWays looks, for each way that the run took, whether there is a way back.
func (b *book) noteOneWays(steps []*step) {
	m, judged := b.state.Map, map[spot]bool{}
	for _, s := range steps {
		if !s.moved() || s.fatal() || s.way.GetReverse() == nil || judged[spot{s.from, s.act}] || b.definite(s.from) == "" {
			continue
		}
		judged[spot{s.from, s.act}] = true
		like := &finding{Kind: oneWay, Place: s.from, Act: s.act, Bearing: s.way.Bearing, Other: s.to, Second: actOf(s.way.Reverse), Shy: true}
		back, found := m.Edge(s.to, s.way.Reverse), false
		holds := back.GetState() == sdk.Blocked && !m.Edge(s.from, s.act.action()).GetVaries()
		if holds {
			var edges []*sdk.Edge
			edges, found = route.Find(m, s.to, s.from)
			holds = !found || len(edges) > shortWayBack
		}
		// Until every way out has been tried, the passage may only bend.
		untried := slices.ContainsFunc(m.Edges(s.to), func(e *sdk.Edge) bool { return e.State == sdk.Seen })
		if f := b.find(like); f != nil && !holds {
			f.Against, b.touched[f] = enough, true
		} else if holds && !untried && (found || b.rare(back.Reply)) && !b.hasTwin(s.from) && !b.hasTwin(s.to) {
			f := b.open(like)
			f.cite(s.cite)
			f.Other, f.Against, f.Quote = s.to, 0, quote(back.Reply)
		}
	}
}

// noteRefusals finds, for each lesson that quotes a way's refusal, a turn that shows it.
func (b *book) noteRefusals(steps []*step) {
	refusals := map[spot][]*step{}
	for _, s := range steps {
		if s.refused() {
			refusals[spot{s.from, s.act}] = append(refusals[spot{s.from, s.act}], s)
		}
	}
	for _, f := range b.all {
		way := f.spot()
		if f.Kind == oneWay {
			way = spot{f.Other, f.Second}
		}
		i := slices.IndexFunc(refusals[way], func(s *step) bool { return quote(s.reply) == f.Quote })
		if i >= 0 && f.Refused.Run == 0 && (f.Kind == opening || f.Kind == oneWay) {
			f.Refused, b.touched[f] = refusals[way][i].cite, true
		}
	}
}

// hasTwin reports whether another place has this one's title, so that the map may mistake them.
func (b *book) hasTwin(place string) bool {
	title := func(p *sdk.Place) string {
		if i := slices.IndexFunc(p.GetScenes(), func(s *sdk.Scene) bool { return !s.Dark }); i >= 0 {
			return p.Scenes[i].Title
		}
		return ""
	}
	mine := title(b.state.Map.Place(place))
	return mine != "" && slices.ContainsFunc(b.state.Map.Places(), func(p *sdk.Place) bool { return p.Id != place && title(p) == mine })
}

// rare reports whether a way's refusal is its own, and not the one for any wall.
func (b *book) rare(reply string) bool { return reply != "" && b.refusals()[reply] <= mostAlike }

// refusals counts the blocked ways that got each reply.
func (b *book) refusals() map[string]int {
	counts := map[string]int{}
	for _, p := range b.state.Map.Places() {
		for _, e := range b.state.Map.Edges(p.Id) {
			if e.State == sdk.Blocked {
				counts[e.Reply]++
			}
		}
	}
	return counts
}
