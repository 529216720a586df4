package prose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cairn/cairn/plugins/sdk"
)

const mostOffers = 150

// candidate is an offer before it is made.
type candidate struct {
	line     string
	rank     float32
	anywhere bool
}

// use is a verb with one object. Its rank is higher for the kinds of thing that it suits.
type use struct {
	verb       string
	rank       float32
	kind       wordSet
	rankOfKind float32
}

var (
	usesInSight = []use{
		{"open", 0.5, portals, 0.7}, {"move", 0.28, coverings, 0.5}, {"search", 0.24, coverings, 0.35},
		{"push", 0.22, controls, 0.6}, {"pull", 0.18, controls, 0.45}, {"enter", 0.18, vehicles, 0.4},
		{"climb", 0.15, climbables, 0.4}, {"look under", 0.14, coverings, 0.3}, {"read", 0.12, writings, 0.35},
		{"turn", 0.12, controls, 0.35}, {"turn on", 0.12, lights, 0.3}, {"look behind", 0.08, coverings, 0.15},
		{"break", 0.07, nil, 0}, {"touch", 0.07, nil, 0}, {"knock on", 0, portals, 0.15}, {"ring", 0, controls, 0.1},
	}
	usesCarried = []use{
		{"examine", 0.4, nil, 0}, {"open", 0.35, containers, 0.55}, {"read", 0.2, writings, 0.45}, {"wear", 0.14, garments, 0.45},
		{"search", 0.1, containers, 0.2}, {"push", 0.08, controls, 0.3}, {"wave", 0.1, nil, 0}, {"rub", 0.1, nil, 0},
		{"shake", 0.08, nil, 0}, {"eat", 0.04, foods, 0.12}, {"drink", 0.04, nil, 0}, {"play", 0.06, nil, 0}, {"ring", 0, controls, 0.2},
	}
	usesAlone = []candidate{
		{line: "wait", rank: 0.12}, {line: "listen", rank: 0.06}, {line: "jump", rank: 0.05}, {line: "pray", rank: 0.05},
		{line: "dig", rank: 0.05}, {line: "stand", rank: 0.1}, {line: "sleep", rank: 0.04}, {line: "swim", rank: 0.04},
	}
)

func (u use) rankFor(t thing) float32 {
	if u.verb == "open" && t.is(opened) {
		return 0
	}
	if u.kind[t.noun] || u.verb == "open" && containers[t.noun] {
		return u.rankOfKind
	}
	return u.rank
}

// offers lists what is worth trying now, best first. The list is shared.
func (r *Reader) offers() []*sdk.Offer {
	key := r.view.key.number(r.lore.edition)
	for _, way := range r.view.links {
		key = key.text(way.Action.Name)
	}
	for _, things := range [][]thing{r.things, r.carried} {
		for i := range things {
			t := &things[i]
			t.marks = t.marks&^(opened|unlocked) | r.done[t.name]
			key = key.text(t.name).text(t.modifier).number(uint64(t.marks))
		}
		key = key.number(1)
	}
	if key = key.text(r.question.answers); r.question.insists {
		key = key.number(1)
	}
	return r.rankings.get(key, r.rank)
}

// ranking gathers candidates, leaving out those that the parser is known not to take.
type ranking struct {
	lore   *lore
	usable map[string]bool
	all    []candidate
}

// add offers a form of command, with names in its blanks.
func (k *ranking) add(rank float32, anywhere bool, form string, names ...string) {
	usable, known := k.usable[form]
	if !known {
		usable = k.lore.usable(form)
		k.usable[form] = usable
	}
	if !usable || rank <= 0 {
		return
	}
	for _, name := range names {
		form = strings.Replace(form, "_", name, 1)
	}
	k.all = append(k.all, candidate{form, rank, anywhere})
}

func (r *Reader) rank() []*sdk.Offer {
	k := &ranking{lore: r.lore, usable: map[string]bool{}}
	for answer := range strings.FieldsSeq(r.question.answers) {
		k.all = append(k.all, candidate{line: answer, rank: 0.9})
	}
	if !r.question.insists {
		unusable := func(t thing) bool { return t.is(absent) || r.lore.lacks(t.name) }
		things, carried := slices.DeleteFunc(slices.Clone(r.things), unusable), slices.DeleteFunc(slices.Clone(r.carried), unusable)
		for i, c := range carried {
			if slices.ContainsFunc(things, func(t thing) bool { return t.is(loose) && t.noun == c.noun && !t.same(c) }) {
				carried[i].name = c.fullName()
			}
		}
		r.rankWays(k)
		k.lighting(carried, r.view.scene.Dark)
		if !r.view.scene.Dark {
			k.inSight(things, carried)
			k.inHand(carried)
		}
		for _, c := range usesAlone {
			k.add(c.rank, false, c.line)
		}
	}
	slices.SortStableFunc(k.all, func(a, b candidate) int { return cmp.Compare(b.rank, a.rank) })
	offers := make([]*sdk.Offer, 0, min(len(k.all), mostOffers))
	made := map[string]bool{}
	for _, c := range k.all {
		if !made[c.line] && len(offers) < mostOffers {
			made[c.line] = true
			offers = append(offers, r.offered.get(c, func() *sdk.Offer {
				return &sdk.Offer{Action: &sdk.Action{Name: c.line}, Rank: c.rank, Anywhere: c.anywhere, Way: r.compass.byWord[c.line]}
			}))
		}
	}
	return offers
}

func (r *Reader) rankWays(k *ranking) {
	for i, way := range r.compass.ways {
		rank := float32(0.5)
		switch {
		case slices.Contains(r.view.links, way):
			rank = 0.9
		case vertical(way):
			rank = 0.46
		case way.Bearing == "in" || way.Bearing == "out":
			rank = 0.36
		case i >= 4:
			rank = 0.42
		}
		if r.view.scene.Dark {
			rank /= 2
		}
		k.add(rank, false, way.Action.Name)
	}
}

func (k *ranking) lighting(carried []thing, dark bool) {
	if dark {
		k.add(0.2, false, "turn on _", "light")
	}
	for _, t := range carried {
		switch {
		case t.is(lit):
			k.add(0.01, true, "turn off _", t.name)
		case dark && lights[t.noun]:
			k.add(1, false, "turn on _", t.name)
			k.add(0.98, false, "light _", t.name)
		case dark:
			k.add(0.15, false, "turn on _", t.name)
		case lights[t.noun]:
			k.add(0.6, true, "turn on _", t.name)
			k.add(0.3, true, "light _", t.name)
		default:
			k.add(0.12, true, "turn on _", t.name)
		}
	}
}

func (k *ranking) inSight(things, carried []thing) {
	sweep := float32(0.4)
	for _, t := range things {
		if slices.ContainsFunc(carried, func(c thing) bool { return c.noun == t.noun }) {
			if t.name = t.fullName(); t.modifier == "" || !t.is(loose) {
				continue
			}
		}
		weight := float32(1)
		if terrain[t.noun] {
			weight = 0.4
		}
		probe := float32(0.45)
		if !t.is(present|loose) && !k.lore.usable(nounForm(t.name)) {
			probe = 0.08
		} else if t.is(faint|hinted) || terrain[t.noun] {
			probe = 0.3
		}
		k.add(probe, false, "examine _", t.name)
		switch {
		case t.is(fixed | hostile):
		case t.is(dropped):
			k.add(0.03, false, "take _", t.name)
		case t.is(loose):
			k.add(0.9, false, "take _", t.name)
			sweep = 0.92
		case t.is(present) || !k.lore.usable("examine _"):
			k.add(0.44*weight, false, "take _", t.name)
		}
		if t.is(present | hostile) {
			k.confirmed(t, weight)
			for _, tool := range carried {
				k.pair(t, tool, weight)
			}
		} else if portals[t.noun] || containers[t.noun] {
			k.add(0.55, false, "open _", t.name)
		}
	}
	k.add(sweep, false, "take all")
}

func (k *ranking) confirmed(t thing, weight float32) {
	if t.is(alive) || beings[t.noun] {
		k.add(0.3, false, "talk to _", t.name)
		k.add(pick(t.is(hostile), 0.35, 0.12), false, "attack _", t.name)
		weight /= 3
	}
	for _, u := range usesInSight {
		k.add(u.rankFor(t)*weight, false, u.verb+" _", t.name)
	}
	if t.is(locked) && !t.is(unlocked) {
		k.add(0.3, false, "unlock _", t.name)
	}
	if t.is(opened) {
		k.add(0.02, false, "close _", t.name)
	}
}

func pick(suits bool, ifSo, ifNot float32) float32 {
	if suits {
		return ifSo
	}
	return ifNot
}

// pair offers what a carried tool might do to a thing in sight.
func (k *ranking) pair(t, tool thing, weight float32) {
	living := t.is(alive) || beings[t.noun]
	switch {
	case t.is(hostile):
		k.add(pick(weapons[tool.noun], 0.95, 0.1), false, "attack _ with _", t.name, tool.name)
	case living:
		k.add(pick(weapons[tool.noun], 0.2, 0), false, "attack _ with _", t.name, tool.name)
	default:
		k.add(pick(weapons[tool.noun], 0.06*weight, 0), false, "attack _ with _", t.name, tool.name)
	}
	switch {
	case t.is(unlocked):
	case t.is(locked):
		k.add(pick(openers[tool.noun], 0.85, 0.1), false, "unlock _ with _", t.name, tool.name)
	case portals[t.noun] || containers[t.noun]:
		k.add(pick(openers[tool.noun], 0.25, 0), false, "unlock _ with _", t.name, tool.name)
	}
	if t.is(needsTool) {
		k.add(0.16, false, "turn _ with _", t.name, tool.name)
		k.add(0.12, false, "open _ with _", t.name, tool.name)
	}
	if living {
		k.add(pick(foods[tool.noun], 0.3, 0.16), false, "give _ to _", tool.name, t.name)
		return
	}
	if !portals[t.noun] && !tool.is(lit) {
		rank := pick(t.is(opened), 0.2, pick(containers[t.noun], 0.1, 0))
		k.add(pick(tool.is(prized), 3*rank, rank), false, "put _ in _", tool.name, t.name)
	}
	if cords[tool.noun] {
		k.add(0.22*weight, false, "tie _ to _", tool.name, t.name)
	}
	if diggers[tool.noun] {
		k.add(0.22, false, "dig _ with _", t.name, tool.name)
	}
}

func (k *ranking) inHand(carried []thing) {
	for _, t := range carried {
		for _, u := range usesCarried {
			k.add(u.rankFor(t), true, u.verb+" _", t.name)
		}
		k.add(0.02, false, "drop _", t.name)
	}
}
