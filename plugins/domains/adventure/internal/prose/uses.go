package prose

import "slices"

// use is a form of command with one thing in it. Its rank is higher for a kind of thing that it suits.
type use struct {
	form       string
	rank       float32
	kind       wordSet
	rankOfKind float32
}

var (
	usesInSight = []use{
		{"move _", 0.26, coverings, 0.5}, {"search _", 0.26, coverings, 0.4}, {"push _", 0.2, controls, 0.6},
		{"pull _", 0.16, controls, 0.45}, {"enter _", 0.14, vehicles, 0.4}, {"climb _", 0.12, climbables, 0.4},
		{"look under _", 0.15, coverings, 0.35}, {"read _", 0.08, writings, 0.35}, {"turn _", 0.09, controls, 0.35},
		{"turn on _", 0.08, devices, 0.4}, {"turn off _", 0.03, devices, 0.2}, {"look behind _", 0.06, coverings, 0.2},
		{"look in _", 0.04, containers, 0.2}, {"break _", 0.07, portals, 0.12}, {"touch _", 0.06, nil, 0},
		{"knock on _", 0, portals, 0.15}, {"ring _", 0, controls, 0.1}, {"sit on _", 0.02, seats, 0.2},
		{"stand on _", 0.02, seats, 0.12}, {"rub _", 0.04, nil, 0}, {"shake _", 0.03, climbables, 0.08},
		{"kick _", 0.03, nil, 0}, {"lift _", 0.03, coverings, 0.1}, {"use _", 0.04, devices, 0.2}, {"play _", 0.02, nil, 0},
		{"drink _", 0.01, drinks, 0.2}, {"eat _", 0.01, foods, 0.15}, {"smell _", 0.02, nil, 0}, {"listen to _", 0.02, nil, 0},
		{"dig _", 0.015, soils, 0.15}, {"cut _", 0.015, cords, 0.1}, {"untie _", 0, cords, 0.2}, {"buy _", 0.015, nil, 0},
		{"jump over _", 0.015, nil, 0}, {"cross _", 0.01, nil, 0}, {"close _", 0.01, portals, 0.04}, {"fix _", 0.01, devices, 0.05},
	}
	usesOfBeings = []use{
		{"talk to _", 0.35, nil, 0}, {"search _", 0.12, nil, 0}, {"attack _", 0.1, nil, 0}, {"kiss _", 0.07, nil, 0},
		{"wake _", 0.07, nil, 0}, {"_, hello", 0.06, nil, 0}, {"follow _", 0.05, nil, 0}, {"touch _", 0.05, nil, 0},
		{"push _", 0.05, nil, 0}, {"help _", 0.03, nil, 0}, {"ask _ for help", 0.03, nil, 0}, {"_, follow me", 0.03, nil, 0},
	}
	// usesCarried come to the same wherever they are tried.
	usesCarried = []use{
		{"examine _", 0.42, nil, 0}, {"read _", 0.2, writings, 0.45}, {"wear _", 0.18, garments, 0.5},
		{"search _", 0.12, containers, 0.25}, {"push _", 0.1, controls, 0.3}, {"rub _", 0.12, nil, 0}, {"shake _", 0.08, nil, 0},
		{"eat _", 0.06, foods, 0.15}, {"drink _", 0.05, drinks, 0.15}, {"pull _", 0.05, nil, 0}, {"turn _", 0.05, nil, 0},
		{"break _", 0.05, nil, 0}, {"empty _", 0.02, containers, 0.06}, {"squeeze _", 0.04, nil, 0}, {"remove _", 0.02, nil, 0},
		{"blow _", 0.04, nil, 0}, {"smell _", 0.03, nil, 0}, {"burn _", 0.02, nil, 0}, {"close _", 0.02, nil, 0},
	}
	// usesAnywhere are of carried things too, and may depend on the place.
	usesAnywhere = []use{
		{"wave _", 0.04, nil, 0}, {"use _", 0.05, nil, 0}, {"play _", 0.02, instruments, 0.15}, {"ring _", 0, controls, 0.12},
		{"dig with _", 0, diggers, 0.25}, {"fill _", 0, vessels, 0.06}, {"shoot _", 0, weapons, 0.02},
	}
	usesAlone = []use{
		{form: "wait", rank: 0.12}, {form: "listen", rank: 0.08}, {form: "jump", rank: 0.06}, {form: "pray", rank: 0.07},
		{form: "dig", rank: 0.06}, {form: "stand", rank: 0.1}, {form: "sleep", rank: 0.05}, {form: "swim", rank: 0.04},
		{form: "smell", rank: 0.04}, {form: "shout", rank: 0.03}, {form: "sing", rank: 0.03}, {form: "search", rank: 0.04},
		{form: "wake up", rank: 0.02}, {form: "yes", rank: 0.02}, {form: "look up", rank: 0.02},
	}
)

func (u use) rankFor(t thing, weight float32) float32 {
	if u.kind[t.noun] {
		return u.rankOfKind
	}
	return u.rank * weight
}

func pick(suits bool, ifSo, ifNot float32) float32 {
	if suits {
		return ifSo
	}
	return ifNot
}

func (t thing) isBeing() bool { return t.is(alive) || beings[t.noun] }

func (k *ranking) lighting(carried []thing, dark bool) {
	if dark {
		k.add(0.2, "turn on light")
	}
	for _, t := range carried {
		switch {
		case t.is(lit):
			k.addAnywhere(0.01, "turn off _", t.name)
		case dark && lights[t.noun]:
			k.add(1, "turn on _", t.name)
			k.add(0.98, "light _", t.name)
		case dark:
			k.add(0.15, "turn on _", t.name)
		case lights[t.noun]:
			k.addAnywhere(0.6, "turn on _", t.name)
			k.addAnywhere(0.3, "light _", t.name)
		default:
			k.addAnywhere(pick(devices[t.noun], 0.4, 0.14), "turn on _", t.name)
		}
	}
}

func (k *ranking) inSight(things, carried []thing) {
	sweep := float32(0.48)
	for _, t := range things {
		if holdsNoun(carried, t.noun) {
			if t.name = t.fullName(); t.modifier == "" || !t.is(loose) {
				continue
			}
		}
		weight := pick(terrain[t.noun], 0.35, pick(t.is(plain), 0.6, 1))
		k.add(k.probe(t), "examine _", t.name)
		switch {
		case t.is(hostile | alive):
		case t.is(spared):
			k.add(0.02, "take _", t.name)
			sweep = 0.02
		case t.is(dropped):
			k.add(0.11, "take _", t.name)
		case t.is(portable):
			k.add(0.92, "take _", t.name)
		case t.is(fixed):
			k.add(0.04, "take _", t.name)
		case t.is(loose):
			k.add(0.92, "take _", t.name)
		case t.is(present) || !k.lore.usable("examine _"):
			k.add(0.44*weight, "take _", t.name)
		}
		switch {
		case t.is(dropped | spared):
		case t.is(present|hostile) && t.isBeing():
			k.being(t, things, carried)
		case t.is(present):
			k.confirmed(t, weight)
			for _, tool := range carried {
				k.pair(t, tool, weight)
			}
		case portals[t.noun] || containers[t.noun]:
			k.add(pick(t.is(opened), 0.05, 0.55), "open _", t.name)
		}
	}
	k.add(sweep, "take all")
}

// probe is the rank of examining a thing, which also shows whether the parser knows it.
func (k *ranking) probe(t thing) float32 {
	switch {
	case t.is(present | loose):
		return 0.45
	case !k.lore.usable(nounForm(t.name)):
		return 0.05
	case t.is(stray):
		return 0.13
	case t.is(faint|hinted) || terrain[t.noun]:
		return 0.3
	}
	return 0.45
}

func (k *ranking) confirmed(t thing, weight float32) {
	k.add(pick(t.is(opened), 0.05, pick(portals[t.noun] || containers[t.noun], 0.7, 0.32*weight)), "open _", t.name)
	for _, u := range usesInSight {
		k.add(u.rankFor(t, weight), u.form, t.name)
	}
	k.add(pick(t.is(locked) && !t.is(unlocked), 0.1, 0), "unlock _", t.name)
	k.add(pick(t.is(loose), 0.05, 0), "talk to _", t.name)
}

func (k *ranking) being(t thing, things, carried []thing) {
	for _, u := range usesOfBeings {
		k.add(u.rank, u.form, t.name)
	}
	for _, tool := range carried {
		armed := weapons[tool.noun]
		k.add(pick(t.is(hostile), pick(armed, 0.95, 0.08), pick(armed, 0.25, 0.02)), "attack _ with _", t.name, tool.name)
		k.add(pick(foods[tool.noun], 0.35, 0.22), "give _ to _", tool.name, t.name)
		k.add(0.1, "show _ to _", tool.name, t.name)
		k.add(0.06, "ask _ about _", t.name, tool.name)
		k.add(pick(t.is(hostile), 0.1, 0.04), "throw _ at _", tool.name, t.name)
	}
	for _, topic := range things {
		if topic.is(present) && topic.name != t.name {
			k.add(0.03, "ask _ about _", t.name, topic.name)
		}
	}
	for _, topic := range k.topics {
		k.add(0.05, "ask _ about _", t.name, topic)
	}
}

// pair offers what a carried tool might do to a thing in sight.
func (k *ranking) pair(t, tool thing, weight float32) {
	closes := portals[t.noun] || containers[t.noun]
	switch {
	case t.is(unlocked):
	case t.is(locked):
		k.add(pick(openers[tool.noun], 0.85, 0.12), "unlock _ with _", t.name, tool.name)
		k.add(pick(weapons[tool.noun] || tools[tool.noun], 0.15, 0.03), "break _ with _", t.name, tool.name)
	case closes:
		k.add(pick(openers[tool.noun], 0.3, 0.02), "unlock _ with _", t.name, tool.name)
	}
	if tools[tool.noun] || t.is(needsTool) {
		k.add(pick(tools[tool.noun] && t.is(needsTool), 0.4, 0.1*weight), "turn _ with _", t.name, tool.name)
		k.add(pick(closes, 0.2, 0.05*weight), "open _ with _", t.name, tool.name)
	}
	switch {
	case t.is(rewarding):
		k.add(pick(tool.is(prized), 0.93, pick(tool.is(lit), 0.05, 0.2)), "put _ in _", tool.name, t.name)
	case tool.is(prized) && (t.is(opened) || containers[t.noun]) && !portals[t.noun]:
		k.add(pick(t.is(opened), 0.6, 0.25), "put _ in _", tool.name, t.name)
	case !portals[t.noun]:
		k.add(pick(t.is(opened) || containers[t.noun] || devices[t.noun], 0.1, 0.025*weight), "put _ in _", tool.name, t.name)
	}
	k.add(pick(surfaces[t.noun], 0.07, 0.018*weight), "put _ on _", tool.name, t.name)
	k.add(0.012*weight, "throw _ at _", tool.name, t.name)
	k.add(pick(weapons[tool.noun] || tools[tool.noun], 0.05, 0.008)*weight, "hit _ with _", t.name, tool.name)
	k.add(pick(blades[tool.noun], pick(cords[t.noun], 0.3, 0.05*weight), 0), "cut _ with _", t.name, tool.name)
	k.add(pick(cords[tool.noun], 0.25*weight, 0), "tie _ to _", tool.name, t.name)
	k.add(pick(cords[t.noun], 0.12, 0), "tie _ to _", t.name, tool.name)
	k.add(pick(diggers[tool.noun], pick(soils[t.noun], 0.5, 0.1), 0), "dig _ with _", t.name, tool.name)
	k.add(pick(flames[tool.noun], 0.08*weight, 0), "burn _ with _", t.name, tool.name)
	k.add(pick(vessels[tool.noun] && drinks[t.noun], 0.3, 0), "fill _", tool.name)
	k.add(pick(drinks[tool.noun], 0.04*weight, 0), "pour _ on _", tool.name, t.name)
}

// inHand offers what can be done with carried things alone. With hindered, they are in the way.
func (k *ranking) inHand(carried []thing, hindered bool) {
	for _, t := range carried {
		k.addAnywhere(pick(t.is(opened), 0, pick(containers[t.noun], 0.55, 0.35)), "open _", t.name)
		for _, u := range usesCarried {
			k.addAnywhere(u.rankFor(t, 1), u.form, t.name)
		}
		for _, u := range usesAnywhere {
			k.add(u.rankFor(t, 1), u.form, t.name)
		}
		k.add(pick(t.is(lit), 0, pick(hindered, 0.28, pick(t.is(prized), 0.05, 0.012))), "drop _", t.name)
		for _, other := range carried {
			if other.name != t.name {
				k.addAnywhere(pick(devices[other.noun] || lights[other.noun], 0.05, 0.015), "put _ in _", t.name, other.name)
				k.addAnywhere(pick(flames[other.noun] && lights[t.noun], 0.3, 0), "light _ with _", t.name, other.name)
				k.addAnywhere(pick(openers[other.noun] && (containers[t.noun] || t.is(locked)), 0.3, 0), "unlock _ with _", t.name, other.name)
				k.addAnywhere(pick(cords[t.noun], 0.04, 0), "tie _ to _", t.name, other.name)
			}
		}
	}
	if i := slices.IndexFunc(carried, func(t thing) bool { return t.is(lit) }); hindered && i >= 0 {
		k.add(0.4, "drop all but _", carried[i].name)
	} else if hindered {
		k.add(0.4, "drop all")
	}
}
