package reflector

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/plugins/sdk"
)

func (b *book) noteLight(s *step, l *life) {
	switch {
	case s.changed() && s.wasDark() && !s.isDark() && s.after.GetScene() != nil:
		// A deed that names nothing carried may work on something fixed, such as a switch.
		like := &finding{Kind: light, Place: s.from, Act: s.act}
		if slices.ContainsFunc(s.before.GetCarried(), func(thing string) bool { return s.act.concerns(act{Name: "the " + thing}) }) {
			like.Place = ""
		}
		b.open(like).cite(s.cite)
		b.noteTools(s, l, s.act)
	case s.moved() && s.isDark():
		if f := b.byKey[key{kind: lit}]; f != nil && l.whole {
			f.Cause.lacked(only(f.Cause.Always, func(d deed) bool { return !l.has(d, "") && !d.Shed }))
			b.touched[f] = true
		}
	case s.moved() && l.whole && slices.ContainsFunc(b.state.Map.Place(s.to).GetScenes(), (*sdk.Scene).GetDark):
		b.noteLit(s, l)
	}
}

// noteLit takes in an arrival, with light, at a place that has been dark.
func (b *book) noteLit(s *step, l *life) {
	for _, d := range l.deeds {
		if f := b.byKey[key{light, spot{act: d.Act}}]; f != nil {
			b.open(f).cite(s.cite)
			b.noteTools(s, l, d.Act)
			return
		}
	}
	f := b.open(&finding{Kind: lit, Other: s.to, Shy: true})
	if f.Cause.succeed(l, ""); len(f.Cause.Always) == 0 {
		f.Cause, f.Evidence, f.Other = newCause(l, ""), nil, s.to
	}
	f.cite(s.cite)
}

func (b *book) lightLesson(f *finding) *sdk.Lesson {
	return &sdk.Lesson{
		Text:   fmt.Sprintf("%s brought light in the dark.", b.doing(f.Place, f.Act, "")),
		Weight: 0.85, Advice: &sdk.Advice{Actions: []*sdk.Action{f.Act.action()}, InDark: true},
	}
}

// litLesson speaks only when few deeds are left that could have made the difference.
func (b *book) litLesson(f *finding) *sdk.Lesson {
	needs := only(f.Cause.Always, func(d deed) bool {
		return len(f.Cause.Lacks) > 0 && !slices.ContainsFunc(f.Cause.Lacks, func(lack []deed) bool { return !slices.Contains(lack, d) })
	})
	if len(needs) == 0 || len(needs) > 2 {
		return nil
	}
	place := needs[0].Place
	return &sdk.Lesson{
		Text:  fmt.Sprintf("Dark places such as %s were lit after %s.", b.name(f.Other), b.deeds(needs, "")),
		Place: place, Weight: 0.8,
		Advice: &sdk.Advice{Actions: actions(only(needs, func(d deed) bool { return d.Place == place }))},
	}
}
