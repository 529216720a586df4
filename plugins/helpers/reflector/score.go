package reflector

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

func (b *book) noteScore(s *step, l *life) {
	switch points := s.points; {
	case points > 0 && s.moved() && !s.exact():
		b.noteArrival(s, l)
	case points > 0:
		b.noteGain(s, l)
	case points < 0:
		b.noteLoss(s)
	default:
		b.noteNoScore(s, l)
	}
}

func (b *book) noteArrival(s *step, l *life) {
	like := &finding{Kind: arrival, Place: b.definite(s.to), Other: s.from, Act: s.act, Bearing: s.way.GetBearing()}
	if f := b.find(like); f != nil && l.met[f] {
		return
	}
	f := b.open(like)
	f.cite(s.cite)
	f.Points, f.Against, l.met[f] = s.points, 0, true
}

func (b *book) noteGain(s *step, l *life) {
	// Points that come with a refusal may be for something earlier, or for the time that passed.
	like := &finding{Kind: gain, Place: s.from, Act: s.act, Things: s.gained(), Shy: s.refused()}
	if f := b.find(like); f != nil && l.met[f] && f.Against == 0 {
		return
	}
	f := b.open(like)
	if len(f.Evidence) == 0 || f.Place != s.from && f.Against > 0 {
		b.move(f, s.from)
		f.Act, f.Cause = s.act, newCause(l, s.from)
	} else if f.Place == s.from {
		f.Cause.succeed(l, f.Place)
	}
	f.cite(s.cite)
	f.Points, f.Against, l.met[f] = s.points, 0, true
}

func (b *book) noteLoss(s *step) {
	like := &finding{Kind: loss, Place: s.from, Act: s.act, Bearing: s.way.GetBearing(), Exact: s.exact()}
	others := len(only(b.byPlace[s.from], func(f *finding) bool { return f.Kind == loss }))
	if like.Shy = !s.changed() || others > 0; others >= mostNamed && b.find(like) == nil {
		return // A place where many things cost points has told its story.
	}
	f := b.open(like)
	if f.Place != s.from {
		b.move(f, "")
	}
	f.cite(s.cite)
	f.Points = -s.points
}

// noteNoScore weighs a step against the gains and losses that it should have brought.
func (b *book) noteNoScore(s *step, l *life) {
	miss := func(f *finding) { f.Against, l.met[f], b.touched[f] = min(f.Against+1, enough), true, true }
	if f := b.byKey[key{arrival, spot{place: s.to}}]; f != nil && s.moved() && l.whole && !l.met[f] {
		miss(f)
	}
	for _, f := range b.byPlace[s.from] {
		switch {
		case f.Act != s.act:
			b.noteFailedNeed(f, s, l)
		case f.Kind == loss && !s.refused():
			f.Against, b.touched[f] = min(f.Against+1, enough), true
		case f.Kind == gain && l.whole && !l.met[f]:
			b.touched[f] = true
			inHand := len(f.Things) > 0 && slices.Contains(held(s.before), f.Things[0])
			if !inHand && !f.Cause.fail(l, f.spot(), f.Cause.Always) {
				miss(f)
			}
		}
	}
}

// noteFailedNeed learns, from the refusal of a deed that f needs, what that deed needs in turn.
func (b *book) noteFailedNeed(f *finding, s *step, l *life) {
	i := slices.IndexFunc(f.Cause.Always, func(d deed) bool { return d.Act == s.act && d.Place == s.from })
	if i < 0 || !s.refused() || l.has(f.Cause.Always[i], f.Place) {
		return
	}
	if needs, _ := f.Cause.needs(f.spot()); slices.Contains(needs, f.Cause.Always[i]) {
		f.Cause.fail(l, spot{s.from, s.act}, f.Cause.Always[:i])
		b.touched[f] = true
	}
}

// noteTools records where the player got the things that a useful action names.
func (b *book) noteTools(l *life, use act) {
	named := only(l.deeds, func(d deed) bool { return d.Took != "" && d.Place != "" && d.Act != use && d.serves(use) })
	for _, d := range named {
		twins := only(named, func(other deed) bool { return noun(other.Took) == noun(d.Took) })
		// The lesson on the points for taking a thing already says where it is.
		scored := slices.ContainsFunc(b.byPlace[d.Place], func(f *finding) bool { return f.Kind == gain && slices.ContainsFunc(f.Things, d.took) })
		if len(twins) == 1 && !scored {
			f := b.open(&finding{Kind: tool, Place: d.Place, Act: d.Act, Things: []string{noun(d.Took)}, Second: use})
			if f.Place == d.Place {
				f.cite(l.shown[d])
			}
		}
	}
}

func (b *book) gainLesson(f *finding) *sdk.Lesson {
	l := &sdk.Lesson{
		Text:   fmt.Sprintf("%s scored %d", b.doing(f.Place, f.Act, ""), f.Points),
		Weight: 0.5 + float32(min(f.Points, 25))/100,
	}
	if len(f.Things) > 0 && !slices.ContainsFunc(f.Things, f.Act.names) {
		l.Text += " (it took " + things(f.Things) + ")"
	}
	needs, sure := f.Cause.needs(f.spot())
	telling := func(d deed) bool {
		return d.Act != f.Act && (d.serves(f.Act) || sure && d.Place == f.Place && len(f.Evidence) > 1)
	}
	if needs = only(needs, telling); len(needs) > 0 {
		l.Text += ", after " + b.deeds(needs, f.Place)
	}
	l.Text += "."
	if f.Place != "" {
		l.Advice = &sdk.Advice{Actions: append(actions(f.Cause.preparation(f.spot())), f.Act.action())}
	}
	return l
}

func (b *book) arrivalLesson(f *finding) *sdk.Lesson {
	if f.Place == "" {
		return &sdk.Lesson{Place: f.Other, Weight: 0.4, Text: fmt.Sprintf("%s scored %d.", b.doing(f.Other, f.Act, f.Bearing), f.Points)}
	}
	way := f.Bearing
	if way == "" {
		way = "by " + f.Act.quoted()
	}
	// It is told at the place before, since whoever has arrived has the points.
	text := fmt.Sprintf("Reaching %s scored %d; one way there is %s from %s.", b.name(f.Place), f.Points, way, b.name(f.Other))
	return &sdk.Lesson{Place: f.Other, Weight: 0.4, Text: text}
}

func (b *book) lossLesson(f *finding) *sdk.Lesson {
	l := &sdk.Lesson{Weight: 0.5, Text: fmt.Sprintf("%s lowered the score by %d.", b.doing(f.Place, f.Act, f.Bearing), f.Points)}
	if f.Place != "" && len(f.Evidence) > 1 && f.Against == 0 {
		l.Advice = &sdk.Advice{Avoid: true, Actions: []*sdk.Action{f.Act.action()}}
	}
	return l
}
