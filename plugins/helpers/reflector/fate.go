package reflector

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/internal/prompt"
	"github.com/cairn/cairn/plugins/sdk"
)

// A fate is all the deaths that were told in the same last words. One that has come at
// roamingPlaces or more belongs to no place, unless a place has had one in every homeShare.
const (
	roamingPlaces = 3
	homeShare     = 4
	mostFateSites = 32
)

// lastWords is the end of the reply to a fatal action, which is where its cause is told.
func lastWords(reply string) string {
	lines := strings.Split(strings.TrimSpace(banner.ReplaceAllString(strings.TrimSpace(reply), "")), "\n")
	text := strings.Join(strings.Fields(strings.Join(lines, " ")), " ")
	for len(text) > longestQuote {
		end := strings.IndexAny(text[:len(text)-20], ".!?")
		if end < 0 {
			return quote(text)
		}
		text = strings.TrimLeft(text[end+1:], `.!?" `)
	}
	return text
}

// fateOf names the way that a step's death was told: by its last sentence.
func fateOf(s *step) string {
	told := strings.TrimSpace(banner.ReplaceAllString(strings.TrimSpace(s.reply), ""))
	text := strings.TrimRight(lastWords(told[strings.LastIndex(told, "\n")+1:]), `.!?" `)
	return strings.TrimSpace(text[strings.LastIndexAny(text, ".!?")+1:])
}

// noteFate counts a death towards its fate. One in an exact state is that state's alone.
func (b *book) noteFate(s *step) *finding {
	if s.exact() {
		return &finding{Kind: fate}
	}
	f := b.open(&finding{Kind: fate, Act: act{Name: fateOf(s)}, Things: words(s.act.line()), Sites: map[string]int{}})
	f.died(s)
	// Things keeps the words that every one of the fatal actions ended with.
	mine, n := words(s.act.line()), 0
	for n < min(len(mine), len(f.Things)) && mine[len(mine)-1-n] == f.Things[len(f.Things)-1-n] {
		n++
	}
	if f.Things = prompt.Last(f.Things, n); s.wasDark() {
		f.For++
	} else if f.Sites == nil {
		f.Sites = map[string]int{s.from: 1}
	} else if f.Sites[s.from] > 0 || len(f.Sites) < mostFateSites {
		f.Sites[s.from]++
	}
	if !s.wasDark() && !b.fatalWay(s.from, s.act, s.way.GetBearing()) {
		f.Stray++
	}
	return f
}

// ofTheDark reports whether most such deaths came in the dark. The rest came as a light failed.
func (f *finding) ofTheDark() bool { return 2*f.For > f.Runs }

// strays reports whether a fate mostly comes with no fatal way, and at more places than one, as a timer's or a
// wanderer's does. A way that it has followed is then no more to blame than any other action.
func (f *finding) strays() bool { return len(f.Sites) > 1 && 2*f.Stray > f.Runs }

// roamsPast reports whether a fate only happened to come at a place.
func (f *finding) roamsPast(place string) bool {
	return f.ofTheDark() || len(f.Sites) >= roamingPlaces && f.Sites[place]*homeShare < f.Runs+1
}

// clearPlaces takes back from places the deaths that their fate has turned out not to owe to them.
func (b *book) clearPlaces(fate *finding) {
	for place := range fate.Sites {
		f := b.byKey[key{death, spot{place: b.state.Map.Resolve(place)}}]
		if f == nil {
			continue
		}
		// Its lesson may have to claim less.
		b.touched[f] = true
		if !fate.roamsPast(place) {
			continue
		}
		for _, p := range f.Perils {
			if p.Fate == fate.Act.Name && (fate.strays() || !b.fatalWay(f.Place, p.Act, p.Bearing)) {
				f.Perils, f.Runs, f.Evidence, b.touched[f] = without(f.Perils, []*peril{p}), f.Runs-p.Deaths, without(f.Evidence, p.Cites), true
			}
		}
		if len(f.Perils) > 0 {
			f.Quote = f.Perils[0].Quote
		}
		for _, p := range f.Perils {
			for _, c := range p.Cites {
				f.cite(c)
			}
		}
	}
}

// fatalWay reports whether an action is a way that has never been walked. However often the same
// words tell of such a death, it is the way that kills, unless their fate strays.
func (b *book) fatalWay(place string, a act, bearing string) bool {
	return bearing != "" && b.state.Map.Edge(place, a.action()).GetState() == sdk.Fatal
}

// likeTheDark reports whether a peril's death has also come in the dark, so that a failed light
// may be to blame.
func (b *book) likeTheDark(p *peril) bool {
	f := b.find(&finding{Kind: fate, Act: act{Name: p.Fate}})
	return f != nil && f.For > 0
}

// comesAnyway reports whether a peril's death has also come elsewhere, after actions that have nothing in common.
func (b *book) comesAnyway(p *peril) bool {
	f := b.find(&finding{Kind: fate, Act: act{Name: p.Fate}})
	return f != nil && f.strays() && len(f.Things) == 0
}

func (b *book) fateLesson(f *finding) *sdk.Lesson {
	if f.For > 0 || len(f.Sites) < roamingPlaces || f.Against > 0 && !f.strays() {
		return nil
	}
	places := slices.Sorted(maps.Keys(f.Sites))
	where := fmt.Sprintf("at %s, %s and elsewhere", b.name(places[0]), b.name(places[1]))
	if len(f.Things) > 0 {
		return &sdk.Lesson{Weight: 0.85, Text: fmt.Sprintf("Actions that end in '%s' were fatal %s, in %s%s.", strings.Join(f.Things, " "), where, f.runs(), f.quoted())}
	}
	return &sdk.Lesson{Weight: 0.6, Text: fmt.Sprintf("One kind of death is tied to no place: it came %s, in %s%s.", where, f.runs(), f.quoted())}
}
