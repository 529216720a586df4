package reflector

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/plugins/internal/prompt"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	mostPerils = 6
	mostThings = 16
	// enough trials against a finding retire it.
	enough = 3
	// mostDarkMoves is how many moves in the dark are weighed before the older ones count half.
	mostDarkMoves = 64
)

// peril is an action at a place that death has followed.
type peril struct {
	Act     act    `json:"act"`
	Bearing string `json:"bearing,omitempty"`
	Quote   string `json:"quote,omitempty"`
	// Fate is that of its first death, and Cites are its first few.
	Fate     string     `json:"fate,omitempty"`
	Cites    []citation `json:"cites,omitempty"`
	Deaths   int        `json:"deaths"`
	Survived int        `json:"survived,omitempty"`
	// DiedWith is all that was carried at any of the deaths; LivedWith what was at every survival.
	DiedWith  []string `json:"died_with,omitempty"`
	LivedWith []string `json:"lived_with,omitempty"`
}

func (f *finding) peril(a act) *peril {
	if i := slices.IndexFunc(f.Perils, func(p *peril) bool { return p.Act == a }); i >= 0 {
		return f.Perils[i]
	}
	return nil
}

func (f *finding) died(s *step) {
	f.cite(s.cite)
	if f.Runs++; f.Quote == "" {
		f.Quote = lastWords(s.reply)
	}
}

// noteDeath takes in a fatal step, the last of its run's steps.
func (b *book) noteDeath(s *step, l *life, steps []*step) {
	if s.placeless() {
		return
	}
	fate := b.noteFate(s)
	b.clearPlaces(fate)
	if s.wasDark() {
		f := b.open(&finding{Kind: darkness})
		f.died(s)
		if s.way != nil {
			f.For++
		}
		if in := l.intoDark; in != nil && in.from != "" {
			b.open(&finding{Kind: darkWay, Place: in.from, Act: in.act, Bearing: in.way.GetBearing(), Shy: true}).died(s)
		}
		return
	}
	if b.fatalWay(s.from, s.act, s.way.GetBearing()) && !fate.ofTheDark() && !fate.strays() {
		// The lessons on the ways say all that there is to say.
		fate.Against = 1
	} else if fate.roamsPast(s.from) {
		return
	}
	f := b.open(&finding{Kind: death, Place: s.from, Things: prompt.Last(s.surelyCarried(), mostThings)})
	f.died(s)
	f.Things = only(f.Things, func(t string) bool { return slices.Contains(s.surelyCarried(), t) })
	p := f.peril(s.act)
	if p == nil {
		if len(f.Perils) == mostPerils {
			return
		}
		p = &peril{Act: s.act, Bearing: s.way.GetBearing(), Quote: lastWords(s.reply), Fate: fate.Act.Name}
		f.Perils = append(f.Perils, p)
		f.Quote = f.Perils[0].Quote
		for _, earlier := range steps {
			if earlier != s && earlier.from == s.from && earlier.act == s.act && !earlier.refused() {
				p.survive(earlier)
			}
		}
		if b.state.Map.Edge(s.from, s.act.action()).GetState() == sdk.Walked {
			p.Survived = max(p.Survived, 1)
		}
	}
	if p.Deaths++; len(p.Cites) < mostEvidence {
		p.Cites = append(p.Cites, s.cite)
	}
	p.DiedWith = prompt.Last(append(without(p.DiedWith, s.before.GetCarried()), s.before.GetCarried()...), 2*mostThings)
}

func (p *peril) survive(s *step) {
	if p.Survived == 0 {
		p.LivedWith = prompt.Last(s.surelyCarried(), mostThings)
	}
	p.LivedWith = only(p.LivedWith, func(t string) bool { return slices.Contains(s.surelyCarried(), t) })
	p.Survived = min(p.Survived+1, enough)
}

func (b *book) noteSurvival(s *step) {
	if s.wasDark() {
		if s.way != nil && s.isDark() {
			f := b.open(&finding{Kind: darkness})
			if f.Against++; f.For+f.Against > mostDarkMoves {
				f.For, f.Against = f.For/2, f.Against/2
			}
		}
		return
	}
	if f := b.byKey[key{death, spot{place: s.from}}]; f != nil {
		// An action that was refused wasn't done, and so wasn't survived.
		if p := f.peril(s.act); p != nil && !s.refused() {
			p.survive(s)
			b.touched[f] = true
		}
	}
}

// vetoes lists the actions that have killed again and never been survived, by a death of their own. Where
// death has followed several actions the place may be to blame, and it takes one death more.
func (b *book) vetoes(f *finding) []*peril {
	least := 2
	if len(f.Perils) > 2 {
		least = 3
	}
	return only(f.Perils, func(p *peril) bool { return f.Place != "" && p.Survived == 0 && p.Deaths >= least && !b.comesAnyway(p) })
}

const comesAnyway = " That death has also come elsewhere, after other actions."

func (b *book) deathLesson(f *finding) *sdk.Lesson {
	if len(f.Perils) == 0 || len(b.vetoes(f)) == 0 && len(only(f.Perils, b.likeTheDark)) == len(f.Perils) {
		return nil
	}
	p, l := f.Perils[0], &sdk.Lesson{Weight: 0.9}
	if f.Runs == 1 && p.Survived >= enough {
		return nil
	}
	var vetoed []string
	for _, veto := range b.vetoes(f) {
		l.Advice = &sdk.Advice{Avoid: true, Actions: append(l.Advice.GetActions(), veto.Act.action())}
		vetoed = append(vetoed, veto.Act.quoted())
	}
	if len(f.Perils) > 1 {
		worst := slices.MaxFunc(f.Perils, func(a, b *peril) int { return a.Deaths - b.Deaths })
		l.Text = fmt.Sprintf("%s is dangerous: death came there in %s, after different actions. One was %s (“%s”).",
			b.name(f.Place), f.runs(), worst.Act.quoted(), worst.Quote)
		l.Text += when(b.comesAnyway(worst), comesAnyway)
		l.Text += when(len(vetoed) > 0, " Never survived: "+prompt.And(vetoed)+".")
		return l
	}
	if len(vetoed) > 0 {
		// Of many things carried, none stands out.
		carrying := when(len(f.Things) > 0 && len(f.Things) <= 2, ", carrying "+things(f.Things))
		l.Text = fmt.Sprintf("%s was fatal in %s%s%s.", b.doing(f.Place, p.Act, p.Bearing), f.runs(), carrying, f.quoted())
		return l
	}
	// The death may be another's doing, whatever the player did or carried.
	l.Text = fmt.Sprintf("Death came at %s in %s, after %s%s.", b.name(f.Place), f.runs(), p.Act.quoted(), f.quoted())
	if p.Bearing != "" {
		l.Text = fmt.Sprintf("Death came on going %s from %s, in %s%s.", p.Bearing, b.name(f.Place), f.runs(), f.quoted())
	} else if p.Deaths == 1 {
		l.Weight = 0.65
	}
	if b.comesAnyway(p) {
		l.Text, l.Weight = l.Text+comesAnyway, 0.65
		return l
	}
	if saving := without(p.LivedWith, p.DiedWith); p.Deaths > 1 && len(saving) > 0 && len(saving) <= mostNamed {
		l.Text += " That action was survived with " + things(saving) + " in hand."
	} else if p.Survived > 0 {
		l.Text += " That action has also been survived."
	}
	return l
}

func darknessLesson(f *finding) *sdk.Lesson {
	if f.For == 0 {
		return &sdk.Lesson{Weight: 0.8, Text: fmt.Sprintf("Being in the dark was fatal in %s%s.", f.runs(), f.quoted())}
	}
	l := &sdk.Lesson{Weight: 0.95, Text: fmt.Sprintf("Moving about in the dark was fatal in %s%s.", f.runs(), f.quoted())}
	switch {
	case f.Against > 9*f.For:
		l.Text = fmt.Sprintf("Death came in the dark in %s%s, but moving about there is mostly survived.", f.runs(), f.quoted())
	case f.Runs > 1:
		l.Advice = &sdk.Advice{Avoid: true, InDark: true}
	}
	return l
}
